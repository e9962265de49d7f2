"""The Vectors class: a table of word vectors, and queries on it."""

import difflib
import math
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordvec.errors import WordvecError
from wordvec.vectors.writing import save_vectors

_BLOCK = 1 << 17  # numbers that a query takes at a time


class UnknownWord(WordvecError, LookupError):
    """A word that has no vector."""


class Vectors:
    """Words and their vectors: row `i` of `table` is that of `words[i]`, commonest first.

    A word is looked up as it is written and, failing that, without regard to case.
    """

    def __init__(self, words: Sequence[str], table: ArrayLike) -> None:
        self.words = list(words)
        self.table: NDArray[np.float32] = np.asarray(table, dtype=np.float32)
        if self.table.ndim != 2 or len(self.table) != len(self.words):
            raise WordvecError(
                f"{len(self.words)} words need a table of shape ({len(self.words)}, dimension), "
                f"with a row for each. This one has shape {self.table.shape}."
            )

    def __repr__(self) -> str:
        return f"<Vectors of {len(self):,} words, {self.dim} dimensions>"

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        return self.table[self.row(word)]

    @property
    def dim(self) -> int:
        return self.table.shape[1]

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's row."""
        return _first_rows(self.words)

    @cached_property
    def folded_index(self) -> dict[str, int]:
        """The first row of each word, without regard to case."""
        return _first_rows(list(map(fold, self.words)))

    def find(self, word: str) -> int | None:
        """A word's row, or None."""
        return self.index[word] if word in self.index else self.folded_index.get(fold(word))

    def row(self, word: str) -> int:
        """Return a word's row, or raise UnknownWord with similar spellings."""
        if (row := self.find(word)) is not None:
            return row
        if near := self.near_spellings(word):
            raise UnknownWord(f"{word!r} has no vector. Near spellings: {', '.join(near)}.")
        raise UnknownWord(f"{word!r} has no vector, nor has any word like it. Try a commoner word.")

    def near_spellings(self, word: str, k: int = 5) -> list[str]:
        """Up to `k` known words that are spelt like this one."""
        word = fold(word)
        alike = [known for known in self.folded_index if abs(len(known) - len(word)) <= 2]
        near = difflib.get_close_matches(word, alike, k, cutoff=0.7)
        return [self.words[self.folded_index[known]] for known in near]

    def subset(self, words: Sequence[str]) -> "Vectors":
        """The vectors of these words alone, in this order."""
        rows = [self.row(word) for word in words]
        return Vectors([self.words[row] for row in rows], self.table[rows])

    def similarity(self, a: str, b: str) -> float:
        """The cosine between two words."""
        first, second = self[a], self[b]
        lengths = math.sqrt(float(first.dot(first)) * float(second.dot(second)))
        return float(first.dot(second)) / lengths if lengths else 0.0

    def neighbors(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The `k` other words with the highest cosine to this one, with those cosines."""
        return self._nearest_to_sum({self.row(word): 1}, k)

    def analogy(self, a: str, b: str, c: str, k: int = 5) -> list[tuple[str, float]]:
        """`a` is to `b` as `c` is to what? `analogy("man", "king", "woman")` hopes for queen.

        The `k` words, other than these three, with the highest cosine to b − a + c, each of
        which is first scaled to length 1.
        """
        weights: dict[int, int] = {}
        for word, sign in ((a, -1), (b, 1), (c, 1)):
            weights[self.row(word)] = weights.get(self.row(word), 0) + sign
        return self._nearest_to_sum(weights, k)

    def project(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A point in the plane for each word: the two principal components of their directions."""
        unit = unit_rows(self.subset(words).table)
        centered = unit - unit.mean(axis=0)
        if min(centered.shape) <= 2:  # flat already, and too small for a truncated SVD
            points = Vectors._project_to_plane(self, np.pad(centered, [(0, 0), (0, 1)]))
        else:
            points = self._project_to_plane(centered)
        # An axis may point either way. Choose, so that the map is the same on every machine.
        return points * np.where(points.max(axis=0) >= -points.min(axis=0), 1, -1).astype("f4")

    def save(self, path: str | Path) -> None:
        """Write word2vec's text format, or its binary one if the name ends in .bin.

        A further .gz, .bz2, .xz or .zst compresses it. The file is written whole or not at all.
        """
        save_vectors(Path(path), self.words, self.table)

    def _project_to_plane(self, centered: NDArray[np.float32]) -> NDArray[np.float32]:
        _, axes = np.linalg.eigh(centered.T @ centered)
        return centered @ axes[:, [-1, -2]]

    def _nearest_to_sum(self, weights: dict[int, int], k: int) -> list[tuple[str, float]]:
        query = unit_rows(
            np.array([list(weights.values())], "f4") @ unit_rows(self.table[[*weights]])
        )
        cosines = np.zeros(len(self), np.float32)  # a zero vector is near nothing
        # Lengths are not kept, since the table may change. A block is in the cache for both passes.
        step = _BLOCK // max(self.dim, 1) + 1
        for first in range(0, len(self), step):
            block = self.table[first : first + step]
            lengths = _lengths(block)
            np.divide(block @ query[0], lengths, cosines[first : first + step], where=lengths > 0)
        wanted = np.clip(k + len(weights), 1, len(self))
        best = np.flatnonzero(cosines >= np.partition(cosines, -wanted)[-wanted])
        order = best[np.argsort(-cosines[best], kind="stable")][:wanted].tolist()
        return [(self.words[i], float(cosines[i])) for i in order if i not in weights][:k]


def fold(word: str) -> str:
    """Lowercase a word and normalise its Unicode form."""
    return unicodedata.normalize("NFKC", word).lower()


def unit_rows(table: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each row scaled to length 1. A zero row stays zero."""
    lengths = _lengths(table)[:, None]
    return np.divide(table, lengths, out=np.zeros_like(table), where=lengths > 0)


def _lengths(table: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.sqrt(np.einsum("ij,ij->i", table, table))


def _first_rows(words: list[str]) -> dict[str, int]:
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
