"""Checks for drawing noise words and for subsampling."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a4.points import DRAW_NOISE, KEEP_PROBABILITY, NOISE_DISTRIBUTION, SUBSAMPLE
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.expect import close, expect, expect_array, expect_close, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

NOT_NORMALISED = Hint(
    "not-normalised", "The result does not sum to 1. Divide by the sum after raising to the power."
)
EXPONENT = Hint("wrong-exponent", "The counts are raised to some other power than `power`.")
OFF_BY_ONE = Hint(
    "off-by-one", "Each id is one off. Word 0's stretch starts at 0 and ends at its probability."
)
NO_CUMSUM = Hint(
    "not-cumulative", "The borders between stretches are the running totals of the probabilities."
)
BORDER = Hint(
    "border-side",
    "Right inside a stretch and wrong on a border, which belongs to the stretch on its right. "
    "See `searchsorted`'s `side`.",
)
PAST_THE_END = Hint(
    "past-the-end",
    "The probabilities add up to a hair under 1, and a number beyond that must draw the last word.",
)
SWAPPED = Hint("keep-drop-swapped", "This is for dropping a token. The task asks about keeping it.")
TOTAL = Hint(
    "wrong-total",
    "f(w) is the count divided by the number of tokens, which is the sum of the counts: not the "
    "bare count, and not divided by |V| or by the largest count.",
)
UNCAPPED = Hint("not-capped", "A rare word's chance comes out above 1. Cap it.")
NO_ROOT = Hint("root-missing", "The square root is missing.")
C_FORMULA = Hint("other-formula", "This is the formula of word2vec's program. Use the docstring's.")
TIE = Hint("not-strict", "A token whose number equals its word's chance is dropped: use <, not <=.")


def _random_distribution(rng: Generator, size: int) -> Array:
    return rng.dirichlet(np.full(size, 3.0))


def _counts_and_powers(rng: Generator) -> list[tuple[Array, float]]:
    powers = (0.75, 1.0, 0.0, round(rng.uniform(0.2, 0.6), 2), 1.5)
    sizes = (3, 4, 5, 9, 40)
    return [(1.0 + rng.permutation(500)[:n], p) for n, p in zip(sizes, powers, strict=True)]


@NOISE_DISTRIBUTION.part("the distribution", weight=4, cases=_counts_and_powers)
def _the_distribution(student: Student, rng: Generator) -> None:
    example = (np.array([16.0, 1.0, 81.0]), 0.75)
    for counts, power in (example, *_counts_and_powers(rng)):
        got = expect_array(student.noise_distribution(counts, power), "P", counts.shape, "f")
        total = got.sum()
        expect(close(total, 1), f"Expected a sum of 1, got {total:.5g}.", NOT_NORMALISED)
        expect(got.min() > 0, f"Expected every word to have some chance, got {show(got)}.")
        # On log scales, probability against count is a straight line whose slope is the power.
        rise, run = np.log(got[1:] / got[0]), np.log(counts[1:] / counts[0])
        fitted = np.vdot(rise, run) / np.vdot(run, run)
        expect(close(rise, fitted * run, atol=1e-5), f"{show(got)} follows no power of the counts.")
        message = f"Expected the power {power:g}, got {show(got)}: the power {fitted:.3g}."
        expect(abs(fitted - power) < 1e-5, message, EXPONENT)


add_portability_part(NOISE_DISTRIBUTION, lambda rng: _counts_and_powers(rng)[:1])


def _known_draws(rng: Generator, on_borders: bool) -> list[tuple[Array, Array, Array]]:
    """Return (probabilities, uniforms, words drawn), made by giving words 64 equal tickets."""
    draws = []
    for size, shape in ((4, (6,)), (7, (5, 4)), (12, (3, 4, 8))):
        owners = np.sort(rng.integers(size, size=64))
        owners[owners == 1] = 2  # so word 1 has probability 0
        tickets = rng.integers(64, size=shape)
        if on_borders:
            tickets = np.flatnonzero(np.diff(owners, prepend=-1))
        within = 0 if on_borders else rng.uniform(0.05, 0.95, shape)
        probabilities = np.bincount(owners, minlength=size) / 64
        draws.append((probabilities, (tickets + within) / 64, owners[tickets]))
    return draws


def _draw_cases(rng: Generator) -> list[tuple[Array, Array]]:
    return [draw[:2] for draw in _known_draws(rng, on_borders=False)]


def _expect_words(student: Student, draw: tuple[Any, ...], hint: Hint | None) -> None:
    probabilities, uniforms, want = draw
    got = expect_array(student.draw_noise(probabilities, uniforms), "the ids", want.shape, "iu")
    shifted = (np.clip(want + step, 0, len(probabilities) - 1) for step in (1, -1))
    if not hint and any(close(np.clip(got, 0, len(probabilities) - 1), x) for x in shifted):
        hint = OFF_BY_ONE
    elif not hint and (got[uniforms > probabilities.max()] >= len(probabilities) - 1).all():
        hint = NO_CUMSUM
    expect(close(got, want), f"Expected the ids {show(want)}, got {show(got)}.", hint)


@DRAW_NOISE.part("inside a stretch", weight=3, cases=_draw_cases)
def _inside_a_stretch(student: Student, rng: Generator) -> None:
    example = np.array([0.25, 0.25, 0.375, 0.125]), np.array([0.1, 0.4, 0.7, 0.9]), np.arange(4)
    for draw in (example, *_known_draws(rng, on_borders=False)):
        _expect_words(student, draw, None)


@DRAW_NOISE.part("on a border", after=("inside_a_stretch",))
def _on_a_border(student: Student, rng: Generator) -> None:
    example = np.array([0, 0.5, 0, 0.5]), np.array([0, 0.5]), np.array([1, 3])
    for draw in (example, *_known_draws(rng, on_borders=True)):
        _expect_words(student, draw, BORDER)


@DRAW_NOISE.part("a total just under 1", after=("inside_a_stretch",))
def _a_total_just_under_1(student: Student, rng: Generator) -> None:
    size = int(rng.integers(3, 9))
    probabilities = _random_distribution(rng, size) * (1 - 1e-7)
    uniforms = np.array([1 - 1e-9, probabilities[0] / 2])
    _expect_words(student, (probabilities, uniforms, np.array([size - 1, 0])), PAST_THE_END)


add_portability_part(DRAW_NOISE, _draw_cases)
add_no_loop_part(DRAW_NOISE, lambda rng, n: (_random_distribution(rng, 5), rng.random((n, 2))))


def _frequent_word_counts(rng: Generator, size: int) -> tuple[Array, float, Array]:
    """Counts and a threshold under which every word is frequent, and the chances of keeping."""
    keep = rng.uniform(0.1, 0.9, size)
    counts = rng.integers(5, 50) / keep**2
    return counts, float(counts[0] * keep[0] ** 2 / counts.sum()), keep


def _frequent_cases(rng: Generator) -> list[tuple[Array, float]]:
    return [_frequent_word_counts(rng, size)[:2] for size in (3, 8, 30)]


@KEEP_PROBABILITY.part("frequent words", weight=3, cases=_frequent_cases)
def _frequent_words(student: Student, rng: Generator) -> None:
    example = np.array([64.0, 16.0, 20.0]), 0.04, np.array([0.25, 0.5, 0.2**0.5])
    for counts, threshold, keep in (
        example,
        *(_frequent_word_counts(rng, size) for size in (3, 8, 30)),
    ):
        got = expect_array(student.keep_probability(counts, threshold), "the chances", keep.shape)
        mistakes = {SWAPPED: 1 - keep, NO_ROOT: keep**2, C_FORMULA: np.minimum(keep + keep**2, 1)}
        factor = got[0] / keep[0]
        if factor > 0 and close(got, np.minimum(factor * keep, 1)):
            mistakes[TOTAL] = got
        expect_close(got, keep, "the chances", mistakes)


def _rare_word_cases(rng: Generator) -> list[tuple[Array, float]]:
    counts = 1.0 + rng.permutation(200)[:9]
    return [(counts, float(np.median(counts) / counts.sum()))]


@KEEP_PROBABILITY.part("rare words", cases=_rare_word_cases, after=("frequent_words",))
def _rare_words(student: Student, rng: Generator) -> None:
    for counts, threshold in _rare_word_cases(rng):
        got = expect_array(student.keep_probability(counts, threshold), "the chances", counts.shape)
        rare = counts <= np.median(counts)
        hint = UNCAPPED if got.max() > 1 else None
        expect_close(got[rare], np.ones(5), "the chances of the five rarest words", hint=hint)
        balance = got[~rare] ** 2 * counts[~rare] / counts.sum()
        expect_close(balance, np.full(4, threshold), "chance² × f(w) for the other four")


add_portability_part(KEEP_PROBABILITY, _rare_word_cases)


def _subsample_example(rng: Generator, length: int) -> tuple[tuple[Array, ...], Array]:
    """Arguments for `subsample`, and which tokens they keep."""
    keep, ids = rng.uniform(0.1, 0.9, 4), rng.integers(4, size=length)
    kept = rng.permutation(length) % 2 == 0
    ends = np.where(kept, 0, 1)
    return (ids, keep, ends + rng.uniform(0.05, 0.95, length) * (keep[ids] - ends)), kept


def _subsample_cases(rng: Generator) -> list[tuple[Array, ...]]:
    return [_subsample_example(rng, length)[0] for length in (4, 9, 60)]


@SUBSAMPLE.part("the tokens kept", weight=4, cases=_subsample_cases)
def _the_tokens_kept(student: Student, rng: Generator) -> None:
    for args, kept in (_subsample_example(rng, length) for length in (6, 4, 60)):
        got = expect_array(student.subsample(*args), "the result", kept.shape, "b")
        hint = SWAPPED if (got != kept).all() else None
        expect((got == kept).all(), f"Expected {show(kept)}, got {show(got)}.", hint)


@SUBSAMPLE.part("a number equal to the chance", after=("the_tokens_kept",))
def _a_number_equal_to_the_chance(student: Student, rng: Generator) -> None:
    keep = np.array([0, rng.integers(1, 8) / 8, 1])
    got = student.subsample(np.arange(3), keep, np.array([0, keep[1], 0.999]))
    got = expect_array(got, "the result", (3,), "b")
    message = f"Expected [False, False, True], got {show(got)}."
    expect(got.tolist() == [False, False, True], message, TIE)


add_portability_part(SUBSAMPLE, _subsample_cases, weight=1.5)
add_no_loop_part(SUBSAMPLE, lambda rng, n: _subsample_example(rng, n)[0], weight=1.5)
