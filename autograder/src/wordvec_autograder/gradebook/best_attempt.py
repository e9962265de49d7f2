"""Where the best attempt counts: the versions of a student's work, and which can be the best."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wordvec_autograder.gradebook.attempts import is_later
from wordvec_autograder.gradebook.deadlines import DAY, Deadline
from wordvec_autograder.gradebook.facts import Choice
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.resubmissions import CountedWork, counted_work
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.gradebook.student_grade import StudentGrade


def versions_of(
    student: Student, latest: CountedWork, choices: Sequence[Choice]
) -> list[CountedWork]:
    """Their work as it stood after each upload, oldest first. It ends with the `latest`."""
    if latest.choice or latest.hold or not latest.module:
        return [latest]
    attempts = [attempt for attempt in student.attempts if not attempt.withdrawn]
    chosen = [a for choice in choices for a in attempts if choice.upload in a.numbers][-1:]
    works = {}
    for so_far in sorted(([a for a in attempts if not is_later(a, b)] for b in attempts), key=len):
        if len(so_far) < len(attempts) and all(attempt in so_far for attempt in chosen):
            work = counted_work(student.id, so_far, choices)
            if work.module and work.used != latest.used:
                works[tuple(work.used)] = work
    return [*works.values(), latest]


def without_others_marks(grade: StudentGrade) -> StudentGrade:
    """An answer that was blank in this version needs no mark, whatever another version's has."""
    marks = {
        name: shown
        for name, shown in grade.marks.items()
        if shown.doubt is not Reason.CHANGED or name in grade.spec.tasks or grade.needs_mark(name)
    }
    return replace(grade, marks=marks)


class _Prospects(NamedTuple):
    """The totals that a version can come to. Each is followed by what breaks a tie."""

    low: tuple[float, int, int]
    high: tuple[float, int, int]
    unread: tuple[float, int, int]
    """With full points for every answer, marked or not."""
    answers: list[str]
    is_known: bool
    """It has its result and its time."""
    is_marked: bool


def contenders(versions: list[StudentGrade], deadline: Deadline) -> list[StudentGrade]:
    """Those that no other is sure to beat. The first is the one to mark next."""
    if len(versions) == 1:
        return versions
    pairs = [(_prospects(grade, place, deadline), grade) for place, grade in enumerate(versions)]
    left = [pair for pair in pairs if not any(_beats(other, pair[0]) for other, _ in pairs)]
    # The order does not follow the marks, so that one version is marked whole before the next.
    left.sort(key=lambda pair: (not pair[0].is_marked, pair[0].unread), reverse=True)
    return [grade for _, grade in left]


def _prospects(grade: StudentGrade, place: int, deadline: Deadline) -> _Prospects:
    spec, seconds = grade.spec, grade.seconds_late - DAY * grade.late_days_used

    def ranked(points: float) -> tuple[float, int, int]:
        penalty = deadline.penalty(grade.student.id, max(0, points), seconds) if seconds > 0 else 0
        return round(points - penalty, 2), -grade.late_days_used, place

    ungraded = spec.automatic if grade.automatic is None else 0
    asked = {name: most for name, most in spec.questions.items() if grade.needs_mark(name)}
    to_mark = [most for name, most in asked.items() if name not in grade.scores]
    return _Prospects(
        ranked(grade.earned + ungraded),
        ranked(grade.earned + ungraded + sum(to_mark)),
        ranked((grade.automatic or 0) + ungraded + sum(asked.values())),
        [grade.subjects[name] for name in spec.questions],
        not ungraded and all(hold.reason is not Reason.UNCLEAR_TIME for hold in grade.holds),
        not to_mark,
    )


def _beats(one: _Prospects, other: _Prospects) -> bool:
    if one.answers == other.answers:  # one mark serves both
        return one.is_known and one.low > other.low and one.high > other.high
    return one.is_known and one.low > other.high


def best_of(left: list[StudentGrade], versions: list[StudentGrade]) -> StudentGrade:
    """The first contender, with a note if it is the best, and a hold if others still may be."""
    grade = replace(left[0], versions=tuple(versions))
    if not left[1:]:
        place = next(i for i, version in enumerate(versions, 1) if version.work is grade.work)
        note = (
            f"The best attempt counts, after any late penalty: number {place} of {len(versions)}."
        )
        return replace(grade, notes=(*grade.notes, note))
    numbers = ", ".join(str(max(a.number for a in each.work.used)) for each in left)
    advice = f"Uploads {numbers} may each be the best. `choose` one, or mark each in turn with"
    doubts = [
        hold
        for other in left[1:]
        for hold in other.holds
        if hold.reason in (Reason.NOT_GRADED, Reason.GRADER_FAILED, Reason.UNCLEAR_TIME)
        if hold not in grade.holds
    ]
    return grade.with_holds(*doubts[:1], Hold(Reason.UNCLEAR_BEST, advice, ("review",)))
