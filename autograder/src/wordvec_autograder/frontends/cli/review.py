"""`wordvec-grade review`."""

import getpass
from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.arguments import RunArgument
from wordvec_autograder.frontends.cli.grading import print_notices
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.frontends import commands
lazy from wordvec_autograder.frontends.review.marking import Marking
lazy from wordvec_autograder.frontends.review.server import serve

_WAIT_SECONDS = 120  # markers who start or stop together take turns


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    folder: RunArgument,
    marker: Annotated[
        str, typer.Option(metavar="NAME", help="Stored with each mark. Default: your login.")
    ] = "",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The first port to try.")] = 8890,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Mark the written answers in a browser. Several markers can do so at once."""
    course = Course.find()
    with commands.opened(folder, course, own_views=True, wait_seconds=_WAIT_SECONDS) as update:
        grades = commands.graded_if_possible(update)
    print_notices(update.all_notices(grades))
    serve(Marking(update, grades), marker.strip() or getpass.getuser(), port, browser)
    with commands.opened(folder, course, wait_seconds=_WAIT_SECONDS) as update:
        summary = commands.finish(update)
    left = sum(len(grade.unmarked + grade.to_recheck) for grade in summary.grades.rows)
    print(f"Wrote grades.csv, feedback/ and report.html in {folder}. Left to mark: {left}.")
