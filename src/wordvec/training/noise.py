"""Draw noise words as word2vec.c does, from a table that holds each word many times."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wordvec.backend import Array, device_module


def noise_sampler(counts: Array, device: str = "cpu") -> Callable[[Any, tuple[int, ...]], Array]:
    """Return a function (rng, shape) -> int32 ids, drawn in proportion to count ** 0.75."""
    edges = np.cumsum(counts**0.75)
    slots = max(2**20, 16 * len(counts))
    copies = np.diff(np.rint(edges * (slots / edges[-1])).astype(np.int64), prepend=0)
    table = device_module(device).asarray(np.repeat(np.arange(len(counts), dtype=np.int32), copies))
    return lambda rng, shape: table.take(rng.integers(0, len(table), size=shape))
