"""Score vectors against people's ratings and on analogies, always with the coverage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordvec.vectors.benchmarks import (
    SIMILARITY_SETS,
    Question,
    analogy_questions,
    similarity_pairs,
)
from wordvec.vectors.pairs import Pair, read_pairs
from wordvec.vectors.student import StudentVectors
from wordvec.vectors.table import Vectors, fold, unit_rows

ANALOGIES = "Google analogies"
CANDIDATES = 300_000  # words that an analogy is asked about and answered from, as in gensim
_SLICE = 4096  # candidates at a time
_STUDENT_STRIDE = 40  # a student's `analogy` takes one question a call, so it gets a sample


class Measure(Enum):
    """What a score's value is."""

    SPEARMAN = auto()
    ACCURACY = auto()


_LABELS = {Measure.SPEARMAN: ("Spearman", ".3f"), Measure.ACCURACY: ("accuracy", ".1%")}


@dataclass(frozen=True)
class Score:
    """The result on one set, and how much of the set it covers."""

    value: float
    """Spearman's correlation, or the share of analogies answered; nan if too little is covered."""
    covered: int
    """The items that were scored: those whose words all have vectors."""
    total: int
    measure: Measure = field(default=Measure.SPEARMAN, repr=False)

    @property
    def coverage(self) -> float:
        return self.covered / self.total


class Evaluation(dict[str, Score]):
    """Scores by the name of the set. It prints as a table."""

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        lines = [f"{'Set':<{width}}  {'Measure':<8}  {'Score':>6}  Coverage"]
        for name, score in self.items():
            measure, layout = _LABELS[score.measure]
            value = "n/a" if np.isnan(score.value) else format(score.value, layout)
            coverage = f"{score.coverage:>4.0%} ({score.covered:,} of {score.total:,})"
            lines.append(f"{name:<{width}}  {measure}  {value:>6}  {coverage}")
        return "\n".join(lines)


def evaluate(
    vectors: Vectors, pairs: Sequence[str | Path] | str | Path = (), analogies: bool = True
) -> Evaluation:
    """Scores on "WordSim-353", "SimLex-999", "Google analogies", and any files of `pairs`."""
    files = [pairs] if isinstance(pairs, str | Path) else pairs
    sets = {name: similarity_pairs(name) for name in SIMILARITY_SETS}
    sets |= {str(file): read_pairs(file) for file in files}
    scores = Evaluation({name: similarity_score(vectors, rated) for name, rated in sets.items()})
    if analogies:
        questions = [question for part in analogy_questions().values() for question in part]
        if isinstance(vectors, StudentVectors):
            name = f"{ANALOGIES}, every {_STUDENT_STRIDE}th"
            scores[name] = _student_analogy_score(vectors, questions[::_STUDENT_STRIDE])
        else:
            scores[ANALOGIES] = analogy_score(vectors, questions)
    return scores


def similarity_score(vectors: Vectors, pairs: Sequence[Pair]) -> Score:
    """Spearman's correlation between the ratings and the cosines. Case is ignored."""
    rows = vectors.folded_index
    known = [
        (vectors.similarity(vectors.words[rows[fold(a)]], vectors.words[rows[fold(b)]]), rating)
        for a, b, rating in pairs
        if fold(a) in rows and fold(b) in rows
    ]
    ranks = [_ranks(column) for column in np.array(known).reshape(-1, 2).T]
    varied = len(known) > 1 and all(np.ptp(column) > 0 for column in ranks)
    return Score(
        float(np.asarray(np.corrcoef(ranks))[0, 1]) if varied else np.nan, len(known), len(pairs)
    )


def analogy_score(vectors: Vectors, questions: Sequence[Question]) -> Score:
    """The share of questions whose best answer, the three given words aside, is the right one."""
    words = vectors.words[:CANDIDATES]
    row_of = cache(lambda word: vectors.folded_index.get(fold(word), len(words)))
    rows = np.array([list(map(row_of, question)) for question in questions]).reshape(-1, 4)
    rows = rows[(rows < len(words)).all(axis=1)]
    if not len(rows):
        return Score(np.nan, 0, len(questions), Measure.ACCURACY)
    # Case is ignored: "King" stands for "king", as a given word and as the answer.
    same = np.array([vectors.folded_index[fold(word)] for word in words])
    answers = same[_best_answers(unit_rows(vectors.table[:CANDIDATES]), rows[:, :3], same)]
    return Score(float(np.mean(answers == rows[:, 3])), len(rows), len(questions), Measure.ACCURACY)


def _student_analogy_score(vectors: Vectors, questions: Sequence[Question]) -> Score:
    """Score analogies with one call of `vectors.analogy` for each question."""
    right = [
        [fold(word) for word, _ in vectors.analogy(a, b, c, 1)] == [fold(answer)]
        for a, b, c, answer in questions
        if all(word in vectors for word in (a, b, c, answer))
    ]
    accuracy = float(np.mean(right)) if right else np.nan
    return Score(accuracy, len(right), len(questions), Measure.ACCURACY)


def _best_answers(
    unit: NDArray[np.float32], given: NDArray[np.intp], same: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each row a, b, c of `given`, the best other word, taking the vocabulary in slices.

    Few words make up the many questions. So each word's cosines are found once, and a
    question's scores are a sum of three rows of them.
    """
    asked, places = np.unique(given, return_inverse=True)
    places = places.reshape(given.shape)
    by_pair: dict[tuple[int, int], list[int]] = defaultdict(list)
    for question, (a, b) in enumerate(zip(places[:, 0], places[:, 1], strict=True)):
        by_pair[a, b].append(question)
    groups = [(*pair, places[group, 2], np.array(group)) for pair, group in by_pair.items()]
    firsts = range(0, len(unit), _SLICE)
    columns = np.zeros((len(firsts), len(given)), np.intp)
    peaks = np.zeros(columns.shape, np.float32)
    for number, first in enumerate(firsts):
        added = unit[asked] @ unit[first : first + _SLICE].T
        taken = -added
        own = np.flatnonzero(np.isin(same[first : first + _SLICE], asked))
        cells = np.searchsorted(asked, same[first + own]), own
        added[cells] = taken[cells] = -np.inf  # a question's own words cannot answer it
        for a, b, c, questions in groups:
            scores = added.take(c, axis=0)
            scores += added[b] + taken[a]
            best = scores.argmax(axis=1)
            columns[number, questions] = first + best
            peaks[number, questions] = scores[np.arange(len(best)), best]
    return columns[peaks.argmax(axis=0), np.arange(len(given))]


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Ranks, with ties sharing their mean. Importing scipy.stats would take longer than scoring."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]
