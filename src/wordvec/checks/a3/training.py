"""Check both models after training on real text with the student's windows and steps."""

from types import ModuleType

from wordvec.backend import Array
from wordvec.checks.a3.points import TRAINED
from wordvec.checks.common.trained import (
    TrainingCheck,
    add_training_parts,
    anonymous_corpus,
    dot_product_scores,
    quick_settings,
)
from wordvec.training import train
from wordvec.training.steps.a3 import make_step


def train_and_score(
    work: ModuleType, ids: Array, starts: Array, pairs: Array, seed: int, device: str, model: str
) -> tuple[Array, Array]:
    settings = quick_settings(model, seed, device, loss="softmax", sample=3e-3)
    run = train(anonymous_corpus(ids, starts), make_step, work, settings)
    return run.input_vectors, dot_product_scores(run, pairs)


add_training_parts(
    TRAINED, TrainingCheck(train_and_score, {"aliases": 0.5, "pairs": 0.57}, 300_000, 150)
)
