"""A question's rubric: the items that a marker ticks, each with its points.

They start as the list under the model answer. From the first tick or edit on they are in the
record, where each has a lasting id, so that no edit of the notebook can move a tick to another.
"""

import re

from msgspec import structs

from wordvec_autograder.gradebook.facts import Facts, RubricItem
from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.submissions.answers import answer_id

_ITEM = re.compile(r"(?m)^[-*] +([-+−]?\d+(?:\.\d+)?) points?: +(.+(?:\n  +\S.*)*)\n?")


def recorded_items(facts: Facts, spec: AssignmentSpec) -> dict[str, dict[str, RubricItem]]:
    """By question and id, with today's points. Those that were removed are left out."""
    latest = {(item.cell, item.id): item for item in facts.of(RubricItem)}
    rubrics: dict[str, dict[str, RubricItem]] = {}
    for (cell, key), item in latest.items():
        rubric, most = rubrics.setdefault(cell, {}), spec.points.get(cell, 0)
        if not item.removed:
            points = item.points * most / item.out_of if item.out_of else item.points
            rubric[key] = structs.replace(item, points=points, out_of=most)
    return rubrics


def notebook_items(spec: AssignmentSpec, question: str) -> list[RubricItem]:
    """From lines such as `- 1 point: Shows that the factors cancel.`"""
    most = spec.points[question]
    return [
        RubricItem(question, str(n), " ".join(text.split()), float(points.replace("−", "-")), most)
        for n, (points, text) in enumerate(_ITEM.findall(_model_cell(spec, question)), 1)
    ]


def _model_cell(spec: AssignmentSpec, question: str) -> str:
    return next((cell.source for cell in spec.source.cells if answer_id(cell) == question), "")
