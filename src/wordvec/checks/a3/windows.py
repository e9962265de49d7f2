"""Checks for context windows. Each part adds one difficulty to the one before."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a3.points import WINDOWS
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.window_hints import (
    BY_VALUE,
    CENTER_COUNTED,
    CROSSES,
    NEGATIVE_START,
    OFF_THE_END,
    RIGHT_SHORT,
    WRAPS,
)
from wordvec.checks.expect import default_hint, expect, expect_array, expect_tuple, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

ORDER = Hint("slot-order", "The slots run from offset -m to +m, as the words stand in the text.")
BATCH_ONLY = Hint(
    "pairs-lost-between-batches",
    "`positions` only says where the centres are. Their neighbours come from the whole text, "
    "whether or not they are in this batch.",
)
CLAMPED = Hint("edge-repeated", "Clipping a position repeats the edge word. Mask that slot out.")
EDGE_LOST = Hint("edge-word-lost", "Positions 0 and T - 1 are inside the text: check `<` and `<=`.")
PADDING = Hint(
    "padding-not-zero", "Put 0 in each empty slot, so that the result is the same for all."
)

NIL: Any = None
"""An empty slot."""


def _windows(student: Student, *args: Any) -> tuple[Array, Array]:
    positions, window = args[2:]
    contexts, mask = expect_tuple(student.context_windows(*args), "contexts", "mask")
    shape = (len(positions), 2 * window)
    width = contexts.shape[-1:] if isinstance(contexts, np.ndarray) else ()
    hints: dict[Any, Hint] = {(2 * window + 1,): CENTER_COUNTED, (2 * window - 1,): RIGHT_SHORT}
    options: dict[str, Any] = {"shape_hint": hints[width]} if width in hints else {}
    contexts = expect_array(contexts, "contexts", shape, "iu", **options)
    return contexts, expect_array(mask, "mask", shape, "b")


def _expect_slots(
    student: Student,
    text: tuple[list[int], list[int]],
    positions: list[int],
    want: list[list[int | None]],
    hint: Hint | None,
    *mistakes: tuple[Hint, list[list[int | None]]],
) -> None:
    with default_hint(OFF_THE_END, IndexError):
        contexts, mask = _windows(student, *map(np.array, (*text, positions)), len(want[0]) // 2)
    got = np.where(mask, contexts, NIL).tolist()
    cause = next((cause for cause, wrong in mistakes if wrong == got), hint)
    message = f"Expected the words {show(want)}, got {show(got)}. None is a slot masked out."
    expect(got == want, message, cause)
    expect(not contexts[~mask].any(), f"Expected 0 in empty slots, got {show(contexts)}.", PADDING)


def _middle_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.permutation(12), np.zeros(12, int), np.arange(3, 9), m) for m in (1, 2)]


def _edge_cases(rng: Generator) -> list[tuple[Any, ...]]:
    sizes = (5, 1), (5, 3), (5, 7), (1, 2)
    return [(1 + rng.permutation(n), np.zeros(n, int), np.arange(n), m) for n, m in sizes]


def _passage_text(rng: Generator) -> tuple[Array, Array]:
    return 1 + rng.permutation(13), np.array([1, 2, 5, 6]).repeat(rng.permutation([1, 2, 4, 6]))


def _passage_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*_passage_text(rng), rng.permutation(13), m) for m in (1, 3)]


def _repeat_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.integers(0, 2, 12), np.zeros(12, int), np.arange(3, 9), 2)]


def _batch(rng: Generator, size: int) -> tuple[Any, ...]:
    return rng.permutation(100), np.arange(100) // 7, rng.integers(0, 100, size), 2


def _expect_symmetric_pairs(student: Student, cases: list[tuple[Any, ...]]) -> None:
    """Check that each pair is seen from both ends when every position is in the batch."""
    for ids, passages, positions, window in cases:
        contexts, mask = _windows(student, ids, passages, positions, window)
        for distance in range(1, window + 1):
            left, right = window - distance, window + distance - 1
            back = zip(contexts[mask[:, left], left], ids[positions][mask[:, left]], strict=True)
            on = zip(ids[positions][mask[:, right]], contexts[mask[:, right], right], strict=True)
            pairs, number = set(on), int(np.maximum(np.bincount(passages) - distance, 0).sum())
            message = f"Expected {number} pairs at distance {distance}, each seen from both ends."
            expect(pairs == set(back) and len(pairs) == number, message)


_TEXT = [4, 5, 6, 7, 8, 9], [0] * 6


@WINDOWS.part("the middle of a text", weight=3, cases=_middle_cases)
def _the_middle_of_a_text(student: Student, _: Generator) -> None:
    text = [3, 4, 5, 6, 7, 8, 9, 2], [0] * 8
    _expect_slots(
        student,
        text,
        [4, 3],
        [[5, 6, 8, 9], [4, 5, 7, 8]],
        None,
        (RIGHT_SHORT, [[5, 6, 8, NIL], [4, 5, 7, NIL]]),
        (CENTER_COUNTED, [[5, 6, 7, 8], [4, 5, 6, 7]]),
        (ORDER, [[6, 5, 8, 9], [5, 4, 7, 8]]),
        (ORDER, [[9, 8, 6, 5], [8, 7, 5, 4]]),
        (BATCH_ONLY, [[NIL, 6, NIL, NIL], [NIL, NIL, 7, NIL]]),
        (BATCH_ONLY, [[NIL, NIL, 6, NIL], [NIL, 7, NIL, NIL]]),
    )
    _expect_slots(student, text, [2, 5, 2], [[4, 6], [7, 9], [4, 6]], None)


@WINDOWS.part("the ends of the text", weight=3, cases=_edge_cases, after=("the_middle_of_a_text",))
def _the_ends_of_the_text(student: Student, rng: Generator) -> None:
    _expect_slots(
        student,
        _TEXT,
        [1],
        [[NIL, 4, 6, 7]],
        None,
        (WRAPS, [[9, 4, 6, 7]]),
        (CLAMPED, [[4, 4, 6, 7]]),
        (NEGATIVE_START, [[NIL, NIL, 6, 7]] if _loses_left_only(student) else []),
        (EDGE_LOST, [[NIL, NIL, 6, 7]]),
    )
    mistakes: list[Any] = [
        (WRAPS, [[6, 7, 9, 4]]),
        (CLAMPED, [[6, 7, 9, 9]]),
        (EDGE_LOST, [[6, 7, NIL, NIL]]),
    ]
    _expect_slots(student, _TEXT, [4], [[6, 7, 9, NIL]], None, *mistakes)
    with default_hint(OFF_THE_END, IndexError):
        _expect_symmetric_pairs(student, _edge_cases(rng))


def _loses_left_only(student: Student) -> bool:
    """Whether the first word is seen by a window that just fits, unlike one that overhangs."""
    return bool(_windows(student, *map(np.array, (*_TEXT, [2])), 2)[1].all())


@WINDOWS.part("passages", weight=3, cases=_passage_cases, after=("the_ends_of_the_text",))
def _passages(student: Student, rng: Generator) -> None:
    text = _TEXT[0], [0, 0, 0, 1, 1, 2]
    _expect_slots(student, text, [2, 3], [[4, 5, NIL, NIL], [NIL, NIL, 8, NIL]], CROSSES)
    _expect_symmetric_pairs(student, _passage_cases(rng))


@WINDOWS.part("repeated words", weight=2, cases=_repeat_cases, after=("the_middle_of_a_text",))
def _repeated_words(student: Student, _: Generator) -> None:
    _expect_slots(student, ([1, 7, 7, 7, 2], [0] * 5), [2], [[7, 7]], BY_VALUE)
    zero_is_a_word = Hint("zero-is-a-word", "0 is also a real id. Build the mask from positions.")
    _expect_slots(student, ([1, 0, 7, 0, 2], [0] * 5), [2], [[0, 0]], zero_is_a_word)


add_no_loop_part(WINDOWS, _batch, weight=2)
add_portability_part(WINDOWS, _middle_cases)
