"""The defaults of `wordvec train`, and its choice of exercise module and step."""

import os
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from wordvec.errors import WordvecError
from wordvec.student_errors import student_errors
from wordvec.training.run import Trained, train
from wordvec.training.settings import Settings
from wordvec.training.steps import a3, a6
from wordvec.workspace import exercise_path, load_module

if TYPE_CHECKING:
    from wordvec.corpus import Corpus

SOFTMAX_WORDS = 10_000
_MOST_WORKERS = 8


def usable_cores() -> int:
    """The cores that this process may run on."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def default_workers(device: str) -> int:
    return min(usable_cores(), _MOST_WORKERS) if device == "cpu" else 1


def default_sample(tokens: int) -> float:
    """Return the subsampling threshold: 1e-4, or more so that counts under 100 are kept."""
    return max(Settings.sample, 100 / tokens) if tokens > 100 else 0


def load_work(settings: Settings, exercises: str | Path | None = None) -> ModuleType:
    """Load the exercise module for this loss: a3's for the softmax, else a6's."""
    path = exercise_path("a3" if settings.loss == "softmax" else "a6", exercises)
    with student_errors(path):
        return load_module(path)


def train_tables(
    corpus: "Corpus", work: ModuleType, settings: Settings, progress: bool = False
) -> Trained:
    """Train as `wordvec train` does, with the module from `load_work`."""
    if settings.loss != "softmax":
        return train(corpus, a6.make_step, work, settings, progress)
    if len(corpus.counts) > SOFTMAX_WORDS:
        raise WordvecError(
            f"The full softmax scores every word for every example, and {len(corpus.counts):,} "
            f"words are too many: it takes up to {SOFTMAX_WORDS:,}. Use --loss negative or "
            f"--loss hierarchical, or --min-count {corpus.counts[SOFTMAX_WORDS] + 1}."
        )
    return train(corpus, a3.make_step, work, settings, progress)
