"""Check both models after training on real text with the student's noise and subsampling."""

from types import ModuleType

from wordvec.backend import Array
from wordvec.checks.a4.points import TRAINED_VECTORS
from wordvec.checks.common.trained import (
    TrainingCheck,
    add_training_parts,
    anonymous_corpus,
    dot_product_scores,
    quick_settings,
)
from wordvec.training import train
from wordvec.training.steps.a4 import make_step

_RATES = {"skipgram": 0.12, "cbow": 0.2}


def train_and_score(
    work: ModuleType, ids: Array, starts: Array, pairs: Array, seed: int, device: str, model: str
) -> tuple[Array, Array]:
    options = {"negative": 3, "sample": 1e-3, "rate": _RATES[model], "batch": 256}
    settings = quick_settings(model, seed, device, **options)
    run = train(anonymous_corpus(ids, starts), make_step, work, settings)
    return run.input_vectors, dot_product_scores(run, pairs)


_THRESHOLDS = {"aliases": 0.4, "pairs": 0.57}
add_training_parts(TRAINED_VECTORS, TrainingCheck(train_and_score, _THRESHOLDS, 450_000, 400))
