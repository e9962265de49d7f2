"""Checks for cosines, neighbours and analogies, on vectors built at known angles."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a1.points import ANALOGY, COSINE, NEIGHBORS
from wordvec.checks.common.portability import add_portability_part
from wordvec.checks.expect import (
    default_hint,
    expect,
    expect_array,
    expect_close,
    expect_tuple,
    show,
)
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

DOT_PRODUCT = Hint("dot-product", "These go by dot product. Divide by both vectors' lengths.")
NORM_TWICE = Hint(
    "one-norm-twice", "One length is used twice. Divide by the row's length times the query's."
)
NORM_MISSING = Hint("one-norm-missing", "Divide by both lengths: the row's and the query's.")
WHOLE_NORM = Hint("matrix-norm", "Without `axis=1`, `norm` gives one length for the whole table.")
ZERO_VECTOR = Hint(
    "zero-vector", "A vector of zeros gives 0 / 0. Replace that denominator before you divide."
)
ASCENDING = Hint("ascending-order", "`argsort` puts the smallest first. You want the largest.")
IGNORES_K = Hint("k-ignored", "Return exactly `k` rows, counted after the excluded ones are gone.")
NOT_EXCLUDED = Hint(
    "query-not-excluded",
    "An excluded word is among the answers. Rule it out by its id. A similarity of 0 is not low "
    "enough for that, since cosines go down to -1.",
)
SKIPS_FIRST = Hint(
    "best-dropped", "The best row is missing. Drop only the ids in `exclude`, not the first place."
)
REVERSED = Hint("analogy-reversed", "The step leads from a to b: add b and c, and subtract a.")
NOT_UNIT = Hint("not-unit-length", "Scale each of a, b and c to length 1 before you combine them.")


def _vectors_with_known_cosines(
    rng: Generator, size: int, unit: bool
) -> tuple[Array, Array, Array]:
    """Vectors, a query, and the cosines between them, which are all different."""
    cosines = rng.permutation(np.linspace(-0.9, 0.9, size)) + rng.uniform(-0.02, 0.02, size)
    along, *across = np.linalg.qr(rng.normal(size=(4, 4))).Q
    sideways = np.array(across)[rng.integers(0, 3, size)]
    vectors = np.outer(cosines, along) + np.sqrt(1 - cosines**2)[:, None] * sideways
    if unit:
        return vectors, along, cosines
    return vectors * 10 ** rng.uniform(-1, 1, (size, 1)), along * rng.uniform(0.2, 0.7), cosines


def _cosine_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_vectors_with_known_cosines(rng, size, unit=False)[:2] for size in (1, 4, 9)]


def _zero_cases(rng: Generator) -> list[tuple[Any, ...]]:
    vectors, query, _ = _vectors_with_known_cosines(rng, 5, unit=False)
    vectors[rng.integers(5)] = 0
    return [(vectors, query), (vectors, 0 * query)]


@COSINE.part("cosines", weight=5, cases=_cosine_cases)
def _cosines(student: Student, rng: Generator) -> None:
    got = student.cosine_similarities(np.array([[3.0, 4], [0, -1], [-8, 6]]), np.array([0.0, 2]))
    dots, lengths = np.array([8, -2, 12]), np.array([5, 1, 10])
    values = expect_array(got, "the cosines", (3,))
    hints = {NORM_TWICE: dots / 4, NORM_MISSING: dots / 2, WHOLE_NORM: dots / (2 * 126**0.5)}
    hint = next((h for h, wrong in hints.items() if np.allclose(values, wrong)), None)
    mistakes = {DOT_PRODUCT: dots, NORM_TWICE: dots / lengths**2, NORM_MISSING: dots / lengths}
    expect_close(values, [0.8, -1, 0.6], "the cosines", mistakes, hint=hint)
    for size in (1, 4, 9):
        vectors, query, cosines = _vectors_with_known_cosines(rng, size, unit=False)
        expect_close(student.cosine_similarities(vectors, query), cosines, "the cosines")


@COSINE.part("vectors of zeros", weight=2, cases=_zero_cases, after=("cosines",))
def _vectors_of_zeros(student: Student, rng: Generator) -> None:
    for query, want in ([0.0, 2], [0.8, 0]), ([0.0, 0], [0, 0]):
        with default_hint(ZERO_VECTOR):
            got = student.cosine_similarities(np.array([[3.0, 4], [0, 0]]), np.array(query))
        expect_close(got, want, "the cosines", nan_hint=ZERO_VECTOR)


def _ranking(result: Any, k: int) -> tuple[list[int], Any]:
    ids, similarities = expect_tuple(result, "ids", "similarities")
    return expect_array(ids, "the ids", (k,), "iu", shape_hint=IGNORES_K).tolist(), similarities


def _expect_ids(got: list[int], want: list[int], hint: Hint | None) -> None:
    expect(got == want, f"Expected the ids {show(want)}, got {show(got)}.", hint)


def _expect_neighbors(
    student: Student, known: tuple[Array, Array, Array], k: int, exclude: list[int]
) -> None:
    vectors, query, cosines = known
    ids, similarities = _ranking(student.nearest_neighbors(vectors, query, k, exclude), k)
    order = [w for w in sorted(range(len(cosines)), key=cosines.__getitem__) if w not in exclude]
    want = order[::-1][:k]
    hint = None
    if set(ids) & set(exclude):
        hint = NOT_EXCLUDED
    elif ids == sorted(order, key=lambda w: -vectors[w] @ query)[:k]:
        hint = DOT_PRODUCT
    elif ids in (order[:k], want[::-1]):
        hint = ASCENDING
    elif ids == order[::-1][1 : k + 1]:
        hint = SKIPS_FIRST
    _expect_ids(ids, want, hint)
    expect_close(
        similarities, cosines[want], "the similarities", {DOT_PRODUCT: vectors[want] @ query}
    )


def _unit_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*_vectors_with_known_cosines(rng, 14, unit=True)[:2], k, []) for k in (1, 3, 14)]


def _exclusion_cases(rng: Generator) -> list[tuple[Any, ...]]:
    vectors, query, cosines = _vectors_with_known_cosines(rng, 7, unit=True)
    best = int(cosines.argmax())
    return [(vectors, query, 2, [best, best]), (vectors, query, 5, [0, 6])]


def _length_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*_vectors_with_known_cosines(rng, 8, unit=False)[:2], 8, [])]


@NEIGHBORS.part("the best first", weight=3, cases=_unit_cases)
def _the_best_first(student: Student, rng: Generator) -> None:
    for size, k in (5, 2), (5, 1), (14, 14):
        _expect_neighbors(student, _vectors_with_known_cosines(rng, size, unit=True), k, [])
    tied = np.array([[0.0, 1], [1, 0], [0, -1], [-1, 0]])
    ids, _ = _ranking(student.nearest_neighbors(tied, tied[1], 3, []), 3)
    expect(ids in ([1, 0, 2], [1, 2, 0]), f"Expected id 1, then the tied 0 and 2, got {ids}.")


@NEIGHBORS.part(
    "exclusion", id="exclusion", weight=3, cases=_exclusion_cases, after=("the_best_first",)
)
def _neighbor_exclusion(student: Student, rng: Generator) -> None:
    known = _vectors_with_known_cosines(rng, 6, unit=True)
    best, worst = int(known[2].argmax()), int(known[2].argmin())
    for k, exclude in (2, [best]), (5, [best, best]), (4, [worst, best]), (4, [0, 5]):
        _expect_neighbors(student, known, k, exclude)


@NEIGHBORS.part(
    "lengths do not count",
    id="lengths_do_not_count",
    weight=2,
    cases=_length_cases,
    after=("the_best_first",),
)
def _neighbor_lengths(student: Student, rng: Generator) -> None:
    long_and_short = np.array([[30.0, 40], [0.8, 0.6]]), np.array([2.0, 0]), np.array([0.6, 0.8])
    _expect_neighbors(student, long_and_short, 2, [])
    _expect_neighbors(student, _vectors_with_known_cosines(rng, 8, unit=False), 8, [])


def _analogy_question(
    rng: Generator, lengths: Any = (1, 1, 1)
) -> tuple[tuple[Any, ...], list[int]]:
    """Arguments for `analogy` but k, and the four other words from best to worst.

    a, b and c lie along three axes. Each other word points where one way of combining them does.
    """
    others = np.array([[-1, 1, 1], [-1, 4, 1], [1, -1, 1], [1, 1, -2]])
    vectors = np.vstack([np.diag(lengths), others / np.linalg.norm(others, axis=1)[:, None]])
    places = rng.permutation(7)
    turned = (vectors @ np.linalg.qr(rng.normal(size=(3, 3))).Q)[np.argsort(places)]
    return (turned, *places[:3].tolist()), places[3:].tolist()


def _analogy_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*_analogy_question(rng)[0], k) for k in (1, 2)]


def _all_answers_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*_analogy_question(rng)[0], 4)]


def _random_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.normal(size=(9, 4)), *rng.permutation(9)[:3].tolist(), 3) for _ in range(2)]


@ANALOGY.part("the direction", weight=2, cases=_analogy_cases, outputs=(0,))
def _the_direction(student: Student, rng: Generator) -> None:
    for k in (1, 2):
        args, answers = _analogy_question(rng)
        ids, _ = _ranking(student.analogy(*args, k), k)
        _expect_ids(ids, answers[:k], REVERSED if ids[0] in answers[2:] else None)


@ANALOGY.part(
    "exclusion",
    id="exclusion",
    weight=2,
    cases=_all_answers_cases,
    outputs=(0,),
    after=("the_direction",),
)
def _analogy_exclusion(student: Student, rng: Generator) -> None:
    args, answers = _analogy_question(rng)
    ids, _ = _ranking(student.analogy(*args, 4), 4)
    _expect_ids(ids, answers, NOT_EXCLUDED if set(ids) & set(args[1:]) else None)


@ANALOGY.part(
    "lengths do not count",
    id="lengths_do_not_count",
    weight=1,
    cases=_random_cases,
    after=("exclusion",),
)
def _analogy_lengths(student: Student, rng: Generator) -> None:
    args, answers = _analogy_question(rng, (0.5, 4, 2))
    ids, similarities = _ranking(student.analogy(*args, 3), 3)
    _expect_ids(ids, answers[:3], NOT_UNIT)
    expect_close(similarities, [1, (2 / 3) ** 0.5, -1 / 3], "the similarities", hint=NOT_UNIT)


add_portability_part(COSINE, _cosine_cases)
add_portability_part(NEIGHBORS, _exclusion_cases)
add_portability_part(ANALOGY, _random_cases)
