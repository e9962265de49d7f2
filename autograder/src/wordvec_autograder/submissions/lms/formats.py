"""What every LMS's file names and sheets are turned into."""

import re
from dataclasses import dataclass

from wordvec.errors import WordvecError
from wordvec_autograder.submissions import headings
from wordvec_autograder.submissions.person import Person
from wordvec_autograder.submissions.tables import Table, heading_key


@dataclass(frozen=True)
class Download:
    """What the name of a file or folder in a class's zip says."""

    person: Person
    file_name: str
    """The name that the student gave it; "" for a folder of their files."""
    lms: str = ""
    sent_name: str = ""
    """The student's or the group's name, as the LMS spelt it; "" if it hides names."""
    attachment: int = 0
    """Higher for a later upload; 0 if the LMS has no such number."""
    note: str = ""


@dataclass(frozen=True)
class GradeColumn:
    index: int
    maximum: float | None
    key: str = ""
    """What identifies it from one sheet to the next, in a sheet that has several."""
    decimal_mark: str = "."


def with_other_ids(aliases: tuple[str, ...], table: Table, row: list[str]) -> tuple[str, ...]:
    """`aliases`, and then any other student number or login in the row."""
    others = table.ids(row, *headings.NUMBER, *headings.LOGIN)
    return (*aliases, *(other for other in others if other and other not in aliases))


def named_column(table: Table, title: str) -> int:
    """The column with this heading, with or without a Canvas id after it."""
    for index, heading in enumerate(table.header):
        if heading_key(title) in map(heading_key, (heading, re.sub(r"\(\d+\)\s*$", "", heading))):
            return index
    raise WordvecError(
        f"{table.path} has no column {title!r}. Its columns are: {', '.join(table.header)}."
    )
