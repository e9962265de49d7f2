"""The rows of grades.csv."""

from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.reports.standing import Standing
from wordvec_autograder.submissions.tables import number


def header(paper: Paper) -> list[str]:
    fixed = ["student", "score", "max_score", "status", "manual_points", "late_penalty", "total"]
    return [*fixed, *paper.tasks]


def row(standing: Standing) -> list[str]:
    """`total` is `score` plus `manual_points` less `late_penalty`. What is unknown is empty."""
    points = {task.name: task.points for task in standing.outcome.tasks}
    return [
        standing.submission.student,
        number(standing.automatic),
        number(standing.paper.automatic),
        standing.outcome.status,
        number(standing.manual),
        number(standing.marks.penalty),
        number(standing.total),
        *(number(points.get(name)) for name in standing.paper.tasks),
    ]
