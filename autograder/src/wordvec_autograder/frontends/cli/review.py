"""`wordvec-grade review`."""

from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.arguments import RunArgument
from wordvec_autograder.frontends.cli.grading import export, print_notices
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.frontends import commands
lazy from wordvec_autograder.frontends.review.server import serve


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    folder: RunArgument,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The first port to try.")] = 8890,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open formgrader on a run, to mark the written answers."""
    with commands.opened(folder, Course.find(), own_views=True) as update:
        print_notices(commands.finish(update).notices)
    serve(folder.resolve(), update.run.assignment, port, browser)
    export(folder)
