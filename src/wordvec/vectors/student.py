"""Vectors whose queries run a student's own a1 functions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec.errors import WordvecError
from wordvec.student_errors import student_errors
from wordvec.vectors.table import Vectors
from wordvec.workspace import exercise_path, load_module


class StudentVectors(Vectors):
    """The same words and table, queried through the a1 module of an exercises folder."""

    def __init__(self, vectors: Vectors, exercises: str | Path | None = None) -> None:
        super().__init__(vectors.words, vectors.table)
        self._path = exercise_path("a1", exercises)
        with student_errors(self._path):
            self._module = load_module(self._path)

    def similarity(self, a: str, b: str) -> float:
        result = self._call("cosine_similarities", self[a][None], self[b])
        return float(self._check_shapes("cosine_similarities", [result], [(1,)])[0][0])

    def neighbors(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        row, k = self.row(word), min(k, len(self) - 1)
        return self._ranking("nearest_neighbors", k, self[word], k, [row])

    def analogy(self, a: str, b: str, c: str, k: int = 5) -> list[tuple[str, float]]:
        rows, k = [self.row(word) for word in (a, b, c)], min(k, len(self) - 3)
        return self._ranking("analogy", k, *rows, k)

    def _project_to_plane(self, centered: NDArray[np.float32]) -> NDArray[np.float32]:
        result = self._call("truncated_svd", centered, 2)
        shapes = [(len(centered), 2), (2,), (self.dim, 2)]
        left, singular_values, _ = self._check_shapes("truncated_svd", result, shapes)
        return left * singular_values

    def _ranking(self, name: str, k: int, *args: Any) -> list[tuple[str, float]]:
        if k < 1:
            return []
        ids, cosines = self._check_shapes(name, self._call(name, self.table, *args), [(k,), (k,)])
        if ids.dtype.kind not in "iu" or ids.min() < 0 or ids.max() >= len(self):
            raise self._bad_result(name, "ids that are not rows of the table")
        return [(self.words[i], float(cosine)) for i, cosine in zip(ids, cosines, strict=True)]

    def _call(self, name: str, *args: Any) -> Any:
        if not callable(function := getattr(self._module, name, None)):
            raise WordvecError(f"{self._path} has no function {name}. Run `wordvec check a1`.")
        with student_errors(self._path):
            return function(*map(_read_only, args))

    def _check_shapes(self, name: str, result: Any, shapes: Sequence[tuple[int, ...]]) -> list[Any]:
        parts = result if isinstance(result, tuple | list) else [result]
        if [getattr(part, "shape", None) for part in parts] != shapes:
            raise self._bad_result(
                name, f"something other than arrays of shape {str(shapes)[1:-1]}"
            )
        return list(parts)

    def _bad_result(self, name: str, what: str) -> WordvecError:
        return WordvecError(f"Your {name} returned {what}. Run `wordvec check a1` for a hint.")


def _read_only(value: Any) -> Any:
    """Return a read-only view of an array, so that a student's function cannot change it."""
    return np.broadcast_to(value, value.shape) if isinstance(value, np.ndarray) else value
