"""The pairs as the report shows them: function by function, with what matches marked."""

import functools
from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from wordvec_autograder.reports.similarity.fingerprints import TaskPrint, lines_of, numbered
from wordvec_autograder.reports.similarity.modules import Module
from wordvec_autograder.reports.similarity.pairs import Pair
from wordvec_autograder.reports.similarity.steps import Place


class Line(NamedTuple):
    number: int
    text: str
    matches: bool


class Excerpt(NamedTuple):
    file: str
    lines: tuple[Line, ...]


class Row(NamedTuple):
    task: str
    left: tuple[Excerpt, ...]
    right: tuple[Excerpt, ...]


def panels(pairs: list[Pair]) -> dict[tuple[Row, ...], list[Pair]]:
    """Pairs that would look exactly alike, as verbatim copies do, are shown once."""

    @functools.lru_cache(maxsize=8)
    def read(module: Module) -> dict[str, list[str]]:
        return {name: lines_of(source) for name, source in module.read().items()}

    found = defaultdict(list)
    for pair in pairs:
        ours, theirs = (fingerprint.tasks for fingerprint in pair.prints)
        rows = (
            Row(
                task,
                _excerpts(ours[task], theirs[task], read(pair.one)),
                _excerpts(theirs[task], ours[task], read(pair.other)),
            )
            for task in dict.fromkeys([*pair.tasks, *ours])  # those that are alike come first
            if task in theirs
        )
        found[tuple(rows)].append(pair)
    return found


def _excerpts(own: TaskPrint, other: TaskPrint, files: dict[str, list[str]]) -> tuple[Excerpt, ...]:
    """A statement is marked if the other function has at least half of its steps."""
    balance = Counter[Place]()
    for step, place in own.steps.items():
        balance[place] += 1 if step in other.steps else -1
    shared = [place for place, lead in balance.items() if lead >= 0]

    def matches(file: str, number: int, text: str) -> bool:
        if own.wording == other.wording or ("#" in text and own.comments == other.comments):
            return True
        return any(file == p.file and p.first <= number <= p.last for p in shared)

    return tuple(
        Excerpt(file, tuple(Line(n, text, matches(file, n, text)) for _, n, text in lines))
        for file, lines in groupby(numbered(own.places, files), key=lambda line: line[0])
    )
