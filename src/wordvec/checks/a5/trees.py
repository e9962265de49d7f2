"""Checks for balanced and Huffman trees. Only depths count, so ties and mirror images pass."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a5.points import BALANCED_TREE, HUFFMAN_TREE
from wordvec.checks.expect import NO_RETURN, default_hint, expect, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint
from wordvec.training import build_tree

TOO_FEW = Hint(
    "merged-not-requeued",
    "The joining stopped early. Each new node must wait with the others to be joined in its turn.",
)
NUMBERING = Hint(
    "node-numbering",
    "The node made by `tree[i]` has the number |V| + i, and the root's pair comes last.",
)
LOPSIDED = Hint("lopsided", "Every subtree must give its two sides nearly equal numbers of words.")
LEFT_OVER = Hint(
    "odd-node-left-over",
    "Right for powers of 2. With an odd number of nodes, the one left over must not wait out a "
    "second round: let it go first in the next, or split the words in halves from the top.",
)
UPSIDE_DOWN = Hint("heaviest-first", "Frequent words lie deepest. Join the lightest trees first.")
NOT_LIGHTEST = Hint(
    "merged-not-requeued",
    "Some join was not of the two lightest trees. A new node goes back into the queue at the "
    "place that its weight gives it, and that weight is the sum of its children's.",
)
TIES = Hint(
    "ties-crash",
    "Right until two weights are equal. Python then compares the next item of the tuples, so "
    "make that a number which no two share, such as the node's.",
)


def _depths(got: Any, size: int) -> Array:
    """Check that `got` is a tree over `size` words, and return each word's depth."""
    expect(got is not None, "Expected a tree, got None.", NO_RETURN)
    rows = got.tolist() if isinstance(got, np.ndarray) else got
    is_pairs = isinstance(rows, list | tuple) and all(
        isinstance(pair, list | tuple | np.ndarray)
        and getattr(pair, "ndim", 1) == 1
        and len(pair) == 2
        and all(isinstance(node, int | np.integer) for node in pair)
        for pair in rows
    )
    expect(is_pairs, f"Expected a list of pairs of node numbers, got {show(got)}.")
    message = f"Expected {size - 1} pairs for {size} words, got {len(rows)}: {show(got)}."
    expect(len(rows) == size - 1, message, TOO_FEW if 0 < len(rows) < size - 1 else None)

    root = 2 * size - 2
    parents = {int(child): size + row for row, pair in enumerate(rows) for child in pair}
    message = f"Expected each node from 0 to {root - 1} to be a child once, got {show(got)}."
    expect(sorted(parents) == list(range(root)), message, NUMBERING)
    above = np.array([parents.get(node, root) for node in range(root + 1)])
    at, depths = np.arange(size), np.zeros(size, dtype=int)
    for _ in range(size):
        depths, at = depths + (at != root), above[at]
    expect((at == root).all(), f"Some word is not below the root in {show(got)}.", NUMBERING)
    return depths


def _expect_balanced(student: Student, size: int, hint: Hint) -> None:
    depths = _depths(student.balanced_tree(size), size)
    message = f"Expected depths at most 1 apart, got {depths.min()} to {depths.max()}."
    expect(np.ptp(depths) <= 1, message, hint)


@BALANCED_TREE.part("powers of 2")
def _powers_of_2(student: Student, rng: Generator) -> None:
    for size in (4, 2, 8, 2 ** int(rng.integers(4, 9))):
        _expect_balanced(student, size, LOPSIDED)


@BALANCED_TREE.part("any size", after=("powers_of_2",))
def _any_size(student: Student, rng: Generator) -> None:
    for size in (3, 5, 6, 7, 9, 10, 11, *rng.integers(12, 200, size=3).tolist()):
        _expect_balanced(student, size, LEFT_OVER)


def _expect_optimal(student: Student, counts: list[int]) -> None:
    depths = _depths(student.huffman_tree(counts), len(counts))
    best = np.count_nonzero(build_tree(np.array(counts)).signs, axis=1)
    got, want = int(depths @ counts), int(best @ counts)
    upside_down = depths[np.argmax(counts)] > depths[np.argmin(counts)]
    message = f"Expected Σ count × depth to be {want}, got {got}, with the depths {show(depths)}."
    expect(got == want, message, UPSIDE_DOWN if upside_down else NOT_LIGHTEST)


def _counts_without_ties(rng: Generator, size: int) -> list[int]:
    """Counts so large and uneven that no two sums of them are likely to be equal."""
    return np.exp(rng.uniform(18, 24, size)).astype(np.int64).tolist()


@HUFFMAN_TREE.part("the shortest paths", weight=5)
def _the_shortest_paths(student: Student, rng: Generator) -> None:
    examples = ([2, 9, 1, 4], [5, 3], [13, 10, 15, 11, 40, 12])
    for counts in (*examples, *(_counts_without_ties(rng, size) for size in (7, 20, 90))):
        _expect_optimal(student, counts)


@HUFFMAN_TREE.part("equal counts", weight=2, after=("the_shortest_paths",))
def _equal_counts(student: Student, rng: Generator) -> None:
    drawn = (rng.integers(1, 6, size).tolist() for size in (9, 30, 120))
    for counts in ([1, 1, 2], [3, 3, 3, 3, 3], [1, 2, 1, 2, 4, 4], *drawn):
        with default_hint(TIES):
            _expect_optimal(student, counts)
