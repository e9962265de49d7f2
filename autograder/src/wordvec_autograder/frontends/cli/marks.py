"""`wordvec-grade marks export` and `marks import`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from wordvec.cli.shell import new_app
from wordvec_autograder.frontends.cli.arguments import RunArgument
from wordvec_autograder.frontends.cli.grading import print_notices
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.frontends import commands, sheets

_WAIT_SECONDS = 30  # the marking page may be writing the views


def register(app: typer.Typer) -> None:
    marks = new_app("Mark in a spreadsheet: export the answers, and import the points.")
    marks.command("export")(export_marks)
    marks.command("import")(import_marks)
    app.add_typer(marks, name="marks")


def export_marks(
    folder: RunArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=".csv or .xlsx.")],
    question: Annotated[
        str | None, typer.Option(metavar="Q", help="Only this question, by its id or number.")
    ] = None,
    part: Annotated[
        str, typer.Option(metavar="1/3", help="One of several equal shares of the class.")
    ] = "1/1",
) -> None:
    """Write a sheet of the written answers, with the marks so far."""
    share = re.fullmatch(r"\s*([0-9]{1,4})\s*/\s*([0-9]{1,4})\s*", part)
    if not share or not 1 <= int(share[1]) <= int(share[2]):
        raise typer.BadParameter("write 2/3 for the second of three parts", param_hint="--part")
    with commands.opened(folder, Course.find(), wait_seconds=_WAIT_SECONDS) as update:
        print(sheets.export_marks(update, output, question, int(share[1]), int(share[2])))
    print_notices([*update.run.record.notices, *update.notices])


def import_marks(
    folder: RunArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV or .xlsx.")],
    marker: Annotated[
        str, typer.Option(metavar="NAME", help="Who marked them. It lets them correct a mark.")
    ] = "",
) -> None:
    """Add the marks in these sheets. Importing a sheet twice changes nothing."""
    with commands.opened(folder, Course.find(), wait_seconds=_WAIT_SECONDS) as update:
        print(*sheets.import_marks(update, files, marker), sep="\n")
