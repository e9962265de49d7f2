"""Checks for PPMI."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.checks.a1.points import PPMI
from wordvec.checks.common.portability import add_portability_part
from wordvec.checks.expect import default_hint, expect_array, expect_close
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

NOT_CLIPPED = Hint("negative-pmi", "This is PMI. The first P turns negative values into 0.")
BASE = Hint("log-base", "Use the natural logarithm, `xp.log`.")
NO_LOG = Hint("no-log", "These are the ratios. Take their logarithm.")
NO_TOTAL = Hint(
    "total-missing",
    "Every ratio came out below 1. Multiply by the total of all the counts: the numerator holds "
    "one probability and the denominator two.",
)
MARGINS = Hint(
    "margins-confused",
    "Entry [w, c] needs the sum of row w and the sum of column c, which differ unless the matrix "
    "is symmetric. Check each `axis=`, and which way each sum is broadcast.",
)
LOG_ZERO = Hint(
    "log-of-zero",
    "A count of 0 must give 0, but log 0 is -inf, and 0 times -inf is NaN. Clip the ratio before "
    "you take the logarithm.",
)
DIVIDES_BY_ZERO = Hint(
    "divides-by-zero",
    "A row or column of zeros gives 0 / 0, and `maximum` keeps a NaN. Replace those denominators "
    "before you divide.",
)


def _positive_cases(rng: Generator) -> list[tuple[Any, ...]]:
    counts = rng.integers(1, 9, (4, 4)) + 9.0 * np.eye(4)
    return [(counts + counts.T,), ((counts + counts.T) / 100,)]


def _asymmetric_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.integers(1, 30, shape).astype(float),) for shape in ((3, 3), (2, 5), (6, 3))]


def _sparse_cases(rng: Generator) -> list[tuple[Any, ...]]:
    counts = rng.integers(0, 2, (5, 5)) + 3.0 * np.eye(5)
    counts[2], counts[:, 2] = 0, 0
    return [(counts + counts.T,), (np.diag(rng.permutation([0.0, 1, 1, 3000])),)]


def _expect_ratios(student: Student, cases: list[tuple[Any, ...]]) -> None:
    """Check that exp(PPMI) is the ratio of observed to expected counts, but at least 1."""
    for (counts,) in cases:
        got = expect_array(student.ppmi(counts), "the PPMI", counts.shape)
        by_chance = np.einsum("wi,jc->wc", counts, counts) / counts.sum()
        what = "exp(PPMI) times the count that chance would give"
        expect_close(np.exp(got) * by_chance, np.maximum(counts, by_chance), what, rtol=1e-4)


@PPMI.part("the formula", weight=4, cases=_positive_cases)
def _the_formula(student: Student, rng: Generator) -> None:
    ratios = np.array([[9 / 4, 3 / 8], [3 / 8, 21 / 16]])
    want = np.log([[9 / 4, 1], [1, 21 / 16]])
    got = student.ppmi(np.array([[3.0, 1], [1, 7]]))
    mistakes = {NOT_CLIPPED: np.log(ratios), BASE: want / np.log(2), NO_LOG: ratios}
    expect_close(got, want, "the PPMI", mistakes | {NO_TOTAL: 0 * want})
    _expect_ratios(student, _positive_cases(rng))


@PPMI.part("rows and columns", weight=3, cases=_asymmetric_cases, after=("the_formula",))
def _rows_and_columns(student: Student, rng: Generator) -> None:
    got = student.ppmi(np.array([[3.0, 1], [2, 4]]))
    expect_close(got, np.log([[3 / 2, 1], [1, 4 / 3]]), "the PPMI", hint=MARGINS)
    with default_hint(MARGINS):
        _expect_ratios(student, _asymmetric_cases(rng))


@PPMI.part("zeros", weight=4, cases=_sparse_cases, after=("the_formula",))
def _zeros(student: Student, rng: Generator) -> None:
    for counts, hint in ([1.0, 3], LOG_ZERO), ([1.0, 3, 0], DIVIDES_BY_ZERO):
        with default_hint(hint):
            got = student.ppmi(np.diag(counts))
        want = np.diag(np.log([4, 4 / 3, 1])[: len(counts)])
        expect_close(got, want, "the PPMI", hint=hint, nan_hint=hint)
    for (counts,) in (cases := _sparse_cases(rng)):
        unseen = expect_array(student.ppmi(counts), "the PPMI", counts.shape)[counts == 0]
        expect_close(unseen, 0 * unseen, "the PPMI of the pairs never seen", hint=LOG_ZERO)
    _expect_ratios(student, cases)


add_portability_part(PPMI, _positive_cases)
