"""Checks for the counting models and for perplexity."""

from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.backend import Array
from wordvec.checks.a2.points import BIGRAMS, PERPLEXITY, SEQUENCE, UNIGRAMS
from wordvec.checks.common.portability import add_portability_part
from wordvec.checks.expect import close, default_hint, expect, expect_array, expect_close, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint

NOT_NORMALISED = Hint("not-normalised", "Divide by the number of tokens, so that the sum is 1.")
SIZE_FROM_DATA = Hint(
    "size-from-data", "Take the length from `vocab_size`: the last word may never occur."
)
LOST_REPEATS = Hint(
    "lost-repeats",
    "A repeat is counted once. `counts[ids] += 1` adds only once for each distinct place. Use "
    "`xp.add.at`, or a loop.",
)
NO_START_ROW = Hint("no-start-row", "There are V + 1 rows, the start symbol's last, and V columns.")
DENOMINATOR = Hint(
    "smoothing-denominator",
    "k is added to each of a row's V entries, so the denominator must grow by k V: not by 0, by "
    "k, or by k (V + 1).",
)
IGNORES_K = Hint("k-ignored", "Add the argument `k` to each count, whatever its value.")
BACKWARDS = Hint("pair-reversed", "The row is the earlier word, and the column the later one.")
START_ROW = Hint("start-row", "The last row counts the first word of every sentence.")
CROSSES = Hint(
    "crosses-sentence", "A sentence's first word follows the start symbol, and nothing else."
)
NO_START = Hint(
    "first-word-skipped", "The first word has a probability too: P(w_1 | start), in the last row."
)
NO_LOG = Hint("no-log", "This is the probability. Return its natural logarithm.")
BASE = Hint("log-base", "Use the natural logarithm, and `exp` to undo it.")
UNDERFLOW = Hint(
    "underflow", "A product of many probabilities rounds to 0. Add their logarithms instead."
)
START_COUNTED = Hint(
    "start-symbol-counted", "T counts the words alone. A start symbol is given, not predicted."
)
PAIRS_COUNTED = Hint("first-word-uncounted", "A sentence of n words holds n predictions.")
NO_EXP = Hint("no-exp", "This is the mean loss. Perplexity is its exponential.")
SIGN = Hint("wrong-sign", "The exponent is minus the mean log-probability, so it is positive.")
BY_SENTENCE = Hint(
    "mean-of-sentences",
    "Every token has an equal say. Add up all the log-probabilities, then divide once by all the "
    "tokens; do not average over sentences.",
)

_MODEL = np.array([[0.1, 0.9], [0.4, 0.6], [0.8, 0.2]])


def _sentences(*sentences: list[int]) -> list[Array]:
    return [np.array(sentence) for sentence in sentences]


def _text(rng: Generator, words: int) -> list[Array]:
    return [rng.integers(0, words, length) for length in rng.permutation([1, 2, 7, 16])]


def _model(rng: Generator, words: int) -> Array:
    return rng.dirichlet(np.full(words, 2), words + 1)


def _unigram_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(_text(rng, 4), 6), (_text(rng, 3)[:1], 3)]


@UNIGRAMS.part("shares", weight=4, cases=_unigram_cases)
def _shares(student: Student, rng: Generator) -> None:
    got = student.unigram_probabilities(_sentences([0, 1, 0, 0], [2]), 4)
    counts = np.array([3, 1, 1, 0])
    shares = expect_array(got, "the probabilities", (4,), shape_hint=SIZE_FROM_DATA)
    hint = LOST_REPEATS if shares[0] == shares[1] > 0 else None
    total = shares.sum()
    mistakes = {NOT_NORMALISED: counts / 5 * total} if total else {}
    expect_close(shares, counts / 5, "the probabilities", mistakes, hint=hint)

    counts = rng.integers(1, 6, 7)
    sentences = np.split(rng.permutation(np.arange(7).repeat(counts)), [1, 4])
    for text in sentences, [np.concatenate(sentences)]:
        got = student.unigram_probabilities(text, 7)
        expect_close(got, counts / sum(map(len, text)), "the probabilities")


_TINY_K = 1e-9
"""A k too small to matter, so that a mistake in the smoothing does not cost the counting too."""


def _one_sentence_cases(rng: Generator) -> list[tuple[Any, ...]]:
    words = rng.permutation(5)
    return [([np.append(words, words[0])], 5, _TINY_K)]


def _whole_text_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [([*_text(rng, 3), np.array([0, 1, 2, 0])], 3, _TINY_K)]


def _smoothing_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [([rng.permutation(5)[:4]], 5, k) for k in (2.0, 0.05)]


def _bigrams(student: Student, sentences: list[Array], words: int, k: float) -> Array:
    with default_hint(NO_START_ROW, IndexError):
        got = student.bigram_probabilities(sentences, words, k)
    hints = {"shape_hint": NO_START_ROW, "nan_hint": DENOMINATOR}
    table = expect_array(got, "the probabilities", (words + 1, words), "biuf", **hints)
    sums = table.sum(axis=1)
    message = f"Expected every row to sum to 1, got the sums {show(sums)}."
    expect(close(sums, np.ones(words + 1)), message, DENOMINATOR)
    return table


@BIGRAMS.part("one sentence", id="one_sentence", weight=3, cases=_one_sentence_cases)
def _bigrams_of_one_sentence(student: Student, _: Generator) -> None:
    got, to = _bigrams(student, _sentences([0, 2, 1, 0]), 3, _TINY_K), np.eye(3)
    want = to[[2, 0, 1, 0]]
    mistakes = {
        BACKWARDS: to[[1, 2, 0, 0]],
        START_ROW: np.vstack([want[:3], np.full(3, 1 / 3)]),
        IGNORES_K: (want + 1) / 4,
    }
    expect_close(got, want, "the probabilities", mistakes)


@BIGRAMS.part(
    "a whole text", id="a_whole_text", weight=3, cases=_whole_text_cases, after=("one_sentence",)
)
def _bigrams_of_a_text(student: Student, _: Generator) -> None:
    for sentences, want, hint in (
        (([0, 0], [1, 1]), [[1, 0], [0, 1], [1 / 2, 1 / 2]], CROSSES),
        (([0, 1, 1, 1, 0],), [[0, 1], [1 / 3, 2 / 3], [1, 0]], LOST_REPEATS),
        (([0, 1], [0, 0], [1, 0, 1]), [[1 / 3, 2 / 3], [1, 0], [2 / 3, 1 / 3]], LOST_REPEATS),
    ):
        got = _bigrams(student, _sentences(*sentences), 2, _TINY_K)
        expect_close(got, want, "the probabilities", hint=hint)


@BIGRAMS.part("smoothing", weight=3, cases=_smoothing_cases, after=("one_sentence",))
def _smoothing(student: Student, rng: Generator) -> None:
    got = _bigrams(student, _sentences([0, 2]), 3, 1.0)
    even, first, last = [1 / 3] * 3, [1 / 2, 1 / 4, 1 / 4], [1 / 4, 1 / 4, 1 / 2]
    expect_close(got, [last, even, even, first], "the probabilities")
    for (sentence,), words, k in _smoothing_cases(rng):
        got = _bigrams(student, [sentence], words, k)[sentence[0], sentence[1]]
        expect_close(got, (1 + k) / (1 + 5 * k), "the probability of the first pair")


def _sentence_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.integers(0, 4, length), _model(rng, 4)) for length in (1, 2, 9)]


def _long_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(rng.integers(0, 9, 1500), _model(rng, 9))]


@SEQUENCE.part("short sentences", weight=4, cases=_sentence_cases)
def _short_sentences(student: Student, rng: Generator) -> None:
    got = student.sequence_log_probability(np.array([0, 1, 1]), _MODEL)
    probability = 0.8 * 0.9 * 0.6
    mistakes = {
        NO_START: np.log(0.9 * 0.6),
        NO_LOG: probability,
        BASE: np.log2(probability),
        BACKWARDS: np.log(0.8 * 0.4 * 0.6),
    }
    expect_close(got, np.log(probability), "log(0.8 · 0.9 · 0.6)", mistakes)
    model = _model(rng, 3)
    for length in (1, 2):
        every = [np.array(words) for words in np.ndindex((3,) * length)]
        logs = [student.sequence_log_probability(sentence, model) for sentence in every]
        total = sum(np.exp(expect_array(log, "the log-probability", ())) for log in logs)
        expect_close(total, 1, f"the total probability of all sentences of length {length}")


@SEQUENCE.part("a long sentence", weight=2, cases=_long_cases, after=("short_sentences",))
def _a_long_sentence(student: Student, rng: Generator) -> None:
    with default_hint(UNDERFLOW):
        got = student.sequence_log_probability(rng.integers(0, 4, 1500), np.full((5, 4), 0.25))
    expect_close(got, -1500 * np.log(4), "the log-probability", nan_hint=UNDERFLOW, hint=UNDERFLOW)


def _certain_first_word_cases(rng: Generator) -> list[tuple[Any, ...]]:
    """Draw a sentence whose first word is certain, so that skipping it costs nothing more."""
    sentence, model = rng.integers(0, 4, 6), _model(rng, 4)
    model[-1] = np.where(np.arange(4) == sentence[0], 1, 1e-12)
    return [([sentence], model)]


def _corpus_cases(rng: Generator) -> list[tuple[Any, ...]]:
    return [(_text(rng, words), _model(rng, words)) for words in (3, 6)]


@PERPLEXITY.part("one sentence", id="one_sentence", weight=3, cases=_certain_first_word_cases)
def _perplexity_of_one_sentence(student: Student, _: Generator) -> None:
    model = np.array([[0.5, 0.5], [0.25, 0.75], [1, 1e-12]])
    got = student.perplexity(_sentences([0, 1, 0]), model)
    mistakes = {
        START_COUNTED: 8 ** (1 / 4),
        PAIRS_COUNTED: 8 ** (1 / 2),
        BY_SENTENCE: 8,
        NO_EXP: np.log(2),
        SIGN: 1 / 2,
        BASE: 2 ** np.log(2),
    }
    expect_close(got, 2, "the perplexity", mistakes)


@PERPLEXITY.part(
    "a whole text", id="a_whole_text", weight=2, cases=_corpus_cases, after=("one_sentence",)
)
def _perplexity_of_a_text(student: Student, rng: Generator) -> None:
    got = student.perplexity(_sentences([0, 1, 1], [1]), _MODEL)
    long, short = (0.8 * 0.9 * 0.6) ** (-1 / 3), 1 / 0.2
    averaged = close(got, (long + short) / 2) if isinstance(got, float | np.number) else False
    mistakes = {BY_SENTENCE: (long * short) ** 0.5, NO_START: (0.9 * 0.6) ** (-1 / 4)}
    want = (long**3 * short) ** (1 / 4)
    expect_close(got, want, "the perplexity", mistakes, hint=BY_SENTENCE if averaged else None)
    words = int(rng.integers(5, 12))
    with default_hint(UNDERFLOW):
        got = student.perplexity(_text(rng, words) * 20, np.full((words + 1, words), 1 / words))
    expect_close(got, words, f"the perplexity of guessing among {words}", nan_hint=UNDERFLOW)


add_portability_part(UNIGRAMS, _unigram_cases)
add_portability_part(BIGRAMS, _whole_text_cases)
add_portability_part(SEQUENCE, _sentence_cases)
add_portability_part(PERPLEXITY, _corpus_cases)
