"""Checks for word probabilities, the loss along a path, and the two models built on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a5.points import CBOW_LOSS, PATH_LOSS, SKIPGRAM_LOSS, WORD_LOG_PROBABILITIES
from wordvec.checks.common.gradients import expect_gradient, replace_item
from wordvec.checks.common.models import OutputSide, Targets, add_model_parts
from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.common.random_trees import random_tree
from wordvec.checks.common.sigmoid_cases import (
    MEAN_LOSS,
    OVERFLOW,
    SigmoidCase,
    draw_sigmoid_case,
    shifted_logs,
)
from wordvec.checks.expect import expect_array, expect_close, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

SIGNS_FLIPPED = Hint("branch-sign", "Left and right have changed places: +1 takes σ(+score).")
SIGNS_UNUSED = Hint("branch-sign", "Every turn is treated as a left turn. Use `signs`.")
SIGNS_OUTSIDE = Hint("branch-sign", "The sign belongs inside: log σ(−s) is not −log σ(s).")
SIGN_DROPPED = Hint(
    "branch-sign",
    "Right for left turns and wrong for right turns. The chain rule brings the sign out of "
    "σ(sign · score) as a factor, and it also stays inside.",
)
PADDING = Hint(
    "padding-not-masked",
    "Right for full paths and wrong for padded ones. A sign of 0 gives log σ(0) = −log 2, not 0: "
    "mask those terms, and give them no gradient.",
)
BY_NODE = Hint("masked-by-node", "Row 0 is a real node. Only a sign of 0 marks padding.")
NO_LOG = Hint("log-missing", "These are the probabilities. The task asks for their logarithms.")


@dataclass(frozen=True)
class Turns:
    """Decisions along paths, with log σ(score) and log σ(−score) at each."""

    signs: Array
    left: Array
    right: Array

    def log_probability(self, signs: Array) -> Array:
        """Return the log probability of each path if it had these signs."""
        return np.select([signs > 0, signs < 0], [self.left, self.right]).sum(axis=-1)

    @property
    def loss(self) -> float:
        return -self.log_probability(self.signs).sum()

    def mistakes(self) -> dict[Hint, Array]:
        padding = np.count_nonzero(self.signs == 0, axis=-1)
        return {
            PADDING: self.log_probability(self.signs) - np.log(2) * padding,
            SIGNS_FLIPPED: self.log_probability(-self.signs),
            SIGNS_UNUSED: self.log_probability(abs(self.signs)),
            SIGNS_OUTSIDE: (self.signs * self.left).sum(axis=-1),
        }


_FULL = np.array([[2, 0], [2, 0], [2, 1], [2, 1]]), np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


def _word_examples(rng: Generator, kind: str) -> Iterator[tuple[tuple[Array, ...], Turns]]:
    for batch, size, dim in ((1, 3, 2), (2, 5, 3), (4, 4, 4), (3, 17, 6)):
        order = rng.permutation(4)
        full = _FULL[0][order], _FULL[1][order]
        nodes, signs = random_tree(rng, size)[1:] if kind == "padded" else full
        case = draw_sigmoid_case(rng, batch, len(nodes) - 1, dim, extreme=kind == "extreme")
        turns = Turns(signs, case.log_yes[:, nodes], case.log_no[:, nodes])
        yield (case.hidden, case.table, nodes, signs.astype(float)), turns


def _word_cases(kind: str, rng: Generator) -> list[tuple[Array, ...]]:
    return [args for args, _ in _word_examples(rng, kind)]


def _check_words(kind: str, hint: Hint | None, student: Student, rng: Generator) -> None:
    for args, turns in _word_examples(rng, kind):
        got, want = student.word_log_probabilities(*args), turns.log_probability(turns.signs)
        mistakes = {NO_LOG: np.exp(want), **turns.mistakes()}
        mistakes[BY_NODE] = turns.log_probability(turns.signs * (args[2] != 0))
        options: dict[str, Any] = {"nan_hint": OVERFLOW} if hint is OVERFLOW else {}
        expect_close(got, want, "the log probabilities", mistakes, hint=hint, **options)


for _id, _name, _kind, _weight, _hint in (
    ("paths_of_one_length", "paths of one length", "full", 5, None),
    ("padding", "padding", "padded", 3, PADDING),
    ("large_scores", "large scores", "extreme", 2, OVERFLOW),
):
    WORD_LOG_PROBABILITIES.part(
        _name,
        id=_id,
        weight=_weight,
        cases=partial(_word_cases, _kind),
        after=("paths_of_one_length",) if _hint else (),
    )(partial(_check_words, _kind, _hint))
add_portability_part(WORD_LOG_PROBABILITIES, lambda rng: _word_cases("padded", rng)[1:2])
add_no_loop_part(
    WORD_LOG_PROBABILITIES,
    lambda rng, n: (rng.normal(size=(n, 2)), rng.normal(size=(3, 2)), _FULL[0], 1.0 * _FULL[1]),
)

GRADIENTS = ("grad_hidden", "grad_path")
RESULTS = ("the loss", *GRADIENTS)


def _path_example(case: SigmoidCase, rows: Array, signs: Array) -> tuple[tuple[Array, ...], Turns]:
    logs = (np.take_along_axis(x, rows, 1) for x in (case.log_yes, case.log_no))
    return (case.hidden, case.table[rows], signs), Turns(signs, *logs)


def _path_examples(rng: Generator, kind: str) -> Iterator[tuple[tuple[Array, ...], Turns]]:
    for batch, depth, dim in ((2, 2, 2), (2, 3, 4), (1, 1, 3), (5, 4, 6)):
        case = draw_sigmoid_case(rng, batch, batch * depth, dim, extreme=kind == "extreme")
        rows = np.arange(batch * depth).reshape(batch, depth)
        signs = (-1.0) ** rng.permutation(rows.size).reshape(rows.shape)
        if kind == "padded":
            signs[np.arange(depth) > np.arange(batch)[:, None]] = 0
        yield _path_example(case, rows, signs)


def _path_cases(kind: str, rng: Generator) -> list[tuple[Array, ...]]:
    return [args for args, _ in _path_examples(rng, kind)]


def _call(student: Student, args: tuple[Array, ...]) -> tuple[Any, ...]:
    return expect_tuple(student.path_loss(*args), *RESULTS)


@PATH_LOSS.part("the loss", weight=4, cases=partial(_path_cases, "full"), outputs=(0,))
def _the_loss(student: Student, rng: Generator) -> None:
    for args, turns in _path_examples(rng, "full"):
        mistakes = {hint: -logs.sum() for hint, logs in turns.mistakes().items()}
        mistakes[MEAN_LOSS] = turns.loss / len(args[0])
        expect_close(_call(student, args)[0], turns.loss, "the loss", mistakes)


def _expect_gradient(
    student: Student,
    rng: Generator,
    paths: tuple[tuple[Array, ...], Turns],
    position: int,
    hint: Hint | None,
) -> None:
    args, turns = paths

    def true_loss(moved: Array) -> float:
        hidden, vectors, signs = replace_item(args, position, moved)
        return Turns(signs, *shifted_logs(turns.left, turns.right, hidden, vectors)).loss

    got = _call(student, args)[position + 1]
    expect_gradient(rng, true_loss, args[position], got, GRADIENTS[position], hint=hint)


def _check_gradient(position: int, student: Student, rng: Generator) -> None:
    for args, turns in _path_examples(rng, "full"):
        for signs, hint in ((abs(args[2]), None), (args[2], SIGN_DROPPED)):
            _expect_gradient(student, rng, (replace_item(args, 2, signs), turns), position, hint)


_GRADIENT_PARTS = ("grad_hidden", "grad_path")
_BASIC_PARTS = ("the_loss", *_GRADIENT_PARTS)

for _position, _id in enumerate(_GRADIENT_PARTS):
    PATH_LOSS.part(
        GRADIENTS[_position],
        id=_id,
        weight=3,
        cases=partial(_path_cases, "full"),
        outputs=(_position + 1,),
    )(partial(_check_gradient, _position))

# The loss and the gradients are judged apart throughout, so that neither costs the other's points.
_LOSS_OPTIONS: dict[str, Any] = {"outputs": (0,), "after": ("the_loss",)}
_GRADIENT_OPTIONS: dict[str, Any] = {"outputs": (1, 2), "after": _GRADIENT_PARTS}
_padded_cases, _extreme_cases = partial(_path_cases, "padded"), partial(_path_cases, "extreme")


@PATH_LOSS.part("the loss with padding", weight=1.5, cases=_padded_cases, **_LOSS_OPTIONS)
def _the_loss_with_padding(student: Student, rng: Generator) -> None:
    for args, turns in _path_examples(rng, "padded"):
        expect_close(_call(student, args)[0], turns.loss, "the loss", hint=PADDING)


@PATH_LOSS.part("the gradients with padding", weight=1.5, cases=_padded_cases, **_GRADIENT_OPTIONS)
def _the_gradients_with_padding(student: Student, rng: Generator) -> None:
    for paths in _path_examples(rng, "padded"):
        for position in (0, 1):
            _expect_gradient(student, rng, paths, position, PADDING)


@PATH_LOSS.part("the loss at large scores", cases=_extreme_cases, **_LOSS_OPTIONS)
def _the_loss_at_large_scores(student: Student, rng: Generator) -> None:
    for args, turns in _path_examples(rng, "extreme"):
        loss = _call(student, args)[0]
        expect_close(loss, turns.loss, "the loss", hint=OVERFLOW, nan_hint=OVERFLOW)


@PATH_LOSS.part("the gradients at large scores", cases=_extreme_cases, **_GRADIENT_OPTIONS)
def _the_gradients_at_large_scores(student: Student, rng: Generator) -> None:
    for args, turns in _path_examples(rng, "extreme"):
        grad_hidden, grad_path = _call(student, args)[1:]
        expect_array(grad_hidden, "grad_hidden", args[0].shape, nan_hint=OVERFLOW)
        grad_path = expect_array(grad_path, "grad_path", args[1].shape, nan_hint=OVERFLOW)
        # So far out, a turn is either learnt or as wrong as can be: its gradient is 0 or ±h.
        wrong = np.less(np.where(turns.signs > 0, turns.left, turns.right), 0)
        want = wrong * np.linalg.norm(args[0], axis=1, keepdims=True)
        sizes = np.linalg.norm(grad_path, axis=2)
        expect_close(sizes, want, "the lengths of grad_path's rows", hint=OVERFLOW, atol=1e-4)


def _random_paths(rng: Generator, n: int) -> tuple[Array, ...]:
    return rng.normal(size=(n, 2)), rng.normal(size=(n, 3, 2)), np.ones((n, 3))


add_portability_part(PATH_LOSS, lambda rng: _padded_cases(rng)[1:2], after_any=_BASIC_PARTS)
add_no_loop_part(PATH_LOSS, _random_paths, after_any=_BASIC_PARTS)


def _draw_targets(rng: Generator, case: SigmoidCase) -> Targets:
    _, nodes, signs = random_tree(rng, len(case.table) + 1)
    words, signs = rng.integers(len(nodes), size=len(case.hidden)), signs.astype(float)
    args, turns = _path_example(case, nodes[words], signs[words])
    return Targets((words, nodes, signs), args[1:], (nodes[words],), turns.loss)


_SIDE = OutputSide("path_loss", ("grad_path",), _draw_targets, fewer_rows=1)

add_model_parts(SKIPGRAM_LOSS, _SIDE, cbow=False)

add_model_parts(CBOW_LOSS, _SIDE, cbow=True)
