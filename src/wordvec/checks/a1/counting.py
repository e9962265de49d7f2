"""Checks for one-hot rows and the two count matrices."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a1.points import COOCCURRENCE, DOCUMENTS, ONE_HOT
from wordvec.checks.common.portability import add_portability_part
from wordvec.checks.common.window_hints import (
    BY_VALUE,
    CENTER_COUNTED,
    CROSSES,
    NEGATIVE_START,
    OFF_THE_END,
    RIGHT_SHORT,
    WRAPS,
)
from wordvec.checks.expect import default_hint, expect, expect_array, expect_close
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

SIZE_FROM_DATA = Hint(
    "size-from-data",
    "Take the shape from the size arguments, not from the ids: the last word may never occur.",
)
TRANSPOSED = Hint("transposed", "Rows and columns are swapped. See the shape in the docstring.")
BINARISED = Hint(
    "counts-stop-at-one",
    "A repeat is counted once. `= 1` overwrites, and `counts[rows, columns] += 1` with index "
    "arrays adds only once for each distinct place. Use `xp.add.at`, or a loop.",
)
TWICE = Hint(
    "counted-twice",
    "Each pair is counted twice. Either look both ways and add to [centre, other] alone, or look "
    "one way and add to both entries.",
)
ONE_SIDED = Hint("one-sided", "Only one side of the centre is counted. The window has two.")
TOO_NARROW = Hint("window-short", "The furthest distance, `window` itself, is left out.")
TOO_WIDE = Hint("window-long", "Words further apart than `window` are counted.")


def _id_cases(rng: Generator) -> Iterator[tuple[Any, ...]]:
    for length, vocab_size in ((3, 5), (9, 4), (1, 2)):
        yield rng.integers(0, vocab_size - 1, length), vocab_size


@ONE_HOT.part("picks rows out of a table", weight=4, cases=_id_cases)
def _picks_rows_out_of_a_table(student: Student, rng: Generator) -> None:
    got = student.one_hot(np.array([2, 0]), 3)
    hint = TRANSPOSED if isinstance(got, np.ndarray) and got.shape == (3, 2) else SIZE_FROM_DATA
    expect_close(got, [[0, 0, 1], [1, 0, 0]], "the rows", shape_hint=hint)
    for ids, vocab_size in _id_cases(rng):
        got = student.one_hot(ids, vocab_size)
        rows = expect_array(got, "the rows", (len(ids), vocab_size), shape_hint=SIZE_FROM_DATA)
        table = rng.normal(size=(vocab_size, vocab_size))
        expect_close(rows @ table, table[ids], "the rows times a table, which is a look-up,")


def _text_with_known_counts(rng: Generator, most: int) -> tuple[tuple[Any, ...], Array]:
    """Draw counts, and a text that has them. The last word and passage are unused."""
    counts = rng.integers(0, most + 1, (rng.integers(5, 8), 4))
    counts[0, 0], counts[-1], counts[:, -1] = most, 0, 0
    texts = [rng.permutation(np.arange(len(counts)).repeat(column)) for column in counts.T]
    passages = np.arange(len(texts)).repeat(counts.sum(axis=0))
    return (np.concatenate(texts), passages, *counts.shape), counts


def _single_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_text_with_known_counts(rng, 1)[0] for _ in range(2)]


def _repeat_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_text_with_known_counts(rng, most)[0] for most in (2, 6)]


@DOCUMENTS.part("words that occur once", weight=3, cases=_single_cases)
def _words_that_occur_once(student: Student, rng: Generator) -> None:
    got = student.word_document_counts(np.array([0, 1, 2, 1]), np.array([0, 0, 1, 1]), 3, 2)
    expect_close(got, [[1, 0], [1, 1], [0, 1]], "the counts", shape_hint=TRANSPOSED)
    text, counts = _text_with_known_counts(rng, 1)
    with default_hint(SIZE_FROM_DATA):
        got = student.word_document_counts(*text)
    expect_close(got, counts, "the counts", shape_hint=SIZE_FROM_DATA)


@DOCUMENTS.part(
    "repeated words",
    id="repeated_words",
    weight=4,
    cases=_repeat_cases,
    after=("words_that_occur_once",),
)
def _repeated_document_words(student: Student, rng: Generator) -> None:
    example = (np.array([0, 1, 0, 2, 1]), np.array([0, 0, 0, 1, 1]), 3, 2)
    for text, counts in (
        (example, np.array([[2, 0], [1, 1], [0, 1]])),
        _text_with_known_counts(rng, 6),
    ):
        got = student.word_document_counts(*text)
        expect_close(got, counts, "the counts", {BINARISED: counts > 0})


def _text(*passages: list[int]) -> tuple[Array, Array]:
    numbers = [number for number, words in enumerate(passages) for _ in words]
    return np.concatenate(passages), np.array(numbers)


def _distinct_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*_text(rng.permutation(7).tolist()), 8, window) for window in (1, 3)]


def _passage_cases(rng: Generator) -> list[tuple[Any, ...]]:
    passages = np.array([0, 2, 3, 7]).repeat(rng.permutation([1, 2, 4, 6]))
    return [(rng.permutation(13), passages, 13, window) for window in (1, 3, 20)]


def _repeated_pair_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.integers(0, 4, 24), np.zeros(24, int), 5, window) for window in (1, 2, 5)]


def _expect_row_sums(student: Student, cases: list[tuple[Any, ...]]) -> None:
    """Check that each word's row sums to the number of neighbours of its positions."""
    for ids, passages, vocab_size, window in cases:
        with default_hint(OFF_THE_END, IndexError):
            got = student.cooccurrence_counts(ids, passages, vocab_size, window)
        counts = expect_array(got, "the counts", (vocab_size,) * 2, shape_hint=SIZE_FROM_DATA)
        expect(np.array_equal(counts, counts.T), "Expected a symmetric matrix.", ONE_SIDED)
        before = np.arange(len(ids)) - np.searchsorted(passages, passages)
        after = np.bincount(passages)[passages] - 1 - before
        seen = np.minimum(before, window) + np.minimum(after, window)
        expect_close(counts.sum(axis=1), np.bincount(ids, seen, vocab_size), "the row sums")


def _counts(student: Student, words: list[int], window: int) -> Array:
    with default_hint(OFF_THE_END, IndexError):
        got = student.cooccurrence_counts(*_text(words), len(words), window)
    return expect_array(got, "the counts", (len(words), len(words)))


@COOCCURRENCE.part("the window", weight=3)
def _the_window(student: Student, rng: Generator) -> None:
    """Check only the middle word's row, which a mistake at the ends does not affect."""
    for words, window in (list(range(7)), 2), (rng.permutation(7).tolist(), 1):
        offsets = np.argsort(words) - 3
        distances = np.abs(offsets)
        want = 1 * (distances <= window) - (distances == 0)
        got = _counts(student, words, window)[words[3]]
        mistakes = {
            TWICE: 2 * want,
            RIGHT_SHORT: want * (offsets < window),
            ONE_SIDED: want * (offsets > 0),
            TOO_NARROW: want * (distances < window),
            TOO_WIDE: want + (distances == window + 1),
        }
        hint = CENTER_COUNTED if got[words[3]] else None
        expect_close(got, want, f"row {words[3]}", mistakes, hint=hint)


@COOCCURRENCE.part("the ends of the text", weight=2, cases=_distinct_cases, after=("the_window",))
def _the_ends_of_the_text(student: Student, rng: Generator) -> None:
    got = _counts(student, [0, 1, 2, 3], 1)
    want = np.eye(4, k=1) + np.eye(4, k=-1)
    hint = WRAPS if got[0, 3] or got[3, 0] else None
    if not hint and np.array_equal(got[2:], want[2:]):
        hint = NEGATIVE_START
    expect_close(got, want, "the counts", hint=hint)
    got = _counts(student, [0, 1, 2, 3], 2)
    want = 1 - np.eye(4) - np.eye(4, k=3) - np.eye(4, k=-3)
    expect_close(got, want, "the counts", hint=NEGATIVE_START if not got[1, 0] else None)
    _expect_row_sums(student, _distinct_cases(rng))


_AFTER_ENDS = ("the_ends_of_the_text",)


@COOCCURRENCE.part("passages", weight=4, cases=_passage_cases, after=_AFTER_ENDS)
def _passages(student: Student, rng: Generator) -> None:
    got = student.cooccurrence_counts(*_text([0, 1], [2, 3]), 4, 2)
    want = [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
    expect_close(got, want, "the counts", hint=CROSSES)
    _expect_row_sums(student, _passage_cases(rng))


@COOCCURRENCE.part(
    "repeated words", id="repeated_words", weight=4, cases=_repeated_pair_cases, after=_AFTER_ENDS
)
def _repeated_pairs(student: Student, rng: Generator) -> None:
    got = student.cooccurrence_counts(*_text([0, 1, 0, 1]), 2, 1)
    expect_close(got, [[0, 3], [3, 0]], "the counts", hint=BINARISED)
    got = student.cooccurrence_counts(*_text([0, 1, 1]), 2, 1)
    expect_close(got, [[0, 1], [1, 2]], "the counts", hint=BY_VALUE)
    _expect_row_sums(student, _repeated_pair_cases(rng))


add_portability_part(ONE_HOT, _id_cases, floats=True)
add_portability_part(DOCUMENTS, _repeat_cases, floats=True)
add_portability_part(COOCCURRENCE, _repeated_pair_cases, weight=2, floats=True)
