"""Canvas: "Download Submissions", the gradebook's CSV, and "Re-Upload Submissions"."""

import re

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.lms.records import (
    Download,
    GradeColumn,
    Person,
    decimal,
    named_column,
    student_id,
    whole_number,
)
from wordvec_autograder.submissions.tables import Table, heading_key

NAME = "canvas"
DELIMITERS = ",;"

_FILE = re.compile(
    r"(?P<name>.*?)(?P<late>_(?:LATE|late))?_(?P<user>[0-9]{1,20})_"
    r"(?:(?P<file>[0-9]{1,20})_(?P<rest>.+)|(?P<other>(?:text|link)\.html))"
)
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})_(?P<file>[0-9]{1,20})_(?P<rest>.+)"
)
_LATE = "Canvas marked this submission late."


def download(name: str) -> Download | None:
    """Read `name[_LATE]_userid_attachmentid_filename`, or its anonymous form."""
    match = _ANONYMOUS.fullmatch(name) or _FILE.fullmatch(name)
    if not match or "." not in name:
        return None
    ids = {NAME: match["user"]}
    if match["file"]:
        ids["canvas_prefix"] = name.removesuffix(match["rest"])
    person = Person(student_id(f"{match['name']}_{match['user']}"), "", ids)
    order = int(match["file"]) if match["file"] else None
    return Download(person, match["rest"] or match["other"], order, _LATE if match["late"] else "")


def place_in_order(lms_ids: dict[str, str]) -> int:
    """The attachment's id, with which the prefix ends."""
    attachment = re.search(r"_([0-9]{1,20})_$", lms_ids.get("canvas_prefix", ""))
    return int(attachment[1]) if attachment else 0


def recognize(table: Table) -> bool:
    names = table.column("Student", "LastName")
    return None not in (names, table.column("ID"), table.column("Section"))


def person(table: Table, row: list[str]) -> Person | None:
    """Whose row this is; None for "Points Possible" and its like."""
    cell = table.cell(row, "ID")
    name = table.cell(row, "Student") or ", ".join(
        filter(None, (table.cell(row, "LastName"), table.cell(row, "FirstName")))
    )
    if not cell:
        return None
    if not (user := whole_number(cell)):
        raise WordvecError(
            f"In {table.path}, the ID of {name!r} is {cell!r}, which is not a Canvas id. "
            "A spreadsheet may have rounded it: export the gradebook again."
        )
    login = table.cell(row, "SIS Login ID")
    aliases = (login, login.partition("@")[0], table.cell(row, "SIS User ID"), user)
    return Person(student_id(f"{heading_key(name)}_{user}"), name, {NAME: user}, aliases)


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
    if possible and decimal(possible) is None:
        raise WordvecError(
            f"In {table.path}, the points possible for {table.header[index]!r} are {possible!r}, "
            "so the grades cannot be scaled. Write them like 100.00, or export the gradebook again."
        )
    commas = any(re.fullmatch(r"\s*\d+,\d\d?\s*", cell) for row in table.rows for cell in row)
    return GradeColumn(index, decimal(possible), "," if commas else ".")


def feedback_name(person: Person, assignment: str) -> str | None:
    """Canvas returns a file only to a student who attached one, by both of the ids."""
    prefix = person.lms_ids.get("canvas_prefix")
    return prefix and re.sub(r"[/\\]", "", f"{prefix}{assignment}-feedback.html")
