"""Turn a source notebook into the one that students open, with nbgrader's preprocessors."""

import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import ValidationError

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
    notebook = copy.deepcopy(source)
    try:
        for step in _STEPS:
            notebook, _ = step().preprocess(notebook, {})
    except (RuntimeError, ValidationError) as error:
        raise WordvecError(f"nbgrader refuses the source notebook: {error}") from error
    return notebook


def notebook_text(notebook: NotebookNode) -> str:
    return f"{nbformat.writes(notebook)}\n"
