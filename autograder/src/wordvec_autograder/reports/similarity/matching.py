"""Which modules share more than chance explains. docs/copying.md has the method and the figures.

Evidence is counted in bits: 10 bits is a coincidence of one in a thousand. A function is worth no
more than its length allows, and no more than its rarity in the class.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from wordvec_autograder.reports.similarity.fingerprints import Fingerprint, TaskPrint

# These are set by benchmarks/similarity.py, well above what independent solutions reach.
_NEARLY_ALL = 0.93
_MOST, _MANY_UNUSUAL_STEPS = 0.6, 70
_MOST_TASKS = 0.75
_ENOUGH_BITS = 30
_MARGIN_BITS = 8
_BITS_PER_STEP = 0.4
_BITS_PER_USUAL_STEP = 0.1
"""Those of the published solutions are usual: students find them by themselves."""
_BITS_PER_STEP_IN_A_CROWD = 0.35
_BITS_PER_CHARACTER = 0.04
_BITS_PER_WORD = 1

MAX_PARTNERS = 5
"""For one module. A ring of more is still found whole, in linear time and space."""
_SMALLEST_MAJORITY = 8
"""Fewer who share something are a ring, even if they are most of a small class."""

type Numbers = NDArray[np.float64]


class Evidence(Enum):
    WHOLE = "Most of the steps are the same"
    WORDING = "Whole functions are the same, word for word"
    STEPS = "Whole functions have the same steps"
    COMMENTS = "Whole functions have the same comments"


@dataclass(frozen=True)
class Match:
    """Two modules, by their positions."""

    one: int
    other: int
    evidence: Evidence
    share: float
    """Of the longer one's steps, those that both have."""
    tasks: tuple[str, ...]
    """Those that are alike."""


class Matcher:
    def __init__(
        self, current: list[Fingerprint], earlier: list[Fingerprint], published: list[Fingerprint]
    ) -> None:
        """Positions run through the three lists. The first of `published` is the reference."""
        self._prints = prints = [*current, *earlier, *published]
        self._current, self._students = len(current), len(current) + len(earlier)
        self._usual = {step for solution in published for step in solution.steps}
        self._least_steps = _MOST * len(published[0].steps)
        self._tasks = list(dict.fromkeys(t for p in [published[0], *prints] for t in p.tasks))
        self._is_student = np.arange(len(prints)) < self._students

        steps = [frozenset(p.steps) for p in prints]
        self._sizes = np.array([len(own) for own in steps])
        holders = defaultdict(list)
        for position, own in enumerate(steps):
            for step in own:
                holders[step].append(position)
        self._holders = {step: np.array(found) for step, found in holders.items()}
        # Copies of one solution have one vote between them on what is common.
        copies = Counter(steps[: self._students])
        self._votes = np.array([1 / max(1, copies[own]) for own in steps]) * self._is_student
        self._votes[self._sizes == 0] = 0
        self._voters = float(self._votes.sum())
        self._majority = max(_SMALLEST_MAJORITY, self._voters / 2)
        self._keys = {
            kind: np.array([[_key(p.tasks.get(t), kind) for t in self._tasks] for p in prints])
            for kind in (Evidence.WORDING, Evidence.STEPS, Evidence.COMMENTS)
        }
        # The more pairs there are, the greater the coincidence that some pair will show.
        pairs = np.where(self._is_student, self._current * self._students / 2, self._current)
        self._chance = np.log2(np.maximum(pairs, 1))

    def matches(self, one: int, excluded: list[int]) -> Iterator[Match]:
        """Those of a current module: with any published solution, and with its closest partners."""
        if not (steps := self._prints[one].steps):
            return
        share = self._count(steps) / np.maximum(self._sizes, len(steps))
        found = {Evidence.WHOLE: self._whole(one, share)}
        found |= {kind: self._partial(one, kind) for kind in self._keys}
        listed = np.logical_or.reduce([*found.values()])
        listed[[one, *excluded]] = False
        closest = np.argsort(-share, kind="stable")
        closest = closest[listed[closest]]
        # Earlier terms have their own places, or a ring would crowd out its source.
        origin = np.digitize(closest, [self._current, self._students])
        for kind_of_source in range(3):
            for other in closest[origin == kind_of_source][:MAX_PARTNERS].tolist():
                evidence = next(kind for kind in found if found[kind][other])
                tasks = self._alike(one, other, evidence)
                yield Match(one, other, evidence, float(share[other]), tasks)

    def _count(self, steps: list[int]) -> NDArray[np.intp]:
        """How many of these each module has."""
        holders = [np.empty(0, int), *(self._holders[step] for step in steps)]
        return np.bincount(np.concatenate(holders), minlength=len(self._prints))

    def _whole(self, one: int, share: Numbers) -> NDArray[np.bool]:
        """Modules that are the same, or nearly."""
        own = self._prints[one]
        unusual = self._count([step for step in own.steps if step not in self._usual])
        close = (share >= _NEARLY_ALL) | ((share >= _MOST) & (unusual >= _MANY_UNUSUAL_STEPS))
        close[one] = True
        # Short beginnings are alike in any class.
        close &= self._sizes >= self._least_steps
        close &= len(own.tasks) >= _MOST_TASKS * len(self._tasks)
        if np.count_nonzero(close & self._is_student) < 2:
            return close

        everyone = self._votes * (np.arange(len(share)) != one)
        is_ring = self._votes[share >= _MOST].sum() < self._majority
        outsiders = everyone * ~close if is_ring else everyone
        bits = _total(self._rarest_steps(own, outsiders), self._rarest_steps(own, everyone))
        margin = np.where(share >= _NEARLY_ALL, _MARGIN_BITS / 2, _MARGIN_BITS)
        # However many have copied a published solution, each is listed.
        return close & (~self._is_student | (bits >= self._chance + margin))

    def _rarest_steps(self, own: Fingerprint, votes: Numbers) -> Numbers:
        """Bits by module and task. A function's steps go together, so only the rarest counts."""
        bits, voters = np.zeros((len(votes), len(own.tasks))), votes.sum()
        for column, task in zip(bits.T, own.tasks.values(), strict=True):
            for holders in map(self._holders.__getitem__, task.steps):
                rarity = _rarity(votes[holders].sum() - votes[holders], voters)
                column[holders] = np.maximum(column[holders], rarity)
            np.minimum(column, self._count([*task.steps]), out=column)
        return bits

    def _partial(self, one: int, kind: Evidence) -> NDArray[np.bool]:
        """Modules with which it has enough functions in common, in this way."""
        keys, own = self._keys[kind], self._prints[one].tasks
        same = (keys == keys[one]) & (keys[one] != 0)
        # The verdict depends only on which functions are shared, so judge each such set once.
        packed = np.packbits(same, axis=1)
        _, first, kinds = np.unique(
            packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        sets, votes = same[first].astype(float), np.bincount(kinds, self._votes)
        # Whoever has all of a set is in the ring, and does not make it common. Words are seldom
        # the same by chance, so of those it is enough to have most.
        overlap, sizes = sets @ sets.T, sets.sum(axis=1, keepdims=True)
        in_ring = overlap >= (sizes if kind is Evidence.STEPS else _MOST * sizes)
        rings = in_ring * votes
        ring = rings.sum(axis=1, keepdims=True)
        pair = np.minimum(ring, 2)
        in_class = _rarity(votes @ sets - pair, self._voters - pair)
        outside = _rarity(votes @ sets - rings @ sets, self._voters - ring)
        rarities = np.where(ring < self._majority, outside, in_class), in_class

        is_pasted = (kind is Evidence.WORDING) & (same.sum(1) >= _MOST_TASKS * len(self._tasks))
        needed = np.maximum(_ENOUGH_BITS * ~is_pasted, self._chance + _MARGIN_BITS)

        def enough(*rates: float) -> NDArray[np.bool]:
            limits = [self._worth(own.get(task), kind, *rates) for task in self._tasks]
            bits = _total(*(sets * np.minimum(rarity, limits) for rarity in rarities))
            return bits[kinds] >= needed

        # A large class shows for itself which steps come naturally, so length may count for more.
        extra = _BITS_PER_STEP_IN_A_CROWD * self._voters / (self._voters + 100)
        with_students = enough(_BITS_PER_STEP + extra, _BITS_PER_USUAL_STEP)
        with_published = enough(_BITS_PER_STEP + extra, _BITS_PER_USUAL_STEP + extra)
        return np.where(self._is_student, with_students, with_published | is_pasted)

    def _worth(
        self, task: TaskPrint | None, kind: Evidence, rate: float, usual_rate: float
    ) -> float:
        """The most bits that a function of this length can give."""
        if task is None:
            return 0
        if kind is Evidence.COMMENTS:
            return _BITS_PER_WORD * task.comments.length
        usual = len(self._usual.intersection(task.steps))
        bits = usual_rate * usual + rate * (len(task.steps) - usual)
        return bits + (_BITS_PER_CHARACTER * task.wording.length if kind is Evidence.WORDING else 0)

    def _alike(self, one: int, other: int, evidence: Evidence) -> tuple[str, ...]:
        ours, theirs = self._prints[one].tasks, self._prints[other].tasks

        def is_alike(a: TaskPrint, b: TaskPrint) -> bool:
            if evidence is Evidence.WHOLE:
                return 2 * len(a.steps.keys() & b.steps) >= max(len(a.steps), len(b.steps))
            return any(_key(a, kind) == _key(b, kind) != 0 for kind in self._keys)

        both = (task for task in self._tasks if task in ours and task in theirs)
        return tuple(task for task in both if is_alike(ours[task], theirs[task]))


def _key(task: TaskPrint | None, kind: Evidence) -> int:
    """Equal for functions that are the same in this way, and 0 if there is nothing to compare."""
    if task is None:
        return 0
    if kind is Evidence.COMMENTS:
        return task.comments.hash if task.comments.length > 5 else 0  # not "# your code here"
    steps = hash(frozenset(task.steps))
    return hash((steps, task.wording.hash)) if kind is Evidence.WORDING else steps


def _rarity(others: Numbers, out_of: Numbers | float) -> Numbers:
    """In bits. What nobody else has is unlimited, but for rounding in the votes."""
    bits = np.log2(np.maximum(out_of, 1) / np.maximum(others, 1e-9))
    return np.where(others < 1e-6, math.inf, np.maximum(bits, 0))


def _total(apart_from_ring: Numbers, in_whole_class: Numbers) -> Numbers:
    """Sum each row of bits, with one function's taken from the whole class.

    Otherwise those who have any one function would be a ring, outside which nobody has it.
    """
    return apart_from_ring.sum(axis=1) - (apart_from_ring - in_whole_class).max(axis=1)
