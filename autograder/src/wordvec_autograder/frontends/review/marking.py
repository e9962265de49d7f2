"""The class as the marking page sees it, and the marks and rubric items that the page sends.

It holds no lock on the folder, so other markers and commands can append to the record meanwhile.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from wordvec.errors import WordvecError
from wordvec_autograder.frontends.updating import Update
from wordvec_autograder.gradebook.facts import Fact, Mark, RubricItem
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.marks import ClassMarks
from wordvec_autograder.gradebook.rubrics import current_items
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.nbgrader_gradebook import is_markable
from wordvec_autograder.submissions.tables import number

type _Name = Annotated[str, Meta(min_length=1, max_length=200)]
_LOCK_SECONDS = 1  # the page tries again by itself


class RefusedError(WordvecError):
    """What the page sent cannot be saved, however often it tries."""


class NewMark(Struct, forbid_unknown_fields=True):
    """One mark for all of these students, whose work is identical."""

    cell: str
    subject: str
    students: list[str]
    marker: _Name
    seen: set[int]
    """The numbers of the marks that the page showed."""
    overrule: bool = False
    """The marker has chosen to replace another's mark."""
    typed: float | None = None
    items: tuple[str, ...] = ()
    extra_credit: float | None = None
    comment: Annotated[str, Meta(max_length=10_000)] = ""


class ItemEdit(Struct, forbid_unknown_fields=True):
    cell: str
    id: _Name
    text: Annotated[str, Meta(min_length=1, max_length=1_000)]
    points: float
    out_of: float
    marker: _Name
    was: tuple[str, float] | None = None
    """The text and points that the page showed, unless the item is new."""
    removed: bool = False


class Marking:
    def __init__(self, update: Update, grades: ClassGrades) -> None:
        self._update, self.run = update, update.run
        self.run.record.wait_seconds = _LOCK_SECONDS
        self._take(grades)

    def _take(self, grades: ClassGrades) -> None:
        self.spec, self._students = grades.spec, grades.people.students
        self.grades = {g.person.student: g for g in grades.rows if is_markable(g)}
        self._index_marks()

    def _index_marks(self) -> None:
        self.marks = ClassMarks(self.run.facts, self.spec, self._students)
        self.version = len(self.run.facts.by_number)

    def refresh(self) -> None:
        """Take in what anyone has appended."""
        facts = self.run.record.refreshed()
        new = list(islice(facts.by_number.values(), self.version, None))
        if not new:
            return
        senders = {fact.sender for fact in new if isinstance(fact, Mark)}
        everyone = any(isinstance(fact, RubricItem) for fact in new)
        touched = [
            grade
            for grade in self.grades.values()
            if everyone or any(attempt.sender in senders for attempt in grade.student.attempts)
        ]
        only_marks = all(isinstance(fact, Mark | RubricItem) for fact in new)
        if only_marks and not any(map(_may_change_version, touched)):
            self._revalue(touched)
        else:
            self._update.read_deadline()
            self._take(self._update.grades())

    def _revalue(self, grades: list[StudentGrade]) -> None:
        """Only their marks: working out the whole class again would take too long for each key."""
        self._index_marks()
        for grade in grades:
            marks = self.marks.of(grade.student, grade.work, grade.task_points)
            self.grades[grade.student.id] = replace(grade, marks=marks)

    def rubric(self, cell: str) -> dict[str, RubricItem]:
        if cell not in self.spec.points:
            raise RefusedError(f"The assignment no longer has {cell}.")
        return current_items(self.run.facts, self.spec, cell)

    def grade_of(self, student: str) -> StudentGrade:
        if student not in self.grades:
            raise RefusedError("This work has been withdrawn, or given to another student.")
        return self.grades[student]

    def save_mark(self, new: NewMark) -> list[int]:
        """Returns the number of each student's mark. Sending one twice adds nothing."""
        rubric = self.rubric(new.cell)
        if not rubric.keys() >= set(new.items):
            raise RefusedError("One of its rubric items has been removed.")
        marks = [self._mark(new, self.grade_of(student), rubric) for student in new.students]
        with self.run.record.transaction() as add:
            if new.items:
                self._record_notebook_items(new.cell, add)
            earlier = (m for m in self.run.facts.of(Mark) if m.subject == new.subject)
            known = {mark.unnumbered(): mark.number for mark in earlier}
            return [known.get(mark) or add(mark) for mark in dict.fromkeys(marks)]

    def _mark(self, new: NewMark, grade: StudentGrade, rubric: dict[str, RubricItem]) -> Mark:
        most = self.spec.points[new.cell]
        if new.subject != grade.subjects[new.cell]:  # a stale tab: the mark is for what it showed
            if not (version := self.marks.versions(grade.student, new.cell).get(new.subject)):
                raise RefusedError("The work that it was for is no longer this student's.")
            most = version.out_of
        ticked = sum(abs(rubric[key].points) for key in new.items)
        if not -ticked <= (new.typed or 0) <= most + ticked:
            raise RefusedError(f"The score must be from 0 to {number(most)}.")
        if not 0 <= (new.extra_credit or 0) <= most:
            raise RefusedError(f"Extra credit must be from 0 to {number(most)}.")
        seen: set[int] = set()
        if shown := grade.marks.get(new.cell):
            seen = new.seen & {mark.number for mark in (shown.mark, *shown.others)}
            if not new.overrule:
                seen -= {mark.number for mark in shown.standing if mark.marker != new.marker}
        given = new.typed, new.extra_credit, new.comment.strip(), new.marker, tuple(sorted(seen))
        return Mark(grade.sender_of(new.cell), new.cell, new.subject, *given, new.items)

    def save_item(self, edit: ItemEdit) -> None:
        old, most = self.rubric(edit.cell).get(edit.id), self.spec.points[edit.cell]
        now = old and (old.text, old.points)
        if now == (None if edit.removed else (edit.text, edit.points)):
            return
        if now != edit.was or edit.out_of != most:
            raise RefusedError("Someone else has just changed that item. Look at it again.")
        if not abs(edit.points) <= most:
            raise RefusedError(f"An item's points must be from -{number(most)} to {number(most)}.")
        if edit.removed and any(edit.id in mark.items for mark in self.shown_marks(edit.cell)):
            raise RefusedError("Some answers have that item. Give it 0 points, or untick it first.")
        with self.run.record.transaction() as add:
            self._record_notebook_items(edit.cell, add)
            add(
                RubricItem(
                    edit.cell, edit.id, edit.text, edit.points, most, edit.removed, edit.marker
                )
            )

    def shown_marks(self, cell: str) -> Iterable[Mark]:
        for grade in self.grades.values():
            if shown := grade.marks.get(cell):
                yield from shown.standing or [shown.mark]

    def _record_notebook_items(self, cell: str, add: Callable[[Fact], int]) -> None:
        for item in self.rubric(cell).values():
            if not item.number:
                add(item)


def _may_change_version(grade: StudentGrade) -> bool:
    """Where the best attempt counts, a mark can make another the one to show."""
    answers = {tuple(map(each.subjects.get, grade.spec.questions)) for each in grade.versions}
    return len(answers) > 1
