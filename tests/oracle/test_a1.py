"""Assignment 1's reference against plain loops, SciPy and gensim."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.linalg import svds
from scipy.spatial.distance import cdist

from support.gensim_oracle import ask_gensim
from wordvec.vectors import Vectors
from wordvec.workspace import exercise_path, load_module

WORDS = 5
quick = settings(derandomize=True, max_examples=60, deadline=None)
texts = st.lists(st.lists(st.integers(0, WORDS - 1), max_size=9), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def a1(reference):
    return load_module(exercise_path("a1", reference))


def as_arrays(text):
    ids = np.array([word for passage in text for word in passage], dtype=np.int32)
    return ids, np.arange(len(text)).repeat([len(passage) for passage in text])


def nonzero(matrix):
    return {place: value for place, value in np.ndenumerate(matrix) if value}


@quick
@given(texts)
def test_document_counts_are_those_of_a_counter(a1, text):
    want = Counter((word, p) for p, passage in enumerate(text) for word in passage)
    assert nonzero(a1.word_document_counts(*as_arrays(text), WORDS, len(text))) == want


@quick
@given(texts, st.integers(1, 12))
def test_cooccurrences_are_those_of_a_counter(a1, text, window):
    want = Counter(
        (center, other)
        for passage in text
        for t, center in enumerate(passage)
        for s, other in enumerate(passage)
        if 0 < abs(s - t) <= window
    )
    assert nonzero(a1.cooccurrence_counts(*as_arrays(text), WORDS, window)) == want


@quick
@given(st.lists(st.integers(0, 3) | st.integers(0, 10**6), min_size=12, max_size=12).filter(any))
def test_ppmi_is_its_definition(a1, numbers):
    counts = np.reshape(numbers, (3, 4)).astype(float)
    joint = counts / counts.sum()
    for (w, c), got in np.ndenumerate(a1.ppmi(counts)):
        pmi = math.log(joint[w, c] / joint[w].sum() / joint[:, c].sum()) if joint[w, c] else 0
        assert got == pytest.approx(max(pmi, 0), abs=1e-9)


@pytest.mark.parametrize("shape", [(9, 6), (6, 9)])
def test_the_truncation_is_that_of_an_iterative_solver(a1, shape):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=shape)
    left, values, right = a1.truncated_svd(matrix, 3)
    u, s, vt = svds(matrix, 3, v0=rng.normal(size=min(shape)))
    np.testing.assert_allclose(values, np.sort(s)[::-1], atol=1e-9)
    np.testing.assert_allclose(left * values @ right.T, u * s @ vt, atol=1e-9)


def test_cosines_are_scipys(a1):
    vectors = np.random.default_rng(0).normal(size=(20, 4))
    want = 1 - cdist(vectors[:1], vectors, "cosine")[0]
    np.testing.assert_allclose(a1.cosine_similarities(vectors, vectors[0]), want, atol=1e-9)


def test_neighbors_and_analogies_are_gensims(a1, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(50, 6)).astype(np.float32)
    Vectors([str(word) for word in range(50)], vectors).save(tmp_path / "v.bin")
    queries = {"positive": "7"}, {"positive": ["2", "3"], "negative": ["1"]}
    neighbors, analogy = ask_gensim("most_similar", tmp_path / "v.bin", *queries)
    for (ids, cosines), want in (
        (a1.nearest_neighbors(vectors, vectors[7], 10, [7]), neighbors),
        (a1.analogy(vectors, 1, 2, 3, 10), analogy),
    ):
        assert ids.tolist() == [int(word) for word, _ in want]
        np.testing.assert_allclose(cosines, [cosine for _, cosine in want], atol=1e-5)
