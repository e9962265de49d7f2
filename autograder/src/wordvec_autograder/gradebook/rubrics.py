"""A question's rubric: the items that a marker ticks, each with its points.

They start as the list under the model answer. From the first tick or edit on they are in the
record, where each has a lasting id, so that no edit of the notebook can move a tick to another.
"""

import re

from msgspec import structs

from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import Facts, RubricItem
from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.submissions.answers import answer_id

_ITEM = re.compile(r"(?m)^[-*] +([-+\u2212]?\d+(?:\.\d+)?) points?: +(.+(?:\n  +\S.*)*)\n?")
_MARKERS = re.compile(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*$")


def current_items(facts: Facts, spec: AssignmentSpec, cell: str) -> dict[str, RubricItem]:
    """By id. Those that are still only the notebook's have the number 0."""
    recorded = recorded_items(facts, spec).get(cell)
    return {item.id: item for item in notebook_items(spec, cell)} if recorded is None else recorded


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
    return [
        RubricItem(
            question,
            f"{place}-{digest(text)[:6]}",
            " ".join(text.split()),
            float(points.replace("\u2212", "-")),
            spec.points[question],
        )
        for place, (points, text) in enumerate(_ITEM.findall(model_answer(spec, question)), 1)
    ]


def model_answer(spec: AssignmentSpec, question: str, with_items: bool = True) -> str:
    """In Markdown, with its rubric."""
    source = next((cell.source for cell in spec.source.cells if answer_id(cell) == question), "")
    return _MARKERS.sub("", source if with_items else _ITEM.sub("", source))
