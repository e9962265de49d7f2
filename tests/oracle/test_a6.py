"""The tile steps against PyTorch autograd of losses written one pair at a time."""

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from support.oracle import assert_agree, tracked
from wordvec.training import build_tree
from wordvec.training.tiles import distinct_rows
from wordvec.training.tree_tiles import leaf_order, tree_tiles

WORDS, DIM, TILES, CENTERS, WINDOW, SHARED, K = 9, 4, 3, 4, 2, 3, 5
COUNTS = np.array([40, 21, 13, 8, 8, 5, 3, 2, 1])


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def text(rng):
    shape = (TILES, CENTERS + 2 * WINDOW)
    return rng.integers(WORDS, size=shape), np.cumsum(rng.random(shape) < 0.3, axis=1)


def windows(ids, passages):
    """Each centre's tile and word, and the (word, chance of being in the window) around it."""
    for tile, place in np.ndindex(TILES, CENTERS):
        at = place + WINDOW
        around = [
            (ids[tile, at + offset], np.mean([abs(offset) <= r for r in range(1, WINDOW + 1)]))
            for offset in range(-WINDOW, WINDOW + 1)
            if offset and passages[tile, at + offset] == passages[tile, at]
        ]
        if around:
            yield tile, ids[tile, at], around


def mean_context(inputs, around):
    return sum(weight * inputs[word] for word, weight in around) / sum(w for _, w in around)


def noise_loss(hidden, outputs, word, noise):
    return -logsigmoid(outputs[word] @ hidden) - K * logsigmoid(-outputs[noise] @ hidden).mean()


def tree_loss(hidden, outputs, word):
    nodes, signs = (part[word] for part in build_tree(COUNTS))
    turns = [(node, int(sign)) for node, sign in zip(nodes, signs, strict=True) if sign]
    return -sum(logsigmoid(sign * outputs[node] @ hidden) for node, sign in turns)


def by_row(work, table, ids, gradients):
    return work.sum_repeated(gradients.reshape(-1, DIM), ids.ravel(), len(table))


def output_side(work, hidden, outputs, columns, weights):
    arguments = hidden, outputs[columns], *(part.astype(float) for part in weights)
    grad_hidden, grad_outputs = work.tile_gradients(*arguments)
    return work.tile_loss(*arguments), grad_hidden, by_row(work, outputs, columns, grad_outputs)


def test_skipgram_with_negative_sampling(work, rng):
    (ids, passages), noise = text(rng), rng.integers(WORDS, size=(TILES, SHARED))
    inputs, outputs = rng.normal(size=(2, WORDS, DIM))
    centers = ids[:, WINDOW:-WINDOW]
    weights = work.noise_weights(work.band_weights(passages, WINDOW).astype(float), SHARED, K)
    columns = np.hstack([ids, noise])
    loss, grad_hidden, grad_outputs = output_side(work, inputs[centers], outputs, columns, weights)

    v, u = tracked(inputs, outputs)
    wanted = sum(
        weight * noise_loss(v[center], u, word, noise[tile])
        for tile, center, around in windows(ids, passages)
        for word, weight in around
    )
    assert_agree((loss, by_row(work, inputs, centers, grad_hidden), grad_outputs), wanted, (v, u))


def test_cbow_with_negative_sampling(work, rng):
    (ids, passages), noise = text(rng), rng.integers(WORDS, size=(TILES, SHARED))
    inputs, outputs = rng.normal(size=(2, WORDS, DIM))
    band = work.band_weights(passages, WINDOW).astype(float)
    hidden, shares = work.cbow_hidden(band, inputs[ids])
    weights = work.noise_weights(np.eye(CENTERS) * band.any(axis=2, keepdims=True), SHARED, K)
    columns = np.hstack([ids[:, WINDOW:-WINDOW], noise])
    loss, grad_hidden, grad_outputs = output_side(work, hidden, outputs, columns, weights)
    grad_inputs = by_row(work, inputs, ids, work.cbow_gradients(shares, grad_hidden))

    v, u = tracked(inputs, outputs)
    wanted = sum(
        noise_loss(mean_context(v, around), u, center, noise[tile])
        for tile, center, around in windows(ids, passages)
    )
    assert_agree((loss, grad_inputs, grad_outputs), wanted, (v, u))


def through_tree(work, hidden, outputs, words, rng):
    """The loss of rows of `hidden` that predict `words` (or nothing, at -1), and its gradients."""
    tree = leaf_order(COUNTS)
    leaves = np.where(words < 0, -1, tree.leaf_of[words])
    ((tiles,),) = tree_tiles(tree, leaves, 5, [(-(-len(words) // 5), 1)], rng)
    weights = work.tree_weights(tiles.leaves, *tree.spans[:, tiles.nodes])
    columns = np.maximum(tiles.nodes, 0)
    loss, gradients, grad_outputs = output_side(
        work, hidden[tiles.members], outputs, columns, weights
    )
    return loss, by_row(work, hidden, tiles.members, gradients), grad_outputs


def test_skipgram_with_the_tree(work, rng):
    sources, targets = rng.integers(WORDS, size=(2, 23))
    inputs, outputs = rng.normal(size=(WORDS, DIM)), rng.normal(size=(WORDS - 1, DIM))
    loss, grad_hidden, grad_outputs = through_tree(work, inputs[sources], outputs, targets, rng)

    v, u = tracked(inputs, outputs)
    wanted = sum(tree_loss(v[a], u, b) for a, b in zip(sources, targets, strict=True))
    assert_agree((loss, by_row(work, inputs, sources, grad_hidden), grad_outputs), wanted, (v, u))


def test_cbow_with_the_tree(work, rng):
    ids, passages = text(rng)
    inputs, outputs = rng.normal(size=(WORDS, DIM)), rng.normal(size=(WORDS - 1, DIM))
    band = work.band_weights(passages, WINDOW).astype(float)
    hidden, shares = work.cbow_hidden(band, inputs[ids])
    words = np.where(band.any(axis=2), ids[:, WINDOW:-WINDOW], -1).ravel()
    loss, grad_hidden, grad_outputs = through_tree(
        work, hidden.reshape(-1, DIM), outputs, words, rng
    )
    gradients = work.cbow_gradients(shares, grad_hidden.reshape(hidden.shape))

    v, u = tracked(inputs, outputs)
    wanted = sum(
        tree_loss(mean_context(v, near), u, word) for _, word, near in windows(ids, passages)
    )
    assert_agree((loss, by_row(work, inputs, ids, gradients), grad_outputs), wanted, (v, u))


def test_output_step_moves_each_row_against_its_whole_gradient(work, rng):
    hidden, outputs = rng.normal(size=(TILES, CENTERS, DIM)), rng.normal(size=(WORDS, DIM))
    columns, squares = rng.integers(WORDS - 2, size=(TILES, 6)), 1 + rng.random(WORDS)
    positive, negative = rng.random((2, TILES, CENTERS, 6))

    h, u = tracked(hidden, outputs)
    scores = torch.einsum("tbd,tcd->tbc", h, u[torch.tensor(columns)])
    loss = -(torch.tensor(positive) * logsigmoid(scores)).sum()
    loss = loss - (torch.tensor(negative) * logsigmoid(-scores)).sum()
    grad_hidden, grad_outputs = (g.numpy() for g in torch.autograd.grad(loss, (h, u)))
    totals = squares + np.linalg.norm(grad_outputs, axis=1) ** 2
    moved = outputs - 0.3 * grad_outputs / np.sqrt(totals)[:, None]

    rows, slots = distinct_rows(columns, WORDS)
    got = work.output_step(hidden, outputs, squares, rows, slots, positive, negative, 0.3)
    for ours, wanted in ((got, grad_hidden), (squares, totals), (outputs, moved)):
        np.testing.assert_allclose(ours, wanted, rtol=0, atol=1e-9)
