import numpy as np
import pytest

from wordvec.vectors import Vectors
from wordvec.vectors.benchmarks import analogy_questions, similarity_pairs


@pytest.fixture
def royals():
    rows = {
        "man": [1, 0, 0, 0],
        "woman": [0, 2, 0, 0],
        "king": [3, 0, 3, 0],
        "queen": [0, 1, 1, 0],
        "Paris": [0, 0, 0.1, 1],
        "café": [0.1, 0, 0, 1],
        "nothing": [0, 0, 0, 0],
    }
    return Vectors(list(rows), list(rows.values()))


@pytest.fixture(scope="session")
def planted():
    """Random vectors for most of the benchmarks' words, with some analogies nearly true."""
    rng = np.random.default_rng(0)
    rows = {}
    for name, questions in analogy_questions().items():
        offset = rng.normal(size=16)
        for a, b, _, _ in questions if name in ("family", "capital-common-countries") else ():
            rows.setdefault(a.lower(), rng.normal(size=16))
            rows.setdefault(b.lower(), rows[a.lower()] + offset + 0.5 * rng.normal(size=16))
    for a, b, _ in similarity_pairs("WordSim-353")[::2] + similarity_pairs("SimLex-999")[::2]:
        for word in (a, b):
            rows.setdefault(word.lower(), rng.normal(size=16))
    for word in ("king", "athens", "greece", "she"):  # as published vectors have, in two cases
        rows[word.title()] = rows[word] + 0.1 * rng.normal(size=16)
    return Vectors(list(rows), list(rows.values()))


@pytest.fixture(scope="session")
def planted_file(planted, tmp_path_factory):
    """The planted vectors, for gensim to open."""
    planted.save(path := tmp_path_factory.mktemp("planted") / "planted.bin")
    return path
