"""Checks for hard negatives and adversarial weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a4.losses import RESULTS, draw_pairs, random_batch
from wordvec.checks.a4.points import ADVERSARIAL_LOSS, ADVERSARIAL_WEIGHTS, HARD_NEGATIVES
from wordvec.checks.common.gradients import student_numeric_gradient
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.sigmoid_cases import draw_sigmoid_case
from wordvec.checks.expect import close, expect, expect_array, expect_close, expect_tuple, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import CheckFailed, Hint

EASIEST = Hint("easiest-chosen", "These are the lowest scores. `argsort` sorts upwards.")
POSITIONS = Hint("positions-returned", "These are columns of `candidates`. Return the word ids.")
TRUE_WORD = Hint(
    "true-word-chosen",
    "The true word is among the negatives. Rule out every copy of it before choosing, with a "
    "score that no candidate can be below: 0 is not low enough.",
)
SUMS_TO_ONE = Hint("sums-to-one", "Each row sums to 1. The factor K is missing.")
AXIS = Hint("wrong-axis", "Each example's weights must sum to K: normalise along its own row.")
SHARPNESS = Hint("sharpness-misused", "Multiply the scores by `sharpness` before the exponential.")
FAVOURS_EASY = Hint("favours-easy", "Low scores get the large weights. High scores should.")
EXP_OVERFLOW = Hint(
    "softmax-overflow",
    "Right for small scores and wrong for large ones. Adding a constant to a row changes nothing, "
    "so take each row's own maximum away before exp.",
)
UNWEIGHTED = Hint("weights-unused", "This is the result with every weight 1.")
OTHER_WEIGHTS = Hint(
    "weights-not-of-scores",
    "Give `adversarial_weights` the noise words' own scores, n_k·h, and this call's `sharpness`.",
)
FLOWS = Hint(
    "gradient-through-weights",
    "This is the slope of the loss with the weights free to move. Hold them constant.",
)


def _ranked_candidates(rng: Generator, with_true: bool) -> Iterator[tuple[tuple[Any, ...], Array]]:
    """Yield arguments for `hard_negatives`, and each example's wrong words, hardest first."""
    for batch, wrong_words, k, dim in ((1, 4, 2, 2), (2, 3, 1, 2), (3, 5, 5, 4), (4, 8, 3, 4)):
        case = draw_sigmoid_case(rng, batch, wrong_words + 6, dim)
        ranking = np.array([sorted(range(len(s)), key=lambda w: -s[w]) for s in case.scores])
        true_words = ranking[:, 0]
        places = np.sort(rng.integers(1, wrong_words + 6, size=(batch, wrong_words)))
        if with_true:
            places[:, -1] = wrong_words + 5  # the lowest score of all must still beat the true word
        ranked = np.take_along_axis(ranking, places, 1)
        copies = np.tile(true_words[:, None], 2 * with_true)
        candidates = rng.permuted(np.hstack([ranked, copies]), axis=1)
        yield (case.hidden, case.table, candidates, true_words, k), ranked


def _expect_hardest(student: Student, args: tuple[Any, ...], ranked: Array) -> None:
    _, _, candidates, true_words, k = args
    got = expect_array(student.hard_negatives(*args), "the ids", (len(ranked), k), "iu")
    if close(np.sort(got), np.sort(ranked[:, :k])):
        return
    hint = None
    if close(np.sort(got), np.sort(ranked[:, -k:])):
        hint = EASIEST
    elif got.min() >= 0 and got.max() < candidates.shape[1]:
        named = np.take_along_axis(candidates, got.astype(int), 1)
        hint = POSITIONS if close(np.sort(named), np.sort(ranked[:, :k])) else None
    if not hint and (got == true_words[:, None]).any():
        hint = TRUE_WORD
    raise CheckFailed(f"Expected {show(ranked[:, :k])} in any order, got {show(got)}.", hint)


@HARD_NEGATIVES.part("the highest scores", weight=4)
def _the_highest_scores(student: Student, rng: Generator) -> None:
    for args, ranked in _ranked_candidates(rng, with_true=False):
        _expect_hardest(student, args, ranked)


@HARD_NEGATIVES.part("never the true word", weight=2, after=("the_highest_scores",))
def _never_the_true_word(student: Student, rng: Generator) -> None:
    for args, ranked in _ranked_candidates(rng, with_true=True):
        _expect_hardest(student, args, ranked)
        _expect_hardest(student, (1000 * args[0], *args[1:]), ranked)


def _candidates(rng: Generator, n: int, k: int = 2) -> tuple[Any, ...]:
    vectors = rng.normal(size=(n, 3)), rng.normal(size=(9, 3))
    return (*vectors, rng.integers(8, size=(n, 5)), np.full(n, 8), k)


add_portability_part(
    HARD_NEGATIVES, lambda rng: [_candidates(rng, 4, k=1)]
)  # one choice has one order
add_no_loop_part(HARD_NEGATIVES, _candidates)


def _known_weights(rng: Generator, offset: float = 0) -> Iterator[tuple[Array, float, Array]]:
    """Scores, a sharpness, and the weights that they give."""
    for batch, noise, sharpness in ((2, 3, 2.0), (3, 3, 0.5), (1, 2, 1.0), (6, 5, 3.0)):
        weights = noise * rng.dirichlet(np.full(noise, 3.0), batch)
        levels = rng.normal(size=(batch, 1)) + offset * (-1) ** np.arange(batch)[:, None]
        yield np.log(weights) / sharpness + levels, sharpness, weights
    yield rng.normal(size=(2, 4)), 0.0, np.ones((2, 4))


def _weight_cases(rng: Generator, offset: float = 0) -> list[tuple[Array, float]]:
    return [known[:2] for known in _known_weights(rng, offset)]


@ADVERSARIAL_WEIGHTS.part("the weights", weight=5, cases=_weight_cases)
def _the_weights(student: Student, rng: Generator) -> None:
    for scores, sharpness, want in _known_weights(rng):
        got = expect_array(student.adversarial_weights(scores, sharpness), "weights", want.shape)
        hint = None
        if not close(got.sum(axis=1), want.sum(axis=1)):
            hint = AXIS if got.min() > 0 else None
        elif got.min() > 0:
            hint = FAVOURS_EASY if (got.argmax(1) == want.argmin(1)).all() else SHARPNESS
        expect_close(got, want, "the weights", {SUMS_TO_ONE: want / want.shape[1]}, hint=hint)


@ADVERSARIAL_WEIGHTS.part(
    "large scores", weight=2, cases=lambda rng: _weight_cases(rng, 990), after=("the_weights",)
)
def _large_scores(student: Student, rng: Generator) -> None:
    spread = np.array([[-1000.0, 1000.0], [1000.0, 0.0]]), 1.0, np.array([[0, 2], [2, 0]])
    for scores, sharpness, want in (spread, *_known_weights(rng, 990)):
        got = student.adversarial_weights(scores, sharpness)
        expect_close(got, want, "the weights", hint=EXP_OVERFLOW, nan_hint=EXP_OVERFLOW)


add_portability_part(ADVERSARIAL_WEIGHTS, lambda rng: _weight_cases(rng)[:1], weight=1.5)
add_no_loop_part(ADVERSARIAL_WEIGHTS, lambda rng, n: (rng.normal(size=(n, 3)), 1.0), weight=1.5)


def _expect_weighted(student: Student, args: tuple[Any, ...], weights: Array) -> None:
    """Fail unless the result is that of the student's `negative_loss` with these weights."""
    want = expect_tuple(student.negative_loss(*args[:3], weights), *RESULTS)
    plain = expect_tuple(student.negative_loss(*args[:3], np.ones(weights.shape)), *RESULTS)
    got = expect_tuple(student.adversarial_loss(*args), *RESULTS)
    for i, shape in enumerate(((), *(point.shape for point in args[:3]))):
        expected = expect_array(want[i], f"negative_loss's result {i + 1}", shape)
        expect(expected.any(), "negative_loss gives zeros, so there is nothing to compare with.")
        mistakes = {UNWEIGHTED: expect_array(plain[i], RESULTS[i], shape)}
        expect(i or not close(expected, plain[0]), "negative_loss ignores its weights.")
        if i and not close(expect_array(got[i], RESULTS[i], shape), expected):
            mistakes[FLOWS] = student_numeric_gradient(student, "adversarial_loss", args, i - 1)
        what = f"{RESULTS[i]} (from your negative_loss with the weights {show(weights)})"
        expect_close(got[i], expected, what, mistakes, hint=None if i else OTHER_WEIGHTS)


def _adversarial_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*pairs.args[:3], rng.uniform(0.5, 2)) for pairs in draw_pairs(rng)]


@ADVERSARIAL_LOSS.part("weights held constant", weight=6)
def _weights_held_constant(student: Student, rng: Generator) -> None:
    for pairs in draw_pairs(rng):
        scores = (pairs.log_yes - pairs.log_no)[:, 1:]
        if scores.shape[1] > 1:
            args = (*pairs.args[:3], round(rng.uniform(1.5, 2.5), 1))
            student.adversarial_loss(*args)  # a stub here is reported before one that it calls
            got = student.adversarial_weights(scores, args[3])
            _expect_weighted(student, args, expect_array(got, "the weights", scores.shape))


add_portability_part(ADVERSARIAL_LOSS, lambda rng: _adversarial_cases(rng)[:1])
add_no_loop_part(ADVERSARIAL_LOSS, lambda rng, n: (*random_batch(rng, n)[:3], 1.0))
