"""Files as a spreadsheet program saves them."""

import csv
import io
import re

import openpyxl


def workbook(**sheets):
    """An .xlsx's bytes, from each sheet's rows. A cell may be a (value, number format) pair."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for r, row in enumerate(rows, 1):
            for c, value in enumerate(row, 1):
                value, shown = value if isinstance(value, tuple) else (value, None)
                cell = sheet.cell(r, c, value)
                cell.number_format = shown or cell.number_format
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_csv(rows, delimiter=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def as_opened(cell):
    """What Excel makes of a CSV's cell."""
    if re.fullmatch(r"\d+(\.\d+)?(e\d{1,2})?", cell):
        return float(f"{float(cell):.15g}")
    return "02-Mar" if cell == "3-2" else cell


def as_saved(value, decimal_mark="."):
    """What Excel writes to a CSV for it."""
    if isinstance(value, str):
        return value
    return (f"{value:.5E}" if value >= 1e11 else f"{value:.11g}").replace(".", decimal_mark)
