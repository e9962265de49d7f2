"""Take the text of the written answers from a submitted notebook, and nothing else."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from wordvec_autograder.submissions.uploads import printable

MAX_ANSWER = 20_000
_MAX_SALVAGE = 2_000

type Cell = dict[str, Any]


def read_cells(data: bytes) -> tuple[list[Cell], bool]:
    """A notebook's cells and whether it was whole. Of a damaged one, those that are intact."""
    text = data.decode("utf-8-sig", errors="replace")
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        if isinstance(cells := json.loads(text)["cells"], list):
            return [cell for cell in cells if isinstance(cell, dict)], True
    return list(_salvage(text)), False


def _salvage(text: str) -> Iterator[Cell]:
    decoder = json.JSONDecoder()
    starts = re.finditer(r'\{\s{0,40}"(attachments|cell_type)"', text)
    bounds = [match.start() for match in islice(starts, _MAX_SALVAGE)]
    # nbgrader's metadata has a "cell_type" too, so a cell can hold one more of these starts.
    for start, end in zip(bounds, [*bounds[2:], None, None], strict=False):
        with suppress(ValueError, RecursionError):
            if "source" in (cell := decoder.raw_decode(text[start:end])[0]):
                yield cell


def source_of(cell: Cell) -> str:
    source = cell.get("source", "")
    return "".join(map(str, source)) if isinstance(source, list) else str(source)


def answer_id(cell: Cell) -> str:
    """The grade id of a written answer's cell; "" for any other."""
    with suppress(LookupError, TypeError):
        if str(name := cell["metadata"]["nbgrader"]["grade_id"]).startswith("written_"):
            return str(name)
    return ""


def wording(question: Cell) -> list[str]:
    """What a question asks, whatever its spacing and the points that it names."""
    return re.sub(r"\([\d.]+ points?\)", "", source_of(question)).split()


def worded_otherwise(cells: list[Cell], released: list[Cell]) -> list[int]:
    """The numbers of the written questions that are not in `cells` as they were released."""
    questions = [question for question, answer in pairwise(released) if answer_id(answer)]
    theirs = {str(cell.get("id")): cell for cell in cells}
    return [
        number
        for number, question in enumerate(questions, 1)
        if wording(theirs.get(question.get("id", ""), question)) != wording(question)
    ]


def written_answers(cells: list[Cell], released: list[Cell]) -> dict[str, str]:
    """Each answer by grade id, with any text cells that the student added below it.

    Some editors drop a cell's metadata or its id, so an answer is also known by the other, or by
    following its question. Copies of an answer cell are all kept.
    """
    names = {answer_id(cell) for cell in released} - {""}
    by_cell_id = {cell.get("id"): answer_id(cell) for cell in released}
    by_question = {source_of(a).strip(): answer_id(b) for a, b in pairwise(released)}
    given = {source_of(cell).strip() for cell in released}

    parts: dict[str, dict[str, None]] = {}
    current = ""
    for cell in cells:
        text = source_of(cell).strip()
        name = answer_id(cell) or by_cell_id.get(str(cell.get("id")))
        if name in names:
            current = str(name)
        elif by_question.get(text):
            current = by_question[text]
        elif name is not None or cell.get("cell_type") == "code" or text in given:
            current = current if text == "YOUR ANSWER HERE" else ""
        if current and text and text not in given:
            parts.setdefault(current, {})[printable(text.replace("\r\n", "\n"))] = None
    return {name: "\n\n".join(texts) for name, texts in parts.items()}
