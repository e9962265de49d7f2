"""Compare a function with the reference's, loosely enough for any right way of computing it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wordvec.checks.expect import expect, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint, Part, Task

DIFFERS = Hint(
    "differs-from-reference",
    "Go through the docstring's conventions one by one, and try sizes and values unlike those "
    "of its example.",
)

type Expected = list[tuple[tuple[Any, ...], Any]]
"""Arguments, each with the reference's result."""


def expected_results(
    call: Callable[..., Any], task: Task, part: Part, rng: np.random.Generator
) -> Expected:
    return [(args, call(task.name, *args)) for args in part.cases(rng)] if part.cases else []


def compare(student: Student, task: Task, part: Part, expected: Expected) -> None:
    for args, want in expected:
        got = student.call(task.name, *args)
        if part.outputs is None:
            pairs = {"the result": (got, want)}
        else:
            fits = isinstance(got, tuple | list) and len(got) == len(want)
            expect(fits, f"Expected {len(want)} results, got {show(got)}.", DIFFERS)
            pairs = {f"result number {i + 1}": (got[i], want[i]) for i in part.outputs}
        for what, (theirs, ours) in pairs.items():
            if not agrees(theirs, ours):
                expect(False, f"Expected {what} to be {show(ours)}, got {show(theirs)}.", DIFFERS)


def agrees(got: Any, want: Any) -> bool:
    """Equal up to rounding. Containers and dtypes may differ: the visible checks judge those."""
    if isinstance(want, dict):
        same_keys = isinstance(got, dict) and got.keys() == want.keys()
        return same_keys and all(agrees(got[key], want[key]) for key in want)
    if isinstance(want, list | tuple):
        is_sequence = isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim)
        return (
            bool(is_sequence) and len(got) == len(want) and all(map(agrees, got, want, strict=True))
        )
    if want is None or isinstance(want, str):
        return type(got) is type(want) and got == want
    try:
        return _same_numbers(np.asarray(got), np.asarray(want))
    except ValueError:  # ragged lists
        return False


def _same_numbers(got: np.ndarray[Any, Any], want: np.ndarray[Any, Any]) -> bool:
    if got.dtype.kind not in "biuf" or got.shape != want.shape:
        return False
    if want.dtype.kind != "f":
        return bool(np.array_equal(got, want))
    # Ten times the visible checks' tolerance. Rounding in a sum goes by its largest term.
    rtol = 1e-4 if want.dtype.itemsize >= 8 else 2e-3
    largest = np.abs(want[np.isfinite(want)]).max(initial=1)
    return bool(np.allclose(got, want, rtol, atol=rtol * largest / 100, equal_nan=True))
