"""What was set: the tasks and written questions of an assignment, with their points."""

import copy
import functools
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import nbformat
from nbformat import NotebookNode

from wordvec.checks.tasks import load_assignment
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import (
    is_test,
    notebook_text,
    read_source,
    released_notebook,
)
from wordvec_autograder.gradebook.facts import Facts, Setup, Upload
from wordvec_autograder.submissions.answers import answer_id, wording
from wordvec_autograder.submissions.cells import Cell, read_cells


@dataclass(frozen=True)
class AssignmentSpec:
    assignment: str
    title: str
    tasks: dict[str, float]
    questions: dict[str, float]
    wording: dict[str, str]
    """Each question as it was put: the cell before its answer."""
    source: NotebookNode
    """With the model answers and rubrics."""
    release: NotebookNode

    @property
    def points(self) -> dict[str, float]:
        return self.tasks | self.questions

    @property
    def automatic(self) -> float:
        return sum(self.tasks.values())

    @property
    def written(self) -> float:
        return sum(self.questions.values())

    @property
    def total(self) -> float:
        return self.automatic + self.written


@functools.lru_cache(maxsize=4)
def read_spec(assignment: str, source_notebook: str) -> AssignmentSpec:
    source = nbformat.reads(source_notebook, as_version=4)
    release = released_notebook(source)
    tests = [cell.metadata.nbgrader for cell in release.cells if is_test(cell)]
    written = [cell.metadata.nbgrader for cell in release.cells if answer_id(cell)]
    return AssignmentSpec(
        assignment,
        load_assignment(assignment).title,
        {cell.grade_id: float(cell.points) for cell in tests},
        {cell.grade_id: float(cell.points) for cell in written},
        {answer_id(b): a.source for a, b in pairwise(release.cells) if answer_id(b)},
        source,
        release,
    )


def points_so_far(facts: Facts) -> dict[str, set[float]]:
    """All the points that each task and question has had."""
    found = defaultdict(set)
    for setup in facts.of(Setup):
        for name, points in _points_in(setup.source_notebook):
            found[name].add(points)
    return found


def added_questions(facts: Facts, spec: AssignmentSpec) -> tuple[str, ...]:
    """Those that the assignment did not have when the first work was read."""
    began = min((upload.number for upload in facts.of(Upload)), default=math.inf)
    then = [setup for setup in facts.of(Setup) if setup.number < began] or facts.of(Setup)[:1]
    asked = dict(_points_in(then[-1].source_notebook))
    return tuple(name for name in spec.questions if name not in asked)


def point_changes(old: AssignmentSpec, new: AssignmentSpec) -> Iterator[str]:
    for name in old.points | new.points:
        before, after = old.points.get(name), new.points.get(name)
        if after is None:
            yield f"{name} is dropped. Its marks are kept, and count again if it comes back."
        elif before is None:
            yield f"{name} is new, for {after:g} points."
        elif before != after:
            yield f"{name} is now out of {after:g}, not {before:g}. Its marks keep their share."


@functools.lru_cache(maxsize=64)
def _points_in(notebook: str) -> list[tuple[str, float]]:
    """Read as plain JSON: a whole spec costs a hundred times as much."""
    cells = (cell["metadata"].get("nbgrader", {}) for cell in json.loads(notebook)["cells"])
    return [(cell["grade_id"], float(cell["points"])) for cell in cells if cell.get("grade")]


def earlier_cells(facts: Facts) -> list[Cell]:
    """Those of each version of the released notebook that this run had before today's."""
    versions = dict.fromkeys(setup.source_notebook for setup in facts.of(Setup)[:-1])
    releases = (read_spec(facts.setup.assignment, version).release for version in versions)
    return [cell for each in releases for cell in read_cells(notebook_text(each).encode())[0]]


def course_notebook(course: Course, assignment: str) -> NotebookNode:
    """The source notebook as the course has it today."""
    checks = load_assignment(assignment)
    return read_source(course.source_notebook(assignment), checks)


def with_questions_of(first: NotebookNode, source: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """`source` with `first`'s version of each question that has been reworded, and their ids.

    The class answered the questions as they were first put.
    """
    original = {answer_id(b): (a, b) for a, b in pairwise(first.cells)}
    notebook, kept = copy.deepcopy(source), []
    for position, (question, answer) in enumerate(pairwise(source.cells)):
        name = answer_id(answer)
        if name and name in original and wording(original[name][0]) != wording(question):
            notebook.cells[position : position + 2] = original[name]
            kept.append(name)
    return notebook, kept
