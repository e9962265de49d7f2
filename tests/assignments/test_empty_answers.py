"""Zeros, constants, the input and malformed results earn nothing, and never break a check."""

import numpy as np
import pytest

from wordvec.checks.calls import Server, map_leaves
from wordvec.checks.runner import run_tasks
from wordvec.checks.student import Student
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import MODULES, exercise_path


def leafwise(change):
    return lambda value, _args: map_leaves(lambda x: x if x is None else change(x), value)


SPOILERS = {
    "zeros": leafwise(np.zeros_like),
    "ones": leafwise(np.ones_like),
    "NaN": leafwise(lambda x: np.full(np.shape(x), np.nan)),
    "an extra axis": leafwise(lambda x: np.stack([x, x])),
    "nothing in each place": leafwise(lambda _: None),
    "text": leafwise(lambda _: "todo"),
    "ragged lists": leafwise(lambda _: [[1], [1, 2]]),
    "None": lambda _value, _args: None,
    "the first argument": lambda _value, args: args[0],
}


@pytest.mark.parametrize("assignment", MODULES)
@pytest.mark.parametrize("spoiler", SPOILERS)
def test_a_function_that_does_no_work_earns_nothing(reference, assignment, spoiler):
    checks, server = load_assignment(assignment), Server(exercise_path(assignment, reference))

    def send(request):
        reply = server(request)
        if "fault" in reply:
            return reply
        return reply | {"value": SPOILERS[spoiler](reply["value"], request["args"]), "changed": []}

    results = run_tasks(Student(checks, send))
    assert {result.name: result.points for result in results} == dict.fromkeys(checks.tasks, 0)


def test_a_float32_slip_does_not_cost_the_training_points(reference, tmp_path):
    path = exercise_path("a1", reference)
    source = path.read_text()
    slipped = tmp_path / path.name
    slipped.write_text(source.replace("counts + counts.T", "(counts + counts.T).astype(float)"))
    results = run_tasks(Student(load_assignment("a1"), Server(slipped)))
    assert [result.name for result in results if result.status != "passed"] == [
        "cooccurrence_counts"
    ]
