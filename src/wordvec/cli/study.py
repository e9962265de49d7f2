"""The commands for working on an assignment: `init`, `check` and `pack`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from wordvec.cli.shell import Device, DeviceOption, ExercisesOption
from wordvec.errors import WordvecError


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    assignments: Annotated[list[str] | None, typer.Argument(metavar="aN")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print what happened to each file as JSON.")
    ] = False,
) -> None:
    """Make a workspace, or bring one up to date. Your work is never overwritten."""
    from wordvec.handout import CORRECTIONS, Action, init_workspace

    actions = init_workspace(folder, assignments)
    if as_json:
        typer.echo(json.dumps({file.as_posix(): action for file, action in actions.items()}))
        return
    for file, action in actions.items():
        if action is Action.CORRECTED:
            typer.echo(f"kept       {file}; compare it with the new {CORRECTIONS / file.name}")
        elif action is not Action.UNCHANGED:
            typer.echo(f"{action:<10} {file}")
    first = next((file.stem for file in actions if file.suffix == ".ipynb"), "a1")
    typer.echo(f"\nThe workspace is {folder}. In it, open assignments/{first}/{first}.ipynb")
    typer.echo(f"or run `wordvec check {first}`.")


def _post_mortem(error: BaseException) -> None:
    import pdb

    pdb.post_mortem(error.__traceback__)
    raise typer.Exit(1)


def check(
    assignment: Annotated[str | None, typer.Argument(metavar="aN")] = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this task; repeat for more.")
    ] = None,
    exercises: ExercisesOption = None,
    device: DeviceOption = Device.cpu,
    pdb: Annotated[
        bool, typer.Option("--pdb", help="Open the debugger where your code raises.")
    ] = False,
) -> None:
    """Run the visible checks and give hints. Exits with 0 only when all pass."""
    from wordvec.workspace import released

    if task and not assignment:
        raise WordvecError(f"Name the assignment too, as in `wordvec check a1 --task {task[0]}`.")
    names = [assignment.lower()] if assignment else released(exercises)
    passed = [_check(name, task or [], exercises, device, pdb) for name in names]
    raise typer.Exit(0 if all(passed) else 1)


def _check(name: str, tasks: list[str], exercises: Path | None, device: str, pdb: bool) -> bool:
    from wordvec.checks.display import describe_task, summarise
    from wordvec.checks.local import run_checks
    from wordvec.checks.student import DOES_NOT_LOAD
    from wordvec.checks.tasks import load_assignment
    from wordvec.student_errors import student_line
    from wordvec.workspace import exercise_path

    pending = run_checks(name, tasks, exercises, device, _post_mortem if pdb else None)
    where = "on the GPU" if device == Device.cuda else "on the CPU"
    typer.secho(f"{name}: {load_assignment(name).title} ({where})", bold=True)
    results = []
    try:
        for result in pending:
            typer.echo(describe_task(result, colour=True))  # echo drops colour off a terminal
            if any(part.hint == DOES_NOT_LOAD for part in result.parts):
                return False
            results.append(result)
    except KeyboardInterrupt as interrupt:
        if line := student_line(interrupt, exercise_path(name, exercises)):
            typer.echo(f"\nStopped in {line}", err=True)
        raise
    typer.echo(summarise(results) + "\n")
    return all(result.status == "passed" for result in results)


def pack(assignment: Annotated[str, typer.Argument(metavar="aN")]) -> None:
    """Make the one file to upload, and warn of what is unfinished."""
    from wordvec import packing
    from wordvec.checks.local import run_checks
    from wordvec.workspace import find_workspace

    name, workspace = assignment.lower(), find_workspace()
    # Written first, so that code that hangs in the checks cannot cost a deadline.
    typer.echo(f"Wrote {packing.pack(workspace, name)}. Checking what is in it...")
    warnings = [
        f"{result.name} earns {result.points:g} of {result.max_points:g} points"
        for result in run_checks(name)
        if result.status != "passed"
    ]
    warnings += [
        f"Written {n} has a blank answer cell" for n in packing.unanswered(workspace, name)
    ]
    for warning in warnings:
        typer.secho(f"Warning: {warning}.", fg="yellow")
    typer.echo(
        "You can upload it as it is. After a change, save your files and pack again."
        if warnings
        else "Every task passes and every question has an answer. Upload it."
    )


def register(app: typer.Typer) -> None:
    for command in (init, check, pack):
        app.command()(command)
