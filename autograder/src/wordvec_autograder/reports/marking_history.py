"""For `history`: one student's marks, and the edits of the rubric items that they were given."""

from collections.abc import Container, Iterator

from wordvec_autograder.gradebook.facts import Fact, Facts, Mark, RubricItem
from wordvec_autograder.gradebook.marks import ClassMarks
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.pages import signed
from wordvec_autograder.submissions.tables import number

type Items = dict[tuple[str, str], RubricItem]
"""By question and id."""


def marking_history(
    facts: Facts, grade: StudentGrade, senders: Container[str]
) -> Iterator[tuple[Fact, str]]:
    """Each mark as it was given, and what has become of it."""
    marks = ClassMarks(facts, grade.spec, [grade.student])
    items: Items = {}
    ticked = set()
    for fact in facts.by_number.values():
        if isinstance(fact, RubricItem):
            key = fact.cell, fact.id
            if key in ticked and key in items:
                yield fact, _edit(items[key], fact)
            items[key] = fact
        elif isinstance(fact, Mark) and fact.sender in senders:
            ticked |= {(fact.cell, key) for key in fact.items}
            yield fact, _mark(fact, _today(fact, grade, marks), items)


def _mark(mark: Mark, today: list[str], items: Items) -> str:
    given = [number(mark.points)] * (mark.points is not None) + ["rubric items"] * bool(mark.items)
    parts = [f"{mark.cell}: {' and '.join(given) or 'no points'}"]
    parts += [f"extra credit {number(mark.extra_credit)}"] * bool(mark.extra_credit)
    parts += [f"“{mark.comment}”"] * bool(mark.comment) + [f"by {mark.marker}"] * bool(mark.marker)
    ticked = filter(None, (items.get((mark.cell, key)) for key in mark.items))
    lines = (f"{signed(item.points)} {item.text}" for item in ticked if not item.removed)
    return "\n".join([f"Marked {', '.join(parts + today)}", *lines])


def _today(mark: Mark, grade: StudentGrade, marks: ClassMarks) -> list[str]:
    if mark.cell not in grade.spec.points:
        return ["which is no longer set"]
    shown, most = grade.marks.get(mark.cell), grade.spec.points[mark.cell]
    scale = marks.scales(mark.cell, grade.work, grade.task_points).get(mark.subject)
    if not shown or scale is None:
        return ["for other work"]
    # The grade holds copies with today's values, which only the number ties to the fact.
    valued = next((each for each in shown.standing if each.number == mark.number), None)
    if not valued:
        return ["replaced"]
    parts = []
    if scale != 1:
        before = f" from {number(most / scale)}" if scale else ""
        parts.append(f"scaled because its points were changed{before} to {number(most)}")
    if valued.points != mark.points:
        parts.append(f"worth {number(valued.points)} today")
    if shown.doubt:
        return [*parts, "in doubt"]
    return [*parts, "counts" if shown.mark.number == mark.number else "another mark counts"]


def _edit(old: RubricItem, new: RubricItem) -> str:
    def words(item: RubricItem) -> str:
        return f"{signed(item.points)} of {number(item.out_of)} “{item.text}”"

    change = "was removed" if new.removed else f"became {words(new)}"
    return f"Rubric item of {new.cell}, {words(old)}, {change}" + f", by {new.marker}" * bool(
        new.marker
    )
