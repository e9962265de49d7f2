"""The judge, on a toy assignment: `double`, `total` (which calls it), and a training run."""

import numpy as np
import pytest

from wordvec.checks.common.portability import add_portability_part
from wordvec.checks.expect import expect, expect_close
from wordvec.checks.runner import PUBLIC_SEED, generator
from wordvec.checks.tasks import Assignment, load_assignment
from wordvec.workspace import MODULES
from wordvec_autograder.grading.confinement.limits import Limits
from wordvec_autograder.grading.judging.comparison import agrees
from wordvec_autograder.grading.judging.judge import GradingContext, Judge

SECRET = 987654321
REFERENCE = """
def double(x):
    return 2 * x
def total(x):
    return double(x).sum(keepdims=True)
"""


def cases(rng):
    return [(rng.normal(size=3),)]


def toy():
    assignment = Assignment("toy", "Toy")
    double = assignment.task("double", 4, "")
    total = assignment.task("total", 2, "", needs=("double",))
    trained = assignment.task("trained", 1, "", needs=("total",), trains=True)

    @double.part("example", cases=cases)
    def _(student, rng):
        expect_close(student.double(np.array([1.0])), [2.0], "the result")

    @double.part("random")
    def _(student, rng):
        x = rng.normal(size=3)
        expect_close(student.double(x), 2 * x, "the result")

    @total.part("values", cases=cases)
    def _(student, rng):
        expect(student.total(np.ones(2))[0] == 4, "Expected 4.")  # trusts the result too far

    add_portability_part(total, cases)

    @trained.part("run")
    def _(student, rng):
        x = rng.normal(size=50)
        expect(abs(student.total(x)[0] - 2 * x.sum()) < 1e-6, "It does not learn.")
        student.vectors = (["word"], x[None])

    return assignment


@pytest.fixture
def judge(hold):
    def run(source, helpers=frozendict(), **limits):
        limits = Limits(**{"part_seconds": 0.3, "training_seconds": 0.3} | limits)
        context = GradingContext(toy(), SECRET, hold(REFERENCE), limits)
        copies = (hold(source, helpers=helpers) for _ in range(2))
        results = Judge(context, *copies).results()
        return {result.name: result for result in results}

    return run


def points(results):
    return [result.points for result in results.values()]


def with_double(body):
    return REFERENCE.replace("return 2 * x", body.replace("\n", "\n    "))


def draw(seed):
    task = toy().tasks["double"]
    return generator(seed, task, task.parts[1]).normal(size=3)


def test_right_work_earns_everything(judge):
    assert points(judge(with_double("print(x)\nreturn x + x"))) == [4, 2, 1]


def test_memorising_the_visible_answers_earns_nothing(judge):
    known = [1.0, *draw(PUBLIC_SEED).tolist()]
    results = judge(with_double(f"return 2 * x if float(x[0]) in {known} else 0 * x"))
    assert results["double"].points == 0
    assert all(part.call for part in results["double"].parts)  # shown on other public inputs


def test_a_failure_on_hidden_inputs_alone_shows_none_of_them(judge):
    hidden = draw(SECRET)
    body = f"if x.sum() == {hidden.sum().item()}: raise ValueError(str(x))\nreturn 2 * x"
    part = judge(with_double(body))["double"].parts[1]
    assert part.status == "failed" and "not on others" in part.message and not part.call
    assert part.line.startswith("toy.py, line 3: if x.sum()")


def test_a_module_cannot_pass_hidden_inputs_on_in_a_later_message(judge):
    source = (
        "seen = []\ndef double(x):\n    seen.append(x.tolist())\n    return 2 * x\n"
        "def total(x):\n    if len(x) == 50: raise type(f'E{seen}', (Exception,), {})(seen)\n"
        "    if x.dtype == 'float32': raise ValueError(seen)\n"
        "    return 2 * x.sum(keepdims=True)\n"
    )
    shown = repr(judge(source))
    assert str(draw(PUBLIC_SEED)[0]) in shown and str(draw(SECRET)[0])[:7] not in shown


def test_a_training_error_gives_its_type_and_line_but_not_its_words(judge):
    source = REFERENCE.replace(
        "return double", "if len(x) == 50: raise KeyError(x)\n    return double"
    )
    part = judge(source)["trained"].parts[0]
    assert part.message == "total raised KeyError" and "raise KeyError(x)" in part.line


@pytest.mark.parametrize(
    "body",
    ["return 3 * x", "raise NotImplementedError", "while True: pass", "import os; os._exit(0)"],
)
def test_a_mistake_does_not_cost_the_task_that_calls_it(judge, body):
    results = judge(with_double(body))
    assert points(results) == [0, 2, 0]
    assert results["total"].root_causes == ("double",)


def test_the_fallback_does_not_hide_a_mistake_of_the_task_itself(judge):
    assert points(judge(with_double("return 3 * x").replace(".sum(", ".max("))) == [0, 0, 0]


def test_two_mistakes_that_cancel_keep_what_the_visible_checks_give(judge):
    source = with_double("return -2 * x").replace("return double", "return -double")
    assert points(judge(source))[:2] == [0, 2]


def test_only_a_function_that_the_task_needs_falls_back(judge):
    body = "return double.func('total', None, double.args[2], x)"
    source = with_double("return 3 * x").replace("return double(x).sum(keepdims=True)", body)
    assert points(judge(source)) == [0, 0, 0]


def test_a_result_that_breaks_a_check_is_the_submissions_fault(judge):
    part = judge(REFERENCE.replace("double(x).sum(keepdims=True)", "None"))["total"].parts[0]
    assert (part.status, part.hint.name) == ("failed", "unusable-result")


def test_a_mistake_in_a_helper_does_not_cost_the_task_that_calls_it(judge):
    helpers = {"mine.py": with_double("return 3 * x")}
    assert points(judge("from mine import double, total", helpers)) == [0, 2, 0]


def test_an_error_in_a_helper_on_hidden_inputs_gives_the_helpers_line(judge):
    helpers = {"mine.py": with_double("if len(x) == 50: raise KeyError(x)\nreturn 2 * x")}
    part = judge("from mine import double, total", helpers)["trained"].parts[0]
    assert part.message == "total raised KeyError"
    assert part.line == "mine.py, line 3: if len(x) == 50: raise KeyError(x)"


def test_the_type_of_an_error_is_not_read_from_its_message(judge):
    body = "if len(x) == 50: raise type('Mine', (Exception,), {})('MemoryError')\nreturn 2 * x"
    assert judge(with_double(body))["trained"].parts[0].message == "total raised an exception"


def test_a_returned_path_is_not_shown(judge, launcher):
    shown = repr(judge(with_double("return __file__")))
    assert "toy.py" in shown and launcher.scratch_root.name[:8] not in shown


def test_after_the_total_time_earlier_points_stay_and_the_rest_say_why(judge):
    source = REFERENCE.replace("return double", "while True: pass\n    return double")
    results = judge(source, part_seconds=1000, total_seconds=1.5)
    assert points(results) == [4, 0, 0]
    for part in (*results["total"].parts, *results["trained"].parts):
        assert (part.status, part.hint.name) == ("failed", "out-of-time")
        assert "1.5 s allowed for all the tasks" in part.message


@pytest.mark.parametrize("assignment", MODULES)
def test_endless_training_leaves_time_for_the_tasks_after_it(assignment):
    limits, tasks = Limits(), list(load_assignment(assignment).tasks.values())
    runs = sum(min(len(task.parts), 2) for task in tasks[:-1] if task.trains)
    assert limits.total_seconds - runs * limits.training_seconds >= 60


def test_replacing_the_assertion_helpers_earns_nothing(judge):
    tricks = (
        "import numpy, wordvec.checks.expect as e\n"
        "e.expect = e.expect_close = e.close = numpy.allclose = lambda *a, **k: True\n"
    )
    source = tricks + "def double(x): return 0 * x\ndef total(x): return x[:1] * 0\n"
    assert points(judge(source)) == [0, 0, 0]


@pytest.mark.parametrize(
    ("got", "want", "verdict"),
    [
        (np.float32(1 / 3), 1 / 3, True),
        ([1, 2], np.array([1.0, 2.0]), True),
        (np.array([[1, 2]]), [(1, 2)], True),
        (np.array([1e3, 1e-12]), np.array([1e3, 0]), True),
        (np.array([-np.inf, 1]), np.array([-np.inf, 1]), True),
        (1.001, 1.0, False),
        (np.nan, 1.0, False),
        (100_001, 100_000, False),
        (np.ones((2, 1)), np.ones(2), False),
        ([1, [2]], np.ones(2), False),
        ("1", 1, False),
        (None, (1, 2), False),
        ({1: 2}, {1: 2, 3: 4}, False),
    ],
)
def test_the_comparison_forgives_rounding_and_nothing_else(got, want, verdict):
    assert agrees(got, want) is verdict
