"""The notebook that nbgrader scores: the release, plus the student's answers and the outcome.

No kernel runs. Nothing of the submitted notebook is used but the text of its written answers.
"""

import copy
from collections.abc import Mapping

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from wordvec.checks.display import describe_task
from wordvec_autograder.course.release.notebooks import is_test
from wordvec_autograder.grading.outcome import Outcome

NOTES = "wordvec_notes"
"""The key in a graded notebook's metadata under which the marker finds what intake had to say."""


def fill_notebook(
    release: NotebookNode, answers: Mapping[str, str], outcome: Outcome
) -> NotebookNode:
    """A copy of `release` in which every test cell has the outputs that running it would give."""
    notebook = copy.deepcopy(release)
    results = {task.name: task for task in outcome.tasks}
    for cell in notebook.cells:
        if is_test(cell):
            result = results.get(cell.metadata.nbgrader.grade_id)
            text = describe_task(result, colour=False) if result else outcome.reason
            points = result.points if result else 0
            cell.outputs = _outputs(text, points, cell.metadata.nbgrader.points)
        elif utils.is_solution(cell):
            cell.source = answers.get(cell.metadata.nbgrader.grade_id, cell.source)
    return notebook


def _outputs(text: str, points: float, max_points: float) -> list[NotebookNode]:
    # nbgrader gives full marks for no output, nan, or a negative number, and raises past the top.
    clamped = float(min(points, max_points)) if points > 0 else 0.0
    value = {"data": {"text/plain": repr(clamped)}, "metadata": {}, "execution_count": None}
    return [
        from_dict({"output_type": "stream", "name": "stdout", "text": f"{text}\n"}),
        from_dict({"output_type": "execute_result", **value}),
    ]
