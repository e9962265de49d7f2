"""One training loop with pluggable steps. `steps/` wires each assignment's functions into one."""

from wordvec.training.loop import Diverged
from wordvec.training.noise import noise_sampler
from wordvec.training.run import Trained, train
from wordvec.training.settings import Settings
from wordvec.training.step import MakeStep, Step, Tables, add_rows, word2vec_tables
from wordvec.training.text import Examples, Stretch, example_batches, window_offsets
from wordvec.training.tree import Tree, build_tree

__all__ = [
    "Diverged",
    "Examples",
    "MakeStep",
    "Settings",
    "Step",
    "Stretch",
    "Tables",
    "Trained",
    "Tree",
    "add_rows",
    "build_tree",
    "example_batches",
    "noise_sampler",
    "train",
    "window_offsets",
    "word2vec_tables",
]
