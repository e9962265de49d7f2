"""Checks for the padded tables of nodes and signs on a tree's paths."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a5.points import TREE_PATHS
from wordvec.checks.common.random_trees import RandomTree, random_tree
from wordvec.checks.expect import close, expect, expect_array, expect_tuple, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import CheckFailed, Hint

LEAF = Hint(
    "leaf-counted", "One column too many. A path of n decisions has n + 1 nodes: drop the leaf."
)
MIRRORED = Hint("branch-sign", "Left and right have changed places: the left child is +1.")
BITS = Hint("branch-sign", "Each decision is +1 for left or −1 for right. 0 means padding.")
BACKWARDS = Hint("leaf-first", "The paths run from the leaf up. Reverse them to start at the root.")
NUMBERS = Hint("node-numbers", "These are node numbers. Take |V| away to get the node's row.")
PADDING = Hint("padding-value", "Pad on the right, with 0 in both tables.")
ORDER = Hint(
    "order-assumed",
    "Right when every node is listed after its children. Only the root's place is promised.",
)


def _reverse_paths(table: Array, signs: Array) -> Array:
    depths = np.count_nonzero(signs, axis=1, keepdims=True)
    columns = np.arange(table.shape[1])
    return np.take_along_axis(table, np.where(signs, depths - 1 - columns, columns), 1)


def _result(student: Student, example: RandomTree) -> tuple[Array, Array]:
    got = expect_tuple(student.tree_paths(example.tree), "nodes", "signs")
    size, depth = example.nodes.shape
    nodes = expect_array(got[0], "nodes", (size, None), "iu")
    message = f"Expected {depth} columns, the greatest depth, got {nodes.shape[1]}."
    expect(nodes.shape[1] == depth, message, LEAF if nodes.shape[1] == depth + 1 else None)
    return nodes, expect_array(got[1], "signs", nodes.shape)


def _expect_table(got: Array, example: RandomTree, field: Literal["nodes", "signs"]) -> None:
    want = getattr(example, field)
    if close(got, want):
        return
    real = example.signs != 0
    mistakes = {PADDING: want, BACKWARDS: _reverse_paths(want, example.signs)}
    if field == "nodes":
        mistakes[NUMBERS] = want + len(want)
    else:
        mistakes[MIRRORED] = -want
    hint = next((h for h, table in mistakes.items() if close(got[real], table[real])), None)
    if field == "signs" and not hint and got.any():
        hint = BITS
    word = int(np.flatnonzero((got != want).any(axis=1))[0])
    message = f"Expected {field}[{word}] to be {show(want[word])}, got {show(got[word])}."
    raise CheckFailed(message, hint)


def _trees(rng: Generator, shuffled: bool = False) -> list[RandomTree]:
    return [random_tree(rng, size, shuffled) for size in (5, 3, 2, 8, 40)]


def _cases(rng: Generator, shuffled: bool = False) -> list[tuple[list[tuple[int, int]]]]:
    return [(example.tree,) for example in _trees(rng, shuffled)]


@TREE_PATHS.part("the nodes", weight=3, cases=_cases, outputs=(0,))
def _the_nodes(student: Student, rng: Generator) -> None:
    for example in _trees(rng):
        _expect_table(_result(student, example)[0], example, "nodes")


@TREE_PATHS.part("the signs", weight=3, cases=_cases, outputs=(1,))
def _the_signs(student: Student, rng: Generator) -> None:
    for example in _trees(rng):
        _expect_table(_result(student, example)[1], example, "signs")


@TREE_PATHS.part(
    "inner nodes in any order",
    cases=lambda rng: _cases(rng, shuffled=True),
    after=("the_nodes", "the_signs"),
)
def _inner_nodes_in_any_order(student: Student, rng: Generator) -> None:
    for example in _trees(rng, shuffled=True):
        try:
            nodes, signs = _result(student, example)
            _expect_table(nodes, example, "nodes")
            _expect_table(signs, example, "signs")
        except CheckFailed as failure:
            raise CheckFailed(failure.message, ORDER, failure.line) from failure
