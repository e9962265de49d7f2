"""Checks for CBOW's input side on tiles, and its gradient."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a6.device import add_gpu_parts
from wordvec.checks.a6.points import CBOW_GRADIENTS, CBOW_HIDDEN
from wordvec.checks.common.models import FACTOR
from wordvec.checks.expect import expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

SUMMED = Hint("context-summed", "The band is used as it is. Scale each centre's row to sum to 1.")
WIDTH = Hint("divides-by-2m", "Divide by the sum of the centre's weights, not by a count of words.")
AXIS = Hint("wrong-axis", "It is each centre's weights that must sum to 1: the last axis.")
FLOOR = Hint(
    "total-floored",
    "Right when a centre's weights add up to 1 or more. Replace only a total of 0, not every "
    "total below 1.",
)
EMPTY = Hint("empty-window", "A centre with no context has a total of 0. Do not divide by it.")


class MeanCase(NamedTuple):
    """A band and inputs, with the hidden vectors and shares that they are known to give."""

    band: Array
    inputs: Array
    hidden: Array
    shares: Array


def _mean_cases(rng: Generator, totals: tuple[float, ...] = (1.5, 2, 3)) -> Iterator[MeanCase]:
    for tiles, centers, words, dim in ((1, 2, 3, 2), (2, 3, 3, 3), (3, 4, 8, 5)):
        shares = rng.dirichlet(np.ones(words), (tiles, centers)) / 4 + np.eye(centers, words) * 0.75
        hidden = rng.normal(size=(tiles, centers, dim))
        sizes = np.resize(totals, (tiles, centers, 1))
        inputs = np.linalg.pinv(shares) @ hidden
        yield MeanCase(shares * sizes, inputs, hidden * (sizes > 0), shares * (sizes > 0))


def _add_part(
    part_id: str, name: str, totals: tuple[float, ...], weight: int, hint: Hint | None
) -> None:
    @CBOW_HIDDEN.part(
        name,
        id=part_id,
        weight=weight,
        cases=lambda rng: [case[:2] for case in _mean_cases(rng, totals)],
        after=("the_means",) if hint else (),
    )
    def check(student: Student, rng: Generator) -> None:
        for band, inputs, hidden, shares in _mean_cases(rng, totals):
            got = expect_tuple(student.cbow_hidden(band, inputs), "hidden", "shares")
            mistakes = {
                SUMMED: band,
                WIDTH: band / band.shape[2],
                AXIS: band / band.sum(1)[:, None],
            }
            expect_close(
                got[1], shares, "shares", {} if hint else mistakes, hint=hint, nan_hint=EMPTY
            )
            sums = {SUMMED: hidden * band.sum(axis=2, keepdims=True)}
            expect_close(
                got[0], hidden, "hidden", {} if hint else sums, hint=hint, nan_hint=EMPTY, atol=1e-5
            )


_add_part("the_means", "the means", (1.5, 2, 3), 8, None)
_add_part("light_windows", "light windows", (0.2, 0.5, 2), 2, FLOOR)
_add_part("empty_windows", "empty windows", (2, 0, 1), 2, EMPTY)
add_gpu_parts(CBOW_HIDDEN, lambda rng, n: (rng.random((n, 2, 4)), rng.random((n, 4, 3))))


def _backward_cases(rng: Generator) -> list[tuple[Array, Array]]:
    return [(case.shares, rng.normal(size=case.hidden.shape)) for case in _mean_cases(rng)]


@CBOW_GRADIENTS.part("the gradient", weight=12, cases=_backward_cases)
def _the_gradient(student: Student, rng: Generator) -> None:
    shares, grad_hidden = np.array([[[0.75, 0.25], [0, 1]]]), np.array([[[4.0, 8], [1, 1]]])
    got = student.cbow_gradients(shares, grad_hidden)
    expect_close(got, [[[3, 6], [2, 3]]], "the gradient", {FACTOR: [[[4, 8], [5, 9]]]})
    # Moving the inputs moves the hidden vectors, and the loss must change alike by either account.
    for _, inputs, hidden, shares in _mean_cases(rng):
        grad_hidden = rng.normal(size=hidden.shape)
        got = expect_array(student.cbow_gradients(shares, grad_hidden), "the result", inputs.shape)
        what = "the loss's slope when all the inputs grow alike"
        expect_close(np.vdot(got, inputs), np.vdot(grad_hidden, hidden), what, atol=1e-5)


add_gpu_parts(CBOW_GRADIENTS, lambda rng, n: (rng.random((n, 2, 4)), rng.random((n, 2, 3))))
