"""A small text with planted twins, which measure quality on rare and on frequent words.

A few occurrences of a word are given a new name. The twin means just what the word does, so its
vector should be nearest to the word's. Each chosen word gets twins of several frequencies, so the
rare words and the frequent words of the test differ in nothing but their counts.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wordvec.backend import Array
from wordvec.corpus import Corpus, load_corpus
from wordvec.corpus.ids import build_corpus
from wordvec.vectors import Vectors, evaluate
from wordvec.vectors.benchmarks import SIMILARITY_SETS, similarity_pairs
from wordvec.vectors.table import unit_rows

COMMONEST = 1000
HOSTS = 250
HOST_RANKS = range(100, 400)
TWIN_COUNTS = (10, 30, 100, 300)
"""The last is frequent by word2vec's own measure: subsampling has begun to thin it out."""


@dataclass(frozen=True)
class TwinText:
    corpus: Corpus
    hosts: Array
    """(HOSTS,) the ids of the words that have twins."""
    twins: Array
    """(len(TWIN_COUNTS), HOSTS) the ids of their twins."""


@cache
def twin_text(seed: int) -> TwinText:
    """The default corpus, with only its commonest words and those of the similarity sets."""
    rng, source = np.random.default_rng(seed), load_corpus()
    pairs = [pair for name in SIMILARITY_SETS for pair in similarity_pairs(name)]
    rated = {word.lower() for a, b, _ in pairs for word in (a, b)}
    wanted = np.array([i < COMMONEST or word in rated for i, word in enumerate(source.words)])
    kept = np.flatnonzero(wanted[source.ids])
    ids, words = source.ids[kept], list(source.words)

    hosts = rng.choice(HOST_RANKS, HOSTS, replace=False)
    candidates = np.flatnonzero(np.isin(ids, hosts))
    owners = ids[candidates]
    for host in hosts:
        places = rng.choice(candidates[owners == host], sum(TWIN_COUNTS), replace=False)
        ids[places] = len(words) + np.repeat(range(len(TWIN_COUNTS)), TWIN_COUNTS)
        words += [f"{words[host]}/{count}" for count in TWIN_COUNTS]

    corpus = build_corpus(words, ids, np.searchsorted(kept, source.starts), min_count=1)
    twins = np.array([corpus.index[name] for name in words[len(source.words) :]])
    host_ids = np.array([corpus.index[words[host]] for host in hosts])
    return TwinText(corpus, host_ids, twins.reshape(HOSTS, -1).T)


def scores(text: TwinText, table: Array) -> dict[str, float]:
    """Both similarity sets, and for each count the share of twins nearest to their word."""
    rated = evaluate(Vectors(text.corpus.words, table), analogies=False)
    unit = unit_rows(table)
    real = np.setdiff1d(np.arange(len(table)), text.twins)
    nearest = real[(unit[text.twins] @ unit[real].T).argmax(axis=-1)]
    found = (nearest == text.hosts).mean(axis=-1)
    return {name: score.value for name, score in rated.items()} | {
        f"twins {count}": float(share) for count, share in zip(TWIN_COUNTS, found, strict=True)
    }


def describe() -> dict[str, object]:
    """The text, for a results file."""
    corpus = twin_text(0).corpus
    return {
        "corpus": "default",
        "tokens": len(corpus.ids),
        "words": len(corpus.words),
        "commonest": COMMONEST,
        "hosts": HOSTS,
        "twin_counts": TWIN_COUNTS,
    }
