"""Seeded inputs at two sizes, which nothing was tuned to: python benchmarks/samples.py DIR

Each size gets a text (`small.text`), vectors (`small.txt`, `small.bin`) and rated pairs
(`small.csv`). The text follows Zipf's law, so its vocabulary grows with it as real text's does.
The commonest words are real ones, so that the similarity sets cover them.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordvec.corpus import load_corpus
from wordvec.corpus.ids import build_corpus
from wordvec.vectors import Vectors


class Size(NamedTuple):
    tokens: int
    words: int
    dim: int
    pairs: int


SIZES = {"small": Size(50_000, 3000, 25, 30), "large": Size(30_000_000, 400_000, 100, 30_000)}
PASSAGE = 40


def write(folder: Path, name: str, size: Size) -> None:
    rng = np.random.default_rng(0)
    real = load_corpus().words[: size.words]
    words = real + [f"w_{number}" for number in range(len(real), size.words)]
    ids = (size.words ** rng.random(size.tokens) - 1).astype(np.int32)
    build_corpus(words, ids, np.arange(0, size.tokens + 1, PASSAGE), 1).save(
        folder / f"{name}.text"
    )
    vectors = Vectors(words, rng.standard_normal((size.words, size.dim), dtype=np.float32))
    for ending in ("txt", "bin"):
        vectors.save(folder / f"{name}.{ending}")
    pairs = rng.choice([word for word in real if word.isalpha()], (size.pairs, 2))
    rows = (f"{a},{b},{10 * rng.random():.2f}\n" for a, b in pairs)
    (folder / f"{name}.csv").write_text("".join(rows))


if __name__ == "__main__":
    for name, size in SIZES.items():
        write(Path(sys.argv[1]), name, size)
