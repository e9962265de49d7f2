"""Assignment 5: a model-written solution, made from the student edition alone."""

import heapq

import numpy as np

from wordvec.backend import Array, array_module

type Tree = list[tuple[int, int]]


def balanced_tree(size: int) -> Tree:
    waiting = list(range(size))
    tree = []
    while len(waiting) > 1:
        left = waiting.pop(0)
        right = waiting.pop(0)
        waiting.append(size + len(tree))
        tree.append((left, right))
    return tree


def huffman_tree(counts: list[int]) -> Tree:
    heap = []
    for word, count in enumerate(counts):
        heapq.heappush(heap, (count, word))
    tree = []
    while len(heap) > 1:
        left_weight, left = heapq.heappop(heap)
        right_weight, right = heapq.heappop(heap)
        heapq.heappush(heap, (left_weight + right_weight, len(counts) + len(tree)))
        tree.append((left, right))
    return tree


def tree_paths(tree: Tree) -> tuple[Array, Array]:
    size = len(tree) + 1
    parent = {}
    for row, (left, right) in enumerate(tree):
        parent[left] = (row, 1)
        parent[right] = (row, -1)
    paths = []
    for word in range(size):
        path = []
        node = word
        while node in parent:
            row, sign = parent[node]
            path.append((row, sign))
            node = size + row
        paths.append(path[::-1])
    depth = max(len(path) for path in paths)
    nodes = np.zeros((size, depth), dtype=int)
    signs = np.zeros((size, depth), dtype=int)
    for word, path in enumerate(paths):
        for j, (row, sign) in enumerate(path):
            nodes[word, j] = row
            signs[word, j] = sign
    return nodes, signs


def log_sigmoid(x: Array) -> Array:
    xp = array_module(x)
    result = xp.zeros_like(x)
    high = x >= 0
    result[high] = -xp.log1p(xp.exp(-x[high]))
    result[~high] = x[~high] - xp.log1p(xp.exp(x[~high]))
    return result


def word_log_probabilities(hidden: Array, node_vectors: Array, nodes: Array, signs: Array) -> Array:
    xp = array_module(hidden)
    size, depth = nodes.shape
    result = xp.zeros((len(hidden), size), dtype=hidden.dtype)
    for word in range(size):
        for j in range(depth):
            if signs[word, j] != 0:
                score = hidden @ node_vectors[nodes[word, j]]
                result[:, word] += log_sigmoid(signs[word, j] * score)
    return result


def path_loss(hidden: Array, path_vectors: Array, signs: Array) -> tuple[Array, Array, Array]:
    xp = array_module(hidden)
    loss = 0.0
    grad_hidden = xp.zeros_like(hidden)
    grad_path = xp.zeros_like(path_vectors)
    for j in range(signs.shape[1]):
        sign = signs[:, j]
        log_chance = log_sigmoid(sign * (hidden * path_vectors[:, j]).sum(axis=1))
        loss -= log_chance[sign != 0].sum()
        slope = sign * (xp.exp(log_chance) - 1)
        grad_hidden += slope[:, None] * path_vectors[:, j]
        grad_path[:, j] = slope[:, None] * hidden
    return loss, grad_hidden, grad_path


def skipgram_loss(
    input_vectors: Array,
    node_vectors: Array,
    centers: Array,
    contexts: Array,
    nodes: Array,
    signs: Array,
) -> tuple[Array, Array, Array]:
    return path_loss(input_vectors[centers], node_vectors[nodes[contexts]], signs[contexts])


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
    batch, slots = contexts.shape
    d = input_vectors.shape[1]
    words = mask.sum(axis=1)[:, None]
    hidden = xp.zeros((batch, d), dtype=input_vectors.dtype)
    for j in range(slots):
        hidden += input_vectors[contexts[:, j]] * mask[:, j, None]
    hidden /= words
    loss, grad_hidden, grad_path = path_loss(hidden, node_vectors[nodes[centers]], signs[centers])
    grad_contexts = xp.zeros((batch, slots, d), dtype=input_vectors.dtype)
    for j in range(slots):
        grad_contexts[:, j] = grad_hidden * mask[:, j, None] / words
    return loss, grad_contexts, grad_path
