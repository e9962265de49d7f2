"""One student's grade for one assignment, and what follows from its parts."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from wordvec_autograder.gradebook.facts import Mark, Result
from wordvec_autograder.gradebook.holds import PROVISIONAL, Hold, Reason
from wordvec_autograder.gradebook.marks import CellMark, has_score
from wordvec_autograder.gradebook.resubmissions import CountedWork
from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.submissions.person import Person


@dataclass(frozen=True)
class StudentGrade:
    spec: AssignmentSpec
    student: Student
    work: CountedWork
    result: Result | None
    subjects: dict[str, str]
    """What a mark given now would be for, by question or task."""
    marks: dict[str, CellMark]
    added: tuple[str, ...] = ()
    """The questions that were added after work had come in."""
    notes: tuple[str, ...] = ()
    time: datetime | None = None
    extension: timedelta | None = None
    seconds_late: float = 0
    days_late: int = 0
    """Days begun after the grace and any extension, before late days are spent."""
    late_days_used: int = 0
    late_days_left: int | None = None
    """After this assignment. None when the course gives none, or the number is in doubt."""
    penalty: float = 0
    holds: list[Hold] = field(default_factory=list)
    versions: tuple[StudentGrade, ...] = ()
    """Where the best attempt counts: their work as it stood after each upload, oldest first."""

    @property
    def person(self) -> Person:
        return self.student.person

    @property
    def addressee(self) -> str:
        """Whom the feedback is for. An LMS gives a whole group one file."""
        return self.student.team or self.person.name or self.person.student

    @property
    def status(self) -> str:
        if self.work.problem:
            return self.work.problem
        if self.result is None:
            return Reason.NOT_GRADED.value
        return Reason.GRADER_FAILED.value if self.result.failure else "graded"

    @property
    def task_points(self) -> dict[str, float]:
        return self.result.points if self.result else {}

    @property
    def automatic(self) -> float | None:
        """None when there was work and it is not graded: that is not a zero."""
        known = self.status in ("graded", "missing")
        return round(sum(self.task_points.values()), 2) if known else None

    @property
    def valid_marks(self) -> dict[str, Mark]:
        return {name: shown.mark for name, shown in self.marks.items() if not shown.doubt}

    @property
    def scores(self) -> dict[str, float]:
        """The marker's points for questions, and for tasks that they overruled."""
        return {name: m.points for name, m in self.valid_marks.items() if m.points is not None}

    @property
    def extra_credit(self) -> float:
        return sum(mark.extra_credit or 0 for mark in self.valid_marks.values())

    @property
    def to_recheck(self) -> list[str]:
        doubted = (name for name, s in self.marks.items() if s.doubt and has_score(s.mark))
        return [name for name in doubted if self.spec.points[name]]

    def sender_of(self, name: str) -> str:
        """Whose upload a mark for this question or task is given to."""
        return self.work.answered_in.get(name, self.work.used[0]).sender

    def needs_mark(self, question: str) -> bool:
        """A blank answer needs none, unless it may be elsewhere, or the question was never seen."""
        work = self.work
        elsewhere = bool(work.documents or work.loose_text or work.unread)
        return question in work.answers or elsewhere or question in self.added

    @property
    def unmarked(self) -> list[str]:
        done = {*self.scores, *self.to_recheck}
        counting = (name for name, most in self.spec.questions.items() if most)
        return [name for name in counting if self.needs_mark(name) and name not in done]

    @property
    def manual(self) -> float | None:
        """Written marks, extra credit and changes to tasks; None until there is any."""
        if not (self.scores or self.extra_credit):
            return None
        changes = (score - self.task_points.get(name, 0) for name, score in self.scores.items())
        return sum(changes) + self.extra_credit

    @property
    def earned(self) -> float:
        """The points so far, before any penalty."""
        return (self.automatic or 0) + (self.manual or 0)

    @property
    def total(self) -> float | None:
        """The total so far; None if it is in doubt."""
        if any(hold.reason not in PROVISIONAL for hold in self.holds):
            return None
        return round(max(0, self.earned - self.penalty), 2)

    def with_holds(self, *holds: Hold | None) -> StudentGrade:
        """Provisional holds come last."""
        every = [*self.holds, *filter(None, holds)]
        return replace(self, holds=sorted(every, key=lambda hold: hold.reason in PROVISIONAL))
