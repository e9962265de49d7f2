"""Checks for the network's forward pass."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a2.points import FORWARD
from wordvec.checks.common.gradients import random_tenths
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.expect import default_hint, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

CONCATENATE = Hint(
    "not-concatenated",
    "Lay the n embeddings end to end, oldest first: all of the first word's numbers, then all of "
    "the second's. A sum or a mean would forget the order.",
)
BIAS_OUTSIDE = Hint("bias-outside-tanh", "Add `hidden_bias` before the tanh, not after it.")
NO_BIAS = Hint("bias-missing", "This layer's bias is not added.")
NO_TANH = Hint("no-tanh", "`hidden` is the value after the tanh.")
PROBABILITIES = Hint("softmax-twice", "Return the scores: `cross_entropy` applies the softmax.")
SHAPES = Hint(
    "weights-transposed",
    "With an example in each row, W @ x becomes `inputs @ W.T`. Write the shapes beside each line.",
)

# A network small enough to work through on paper. For the history [1, 0] its input is X, and its
# bias is chosen to make the hidden layer H.
X, H = np.array([3.0, -1, 1, 2]), np.array([0.5, -0.8])
WEIGHTS, _PRODUCT = np.array([[1.0, 0, -1, 2], [0, 2, 1, -1]]), np.array([6, -3])
_BIAS = np.arctanh(H) - _PRODUCT
NETWORK = (
    np.array([[1.0, 2], [3, -1], [0, 1], [2, 2]]),
    WEIGHTS,
    _BIAS,
    np.array([[1.0, 2], [0, -1], [3, 1]]),
    np.array([1.0, 0, -1]),
)
HISTORY, SCORES = np.array([[1, 0]]), np.array([-0.1, 0.8, -0.3])


def random_network(rng: Generator, size: int, n: int = 2, words: int = 7) -> tuple[Any, Array]:
    """Parameters with d = 2 and H = 3, and `size` histories. Ids repeat only if they must."""
    shapes = (words + 1, 2), (3, 2 * n), (3,), (words, 3), (words,)
    histories = np.resize(rng.permutation(words + 1), (size, n))
    return tuple(random_tenths(rng, *shape) for shape in shapes), histories


def _forward_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [random_network(rng, size, n) for size, n in ((1, 1), (5, 3))]


def _unbiased_cases(rng: Generator) -> list[tuple[Any, ...]]:
    """Draw cases with no hidden bias, so that a misplaced bias does not fail the scores too."""
    return [((*p[:2], 0 * p[2], *p[3:]), histories) for p, histories in _forward_cases(rng)]


def forward(student: Student, parameters: Any, histories: Array) -> tuple[Any, ...]:
    with default_hint(SHAPES, ValueError):
        got = student.neural_forward(parameters, histories)
    return expect_tuple(got, "inputs", "hidden", "scores")


@FORWARD.part("the inputs", weight=2, cases=_forward_cases, outputs=(0,))
def _the_inputs(student: Student, rng: Generator) -> None:
    for parameters, histories in (NETWORK, HISTORY), *_forward_cases(rng):
        want = [[x for word in history for x in parameters[0][word]] for history in histories]
        got = forward(student, parameters, histories)[0]
        expect_close(got, want, "inputs", hint=CONCATENATE, shape_hint=CONCATENATE)


@FORWARD.part(
    "the hidden layer", weight=3, cases=_forward_cases, outputs=(1,), after=("the_inputs",)
)
def _the_hidden_layer(student: Student, rng: Generator) -> None:
    mistakes = {
        BIAS_OUTSIDE: [np.tanh(_PRODUCT) + _BIAS],
        NO_BIAS: [np.tanh(_PRODUCT)],
        NO_TANH: [np.arctanh(H)],
    }
    expect_close(forward(student, NETWORK, HISTORY)[1], [H], "hidden", mistakes)
    parameters, histories = random_network(rng, 5, 3)
    together = forward(student, parameters, histories)[1]
    alone = [forward(student, parameters, history[None])[1] for history in histories]
    rows = [expect_array(row, "hidden", (1, 3))[0] for row in alone]
    expect_close(together, rows, "hidden, as each example gives it alone,")


@FORWARD.part("the scores", weight=3, cases=_unbiased_cases, outputs=(2,), after=("the_inputs",))
def _the_scores(student: Student, rng: Generator) -> None:
    weights = np.outer(np.arctanh(H), [0, 0, 1, 0])  # the same h, with no bias
    got = forward(student, (NETWORK[0], weights, 0 * _BIAS, *NETWORK[3:]), HISTORY)[2]
    mistakes = {NO_BIAS: [[-1.1, 0.8, 0.7]], PROBABILITIES: [[0.233736, 0.574897, 0.191367]]}
    expect_close(got, [SCORES], "scores", mistakes)
    for parameters, histories in _unbiased_cases(rng):
        got = forward(student, parameters, histories)[2]
        expect_array(got, "scores", (len(histories), 7))


add_no_loop_part(FORWARD, random_network)
add_portability_part(FORWARD, _forward_cases)
