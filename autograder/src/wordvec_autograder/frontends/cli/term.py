"""`wordvec-grade term`."""

from pathlib import Path
from typing import Annotated

import typer

lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.frontends.term import write_term
lazy from wordvec_autograder.gradebook.term import State
lazy from wordvec_autograder.reports.term_sheet import student_of

_HOLDS_SHOWN = 10


def register(app: typer.Typer) -> None:
    app.command()(term)


def term(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="The --out of each assignment's run.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The CSV file to write.")
    ],
    settings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="Weights, drops and excused work, over those in the runs' deadlines file.",
        ),
    ] = None,
) -> None:
    """Add up the term: a row a person, with each assignment's total and the weighted total."""
    grades = write_term(Course.find(), folders, output, settings)
    for notice in grades.notices:
        typer.echo(notice, err=True)
    rows, whole = grades.rows, sum(grades.weights.values())
    shares = ", ".join(f"{name} {100 * w / whole:.3g}%" for name, w in grades.weights.items())
    print(f"Wrote {output}. People: {len(rows)}. Weights: {shares}.")
    if missing := sum(cell.state is State.MISSING for row in rows for cell in row.cells.values()):
        print(f"Missing work, counted as 0: {missing}. See the `missing` column.")
    if by_name := sum(row.person.by_name for row in rows):
        print(f"Joined across assignments by name alone: {by_name}. See the `ids` column.")
    held = [
        f"  {student_of(row)}, {name}: {cell.advice}"
        for row in rows
        for name, cell in [pair for pair in row.cells.items() if pair[1].state is State.HELD][:1]
        if row.total is None
    ]
    if held:
        print(f"\nHeld, with no total: {len(held)}", *held[:_HOLDS_SHOWN], sep="\n")
    if held[_HOLDS_SHOWN:]:
        print("  The `notes` column has the rest.")
