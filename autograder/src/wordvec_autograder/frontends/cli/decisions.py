"""`wordvec-grade history`, and the decisions: `choose`, `match`, `withdraw` and `undo`."""

from collections.abc import Callable
from datetime import UTC
from pathlib import Path
from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.arguments import RunArgument
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.frontends import commands
lazy from wordvec_autograder.gradebook import decisions
lazy from wordvec_autograder.gradebook.facts import Fact, Facts
lazy from wordvec_autograder.gradebook.grades import ClassGrades
lazy from wordvec_autograder.reports.history import class_history, describe, student_history
lazy from wordvec_autograder.submissions.tables import number

_WHO = "A `student` of grades.csv, or a login, id or name on the roster."
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT", help=_WHO)]
UploadArgument = Annotated[int, typer.Argument(metavar="UPLOAD", help="Its number in `history`.")]


def register(app: typer.Typer) -> None:
    for command in (history, choose, match, withdraw, undo):
        app.command()(command)


def history(
    folder: RunArgument,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help=_WHO)] = None,
) -> None:
    """Show a student's facts and how their grade follows; or the runs, decisions and holds."""
    with commands.opened(folder, Course.find()) as update:
        grades = update.grades()
    for notice in update.all_notices(grades):
        typer.echo(notice, err=True)
    if student is None:
        lines = class_history(update.run.facts, grades, folder)
    else:
        grade = grades.by_id[decisions.find_student(grades.people, student).id]
        lines = student_history(update.run.facts, grade, folder)
    print(*lines, sep="\n")


def choose(
    folder: RunArgument,
    student: StudentArgument,
    upload: UploadArgument,
    file: Annotated[
        str, typer.Option(metavar="NAME", help="The module to grade, of several in the upload.")
    ] = "",
    submitted: Annotated[
        str, typer.Option(metavar="TIME", help="When it was handed in, in the deadlines' zone.")
    ] = "",
) -> None:
    """Say which of a student's uploads counts."""

    def decide(grades: ClassGrades, _: Facts) -> Fact:
        zone = grades.deadline.zone if grades.deadline else UTC
        found = decisions.find_student(grades.people, student)
        return decisions.choice(found, upload, file, submitted, zone)

    _record(folder, decide)


def match(
    folder: RunArgument,
    work: Annotated[
        str, typer.Argument(metavar="SENDER", help="The id it was sent under, or its number.")
    ],
    students: Annotated[list[str], typer.Argument(metavar="STUDENT...", help=_WHO)],
) -> None:
    """Give work to a student, or to the members of a group. Later runs remember it."""
    _record(folder, lambda grades, _: decisions.match(grades.people, work, students))


def withdraw(folder: RunArgument, student: StudentArgument, upload: UploadArgument) -> None:
    """Stop an upload from counting. It stays in the record."""

    def decide(grades: ClassGrades, _: Facts) -> Fact:
        return decisions.withdrawal(decisions.find_student(grades.people, student), upload)

    _record(folder, decide)


def undo(
    folder: RunArgument,
    fact: Annotated[int, typer.Argument(metavar="NUMBER", help="As `history` shows it.")],
) -> None:
    """Take back a decision, a roster, or all that one run read."""
    _record(folder, lambda _, facts: decisions.undoing(facts, fact))


def _record(folder: Path, decide: Callable[[ClassGrades, Facts], Fact]) -> None:
    """Append a decision, and show whose total it changed."""
    with commands.opened(folder, Course.find()) as update:
        before = update.grades()
        [made] = update.run.record.append(decision := decide(before, update.run.facts))
        print(f"{describe(decision)}. `undo` {made} takes this back.")
        update.read_deadline()
        summary = commands.finish(update)
    for notice in summary.notices:
        typer.echo(notice, err=True)
    earlier = {grade.person.student: (grade.total, grade.holds) for grade in before.rows}
    for grade in summary.grades.rows:
        if earlier.get(grade.person.student) != (grade.total, grade.holds):
            causes = "".join(f" {hold.reason.cause}." for hold in grade.holds)
            print(f"{grade.person.label}: {number(grade.total) or 'held'}.{causes}")
