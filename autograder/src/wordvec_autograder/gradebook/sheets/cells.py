"""What a spreadsheet does to points, comments and ids, and how to see through it."""

import math
import re
from contextlib import suppress
from unicodedata import normalize

lazy import dateparser

from wordvec_autograder.submissions.tables import ROUNDED_ID, decimal, tidy, whole_number
from wordvec_autograder.submissions.uploads import printable

_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(
    rf"(?i)\d+(?:[-/]\d+|[-/.]\d+[-/.]\d+)(?: [\d:]+)?|\d+月\d+日"
    rf"|(?:\d+[-/. ]*{_MONTH}|{_MONTH}[-/. ]*\d+)[-/. \d]*"
)
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r])|(?<=[;\t\r\n])'(?=\"*[=+@])")


def read_points(cell: str) -> float | None:
    text = normalize("NFKC", cell).strip("' ").replace("−", "-")
    value = decimal(re.sub(r"^[-+]?(?=[.,]\d)", "0", text.removeprefix("+").removeprefix("-")))
    return -value if value and text.startswith("-") else value


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_date_made_of(cell: str, points: str) -> bool:
    """Whether `cell` is what Excel makes of `points` where 2.5 means the second of May."""
    date = dateparser.parse(cell) if "." in points and is_date(cell) else None
    return bool(date and {date.day, date.month} == set(map(int, points.split("."))))


def guarded(comment: str) -> str:
    """Behind an apostrophe, if a spreadsheet would take it for a number or a date."""
    is_number = re.fullmatch(r"(?i)[\W\d]*\d[\W\de]*|true|false", comment)
    return f"'{comment}" if is_number or is_date(comment) else comment


def read_comment(cell: str) -> str:
    text = printable(re.sub(r"\r\n?|\v", "\n", _GUARD.sub("", cell))).strip()
    return text[1:] if text and guarded(text[1:]) == text else text


def is_same_text(read: str, original: str) -> bool:
    """Whatever its spacing, and the characters that were lost by saving it in another encoding."""
    kept, whole = (re.sub(r"[\s']", "", tidy(text)) for text in (read, original))
    if kept == whole or whole.isascii():
        return kept == whole
    pattern = (
        re.escape(c) if c.isascii() else rf"[{c}\0-\x7f]" if c <= "\uffff" else rf"(?:{c}|\?\??+)"
        for c in whole
    )
    return "?" in kept and bool(re.fullmatch("".join(pattern), kept))


def could_be_id(cell: str, student: str) -> bool:
    """Whether `cell` is this id, as it is or as a spreadsheet rewrites it."""
    if is_same_text(cell.casefold(), student.casefold()) or is_date(student):
        return True
    with suppress(ValueError):
        value = float(whole_number(cell) or cell.replace(",", "."))
        # Excel keeps 15 digits of a number, and as few as one in scientific notation.
        rounded = ROUNDED_ID.fullmatch(cell)
        return math.isclose(value, float(student), rel_tol=0.5 if rounded else 1e-14)
    return False
