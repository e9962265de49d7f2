"""Checks for CBOW's input side: the average of the contexts, and its gradient."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a3.points import AVERAGE, CONTEXT_GRADIENTS
from wordvec.checks.common.gradients import random_tenths
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.expect import default_hint, expect_array, expect_close
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

CONCATENATES = Hint(
    "concatenates", "CBOW averages a window's vectors into one of length d. It does not join them."
)
SUMS = Hint("sum-not-mean", "This is the sum. Divide by the number of words in the window.")
FACTOR_MISSING = Hint(
    "window-factor-missing",
    "Each word is only one part of the mean, so it gets that share of the gradient: 1/2m in a "
    "full window.",
)
FULL_WIDTH = Hint(
    "divides-by-2m", "At an edge the window holds fewer than 2m words. Divide by the mask's count."
)
UNMASKED = Hint("mask-ignored", "An empty slot must count for nothing. Multiply by the mask.")
EMPTY = Hint("empty-window", "A window with no words gives 0 / 0. Divide by at least 1.")


def ragged_mask(rng: Generator, size: int, width: int = 4) -> Array:
    """Rows with 1, 2, ... `width`, 1, ... slots filled."""
    return rng.permuted(np.arange(width) <= np.arange(size)[:, None] % width, axis=1)


def _windows(rng: Generator, mask: Array) -> tuple[Array, Array, Array]:
    return random_tenths(rng, 5, 3), rng.integers(0, 5, mask.shape), mask


def _full_masks(rng: Generator) -> list[Array]:
    return [np.ones(shape, bool) for shape in ((1, 2), (rng.integers(4, 6), 6))]


def _ragged_masks(rng: Generator) -> list[Array]:
    return [ragged_mask(rng, 5), ragged_mask(rng, 2, 2)]


def _masks_with_empty_window(rng: Generator) -> list[Array]:
    return [rng.permutation(np.array([[True, True], [False, False], [True, True]]))]


def _average_cases(masks: Any) -> Any:
    return lambda rng: [_windows(rng, mask) for mask in masks(rng)]


def _gradient_cases(masks: Any) -> Any:
    return lambda rng: [(random_tenths(rng, len(mask), 3), mask) for mask in masks(rng)]


def _expect_means(student: Student, rng: Generator, masks: list[Array]) -> None:
    """Check that the differences between a window's vectors and their mean sum to zero."""
    for table, contexts, mask in (_windows(rng, mask) for mask in masks):
        got = student.average_contexts(table, contexts, mask)
        means = expect_array(got, "hidden", (len(mask), 3))
        rows = zip(means, contexts, mask, strict=True)
        rest = np.array([sum(table[w] - mean for w in words[real]) for mean, words, real in rows])
        expect_close(rest, 0 * means, "the sum of the differences from each mean", atol=1e-5)


_TABLE = np.array([[1.0, 0, 2], [3, 4, 0], [5, 2, 8]])
_FULL, _EDGE = np.ones((2, 2), bool), np.array([[True, True], [False, True]])
_CONTEXTS, _GRADIENT = np.array([[1, 2], [0, 2]]), np.array([[2.0, 4, -2], [6, 8, 2]])
_AFTER_FULL = {"after": ("full_windows",)}


@AVERAGE.part("full windows", id="full_windows", weight=3, cases=_average_cases(_full_masks))
def _full_average(student: Student, rng: Generator) -> None:
    got, want = student.average_contexts(_TABLE, _CONTEXTS, _FULL), np.array([[4, 3, 4], [3, 1, 5]])
    joined = isinstance(got, np.ndarray) and got.shape == (2, 6)
    options: dict[str, Any] = {"shape_hint": CONCATENATES} if joined else {}
    expect_close(got, want, "hidden", {SUMS: 2 * want}, **options)
    _expect_means(student, rng, _full_masks(rng))


@AVERAGE.part(
    "empty slots", id="empty_slots", weight=3, cases=_average_cases(_ragged_masks), **_AFTER_FULL
)
def _ragged_average(student: Student, rng: Generator) -> None:
    got = student.average_contexts(_TABLE, _CONTEXTS, _EDGE)
    counted = isinstance(got, np.ndarray) and np.array_equal(got, [[4, 3, 4], [6, 2, 10]])
    mistakes = {FULL_WIDTH: [[4, 3, 4], [2.5, 1, 4]], UNMASKED: [[4, 3, 4], [3, 1, 5]]}
    expect_close(
        got, [[4, 3, 4], [5, 2, 8]], "hidden", mistakes, hint=UNMASKED if counted else None
    )
    _expect_means(student, rng, _ragged_masks(rng))


@AVERAGE.part(
    "empty windows",
    id="empty_windows",
    cases=_average_cases(_masks_with_empty_window),
    **_AFTER_FULL,
)
def _empty_average(student: Student, _: Generator) -> None:
    with default_hint(EMPTY):
        got = student.average_contexts(_TABLE, _CONTEXTS, np.array([[True, True], [False, False]]))
    expect_close(got, [[4, 3, 4], [0, 0, 0]], "hidden", hint=UNMASKED, nan_hint=EMPTY)


def _expect_shares(student: Student, rng: Generator, masks: list[Array]) -> None:
    """Check that a window's words share its gradient equally, and empty slots get none."""
    for mask in masks:
        gradient = random_tenths(rng, len(mask), 3)
        got = expect_array(
            student.context_gradients(gradient, mask), "the result", (*mask.shape, 3)
        )
        expect_close(got.sum(axis=1), gradient, "the sum over each window's slots", atol=1e-5)
        expect_close(got[~mask], 0 * got[~mask], "the empty slots", hint=UNMASKED)
        for slots, real in zip(got, mask, strict=True):
            expect_close(slots[real], slots[real][::-1], "a window's equal shares")


@CONTEXT_GRADIENTS.part(
    "full windows", id="full_windows", weight=2, cases=_gradient_cases(_full_masks)
)
def _full_gradients(student: Student, rng: Generator) -> None:
    want = np.array([[[1, 2, -1]] * 2, [[3, 4, 1]] * 2])
    got = student.context_gradients(_GRADIENT, _FULL)
    expect_close(got, want, "the gradients", {FACTOR_MISSING: 2 * want})
    _expect_shares(student, rng, _full_masks(rng))


@CONTEXT_GRADIENTS.part(
    "empty slots", id="empty_slots", weight=3, cases=_gradient_cases(_ragged_masks), **_AFTER_FULL
)
def _ragged_gradients(student: Student, rng: Generator) -> None:
    first, got = [[1, 2, -1]] * 2, student.context_gradients(_GRADIENT, _EDGE)
    leaks = expect_array(got, "the gradients", (2, 2, 3))[1, 0].any()
    mistakes = {FULL_WIDTH: [first, [[0, 0, 0], [3, 4, 1]]]}
    want = [first, [[0, 0, 0], [6, 8, 2]]]
    expect_close(got, want, "the gradients", mistakes, hint=UNMASKED if leaks else None)
    _expect_shares(student, rng, _ragged_masks(rng))


@CONTEXT_GRADIENTS.part(
    "empty windows",
    id="empty_windows",
    cases=_gradient_cases(_masks_with_empty_window),
    **_AFTER_FULL,
)
def _empty_gradients(student: Student, _: Generator) -> None:
    with default_hint(EMPTY):
        got = student.context_gradients(_GRADIENT, np.array([[True, True], [False, False]]))
    want = [[[1, 2, -1]] * 2, [[0, 0, 0]] * 2]
    expect_close(got, want, "the gradients", hint=UNMASKED, nan_hint=EMPTY)


add_no_loop_part(AVERAGE, lambda rng, size: _windows(rng, ragged_mask(rng, size)))
add_portability_part(AVERAGE, _average_cases(_ragged_masks))
add_no_loop_part(
    CONTEXT_GRADIENTS, lambda rng, size: (random_tenths(rng, size, 3), ragged_mask(rng, size))
)
add_portability_part(CONTEXT_GRADIENTS, _gradient_cases(_ragged_masks))
