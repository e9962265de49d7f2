"""Assignment 4's reference against PyTorch's autograd, one example at a time."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import binary_cross_entropy_with_logits

from support.oracle import assert_agree, scattered, tracked
from wordvec.workspace import exercise_path, load_module

WORDS, DIM, BATCH, NOISE = 7, 5, 11, 3
quick = settings(derandomize=True, max_examples=40, deadline=None)
some_counts = st.lists(st.integers(1, 10**9), min_size=2, max_size=30).map(np.float64)


@pytest.fixture(scope="module")
def a4(reference):
    return load_module(exercise_path("a4", reference))


@pytest.fixture(params=[(0, 1), (1, 1), (2, 6)], ids=["seed 0", "seed 1", "saturated"])
def drawn(request):
    """A generator, and tables so small that ids repeat and noise often is the true word."""
    seed, scale = request.param
    rng = np.random.default_rng(seed)
    return rng, *rng.normal(scale=scale, size=(2, WORDS, DIM))


def classifier_loss(hidden, true, noise, weights=None):
    """Logistic regression on one true word and its noise words."""
    scores = torch.vstack([true, noise]) @ hidden
    labels = torch.zeros_like(scores)
    labels[0] = 1
    if weights is not None:
        weights = torch.cat([torch.ones(1), weights])
    return binary_cross_entropy_with_logits(scores, labels, weights, reduction="sum")


def test_weighted_loss(a4, drawn):
    rng, inputs, outputs = drawn
    arrays = inputs, outputs, outputs[rng.integers(WORDS, size=(WORDS, NOISE))]
    weights = rng.uniform(0, 2, (WORDS, NOISE))
    leaves = tracked(*arrays)
    loss = sum(map(classifier_loss, *leaves, torch.tensor(weights), strict=True))
    assert_agree(a4.negative_loss(*arrays, weights), loss, leaves)


def test_adversarial_loss(a4, drawn):
    rng, inputs, outputs = drawn
    arrays = inputs, outputs, outputs[rng.integers(WORDS, size=(WORDS, NOISE))]
    leaves = tracked(*arrays)
    loss = sum(
        classifier_loss(h, true, noise, NOISE * torch.softmax(0.7 * noise @ h, 0).detach())
        for h, true, noise in zip(*leaves, strict=True)
    )
    assert_agree(a4.adversarial_loss(*arrays, 0.7), loss, leaves)


def test_skipgram(a4, drawn):
    rng, inputs, outputs = drawn
    centers, contexts = rng.integers(WORDS, size=(2, BATCH))
    noise = rng.integers(WORDS, size=(BATCH, NOISE))
    v, u = tracked(inputs, outputs)
    examples = zip(centers, contexts, noise, strict=True)
    want = sum(classifier_loss(v[c], u[o], u[n]) for c, o, n in examples)

    loss, by_center, by_context, by_noise = a4.skipgram_loss(
        inputs, outputs, centers, contexts, noise
    )
    by_output = scattered(outputs, contexts, by_context) + scattered(outputs, noise, by_noise)
    assert_agree((loss, scattered(inputs, centers, by_center), by_output), want, (v, u))


def test_cbow(a4, drawn):
    rng, inputs, outputs = drawn
    centers, contexts = rng.integers(WORDS, size=BATCH), rng.integers(WORDS, size=(BATCH, 4))
    mask = rng.permuted(np.arange(4) <= rng.integers(4, size=(BATCH, 1)), axis=1)
    noise = rng.integers(WORDS, size=(BATCH, NOISE))
    v, u = tracked(inputs, outputs)
    examples = zip(contexts, mask, centers, noise, strict=True)
    want = sum(classifier_loss(v[o[there]].mean(0), u[c], u[n]) for o, there, c, n in examples)

    loss, by_context, by_center, by_noise = a4.cbow_loss(
        inputs, outputs, contexts, mask, centers, noise
    )
    by_output = scattered(outputs, centers, by_center) + scattered(outputs, noise, by_noise)
    assert_agree((loss, scattered(inputs, contexts, by_context), by_output), want, (v, u))


@quick
@given(x=st.floats(-1e300, 1e300))
def test_log_sigmoid_is_torchs(a4, x):
    want = torch.nn.functional.logsigmoid(torch.tensor([x], dtype=torch.float64))
    np.testing.assert_allclose(a4.log_sigmoid(np.array([x])), want, rtol=1e-12, atol=1e-300)


@quick
@given(counts=some_counts, power=st.floats(0, 1))
def test_evenly_spaced_numbers_draw_each_word_its_share(a4, counts, power):
    probabilities = a4.noise_distribution(counts, power)
    drawn = a4.draw_noise(probabilities, np.arange(10_000) / 10_000)
    shares = np.bincount(drawn, minlength=len(counts)) / 10_000
    np.testing.assert_allclose(shares, probabilities, atol=1.01e-4)


@quick
@given(counts=some_counts, threshold=st.floats(1e-6, 0.5))
def test_subsampling_keeps_the_order_of_frequencies(a4, counts, threshold):
    counts = np.sort(counts)
    keep = a4.keep_probability(counts, threshold)
    assert (np.diff(keep) <= 0).all()
    assert (np.diff(keep * counts) >= -1e-6).all()


def test_hard_negatives_are_torchs_top_k(a4, drawn):
    rng, inputs, outputs = drawn
    candidates = rng.permuted(np.tile(np.arange(WORDS), (WORDS, 1)), axis=1)
    scores = torch.tensor(inputs @ outputs.T).fill_diagonal_(-torch.inf)
    got = a4.hard_negatives(inputs, outputs, candidates, np.arange(WORDS), NOISE)
    np.testing.assert_array_equal(got, scores.topk(NOISE).indices)
