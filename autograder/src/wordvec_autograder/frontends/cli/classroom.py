"""The class around a grading run: `student-edition`, `review`, `export` and `gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.grading import (
    AssignmentArgument,
    DeadlinesOption,
    TrustOption,
)
lazy from wordvec.handout import Action
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.course.edition import has_all_checks, write_edition, zip_edition
lazy from wordvec_autograder.frontends.gradescope.bundle import write_bundle
lazy from wordvec_autograder.frontends.review.server import serve
lazy from wordvec_autograder.reports import publish
lazy from wordvec_autograder.reports.export import Choices
lazy from wordvec_autograder.reports.export import export as export_to_lms
lazy from wordvec_autograder.run_folder import RunFolder, locked

RunArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of a grading run.")]


def register(app: typer.Typer) -> None:
    for command in (review, export, student_edition, gradescope):
        app.command()(command)


def review(
    folder: RunArgument,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The first port to try.")] = 8890,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open formgrader on a run, to mark the written answers."""
    run = RunFolder.open(folder)
    serve(run, port, browser)
    export(run.path)


def export(
    folder: RunArgument,
    sheet: Annotated[
        Path | None,
        typer.Argument(help="Canvas's gradebook export, or Moodle's grading worksheet."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column to fill in.")
    ] = None,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Give 0 to those who submitted nothing.")
    ] = False,
    unmarked_as_zero: Annotated[
        bool, typer.Option("--unmarked-as-zero", help="Count unmarked written answers as 0.")
    ] = False,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT=ROW", help="Give this work to that login, id or name."),
    ] = None,
    deadlines: DeadlinesOption = None,
) -> None:
    """Take in the latest marks and, given the LMS's sheet, make the files to upload."""
    run = RunFolder.open(folder)
    with locked(run.path):
        for notice in publish(run.path, deadlines):
            typer.echo(notice, err=True)
        typer.echo(f"grades.csv, feedback/ and report.html in {run.path} are up to date.")
        if sheet:
            choices = Choices(column, missing_as_zero, unmarked_as_zero, (*(match or ()),))
            typer.echo(export_to_lms(run, sheet, choices).describe())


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
