"""Checks for the truncated SVD and the share of its singular values.

Singular vectors are free in sign, and in rotation where singular values are equal, so they are
judged by what they rebuild and never entry by entry.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a1.points import SHARE, SVD
from wordvec.checks.common.portability import add_portability_part
from wordvec.checks.expect import close, expect, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

ASCENDING = Hint(
    "ascending-order",
    "The largest must come first. SciPy's `svds` promises no order, and `eigh` gives the smallest "
    "first: sort the values, and the columns of both factors with them.",
)
SMALLEST = Hint("smallest-kept", "Keep the k largest singular values, and their columns.")
IGNORES_K = Hint("k-ignored", "The result must follow the argument `k`, whatever its value.")
SQUARED = Hint("squared-values", "These come from σ², and the docstring asks for σ itself.")
RIGHT_TRANSPOSED = Hint(
    "right-transposed",
    "`linalg.svd` returns the right factor transposed: its rows are the singular vectors. Keep k "
    "of those rows, then transpose.",
)
SCALED = Hint("scaled-vectors", "Leave the columns at length 1: do not multiply them by σ.")
MISMATCHED = Hint(
    "factors-mismatched", "Column i of both factors must belong to singular value i, in order."
)
OFF_BY_ONE = Hint("off-by-one", "The first k values are `[:k]`; a running sum has them at k - 1.")


def _matrix_with_known_svd(
    rng: Generator, shape: tuple[int, int], values: Any, k: int
) -> tuple[Array, Array]:
    """A matrix with these singular values, and its best approximation of rank k."""
    left, right = (np.linalg.qr(rng.normal(size=(n, len(values)))).Q for n in shape)
    layers = np.einsum("i,wi,ci->iwc", values, left, right)
    return layers.sum(axis=0), layers[:k].sum(axis=0)


def _random_singular_values(rng: Generator, size: int) -> Array:
    return rng.uniform(0.5, 2, size).cumsum()[::-1].round(1)


_SIZES = (((4, 4), 2), ((7, 5), 3), ((4, 6), 1), ((14, 13), 12))


def _matrix_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [
        (_matrix_with_known_svd(rng, shape, _random_singular_values(rng, min(shape)), k)[0], k)
        for shape, k in _SIZES
    ]


def _factors(student: Student, matrix: Array, k: int) -> tuple[Any, ...]:
    return expect_tuple(student.truncated_svd(matrix, k), "left", "singular_values", "right")


@SVD.part("singular values", weight=3, cases=_matrix_cases, outputs=(1,))
def _singular_values(student: Student, rng: Generator) -> None:
    for shape, k in _SIZES:
        values = _random_singular_values(rng, min(shape))
        got = _factors(student, _matrix_with_known_svd(rng, shape, values, k)[0], k)[1]
        mistakes = {SMALLEST: values[-k:], ASCENDING: values[:k][::-1], SQUARED: values[:k] ** 2}
        expect_close(got, values[:k], "the singular values", mistakes, shape_hint=IGNORES_K)


def _approximation_cases(rng: Generator) -> Iterator[tuple[Array, Array, int]]:
    """Matrices with their best approximations, and k. The last has two equal singular values."""
    for shape, k in _SIZES:
        yield *_matrix_with_known_svd(rng, shape, _random_singular_values(rng, min(shape)), k), k
    yield *_matrix_with_known_svd(rng, (6, 5), np.array([4.0, 2, 2, 1, 0]), 3), 3


def _vectors(student: Student, matrix: Array, k: int) -> tuple[Array, Any, Array]:
    left, values, right = _factors(student, matrix, k)
    left = expect_array(left, "left", (len(matrix), k), shape_hint=IGNORES_K)
    right = expect_array(right, "right", (matrix.shape[1], k), shape_hint=RIGHT_TRANSPOSED)
    return left, values, right


@SVD.part("singular vectors", weight=4)
def _singular_vectors(student: Student, rng: Generator) -> None:
    for matrix, best, k in _approximation_cases(rng):
        left, _, right = _vectors(student, matrix, k)
        sides = ("left", left, best, SMALLEST), ("right", right, best.T, RIGHT_TRANSPOSED)
        for name, factor, spanned, hint in sides:
            message = f"Expected the columns of {name} to be orthonormal."
            expect(close(factor.T @ factor, np.eye(k), atol=1e-4), message, SCALED)
            message = f"The columns of {name} do not span the {k} strongest directions."
            expect(close(factor @ factor.T @ spanned, spanned, atol=1e-3), message, hint)


@SVD.part("the three together", weight=3, after=("singular_values", "singular_vectors"))
def _the_three_together(student: Student, rng: Generator) -> None:
    for matrix, best, k in _approximation_cases(rng):
        left, values, right = _vectors(student, matrix, k)
        rebuilt = left * expect_array(values, "the singular values", (k,)) @ right.T
        message = f"left @ diag(singular_values) @ right.T is not the best matrix of rank {k}."
        expect(close(rebuilt, best, atol=1e-3), message, MISMATCHED)


def _share_cases(rng: Generator) -> list[tuple[Any, ...]]:
    values = _random_singular_values(rng, 9)
    return [(values, k) for k in (0, 1, 4, 8, 9)]


@SHARE.part("the share", weight=3, cases=_share_cases)
def _the_share(student: Student, rng: Generator) -> None:
    values = np.array([10.0, 5, 3, 2])
    mistakes = {SQUARED: 125 / 138, OFF_BY_ONE: 0.9}
    expect_close(student.singular_value_share(values, 2), 0.75, "the share", mistakes)
    for k, want in (3, 0.9), (1, 0.5), (4, 1), (0, 0):
        got = student.singular_value_share(values, k)
        expect_close(got, want, "the share", {IGNORES_K: 0.75}, hint=OFF_BY_ONE)
    size, k = int(rng.integers(20, 40)), int(rng.integers(1, 20))
    got = student.singular_value_share(np.full(size, 0.01), k)
    expect_close(got, k / size, "the share of equal values")


add_portability_part(SVD, _matrix_cases, signed=False)
add_portability_part(SHARE, _share_cases)
