"""Checks for softmax and cross-entropy, on scores made from known probabilities."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a2.points import CROSS_ENTROPY, SOFTMAX
from wordvec.checks.common.gradients import (
    TOLERANCE,
    passes,
    random_tenths,
    student_numeric_gradient,
)
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.softmax_hints import (
    LOG_OF_ZERO,
    NO_TARGET,
    OVERFLOW,
    SUM_NOT_MEAN,
    TWICE,
    WRONG_AXIS,
)
from wordvec.checks.expect import default_hint, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

KEEPDIMS = Hint(
    "no-keepdims",
    "A sum or maximum along axis 1 has shape (B,), which lines up with the columns. Pass "
    "`keepdims=True` to get (B, 1).",
)

_SCORES = np.log([[1, 3, 4], [6, 1, 3]])
_PROBABILITIES = np.array([[1 / 8, 3 / 8, 4 / 8], [6 / 10, 1 / 10, 3 / 10]])
_MISTAKES = {
    WRONG_AXIS: np.array([[1 / 7, 3 / 4, 4 / 7], [6 / 7, 1 / 4, 3 / 7]]),
    TWICE: np.array([[0.26745, 0.343413, 0.389137], [0.426013, 0.25839, 0.315598]]),
}


def _scores_with_known_softmax(rng: Generator, size: int, spread: float) -> tuple[Array, Array]:
    """Scores whose rows lie about `spread` apart, and the probabilities that they stand for."""
    probabilities = rng.dirichlet(np.full(5, 2), size)
    heights = spread * rng.permutation(np.linspace(-1, 1, size))
    return np.log(probabilities) + heights[:, None], probabilities


def _score_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(_scores_with_known_softmax(rng, size, 2)[0],) for size in (1, 3, 5)]


def _extreme_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(_scores_with_known_softmax(rng, 3, 1e4)[0],), (1e4 * random_tenths(rng, 3, 4),)]


@SOFTMAX.part("probabilities", weight=3, cases=_score_cases)
def _probabilities(student: Student, rng: Generator) -> None:
    with default_hint(KEEPDIMS, ValueError):
        got = student.softmax(_SCORES)
    by_column = isinstance(got, np.ndarray) and got.ndim == 2 and np.allclose(got.sum(axis=0), 1)
    hint = WRONG_AXIS if by_column else None
    expect_close(got, _PROBABILITIES, "the probabilities", _MISTAKES, hint=hint)
    for size in (1, 3, 5):
        scores, probabilities = _scores_with_known_softmax(rng, size, 2)
        expect_close(student.softmax(scores), probabilities, "the probabilities")


@SOFTMAX.part(
    "large scores", id="large_scores", weight=2, cases=_extreme_cases, after=("probabilities",)
)
def _large_scores(student: Student, rng: Generator) -> None:
    example = np.array([[1000.0, 1000], [-1000, 1000]]), [[0.5, 0.5], [0, 1]]
    for scores, want in example, _scores_with_known_softmax(rng, 3, 1e4):
        got = student.softmax(scores)
        expect_close(got, want, "the probabilities", hint=OVERFLOW, nan_hint=OVERFLOW)


def _batch(rng: Generator, size: int) -> tuple[Array, Array]:
    return 3 * random_tenths(rng, size, 4), rng.integers(0, 4, size)


def _batch_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_batch(rng, size) for size in (1, 3, 6)]


def _extreme_batches(rng: Generator) -> list[tuple[Any, ...]]:
    return [(scores, rng.integers(0, 4, 3)) for (scores,) in _extreme_cases(rng)]


def _results(student: Student, scores: Array, targets: Array) -> tuple[Any, ...]:
    return expect_tuple(student.cross_entropy(scores, targets), "loss", "grad_scores")


@CROSS_ENTROPY.part("the loss", weight=3, cases=_batch_cases, outputs=(0,))
def _the_loss(student: Student, rng: Generator) -> None:
    with default_hint(KEEPDIMS, ValueError):
        loss, _ = _results(student, _SCORES, np.array([0, 1]))
    mistakes = {hint: -np.log(wrong.diagonal()).mean() for hint, wrong in _MISTAKES.items()}
    expect_close(loss, np.log(80) / 2, "the loss", mistakes | {SUM_NOT_MEAN: np.log(80)})
    for size in (1, 3, 6):
        scores, probabilities = _scores_with_known_softmax(rng, size, 2)
        targets = rng.integers(0, 5, size)
        likelihood = np.prod([row[w] for row, w in zip(probabilities, targets, strict=True)])
        loss, _ = _results(student, scores, targets)
        expect_close(loss, -np.log(likelihood) / size, "the loss")


@CROSS_ENTROPY.part("the gradient", weight=4, cases=_batch_cases, outputs=(1,))
def _the_gradient(student: Student, rng: Generator) -> None:
    _, got = _results(student, _SCORES, np.array([0, 0]))
    want = np.array([[-7 / 16, 3 / 16, 4 / 16], [-4 / 20, 1 / 20, 3 / 20]])
    expect_close(got, want, "grad_scores", {SUM_NOT_MEAN: 2 * want, NO_TARGET: _PROBABILITIES / 2})
    args = _batch(rng, 3)
    if passes(_the_loss, student, rng):
        want = student_numeric_gradient(student, CROSS_ENTROPY.name, args, 0)
        got = _results(student, *args)[1]
        expect_close(got, want, "grad_scores, as the slope of your loss,", **TOLERANCE)


_BASIC_PARTS = ("the_loss", "the_gradient")


@CROSS_ENTROPY.part(
    "large scores", id="large_scores", weight=3, cases=_extreme_batches, after=_BASIC_PARTS
)
def _large_losses(student: Student, _: Generator) -> None:
    for scores, loss, gradient, hint in (
        ([[1000.0, 1000], [-1000, -1000]], np.log(2), [[-0.25, 0.25]] * 2, OVERFLOW),
        ([[-1000.0, 0], [0, -1000]], 500, [[-0.5, 0.5], [0, 0]], LOG_OF_ZERO),
    ):
        got = _results(student, np.array(scores), np.array([0, 0]))
        expect_close(got[0], loss, "the loss", hint=hint, nan_hint=hint)
        expect_close(got[1], gradient, "grad_scores", hint=hint, nan_hint=hint)


add_no_loop_part(SOFTMAX, lambda rng, size: _batch(rng, size)[:1])
add_portability_part(SOFTMAX, _score_cases)
add_no_loop_part(CROSS_ENTROPY, _batch, after_any=_BASIC_PARTS)
add_portability_part(CROSS_ENTROPY, _batch_cases, after_any=_BASIC_PARTS)
