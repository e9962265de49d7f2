"""The rows of grades.csv. Programs read it, so a new column goes at the end."""

from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.submissions.tables import number


def table(spec: AssignmentSpec, grades: list[StudentGrade]) -> list[list[str]]:
    return [header(spec), *map(row, grades)]


def header(spec: AssignmentSpec) -> list[str]:
    fixed = ["student", "score", "max_score", "status", "manual_points", "late_penalty", "total"]
    return [*fixed, *spec.tasks, "hold", "name", *spec.questions, "days_late", "feedback"]


def row(grade: StudentGrade) -> list[str]:
    """`total` is `score` plus `manual_points` less `late_penalty`. What is unknown is empty."""
    return [
        grade.person.student,
        number(grade.automatic),
        number(grade.spec.automatic),
        grade.status,
        number(grade.manual),
        number(grade.penalty),
        number(grade.total),
        *(number(grade.task_points.get(name)) for name in grade.spec.tasks),
        " ".join(dict.fromkeys(hold.reason.value for hold in grade.holds)),
        grade.person.name,
        *(number(_written_points(grade, name)) for name in grade.spec.questions),
        number(grade.days_late),
        # Excel reads an id such as 007 or 2021010112345678 as a number. Here it stays whole.
        f"feedback/{grade.person.student}.html",
    ]


def _written_points(grade: StudentGrade, question: str) -> float | None:
    """A blank answer earns 0 with no mark, unless the upload may not have been read."""
    is_open = question in (*grade.unmarked, *grade.to_recheck)
    is_unread = grade.automatic is None and grade.total is None
    return grade.scores.get(question, None if is_open or is_unread else 0)
