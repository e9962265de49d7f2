"""Check the tile steps after training on real text: skip-gram, then CBOW and the tree."""

from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from wordvec.backend import Array
from wordvec.checks.a6.points import TRAINED_CBOW, TRAINED_TREE, TRAINED_VECTORS
from wordvec.checks.common.trained import (
    Sample,
    TrainingCheck,
    anonymous_corpus,
    dot_product_scores,
    tree_path_scores,
)
from wordvec.training import Settings, build_tree, train
from wordvec.training.steps.a6 import make_step
from wordvec.training.text import survival
from wordvec.vectors import Vectors
from wordvec.vectors.benchmarks import SIMILARITY_SETS, similarity_pairs
from wordvec.vectors.evaluation import similarity_score


def train_and_score(
    work: ModuleType,
    ids: Array,
    starts: Array,
    pairs: Array,
    seed: int,
    device: str,
    options: dict[str, Any],
) -> tuple[Array, Array]:
    settings = Settings(epochs=1, batch=1024, seed=seed, device=device, **options)
    corpus = anonymous_corpus(ids, starts)
    run = train(corpus, make_step, work, settings)
    if settings.loss == "negative":
        return run.input_vectors, dot_product_scores(run, pairs)
    tree = build_tree(np.ceil(corpus.counts * survival(corpus.counts, settings.sample)))
    return run.input_vectors, tree_path_scores(run, *tree, pairs)


@cache
def _rated_words() -> frozenset[str]:
    pairs = (pair for name in SIMILARITY_SETS for pair in similarity_pairs(name))
    return frozenset(word.lower() for pair in pairs for word in pair[:2])


def _similarity_correlation(name: str, sample: Sample, vectors: Array) -> float:
    score = similarity_score(Vectors(sample.words, vectors), similarity_pairs(name))
    return float(np.nan_to_num(score.value))


_THRESHOLDS = {"aliases": 0.4, "pairs": 0.56}
_SMALL = {"dim": 16, "window": 1, "sample": 1e-3}

TRAINED_VECTORS.part("skip-gram", id="skipgram_vectors")(
    TrainingCheck(
        train_and_score,
        _THRESHOLDS | {"WordSim-353": 0.35, "SimLex-999": 0.1},
        tokens=1_800_000,
        vocabulary=1200,
        args=({"dim": 24, "window": 5, "sample": 1e-4},),
        extra_words=_rated_words,
        measures={name: partial(_similarity_correlation, name) for name in SIMILARITY_SETS},
    )
)

TRAINED_CBOW.part("CBOW", id="cbow_vectors")(
    TrainingCheck(train_and_score, _THRESHOLDS, 400_000, 400, (_SMALL | {"model": "cbow"},))
)

TRAINED_TREE.part("skip-gram on the tree", id="tree_vectors")(
    TrainingCheck(train_and_score, _THRESHOLDS, 400_000, 400, (_SMALL | {"loss": "hierarchical"},))
)
