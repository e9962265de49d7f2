"""Files of rated word pairs, as typed by hand or saved from a spreadsheet."""

import csv
import re
import unicodedata
from collections import Counter
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec.inputs import single_input

type Pair = tuple[str, str, float]

_NUMBER = re.compile(r"[-+]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_HEADING = re.compile(r"(?!(nan|n/?a|inf|infinity|null|none)$)[^\W\d](?!.*\d[.,]\d)", re.I)
_EXPECTED_FORMAT = (
    "Each line should be two words and a score, with tabs, commas or spaces between them."
)


def read_pairs(path: str | Path) -> list[Pair]:
    """The rows "word, word, score" of a file. A title, a heading and # comments are skipped.

    The score is the one column of numbers, and the words are the first two columns of text.
    Any other row stops the reading, since a skipped pair would change the result unseen.
    """
    with single_input(Path(path).expanduser()) as found, found.text() as stream:
        lines = ["\n" if line.lstrip('" ').startswith("#") else line for line in stream]
    tables = [_rows(lines, delimiter) for delimiter in "\t;,| "]
    rows = max(tables, key=lambda rows: sum(map(_could_be_pair, rows.values())))
    layouts = Counter(tuple(map(_kind, row)) for row in rows.values() if _could_be_pair(row))
    if not layouts:
        raise WordvecError(f"{path} holds no word pairs. {_EXPECTED_FORMAT}")
    layout = layouts.most_common(1)[0][0]
    first, second, *_ = (i for i, kind in enumerate(layout) if kind == "text")
    numbers = [i for i, kind in enumerate(layout) if kind == "number"]
    score, *others = [i for i in numbers if i > first] or numbers  # rows may be numbered
    if others:
        raise WordvecError(f"{path} has several columns of numbers. Keep only that of the scores.")

    pairs: list[Pair] = []
    heading_allowed = True
    for number, row in rows.items():
        a, b, rating = (row[i] if i < len(row) else "" for i in (first, second, score))
        extra_number = "number" in map(_kind, row[len(layout) :])  # as "8,5" in a CSV gives
        if a and b and _kind(rating) == "number" and not extra_number:
            pairs.append((a, b, float(_normalize_number(rating).replace(",", "."))))
        elif not pairs and sum(map(bool, row)) == 1 and not re.search(r"\d[.,]\d+$", a):
            continue  # a title
        elif not pairs and heading_allowed and _HEADING.match(rating):
            heading_allowed = False
        else:
            shown = lines[number - 1].strip()[:60]
            raise WordvecError(f"{path}, line {number}: cannot read {shown!r}. {_EXPECTED_FORMAT}")
    return pairs


def _rows(lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """The cells of each row that has any, by line number."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error:
        return {}
    return {number: row for number, row in rows if any(row)}


def _normalize_number(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-")


def _kind(cell: str) -> str:
    return "number" if _NUMBER.fullmatch(_normalize_number(cell)) else "text" if cell else ""


def _could_be_pair(row: list[str]) -> bool:
    kinds = list(map(_kind, row))
    return kinds.count("text") >= 2 and "number" in kinds
