"""Checks for the output side: known probabilities, then the slopes of the student's loss."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a3.input_side import UNMASKED, ragged_mask
from wordvec.checks.a3.points import SOFTMAX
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
from wordvec.checks.expect import expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

PER_TARGET = Hint(
    "mean-over-targets", "Add up a row's targets, and divide by B alone: every row counts in B."
)
LOST_REPEATS = Hint(
    "lost-repeats",
    "Right with distinct targets, wrong when a word is a target twice: `x[rows, targets] += 1` "
    "adds only once for each place. Use `xp.add.at`.",
)
ONE_PREDICTION = Hint(
    "prediction-counted-once",
    "Right with one target, wrong with several. Each real target brings its own copy of the "
    "predicted probabilities, so a row's ŷ is multiplied by its number of targets.",
)
TARGET_ROWS = Hint(
    "only-target-rows",
    "Every word is in the softmax's denominator, so every output vector has a gradient.",
)

HIDDEN, OUTPUT = np.eye(2), np.log([[1, 3], [2, 1], [5, 6]])
"""Together they give the probabilities below, a row for each hidden vector."""
_P = np.array([[1 / 8, 2 / 8, 5 / 8], [3 / 10, 1 / 10, 6 / 10]])
_NAMES = ("loss", "grad_hidden", "grad_output")


def _results(student: Student, *args: Any) -> tuple[Any, ...]:
    return expect_tuple(student.softmax_loss(*args), *_NAMES)


def _single_target_batch(rng: Generator, size: int) -> tuple[Array, ...]:
    targets = rng.integers(0, 5, (size, 1))
    return random_tenths(rng, size, 3), random_tenths(rng, 5, 3), targets, np.ones((size, 1), bool)


def _multi_target_batch(rng: Generator, size: int) -> tuple[Array, ...]:
    """Rows with up to four targets, one with none, among so few words that some must repeat."""
    mask = ragged_mask(rng, size)
    mask[1] = False
    return (
        random_tenths(rng, size, 2),
        random_tenths(rng, 3, 2),
        rng.integers(0, 3, (size, 4)),
        mask,
    )


def _single_target_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_single_target_batch(rng, size) for size in (1, 4)]


def _multi_target_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_multi_target_batch(rng, size) for size in (4, 7)]


def _extreme_cases(rng: Generator) -> list[tuple[Any, ...]]:
    hidden, output_vectors, *targets = _single_target_batch(rng, 4)
    return [(100 * hidden, 40 * output_vectors, *targets)]


@SOFTMAX.part("the loss", weight=3, cases=_single_target_cases, outputs=(0,))
def _the_loss(student: Student, rng: Generator) -> None:
    loss = _results(student, HIDDEN, OUTPUT, np.array([[1], [2]]), np.ones((2, 1), bool))[0]
    want = -np.log(2 / 8 * 6 / 10) / 2
    mistakes = {SUM_NOT_MEAN: 2 * want, WRONG_AXIS: -np.log(2 / 3 * 6 / 11) / 2, TWICE: 1.029253}
    expect_close(loss, want, "the loss", mistakes)

    hidden, output_vectors, _, mask = _single_target_batch(rng, 1)
    losses = [_results(student, hidden, output_vectors, np.array([[w]]), mask)[0] for w in range(5)]
    first = expect_array(losses[0], "the loss", ())
    for loss, vector in zip(losses, output_vectors, strict=True):
        expect_close(loss, first + hidden[0] @ (output_vectors[0] - vector), "the loss")


@SOFTMAX.part(
    "several targets", weight=3, cases=_multi_target_cases, outputs=(0,), after=("the_loss",)
)
def _several_targets(student: Student, _: Generator) -> None:
    full, part, none = [True, True], [False, True], [False, False]
    for targets, mask, likelihood, mistakes in (
        ([[0, 1], [2, 0]], [full, full], 2 / 64 * 0.18, {PER_TARGET: (2 / 64 * 0.18) ** 0.5}),
        ([[0, 1], [2, 0]], [full, part], 2 / 64 * 0.3, {UNMASKED: 2 / 64 * 0.18}),
        ([[0, 1], [2, 0]], [full, none], 2 / 64, {PER_TARGET: (2 / 64) ** 2}),
        ([[1, 1], [2, 0]], [full, full], 4 / 64 * 0.18, {LOST_REPEATS: 2 / 8 * 0.18}),
        ([[1, 1], [0, 0]], [part[::-1], part], 2 / 8 * 0.3, {}),
    ):
        loss = _results(student, HIDDEN, OUTPUT, np.array(targets), np.array(mask))[0]
        wrong = {hint: -np.log(value) / 2 for hint, value in mistakes.items()}
        hint = None if mistakes else LOST_REPEATS
        expect_close(loss, -np.log(likelihood) / 2, "the loss", wrong, hint=hint)


def _expect_numeric_gradient(student: Student, args: tuple[Any, ...], item: int) -> None:
    """Compare result `item` with finite differences of the loss in argument `item - 1`."""
    want = student_numeric_gradient(student, SOFTMAX.name, args, item - 1)
    what = f"{_NAMES[item]}, as the slope of your loss,"
    expect_close(_results(student, *args)[item], want, what, **TOLERANCE)


_ERRORS = np.array([[1 / 8, -6 / 8, 5 / 8], [3 / 10, 1 / 10, -4 / 10]])
"""Predicted less observed, for the targets 1 and 2."""


@SOFTMAX.part("grad_hidden", weight=3, cases=_single_target_cases, outputs=(1,))
def _grad_hidden(student: Student, rng: Generator) -> None:
    got = _results(student, HIDDEN, OUTPUT, np.array([[1], [2]]), np.ones((2, 1), bool))[1]
    want = np.array([[0.243019, 0.628588], [-0.28723, -0.19356]])
    mistakes = {SUM_NOT_MEAN: 2 * want, NO_TARGET: want + OUTPUT[1:] / 2}
    expect_close(got, want, "grad_hidden", mistakes, **TOLERANCE)
    if passes(_the_loss, student, rng):
        _expect_numeric_gradient(student, _single_target_batch(rng, 4), 1)


@SOFTMAX.part("grad_output", weight=3, cases=_single_target_cases, outputs=(2,))
def _grad_output(student: Student, rng: Generator) -> None:
    got = _results(student, HIDDEN, OUTPUT, np.array([[1], [2]]), np.ones((2, 1), bool))[2]
    want = _ERRORS.T / 2
    mistakes = {SUM_NOT_MEAN: 2 * want, NO_TARGET: _P.T / 2, TARGET_ROWS: np.minimum(want, 0)}
    expect_close(got, want, "grad_output", mistakes)
    if passes(_the_loss, student, rng):
        _expect_numeric_gradient(student, _single_target_batch(rng, 4), 2)


_GRADIENT_PARTS = ("grad_hidden", "grad_output")
_BASIC_PARTS = ("the_loss", *_GRADIENT_PARTS)


@SOFTMAX.part(
    "gradients with several targets",
    weight=3,
    cases=_multi_target_cases,
    outputs=(1, 2),
    after=_GRADIENT_PARTS,
)
def _gradients_with_several_targets(student: Student, rng: Generator) -> None:
    for targets, mask, observed, hint in (
        ([0, 1], [True, True], [1, 1, 0], ONE_PREDICTION),
        ([0, 1], [False, True], [0, 1, 0], UNMASKED),
        ([1, 1], [True, True], [0, 2, 0], LOST_REPEATS),
        ([1, 1], [True, False], [0, 1, 0], LOST_REPEATS),
    ):
        args = np.ones((1, 1)), OUTPUT[:, :1], np.array([targets]), np.array([mask])
        want = [[sum(mask) * p - seen] for p, seen in zip(_P[0], observed, strict=True)]
        expect_close(_results(student, *args)[2], want, "grad_output", hint=hint)
    if passes(_several_targets, student, rng):
        for item in (1, 2):
            _expect_numeric_gradient(student, _multi_target_batch(rng, 4), item)


@SOFTMAX.part("large scores", weight=2, cases=_extreme_cases, after=_BASIC_PARTS)
def _large_scores(student: Student, _: Generator) -> None:
    targets = np.array([[0], [0]]), np.ones((2, 1), bool)
    for hidden, output_vectors, wanted, hint in (
        ([[1.0], [-1]], [[1000.0], [1000]], (np.log(2), [[0], [0]], [[0], [0]]), OVERFLOW),
        ([[1.0], [1]], [[-1000.0], [0]], (1000, [[500], [500]], [[-1], [1]]), LOG_OF_ZERO),
    ):
        results = _results(student, np.array(hidden), np.array(output_vectors), *targets)
        for got, want, name in zip(results, wanted, _NAMES, strict=True):
            expect_close(got, want, name, hint=hint, nan_hint=hint, **TOLERANCE)


add_no_loop_part(SOFTMAX, _multi_target_batch, after_any=_BASIC_PARTS)
add_portability_part(SOFTMAX, _multi_target_cases, after_any=_BASIC_PARTS)
