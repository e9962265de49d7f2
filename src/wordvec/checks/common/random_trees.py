"""Random binary trees with known paths."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array


class RandomTree(NamedTuple):
    """A tree as pairs of children, with the nodes and signs on each word's path."""

    tree: list[tuple[int, int]]
    nodes: Array
    signs: Array


def random_tree(rng: Generator, size: int, shuffled: bool = False) -> RandomTree:
    """Draw a tree over `size` words by splitting one leaf after another, starting at the root."""
    words = rng.permutation(size)
    rows = np.append(rng.permutation(size - 2) if shuffled else np.arange(size - 2), size - 2)[::-1]
    children = np.zeros((size - 1, 2), dtype=int)
    nodes, signs = np.zeros((2, size, size), dtype=int)
    for fork, row in enumerate(rows):
        old, new = words[rng.integers(fork + 1)], words[fork + 1]
        depth = np.count_nonzero(signs[old])
        if depth:
            children[nodes[old, depth - 1], int(signs[old, depth - 1] < 0)] = size + row
        children[row] = old, new
        nodes[old, depth], signs[old, depth] = row, 1
        nodes[new], signs[new] = nodes[old], signs[old]
        signs[new, depth] = -1
    used = signs.any(axis=0)
    return RandomTree(list(map(tuple, children.tolist())), nodes[:, used], signs[:, used])
