"""Assignment 5: a model-written solution, made from the student edition alone."""

from collections import deque

import numpy as np

from wordvec.backend import Array, array_module

type Tree = list[tuple[int, int]]


def _softplus(x: Array) -> Array:
    xp = array_module(x)
    return xp.maximum(x, 0) + xp.log1p(xp.exp(-abs(x)))


def balanced_tree(size: int) -> Tree:
    return [(2 * i + 1, 2 * i) for i in range(size - 1)]


def huffman_tree(counts: list[int]) -> Tree:
    # Joined trees are made in order of weight, so two queues do the work of a heap.
    words = deque(sorted((count, word) for word, count in enumerate(counts)))
    joined = deque()

    def lightest() -> tuple[int, int]:
        return min(filter(None, (joined, words)), key=lambda queue: queue[0][0]).popleft()

    tree = []
    for node in range(len(counts), 2 * len(counts) - 1):
        (a, right), (b, left) = lightest(), lightest()
        tree.append((left, right))
        joined.append((a + b, node))
    return tree


def tree_paths(tree: Tree) -> tuple[Array, Array]:
    size = len(tree) + 1
    root = 2 * size - 2
    parent_row, turn = np.full(root + 1, size - 2), np.zeros(root + 1, dtype=np.int8)
    parent_row[np.array(tree)] = np.arange(size - 1)[:, None]
    turn[np.array(tree)] = 1, -1
    # Every word climbs at once, and waits at the root.
    climb = [np.arange(size)]
    while (climb[-1] != root).any():
        climb.append(parent_row[climb[-1]] + size)
    upward = np.column_stack(climb)
    depths = (upward != root).sum(1, keepdims=True)
    downward = np.take_along_axis(upward, (depths - 1 - np.arange(depths.max())).clip(-1), axis=1)
    return parent_row[downward] * (downward != root), turn[downward]


def word_log_probabilities(hidden: Array, node_vectors: Array, nodes: Array, signs: Array) -> Array:
    xp = array_module(hidden)
    scores = (node_vectors @ hidden.T)[nodes]
    return -xp.einsum("wj,wjb->bw", abs(signs), _softplus(-signs[..., None] * scores))


def path_loss(hidden: Array, path_vectors: Array, signs: Array) -> tuple[Array, Array, Array]:
    xp = array_module(hidden)
    costs = _softplus(-xp.einsum("bj,bjd,bd->bj", signs, path_vectors, hidden))
    slopes = signs * xp.expm1(-costs)
    return (
        costs[signs != 0].sum(),
        xp.einsum("bj,bjd->bd", slopes, path_vectors),
        xp.einsum("bj,bd->bjd", slopes, hidden),
    )


def skipgram_loss(
    input_vectors: Array,
    node_vectors: Array,
    centers: Array,
    contexts: Array,
    nodes: Array,
    signs: Array,
) -> tuple[Array, Array, Array]:
    path_vectors = node_vectors.take(nodes[contexts], axis=0)
    return path_loss(input_vectors[centers], path_vectors, signs[contexts])


def cbow_loss(
    input_vectors: Array,
    node_vectors: Array,
    contexts: Array,
    mask: Array,
    centers: Array,
    nodes: Array,
    signs: Array,
) -> tuple[Array, Array, Array]:
    xp = array_module(input_vectors)
    shares = mask / mask.sum(1, keepdims=True, dtype=input_vectors.dtype)
    hidden = xp.einsum("bs,bsd->bd", shares, input_vectors[contexts])
    loss, grad_hidden, grad_path = path_loss(hidden, node_vectors[nodes[centers]], signs[centers])
    return loss, shares[..., None] @ grad_hidden[:, None], grad_path
