"""Checks for the tables of positive and negative weights on a tile's scores."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a6.device import add_gpu_parts
from wordvec.checks.a6.points import BAND_WEIGHTS, NOISE_WEIGHTS, TREE_WEIGHTS
from wordvec.checks.common.random_trees import random_tree
from wordvec.checks.expect import close, expect, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

ITSELF = Hint("center-counted", "A centre is not its own context: distance 0 has weight 0.")
FLAT = Hint("flat-window", "Every word in reach has weight 1. Farther words should count less.")
SHORT = Hint(
    "window-one-short", "The farthest word on a side has lost its weight. Distance m has 1/m."
)
BEYOND = Hint("beyond-the-window", "Words farther than m have a weight. It should be exactly 0.")
MARGIN = Hint("margin-forgotten", "Centre i is word i + m of the tile, not word i.")
CROSSES = Hint(
    "crosses-passage",
    "Right within one passage. Compare each word's passage with that of the centre, word i + m.",
)
NOT_SHARED = Hint("noise-not-shared", "The S columns share the K noise words: each weighs K/S.")
PER_CENTER = Hint(
    "noise-per-center",
    "Noise is owed for each true pair, in proportion to its weight: sum the centre's row.",
)
ORDER = Hint("results-swapped", "`positive` and `negative` have changed places.")
TURNS = Hint("branch-sign", "Left and right have changed places: a left turn is the positive one.")
OFF_PATH = Hint(
    "off-path-node",
    "A node that is not above the leaf has a weight. Test both ends of the run, and remember "
    "that it includes its first number and not its last.",
)
ON_BORDER = Hint("border-side", "A leaf equal to `first` is on the left; to `middle`, the right.")

_WEIGHTS_BY_DISTANCE: dict[int, list[float]] = {
    1: [1],
    2: [1, 0.5],
    4: [1, 0.75, 0.5, 0.25],
    5: [1, 0.8, 0.6, 0.4, 0.2],
}
"""For some radii, the weights of the words 1, 2, ... places from the centre."""


def _tiles(rng: Generator, several_passages: bool) -> Iterator[tuple[Array, int]]:
    for tiles, centers, window in ((1, 2, 2), (2, 1, 1), (3, 5, 4), (2, 12, 5)):
        breaks = several_passages * (rng.random((tiles, centers + 2 * window)) < 0.25)
        breaks[0, window + 1] = several_passages
        yield rng.integers(50, size=(tiles, 1)) - 1 + breaks.cumsum(axis=1), window


def _band(student: Student, passages: Array, window: int) -> Array:
    tiles, words = passages.shape
    shape = (tiles, words - 2 * window, words)
    return expect_array(student.band_weights(passages, window), "the band", shape)


def _band_hint(got: Array, want: Array, window: int) -> Hint | None:
    wrong: Array = ~np.isclose(got, want)
    if not got.any():
        return None
    if (got[:, 0, 0] == 0).all() and close(
        got[:, 0, 1 : window + 1], want[:, 0, window + 1 :][:, :window]
    ):
        return MARGIN
    if np.diagonal(wrong, window, 1, 2).any():
        return ITSELF
    if wrong[want == 0].any():
        return BEYOND
    if close(got, np.sign(want)):
        return FLAT
    return SHORT if (got[want > 0] == 0).any() else None


@BAND_WEIGHTS.part("one passage", weight=10, cases=lambda rng: list(_tiles(rng, False)))
def _one_passage(student: Student, rng: Generator) -> None:
    for passages, window in _tiles(rng, several_passages=False):
        got, side = _band(student, passages, window), _WEIGHTS_BY_DISTANCE[window]
        first = np.pad([*side[::-1], 0, *side], (0, got.shape[1] - 1))
        want = np.broadcast_to([np.roll(first, i) for i in range(got.shape[1])], got.shape)
        expect_close(got, want, "the band", hint=_band_hint(got, want, window))


@BAND_WEIGHTS.part(
    "several passages", weight=6, cases=lambda rng: list(_tiles(rng, True)), after=("one_passage",)
)
def _several_passages(student: Student, rng: Generator) -> None:
    for passages, window in _tiles(rng, several_passages=True):
        want = _band(student, 0 * passages, window).copy()
        for t, i in np.ndindex(want.shape[:2]):
            want[t, i, passages[t] != passages[t, i + window]] = 0
        expect_close(_band(student, passages, window), want, "the band", hint=CROSSES)


add_gpu_parts(BAND_WEIGHTS, lambda rng, n: (np.sort(rng.integers(2, size=(n, 7))), 2))


def _noise_cases(rng: Generator) -> list[tuple[Array, int, int]]:
    shapes = (((1, 2, 3), 2, 5), ((2, 3, 3), 3, 2), ((3, 4, 8), 1, 1), ((2, 2, 5), 7, 4))
    return [(rng.integers(5, size=shape) / 4, shared, k) for shape, shared, k in shapes]


def _expect_weight_tables(got: Any, shape: tuple[int, ...]) -> list[Array]:
    names = ("positive", "negative")
    return [
        expect_array(x, n, shape) for x, n in zip(expect_tuple(got, *names), names, strict=True)
    ]


@NOISE_WEIGHTS.part("the weights", weight=12, cases=_noise_cases)
def _the_weights(student: Student, rng: Generator) -> None:
    for pairs, shared, k in _noise_cases(rng):
        words = pairs.shape[2]
        shape = (*pairs.shape[:2], words + shared)
        yes, no = _expect_weight_tables(student.noise_weights(pairs, shared, k), shape)
        hint = ORDER if close(no[..., :words], pairs) else None
        expect_close(yes[..., :words], pairs, "positive's first W columns", hint=hint)
        expect(not yes[..., words:].any(), "Expected positive to be 0 in the noise columns.")
        expect(not no[..., :words].any(), "Expected negative to be 0 in the first W columns.")
        expect(close(no[..., words:].std(axis=2), np.zeros(shape[:2])), "Noise columns differ.")
        owed = k * yes.sum(axis=2)
        mistakes = {NOT_SHARED: shared * owed, PER_CENTER: np.full_like(owed, k)}
        hint = PER_CENTER if close(no.sum(axis=2), k * (yes > 0).sum(axis=2)) else None
        what = "each centre's total of negative (K times its total of positive)"
        expect_close(no.sum(axis=2), owed, what, mistakes, hint=hint)


add_gpu_parts(NOISE_WEIGHTS, lambda rng, n: (rng.random((n, 2, 4)), 3, 5))


def _tree_tiles(rng: Generator, tiles: int, examples: int, size: int) -> tuple[Any, Array]:
    """Arguments for `tree_weights`, with one padded row and column, and each cell's turn."""
    _, nodes, signs = random_tree(rng, size)
    turns = np.zeros((size + 1, size), dtype=int)
    for leaf, word in enumerate(np.lexsort(-signs.T[::-1])):
        np.add.at(turns[leaf], nodes[word], signs[word])
    first = (turns != 0).argmax(axis=0)
    first[-1] = rng.integers(size)
    spans = first, first + (turns > 0).sum(axis=0), first + (turns != 0).sum(axis=0)
    leaves = np.array([rng.permutation(size + 1)[:examples] - 1 for _ in range(tiles)])
    columns = np.array([rng.permutation(size) for _ in range(tiles)])
    args = (leaves, *(span[columns] for span in spans))
    return args, turns[leaves[:, :, None], columns[:, None]]


def _tree_examples(rng: Generator) -> list[tuple[Any, Array]]:
    return [_tree_tiles(rng, *shape) for shape in ((1, 5, 4), (2, 3, 3), (3, 6, 14))]


@TREE_WEIGHTS.part("the turns", weight=12, cases=lambda rng: [a for a, _ in _tree_examples(rng)])
def _the_turns(student: Student, rng: Generator) -> None:
    for args, turns in _tree_examples(rng):
        got = student.tree_weights(*args)
        yes, no = (1.0 * x for x in _expect_weight_tables(got, turns.shape))
        hint = OFF_PATH if (yes + no)[turns == 0].any() else ON_BORDER if yes.any() else None
        hint = TURNS if close(no - yes, turns) else hint
        expect_close(yes, 1.0 * (turns > 0), "positive", hint=hint)
        expect_close(no, 1.0 * (turns < 0), "negative", hint=hint)
        expect_array(got[0], "positive", turns.shape, "f")
        expect_array(got[1], "negative", turns.shape, "f")


add_gpu_parts(TREE_WEIGHTS, lambda rng, n: _tree_tiles(rng, n, 2, 4)[0])
