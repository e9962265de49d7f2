"""Checks for the two models, which join an input side to the output side."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a3.input_side import ragged_mask
from wordvec.checks.a3.output_side import OUTPUT
from wordvec.checks.a3.points import CBOW, SKIPGRAM
from wordvec.checks.common.gradients import TOLERANCE, random_tenths, student_numeric_gradient
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.expect import close, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint, Task

SWAPPED = Hint(
    "tables-swapped",
    "The tables have changed places. The words that predict are looked up in `input_vectors`, and "
    "the words predicted are scored with `output_vectors`.",
)
ROW_SHAPE = Hint(
    "not-per-row", "Return a gradient for each vector looked up, not one for the whole table."
)

_INPUT = np.array([[1.0, 0], [0, 1], [2, -1]])


def batch(rng: Generator, size: int, full: bool = False) -> tuple[Array, ...]:
    """Draw two tables and a batch. Up to a size of 2, no id occurs twice."""
    ids = np.resize(rng.permutation(10), (size, 5))
    mask = np.ones((size, 4), bool) if full else ragged_mask(rng, size + 1)[1:]
    return random_tenths(rng, 10, 3), random_tenths(rng, 10, 3), ids[:, 0], ids[:, 1:], mask


def results(student: Student, name: str, *args: Any) -> tuple[Any, ...]:
    return expect_tuple(student.call(name, *args), "loss", "grad_rows", "grad_output")


def _full_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [batch(rng, size, full=True) for size in (1, 2)]


def _ragged_cases(rng: Generator) -> list[tuple[Any, ...]]:
    *tables, centers, contexts, mask = batch(rng, 6)
    mask[-1] = False
    return [(*tables, centers % 3, contexts % 3, mask)]


def _expect_loss(student: Student, task: Task, examples: tuple[Any, ...], want: float) -> None:
    arrays = tuple(map(np.array, examples))
    swapped = expect_array(results(student, task.name, OUTPUT, _INPUT, *arrays)[0], "the loss", ())
    loss = results(student, task.name, _INPUT, OUTPUT, *arrays)[0]
    expect_close(loss, want, "the loss", hint=SWAPPED if close(swapped, want) else None)


def _expect_numeric_gradients(
    student: Student, task: Task, args: tuple[Any, ...], looked_up: Array
) -> None:
    """Compare the gradients with finite differences. `looked_up` must hold no id twice."""
    rows, table = (
        student_numeric_gradient(student, task.name, args, position) for position in (0, 1)
    )
    _, grad_rows, grad_output = results(student, task.name, *args)
    what = ", as the slope of your loss,"
    expect_close(grad_rows, rows[looked_up], f"grad_rows{what}", shape_hint=ROW_SHAPE, **TOLERANCE)
    expect_close(grad_output, table, f"grad_output{what}", **TOLERANCE)


def _add_parts(task: Task, rows: int, full: tuple[Any, ...], ragged: tuple[Any, ...]) -> None:
    """Add a model's parts to `task`.

    `rows` is the position of the argument that holds the ids looked up. The examples `full` and
    `ragged` are each (centers, contexts, mask, loss).
    """

    @task.part("the loss", weight=3, cases=_full_cases, outputs=(0,))
    def the_loss(student: Student, _: Generator) -> None:
        _expect_loss(student, task, full[:3], full[3])

    @task.part("the gradients", weight=3, cases=_full_cases, after=("the_loss",))
    def the_gradients(student: Student, rng: Generator) -> None:
        args = batch(rng, 2, full=True)
        _expect_numeric_gradients(student, task, args, args[rows])

    @task.part("edges and repeats", weight=2, cases=_ragged_cases, after=("the_gradients",))
    def edges_and_repeats(student: Student, rng: Generator) -> None:
        _expect_loss(student, task, ragged[:3], ragged[3])
        args = batch(rng, 2)
        _expect_numeric_gradients(student, task, args, args[rows])

    add_no_loop_part(task, batch)
    add_portability_part(task, _ragged_cases)


_FULL, _RAGGED = [[True, True]] * 2, [[False, True], [True, True], [False, False]]

# The input vectors [1, 0] and [0, 1] give P = [1, 2, 5] / 8 and [3, 1, 6] / 10. Words 1 and 2
# average to the first of them, and an empty window gives each word 1/3.
_add_parts(
    CBOW,
    3,
    ([0, 2], [[1, 2], [1, 1]], _FULL, -np.log(1 / 8 * 6 / 10) / 2),
    ([0, 0, 2], [[2, 1], [1, 2], [0, 1]], _RAGGED, -np.log(3 / 10 * 1 / 8 * 1 / 3) / 3),
)
_add_parts(
    SKIPGRAM,
    2,
    ([0, 1], [[1, 2], [2, 0]], _FULL, -np.log(2 / 8 * 5 / 8 * 6 / 10 * 3 / 10) / 2),
    ([0, 0, 1], [[1, 2], [1, 1], [0, 2]], _RAGGED, -np.log(5 / 8 * 2 / 8 * 2 / 8) / 3),
)
