"""What the chapters mean by "ahead" and "near", so that a page can assert what it says."""

from dataclasses import dataclass
from typing import Any

import numpy as np

WORDSIM, SIMLEX, ANALOGIES = "WordSim-353", "SimLex-999", "Google analogies"
SETS = (WORDSIM, SIMLEX)
type Score = str | int
"""A score's name, or the count of some twins."""


@dataclass(frozen=True)
class Entry:
    """One contender of an experiment."""

    run: Any

    def seeds(self, score: Score) -> list[float]:
        return list(self.run["scores"][f"twins {score}" if isinstance(score, int) else score])

    def __getitem__(self, score: Score) -> float:
        """The mean over the seeds."""
        return float(np.mean(self.seeds(score)))

    @property
    def rate(self) -> float:
        return float(self.run["settings"]["rate"])

    def ahead(self, other: Entry, *scores: Score) -> bool:
        """On each score, our worst seed beats their best."""
        return all(min(self.seeds(score)) > max(other.seeds(score)) for score in scores)

    def near(self, other: Entry, gap: float, *scores: Score) -> bool:
        """On each score, the means differ by less than `gap`."""
        return all(abs(self[score] - other[score]) < gap for score in scores)

    def cost(self, other: Entry) -> float:
        """Our time as a multiple of theirs."""
        return self["seconds"] / other["seconds"]


def entries(found: Any) -> dict[str, Entry]:
    return {name: Entry(run) for name, run in found["runs"].items()}
