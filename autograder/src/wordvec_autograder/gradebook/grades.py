"""The one function from the facts and the course to each student's grade, or to a hold.

It writes nothing, and reads nothing but its arguments. Every output of every front end is made
from what it returns.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from wordvec_autograder.gradebook.best_attempt import versions_of, without_others_marks
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.facts import Choice, Facts, Result, Roster
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.identity import Class
from wordvec_autograder.gradebook.late_days import Spending
from wordvec_autograder.gradebook.marks import ClassMarks, subjects
from wordvec_autograder.gradebook.penalties import apply_deadline
from wordvec_autograder.gradebook.resubmissions import CountedWork, counted_work
from wordvec_autograder.gradebook.sheet_times import time_when_seen
from wordvec_autograder.gradebook.spec import AssignmentSpec, added_questions, read_spec
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.gradebook.student_grade import StudentGrade

NOT_LISTED = "Not on the roster."
_BY_HAND = "Put the right files in a folder named for them and run on it, or score each task in"


@dataclass(frozen=True)
class ClassGrades:
    spec: AssignmentSpec
    people: Class
    deadline: Deadline | None
    by_id: dict[str, StudentGrade]
    """Everyone whom any sheet lists, too."""
    notices: list[str]
    holds: list[Hold]
    """Those that are everyone's, even of someone whom the record does not know."""
    spending: Spending
    """What later assignments need to know of this one."""

    @property
    def rows(self) -> list[StudentGrade]:
        """Those who sent something or are on the roster, in order of id."""
        return [g for g in self.by_id.values() if g.student.has_work or g.student.enrolled_as]


def compute_grades(
    facts: Facts,
    version: str,
    deadline: Deadline | Hold | None,
    intact: Container[str],
    earlier: Sequence[Spending] = (),
) -> ClassGrades:
    """`version` is that of the checks and the seed. `intact` holds the blobs that are whole.

    A hold in place of the `deadline` is everyone's: their file cannot be read. `earlier` has
    the late days of each assignment that was due before this one, in order.
    """
    general = [deadline] if isinstance(deadline, Hold) else []
    for start in facts.unfinished:
        advice = f"Run it again{start.source and f' on {start.source}'}, or give it up with"
        general.append(Hold(Reason.UNFINISHED_RUN, advice, ("undo", start.number)))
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
    added = added_questions(facts, spec)
    best_counts = bool(deadline and deadline.best_counts)

    def graded(student: Student, work: CountedWork) -> StudentGrade:
        found = results.get(work.code)
        points = found.points if found else {}
        seen = subjects(spec, work, points) if work.used else {}
        shown = marks.of(student, work, points)
        grade = StudentGrade(spec, student, work, found, seen, shown, added if work.used else ())
        if found and found.outcome not in intact:  # its marks stay as they are, but grade it again
            grade = replace(grade, result=None)
        grade = without_others_marks(grade) if best_counts else grade
        unlisted = [NOT_LISTED] if has_roster and not student.listings else []
        notes = tuple(dict.fromkeys([*unlisted, *work.notes]))
        return replace(grade, notes=notes, holds=general + _holds(grade, intact))

    versions = {}
    for student in people.students:
        for attempt in student.attempts:
            attempt.sheet_time = time_when_seen(student, attempt)
        own = [c for attempt in student.attempts for n in attempt.numbers for c in choices[n]]
        own.sort(key=lambda choice: choice.number)
        works = [counted_work(student.id, student.attempts, own)]
        works = versions_of(student, works[0], own) if best_counts else works
        versions[student] = [graded(student, work) for work in works]
    grades, spending, notices = apply_deadline(versions, people, deadline, facts, earlier)
    if people.is_group_work:
        notices.append("This is graded as group work: each member has their group's grade.")
    return ClassGrades(spec, people, deadline, grades, notices, general, spending)


def _holds(grade: StudentGrade, intact: Container[str]) -> list[Hold]:
    work = grade.work
    holds = list(filter(None, [grade.student.hold, work.hold]))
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
    places = [*work.documents, *work.unread] + ["the notebook"] * bool(work.loose_text)
    if places and (blank := [name for name in grade.unmarked if name not in work.answers]):
        advice = f"Look in {', '.join(places)}, and mark {', '.join(blank)}, if only with 0, in"
        holds.append(Hold(Reason.UNPLACED, advice, ("review",)))
    elif grade.unmarked:
        holds.append(Hold(Reason.UNMARKED, "Add --unmarked-as-zero, or mark them in", ("review",)))
    return holds


def _ungraded(grade: StudentGrade) -> Hold:
    work, reason = grade.work, Reason(grade.status)
    if not work.problem:
        failure = grade.result.failure if grade.result else ""
        return Hold(reason, f"{failure} Grade it with".strip(), ("regrade",))
    if work.used[0].upload.modules:
        command = "choose", grade.student.id, work.used[0].number, "--file", "NAME"
        return Hold(reason, f"{work.reason} Name the one to grade with", command)
    return Hold(reason, f"{work.reason} {_BY_HAND}", ("review",))
