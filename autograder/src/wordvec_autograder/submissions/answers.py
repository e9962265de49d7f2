"""Take from a submitted notebook what the student wrote, question by question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from wordvec_autograder.submissions.cells import Cell, Json, field_of, joined
from wordvec_autograder.submissions.edits import changed_lines, insertions, new_lines, words_of
from wordvec_autograder.submissions.pictures import Pictures
from wordvec_autograder.submissions.uploads import File, printable

LOOSE = ""
"""In place of a grade id, for writing that belongs to no one question."""
_MAX_PASSAGES = 200


def answer_id(cell: Json) -> str:
    """The grade id of a written answer's cell; "" for any other."""
    name = joined(field_of(cell, "metadata", "nbgrader", "grade_id"))
    return name if name.startswith("written_") else ""


def wording(question: Json) -> list[str]:
    """What a question asks, whatever its spacing and the points that it names."""
    return words_of(joined(question.get("source")))


@dataclass
class Writing:
    """What a student wrote in one notebook."""

    passages: dict[str, list[tuple[str, Cell]]] = field(default_factory=dict)
    """By grade id or `LOOSE`: each piece of text, and the cell that it is in."""
    reworded: list[int] = field(default_factory=list)
    """The numbers of the questions that are not as they were released."""
    code: list[str] = field(default_factory=list)
    """The code cells that were added or changed."""

    def add(self, name: str, text: str, cell: Cell) -> None:
        if text:
            self.passages.setdefault(name, []).append((text, cell))

    @property
    def answer_texts(self) -> dict[str, list[str]]:
        """For telling whether two notebooks give the same answers."""
        return {
            name: list(dict.fromkeys(text for text, _ in passages))
            for name, passages in self.passages.items()
            if name != LOOSE
        }


def find_writing(cells: list[Cell], released: list[Cell]) -> Writing:
    """An answer is its cell, any copies of it, and the cells that the student added around it.

    Some editors drop a cell's metadata or its id, so a cell is also known by the other, or by its
    text.
    """
    asks = {a.id: b.answer_id for a, b in pairwise(released) if b.answer_id}
    given = {cell.text: cell for cell in released}
    writing, current = Writing(), LOOSE
    for cell, original in _with_originals(cells, released):
        if original and original.answer_id:
            current = original.answer_id
        elif original:
            current = asks.get(original.id, LOOSE)
        elif cell.answer_id or cell.unedited:  # from a release with other questions
            current = LOOSE
        if cell.text in given:
            continue
        if cell.kind == "code":
            writing.code.append(cell.text)
        if original and not original.answer_id:
            if not _add_edits(writing, current, cell, original) and current:
                writing.reworded.append(list(asks).index(original.id) + 1)
        elif not cell.unedited:
            writing.add(current, cell.text, cell)
    return writing


def _with_originals(cells: list[Cell], released: list[Cell]) -> Iterator[tuple[Cell, Cell | None]]:
    """Each cell with the released one that it came from, or None if it is the student's own."""
    by_id = {cell.id: cell for cell in released}
    by_grade_id = {cell.grade_id: cell for cell in released if cell.grade_id}
    by_text = {cell.text: cell for cell in released if not cell.answer_id}
    present = {name for cell in cells for name in (cell.id, cell.text)}
    # Only for cells that are otherwise absent, since an answer may begin by quoting its question.
    by_first_line = {
        _first_line(cell): cell
        for cell in by_text.values()
        if present.isdisjoint((cell.id, cell.text))
    }
    seen = set()
    for cell in cells:
        original = (
            (by_grade_id.get(cell.grade_id) if cell.answer_id else None)
            or by_id.get(cell.id)
            or by_text.get(cell.text)
            or by_grade_id.get(cell.grade_id)
            or by_first_line.pop(_first_line(cell), None)
        )
        if original and not original.answer_id and cell.text != original.text:
            # An edited copy, such as the lower half of a split cell, is the student's own.
            original = None if original.id in seen else original
        if original:
            seen.add(original.id)
        yield cell, original


def _first_line(cell: Cell) -> str:
    return " ".join(words_of(cell.text[:200].partition("\n")[0]))


def _add_edits(writing: Writing, name: str, cell: Cell, original: Cell) -> bool:
    """Add what was typed into a released cell. Returns whether its own text is all still there."""
    if cell.unedited:
        return words_of(cell.text) == words_of(original.text)
    added = None if original.kind == "code" else insertions(cell.text, original.text)
    if added is None:
        # It may be another release's wording, which must not be marked as an answer.
        lines = (changed_lines if name else new_lines)(cell.text, original.text)
        writing.add(LOOSE, lines, replace(cell, printed="", drawn=()))
        return False
    writing.add(name, added, cell)
    return True


def as_markdown(passages: list[tuple[str, Cell]], notebook: File, pictures: Pictures) -> str:
    """The passages as one text, with its pictures. Text that was there twice is given once."""
    # Jupyter can give two pasted pictures one name, so equal text alone does not make a copy.
    distinct = {(text, *cell.attachments.values(), *cell.drawn): cell for text, cell in passages}
    if len(distinct) > _MAX_PASSAGES:
        pictures.remarks.not_read(notebook, "has too many added cells to read them all")
    parts = []
    for (text, *_), cell in list(distinct.items())[:_MAX_PASSAGES]:
        if cell.kind == "markdown":
            parts.append(printable(pictures.inline(text, cell.attachments, notebook)))
        else:
            parts += map(_fenced, filter(None, [text, cell.printed]))
            parts += [pictures.from_base64(data, "output", notebook) for data in cell.drawn]
    return "\n\n".join(parts)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}\n{printable(text)}\n{fence}"
