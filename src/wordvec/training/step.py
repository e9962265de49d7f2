"""The interface between the training loop and a model, and helpers that most steps share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from wordvec.backend import Array, array_module
from wordvec.training.settings import Settings
from wordvec.training.text import Stretch

type Tables = dict[str, Array]
"""All that training changes, by name. The word vectors are "input_vectors"."""


@dataclass(frozen=True)
class Step:
    """A model as the training loop sees it. It calls `batches` on each stretch, then `update`."""

    start: Callable[[np.random.Generator], Tables]
    """The first tables, as NumPy arrays. The loop moves them to the device, or shares them."""
    batches: Callable[[Stretch, Any], Sequence[Any]]
    """(stretch, the device's random generator) -> whatever `update` takes, one item a step."""
    update: Callable[[Tables, Any, float], Array | float | None]
    """(tables, batch, rate) -> a mean loss, or None if it was not worked out.

    It changes the tables in place. On a GPU the loss stays a 0-d array: `float` would wait.
    """
    rate: float
    """The first learning rate, unless the settings give one."""
    keep: Array | None = None
    """Each word's chance of surviving subsampling, (|V|,). None follows `settings.sample`."""
    stretch: int = 2**15
    """The most corpus words to hand to `batches` at once."""


type MakeStep = Callable[[ModuleType, Array, Settings], Step]
"""(exercise module, word counts as a NumPy array, settings) -> Step.

Each worker calls it for itself, so it is a top-level function or a `functools.partial` of one.
"""


def word2vec_tables(words: int, outputs: int, dim: int, rng: np.random.Generator) -> Tables:
    """Create word2vec's initial tables: small random inputs, and `outputs` rows of zeros."""
    input_vectors = rng.random((words, dim), dtype=np.float32)
    input_vectors -= 0.5
    input_vectors *= 2 / dim
    return {"input_vectors": input_vectors, "output_vectors": np.zeros((outputs, dim), np.float32)}


def add_rows(table: Array, rows: Array, changes: Array) -> None:
    """Add `changes` (the shape of `rows`, then d) to those rows of `table`, in place.

    The table is addressed as one flat run of numbers, for which `add.at` has a fast path.
    """
    xp = array_module(table)
    dim = table.shape[1]
    cells = rows.reshape(-1, 1).astype(xp.int64) * dim + xp.arange(dim)
    xp.add.at(table.reshape(-1), cells.ravel(), changes.astype(table.dtype, copy=False).ravel())
