"""The one function from the facts and the course to each student's grade, or to a hold.

It writes nothing, and reads nothing but its arguments. Every output of every front end is made
from what it returns.
"""

import math
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from wordvec_autograder.gradebook import lateness
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.facts import Choice, Facts, Intake, Mark, Result, Roster
from wordvec_autograder.gradebook.holds import PROVISIONAL, Hold, Reason
from wordvec_autograder.gradebook.identity import Class
from wordvec_autograder.gradebook.marks import CellMark, ClassMarks, has_score, subjects
from wordvec_autograder.gradebook.resubmissions import CountedWork, counted_work
from wordvec_autograder.gradebook.sheet_times import credible_clocks, time_when_seen
from wordvec_autograder.gradebook.spec import AssignmentSpec, read_spec
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.submissions.person import Person

NOT_LISTED = "Not on the roster."
_BY_HAND = "Put the right files in a folder named for them and run on it, or score each task in"


@dataclass(frozen=True)
class StudentGrade:
    spec: AssignmentSpec
    student: Student
    work: CountedWork
    result: Result | None
    subjects: dict[str, str]
    """What a mark given now would be for, by question or task."""
    marks: dict[str, CellMark]
    notes: tuple[str, ...] = ()
    time: datetime | None = None
    extension: timedelta | None = None
    seconds_late: float = 0
    days_late: int = 0
    """Days begun after the grace and any extension, before late days are spent."""
    late_days_used: int = 0
    late_days_left: int | None = None
    """After this assignment. None when the course gives none."""
    penalty: float = 0
    holds: list[Hold] = field(default_factory=list)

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
        return [name for name, shown in self.marks.items() if shown.doubt and has_score(shown.mark)]

    def sender_of(self, name: str) -> str:
        """Whose upload a mark for this question or task is given to."""
        return self.work.answered_in.get(name, self.work.used[0]).sender

    def needs_mark(self, question: str) -> bool:
        """A blank answer needs none, unless the question may be answered elsewhere."""
        work = self.work
        return question in work.answers or bool(work.documents or work.loose_text or work.unread)

    @property
    def unmarked(self) -> list[str]:
        done = {*self.scores, *self.to_recheck}
        return [name for name in self.spec.questions if self.needs_mark(name) and name not in done]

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
        if not all(map(_is_provisional, self.holds)):
            return None
        return round(max(0, self.earned - self.penalty), 2)


@dataclass(frozen=True)
class ClassGrades:
    spec: AssignmentSpec
    people: Class
    deadline: Deadline | None
    by_id: dict[str, StudentGrade]
    """Everyone whom any sheet lists, too."""
    notices: list[str]

    @property
    def rows(self) -> list[StudentGrade]:
        """Those who sent something or are on the roster, in order of id."""
        return [g for g in self.by_id.values() if g.student.has_work or g.student.enrolled_as]


def compute_grades(
    facts: Facts, version: str, deadline: Deadline | Hold | None, intact: Container[str]
) -> ClassGrades:
    """`version` is that of the checks and the seed. `intact` holds the blobs that are whole.

    A hold in place of the `deadline` is everyone's: their file cannot be read.
    """
    general = [deadline] if isinstance(deadline, Hold) else []
    deadline = None if isinstance(deadline, Hold) else deadline
    spec, people = read_spec(facts.setup.assignment, facts.setup.source_notebook), Class(facts)
    results: dict[str, Result] = {}
    for result in facts.of(Result):
        if result.version == version and (not result.failure or result.code not in results):
            results[result.code] = result
    marks, choices = ClassMarks(facts, spec, people.students), defaultdict(list)
    for choice in facts.of(Choice):
        choices[choice.upload].append(choice)

    has_roster = any(roster.role == "roster" and roster.source for roster in facts.of(Roster))
    grades = {}
    for student in people.students:
        for attempt in student.attempts:
            attempt.sheet_time = time_when_seen(student, attempt)
        own = [c for attempt in student.attempts for n in attempt.numbers for c in choices[n]]
        work = counted_work(student.id, student.attempts, sorted(own, key=lambda c: c.number))
        found = results.get(work.code)
        points = found.points if found else {}
        seen = subjects(spec, work, points) if work.used else {}
        grade = StudentGrade(spec, student, work, found, seen, marks.of(student, work, points))
        if found and found.outcome not in intact:  # its marks stay as they are, but grade it again
            grade = replace(grade, result=None)
        unlisted = [NOT_LISTED] if has_roster and not student.listings else []
        grade = replace(grade, notes=tuple(dict.fromkeys([*unlisted, *work.notes])))
        grades[student.id] = replace(grade, holds=general + _holds(grade, facts, intact))
    notices = _apply_deadline(grades, people, deadline, facts)
    if people.is_group_work:
        notices.append("This is graded as group work: each member has their group's grade.")
    return ClassGrades(spec, people, deadline, grades, notices)


def _holds(grade: StudentGrade, facts: Facts, intact: Container[str]) -> list[Hold]:
    work = grade.work
    holds = list(filter(None, [grade.student.hold, work.hold]))
    for start in facts.unfinished:
        advice = f"Run it again{start.source and f' on {start.source}'}, or give it up with"
        holds.append(Hold(Reason.UNFINISHED_RUN, advice, ("undo", start.number)))
    if not all(name in intact for name in work.blobs):
        return [*holds, Hold(Reason.DAMAGED, "Run again on the download that held it.")]
    if grade.automatic is None and not (
        work.problem and grade.scores.keys() >= grade.spec.tasks.keys()
    ):
        holds.append(_ungraded(grade))
    for reason in (Reason.CHANGED, Reason.MARKS_DIFFER):
        if cells := [name for name in grade.to_recheck if grade.marks[name].doubt is reason]:
            advice = f"Mark {', '.join(cells)} again, or confirm a mark, in"
            holds.append(Hold(reason, advice, ("review",)))
    if blank := [name for name in grade.unmarked if name not in work.answers]:
        places = [*work.documents, *work.unread] + ["the notebook"] * bool(work.loose_text)
        advice = f"Look in {', '.join(places)}, and mark {', '.join(blank)}, if only with 0, in"
        holds.append(Hold(Reason.UNPLACED, advice, ("review",)))
    elif grade.unmarked:
        holds.append(Hold(Reason.UNMARKED, "Add --unmarked-as-zero, or mark them in", ("review",)))
    return holds


def _is_provisional(hold: Hold) -> bool:
    return hold.reason in PROVISIONAL


def _ungraded(grade: StudentGrade) -> Hold:
    work, reason = grade.work, Reason(grade.status)
    if not work.problem:
        failure = grade.result.failure if grade.result else ""
        return Hold(reason, f"{failure} Grade it with".strip(), ("regrade",))
    if work.used[0].upload.modules:
        command = "choose", grade.student.id, work.used[0].number, "--file", "NAME"
        return Hold(reason, f"{work.reason} Name the one to grade with", command)
    return Hold(reason, f"{work.reason} {_BY_HAND}", ("review",))


def _apply_deadline(
    grades: dict[str, StudentGrade], people: Class, deadline: Deadline | None, facts: Facts
) -> list[str]:
    """Give each grade its time and penalty. Returns what is odd about the deadline."""
    extensions: dict[Student, timedelta] = {}
    strays = []
    for name, span in deadline.extensions.items() if deadline else ():
        if student := people.find(name):
            extensions[student] = max(span, extensions.get(student, span))
        else:
            strays.append(name)
    runs = {intake.number: intake for intake in facts.of(Intake)}
    downloads = (a.last_seen for s in people.students for a in s.attempts if a.upload.lms)
    last_download = max(downloads, default=max(runs, default=0))
    clocks, untimed = credible_clocks(people.students), 0

    for name, grade in grades.items():
        student = grade.student
        granted = lateness.granted_extension(student, deadline) if deadline else None
        extension = max(filter(None, [extensions.get(student), granted]), default=None)
        handed = lateness.handed_in(student, grade.work, deadline, clocks)
        late = penalty = 0.0
        if deadline and handed.time:
            late = max(0, (handed.time - deadline.due - (extension or timedelta())).total_seconds())
            penalty = deadline.penalty(name, max(0, grade.earned), late) if late else 0
        untimed += bool(grade.work.used and not handed.time and not handed.hold)
        read = max((a.last_seen for a in student.attempts if a.upload.lms), default=last_download)
        last_run = runs.get(read)
        holds = [
            handed.hold,
            lateness.newer_work(student, deadline, last_run, clocks) if last_run else None,
        ]
        if penalty and strays:
            advice = (
                f"Correct {strays[0]!r} in the deadlines file, or give `run` a --roster with it."
            )
            holds.append(Hold(Reason.EXTENSION_UNMATCHED, advice))
        grades[name] = replace(
            grade,
            time=handed.time,
            extension=extension,
            seconds_late=late,
            days_late=math.ceil(late / 86_400),
            penalty=penalty,
            holds=sorted([*grade.holds, *filter(None, holds)], key=_is_provisional),
        )
    notices = [f"The extension for {name} matches no student, or more than one." for name in strays]
    if deadline and untimed:
        notices.append(
            f"{untimed} submissions have no time, so they count as on time. `submitted` in the "
            "deadlines file can name a table of times."
        )
    return notices
