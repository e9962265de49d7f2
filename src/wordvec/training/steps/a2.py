"""Assignment 2's neural language model as a training step."""

from types import ModuleType
from typing import Any

import numpy as np

from wordvec.backend import Array, array_module
from wordvec.training.settings import Settings
from wordvec.training.step import Step, Tables
from wordvec.training.text import Stretch, take_padded

_PARAMETERS = ("input_vectors", "hidden_weights", "hidden_bias", "output_vectors", "output_bias")
_BATCH, _RATE = 128, 0.008

# An embedding hears from few of a batch's examples and the layers from all of them, so the
# embeddings take longer steps.
_RATE_FACTORS = (8, 1, 1, 1, 1)


def parameters(tables: Tables) -> tuple[Array, ...]:
    """The tables in the order that `neural_forward` takes. The embeddings are "input_vectors"."""
    return tuple(tables[name] for name in _PARAMETERS)


def histories(stretch: Stretch, positions: Array, n: int, vocab_size: int) -> Array:
    """The n words before each position, with the start symbol for any before its passage."""
    xp = array_module(positions)
    before = take_padded(stretch, positions[:, None] + xp.arange(-n, 0))
    return xp.where(before.passages == stretch.passages[positions, None], before.ids, vocab_size)


def make_step(work: ModuleType, counts: Array, settings: Settings, hidden: int = 64) -> Step:
    """Predict each word from the `settings.window` before it, through `hidden` units.

    The output bias starts at the unigram model, so all that is learnt is what the history adds.
    No word is subsampled, since that would change the probabilities to be learnt.
    """
    words, width, size = len(counts), settings.window * settings.dim, settings.batch or _BATCH

    def start(rng: np.random.Generator) -> Tables:
        values = (
            rng.normal(0, 0.1, (words + 1, settings.dim)),
            rng.normal(0, width**-0.5, (hidden, width)),
            np.zeros(hidden),
            rng.normal(0, hidden**-0.5, (words, hidden)),
            np.log((counts + 1) / (counts + 1).sum()),
        )
        return {name: x.astype(np.float32) for name, x in zip(_PARAMETERS, values, strict=True)}

    def batches(stretch: Stretch, rng: Any) -> list[tuple[Array, Array]]:
        order = array_module(stretch.ids).argsort(rng.random(len(stretch.ids)))
        before, targets = histories(stretch, order, settings.window, words), stretch.ids[order]
        return [(before[i : i + size], targets[i : i + size]) for i in range(0, len(order), size)]

    def update(tables: Tables, batch: tuple[Array, Array], rate: float) -> Array:
        loss, gradients = work.neural_loss(parameters(tables), *batch)
        for table, gradient, factor in zip(
            parameters(tables), gradients, _RATE_FACTORS, strict=True
        ):
            table -= rate * factor * len(batch[1]) * gradient  # the rate is for one example
        return loss

    return Step(start, batches, update, _RATE, keep=np.ones(words))
