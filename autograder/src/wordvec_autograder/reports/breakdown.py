"""A grade as lines that add up, to the two decimals that are shown."""

from collections.abc import Iterable
from dataclasses import dataclass

from wordvec_autograder.gradebook.marks import CellMark
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.pages import count, duration, question_title
from wordvec_autograder.submissions.tables import number


@dataclass(frozen=True)
class Line:
    label: str
    points: float | None
    """None while they are not known."""
    out_of: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Part:
    """A task or a written question. Its extra credit has a line in the summary."""

    title: str
    points: float | None
    out_of: float
    extra_credit: float
    pending: str
    """Why it has no points, if it has none."""
    by_marker: bool
    items: list[Line]
    """How its points follow from the rubric, if any item is ticked."""
    comment: str


@dataclass(frozen=True)
class Breakdown:
    tasks: dict[str, Part]
    questions: dict[str, Part]
    summary: list[Line]


def breakdown(grade: StudentGrade) -> Breakdown:
    spec = grade.spec
    tasks = {name: _part(grade, name, name) for name in spec.tasks | grade.task_points}
    questions = {n: _part(grade, n, question_title(n, spec.wording[n])) for n in spec.questions}
    groups = {"Tasks": tasks, "Written answers": questions}
    lines = [_subtotal(label, parts) for label, parts in groups.items() if parts]
    for part in (tasks | questions).values():
        if part.extra_credit:
            lines.append(Line("Extra credit", part.extra_credit, note=part.title))
    if grade.seconds_late:
        # Whatever holds the total may change the penalty too.
        penalty = None if grade.total is None else round(-grade.penalty, 2)
        lines.append(Line(f"{duration(grade.seconds_late)} late", penalty, note=late_days(grade)))
    if grade.total is not None:
        is_floored = grade.earned < grade.penalty
        lines += _rest("A total is never below 0" if is_floored else "Rounding", grade.total, lines)
    return Breakdown(tasks, questions, lines)


def late_days(grade: StudentGrade) -> str:
    """The days that late work counts as, and what it spent of the term's allowance."""
    parts = [f"counts as {count(grade.days_late, 'day')}"] * bool(grade.days_late)
    if grade.late_days_left is not None:
        parts += [f"{count(grade.late_days_used, 'late day')} used, {grade.late_days_left} left"]
    return "; ".join(parts)


def _part(grade: StudentGrade, name: str, title: str) -> Part:
    out_of, shown = grade.spec.points.get(name, 0), grade.marks.get(name)
    mark = grade.valid_marks.get(name)
    points, pending = grade.scores.get(name), ""
    by_marker, extra = points is not None, (mark and mark.extra_credit) or 0
    if name in grade.to_recheck:
        pending = "to be marked again"
    elif name in grade.unmarked:
        pending = "not yet marked"
    elif points is None and name in grade.spec.tasks and grade.automatic is None:
        pending = "not yet scored"
    elif points is None:
        points = grade.task_points.get(name, 0)
    if points is not None:
        # nbgrader's own page takes a score above the most.
        extra += max(0, points - out_of)
        points = round(min(points, out_of), 2)
    items = _items(shown, out_of) if shown and mark and shown.items else []
    comment = mark.comment if mark else ""
    return Part(title, points, out_of, round(extra, 2), pending, by_marker, items, comment)


def _items(shown: CellMark, out_of: float) -> list[Line]:
    lines = [Line(item.text, round(item.points, 2)) for item in shown.items]
    typed = shown.typed or 0
    if round(typed, 2):
        lines.append(Line("The marker's adjustment", round(typed, 2)))
    is_within = -1e-9 <= typed + sum(item.points for item in shown.items) <= out_of + 1e-9
    label = "Rounding" if is_within else f"A score stays between 0 and {number(out_of)}"
    return lines + _rest(label, shown.mark.points or 0, lines)


def _subtotal(label: str, parts: dict[str, Part]) -> Line:
    pending = [part.pending for part in parts.values() if part.pending]
    note = ", ".join(f"{pending.count(why)} {why}" for why in dict.fromkeys(pending))
    points = None if len(pending) == len(parts) else _sum(parts.values())
    return Line(label, points, sum(part.out_of for part in parts.values()), note)


def _rest(label: str, total: float, lines: list[Line]) -> list[Line]:
    """The line that brings these to `total`, if one is needed."""
    rest = round(round(total, 2) - _sum(lines), 2)
    return [Line(label, rest)] if rest else []


def _sum(lines: Iterable[Line | Part]) -> float:
    return round(sum(line.points or 0 for line in lines), 2)
