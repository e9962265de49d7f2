"""The checks for assignment 3. `points.py` lists the tasks, and the other files add their parts."""

from wordvec.checks.a3 import input_side, models, output_side, sgd, training, windows
from wordvec.checks.a3.points import ASSIGNMENT

__all__ = ["ASSIGNMENT", "input_side", "models", "output_side", "sgd", "training", "windows"]
