"""Checks for summing repeated rows, the AdaGrad update, and the step that does both."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a6.device import add_gpu_parts
from wordvec.checks.a6.points import ADAGRAD_UPDATE, OUTPUT_STEP, SUM_REPEATED
from wordvec.checks.a6.tiles import GRADIENTS, random_tiles
from wordvec.checks.common.gradients import replace_item
from wordvec.checks.expect import close, expect, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import CheckFailed, Hint

LOST = Hint(
    "lost-repeats",
    "Right when no row is named twice. `sums[slots] += gradients` keeps only one gradient of a "
    "repeated row.",
)
AVERAGED = Hint("repeats-averaged", "This is the mean of a row's gradients. Return their sum.")
COUNT = Hint("count-ignored", "Return `count` rows, even if no slot names the last of them.")
NOT_IN_PLACE = Hint(
    "not-in-place",
    "The array did not change. `table[rows]` is a copy, and `table = ...` only moves the name: "
    "assign to `table[rows]` itself.",
)
NO_MEMORY = Hint("squares-overwritten", "Add to what `squares` holds. It remembers earlier steps.")
MEAN_SQUARE = Hint("mean-of-squares", "Add the sum of the d squares, not their mean.")
STALE = Hint("stale-squares", "Update `squares` first, and divide by the root of the new value.")
NO_ROOT = Hint("root-missing", "Divide by the square root of `squares`.")
UPDATED_FIRST = Hint(
    "updated-before-gradient",
    "grad_hidden was taken with the updated output vectors. Take both gradients first.",
)
SLOTS = Hint("slots-as-rows", "A slot is a place in `rows`. The table's row is rows[slot].")
ONE_UPDATE = Hint(
    "not-summed-first", "Add up all the gradients of a row, then give it a single update."
)


def _known_sums(rng: Generator) -> Iterator[tuple[tuple[Array, Array, int], Array]]:
    """Yield arguments for `sum_repeated`, made by splitting known sums, and those sums."""
    for repeats in ([1, 1, 1], [1, 3], [2, 0, 2, 1], [0, 9, 1, 4, 0, 6]):
        sums = rng.integers(1, 10, (len(repeats), 2)) * np.sign(repeats)[:, None]
        slots = np.repeat(np.arange(len(repeats)), repeats)
        parts = np.vstack([rng.dirichlet(np.ones(n), 2).T for n in repeats if n])
        order = rng.permutation(len(slots))
        yield ((parts * sums[slots])[order], slots[order], len(repeats)), sums


@SUM_REPEATED.part("the sums", weight=10, cases=lambda rng: [args for args, _ in _known_sums(rng)])
def _the_sums(student: Student, rng: Generator) -> None:
    for args, want in _known_sums(rng):
        repeats = np.bincount(args[1])[:, None]
        mistakes = {AVERAGED: want / np.maximum(repeats, 1)}
        hint = LOST if repeats.max() > 1 else None
        expect_close(student.sum_repeated(*args), want, "the sums", mistakes, hint=hint)


@SUM_REPEATED.part("rows that no slot names", weight=2, after=("the_sums",))
def _rows_that_no_slot_names(student: Student, rng: Generator) -> None:
    for (gradients, slots, count), sums in _known_sums(rng):
        got = student.sum_repeated(gradients, slots.astype(np.int32), count + 2)
        expect_close(got, np.pad(sums, ((0, 2), (0, 0))), "the sums", hint=COUNT, shape_hint=COUNT)


add_gpu_parts(SUM_REPEATED, lambda rng, n: (rng.random((2 * n, 2)), rng.integers(n, size=2 * n), n))


def _known_updates(rng: Generator) -> Iterator[tuple[tuple[Any, ...], Array, Array]]:
    """Yield arguments for `adagrad_update`, with the hypotenuses and angles that give its result.

    √squares and ‖g‖ are drawn as the short sides of a right triangle.
    """
    for size, moved, dim in ((3, 2, 2), (4, 4, 4), (2, 1, 3), (20, 7, 5)):
        rows = rng.permutation(size)[:moved]
        long_sides, angles = rng.uniform(0.5, 3, moved), rng.uniform(0.3, 1.2, moved)
        squares, sums = rng.uniform(1, 9, size), rng.normal(size=(moved, dim))
        squares[rows] = (long_sides * np.cos(angles)) ** 2
        sums *= (long_sides * np.sin(angles) / np.linalg.norm(sums, axis=1))[:, None]
        rate = int(rng.integers(2, 9)) / 10
        yield (rng.normal(size=(size, dim)), squares, rows, sums, rate), long_sides, angles


def _update_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [args for args, _, _ in _known_updates(rng)]


def _expect_changed_rows(got: Any, before: Array, what: str, rows: Array) -> Array:
    """Check that an array changed in place, and only in `rows`. Return those rows."""
    after = expect_array(got, what, before.shape)
    expect(not close(after, before), f"Expected {what} to change.", NOT_IN_PLACE)
    others = np.setdiff1d(np.arange(len(before)), rows)
    expect(close(after[others], before[others]), f"Rows of {what} outside `rows` changed.", SLOTS)
    return after[rows]


@ADAGRAD_UPDATE.part("the squares", weight=5, cases=_update_cases, outputs=(1,))
def _the_squares(student: Student, rng: Generator) -> None:
    for args, long_sides, _ in _known_updates(rng):
        _, squares, rows, sums, _ = args
        got = _expect_changed_rows(student.adagrad_update(*args)[1], squares, "squares", rows)
        old, new = squares[rows], long_sides**2
        mistakes = {NO_MEMORY: new - old, MEAN_SQUARE: old + (new - old) / sums.shape[1]}
        expect_close(got, new, "squares[rows]", mistakes)


@ADAGRAD_UPDATE.part("the table", weight=9, cases=_update_cases, outputs=(0,))
def _the_table(student: Student, rng: Generator) -> None:
    for args, long_sides, angles in _known_updates(rng):
        table, _, rows, sums, rate = args
        after = student.adagrad_update(*args)
        moves = _expect_changed_rows(after[0], table, "table", rows) - table[rows]
        downhill = -rate * sums / np.linalg.norm(sums, axis=1, keepdims=True)
        lengths = {STALE: np.tan(angles), NO_ROOT: np.sin(angles) / long_sides}
        mistakes = {hint: downhill * length[:, None] for hint, length in lengths.items()}
        expect_close(moves, downhill * np.sin(angles)[:, None], "the rows' moves", mistakes)


def _update_arguments(rng: Generator, n: int) -> tuple[Any, ...]:
    return rng.random((n + 1, 2)), rng.random(n + 1) + 1, np.arange(n), rng.random((n, 2)), 0.5


add_gpu_parts(ADAGRAD_UPDATE, _update_arguments)


def _step_arguments(rng: Generator, tiles: int) -> tuple[Any, ...]:
    """Arguments whose slots repeat, and never name the last of `rows`."""
    hidden, _, positive, negative = random_tiles(rng, tiles)
    rows, slots = rng.permutation(np.arange(1, 6))[:4], rng.integers(3, size=(tiles, 3))
    slots[0] = 1, 0, 1
    rows[:2] = np.sort(rows[:2])[::-1]
    table, squares = rng.normal(size=(6, 4)), rng.uniform(0.5, 2, 6)
    return hidden, table, squares, rows, slots, positive, negative, int(rng.integers(3, 9)) / 10


def _step_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_step_arguments(rng, tiles) for tiles in (1, 2, 5)]


def _student_gradients(student: Student, args: tuple[Any, ...], columns: Array) -> list[Array]:
    """Call the student's `tile_gradients` with the table rows that `columns` names."""
    inputs = (args[0], args[1][columns], *args[5:7])
    with student.unrecorded():
        got = expect_tuple(student.tile_gradients(*inputs), *GRADIENTS)
        found = [expect_array(got[i], GRADIENTS[i], inputs[i].shape) for i in (0, 1)]
        moving = all(x.any() and not close(x, y) for x, y in zip(found, inputs, strict=False))
        expect(moving, "tile_gradients gives no gradients to compare with.")
    return found


def _columns(args: tuple[Any, ...]) -> Array:
    return np.choose(args[4], args[3])


@OUTPUT_STEP.part("grad_hidden", weight=5)
def _grad_hidden(student: Student, rng: Generator) -> None:
    for args in _step_cases(rng):
        table = expect_array(student.output_step(*args)[0], "output_vectors", args[1].shape)
        got = student.returned("output_step", *args)
        mistakes = {
            SLOTS: _student_gradients(student, args, args[4])[0],
            UPDATED_FIRST: _student_gradients(
                student, replace_item(args, 1, table), _columns(args)
            )[0],
        }
        want = _student_gradients(student, args, _columns(args))[0]
        if close(want, mistakes[SLOTS]):  # or two constants would agree with each other
            raise CheckFailed("tile_gradients gives the same grad_hidden whatever the outputs.")
        expect_close(got, want, "grad_hidden (from your tile_gradients)", mistakes)


@OUTPUT_STEP.part("the update", weight=7, cases=_step_cases)
def _the_update(student: Student, rng: Generator) -> None:
    for args in _step_cases(rng):
        _, table, squares, rows, *_, rate = args
        after = student.output_step(*args)
        moves = _expect_changed_rows(after[0], table, "output_vectors", rows) - table[rows]
        totals = _expect_changed_rows(after[1], squares, "squares", rows)
        gradient = np.zeros_like(table)
        np.add.at(gradient, _columns(args), _student_gradients(student, args, _columns(args))[1])
        growth = np.linalg.norm(gradient[rows], axis=1) ** 2
        expect_close(totals - squares[rows], growth, "the growth of squares[rows]", hint=ONE_UPDATE)
        followed = moves * np.sqrt(abs(totals))[:, None] / -rate
        expect_close(followed, gradient[rows], "the gradients that the rows' moves follow")


add_gpu_parts(OUTPUT_STEP, _step_arguments)
