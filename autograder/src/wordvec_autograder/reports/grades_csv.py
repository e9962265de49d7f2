"""The rows of grades.csv."""

from wordvec_autograder.gradebook.grades import StudentGrade
from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.submissions.tables import number


def table(spec: AssignmentSpec, grades: list[StudentGrade]) -> list[list[str]]:
    return [header(spec), *map(row, grades)]


def header(spec: AssignmentSpec) -> list[str]:
    fixed = ["student", "score", "max_score", "status", "manual_points", "late_penalty", "total"]
    return [*fixed, *spec.tasks, "hold"]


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
    ]
