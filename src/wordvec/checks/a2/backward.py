"""Checks for the network's backward pass, and for the two passes joined."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a2.forward import (
    HISTORY,
    NETWORK,
    SHAPES,
    WEIGHTS,
    H,
    X,
    forward,
    random_network,
)
from wordvec.checks.a2.points import BACKWARD, LOSS
from wordvec.checks.common.gradients import TOLERANCE, numeric_gradient, random_tenths, replace_item
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.softmax_hints import SUM_NOT_MEAN, TWICE
from wordvec.checks.expect import default_hint, expect, expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

TANH_SKIPPED = Hint("tanh-slope-missing", "On the way back through the tanh, multiply by 1 - h².")
TANH_TWICE = Hint("tanh-twice", "`hidden` is already tanh(a), so the slope is 1 - hidden².")
TANH_OF_GRADIENT = Hint(
    "activation-on-gradient",
    "The tanh, or its slope, is applied to the gradient. The slope is taken at the forward value "
    "`hidden`, and the gradient is multiplied by it.",
)
BIAS_TIMES_INPUTS = Hint(
    "bias-times-inputs",
    "A bias is added, not multiplied by anything. Its gradient is the layer's own, summed over the "
    "batch, with no inputs in it.",
)
FROZEN = Hint(
    "no-embedding-gradient",
    "The embeddings are parameters too. Carry the gradient on to x, cut it into n pieces, and add "
    "each piece to its word's row.",
)
LOST_REPEATS = Hint(
    "lost-repeats",
    "Right with distinct words, wrong with repeats: `table[ids] += rows` keeps only one row for "
    "each id. Use `xp.add.at`.",
)
MEAN_AGAIN = Hint("divided-twice", "Sum over the batch: `grad_scores` already holds any 1/B.")

_NAMES = ("embeddings", "hidden_weights", "hidden_bias", "output_weights", "output_bias")

# In the worked network, _GRAD_SCORES leads to these gradients at the hidden layer.
_GRAD_SCORES = np.array([1.0, 2, -1])
_GRAD_HIDDEN, _GRAD_BEFORE_TANH = np.array([-2, -1]), np.array([-1.5, -0.36])


def _backward_batch(rng: Generator, size: int, words: int = 7) -> tuple[Any, ...]:
    """Arguments for `neural_backward`, with weights solved for to give the `hidden` drawn.

    The solution is exact for up to four examples. Larger batches serve only to count lines.
    """
    (embeddings, _, bias, *output_layer), histories = random_network(rng, size, 3, words)
    embeddings = embeddings + rng.uniform(-0.04, 0.04, embeddings.shape)
    inputs = np.array([np.concatenate([embeddings[word] for word in h]) for h in histories])
    hidden = random_tenths(rng, size, 3)
    weights = np.linalg.lstsq(inputs, np.arctanh(hidden) - bias)[0].T
    parameters = (embeddings, weights, bias, *output_layer)
    return parameters, histories, inputs, hidden, random_tenths(rng, size, words)


def _distinct_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_backward_batch(rng, size, words=12) for size in (1, 4)]


def _repeat_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_backward_batch(rng, 1, words=1), _backward_batch(rng, 4, words=3)]


def _backward(student: Student, *args: Any) -> tuple[Any, ...]:
    with default_hint(SHAPES, ValueError):
        return expect_tuple(student.neural_backward(*args), *_NAMES)


def _backward_on_example(student: Student) -> tuple[Any, ...]:
    return _backward(student, NETWORK, HISTORY, X[None], H[None], _GRAD_SCORES[None])


def _expect_sum_of_examples(
    student: Student, args: tuple[Any, ...], item: int, hint: Hint | None = None
) -> None:
    """Check that a batch's gradient is the sum of its single examples' gradients."""
    parameters, *batch = args
    what, size = f"the gradient for {_NAMES[item]}", len(batch[0])
    alone = [_backward(student, parameters, *(x[b : b + 1] for x in batch)) for b in range(size)]
    want = sum(expect_array(one[item], what, parameters[item].shape) for one in alone)
    got = _backward(student, *args)[item]
    what += ", as the sum over single examples,"
    expect_close(got, want, what, {MEAN_AGAIN: want / size}, hint=hint)


@BACKWARD.part("the output layer", weight=3, cases=_distinct_cases, outputs=(3, 4))
def _the_output_layer(student: Student, rng: Generator) -> None:
    *_, weights, bias = _backward_on_example(student)
    want = [[0.5, -0.8], [1, -1.6], [-0.5, 0.8]]
    expect_close(weights, want, "the gradient for output_weights", shape_hint=SHAPES)
    mistakes = {BIAS_TIMES_INPUTS: _GRAD_SCORES * H.sum()}
    expect_close(
        bias, _GRAD_SCORES, "the gradient for output_bias", mistakes, shape_hint=BIAS_TIMES_INPUTS
    )
    for item in (3, 4):
        _expect_sum_of_examples(student, _backward_batch(rng, 4, words=12), item)


@BACKWARD.part("through the tanh", weight=3, cases=_distinct_cases, outputs=(1,))
def _through_the_tanh(student: Student, rng: Generator) -> None:
    got = expect_array(_backward_on_example(student)[1], "the gradient for hidden_weights", (2, 4))
    want = [[-4.5, 1.5, -1.5, -3], [-1.08, 0.36, -0.36, -0.72]]
    mistakes = {
        TANH_SKIPPED: np.outer(_GRAD_HIDDEN, X),
        TANH_TWICE: np.outer(_GRAD_HIDDEN / np.cosh(H) ** 2, X),
    }
    on_gradient = (
        np.tanh(_GRAD_HIDDEN),
        1 - _GRAD_HIDDEN**2,
        1 / np.cosh(_GRAD_HIDDEN) ** 2,
        _GRAD_HIDDEN / np.cosh(_GRAD_HIDDEN) ** 2,
    )
    misapplied = any(np.allclose(got, np.outer(wrong, X)) for wrong in on_gradient)
    hint = TANH_OF_GRADIENT if misapplied else None
    expect_close(got, want, "the gradient for hidden_weights", mistakes, hint=hint)
    _expect_sum_of_examples(student, _backward_batch(rng, 4, words=12), 1)


_AFTER_TANH: dict[str, Any] = {
    "weight": 2,
    "cases": _distinct_cases,
    "after": ("through_the_tanh",),
}


@BACKWARD.part("the hidden bias", outputs=(2,), **_AFTER_TANH)
def _the_hidden_bias(student: Student, rng: Generator) -> None:
    mistakes = {BIAS_TIMES_INPUTS: _GRAD_BEFORE_TANH * X.sum(), TANH_SKIPPED: _GRAD_HIDDEN}
    what = "the gradient for hidden_bias"
    expect_close(
        _backward_on_example(student)[2],
        _GRAD_BEFORE_TANH,
        what,
        mistakes,
        shape_hint=BIAS_TIMES_INPUTS,
    )
    _expect_sum_of_examples(student, _backward_batch(rng, 4, words=12), 2)


@BACKWARD.part("the embeddings", outputs=(0,), **_AFTER_TANH)
def _the_embeddings(student: Student, rng: Generator) -> None:
    want = [[1.14, -2.64], [-1.5, -0.72], [0, 0], [0, 0]]
    mistakes = {FROZEN: np.zeros((4, 2)), TANH_SKIPPED: [[1, -3], [-2, -2], [0, 0], [0, 0]]}
    what = "the gradient for embeddings"
    expect_close(_backward_on_example(student)[0], want, what, mistakes, shape_hint=FROZEN)
    _expect_sum_of_examples(student, _backward_batch(rng, 4, words=12), 0)


@BACKWARD.part(
    "repeated words", weight=2, cases=_repeat_cases, outputs=(0,), after=("the_embeddings",)
)
def _repeated_words(student: Student, rng: Generator) -> None:
    parameters = (np.ones((4, 2)), WEIGHTS, np.arctanh(H) - 2, *NETWORK[3:])
    got = _backward(
        student, parameters, np.array([[3, 3]]), np.ones((1, 4)), H[None], _GRAD_SCORES[None]
    )
    want = [[0, 0], [0, 0], [0, 0], [-0.36, -3.36]]
    expect_close(got[0], want, "the gradient for embeddings", hint=LOST_REPEATS)
    _expect_sum_of_examples(student, _backward_batch(rng, 4, words=3), 0, LOST_REPEATS)


def _expect_numeric_gradients(loss: Any, parameters: tuple[Array, ...], gradients: Any) -> None:
    """Compare `gradients()` with finite differences of `loss`, for each parameter."""

    def with_item(item: int, value: Array) -> Any:
        return loss(replace_item(parameters, item, value))

    slopes = [
        numeric_gradient(partial(with_item, item), value) for item, value in enumerate(parameters)
    ]
    for name, got, want in zip(_NAMES, gradients(), slopes, strict=True):
        expect_close(got, want, f"the gradient for {name}, as the slope of your loss,", **TOLERANCE)


_GRADIENT_PARTS = ("the_output_layer", "the_hidden_bias", "repeated_words")


@BACKWARD.part("the slope of your forward pass", weight=2, after=_GRADIENT_PARTS)
def _the_slope_of_your_forward_pass(student: Student, rng: Generator) -> None:
    parameters, histories = random_network(rng, 3, words=2)
    grad_scores = random_tenths(rng, 3, 2)

    def loss(moved: Any) -> Any:
        scores = expect_array(forward(student, moved, histories)[2], "scores", (3, 2))
        return (scores * grad_scores.astype(scores.dtype)).sum()

    inputs, hidden, _ = forward(student, parameters, histories)
    batch = (histories, inputs, hidden, grad_scores)
    _expect_numeric_gradients(loss, parameters, lambda: _backward(student, parameters, *batch))


def _loss_batch(rng: Generator, size: int) -> tuple[Any, ...]:
    return *random_network(rng, size, words=3), rng.integers(0, 3, size)


def _loss_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [_loss_batch(rng, size) for size in (1, 5)]


def _loss_and_gradients(student: Student, *args: Any) -> tuple[Any, ...]:
    return expect_tuple(student.neural_loss(*args), "loss", "gradients")


@LOSS.part("the loss", weight=2, cases=_loss_cases, outputs=(0,))
def _the_loss(student: Student, _: Generator) -> None:
    loss = _loss_and_gradients(student, NETWORK, HISTORY.repeat(2, axis=0), np.array([1, 2]))[0]
    expect_close(loss, 1.103564, "the loss", {TWICE: 1.064060, SUM_NOT_MEAN: 2.207127})


@LOSS.part("the gradients", weight=2, after=("the_loss",))
def _the_gradients(student: Student, rng: Generator) -> None:
    parameters, *batch = _loss_batch(rng, 3)
    gradients = _loss_and_gradients(student, parameters, *batch)[1]
    expect(isinstance(gradients, tuple | list), "Expected the five gradients as one tuple.")
    _expect_numeric_gradients(
        lambda moved: _loss_and_gradients(student, moved, *batch)[0],
        parameters,
        lambda: expect_tuple(_loss_and_gradients(student, parameters, *batch)[1], *_NAMES),
    )


add_no_loop_part(BACKWARD, _backward_batch)
add_portability_part(BACKWARD, _repeat_cases)
add_portability_part(LOSS, _loss_cases)
