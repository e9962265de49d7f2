"""Canvas: "Download Submissions", the gradebook's CSV, and "Re-Upload Submissions"."""

import re
from collections.abc import Container

from wordvec.errors import WordvecError
from wordvec_autograder.submissions import headings
from wordvec_autograder.submissions.lms.formats import (
    Download,
    GradeColumn,
    named_column,
    with_other_ids,
)
from wordvec_autograder.submissions.person import Person, student_id
from wordvec_autograder.submissions.tables import Table, decimal, heading_key, whole_number

NAME = "canvas"
DELIMITERS = ",;"
ENCODING = "utf-8"  # its importer does not strip a byte order mark
TAKES_EXTRA_CREDIT = True

_FILE = re.compile(
    r"(?P<name>.*?)(?P<late>_(?:LATE|late))?_(?P<user>[0-9]{1,20})_"
    r"(?:(?P<file>[0-9]{1,20})_(?P<rest>.+)|(?P<other>(?:text|link)\.html))"
)
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})_(?P<file>[0-9]{1,20})_(?P<rest>.+)"
)
_IDENTITY = ("ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")
_LATE = "Canvas marked this submission late."


def download(name: str, groups: Container[str]) -> Download | None:
    """Read `name[_LATE]_userid_attachmentid_filename`, or its anonymous form."""
    # A group's name can end in a number, as in `team_1`, which is then no user's id.
    ends = [found.start() for found in re.finditer("_", name)]
    starts = [end for end in reversed(ends) if heading_key(name[:end]) in groups]
    match = _ANONYMOUS.fullmatch(name)
    match = match or next(filter(None, (_FILE.fullmatch(name, at) for at in (*starts, 0))), None)
    if not match or "." not in name:
        return None
    sent_name = name[: match.end("name")] if match.re is _FILE else ""
    return Download(
        Person(student_id(f"{sent_name or 'anon'}_{match['user']}"), "", {NAME: match["user"]}),
        match["rest"] or match["other"],
        NAME,
        sent_name,
        int(match["file"] or 0),
        _LATE if match["late"] else "",
    )


def recognize(table: Table) -> bool:
    names = table.column("Student", "LastName")
    return None not in (names, table.column("ID"), table.column("Section"))


def person(table: Table, row: list[str]) -> Person | None:
    """Whose row this is; None for "Points Possible" and its like."""
    [cell] = table.ids(row, "ID")
    name = table.cell(row, "Student") or ", ".join(
        filter(None, (table.cell(row, "LastName"), table.cell(row, "FirstName")))
    )
    if not cell:
        return None
    if not (user := whole_number(cell)):
        raise WordvecError(
            f"In {table.path}, the ID of {name!r} is {cell!r}, which is not a Canvas id. "
            "Export the gradebook again."
        )
    login = table.cell(row, "SIS Login ID")
    own = (login, login.partition("@")[0], table.cell(row, "SIS User ID"), user)
    aliases = with_other_ids(own, table, row)
    group = table.cell(row, *headings.GROUP)
    return Person(student_id(f"{heading_key(name)}_{user}"), name, {NAME: user}, aliases, group)


def grade_column(table: Table, assignment: str, title: str | None) -> GradeColumn:
    """The assignment's column. One is never added: Canvas would make a new assignment of it."""
    if title:
        index = named_column(table, title)
    else:
        titles = {i: h for i, h in enumerate(table.header) if re.search(r"\(\d+\)\s*$", h)}
        mention = re.compile(rf"\b(a|assignment)\s*{assignment[1:]}\b(?!\.\d)", re.I)
        found = [i for i, heading in titles.items() if mention.search(heading.replace("_", " "))]
        if len(found) != 1:
            raise WordvecError(
                f"I cannot tell which column of {table.path} is for {assignment}. Name it with "
                f"--column. The assignments are: {'; '.join(titles.values()) or 'none'}."
            )
        index = found[0]
    cells = [row[index] for row in table.rows if not table.cell(row, "ID")]
    possible = next((cell for cell in cells if re.search(r"\d", cell)), "")
    if possible and (decimal(possible) is None or re.search(r"[.,]\d{3}", possible)):
        raise WordvecError(
            f"In {table.path}, the points possible for {table.header[index]!r} are {possible!r}, "
            "so the grades cannot be scaled. Write them like 100.00, or export the gradebook again."
        )
    commas = any(re.fullmatch(r"\s*\d+,\d\d?\s*", cell) for row in table.rows for cell in row)
    key = re.sub(r".*\((\d+)\)\s*$", r"\1", table.header[index])
    return GradeColumn(index, decimal(possible), key, "," if commas else ".")


def for_import(table: Table, column: GradeColumn) -> list[list[str]]:
    """Separate name columns become `Student`, which Canvas imports whatever its settings."""
    names = [i for i in map(table.column, ("Student", "LastName", "FirstName")) if i is not None]
    kept = [i for i in map(table.column, _IDENTITY) if i is not None]
    rows = [
        [", ".join(row[i] for i in names if row[i]), *(row[i] for i in [*kept, column.index])]
        for row in table.rows
    ]
    header = ["Student", *(heading for heading in _IDENTITY if table.column(heading) is not None)]
    return [[*header, table.header[column.index]], *rows]


def feedback_name(person: Person, reply_to: str, assignment: str) -> str:
    """Canvas shows the student a returned file under the name of the one that they attached."""
    return re.sub(r"[/\\]", "", reply_to)
