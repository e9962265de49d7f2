"""Data for the book's chapters: trained vectors, and the results of the long experiments."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from wordvec.errors import WordvecError
from wordvec.vectors import Vectors

VECTORS = Path(__file__).with_name("vectors.npz")
RESULTS = Path(__file__).with_name("results")


def trained_vectors() -> Vectors:
    """Skip-gram input vectors of the default corpus's commonest words, commonest first."""
    with np.load(VECTORS) as stored:
        return Vectors(stored["words"].tolist(), stored["codes"] * stored["scales"])


def results(name: str) -> Any:
    """Load the measurements and settings of the experiment with this name."""
    path = RESULTS / f"{name}.json"
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in RESULTS.glob("*.json")))
        raise WordvecError(f"There are no results named {name!r}. Use one of: {known}.")
    return json.loads(path.read_text(encoding="utf-8"))
