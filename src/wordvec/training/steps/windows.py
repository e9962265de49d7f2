"""Batches for the steps that learn from one pair or one window at a time."""

from typing import Any

from wordvec.backend import Array, array_module
from wordvec.training.settings import Settings
from wordvec.training.text import Stretch, example_batches, window_offsets


def model_batches(
    stretch: Stretch, settings: Settings, size: int, rng: Any
) -> list[tuple[tuple[Array, ...], Array]]:
    """Batches of `size` centres as (input words, true words), in the order that models take them.

    Skip-gram's input words are (centers,), with a row for each pair; CBOW's are (contexts, mask).
    """
    batches = example_batches(stretch, window_offsets(settings.window), size, rng)
    if settings.model == "cbow":
        return [((contexts, mask), centers) for centers, contexts, mask in batches]
    xp = array_module(stretch.ids)
    return [((centers[xp.nonzero(mask)[0]],), words[mask]) for centers, words, mask in batches]
