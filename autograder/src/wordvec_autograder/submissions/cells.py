"""A notebook's cells, read in bounded time and memory whatever the file holds."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

from wordvec_autograder.submissions.pictures import MAX_ANSWER, MAX_PICTURES, RASTER_TYPES, shorten

MAX_CELLS = 10_000
MAX_VALUES = 1_000_000
"""Parsed JSON takes some 100 bytes a value, however short the value is in the file."""
MAX_OUTPUT = 2_000
"""Characters of a code cell's printed output, which must leave room for the text below it."""

_CELL_START = re.compile(r'\{\s{0,40}"(attachments|cell_type)"')
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_SOURCE = re.compile(rf'"source"\s*:\s*(?:({_STRING})|\[((?:\s*{_STRING},?){{1,{MAX_ANSWER}}}+))')
_NAME_FIELD = r'"{}"\s*:\s*"([\w-]{{1,100}})"'

type Json = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    kind: str
    """One of markdown, code and raw."""
    id: str
    grade_id: str
    text: str
    """Stripped, with Unix line endings, and cut well past the limit for an answer."""
    unedited: bool
    """It matches nbgrader's checksum, so it is as some release had it."""
    attachments: dict[str, str]
    """Pasted pictures in base 64, by name."""
    printed: str
    """The start of its text output."""
    drawn: tuple[str, ...]
    """The pictures in its output, in base 64."""

    @property
    def answer_id(self) -> str:
        return self.grade_id if self.grade_id.startswith("written_") else ""


def joined(lines: Any) -> str:
    """A notebook's text, which is stored either whole or as a list of lines."""
    if isinstance(lines, list):
        return "".join([line for line in lines if isinstance(line, str)])
    return lines if isinstance(lines, str) else ""


def field_of(value: Any, *keys: str) -> Any:
    """`value[key][key]...`, or None where the notebook has something else."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def looks_like_notebook(head: bytes) -> bool:
    text = head.decode(json.detect_encoding(head), errors="replace")
    return bool(re.match(r'\s*\{\s*"(cells|nbformat|metadata"\s*:\s*\{\s*"(kernel|colab))', text))


def read_cells(data: bytes) -> tuple[list[Cell], bool]:
    """A notebook's cells and whether that is all of it. Of a damaged one, the intact cells."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        if values_in(text) <= MAX_VALUES and isinstance(cells := json.loads(text)["cells"], list):
            kept = [_cell(cell) for cell in cells[:MAX_CELLS] if isinstance(cell, dict)]
            return kept, len(cells) <= MAX_CELLS
    return [_cell(cell) for cell in _salvage(text)], False


def values_in(text: str | bytes) -> int:
    """An upper bound on the number of JSON values."""
    if isinstance(text, bytes):
        return sum(map(text.count, b",[{"))
    return sum(map(text.count, ",[{"))


def _salvage(text: str) -> Iterator[Json]:
    """Each cell that can be parsed by itself."""
    decoder, allowance = json.JSONDecoder(), MAX_VALUES
    starts = (m.start() for m in _CELL_START.finditer(text) if not _in_metadata(text, m.start()))
    for start, end in islice(pairwise(chain(starts, [len(text)])), MAX_CELLS):
        part = text[start:end]
        with suppress(ValueError, RecursionError):
            if (count := values_in(part)) > allowance:
                cell = _without_outputs(part)
            else:
                allowance -= count
                cell = decoder.raw_decode(part)[0]
            if "source" in cell:
                yield cell


def _in_metadata(text: str, start: int) -> bool:
    """nbgrader's metadata has a "cell_type" too. It follows a key, which a cell never does."""
    return text[max(0, start - 4) : start].rstrip().endswith(":")


def _without_outputs(part: str) -> Json:
    """The names and the first lines of a cell that is too large to parse."""
    cell: Json = {}
    for key in ("cell_type", "id", "grade_id"):
        if match := re.search(_NAME_FIELD.format(key), part):
            cell[key] = match[1]
    if match := _SOURCE.search(part):
        cell["source"] = json.loads(f"[{match[1] or match[2].rstrip(',')}]")
    return cell | {"metadata": {"nbgrader": {"grade_id": cell.get("grade_id")}}}


def _cell(cell: Json) -> Cell:
    source, marks = joined(cell.get("source")), field_of(cell, "metadata", "nbgrader")
    kind = cell["cell_type"] if cell.get("cell_type") in ("code", "raw") else "markdown"
    return Cell(
        kind,
        joined(cell.get("id")),
        joined(field_of(marks, "grade_id")),
        shorten(source.strip(), 4 * MAX_ANSWER).replace("\r\n", "\n"),
        len(source) <= MAX_ANSWER and _matches_checksum(source, kind, marks),
        _attachments(cell.get("attachments")),
        *_outputs(cell.get("outputs")),
    )


def _attachments(attachments: Any) -> dict[str, str]:
    named = attachments.items() if isinstance(attachments, dict) else ()
    return {
        name: _picture(formats) or joined(next(iter(formats.values())))
        for name, formats in islice(named, MAX_PICTURES)
        if formats and isinstance(formats, dict)
    }


def _picture(formats: Any) -> str:
    return joined(next(filter(None, (field_of(formats, kind) for kind in RASTER_TYPES)), ""))


def _outputs(outputs: Any) -> tuple[str, tuple[str, ...]]:
    """What a code cell printed, and what it drew."""
    printed, drawn = [], []
    for output in outputs[: 2 * MAX_PICTURES] if isinstance(outputs, list) else ():
        formats = field_of(output, "data")
        if picture := _picture(formats):
            drawn.append(picture)
        else:
            texts = (field_of(formats, f"text/{kind}") for kind in ("markdown", "latex", "plain"))
            text = joined(field_of(output, "text") or next(filter(None, texts), ""))
            printed.append(text[: 2 * MAX_OUTPUT].replace("\r\n", "\n").rstrip())
    text = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(filter(None, printed)))
    more = "\n[more output, not shown]" if len(text) > MAX_OUTPUT else ""
    return text[:MAX_OUTPUT] + more, tuple(drawn)


def _matches_checksum(source: str, kind: str, marks: Any) -> bool:
    """As `nbgrader.utils.compute_checksum`, for a cell that is locked and carries no points."""
    if not (checksum := field_of(marks, "checksum")):
        return False
    content = f"{source}{kind}FalseFalseTrue{marks.get('grade_id')}".encode(errors="replace")
    return hashlib.md5(content, usedforsecurity=False).hexdigest() == checksum
