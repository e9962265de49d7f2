"""Excel workbooks (.xlsx), read as the text that their cells stand for."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

lazy import openpyxl
lazy from openpyxl.cell import WriteOnlyCell
lazy from openpyxl.styles import Alignment
lazy from openpyxl.utils.escape import unescape

from wordvec.errors import WordvecError
from wordvec.files import replacing

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 2_000_000
_EXCEL_DIGITS = 15


def too_many_cells(path: Path) -> WordvecError:
    return WordvecError(f"{path} has too many cells. Copy only the table into a new file.")


def read_workbook(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its name."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 10**6
                raise WordvecError(f"{path} unpacks to over {limit} MB. Is it the right file?")
            # Counting tags takes a moment, where parsing them takes half a minute.
            if sum(archive.read(entry).count(b"<") for entry in archive.infolist()) > MAX_CELLS:
                raise too_many_cells(path)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return _sheets(path, content)
    except WordvecError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise WordvecError(
            f"{path} is damaged, or is not an Excel workbook. Save it as .xlsx or “CSV UTF-8”."
        ) from error


def _sheets(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    book = openpyxl.load_workbook(
        io.BytesIO(content), read_only=True, data_only=True, keep_links=False
    )
    sheets: dict[str, list[list[str]]] = {}
    cells = 0
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs state a wrong size
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows():
                if (cells := cells + max(1, len(row))) > MAX_CELLS:
                    raise too_many_cells(path)
                rows.append([_text(cell) for cell in row])
    return sheets


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str() | bool():
            return unescape(str(value))
        case datetime():
            text = (value + timedelta(seconds=0.5)).isoformat(" ", "seconds")
            return text if "h" in cell.number_format.lower() else text.removesuffix(" 00:00:00")
        case int() | float():
            return _number_text(value, cell.number_format)
    return str(value)


def _number_text(value: float, number_format: str) -> str:
    if number_format.endswith("%"):
        return f"{100 * value:g}%"
    if value != int(value):
        return f"{value:.{_EXCEL_DIGITS}g}"
    digits = str(int(value))
    if digits[_EXCEL_DIGITS:] and (isinstance(value, float) or not int(digits[_EXCEL_DIGITS:])):
        return f"{value:.{_EXCEL_DIGITS - 1}E}"  # its last digits are lost, so it is no id
    return digits.zfill(len(number_format)) if re.fullmatch("0+", number_format) else digits


def write_workbook(
    path: Path, rows: Iterable[Sequence[str | float]], widths: Sequence[int]
) -> None:
    """One sheet under a frozen header. Text stays text, even if it starts like a formula."""
    book = openpyxl.Workbook(write_only=True)
    sheet, wrapped = book.create_sheet(), Alignment(vertical="top", wrap_text=True)
    sheet.freeze_panes = "A2"
    for index, width in enumerate(widths):
        sheet.column_dimensions[chr(ord("A") + index)].width = width

    def cell(value: str | float) -> Any:
        made = WriteOnlyCell(sheet, value if value != "" else None)
        made.alignment = wrapped
        if value and isinstance(value, str):
            made.data_type = "s"
        return made

    for row in rows:
        sheet.append([cell(value) for value in row])
    with replacing(path) as scratch:
        book.save(scratch)
