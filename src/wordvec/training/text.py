"""Subsample stretches of the corpus, and cut them into context windows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wordvec.backend import Array, array_module


class Stretch(NamedTuple):
    """Consecutive words of the corpus, less those that subsampling dropped."""

    ids: Array
    """(n,) int32."""
    passages: Array
    """(n,) int32: equal for words of the same passage, and never negative."""
    read: int = 0
    """How many corpus words a worker had read before these, counting every epoch."""


class Examples(NamedTuple):
    """Centres with their windows. Where `mask` is False, `contexts` holds some valid id."""

    centers: Array
    """(n,) int32."""
    contexts: Array
    """(n, offsets) int32."""
    mask: Array
    """(n, offsets) bool: True where the context word is in the centre's passage."""


def survival(counts: Array, sample: float) -> Array:
    """Return each word's chance of being kept by subsampling, as in word2vec.c and gensim."""
    if not sample:
        return np.ones(len(counts))
    allowance = sample * counts.sum()
    return np.minimum(allowance + np.sqrt(allowance * counts), counts) / np.maximum(counts, 1)


def read_stretch(ids: Array, starts: Array, begin: int, end: int, keep: Array, rng: Any) -> Stretch:
    """Read corpus positions `begin` to `end`, keeping each word with its chance in `keep`."""
    xp = array_module(ids)
    words = ids[begin:end]
    kept = xp.flatnonzero(rng.random(len(words), dtype=xp.float32) < keep.take(words))
    passages = xp.searchsorted(starts, kept + begin, side="right")
    return Stretch(words.take(kept), passages.astype(xp.int32))


def take_padded(stretch: Stretch, places: Array) -> Stretch:
    """Index the stretch at `places`, of any shape. Places outside it get a negative passage."""
    inside = places.clip(0, len(stretch.ids) - 1)
    nowhere = (places - 2**30).astype(np.int32)
    passages = array_module(places).where(inside == places, stretch.passages.take(inside), nowhere)
    return Stretch(stretch.ids.take(inside), passages)


def window_offsets(radius: int) -> list[int]:
    """The offsets of a window on both sides: -radius to radius, without 0."""
    return [*range(-radius, 0), *range(1, radius + 1)]


def example_batches(
    stretch: Stretch, offsets: Sequence[int], size: int, rng: Any
) -> list[Examples]:
    """Every centre that has some context at `offsets`, shuffled, in batches of up to `size`."""
    xp = array_module(stretch.ids)
    order = xp.argsort(rng.random(len(stretch.ids)))
    seen = take_padded(stretch, order[:, None] + xp.asarray([0, *offsets]))
    mask = seen.passages[:, 1:] == seen.passages[:, :1]
    useful = xp.flatnonzero(mask.any(axis=1))
    columns = seen.ids[useful, 0], seen.ids[useful, 1:], mask[useful]
    return [
        Examples(*(column[at : at + size] for column in columns))
        for at in range(0, len(useful), size)
    ]
