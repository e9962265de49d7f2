"""Find a student's notebook among their files, and take the written answers from it."""

import re
from dataclasses import dataclass, field

from wordvec_autograder.submissions.answers import LOOSE, Writing, as_markdown, find_writing
from wordvec_autograder.submissions.cells import (
    MAX_VALUES,
    looks_like_notebook,
    read_cells,
    values_in,
)
from wordvec_autograder.submissions.file_choice import Order, choose, shared_folders
from wordvec_autograder.submissions.pictures import MAX_ANSWER, Pictures, shorten
from wordvec_autograder.submissions.released import (
    Release,
    assignments_named,
    assignments_of_notebook,
)
from wordvec_autograder.submissions.remarks import Remarks
from wordvec_autograder.submissions.uploads import MB, File

MAX_NOTEBOOK = 50 * MB
MAX_ALL_NOTEBOOKS = 100 * MB
MAX_NOTEBOOKS = 50
_MAX_SHOWN = 5
_MAX_ALL_CELLS = 30_000
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.(txt|json))?$", re.I)
_BOOK_CHAPTER = re.compile(r"(\d\d_[a-z_]+|maths)\.ipynb")


@dataclass(frozen=True, eq=False)
class Notebook:
    file: File
    whole: bool
    writing: Writing


@dataclass
class Notebooks:
    """An upload's notebooks, sorted by their content."""

    own: list[Notebook] = field(default_factory=list)
    """Copies of this assignment's notebook."""
    homemade: list[Notebook] = field(default_factory=list)
    """Those that came from no assignment's."""
    other_assignments: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Written:
    answers: dict[str, str]
    loose_text: str
    notebooks: list[Notebook]
    """Those that these came from."""


def is_notebook(file: File) -> bool:
    return bool(_NOTEBOOK_NAME.search(file.name)) or looks_like_notebook(file.head)


def sort_notebooks(
    files: list[File], module: File | None, release: Release, remarks: Remarks
) -> Notebooks:
    assignment, found = release.assignment, Notebooks()

    def priority(file: File) -> tuple[bool, int]:
        return assignment in assignments_named(file.name), shared_folders(file, module)

    size = cell_count = values = 0
    candidates = sorted(filter(is_notebook, files), key=priority, reverse=True)
    for number, file in enumerate(candidates):
        named = assignments_named(file.name)
        named_for_another = bool(named) and assignment not in named
        too_large = file.size > MAX_NOTEBOOK
        too_many = number >= MAX_NOTEBOOKS or cell_count > _MAX_ALL_CELLS or values > MAX_VALUES
        no_room = too_many or size + file.size > MAX_ALL_NOTEBOOKS
        if named_for_another and (too_large or no_room):
            continue
        if no_room and not too_large:
            remarks.not_read(file, "is past the limits on a student's notebooks, and was not read")
            continue
        if (data := remarks.read(file, MAX_NOTEBOOK)) is None:
            continue
        cells, whole = read_cells(data)
        size, cell_count = size + len(data), cell_count + len(cells)
        values += min(values_in(data), MAX_VALUES)
        del data
        owners = assignments_of_notebook(cells)
        if owners == {assignment} or (assignment in owners and not named_for_another):
            found.own.append(Notebook(file, whole, find_writing(cells, release.cells)))
        elif owners or named_for_another:
            found.other_assignments += sorted(owners - {assignment})
        elif not _BOOK_CHAPTER.fullmatch(file.name):
            # Some ids are in several assignments' notebooks, so here only the name says which.
            released = release.cells if named else []
            notebook = Notebook(file, whole, find_writing(cells, released))
            (found.own if named else found.homemade).append(notebook)
    return found


def read_written(
    found: Notebooks, module: File | None, release: Release, order: Order, pictures: Pictures
) -> Written:
    remarks = pictures.remarks
    chosen = _choose(found.own, module, f"{release.assignment}.ipynb", order, remarks)
    # Beside the real notebook, one that holds nothing but code is a scratch pad.
    extra = [n for n in found.homemade if n.writing.passages and (_has_prose(n) or not chosen)]
    for notebook in extra[_MAX_SHOWN:]:
        remarks.not_read(notebook.file, "is one notebook too many, and was not read")
    extra = extra[:_MAX_SHOWN]
    if not chosen:
        remarks.notes.append(f"No notebook of {release.assignment} came with these files.")
    for notebook in found.own + found.homemade:
        if not notebook.whole:
            count = len(notebook.writing.answer_texts)
            recovered = f": {count} written answers were recovered" if notebook in chosen else ""
            remarks.not_read(notebook.file, f"is damaged, or too large to read whole{recovered}")
    for number in chosen[0].writing.reworded if chosen else ():
        note = f"Written question {number} is worded differently in the submitted notebook."
        remarks.notes.append(note)

    names = dict.fromkeys(name for n in chosen for name in n.writing.answer_texts)
    answers = {name: _text(name, chosen, len(chosen) > 1, pictures) for name in names}
    loose_text = _text(LOOSE, chosen + extra, len(chosen) > 1 or bool(extra), pictures)
    return Written(answers, loose_text, chosen + extra)


def _has_prose(notebook: Notebook) -> bool:
    return any(cell.kind != "code" for _, cell in notebook.writing.passages.get(LOOSE, []))


def _choose(
    notebooks: list[Notebook], module: File | None, usual_name: str, order: Order, remarks: Remarks
) -> list[Notebook]:
    """The notebook that counts, or several if they differ and none can be preferred."""
    if len(notebooks) <= 1:
        return list(notebooks)
    answers = {notebook.file: notebook.writing.answer_texts for notebook in notebooks}

    def rank(notebook: Notebook) -> tuple[bool, bool, bool, int]:
        file, has_writing = notebook.file, bool(notebook.writing.passages)
        return bool(answers[file]), has_writing, notebook.whole, shared_folders(file, module)

    top = max(map(rank, notebooks))
    best = {notebook.file: notebook for notebook in notebooks if rank(notebook) == top}
    chosen = choose(list(best), usual_name, order)
    first = chosen or next(iter(best))
    # Of notebooks side by side, the one with the released name may be the one left behind.
    by_name_alone = len({file.path[:-1] for file in best}) == 1 and not choose(
        list(best), "", order
    )
    if (not chosen or by_name_alone) and any(answers[file] != answers[first] for file in best):
        remarks.notes.append("Several notebooks could be the one, so the marker sees them all.")
        for file in list(best)[_MAX_SHOWN:]:
            remarks.not_read(file, "is one notebook too many, and was not read")
        return list(best.values())[:_MAX_SHOWN]
    if any(texts and texts != answers[first] for texts in answers.values()):
        remarks.notes.append(f"The written answers are those of {first.shown}.")
    return [best[first]]


def _text(name: str, notebooks: list[Notebook], labelled: bool, pictures: Pictures) -> str:
    """What the notebooks have under one grade id, within the limit."""
    sources = [notebook for notebook in notebooks if name in notebook.writing.passages]
    text = "\n\n".join(
        (f"From {notebook.file.shown}:\n\n" if labelled else "")
        + as_markdown(notebook.writing.passages[name], notebook.file, pictures)
        for notebook in sources
    )
    if len(kept := shorten(text)) < len(text):
        what = "an answer" if name else "text outside the answers"
        for notebook in sources:
            why = f"has {what} that was cut to its first {MAX_ANSWER:,} characters"
            pictures.remarks.not_read(notebook.file, why)
    return kept.rstrip()
