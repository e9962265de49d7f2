"""Tables: read as spreadsheets save them, and written so that no formula starts."""

import csv
import functools
import io
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from unicodedata import normalize

lazy import chardet

from wordvec.errors import WordvecError
from wordvec.files import replacing
from wordvec_autograder.submissions.workbooks import MAX_CELLS, read_workbook, too_many_cells

MAX_TABLE_BYTES = 20_000_000
ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d{1,3}")
_TITLE_ROWS = 20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
# Plain text says nothing of the encoding, and would drown a few names. Pairs keep UTF-16 in step.
_PLAIN_RUN = re.compile(rb"(?<=[\t-~]{2})(?:[\t-~]{2}(?=[\t-~]{2}))++")
_LAST_LINE = "\0"  # added to the text: a quotation mark that is left open swallows it


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]
    """The rows below the header that hold a letter or a digit, each as long as the header."""
    delimiter: str
    """Empty for a workbook."""
    places: list[str] = field(default_factory=list)
    """Where each row is, as a spreadsheet numbers it."""
    overlong: frozenset[str] = frozenset()
    """The places of the CSV rows that had more cells than the header."""

    def columns(self, *names: str) -> list[int]:
        """The positions of these headings in their order, whatever their case and spacing."""
        return _positions(tuple(self.header), names)

    def column(self, *names: str) -> int | None:
        return next(iter(self.columns(*names)), None)

    def cell(self, row: list[str], *names: str) -> str:
        column = self.column(*names)
        return "" if column is None else tidy(row[column])

    def ids(self, row: list[str], *names: str) -> list[str]:
        """The cell under each of these headings. One that has lost digits is refused."""
        cells = {self.header[index]: unguarded(tidy(row[index])) for index in self.columns(*names)}
        for heading, cell in cells.items():
            if ROUNDED_ID.fullmatch(cell):
                place = self.places[self.rows.index(row)]
                raise WordvecError(f"{self.path}, {place}, {tidy(heading)}: {rounded_id(cell)}")
        return list(cells.values())


def rounded_id(cell: str) -> str:
    return (
        f"{cell} is an id that Excel has rounded to scientific notation, so its digits are lost. "
        "Use the file as it came, or format the column as Text and enter the ids again."
    )


def tidy(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def unguarded(cell: str) -> str:
    """An id without the apostrophe, or the `="..."`, that keeps it text in a spreadsheet."""
    return re.sub(r'^="(.*)"$|^\'', r"\1", cell)


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


@functools.lru_cache(maxsize=256)
def _positions(header: tuple[str, ...], names: tuple[str, ...]) -> list[int]:
    def key(heading: str) -> str:
        return heading_key(normalize("NFKD", heading)) or heading.strip()

    places: dict[str, int] = {}
    for index, heading in enumerate(header):
        places.setdefault(key(heading), index)
        # One in two scripts, such as "学号 (Student ID)", is known by either.
        if re.search(r"[\u0400-\ud7af]", heading):
            places.setdefault(key(re.sub("[A-Za-z]", "", heading)), index)
    return list(dict.fromkeys(places[name] for name in map(key, names) if name in places))


def read_table(path: Path, recognize: Callable[[Table], bool], expected: str) -> Table:
    """The table in a CSV file or a workbook, from the first header that `recognize` accepts."""
    with path.open("rb") as file:
        content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise WordvecError(f"{path} is over {MAX_TABLE_BYTES // 10**6} MB. Is it the right file?")
    if content.startswith(b"PK\3\4"):
        table = _workbook_table(path, read_workbook(path, content), recognize)
    else:
        table = _csv_table(path, _decoded(path, content), recognize)
    if table is None:
        raise WordvecError(f"{path} has no header that I know. It should be {expected}.")
    return table


def _decoded(path: Path, content: bytes) -> str:
    sample = _PLAIN_RUN.sub(b"", content)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=MAX_TABLE_BYTES)
    try:
        return content.decode(found["encoding"] or "")
    except (UnicodeError, LookupError) as error:
        raise WordvecError(
            f"{path} is not .xlsx, or text in UTF-8, UTF-16, GBK or Windows-1252. Save it as "
            ".xlsx with no password, or as “CSV UTF-8”."
        ) from error


def _csv_table(path: Path, text: str, recognize: Callable[[Table], bool]) -> Table | None:
    @functools.cache
    def read(delimiter: str, limit: int) -> list[list[str]]:
        """As far as it can be read: under the wrong delimiter, quotes may not pair up."""
        lines, rows = io.StringIO(f"{text}\n{_LAST_LINE}", newline=""), list[list[str]]()
        with suppress(csv.Error):
            rows.extend(islice(csv.reader(lines, delimiter=delimiter), limit))
        if len(rows) > MAX_CELLS:
            raise too_many_cells(path)
        return rows

    for start in range(_TITLE_ROWS):
        # The right delimiter is the one that cuts the header into the most pieces.
        widths = {d: sum(map(len, read(d, _TITLE_ROWS)[start : start + 1])) for d in ",;\t"}
        delimiter = max(widths, key=widths.__getitem__)
        rows = read(delimiter, MAX_CELLS + 1)
        if recognize(table := _trimmed(path, rows, start, delimiter)):
            if rows[-1] != [_LAST_LINE]:
                raise WordvecError(
                    f"{path} is not CSV: a quotation mark is never closed, or a cell is far too "
                    "long. Correct it, or save it as “CSV UTF-8”."
                )
            return table
    return None


def _workbook_table(
    path: Path, sheets: dict[str, list[list[str]]], recognize: Callable[[Table], bool]
) -> Table | None:
    """Sheets with one header, such as a sheet for each section, are one table."""
    found = {}
    for name, rows in sheets.items():
        tables = (_trimmed(path, rows, start) for start in range(min(_TITLE_ROWS, len(rows))))
        if table := next(filter(recognize, tables), None):
            found[name] = table
    filled = {name: table for name, table in found.items() if table.rows}
    if len(filled) < 2:
        return next(iter((filled or found).values()), None)
    if len({tuple(map(heading_key, table.header)) for table in filled.values()}) > 1:
        raise WordvecError(
            f"In {path}, the sheets {', '.join(filled)} have different columns, and each could be "
            "the table. Hide all but one, or save each as a file of its own."
        )
    places: dict[tuple[str, ...], str] = {}
    for name, table in filled.items():
        for row, place in zip(table.rows, table.places, strict=True):
            places.setdefault(tuple(row), f"sheet {name}, {place}")
    header = next(iter(filled.values())).header
    return Table(path, header, [list(row) for row in places], "", list(places.values()))


def _trimmed(path: Path, rows: list[list[str]], start: int, delimiter: str = "") -> Table:
    """The table whose header is at `start`, without its empty rows and outer columns."""
    top = rows[start] if start < len(rows) else []
    if not (named := [i for i, cell in enumerate(top) if cell.strip()]):
        return Table(path, [], [], delimiter)
    header = top[(span := slice(named[0], named[-1] + 1))]
    body, overlong = {}, set()
    for number, row in enumerate(islice(rows, start + 1, None), start + 2):
        if (cells := row[span]) and re.search(r"[^\W_]", "".join(cells)) and cells != header:
            body[f"row {number}"] = cells + [""] * (len(header) - len(cells))
            if delimiter and "".join(row[len(top) :]).strip():
                overlong.add(f"row {number}")
            if len(body) * len(header) > MAX_CELLS:
                raise too_many_cells(path)
    return Table(path, header, list(body.values()), delimiter, list(body), frozenset(overlong))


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
