"""Which marks count, and what each is worth with today's points and rubric.

A mark counts only for the answer, or the code, that it was given to. If its question or task has
been reweighed since, it keeps its share: 3 of 4 becomes 6 of 8.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from msgspec import structs

from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import Facts, Mark, Result, RubricItem
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.resubmissions import CountedWork, code_digest
from wordvec_autograder.gradebook.rubrics import recorded_items
from wordvec_autograder.gradebook.spec import AssignmentSpec, points_so_far
from wordvec_autograder.gradebook.student import Student


@dataclass(frozen=True)
class CellMark:
    """The mark that a marker is shown for one question or task.

    The `points` of each mark here are all that it is worth today, with its rubric items.
    """

    mark: Mark
    others: tuple[Mark, ...]
    """The cell's other marks. A new one replaces them all."""
    doubt: Reason | None = None
    """Why it does not count, if it does not."""
    standing: tuple[Mark, ...] = ()
    """Those for this work that no later one has replaced."""
    items: tuple[RubricItem, ...] = ()
    """Those that `mark` has ticked."""
    typed: float | None = None
    """The points that `mark` has beside its items."""


class ClassMarks:
    def __init__(self, facts: Facts, spec: AssignmentSpec, students: Sequence[Student]) -> None:
        self._spec = spec
        self._weights = points_so_far(facts)
        self._items = recorded_items(facts, spec)
        self._sent = Counter(a.sender for a in {a for s in students for a in s.attempts})
        self._marks, self._results = defaultdict(list), defaultdict(list)
        for mark in facts.of(Mark):
            self._marks[mark.sender].append(mark)
        for result in facts.of(Result):
            self._results[result.code].append(result)

    def of(
        self, student: Student, work: CountedWork, points: dict[str, float]
    ) -> dict[str, CellMark]:
        """By question or task. `points` are the automatic ones."""
        theirs = Counter(attempt.sender for attempt in student.attempts)
        # Some work of these senders is another student's, and so are the marks for it.
        shared = {sender for sender in theirs if theirs[sender] < self._sent[sender]}
        by_cell = defaultdict(list)
        for mark in sorted((m for s in theirs for m in self._marks[s]), key=lambda m: m.number):
            by_cell[mark.cell].append(mark)
        shown = {}
        for name in filter(by_cell.__contains__, self._spec.points if work.used else ()):
            scales = self.scales(name, work, points)
            if marks := [m for m in by_cell[name] if m.sender not in shared or m.subject in scales]:
                shown[name] = self._cell_mark(marks, scales)
        return shown

    def scales(self, name: str, work: CountedWork, points: dict[str, float]) -> dict[str, float]:
        """The subjects that this work has had, today's first, each with its factor to today."""
        most = self._spec.points[name]
        found = {_subject(self._spec, name, work, most, points.get(name)): 1.0}
        for then in self._weights[name] - {most, 0}:
            earned = (result.points.get(name) for result in self._results[work.code])
            for old in {None, *earned} if name in self._spec.tasks else {None}:
                if _is_same_share(old, then, points.get(name), most):
                    found[_subject(self._spec, name, work, then, old)] = most / then
        return found

    def versions(self, student: Student, name: str) -> dict[str, Version]:
        """Each subject that a question or task of theirs can have had, with what it showed."""
        return dict(self._versions(student, name))

    def _versions(self, student: Student, name: str) -> Iterator[tuple[str, Version]]:
        uploads = [attempt.upload for attempt in student.attempts]
        if name in self._spec.tasks:
            modules = {"", *(module for upload in uploads for module in upload.modules.values())}
            for module, upload in product(modules, uploads):
                code = code_digest(module, upload.helpers if module else {})
                earned = {None, *(result.points.get(name) for result in self._results[code])}
                for most, points in product(self._weights[name], earned):
                    yield _task_subject(code, most, points), Version(module, (), most)
            return
        texts = {"", *(text for u in uploads for text in (u.answers.get(name, ""), u.loose_text))}
        documents = {(), *(tuple(sorted(upload.documents.values())) for upload in uploads)}
        for text, files, most in product(texts, documents, self._weights[name]):
            yield _answer_subject(text, most, files), Version(text, files, most)

    def _cell_mark(self, marks: list[Mark], scales: dict[str, float]) -> CellMark:
        """From all the marks that one student's question or task has had, oldest first."""
        valued = [self._valued(mark, scales) for mark in marks]
        own = [each for each, mark in zip(valued, marks, strict=True) if mark.subject in scales]
        replaced = {number for each in own for number in each.mark.replaces}
        standing = [each for each in own if each.mark.number not in replaced]
        scored = [each for each in standing if has_score(each.mark)]
        differ = len({(each.mark.points, each.mark.extra_credit or 0) for each in scored}) > 1
        shown = (scored or standing or valued)[-1]
        # Markers who wrote at the same time, and do not differ in points, are both heard.
        said = dict.fromkeys(
            each.mark.comment for each in (standing if own and not differ else [shown])
        )
        return replace(
            shown,
            mark=structs.replace(shown.mark, comment="\n".join(filter(None, said))),
            others=tuple(each.mark for each in valued if each is not shown),
            doubt=Reason.CHANGED if not own else Reason.MARKS_DIFFER if differ else None,
            standing=tuple(each.mark for each in standing),
        )

    def _valued(self, mark: Mark, scales: dict[str, float]) -> CellMark:
        scale, rubric = scales.get(mark.subject, 1), self._items.get(mark.cell, {})
        items = tuple(item for key, item in rubric.items() if key in mark.items)
        points = typed = mark.points if mark.points is None or scale == 1 else mark.points * scale
        if mark.items:
            ticked = sum(item.points for item in items)
            points = min(max(0, (typed or 0) + ticked), self._spec.points[mark.cell])
        if points is not None and points != mark.points:
            mark = structs.replace(mark, points=round(points, 2))
        if mark.subject in scales:
            mark = structs.replace(mark, subject=next(iter(scales)))
        return CellMark(mark, (), items=items, typed=typed)


@dataclass(frozen=True)
class Version:
    """What a marker saw. Contents are given by their digests."""

    text: str
    """The answer, or for a task the module."""
    documents: tuple[str, ...]
    out_of: float


def subjects(spec: AssignmentSpec, work: CountedWork, points: dict[str, float]) -> dict[str, str]:
    """For each question and task, a digest of all that a mark for it depends on."""
    return {
        name: _subject(spec, name, work, most, points.get(name))
        for name, most in spec.points.items()
    }


def _subject(
    spec: AssignmentSpec, name: str, work: CountedWork, most: float, earned: float | None
) -> str:
    if name in spec.tasks:
        return _task_subject(work.code, most, earned)
    text = work.answers.get(name, work.loose_text)
    return _answer_subject(text, most, sorted(work.documents.values()))


def _task_subject(code: str, most: float, earned: float | None) -> str:
    return digest(code, ascii((float(most), earned)))


def _answer_subject(text: str, most: float, documents: Sequence[str]) -> str:
    return digest(text, str(most), *documents)


def _is_same_share(old: float | None, old_most: float, new: float | None, most: float) -> bool:
    """Whether two automatic scores, each rounded to two decimals, are one outcome reweighed."""
    if old is None or new is None:
        return old is new
    return math.isclose(old * most / old_most, new, abs_tol=0.01 * (1 + most / old_most))


def has_score(mark: Mark) -> bool:
    return mark.points is not None or bool(mark.extra_credit)
