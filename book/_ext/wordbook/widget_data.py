"""The interactive figures, and the numbers that each is given."""

import base64
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wordvec.book import VECTORS
from wordvec.corpus import load_corpus
from wordvec.training import build_tree

type Data = dict[str, Any]


def cooccurrence() -> Data:
    lines = ["I drink orange juice", "I drink apple juice", "you drink hot tea", "I like hot tea"]
    return {"text": "\n".join(lines)}


def svd() -> Data:
    """A corner of the default corpus's PPMI matrix, and its factors."""
    rows = "king queen prince emperor river lake sea bay apple pear grape plum horse dog sheep ox"
    columns = "reign throne crown royal water coast shore north fruit tree juice red "
    columns += "animal wild breed head"
    corpus, window = load_corpus(), 5
    row_ids, column_ids = ([corpus.index[w] for w in words.split()] for words in (rows, columns))
    passages = np.repeat(np.arange(corpus.n_passages), np.diff(corpus.starts))
    offsets = np.array([j for j in range(-window, window + 1) if j])
    matrix = []
    for word in row_ids:
        places = np.flatnonzero(corpus.ids == word)[:, None]
        near = np.clip(places + offsets, 0, len(corpus.ids) - 1)
        contexts = corpus.ids[near[passages[near] == passages[places]]]
        seen = np.array([np.mean(contexts == column) for column in column_ids])
        by_chance = corpus.counts[column_ids] / corpus.counts.sum()
        matrix.append(np.log(np.maximum(seen / by_chance, 1)))
    left, values, right = np.linalg.svd(matrix)
    arrays = {"matrix": np.array(matrix), "left": left, "values": values, "right": right.T}
    return {"rows": rows.split(), "columns": columns.split()} | {
        name: np.round(array, 6).tolist() for name, array in arrays.items()
    }


def network() -> Data:
    """Eight three-word sentences, the order in which to visit their words, and starting tables."""
    words = ["cats", "dogs", "drink", "eat", "milk", "water", "fish", "meat"]
    meals = ["drink milk", "drink water", "eat fish", "eat meat"]
    sentences = [f"{who} {meal}".split() for who in ("cats", "dogs") for meal in meals]
    rng = np.random.default_rng(3)
    places = [(s, t) for s in range(len(sentences)) for t in range(3)]
    order = [(0, 1), *rng.permutation([place for place in places if place != (0, 1)]).tolist()]
    # Evenly spread, in no meaningful order, so that every label can be read at the start.
    angles = rng.permutation(2 * len(words)) * np.pi / len(words)
    tables = np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(0.6, 1.1, (len(angles), 1))
    inputs, outputs = np.round(tables, 2).reshape(2, len(words), 2).tolist()
    ids = [[words.index(word) for word in sentence] for sentence in sentences]
    return {"words": words, "sentences": ids, "order": order, "inputs": inputs, "outputs": outputs}


def noise() -> Data:
    corpus = load_corpus()
    shown = ["the", "is", "water", "king", "orange", "juice", "zebra"]
    return {"words": " ".join(corpus.words), "counts": corpus.counts.tolist(), "shown": shown}


def trees() -> Data:
    """Both trees for three sets of counts. The page is given them, since a5 is to build them."""
    choices = {
        "Zipf's law": [840 // rank for rank in range(1, 9)],
        "Halving": [64, 32, 16, 8, 4, 2, 1, 1],
        "Equal": [10] * 8,
    }
    balanced = [format(word, "03b") for word in range(8)]
    options = []
    for name, counts in choices.items():
        both = [_tree(codes, counts) for codes in (balanced, _huffman_codes(counts))]
        options.append({"name": name, "counts": counts, "trees": both})
    return {"words": ["the", "of", "is", "sea", "king", "tea", "fig", "yak"], "options": options}


def _huffman_codes(counts: list[int]) -> list[str]:
    """Each word's path from the root. "0" turns left, towards a node's commonest word."""
    left: dict[int, int] = {}
    codes = []
    for nodes, signs in zip(*build_tree(np.array(counts)), strict=True):
        path = zip(nodes[signs != 0][::-1], signs[signs != 0][::-1], strict=True)
        codes.append("".join("01"[int(left.setdefault(n, sign) != sign)] for n, sign in path))
    return codes


def _tree(codes: list[str], counts: list[int]) -> Data:
    """Node vectors under which the input vector (1, 0) gives each word its share of the counts."""

    def under(prefix: str) -> int:
        return sum(n for code, n in zip(codes, counts, strict=True) if code.startswith(prefix))

    inner = sorted({code[:depth] for code in codes for depth in range(len(code))})
    tilts = np.random.default_rng(1).choice([-1, 1], len(inner)) * np.linspace(0.6, 1.2, len(inner))
    vectors = {
        node: np.round([np.log(under(node + "0") / under(node + "1")), tilt], 3).tolist()
        for node, tilt in zip(inner, tilts, strict=True)
    }
    return {"codes": codes, "vectors": vectors}


def word_map() -> Data:
    """The shipped vectors as they are stored, a byte a number: a cosine needs no row's scale."""
    with np.load(VECTORS) as stored:
        places = stored["places"].astype(float)
        return {
            "words": " ".join(stored["words"]),
            "codes": base64.b64encode(stored["codes"].tobytes()).decode(),
            "places": np.round(places / np.abs(places).max(), 4).ravel().tolist(),
        }


class Widget(NamedTuple):
    script: str
    """Its code is book/_static/widgets/<script>.js."""
    data: Callable[[], Data]
    about: str
    """What a screen reader announces, and what the downloaded notebook says in its place."""


WIDGETS = {
    "cooccurrence": Widget("cooccurrence", cooccurrence, "A text and its co-occurrence matrix."),
    "svd": Widget("svd", svd, "A matrix beside its approximation of a chosen rank."),
    "cbow": Widget("network", network, "A tiny CBOW network, trained a step at a time."),
    "skipgram": Widget("network", network, "A tiny skip-gram network, trained a step at a time."),
    "noise": Widget("noise", noise, "The noise distribution as its exponent changes."),
    "trees": Widget("trees", trees, "A word's path through a balanced tree and a Huffman tree."),
    "map": Widget("map", word_map, "A map of trained vectors, with neighbours and analogies."),
}
