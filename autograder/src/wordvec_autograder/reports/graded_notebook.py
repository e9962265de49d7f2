"""What nbgrader keeps in `autograded/`: the release with a student's answers and results in it.

No kernel runs. Nothing of the submitted notebook is used but its written answers.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from wordvec.checks.display import describe_task
from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course.release.notebooks import is_test
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.contents import Contents
from wordvec_autograder.submissions.person import student_id

FOR_MARKER = "wordvec_marking"
"""The key in a graded notebook's metadata of what the marker's page needs besides its cells."""
DOCUMENTS = "documents"


def write_graded_folder(folder: Path, contents: Contents, extra: Mapping[str, bytes]) -> None:
    """The notebook, the code, the documents and `extra`. Other code and documents are removed."""
    grade = contents.grade
    notebook = fill_notebook(grade.spec.release, contents.answers, contents.outcome)
    marking = {"notes": grade.notes, "subjects": grade.subjects, "loose_text": contents.loose_text}
    notebook.metadata = from_dict({**notebook.metadata, FOR_MARKER: marking})
    # Made from a notebook that has been validated, so plain JSON does, at a tenth the cost.
    files = {f"{grade.spec.assignment}.ipynb": json.dumps(notebook).encode(), **extra}
    files |= contents.helpers
    if contents.module is not None:
        files[module_file(grade.spec.assignment)] = contents.module
    for number, (name, data) in enumerate(contents.documents.items(), 1):
        path = Path(name)
        files[f"{DOCUMENTS}/{number}-{student_id(path.stem)}{path.suffix[:8]}"] = data
    for name, data in files.items():
        atomic_write(folder / name, data)
    for old in (*folder.glob("*.py"), *folder.glob(f"{DOCUMENTS}/*")):
        if old.relative_to(folder).as_posix() not in files:
            old.unlink()


def fill_notebook(
    release: NotebookNode, answers: Mapping[str, str], outcome: Outcome
) -> NotebookNode:
    """`release` with the outputs that running its test cells would give. It shares other cells."""
    results = {task.name: task for task in outcome.tasks}
    cells = []
    for cell in release.cells:
        if is_test(cell):
            result = results.get(cell.metadata.nbgrader.grade_id)
            text = describe_task(result, colour=False) if result else outcome.reason
            points = result.points if result else 0
            cell = NotebookNode(cell, outputs=_outputs(text, points, cell.metadata.nbgrader.points))
        elif utils.is_solution(cell):
            cell = NotebookNode(
                cell, source=answers.get(cell.metadata.nbgrader.grade_id, cell.source)
            )
        cells.append(cell)
    return NotebookNode(release, cells=cells)


def _outputs(text: str, points: float, max_points: float) -> list[NotebookNode]:
    # nbgrader gives full marks for no output, nan, or a negative number, and raises past the top.
    clamped = float(min(points, max_points)) if points > 0 else 0.0
    value = {"data": {"text/plain": repr(clamped)}, "metadata": {}, "execution_count": None}
    return [
        from_dict({"output_type": "stream", "name": "stdout", "text": f"{text}\n"}),
        from_dict({"output_type": "execute_result", **value}),
    ]
