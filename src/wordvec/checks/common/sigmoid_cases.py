"""Inputs with known answers, for losses made of sigmoids.

A case is built backwards: draw what each sigmoid should come to, then find vectors that give it.
So a check knows the loss on fresh random inputs without holding code that computes it.
"""

from dataclasses import dataclass

import numpy as np

from wordvec.backend import Array
from wordvec.checks.tasks import Hint

OVERFLOW = Hint(
    "sigmoid-overflow",
    "Right for small scores and wrong for large ones: exp overflows, σ rounds to 0 before its log "
    "is taken, or the score is clipped. Never form σ and then take its log.",
)
MEAN_LOSS = Hint("mean-not-sum", "This is the mean over the batch. The task asks for the sum.")


@dataclass(frozen=True)
class SigmoidCase:
    """B hidden vectors and a table of R rows, with the known log-sigmoid of every score."""

    hidden: Array
    table: Array
    log_yes: Array
    """(B, R): log σ(score) of each example with each row."""
    log_no: Array
    """(B, R): log σ(−score)."""

    @property
    def scores(self) -> Array:
        return self.log_yes - self.log_no


def shifted_logs(
    log_yes: Array, log_no: Array, hidden: Array, vectors: Array
) -> tuple[Array, Array]:
    """Return the (B, n) logs after a small change to `hidden` or its (B, n, d) `vectors`.

    A score that rises by r multiplies its odds by exp(r). So a check can take the slope of the
    true loss, and judge a gradient even where the student's loss is wrong.
    """
    rise = np.vecdot(hidden[:, None], vectors) - (log_yes - log_no)
    total = np.log(np.exp(log_yes + rise) + np.exp(log_no))
    return log_yes + rise - total, log_no - total


def draw_sigmoid_case(
    rng: np.random.Generator, batch: int, rows: int, dim: int, extreme: bool = False
) -> SigmoidCase:
    """Draw a case whose scores are within ±3, or if `extreme`, from 800 to 1,000 in size.

    Each example takes up one direction, so `batch` is at most `dim`.
    """

    if extreme:  # the likelier answer has a probability that rounds to 1
        unlikely = -rng.uniform(800, 1000, (batch, rows))
        says_yes = np.indices((batch, rows)).sum(axis=0) % 2 == 0
        log_yes, log_no = np.where(says_yes, 0, unlikely), np.where(says_yes, unlikely, 0)
    else:
        chances = rng.uniform(0.05, 0.95, (batch, rows))
        log_yes, log_no = np.log(chances), np.log(1 - chances)
    axes = np.linalg.qr(rng.normal(size=(dim, dim)))[0]
    lengths = rng.uniform(0.7, 2, (batch, 1))
    along = np.vstack([(log_yes - log_no) / lengths, rng.normal(size=(dim - batch, rows))])
    return SigmoidCase(lengths * axes[:batch], along.T @ axes, log_yes, log_no)
