"""The settings of a training run."""

import math
from dataclasses import dataclass

from wordvec.errors import WordvecError

MODELS = ("skipgram", "cbow")
LOSSES = ("negative", "hierarchical", "softmax")

_LIMITS = {
    "dim": (1, 2048),
    "window": (1, 100),
    "negative": (1, 1000),
    "epochs": (1, 100_000),
    "workers": (1, 256),
    "seed": (0, 2**63 - 1),
    "batch": (1, 2**20),
}


@dataclass(frozen=True)
class Settings:
    """The options of `wordvec train`. A step reads those that concern it."""

    model: str = "skipgram"
    loss: str = "negative"
    dim: int = 100
    window: int = 5
    """The radius m: up to m words on each side of the centre."""
    negative: int = 5
    """K, the noise words for each true pair."""
    epochs: int = 5
    sample: float = 1e-4
    """Words with more than about this share of the text are thinned out. 0 keeps them all."""
    rate: float | None = None
    """The first learning rate, which falls linearly to zero. None is the step's own."""
    batch: int | None = None
    """Centres in one update. None is the step's own."""
    workers: int = 1
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        for name, choices in (("model", MODELS), ("loss", LOSSES)):
            if getattr(self, name) not in choices:
                raise WordvecError(
                    f"There is no {name} {getattr(self, name)!r}. Use {' or '.join(choices)}."
                )
        for name, (low, high) in _LIMITS.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise WordvecError(f"{name} is {value}. Give a number from {low} to {high:,}.")
        if not 0 <= self.sample < 1:
            raise WordvecError(
                f"sample is {self.sample}. Give a share below 1, such as 1e-4, or 0 to keep "
                "every word."
            )
        if self.rate is not None and not 0 < self.rate < math.inf:
            raise WordvecError(f"rate is {self.rate}. Give a positive number, or leave it out.")
        if self.device != "cpu" and self.workers > 1:
            raise WordvecError("One process drives the GPU. Leave out --workers, or use the CPU.")
