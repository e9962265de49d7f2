"""What every LMS's names and sheets are turned into."""

import re
import unicodedata
import zlib
from dataclasses import dataclass, field

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.tables import Table, heading_key

_UNSAFE = re.compile(r"""[^\w .,'@()\u0300-\u0dff-]|^[ .@'-]|[ .]$""")
_MAX_ID = 50


@dataclass(frozen=True)
class Person:
    student: str
    name: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    """Logins and the like, any of which may name this person's folder."""


@dataclass(frozen=True)
class Download:
    """What the name of a file or folder in an LMS's zip says."""

    person: Person
    file_name: str
    """The name that the student gave it; "" for a folder of their files."""
    order: int | None = None
    note: str = ""


@dataclass(frozen=True)
class GradeColumn:
    index: int
    maximum: float | None
    decimal_mark: str = "."


def student_id(text: str) -> str:
    """`text` if it is safe in a path, a glob and a page; else a safe and stable stand-in."""
    text = unicodedata.normalize("NFC", text)
    safe = _UNSAFE.sub("_", text[:_MAX_ID])
    return text if text and safe == text else f"{safe}_{checksum(text)}"


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def whole_number(cell: str) -> str:
    """An id without the padding, separators or ".0" that a spreadsheet adds; "" if not one."""
    digits = re.sub(r"[,.\s'](?=\d{3}\b)", "", re.sub(r"[.,]00?$", "", cell.strip(" '\u00a0")))
    return str(int(digits)) if re.fullmatch(r"[0-9]{1,30}", digits) else ""


def decimal(cell: str) -> float | None:
    """A number with a decimal point or comma; None for anything else."""
    text = cell.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]{1,2})?", text) else None


def named_column(table: Table, title: str) -> int:
    """The column with this heading, with or without a Canvas id after it."""
    for index, heading in enumerate(table.header):
        if heading_key(title) in map(heading_key, (heading, re.sub(r"\(\d+\)\s*$", "", heading))):
            return index
    raise WordvecError(
        f"{table.path} has no column {title!r}. Its columns are: {', '.join(table.header)}."
    )
