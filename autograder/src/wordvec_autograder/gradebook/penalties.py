"""Give each grade its time, its late days and its penalty."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from wordvec_autograder.gradebook import lateness
from wordvec_autograder.gradebook.best_attempt import best_of, contenders
from wordvec_autograder.gradebook.deadlines import DAY, Deadline, days_begun
from wordvec_autograder.gradebook.facts import Facts, Intake
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.identity import Class
from wordvec_autograder.gradebook.late_days import (
    FREE,
    Balance,
    Costs,
    Spending,
    balances,
    unknown_costs,
)
from wordvec_autograder.gradebook.sheet_times import Clocks, credible_clocks
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.gradebook.term_people import entries_of
from wordvec_autograder.submissions.tables import number

# Settling one of these can change when the work that counts was handed in.
_TIME_MAY_CHANGE = frozenset(
    {Reason.UNFINISHED_RUN, Reason.UNCLEAR_OWNER, Reason.GROUP_SUSPECTED}
    | {Reason.UNCLEAR_ATTEMPT, Reason.UNCLEAR_TIME, Reason.NEWER_WORK}
)


def apply_deadline(
    versions: dict[Student, list[StudentGrade]],
    people: Class,
    deadline: Deadline | None,
    facts: Facts,
    earlier: Sequence[Spending],
) -> tuple[dict[str, StudentGrade], Spending, list[str]]:
    """The grade that counts by id, the late days that each costs, and what is odd."""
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
    clocks = credible_clocks(people.students)

    assignment, rules = facts.setup.assignment, deadline.late_days if deadline else None
    spending = Spending(assignment, entries_of(assignment, people.students) if rules else [])
    left = balances(spending, earlier, rules) if rules else {}
    limit = rules.limits[assignment] if rules else 0
    excused = set(map(people.find, deadline.excused if deadline else ()))
    grades = {}
    for student, own in versions.items():
        granted = lateness.granted_extension(student, deadline) if deadline else None
        extension = max(filter(None, [extensions.get(student), granted]), default=None)
        read = max((a.last_seen for a in student.attempts if a.upload.lms), default=last_download)
        last_run = runs.get(read)
        newer = lateness.newer_work(student, deadline, last_run, clocks) if last_run else None
        timed = [_timed(grade, deadline, extension, clocks).with_holds(newer) for grade in own]
        if student in excused:  # so that no late day goes on work that does not count
            timed = [replace(grade, seconds_late=0, days_late=0) for grade in timed]
        grade = timed[-1]
        if deadline:
            costs = FREE if student in excused else _costs(timed, deadline, limit, bool(strays))
            grade = _charged(timed, deadline, limit, left.get(student.id), costs)
            spending.costs[student.id] = costs
        if strays and any(each.penalty for each in grade.versions or [grade]):
            advice = (
                f"Correct {strays[0]!r} in the deadlines file, or give `run` a --roster with it."
            )
            grade = grade.with_holds(Hold(Reason.EXTENSION_UNMATCHED, advice))
        grades[student.id] = grade

    notices = [f"The extension for {name} matches no student, or more than one." for name in strays]
    if deadline and (untimed := sum(map(_is_untimed, grades.values()))):
        notices.append(
            f"{untimed} submissions have no time, so they count as on time. `submitted` in the "
            "deadlines file can name a table of times."
        )
    return grades, spending, notices


def _is_untimed(grade: StudentGrade) -> bool:
    is_unclear = any(hold.reason is Reason.UNCLEAR_TIME for hold in grade.holds)
    return bool(grade.work.used) and not grade.time and not is_unclear


def _timed(
    grade: StudentGrade, deadline: Deadline | None, extension: timedelta | None, clocks: Clocks
) -> StudentGrade:
    handed = lateness.handed_in(grade.student, grade.work, deadline, clocks)
    late, days = 0.0, 0
    if deadline and handed.time:
        late = max(0, (handed.time - deadline.due - (extension or timedelta())).total_seconds())
        days = days_begun(late, deadline.grace_seconds)
    grade = replace(grade, time=handed.time, extension=extension, seconds_late=late, days_late=days)
    return grade.with_holds(handed.hold)


def _with_days(grade: StudentGrade, deadline: Deadline, days: int) -> StudentGrade:
    """With its penalty, once as many of these late days are spent as lessen it."""
    if not grade.seconds_late:
        return grade

    def penalty(points: float, spent: int) -> float:
        return deadline.penalty(grade.student.id, points, grade.seconds_late - DAY * spent)

    # By full points, so that the days spent do not wait for the marks.
    spendable = range(min(days, grade.days_late) + 1)
    used = min(spendable, key=lambda spent: penalty(grade.spec.total, spent)) if days else 0
    return replace(grade, late_days_used=used, penalty=penalty(max(0, grade.earned), used))


def _costs(timed: list[StudentGrade], deadline: Deadline, limit: int, may_extend: bool) -> Costs:
    if any(hold.reason in _TIME_MAY_CHANGE for hold in timed[-1].holds):
        return unknown_costs(limit)
    costs = []
    for days in range(min(limit, max(_most_days(grade, limit) for grade in timed)) + 1):
        left = contenders([_with_days(grade, deadline, days) for grade in timed], deadline)
        used = {grade.late_days_used for grade in left}
        if any(hold.reason in _TIME_MAY_CHANGE for grade in left for hold in grade.holds):
            used = set(range(days + 1))
        costs.append(frozenset(range(max(used) + 1) if may_extend else used))
    return tuple(costs)


def _most_days(grade: StudentGrade, limit: int) -> int:
    is_unclear = any(hold.reason in _TIME_MAY_CHANGE for hold in grade.holds)
    return limit if is_unclear else grade.days_late


def _charged(
    timed: list[StudentGrade], deadline: Deadline, limit: int, left: Balance | None, costs: Costs
) -> StudentGrade:
    """The version that counts. If the days left are in doubt, it has the most that they can be."""
    outcomes = []
    for days in sorted({min(limit, days) for days in left.days} if left else {0}):
        priced = [_with_days(grade, deadline, days) for grade in timed]
        outcomes.append(best_of(contenders(priced, deadline), priced) if timed[1:] else priced[0])
    grade = outcomes[-1]
    if left:
        after = left.after(costs).days
        grade = replace(grade, late_days_left=min(after) if len(after) == 1 else None)
        if len(after) > 1 and grade.late_days_used:
            note = f"Late days used: {grade.late_days_used}. How many are left is not yet known."
            grade = replace(grade, notes=(*grade.notes, note))
        if len({(each.penalty, each.total, *each.work.used) for each in outcomes}) > 1:
            grade = grade.with_holds(Hold(Reason.UNCLEAR_LATE_DAYS, " ".join(left.doubts)))
    if grade.penalty and deadline.percent_per_day:
        note = f"Each day late costs {number(deadline.percent_per_day)}% of the points earned."
        grade = replace(grade, notes=(*grade.notes, note))
    return grade
