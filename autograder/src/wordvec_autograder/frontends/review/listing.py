"""What the page is told of the whole class: the questions, and everyone's mark for one of them."""

from collections import Counter, defaultdict
from typing import Any

from wordvec_autograder.digests import digest
from wordvec_autograder.frontends.review.marking import Marking
from wordvec_autograder.gradebook.facts import Mark
from wordvec_autograder.gradebook.rubrics import model_answer, notebook_items
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.markup import rendered
from wordvec_autograder.reports.pages import question_title

type Json = dict[str, Any]


def overview(marking: Marking) -> Json:
    spec = marking.spec
    titles = {name: question_title(name, spec.wording.get(name, "")) for name in spec.questions}
    left = Counter(name for grade in marking.grades.values() for name in _left_to_mark(grade))
    cells = [
        {
            "name": name,
            "title": titles.get(name, name),
            "is_task": name in spec.tasks,
            "left": left[name],
        }
        for name in (*spec.questions, *spec.tasks)
    ]
    return {"title": f"{spec.assignment}: {spec.title}", "cells": cells}


def question(marking: Marking, cell: str, marker: str) -> Json:
    spec, rubric = marking.spec, marking.rubric(cell)
    uses = Counter(key for mark in marking.shown_marks(cell) for key in mark.items)
    teams = defaultdict(list)
    for grade in marking.grades.values():
        teams[grade.sender_of(cell), grade.subjects[cell]].append(grade)
    rows = [_row(members, cell, marker) for members in teams.values()]
    # The notebook's items are shown with the model answer once the rubric no longer has them all.
    texts = {(item.text, round(item.points, 2)) for item in rubric.values()}
    differs = any((item.text, item.points) not in texts for item in notebook_items(spec, cell))
    return {
        "name": cell,
        "out_of": spec.points[cell],
        "is_task": cell in spec.tasks,
        "wording": rendered(spec.wording.get(cell, "")),
        "model": rendered(model_answer(spec, cell, with_items=differs)),
        "rubric": [
            {
                "id": key,
                "text": i.text,
                "html": rendered(i.text),
                "points": i.points,
                "uses": uses[key],
            }
            for key, i in rubric.items()
        ],
        "rows": sorted(rows, key=lambda row: (row["blank"], row["key"])),
    }


def _row(members: list[StudentGrade], cell: str, marker: str) -> Json:
    """One student's answer, or one group's."""
    grade, shown = members[0], members[0].marks.get(cell)
    work, is_task = grade.work, cell in grade.spec.tasks
    # What could not be read has no digest, and may differ.
    unknown = work.problem if is_task else work.unread
    beside = work.loose_text, grade.student.id if unknown else ""
    row = {
        "student": grade.student.id,
        "label": "; ".join(member.person.label for member in members),
        # Equal for identical work. It gives each marker an order of their own, so they seldom meet.
        "key": digest(marker, grade.subjects[cell], *beside),
        "subject": grade.subjects[cell],
        "blank": not is_task and not grade.needs_mark(cell),
        "automatic": grade.task_points.get(cell),
        "left": cell in _left_to_mark(grade),
    }
    if not shown:
        return row | {"mark": None, "doubt": None, "standing": [], "seen": []}
    return row | {
        "mark": _mark(shown.mark) | {"typed": shown.typed},
        "doubt": shown.doubt,
        "standing": list(map(_mark, shown.standing)),
        "seen": [mark.number for mark in (shown.mark, *shown.others)],
    }


def _mark(mark: Mark) -> Json:
    return {
        key: getattr(mark, key) for key in ("points", "items", "extra_credit", "comment", "marker")
    }


def _left_to_mark(grade: StudentGrade) -> set[str]:
    """Work that could not be graded needs a score for each task too."""
    tasks = {name for name, most in grade.spec.tasks.items() if most and grade.work.problem}
    return {*grade.unmarked, *grade.to_recheck, *(tasks - grade.scores.keys())}
