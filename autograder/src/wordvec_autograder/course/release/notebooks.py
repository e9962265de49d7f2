"""Turn a source notebook into the one that students open, with nbgrader's preprocessors."""

import copy
import html
import re
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import ValidationError
from traitlets.config import Config

from wordvec.checks.tasks import Assignment
from wordvec.errors import WordvecError

# Those of `nbgrader generate_assignment`, less the ones that need a gradebook or a kernel.
_STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
)
_NBGRADER_METADATA = ("nbgrader", "deletable", "editable")


def is_test(cell: NotebookNode) -> bool:
    """Whether the cell stands for a task, whose name is then its grade id."""
    return bool(cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell))


def read_source(path: Path, assignment: Assignment) -> NotebookNode:
    """A source notebook, its test cells given the points that the checks give their tasks."""
    try:
        notebook = nbformat.reads(path.read_text(), as_version=4)
    except ValueError as error:
        raise WordvecError(f"{path} is not a notebook ({error}). Restore it.") from error
    tests = list(filter(is_test, notebook.cells))
    names = [cell.metadata.nbgrader.grade_id for cell in tests]
    if sorted(names) != sorted(assignment.tasks):
        odd = sorted(n for n in {*names, *assignment.tasks} if names.count(n) != 1)
        odd += sorted(set(names) - set(assignment.tasks))
        raise WordvecError(
            f"The test cells of {path} and the tasks of wordvec.checks.{assignment.name} differ "
            f"in {', '.join(odd)}. Give each task one test cell, with its name as the grade id."
        )
    for cell, name in zip(tests, names, strict=True):
        cell.metadata.nbgrader.points = assignment.tasks[name].points
    return notebook


def released_notebook(source: NotebookNode) -> NotebookNode:
    """The notebook that students get, without model answers, mark schemes or hidden tests."""
    notebook = copy.deepcopy(source)
    try:
        for step in _STEPS:
            notebook, _ = step(config=release_config()).preprocess(notebook, {})
    except (RuntimeError, ValidationError) as error:
        raise WordvecError(f"nbgrader refuses the source notebook: {error}") from error
    remove_answer_data(notebook, source)
    return notebook


def release_config() -> Config:
    """Let a mark scheme hold a picture, which nbgrader refuses and `remove_answer_data` removes."""
    return Config({"ClearMarkScheme": {"check_attachment_leakage": False}})


def remove_answer_data(released: NotebookNode, source: NotebookNode) -> None:
    """Remove what nbgrader leaves of the text that it took out: attachments and metadata."""
    originals = {cell.source for cell in source.cells}
    released.metadata.pop("widgets", None)  # the saved outputs of widgets
    for cell in released.cells:
        if utils.is_solution(cell) or cell.source not in originals:
            for key in cell.metadata.keys() - _NBGRADER_METADATA:
                del cell.metadata[key]
        # In every cell: Jupyter can keep a picture after its text was moved to another cell.
        attachments = cell.pop("attachments", {})
        if shown := {name: data for name, data in attachments.items() if _shows(cell, name)}:
            cell.attachments = shown


def _shows(cell: NotebookNode, attachment: str) -> bool:
    """Whether the cell's text refers to the attachment, in Markdown or HTML."""
    reference = re.compile(rf"attachment:{re.escape(attachment)}(?![\w.%-])")
    decoded = unquote(html.unescape(re.sub(r"\\(\W|_)", r"\1", cell.source)))
    return any(map(reference.search, (cell.source, decoded)))


def notebook_text(notebook: NotebookNode) -> str:
    """The notebook as the contents of its file."""
    return f"{nbformat.writes(notebook)}\n"
