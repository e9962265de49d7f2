"""Checks for the loss of a batch of tiles, and its gradients."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a6.device import add_gpu_parts
from wordvec.checks.a6.points import TILE_GRADIENTS, TILE_LOSS
from wordvec.checks.common.gradients import expect_gradient_of_student_loss
from wordvec.checks.common.sigmoid_cases import OVERFLOW, draw_sigmoid_case
from wordvec.checks.expect import expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

SWAPPED = Hint("labels-swapped", "`positive` goes with σ(s), and `negative` with σ(−s).")
NOISE_SIGN = Hint("noise-sign", "The term of `negative` is −log σ(−s), with the minus inside.")
MEAN = Hint("mean-not-sum", "This is a mean. The task asks for the sum over tiles and scores.")
UNWEIGHTED = Hint(
    "weights-as-labels",
    "Right when each score has one weight of 1 and one of 0. But both may be 0, and both may be "
    "any size: differentiate each term with its own weight.",
)


def _tiles(
    rng: Generator, labels: bool = False, extreme: bool = False
) -> Iterator[tuple[tuple[Array, ...], Array, Array]]:
    """Arguments, with log σ(s) and log σ(−s). With `labels`, every score is a plain yes or no."""
    for tiles, rows, columns, dim in ((2, 1, 2, 2), (2, 2, 3, 4), (1, 3, 3, 3), (4, 4, 7, 5)):
        tile_cases = [draw_sigmoid_case(rng, rows, columns, dim, extreme) for _ in range(tiles)]
        hidden, outputs, yes, no = (
            np.stack([getattr(case, name) for case in tile_cases])
            for name in ("hidden", "table", "log_yes", "log_no")
        )
        positive, negative = rng.integers(1, 8, (2, *yes.shape)) / 4
        kinds = rng.permutation(yes.size).reshape(yes.shape) % 4
        positive, negative = positive * (kinds % 2), negative * (kinds // 2)
        if labels:
            positive, negative = 1.0 * (kinds % 2), 1.0 - kinds % 2
        yield (hidden, outputs, positive, negative), yes, no


def _cases(rng: Generator, **kind: bool) -> list[tuple[Array, ...]]:
    return [args for args, _, _ in _tiles(rng, **kind)]


def random_tiles(rng: Generator, n: int) -> tuple[Array, ...]:
    return tuple(rng.random(shape) for shape in ((n, 2, 4), (n, 3, 4), (n, 2, 3), (n, 2, 3)))


@TILE_LOSS.part("the loss", weight=9, cases=_cases)
def _the_loss(student: Student, rng: Generator) -> None:
    for args, yes, no in _tiles(rng):
        positive, negative = args[2:]
        want = -float(np.vdot(positive, yes)) - np.vdot(negative, no)
        got = expect_array(student.tile_loss(*args), "the loss", ())
        mistakes = {
            SWAPPED: -float(np.vdot(positive, no)) - np.vdot(negative, yes),
            NOISE_SIGN: -float(np.vdot(positive + negative, yes)),
        }
        counts = (len(yes), yes[..., 0].size, yes.size, (positive + negative).sum())
        hint = MEAN if np.isclose(got * np.array(counts), want).any() else None
        expect_close(got, want, "the loss", mistakes, hint=hint)


@TILE_LOSS.part(
    "large scores",
    id="large_scores",
    weight=3,
    cases=partial(_cases, extreme=True),
    after=("the_loss",),
)
def _tile_loss_large_scores(student: Student, rng: Generator) -> None:
    for args, yes, no in _tiles(rng, extreme=True):
        want = -float(np.vdot(args[2], yes)) - np.vdot(args[3], no)
        expect_close(student.tile_loss(*args), want, "the loss", hint=OVERFLOW, nan_hint=OVERFLOW)


add_gpu_parts(TILE_LOSS, random_tiles)

GRADIENTS = ("grad_hidden", "grad_outputs")


def _check_gradient(position: int, student: Student, rng: Generator) -> None:
    for labels, hint in ((True, None), (False, UNWEIGHTED)):
        for args in _cases(rng, labels=labels):
            got = expect_tuple(student.tile_gradients(*args), *GRADIENTS)[position]
            call = ("tile_loss", args)
            expect_gradient_of_student_loss(
                student, rng, call, position, got, GRADIENTS[position], hint=hint
            )


_GRADIENT_PARTS = ("grad_hidden", "grad_outputs")

for _position, _id in enumerate(_GRADIENT_PARTS):
    TILE_GRADIENTS.part(GRADIENTS[_position], id=_id, weight=8, cases=_cases, outputs=(_position,))(
        partial(_check_gradient, _position)
    )


@TILE_GRADIENTS.part(
    "large scores",
    id="large_scores",
    weight=4,
    cases=partial(_cases, extreme=True),
    after=_GRADIENT_PARTS,
)
def _tile_gradients_large_scores(student: Student, rng: Generator) -> None:
    for args, yes, _ in _tiles(rng, extreme=True):
        got = expect_tuple(student.tile_gradients(*args), *GRADIENTS)
        expect_array(got[0], GRADIENTS[0], args[0].shape, nan_hint=OVERFLOW)
        grad_outputs = expect_array(got[1], GRADIENTS[1], args[1].shape, nan_hint=OVERFLOW)
        # So far out, a score pulls with its whole weight if it is wrong, and else not at all.
        # A tile's hidden vectors are at right angles, so their pulls add up by Pythagoras.
        pulls = np.where(yes < 0, args[2], args[3]) * np.linalg.norm(args[0], axis=2)[..., None]
        sizes, want = np.linalg.norm(grad_outputs, axis=2), np.linalg.norm(pulls, axis=1)
        expect_close(sizes, want, "the lengths of grad_outputs' rows", hint=OVERFLOW, atol=1e-4)


add_gpu_parts(TILE_GRADIENTS, random_tiles)
