"""Check gradients against finite differences of a loss."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from wordvec.backend import Array
from wordvec.checks.expect import expect, expect_array, expect_close
from wordvec.checks.student import Student
from wordvec.checks.tasks import Check, CheckFailed, Hint

_STEP = 1e-5
TOLERANCE: dict[str, Any] = {"rtol": 1e-4, "atol": 1e-6}
"""For `expect_close`: what central differences can promise."""

ROUNDED = Hint(
    "forced-float32",
    "Float64 inputs must give a float64 result: float32 is too coarse to measure a slope. Take "
    "each dtype from an input instead of writing `float32`.",
)
CONSTANT = Hint(
    "constant-loss", "Get the loss right first: the gradient is compared with its slope."
)


def random_tenths(rng: np.random.Generator, *shape: int) -> Array:
    """Draw floats from ±0.1 to ±0.9, which are easy to read in a failed call and never zero."""
    return rng.integers(1, 10, shape) * rng.choice([-1, 1], shape) / 10


def numeric_gradient(loss: Callable[[Array], Any], point: Array) -> Array:
    """Estimate the gradient of `loss` at `point` by central differences.

    It costs two calls an entry. `loss` may return anything, as the student's function may.
    """

    def number(moved: Array) -> float:
        value = expect_array(loss(moved), "the loss", ())
        expect(value.dtype != np.float32, "Expected a float64 loss, got float32.", ROUNDED)
        return float(value)

    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        nudge = np.zeros(point.shape)
        nudge[index] = _STEP
        gradient[index] = (number(point + nudge) - number(point - nudge)) / (2 * _STEP)
    message = "The loss does not change when this input does, so its gradient cannot be checked."
    expect(np.abs(gradient).max() > 1e-8, message, CONSTANT)
    return gradient


def replace_item(args: tuple[Any, ...], position: int, value: Any) -> tuple[Any, ...]:
    """Return `args` with the item at `position` replaced."""
    return (*args[:position], value, *args[position + 1 :])


def student_loss(student: Student, name: str, args: tuple[Any, ...]) -> Any:
    """Call the student's function and return its loss, without recording the call."""
    with student.unrecorded():
        got = student.call(name, *args)
        loss = got[0] if isinstance(got, tuple | list) and got else got
        return expect_array(loss, "the loss", ())[()]


def student_loss_or_nan(student: Student, name: str, args: tuple[Any, ...]) -> float:
    """Return `student_loss`, or NaN (which matches nothing) if the call fails."""
    with student.unrecorded():
        try:
            return student_loss(student, name, args)
        except CheckFailed:
            return np.nan


def student_numeric_gradient(
    student: Student, name: str, args: tuple[Any, ...], position: int
) -> Array:
    """Estimate the gradient of the student's loss with respect to one argument."""
    return numeric_gradient(
        lambda x: student_loss(student, name, replace_item(args, position, x)), args[position]
    )


def expect_gradient(
    rng: np.random.Generator,
    loss: Callable[[Array], Any],
    point: Array,
    got: Any,
    what: str,
    mistakes: Callable[[Array], Mapping[Hint, Any]] = lambda _: {},
    hint: Hint | None = None,
) -> None:
    """Fail unless `got` is the gradient of `loss` at `point`.

    A right gradient costs two calls, along one random direction. Only a wrong one is worked out
    entry by entry, to show it and to pass it to `mistakes`.
    """
    gradient = expect_array(got, what, point.shape)
    nudge = _STEP * rng.normal(size=point.shape)
    rise = (float(loss(point + nudge)) - float(loss(point - nudge))) / 2
    if abs(rise) > 1e-12 and abs(rise - np.vdot(gradient, nudge)) < 1e-6 * _STEP:
        return
    want = numeric_gradient(loss, point)
    expect_close(gradient, want, what, mistakes(want), hint=hint, **TOLERANCE)


def expect_gradient_of_student_loss(
    student: Student,
    rng: np.random.Generator,
    call: tuple[str, tuple[Any, ...]],
    position: int,
    got: Any,
    what: str,
    hint: Hint | None = None,
) -> None:
    """Fail unless `got` is the gradient of the student's own loss for one argument."""
    name, args = call

    def loss(moved: Array) -> Any:
        return student_loss(student, name, replace_item(args, position, moved))

    what = f"{what} (the slope of your own loss)"
    expect_gradient(rng, loss, args[position], got, what, hint=hint)


def passes(check: Check, student: Student, rng: np.random.Generator) -> bool:
    """Return whether another part's check passes, such as that of the loss to differentiate."""
    with student.unrecorded():
        try:
            check(student, rng)
        except CheckFailed:
            return False
    return True
