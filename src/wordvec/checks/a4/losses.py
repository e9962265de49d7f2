"""Checks for the log-sigmoid, the negative-sampling loss, and the two models built on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a4.points import CBOW_LOSS, LOG_SIGMOID, NEGATIVE_LOSS, SKIPGRAM_LOSS
from wordvec.checks.common.gradients import expect_gradient, numeric_gradient, replace_item
from wordvec.checks.common.models import OutputSide, Targets, add_model_parts
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.sigmoid_cases import (
    MEAN_LOSS,
    OVERFLOW,
    SigmoidCase,
    draw_sigmoid_case,
    shifted_logs,
)
from wordvec.checks.expect import expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

NO_LOG = Hint("log-missing", "This is σ(x) itself. The task asks for its logarithm.")
MIRRORED = Hint("argument-negated", "This is log σ(−x). σ rises with x: check the sign in exp.")
NOISE_SIGN = Hint("noise-sign", "A noise word should be called fake: its term is −log σ(−score).")
NOISE_ADDED = Hint("noise-sign", "The noise term has the wrong sign: both terms are −log σ(...).")
NOISE_OUTSIDE = Hint("noise-sign", "The minus belongs inside: log σ(−s) is not −log σ(s).")
NOISE_MISSING = Hint("noise-missing", "This is the true word's term alone. Add the noise words'.")
SUMMED_FIRST = Hint(
    "scores-summed-first",
    "The K noise scores are added before the log-sigmoid. Each is a decision of its own: take "
    "log σ of each, then add.",
)
WRONG_SIGMOID = Hint(
    "sigmoid-mirrored", "σ(score) and σ(−score) have changed places: differentiate log σ again."
)
WRONG_LABEL = Hint(
    "labels-swapped", "This is the gradient for the other label: true for noise, or noise for true."
)
WEIGHTS = Hint(
    "weights-misplaced",
    "Right when every weight is 1. A weight multiplies its noise word's whole term, outside the "
    "log-sigmoid, and so that term's share of grad_hidden and grad_noise too.",
)


def _probabilities(rng: Generator) -> list[Array]:
    return [rng.uniform(0.01, 0.99, shape) for shape in ((4,), (2, 3), (3, 1, 5))]


def _ordinary_cases(rng: Generator) -> list[tuple[Array]]:
    return [(np.log(p / (1 - p)),) for p in _probabilities(rng)]


@LOG_SIGMOID.part("ordinary scores", weight=2, cases=_ordinary_cases)
def _ordinary_scores(student: Student, rng: Generator) -> None:
    for p in (np.array([0.5, 0.75, 0.1]), *_probabilities(rng)):
        got = student.log_sigmoid(np.log(p / (1 - p)))
        expect_close(got, np.log(p), "log σ(x)", {NO_LOG: p, MIRRORED: np.log(1 - p)})


def _large_cases(rng: Generator) -> list[tuple[Array]]:
    sizes = rng.uniform(1, 2, 4) * [20, 100, 800, 1e30]
    return [(np.concatenate([-sizes, sizes]),)]


@LOG_SIGMOID.part("large scores", weight=3, cases=_large_cases, after=("ordinary_scores",))
def _large_scores(student: Student, rng: Generator) -> None:
    for (x,) in [(np.array([-800.0, 800.0]),), *_large_cases(rng)]:
        for scores in (x, x.astype(np.float32)):
            got, limit = student.log_sigmoid(scores), np.minimum(scores, 0)
            expect_close(got, limit, "log σ(x)", hint=OVERFLOW, nan_hint=OVERFLOW, atol=1e-6)


add_portability_part(LOG_SIGMOID, _ordinary_cases, weight=0.5)
add_no_loop_part(LOG_SIGMOID, lambda rng, n: (rng.normal(size=n),), weight=0.5)

GRADIENTS = ("grad_hidden", "grad_true", "grad_noise")
RESULTS = ("the loss", *GRADIENTS)
_SHAPES = [(2, 2, 2), (2, 3, 4), (1, 1, 3), (5, 4, 6)]


@dataclass(frozen=True)
class Pairs:
    """A batch for `negative_loss`. Column 0 of the logs is the true word's; the rest are noise."""

    args: tuple[Array, ...]
    log_yes: Array
    log_no: Array

    def weighted(self, weights: Array) -> "Pairs":
        return replace(self, args=replace_item(self.args, 3, weights))

    @property
    def loss(self) -> float:
        return -self.log_yes[:, 0].sum() - np.vdot(self.args[3], self.log_no[:, 1:])

    def loss_with(self, position: int, moved: Array) -> float:
        """The true loss, with one argument moved a little."""
        args = replace_item(self.args, position, moved)
        vectors = np.hstack([args[1][:, None], args[2]])
        return Pairs(args, *shifted_logs(self.log_yes, self.log_no, args[0], vectors)).loss


def _pairs(case: SigmoidCase, rows: Array) -> Pairs:
    vectors = case.table[rows]
    args = (case.hidden, vectors[:, 0], vectors[:, 1:], np.ones(rows[:, 1:].shape))
    return Pairs(args, *(np.take_along_axis(x, rows, 1) for x in (case.log_yes, case.log_no)))


def draw_pairs(rng: Generator, extreme: bool = False) -> Iterator[Pairs]:
    """Batches of several shapes with every weight 1, the smallest first."""
    for batch, noise, dim in _SHAPES:
        rows = 2 * np.arange(batch)[:, None] * noise + np.arange(noise + 1)
        yield _pairs(draw_sigmoid_case(rng, batch, int(rows.max()) + 1, dim, extreme), rows)


def _weighted_pairs(rng: Generator) -> list[Pairs]:
    return [p.weighted(rng.uniform(0.2, 2, p.args[3].shape)) for p in draw_pairs(rng)]


def _plain_cases(rng: Generator) -> list[tuple[Array, ...]]:
    return [pairs.args for pairs in draw_pairs(rng)]


def _weighted_cases(rng: Generator) -> list[tuple[Array, ...]]:
    return [pairs.args for pairs in _weighted_pairs(rng)]


def _extreme_cases(rng: Generator) -> list[tuple[Array, ...]]:
    return [pairs.args for pairs in draw_pairs(rng, extreme=True)]


def _call(student: Student, pairs: Pairs) -> tuple[Any, ...]:
    return expect_tuple(student.negative_loss(*pairs.args), *RESULTS)


@NEGATIVE_LOSS.part("the loss", weight=5, cases=_plain_cases, outputs=(0,))
def _the_loss(student: Student, rng: Generator) -> None:
    for pairs in draw_pairs(rng):
        true, yes, no = -pairs.log_yes[:, 0].sum(), pairs.log_yes[:, 1:], pairs.log_no[:, 1:]
        odds = np.exp((yes - no).sum(axis=1))
        mistakes = {
            NOISE_SIGN: true - yes.sum(),
            NOISE_ADDED: true + no.sum(),
            NOISE_OUTSIDE: true + yes.sum(),
            NOISE_MISSING: true,
            SUMMED_FIRST: true + np.log1p(odds).sum(),
            MEAN_LOSS: pairs.loss / len(yes),
        }
        expect_close(_call(student, pairs)[0], pairs.loss, "the loss", mistakes)


def _gradient_mistakes(pairs: Pairs, position: int, want: Array) -> dict[Hint, Array]:
    odds = np.exp(pairs.log_yes - pairs.log_no)
    if position == 0:
        true = numeric_gradient(
            partial(pairs.weighted(0 * pairs.args[3]).loss_with, 0), pairs.args[0]
        )
        every = pairs.args[2].sum(axis=1)
        return {
            NOISE_ADDED: 2 * true - want,
            NOISE_MISSING: true,
            WRONG_SIGMOID: 2 * true - want + every,
            WRONG_LABEL: want - every,
        }
    mirrored = want * odds[:, :1] if position == 1 else want / odds[:, 1:, None]
    return {WRONG_SIGMOID: mirrored, WRONG_LABEL: -mirrored}


def _expect_gradient(
    rng: Generator, pairs: Pairs, results: tuple[Any, ...], position: int, **options: Any
) -> None:
    loss, point = partial(pairs.loss_with, position), pairs.args[position]
    expect_gradient(rng, loss, point, results[position + 1], GRADIENTS[position], **options)


def _check_gradient(position: int, student: Student, rng: Generator) -> None:
    for pairs in draw_pairs(rng):
        mistakes = partial(_gradient_mistakes, pairs, position)
        _expect_gradient(rng, pairs, _call(student, pairs), position, mistakes=mistakes)


_GRADIENT_PARTS = ("grad_hidden", "grad_true", "grad_noise")
_BASIC_PARTS = ("the_loss", *_GRADIENT_PARTS)

for _position, _weight in enumerate((3, 2, 3)):
    NEGATIVE_LOSS.part(
        GRADIENTS[_position],
        id=_GRADIENT_PARTS[_position],
        weight=_weight,
        cases=_plain_cases,
        outputs=(_position + 1,),
    )(partial(_check_gradient, _position))

# The loss and the gradients are judged apart throughout, so that neither costs the other's points.
_LOSS_OPTIONS: dict[str, Any] = {"outputs": (0,), "after": ("the_loss",)}
_GRADIENT_OPTIONS: dict[str, Any] = {"outputs": (1, 2, 3), "after": _GRADIENT_PARTS}


@NEGATIVE_LOSS.part("the loss with weights", cases=_weighted_cases, **_LOSS_OPTIONS)
def _the_loss_with_weights(student: Student, rng: Generator) -> None:
    for pairs in _weighted_pairs(rng):
        expect_close(_call(student, pairs)[0], pairs.loss, "the loss", hint=WEIGHTS)


@NEGATIVE_LOSS.part("the gradients with weights", cases=_weighted_cases, **_GRADIENT_OPTIONS)
def _the_gradients_with_weights(student: Student, rng: Generator) -> None:
    for pairs in _weighted_pairs(rng):
        results = _call(student, pairs)
        for position in range(3):
            _expect_gradient(rng, pairs, results, position, hint=WEIGHTS)


@NEGATIVE_LOSS.part("the loss at large scores", cases=_extreme_cases, **_LOSS_OPTIONS)
def _the_loss_at_large_scores(student: Student, rng: Generator) -> None:
    for pairs in draw_pairs(rng, extreme=True):
        loss = _call(student, pairs)[0]
        expect_close(loss, pairs.loss, "the loss", hint=OVERFLOW, nan_hint=OVERFLOW)


@NEGATIVE_LOSS.part("the gradients at large scores", cases=_extreme_cases, **_GRADIENT_OPTIONS)
def _the_gradients_at_large_scores(student: Student, rng: Generator) -> None:
    for pairs in draw_pairs(rng, extreme=True):
        gradients = _call(student, pairs)[1:]
        for got, what, point in zip(gradients, GRADIENTS, pairs.args, strict=False):
            expect_array(got, what, point.shape, nan_hint=OVERFLOW)
        # So far out, a word is either learnt or as wrong as can be: its gradient is 0 or ±h.
        wrong = np.hstack([pairs.log_yes[:, :1], pairs.log_no[:, 1:]]) < 0
        sizes = np.linalg.norm(np.hstack([gradients[1][:, None], gradients[2]]), axis=2)
        want = wrong * np.linalg.norm(pairs.args[0], axis=1, keepdims=True)
        expect_close(sizes, want, "the lengths of the output gradients", hint=OVERFLOW, atol=1e-4)


def random_batch(rng: Generator, n: int) -> tuple[Array, ...]:
    return tuple(rng.uniform(size=shape) for shape in ((n, 3), (n, 3), (n, 2, 3), (n, 2)))


add_portability_part(NEGATIVE_LOSS, lambda rng: [random_batch(rng, 4)], after_any=_BASIC_PARTS)
add_no_loop_part(NEGATIVE_LOSS, random_batch, weight=2, after_any=_BASIC_PARTS)


def _draw_targets(rng: Generator, case: SigmoidCase) -> Targets:
    rows = rng.integers(len(case.table), size=(len(case.hidden), 4))
    rows[0, -1] = rows[0, 0]  # a noise word may be the true word
    pairs, ids = _pairs(case, rows), (rows[:, 0], rows[:, 1:])
    return Targets(ids, pairs.args[1:], ids, pairs.loss)


def _output_side(true_gradient: str) -> OutputSide:
    return OutputSide("negative_loss", (true_gradient, "grad_noise"), _draw_targets)


add_model_parts(SKIPGRAM_LOSS, _output_side("grad_contexts"), cbow=False)

add_model_parts(CBOW_LOSS, _output_side("grad_centers"), cbow=True)
