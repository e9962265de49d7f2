"""Moodle: "Download all submissions", the grading worksheet, and feedback files in a zip."""

import re

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.lms.records import (
    Download,
    GradeColumn,
    Person,
    decimal,
    named_column,
    student_id,
)
from wordvec_autograder.submissions.tables import Table, tidy

NAME = "moodle"
DELIMITERS = ","

_FILE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]{1,20})_assignsubmission_(?:file|onlinetext)(?:_(?P<rest>.*))?"
)
_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d]+?([0-9]{1,20})\s*")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


def download(name: str) -> Download | None:
    """Read `Full Name_<participant id>_assignsubmission_file`, a folder or a file's prefix."""
    if not (match := _FILE.fullmatch(name)):
        return None
    return Download(_person(match["name"], match["id"]), match["rest"] or "")


def _person(name: str, participant: str, aliases: tuple[str, ...] = ()) -> Person:
    return Person(student_id(f"{name}_{participant}"), name, {NAME: participant}, aliases)


def place_in_order(lms_ids: dict[str, str]) -> int:
    """A resubmission has the same name as what it replaces."""
    return 0


def recognize(table: Table) -> bool:
    """The headings are in the teacher's language, so go by the shape of the rows."""
    if table.column("Identifier") is not None and table.column("Grade") is not None:
        return True
    return (
        len(table.header) >= 7
        and all(cell.strip() for cell in table.header)
        and not _PARTICIPANT.fullmatch(table.header[0])
        and bool(table.rows)
        and all(_PARTICIPANT.fullmatch(row[0]) for row in table.rows)
        and table.column("student", "student id", "username", "login") != 0
        and bool(_maximum_columns(table))
    )


def person(table: Table, row: list[str]) -> Person | None:
    if not (match := _PARTICIPANT.fullmatch(row[table.column("Identifier") or 0])):
        return None
    name = tidy(row[table.column("Full name") or 1])
    if table.column("Status") == 1:  # anonymous marking leaves the names out
        name = "Participant"
    email = next((cell.strip() for cell in row if _EMAIL.fullmatch(cell.strip())), "")
    aliases = (email, email.partition("@")[0], table.cell(row, "ID number", "Username"))
    return _person(name, str(int(match[1])), aliases)


def _maximum_columns(table: Table) -> dict[int, float]:
    """The number in each column where all students have the same, as in "Maximum grade"."""
    rows = [row for row in table.rows if person(table, row)]
    values = {i: {decimal(row[i]) for row in rows} for i in range(3, len(table.header))}
    return {i: top for i, seen in values.items() if len(seen) == 1 and (top := seen.pop())}


def grade_column(table: Table, assignment: str, title: str | None) -> GradeColumn:
    """The "Grade" column, which in any language stands just before the maximum grade."""
    maxima = _maximum_columns(table)
    index = named_column(table, title) if title else table.column("Grade")
    if index is None:
        candidates = [i - 1 for i in maxima if i + 1 not in maxima]
        if len(candidates) != 1:
            raise WordvecError(
                f"I cannot tell which column of {table.path} holds the grade. Name it with "
                f"--column. The columns are: {', '.join(table.header)}."
            )
        index = candidates[0]
    top = table.column("Maximum grade") or index + 1
    if top not in maxima:
        raise WordvecError(
            f"{table.path} has no one maximum grade, such as 100.00, in every row of the column "
            f"beside {table.header[index]!r}. In Moodle, grade the assignment in points, not on a "
            "scale, and use the worksheet as it comes."
        )
    return GradeColumn(index, maxima[top])


def feedback_name(person: Person, assignment: str) -> str | None:
    """Moodle takes the id from after the first underscore, so the name must have none."""
    name = re.sub(r"[^\w ,'-]|_", " ", person.name).strip() or "Participant"
    return f"{name}_{person.lms_ids[NAME]}_assignsubmission_file_/{assignment}-feedback.html"
