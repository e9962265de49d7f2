"""What any check does with the ways a function can go wrong, on a two-task toy assignment."""

import pytest

from wordvec.checks.calls import Server
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.display import describe_task
from wordvec.checks.expect import default_hint, expect_close
from wordvec.checks.runner import run_tasks
from wordvec.checks.student import Student
from wordvec.checks.tasks import Assignment, CheckFailed, Hint

TOY = Assignment("a1", "Toy")
double = TOY.task("double", 6, "Chapter 1, Doubling")
negate = TOY.task("negate", 4, "Chapter 1, Signs")


@double.part("values")
def _doubles(student, rng):
    x = rng.normal(size=3)
    expect_close(student.double(x), x + x, "the result")


add_portability_part(double, lambda rng: [(rng.normal(size=3),)])
add_no_loop_part(double, lambda rng, n: (rng.normal(size=n),))


@negate.part("values")
def _negates(student, rng):
    x = rng.normal(size=3)
    expect_close(student.negate(x), -x, "the result")


@pytest.fixture
def grade(tmp_path):
    def grade(definition):
        path = tmp_path / "a1_counts.py"
        path.write_text(f"import numpy as np\ndef negate(x): return -x\n{definition}\n")
        return list(run_tasks(Student(TOY, Server(path))))

    return grade


@pytest.mark.parametrize(
    ("definition", "points", "told"),
    [
        ("def double(x): return 2 * x", 6, "pass"),
        ("def double(y, extra=1): print('hi'); return 2 * y", 6, "pass"),
        ("def double(x): raise NotImplementedError", 0, "Read Chapter 1, Doubling"),
        ("def double(x): 2 * x", 0, "without `return`"),
        ("def double(x): return 2 * x[:, None]", 0, "got shape (3, 1)"),
        ("def double(x): return x * np.nan", 0, "to be finite"),
        ("def double(x): return -2 * x", 0, "wrong sign"),
        ("def double(x): return x", 0, "0.5 times"),
        ("def double(x): return {1, 2}", 0, "returned set"),
        ("def double(x): return 1 / 0", 0, "a1_counts.py, line 3: def double(x): return 1 / 0"),
        ("def double(x): raise SystemExit", 0, "raised SystemExit"),
        ("def double(x, y): return 2 * x", 0, "Keep the stub's name"),
        ("def twice(x): return 2 * x", 0, "is not defined"),
        ("def double(x): x *= 2; return x", 0, "changed its argument"),
        ("def double(x): return x * np.full(len(x), 2.0)", 4, "Expected a float32 result"),
        ("def double(x): return 2 * np.asarray(x)", 4, "stand-ins for CuPy's arrays"),
        ("def double(x): return np.stack([2 * v for v in x])", 4, "forbids a loop"),
    ],
)
def test_a_fault_costs_only_its_own_task_and_is_named(grade, definition, points, told):
    doubled, negated = grade(definition)
    assert (doubled.points, negated.points) == (points, 4)
    assert told in " ".join(describe_task(doubled).split())
    assert "Traceback" not in describe_task(doubled)


def test_a_syntax_error_points_to_its_line(grade):
    results = grade("def double(x) return x")
    assert [result.points for result in results] == [0, 0]
    assert "line 3" in describe_task(results[0])


@pytest.mark.parametrize(
    ("error", "hinted"),
    [("IndexError", True), ("IndexError('a: b')", True), ("KeyError('raised IndexError')", False)],
)
def test_a_hint_for_an_exception_goes_by_its_type(tmp_path, error, hinted):
    (path := tmp_path / "a1_counts.py").write_text(f"def double(x): raise {error}")
    hint = Hint("past-the-end", "Stay inside the text.")
    with pytest.raises(CheckFailed) as failure, default_hint(hint, IndexError):
        Student(TOY, Server(path)).double(1)
    assert failure.value.hint == (hint if hinted else None)


def test_a_stub_that_another_task_calls_is_named(grade):
    doubled, _ = grade("def double(x): return add(x)\ndef add(x): raise NotImplementedError")
    assert doubled.parts[0].stub == "add"
    assert describe_task(doubled).endswith("Write add.")


def test_points_are_built_in_floats(grade):
    assert {type(result.points) for result in grade("def double(x): return 2 * x")} == {float}
