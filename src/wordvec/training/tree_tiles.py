"""Tiles for the tree. Words that are neighbours among the leaves share most of their path.

So examples are sorted by the leaf they predict, and cut into tiles. A tile's columns are the
nodes above any of its leaves, which are few more than lie above one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wordvec.backend import Array, array_module, to_host
from wordvec.training.tree import build_tree

_WIDTH_CLASS = 4  # tiles this close in width are mixed at random


class LeafOrder(NamedTuple):
    """A Huffman tree, with its leaves numbered from left to right."""

    leaf_of: Array
    """(|V|,) int32: each word's leaf."""
    paths: Array
    """(|V|, longest) int32: the nodes above each leaf, padded with -1."""
    spans: Array
    """(3, |V|) int32: each node's first, middle and end leaf. The last, for node -1, is empty."""


class TreeTiles(NamedTuple):
    members: Array
    """(T, B): which example each row of a tile is."""
    leaves: Array
    """(T, B) int32: the leaf that it predicts, or -1 for none."""
    nodes: Array
    """(T, C) int32, padded with -1."""


def leaf_order(counts: Array) -> LeafOrder:
    """The Huffman tree of these counts, as NumPy arrays."""
    nodes, signs = build_tree(counts)
    words = len(counts)
    nodes[signs == 0] = -1
    left, right = (np.bincount(nodes[signs == side], minlength=words) for side in (1, -1))
    leaf_of = np.zeros(words, dtype=np.int32)
    for above, sign in zip(nodes.T, signs.T, strict=True):
        leaf_of += left[above] * (sign < 0)  # a right turn passes all the leaves on the left
    first = np.full(words, words, dtype=np.int32)
    for above in nodes.T:
        np.minimum.at(first, above, leaf_of)
    first[-1] = -1
    spans = np.stack([first, first + left, first + left + right]).astype(np.int32)
    return LeafOrder(leaf_of, nodes[np.argsort(leaf_of)], spans)


def _nodes_above(tree: LeafOrder, leaves: Array) -> tuple[Array, Array]:
    """Each tile's nodes, padded with -1 to the widest tile's, and how many each has."""
    xp = array_module(leaves)
    previous = xp.full_like(leaves, -1)
    previous[:, 1:] = leaves[:, :-1]
    fresh = xp.flatnonzero(leaves != previous)
    paths = tree.paths.take(leaves.take(fresh), axis=0)
    # A node is new to the tile unless the leaf before lies below it too.
    new = xp.flatnonzero(tree.spans[0].take(paths) > previous.take(fresh)[:, None])
    first_fresh = xp.searchsorted(fresh, xp.arange(len(leaves) + 1) * leaves.shape[1])
    starts = xp.searchsorted(new, first_fresh * paths.shape[1])
    widths = starts[1:] - starts[:-1]
    nodes = xp.full((len(leaves), max(int(widths.max()), 1)), -1, dtype=xp.int32)
    nodes[xp.arange(nodes.shape[1]) < widths[:, None]] = paths.take(new)
    return nodes, widths


def tree_tiles(
    tree: LeafOrder, leaves: Array, size: int, parts: Sequence[tuple[int, int]], rng: Any
) -> list[list[TreeTiles]]:
    """Examples that predict `leaves`, in tiles of `size`: for each part, its groups, shuffled.

    A part is (tiles, groups): the next tiles × `size` examples, to go in up to so many groups.
    Its members are numbered from its own first example. The last part may be short of examples.
    A group is padded to its widest tile, so tiles of about one width go together.

    All parts are sorted at once, because a GPU's host has to wait for each sort.
    """
    xp = array_module(leaves)
    tiles = np.array([count for count, _ in parts])
    firsts, longest = np.cumsum(tiles) - tiles, int(tiles.max()) * size
    first_tile = xp.asarray(np.repeat(firsts, tiles))[:, None]  # of each tile's part
    padding = xp.full(len(first_tile) * size - len(leaves), -1, dtype=leaves.dtype)
    members = xp.minimum(xp.arange(len(first_tile) * size), len(leaves) - 1)
    members = members.reshape(-1, size) - first_tile * size
    leaves = xp.concatenate([leaves, padding]).reshape(-1, size)
    # One key orders by part, then leaf, then member: `sort` is quicker than `argsort`.
    offset, bits = first_tile * (len(tree.paths) + 1) + 1, longest.bit_length()
    keys = xp.sort((((offset + leaves) << bits) + members).ravel()).reshape(-1, size)
    members, leaves = keys & (2**bits - 1), ((keys >> bits) - offset).astype(xp.int32)

    nodes, widths = _nodes_above(tree, leaves)
    kinds = first_tile[:, 0] * (nodes.shape[1] + 1) + (widths - 1) // _WIDTH_CLASS
    order = xp.argsort(kinds + rng.random(len(widths)))
    members, leaves, nodes = (array.take(order, axis=0) for array in (members, leaves, nodes))
    widths, draws = to_host(widths.take(order)), to_host(rng.random(len(widths)))

    def groups(first: int, count: int, most: int) -> list[TreeTiles]:
        cuts = first + np.arange(min(most, count) + 1) * count // min(most, count)
        chosen = [slice(cuts[group], cuts[group + 1]) for group in np.argsort(draws[cuts[:-1]])]
        return [
            TreeTiles(members[rows], leaves[rows], nodes[rows, : max(widths[rows].max(), 1)])
            for rows in chosen
        ]

    return [groups(first, *part) for first, part in zip(firsts.tolist(), parts, strict=True)]
