"""Check the vectors that the student's counts, PPMI and SVD make from real text."""

from types import ModuleType

import numpy as np

from wordvec.backend import Array, device_module, to_host
from wordvec.checks.a1.points import TRAINED
from wordvec.checks.common.trained import TrainingCheck

_WINDOW, _DIM = 1, 24


def count_and_factor(
    work: ModuleType, ids: Array, starts: Array, pairs: Array, _seed: int, device: str
) -> tuple[Array, Array]:
    """Return the word vectors, and each pair's PPMI as rebuilt from the truncated factors."""
    xp = device_module(device)
    passages = np.arange(len(starts) - 1).repeat(np.diff(starts))
    text = xp.asarray(ids), xp.asarray(passages)
    counts = work.cooccurrence_counts(*text, int(ids.max()) + 1, _WINDOW)
    left, values, right = map(to_host, work.truncated_svd(work.ppmi(counts), _DIM))
    return left, (left[pairs[:, 0]] * right[pairs[:, 1]]) @ values


_THRESHOLDS = {"aliases": 0.5, "pairs": 0.56}
TRAINED.part("SVD vectors", id="svd_vectors")(
    TrainingCheck(count_and_factor, _THRESHOLDS, tokens=200_000, vocabulary=200)
)
