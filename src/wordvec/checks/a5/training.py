"""Check both models after training on real text with the student's Huffman tree."""

from types import ModuleType

from wordvec.backend import Array
from wordvec.checks.a5.points import TRAINED_VECTORS
from wordvec.checks.common.trained import (
    TrainingCheck,
    add_training_parts,
    anonymous_corpus,
    quick_settings,
    tree_path_scores,
)
from wordvec.training import train
from wordvec.training.steps.a5 import make_step, paths

_RATES = {"skipgram": 0.06, "cbow": 0.12}


def train_and_score(
    work: ModuleType, ids: Array, starts: Array, pairs: Array, seed: int, device: str, model: str
) -> tuple[Array, Array]:
    options = {"loss": "hierarchical", "sample": 1e-3, "rate": _RATES[model], "batch": 128}
    corpus = anonymous_corpus(ids, starts)
    run = train(corpus, make_step, work, quick_settings(model, seed, device, **options))
    return run.input_vectors, tree_path_scores(run, *paths(work, corpus.counts), pairs)


_THRESHOLDS = {"aliases": 0.4, "pairs": 0.56}
add_training_parts(TRAINED_VECTORS, TrainingCheck(train_and_score, _THRESHOLDS, 350_000, 400))
