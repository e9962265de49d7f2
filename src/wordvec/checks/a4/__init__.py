"""The checks for assignment 4. `points.py` lists the tasks, and the other files add their parts."""

from wordvec.checks.a4 import hard_negatives, losses, sampling, training
from wordvec.checks.a4.points import ASSIGNMENT

__all__ = ["ASSIGNMENT", "hard_negatives", "losses", "sampling", "training"]
