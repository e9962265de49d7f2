"""The checks for assignment 1. `points.py` lists the tasks, and the other files add their parts."""

from wordvec.checks.a1 import counting, ppmi, similarity, svd, training
from wordvec.checks.a1.points import ASSIGNMENT

__all__ = ["ASSIGNMENT", "counting", "ppmi", "similarity", "svd", "training"]
