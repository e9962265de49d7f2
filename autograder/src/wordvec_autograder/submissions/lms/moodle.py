"""Moodle: "Download all submissions", the grading worksheet, and feedback files in a zip."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from wordvec.errors import WordvecError
from wordvec_autograder.submissions import headings
from wordvec_autograder.submissions.lms.formats import (
    Download,
    GradeColumn,
    named_column,
    with_other_ids,
)
from wordvec_autograder.submissions.person import Person, student_id
from wordvec_autograder.submissions.tables import Table, decimal, tidy
from wordvec_autograder.submissions.times import parse_time_in_any_language

NAME = "moodle"
DELIMITERS = ","
ENCODING = "utf-8-sig"
TAKES_EXTRA_CREDIT = False
_TIME_HEADING = "Last modified (submission)"

_FILE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>[0-9]{1,20}))?_assignsubmission_(?:file|onlinetext)(?:_(?P<rest>.*))?"
)
_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d]+?([0-9]{1,20})\s*")
_REMOVED = "No submission"  # a submission that was removed keeps its time
_EXTENSION = re.compile(r"Extension granted until:?\s*(.+?\d:\d\d(?:\s*[AP]M)?)")
_HIDDEN = "Participant"
_TIME_OR_DASH = re.compile(r"\s*-\s*|(?=.*\d{4})(?=.*\d[:.h] ?\d\d).{,80}")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


def download(name: str, groups: Container[str]) -> Download | None:
    """Read `Name_<number>_assignsubmission_file`, a folder or a file's prefix.

    From Moodle 4.1 a group's has the group's name and id, and the default group's has no number.
    """
    if not (match := _FILE.fullmatch(name)):
        return None
    sender = (
        _person(match["name"], match["id"]) if match["id"] else Person(student_id(match["name"]))
    )
    return Download(
        sender, match["rest"] or "", NAME, sender.name if match["id"] else match["name"]
    )


def _person(name: str, participant: str, aliases: tuple[str, ...] = ()) -> Person:
    shown = "" if name == _HIDDEN else name
    return Person(student_id(f"{name}_{participant}"), shown, {NAME: participant}, aliases)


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
        and 0 not in table.columns("student", *headings.NUMBER, *headings.LOGIN)
        and bool(_maximum_columns(table))
    )


def person(table: Table, row: list[str]) -> Person | None:
    if not (match := _PARTICIPANT.fullmatch(row[table.column("Identifier") or 0])):
        return None
    name = tidy(row[table.column("Full name") or 1])
    if table.column("Status") == 1:  # anonymous marking leaves the names out
        name = _HIDDEN
    email = next((cell.strip() for cell in row if _EMAIL.fullmatch(cell.strip())), "")
    aliases = (email, email.partition("@")[0], table.cell(row, "ID number", "Username"))
    status, column = table.cell(row, "Status"), time_column(table)
    extension = _EXTENSION.search(status)
    return replace(
        _person(name, str(int(match[1])), with_other_ids(aliases, table, row)),
        group=table.cell(row, *headings.GROUP),
        submitted="" if column is None or status.startswith(_REMOVED) else _time(row[column]),
        extended_to=_time(extension[1]) if extension else "",
    )


def _time(cell: str) -> str:
    """As ISO text; empty for "-", or for a date that a spreadsheet has made unclear."""
    with suppress(ValueError, OverflowError):
        return parse_time_in_any_language(tidy(cell)).isoformat()
    return ""


def time_column(table: Table) -> int | None:
    """ "Last modified (submission)", which in any language is the last but one of the dates."""
    if table.column("Identifier") is not None:
        return table.column(_TIME_HEADING)
    rows = _student_rows(replace(table, rows=table.rows[:20]))
    dates = [
        i for i in range(len(table.header)) if all(_TIME_OR_DASH.fullmatch(row[i]) for row in rows)
    ]
    return dates[-2] if dates[1:] else None


def _student_rows(table: Table) -> list[list[str]]:
    at = table.column("Identifier") or 0
    return [row for row in table.rows if _PARTICIPANT.fullmatch(row[at])]


def _maximum_columns(table: Table) -> dict[int, float]:
    """The number in each column where all students have the same, as in "Maximum grade"."""
    rows = _student_rows(table)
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


def for_import(table: Table, column: GradeColumn) -> list[list[str]]:
    """Up to "Last modified (grade)", which it needs. The feedback comments come after that."""
    rows, after = _student_rows(table), range(column.index + 2, len(table.header))
    dates = [i for i in after if all(_TIME_OR_DASH.fullmatch(row[i]) for row in rows)]
    last = table.column("Last modified (grade)") or (dates[1] if dates[1:] else len(table.header))
    unwanted = {table.column("Feedback comments"), table.column("Online text")}
    kept = [
        i for i in range(len(table.header)) if i <= max(last, after.start - 1) and i not in unwanted
    ]
    return [[row[i] for i in kept] for row in (table.header, *table.rows)]


def feedback_name(person: Person, reply_to: str, assignment: str) -> str:
    """A group's feedback goes under the number that its submission had.

    Moodle takes the number from after the first underscore, so the name must have none.
    """
    sent = download(reply_to, ())
    if sent and person.group and NAME not in sent.person.lms_ids:
        return ""
    recipient = sent.person if sent and person.group else person
    name = re.sub(r"[^\w ,'-]|_", " ", recipient.name).strip() or _HIDDEN
    return f"{name}_{recipient.lms_ids[NAME]}_assignsubmission_file_/{assignment}-feedback.html"
