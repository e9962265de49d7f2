"""Check the neural model after training on real text: held-out perplexity, and embeddings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from types import ModuleType

import numpy as np

from wordvec.backend import Array, device_module, to_host
from wordvec.checks.a2.points import TRAINED
from wordvec.checks.common.trained import NOT_LEARNING, TrainingCheck, anonymous_corpus, draw_sample
from wordvec.checks.expect import expect, expect_array
from wordvec.checks.student import Student
from wordvec.training import Settings, Stretch, Trained, train
from wordvec.training.steps.a2 import histories, make_step, parameters

_HISTORY, _VOCABULARY, _TOKENS = 2, 150, 200_000
_GAIN = "perplexity gain"


def _train(work: ModuleType, ids: Array, starts: Array, seed: int, device: str) -> Trained:
    settings = Settings(dim=12, window=_HISTORY, epochs=1, seed=seed, device=device)
    return train(anonymous_corpus(ids, starts), partial(make_step, hidden=24), work, settings)


def _scores(work: ModuleType, run: Trained, before: Array, device: str) -> Array:
    xp = device_module(device)
    network = tuple(map(xp.asarray, parameters(run.tables)))
    return to_host(work.neural_forward(network, xp.asarray(before))[2])


def train_and_predict(
    work: ModuleType, ids: Array, starts: Array, before: Array, seed: int, device: str
) -> Array:
    """The trained network's scores for the word after each history."""
    return _scores(work, _train(work, ids, starts, seed, device), before, device)


def train_and_embed(
    work: ModuleType, ids: Array, starts: Array, pairs: Array, seed: int, device: str
) -> tuple[Array, Array]:
    """The embeddings, and the score of each pair's second word after its first."""
    run = _train(work, ids, starts, seed, device)
    # The word before the pair is unknown. The commonest word of all stands in for it.
    before = np.stack([np.full(len(pairs), np.bincount(ids).argmax()), pairs[:, 0]], axis=1)
    scores = _scores(work, run, before, device)
    return run.input_vectors[:-1], scores[np.arange(len(pairs)), pairs[:, 1]]


@dataclass(frozen=True)
class PerplexityCheck:
    """Checks the gain: the unigram model's perplexity on unseen text over the network's.

    The network starts as the unigram model, so the gain starts at about 1.
    """

    thresholds: Mapping[str, float]

    def measure(self, student: Student, rng: np.random.Generator) -> dict[str, float]:
        sample = draw_sample(rng, _TOKENS, _VOCABULARY)
        words, lengths = len(sample.words), np.diff(sample.held_starts)
        held = Stretch(sample.held_ids, np.arange(len(lengths)).repeat(lengths))
        # One position from each passage, so that no history gives away the answer to another.
        positions = sample.held_starts[:-1][lengths > 1] + rng.integers(1, lengths[lengths > 1])
        before, targets = histories(held, positions, _HISTORY, words), held.ids[positions]

        text, seed = (sample.ids, sample.starts), int(rng.integers(2**31))
        got = student.run(train_and_predict, *text, before, seed, student.device)
        scores = expect_array(got, "the scores", (len(targets), words)).astype(float)
        losses = [np.logaddexp.reduce(row - row[w]) for row, w in zip(scores, targets, strict=True)]
        unigram_losses = -np.log(np.bincount(sample.ids)[targets] / len(sample.ids))
        return {_GAIN: float(np.exp(unigram_losses.mean() - np.mean(losses)))}

    def __call__(self, student: Student, rng: np.random.Generator) -> None:
        gain, threshold = self.measure(student, rng)[_GAIN], self.thresholds[_GAIN]
        message = (
            f"Expected the unigram model's perplexity to be at least {threshold} times the trained "
            f"network's, got {gain:.2f} times."
        )
        expect(gain >= threshold, message, NOT_LEARNING)


_THRESHOLDS = {"aliases": 0.4, "pairs": 0.59}
TRAINED.part("held-out perplexity", id="held_out_perplexity")(PerplexityCheck({_GAIN: 1.3}))
TRAINED.part("embeddings", id="embeddings")(
    TrainingCheck(train_and_embed, _THRESHOLDS, _TOKENS, _VOCABULARY)
)
