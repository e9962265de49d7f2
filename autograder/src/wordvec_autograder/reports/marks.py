"""What markers and deadlines have put into the gradebook, and which marks still hold."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    SubmittedAssignment,
    SubmittedNotebook,
)

from wordvec_autograder.late.penalties import submissions_of


@dataclass
class Marks:
    """One student's. The dicts are by grade id, and hold only what a marker has entered."""

    scores: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    extra_credit: float = 0
    to_recheck: list[str] = field(default_factory=list)
    """Marked, but the answer, the automatic score or the points have changed since."""
    seconds_late: float = 0
    penalty: float = 0


def points_in(gradebook: Gradebook, assignment: str) -> dict[str, float]:
    """What each task and question is worth there, by grade id."""
    try:
        cells = gradebook.find_notebook(assignment, assignment).grade_cells
    except MissingEntry:
        return {}
    return {cell.name: cell.max_score for cell in cells}


def differing(earlier: Mapping[str, object], now: Mapping[str, object]) -> set[str]:
    """The grade ids whose answers, or points, are not what they were."""
    return {name for name in earlier.keys() | now.keys() if earlier.get(name) != now.get(name)}


@contextmanager
def sparing_marks(grades: Iterable[Grade], changed: Container[str]) -> Iterator[None]:
    """nbgrader flags every mark as it saves scores. Keep that for `changed`, and for new scores."""
    before = [(g, g.auto_score, g.needs_manual_grade) for g in grades if g.manual_score is not None]
    yield
    for grade, auto_score, flagged in before:
        if grade.name not in changed and grade.auto_score == auto_score:
            grade.needs_manual_grade = flagged


def read_marks(gradebook: Gradebook, assignment: str) -> defaultdict[str, Marks]:
    """Everyone's, by student id, in a few queries whatever the size of the class."""
    marks: defaultdict[str, Marks] = defaultdict(Marks)
    ours = SubmittedAssignment.assignment_id == gradebook.find_assignment(assignment).id
    notebooks = (
        gradebook.db.query(SubmittedAssignment.student_id)
        .select_from(SubmittedAssignment)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .filter(ours)
    )
    for student, penalty in notebooks.add_columns(SubmittedNotebook.late_submission_penalty):
        marks[student].penalty += penalty or 0
    for submission in submissions_of(gradebook, assignment):
        marks[submission.student_id].seconds_late = submission.total_seconds_late

    grades = (
        notebooks.join(Grade, Grade.notebook_id == SubmittedNotebook.id)
        .join(BaseCell, BaseCell.id == Grade.cell_id)
        .filter(Grade.manual_score.isnot(None) | Grade.extra_credit.isnot(None))
        .add_columns(BaseCell.name, Grade.manual_score, Grade.extra_credit)
        .add_columns(Grade.needs_manual_grade)
    )
    for student, name, score, extra, stale in grades:
        marks[student].extra_credit += extra or 0
        if score is not None:
            marks[student].scores[name] = score
            marks[student].to_recheck += [name] if stale else []

    comments = (
        notebooks.join(Comment, Comment.notebook_id == SubmittedNotebook.id)
        .join(BaseCell, BaseCell.id == Comment.cell_id)
        .filter(Comment.manual_comment.isnot(None))
        .add_columns(BaseCell.name, Comment.manual_comment)
    )
    for student, name, text in comments:
        marks[student].comments[name] = text
    return marks
