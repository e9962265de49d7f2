"""CSV files: read as spreadsheets save them, and written so that no formula starts."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from wordvec.errors import WordvecError
from wordvec.files import replacing

MAX_TABLE_BYTES = 20_000_000
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]
    """The rows below the header that hold a letter or a digit, each as long as the header."""
    delimiter: str

    def column(self, *names: str) -> int | None:
        """The position of the first of these headings, whatever its case and spacing."""
        keys = [heading_key(cell) for cell in self.header]
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)

    def cell(self, row: list[str], *names: str) -> str:
        column = self.column(*names)
        return "" if column is None else tidy(row[column])


def tidy(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


def read_table(path: Path, recognize: Callable[[Table], bool], expected: str) -> Table:
    """The table in `path`, from the first row that `recognize` accepts as its header."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise WordvecError(f"{path} is over {MAX_TABLE_BYTES // 10**6} MB. Is it the right file?")
    try:
        text = path.read_bytes().decode("utf-8-sig")
        readings = {d: list(csv.reader(io.StringIO(text, newline=""), delimiter=d)) for d in ",;\t"}
    except UnicodeDecodeError as error:
        raise WordvecError(
            f"{path} is not UTF-8 text. In Excel, save it as “CSV UTF-8”, or use the file as the "
            "LMS gave it."
        ) from error
    except csv.Error as error:
        raise WordvecError(f"{path} is not CSV ({error}). Save it as “CSV UTF-8”.") from error

    for start in range(_TITLE_ROWS):
        # The right delimiter is the one that cuts the header into the most pieces.
        delimiter = max(readings, key=lambda d: sum(map(len, readings[d][start : start + 1])))
        if rows := readings[delimiter][start:]:
            table = _trimmed(path, rows, delimiter)
            if recognize(table):
                return table
    raise WordvecError(f"{path} has no header that I know. It should be {expected}.")


def _trimmed(path: Path, rows: list[list[str]], delimiter: str) -> Table:
    named = [i for i, cell in enumerate(rows[0]) if cell.strip()]
    span = slice(named[0], named[-1] + 1) if named else slice(0)
    header, *body = ((row + [""] * len(rows[0]))[span] for row in rows)
    body = [row for row in body if heading_key("".join(row)) and row != header]
    return Table(path, header, body, delimiter)


def as_text(cell: str) -> str:
    """`cell`, behind an apostrophe if a spreadsheet would take it for a formula."""
    risky = re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", cell)
    return f"'{cell}" if risky and not re.fullmatch(r"\s*-[\d.,]*\s*", cell) else cell


def number(value: float | None) -> str:
    """Points to two decimals at most; empty for None."""
    return "" if value is None else f"{round(value, 2) + 0:.10g}"


def write_table(
    path: Path, rows: Iterable[Sequence[str]], delimiter: str = ",", encoding: str = "utf-8"
) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        # Excel in much of Europe splits at semicolons, so a formula must not follow one either.
        split = re.compile(r"(?<=[;\t\r\n])(?=\"*[=+@])")
        writer.writerows([split.sub("'", as_text(cell)) for cell in row] for row in rows)


def whole_number(cell: str) -> str:
    """An id without the padding, separators or ".0" that a spreadsheet adds; "" if not one."""
    digits = re.sub(r"[,.\s'](?=\d{3}\b)", "", re.sub(r"[.,]00?$", "", cell.strip(" '\u00a0")))
    return str(int(digits)) if re.fullmatch(r"[0-9]{1,30}", digits) else ""


def decimal(cell: str) -> float | None:
    """A number with a decimal point or comma, and no other separator; None for anything else."""
    text = cell.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else None
