"""Checks for the update of some rows, and for a whole training step."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.checks.a3.models import batch, results
from wordvec.checks.a3.points import STEP, UPDATE
from wordvec.checks.common.gradients import random_tenths
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.expect import close, default_hint, expect, expect_array, expect_close
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

NOT_IN_PLACE = Hint(
    "not-in-place",
    "The table is as it was. `table = table - ...` makes a new array, and so does `table[ids]` "
    "on its own: change the caller's with `-=` or `xp.add.at`.",
)
ASCENT = Hint("wrong-sign", "This climbs the loss. Subtract the gradient.")
NO_RATE = Hint("rate-ignored", "Multiply the gradient by `learning_rate`.")
LOST_REPEATS = Hint(
    "lost-repeats",
    "Right with distinct ids, wrong with repeats: `table[ids] -= rows` keeps only one row for "
    "each id. Use `xp.add.at`.",
)
WINDOW_SHAPE = Hint("window-shaped-ids", "For CBOW, `ids` is (B, 2m) and `grad_rows` (B, 2m, d).")
STALE = Hint(
    "updated-too-early",
    "One table moved before the other's gradient was taken. Get both gradients from one call, "
    "and only then change the tables.",
)
WRONG_ROWS = Hint(
    "wrong-rows", "CBOW's gradients belong to the context words, and skip-gram's to the centres."
)
LOSS_BEFORE = Hint("loss-not-returned", "Return the loss that came with the gradients.")

_TABLE_NAMES = ("input_vectors", "output_vectors")


def _update_arguments(rng: Generator, ids: Any) -> tuple[Any, ...]:
    return (
        random_tenths(rng, 9, 3),
        ids,
        random_tenths(rng, *ids.shape, 3),
        int(rng.integers(1, 9)) / 10,
    )


def _distinct_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [
        _update_arguments(rng, rng.permutation(9)[:4]),
        _update_arguments(rng, rng.permutation(8).reshape(4, 2)),
    ]


def _repeat_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_update_arguments(rng, rng.integers(0, 3, shape)) for shape in ((7,), (3, 4))]


def _expect_row_moves(student: Student, cases: list[tuple[Any, ...]]) -> None:
    """Check that each row moved by minus the rate times the sum of its gradients."""
    for table, ids, gradients, rate in cases:
        with default_hint(WINDOW_SHAPE):
            (got,) = student.sgd_update(table, ids, gradients, rate)
        moved = (table - expect_array(got, "the table", table.shape)) / rate
        given = [gradients[ids == word].sum(axis=0) for word in range(len(table))]
        expect_close(moved, given, "each row's move, divided by minus the rate,", atol=1e-5)


@UPDATE.part("distinct rows", weight=3, cases=_distinct_cases)
def _distinct_rows(student: Student, rng: Generator) -> None:
    table, change = np.full((3, 2), 5.0), np.array([[3, 4], [0, 0], [1, 2]])
    (got,) = student.sgd_update(table, np.array([2, 0]), np.array([[2.0, 4], [6, 8]]), 0.5)
    mistakes = {NOT_IN_PLACE: table, ASCENT: table + change, NO_RATE: table - 2 * change}
    expect_close(got, table - change, "the table", mistakes)
    _expect_row_moves(student, _distinct_cases(rng))


@UPDATE.part("repeated rows", weight=3, cases=_repeat_cases, after=("distinct_rows",))
def _repeated_rows(student: Student, rng: Generator) -> None:
    gradients = np.array([[1.0], [2], [3]])
    (got,) = student.sgd_update(np.zeros((3, 1)), np.array([2, 0, 2]), gradients, 0.5)
    expect_close(got, [[-1], [0], [-2]], "the table", hint=LOST_REPEATS)
    _expect_row_moves(student, _repeat_cases(rng))


def _add_step_part(model: str, rows: int) -> None:
    """Add a part that compares a step with the student's own gradients, right or wrong."""

    @STEP.part(model, id=model, weight=2)
    def check(student: Student, rng: Generator) -> None:
        args, rate = batch(rng, 2, full=True), int(rng.integers(3, 9)) / 10
        inputs, outputs, *examples = args
        loss, grad_rows, grad_output = results(student, f"{model}_loss", *args)
        input_move = np.zeros_like(inputs)
        input_move[args[rows]] = expect_array(grad_rows, "grad_rows", (*args[rows].shape, 3))
        output_move = expect_array(grad_output, "grad_output", outputs.shape)
        expect(input_move.any() and output_move.any(), f"{model}_loss gives a gradient of zeros.")

        got = student.train_step(*args, rate, model)
        tables = zip(got, (inputs, outputs), (input_move, output_move), strict=True)
        for item, (after, before, move) in enumerate(tables):
            what = f"{_TABLE_NAMES[item]} after the step"
            touched = (expect_array(after, what, before.shape) != before).any(axis=1)
            hint = None if np.array_equal(touched, move.any(axis=1)) else WRONG_ROWS
            if not hint and not close(after, before - rate * move):
                hint = STALE if _correct_at_tiny_rate(student, args, model, item, move) else None
            mistakes = {NOT_IN_PLACE: before, ASCENT: before + rate * move, NO_RATE: before - move}
            expect_close(after, before - rate * move, what, mistakes, hint=hint)
        got_loss = student.returned(STEP.name, inputs, outputs, *examples, rate, model)
        expect_close(got_loss, expect_array(loss, "the loss", ()), "the loss", hint=LOSS_BEFORE)


def _correct_at_tiny_rate(student: Student, args: Any, model: str, item: int, move: Any) -> bool:
    """Return whether the step is right at a tiny rate, as it is if one table moved early."""
    with student.unrecorded():
        after = student.train_step(*args, 1e-6, model)[item]
    after = expect_array(after, _TABLE_NAMES[item], move.shape)
    return close((args[item] - after) / 1e-6, move, atol=1e-4)


_add_step_part("cbow", 3)
_add_step_part("skipgram", 2)
_MODELS = ("cbow", "skipgram")


def _step_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(*batch(rng, 7), 0.3, model) for model in _MODELS]


@STEP.part("repeated words", cases=_step_cases, after=_MODELS)
def _repeated_words(student: Student, rng: Generator) -> None:
    """Check that repeating every example gives the same step, since the loss is a mean."""
    for model in _MODELS:
        inputs, outputs, *once = batch(rng, 2)
        want = student.train_step(inputs, outputs, *once, 0.5, model)[0]
        got = student.train_step(inputs, outputs, *(x.repeat(2, axis=0) for x in once), 0.5, model)
        what = "input_vectors, as after the same batch given once,"
        expect_close(got[0], expect_array(want, what, inputs.shape), what, hint=LOST_REPEATS)


add_no_loop_part(UPDATE, lambda rng, size: _update_arguments(rng, rng.integers(0, 9, size)))
add_portability_part(UPDATE, _repeat_cases)
add_no_loop_part(STEP, lambda rng, size: (*batch(rng, size), 0.3, "cbow"))
add_portability_part(STEP, _step_cases)
