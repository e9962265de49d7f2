"""Cut a stretch of text into tiles, and the tiles into steps."""

from itertools import pairwise
from typing import Any

import numpy as np

from wordvec.backend import Array, array_module
from wordvec.training.text import Stretch, take_padded
from wordvec.training.tuning import Tuning

_WHOLE_TABLE = 2**16  # rows that a GPU updates sooner than it can be told which to leave out


def window_tiles(stretch: Stretch, centers: int, window: int, rng: Any) -> Stretch:
    """The stretch as shuffled tiles with their margins, in arrays of (tiles, centers + 2m).

    Words that are alone in their passage are left out, so every centre has a context.
    """
    xp = array_module(stretch.ids)
    joined = stretch.passages[1:] == stretch.passages[:-1]
    edge = xp.zeros(1, dtype=bool)
    kept = xp.flatnonzero(xp.concatenate([joined, edge]) | xp.concatenate([edge, joined]))
    text = Stretch(stretch.ids.take(kept), stretch.passages.take(kept))
    firsts = xp.argsort(rng.random(-(-len(kept) // centers))) * centers if len(kept) else kept
    return take_padded(text, firsts[:, None] + xp.arange(-window, centers + window))


def step_slices(tiles: int, read: int, tuning: Tuning) -> list[slice]:
    """Share out `tiles` tiles of the text among steps of up to about `tuning.batch` centres.

    The vectors change fastest at first, when a large step would act on stale ones. So a step
    is kept to a small share of the words `read` before it.
    """
    edges = [0.0]
    while edges[-1] < tiles:
        allowed = max(tuning.first_batch, (read + edges[-1] * tuning.centers) / tuning.warm_up)
        edges.append(edges[-1] + max(1, min(tuning.batch, allowed) / tuning.centers))
    cuts = [round(edge * tiles / edges[-1]) for edge in edges] if tiles else []
    return [slice(begin, end) for begin, end in pairwise(cuts) if begin < end]


def distinct_rows(ids: Array, size: int) -> tuple[Array, Array]:
    """Different `rows` of a table of `size`, and `slots` such that rows[slots] is `ids`.

    `unique` would sort, and would make a GPU's host wait to learn how many there are. There the
    length is fixed instead, by filling up with rows that `ids` does not name.
    """
    xp = array_module(ids)
    if xp is np:  # no pass over the whole table: each row's place is held by one of its uses
        ids = ids.astype(np.intp)
        slot_of, uses = np.empty(size, np.int32), np.arange(ids.size, dtype=np.int32)
        slot_of[ids.ravel()] = uses
        rows = ids.compress(slot_of.take(ids.ravel()) == uses)
        slot_of[rows] = uses[: len(rows)]
        return rows, slot_of.take(ids)
    every = xp.arange(size)
    if size <= max(ids.size, _WHOLE_TABLE):
        return every, ids
    named = xp.zeros(size, dtype=bool)
    named[ids] = True
    named_so_far = xp.cumsum(named)
    slot_of = xp.where(named, named_so_far - 1, size - 1 - every + named_so_far)
    rows = xp.empty_like(every)
    rows[slot_of] = every
    return rows[: ids.size], slot_of.take(ids)
