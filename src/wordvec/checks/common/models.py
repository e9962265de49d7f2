"""The checks of skip-gram and CBOW, for any output side.

Both models pass hidden vectors to an output side, which is a task of its own. Most of a model's
points are for passing the right vectors to the student's own output side, so that a mistake in
that side does not cost points twice. A model that is right by itself passes too.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordvec.backend import Array
from wordvec.checks.common.gradients import (
    expect_gradient_of_student_loss,
    replace_item,
    student_loss_or_nan,
)
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.sigmoid_cases import SigmoidCase, draw_sigmoid_case
from wordvec.checks.expect import close, expect, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import CheckFailed, Hint, Task

TABLES = Hint(
    "tables-swapped",
    "h must come from `input_vectors`, and what it is scored against from the other table.",
)
ROLES = Hint("roles-swapped", "The centre gives h, and the context is the word to predict.")
SUMMED = Hint("context-summed", "h is the sum of the context vectors here. It should be the mean.")
EDGE = Hint(
    "divides-by-2m", "Divide by the number of words present in each window, not by its width."
)
MASK = Hint("mask-ignored", "An empty slot must add nothing to h, and get a gradient of zero.")
FACTOR = Hint(
    "mean-factor-missing",
    "Each context word gets the whole gradient of h. It makes up only its share of the mean.",
)


@dataclass(frozen=True)
class Targets:
    """The words that a batch must predict, as arguments for a model and for its output side."""

    for_model: tuple[Array, ...]
    """The model's last arguments; the first of them holds the true words."""
    for_side: tuple[Array, ...]
    """The output side's arguments after `hidden`."""
    rows: tuple[Array, ...]
    """For each gradient that the output side returns after h's: the table rows it belongs to."""
    loss: float


@dataclass(frozen=True)
class OutputSide:
    """The loss function that a model ends in, such as `negative_loss`."""

    name: str
    gradients: tuple[str, ...]
    """What a model calls the gradients that it passes on from the output side."""
    draw_targets: Callable[[np.random.Generator, SigmoidCase], Targets]
    fewer_rows: int = 0
    """How many rows its table has fewer than there are words."""


@dataclass(frozen=True)
class _Batch:
    args: tuple[Any, ...]
    hidden: Array
    present: Array
    """(B, slots) booleans. Skip-gram has one slot."""
    targets: Targets


def _draw_batch(
    rng: np.random.Generator, side: OutputSide, shape: tuple[int, int, int], short: bool
) -> _Batch:
    """Draw arguments of `shape` = (B, slots, d), so that each example's h is a known one."""
    batch, slots, dim = shape
    size = max(batch * slots, 4)
    case = draw_sigmoid_case(rng, batch, size - side.fewer_rows, dim)
    ids = rng.permutation(size)[: batch * slots].reshape(batch, slots)
    inputs = rng.normal(size=(size, dim))
    present = np.ones((batch, slots), dtype=bool)
    for row, hidden in enumerate(case.hidden):
        if short:
            present[row, rng.permutation(slots)[: (row + 1) % slots]] = False
        words = ids[row, present[row]]
        inputs[words[0]] = len(words) * hidden - inputs[words[1:]].sum(axis=0)
    targets = side.draw_targets(rng, case)
    window = (ids[:, 0],) if slots == 1 else (ids, present)
    return _Batch((inputs, case.table, *window, *targets.for_model), case.hidden, present, targets)


def _results(student: Student, name: str, side: OutputSide, batch: _Batch) -> list[Array]:
    """The model's loss and gradients, with their shapes checked."""
    inputs = "grad_centers" if batch.args[2].ndim == 1 else "grad_contexts"
    names = ("the loss", inputs, *side.gradients)
    got = expect_tuple(student.call(name, *batch.args), *names)
    shapes = [(*ids.shape, batch.hidden.shape[1]) for ids in (batch.args[2], *batch.targets.rows)]
    return list(map(expect_array, got, names, [(), *shapes]))


def _student_output_side(student: Student, side: OutputSide, batch: _Batch) -> list[Array] | None:
    """Call the student's output side on the right h. Return None if its result is unusable."""
    args = (batch.hidden, *batch.targets.for_side)
    dim = batch.hidden.shape[1]
    shapes = [(), batch.hidden.shape, *((*ids.shape, dim) for ids in batch.targets.rows)]
    try:
        got = expect_tuple(student.call(side.name, *args), *map(str, shapes))
        results = [expect_array(x, "", shape) for x, shape in zip(got, shapes, strict=True)]
    except CheckFailed:
        return None
    moved = (
        student_loss_or_nan(student, side.name, replace_item(args, i, 2 * args[i])) for i in (0, 1)
    )
    responds = not any(close(loss, results[0]) for loss in moved)
    return results if responds and all(result.any() for result in results) else None


def _loss_hint(
    student: Student, name: str, side: OutputSide, batch: _Batch, want: float
) -> Hint | None:
    """Find the likely cause of a wrong loss, by calling the model with altered arguments."""
    args, words = batch.args, batch.present.sum(axis=1, keepdims=True)
    got = student_loss_or_nan(student, name, args)
    swapped = (*args[:2], args[3], args[2], *args[4:])
    if args[2].ndim == 1 and close(student_loss_or_nan(student, name, swapped), want):
        return ROLES
    for table in (0, 1):
        if close(
            student_loss_or_nan(student, name, replace_item(args, table, 2 * args[table])), got
        ):
            return TABLES
    if close(student_loss_or_nan(student, name, (args[1], args[0], *args[2:])), want):
        return TABLES
    unused = np.ones((len(args[0]), 1))
    unused[args[2]] = 0
    if not close(student_loss_or_nan(student, name, replace_item(args, 0, args[0] + unused)), got):
        return TABLES
    if args[2].ndim == 1:
        return None
    others = np.where(batch.present, args[2], (args[2] + 1) % len(args[0]))
    if not close(student_loss_or_nan(student, name, replace_item(args, 2, others)), got):
        return MASK
    for hint, scale in ((SUMMED, words), (EDGE, words / batch.present.shape[1])):
        scaled = (scale * batch.hidden, *batch.targets.for_side)
        if close(student_loss_or_nan(student, side.name, scaled), got):
            return hint
    return None


def _expect_matches_output_side(
    student: Student, name: str, side: OutputSide, batch: _Batch, own: list[Array], loss_only: bool
) -> None:
    """Fail unless the model agrees with `own`, the result of the student's output side."""
    loss, grad_inputs, *passed_on = _results(student, name, side, batch)
    source = f"what your {side.name} gives for the right vectors"
    if not close(loss, own[0]):
        message = f"Expected the loss to be {own[0]:.5g}, {source}, got {loss:.5g}."
        raise CheckFailed(message, _loss_hint(student, name, side, batch, float(own[0])))
    if loss_only:
        return
    for got, want, what in zip(passed_on, own[2:], side.gradients, strict=True):
        expect_close(got, want, f"{what} ({source})")
    if grad_inputs.ndim == 2:
        expect_close(grad_inputs, own[1], f"grad_centers ({source})")
        return
    empty = grad_inputs[~batch.present]
    expect_close(empty, np.zeros_like(empty), "the gradients of the empty slots", hint=MASK)
    words = batch.present.sum(axis=1, keepdims=True)
    mistakes = {FACTOR: words * own[1], EDGE: words / batch.present.shape[1] * own[1]}
    what = "the sum of each window's grad_contexts (the gradient of h)"
    expect_close(grad_inputs.sum(axis=1), own[1], what, mistakes)
    for slots, present in zip(grad_inputs, batch.present, strict=True):
        alike = np.allclose(slots[present], slots[present][0])
        expect(alike, "The words of a window have equal shares in h, but unequal gradients.")


def _expect_correct(
    student: Student,
    rng: np.random.Generator,
    name: str,
    side: OutputSide,
    batch: _Batch,
    loss_only: bool = False,
) -> None:
    """Fail unless the model's loss is the true one, and its gradients match that loss."""
    loss, *gradients = _results(student, name, side, batch)
    expect_close(loss, batch.targets.loss, "the loss")
    if loss_only:
        return
    tables = [np.zeros_like(table) for table in batch.args[:2]]
    for i, ids in enumerate((batch.args[2], *batch.targets.rows)):
        np.add.at(tables[min(i, 1)], ids, gradients[i])
    for position, which in enumerate(("first", "second")):
        what = f"the gradients added into the {which} table"
        expect_gradient_of_student_loss(
            student, rng, (name, batch.args), position, tables[position], what
        )


def add_model_parts(task: Task, side: OutputSide, cbow: bool) -> None:
    """Give `task` the parts of a skip-gram loss, or of a CBOW loss, over that output side."""
    shapes = [(2, 2, 2), (3, 4, 5), (1, 6, 3), (4, 4, 4)]
    shapes = shapes if cbow else [(batch, 1, dim) for batch, _, dim in shapes]

    def batches(rng: np.random.Generator, short: bool) -> Iterator[_Batch]:
        return (_draw_batch(rng, side, shape, short) for shape in shapes)

    def cases(rng: np.random.Generator) -> list[tuple[Any, ...]]:
        return [batch.args for batch in batches(rng, cbow)]

    def wiring_check(
        short: bool, loss_only: bool
    ) -> Callable[[Student, np.random.Generator], None]:
        def check(student: Student, rng: np.random.Generator) -> None:
            for batch in batches(rng, short):
                try:
                    _expect_correct(student, rng, task.name, side, batch, loss_only)
                except CheckFailed:
                    with student.unrecorded():
                        own = _student_output_side(student, side, batch)
                    if own is None:
                        raise
                    _expect_matches_output_side(student, task.name, side, batch, own, loss_only)

        return check

    task.part("the loss", id="the_loss", weight=2)(wiring_check(short=False, loss_only=True))
    task.part("the gradients", id="the_gradients", weight=2, after=("the_loss",))(
        wiring_check(short=False, loss_only=False)
    )
    if cbow:
        task.part("short windows", id="short_windows", weight=3, after=("the_loss",))(
            wiring_check(True, loss_only=False)
        )

    @task.part("the whole model", cases=cases, after=tuple(part.id for part in task.parts))
    def the_whole_model(student: Student, rng: np.random.Generator) -> None:
        for batch in batches(rng, cbow):
            _expect_correct(student, rng, task.name, side, batch)

    def repeated(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
        args = _draw_batch(rng, side, shapes[1], cbow).args
        picks = rng.integers(len(args[2]), size=n)
        return tuple(
            x[picks] if len(x) == len(args[2]) and i > 1 else x for i, x in enumerate(args)
        )

    add_portability_part(task, lambda rng: cases(rng)[1:2])
    add_no_loop_part(task, repeated)
