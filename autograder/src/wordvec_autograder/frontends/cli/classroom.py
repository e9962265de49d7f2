"""What the instructor hands on: `student-edition` and `gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.arguments import AssignmentArgument, TrustOption
lazy from wordvec.handout import Action
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.course.edition import has_all_checks, write_edition, zip_edition
lazy from wordvec_autograder.frontends.gradescope.bundle import write_bundle


def register(app: typer.Typer) -> None:
    for command in (student_edition, gradescope):
        app.command()(command)


def student_edition(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New, or an earlier edition.")],
    assignments: Annotated[
        list[str] | None, typer.Argument(metavar="aN", help="Default: all.")
    ] = None,
    archive: Annotated[bool, typer.Option("--zip", help="Also write DIR.zip.")] = False,
    all_checks: Annotated[
        bool,
        typer.Option("--all-checks", help="With the checks of all six, for nbgrader's exchange."),
    ] = False,
) -> None:
    """Write what you hand out: a workspace with no solution, hidden check or secret."""
    course = Course.find()
    names, actions = write_edition(course, folder, assignments or [], all_checks)
    typer.echo(f"Wrote the student edition of {', '.join(names)} to {folder}")
    for file, action in actions.items():
        if action in (Action.KEPT, Action.CORRECTED):
            typer.echo(
                f"Someone has worked in this folder, so do not hand it out: {file}", err=True
            )
    if archive:
        whole = folder.resolve()
        path = whole.with_name(f"{whole.name}.zip")
        typer.echo(f"Hand out {zip_edition(course, names, path, has_all_checks(folder))}")


def gradescope(
    assignment: AssignmentArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The zip.")],
    trust_submissions: TrustOption = False,
) -> None:
    """Build an autograder for Gradescope. It holds the solution and the seed: keep it private."""
    write_bundle(Course.find(), assignment, output, trust_submissions)
    typer.echo(f"Wrote {output}. Upload it under “Configure Autograder”, and to nowhere else.")
