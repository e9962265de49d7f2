"""What was set: the tasks and written questions of an assignment, with their points."""

from dataclasses import dataclass
from itertools import pairwise

from nbformat import NotebookNode

from wordvec.checks.tasks import load_assignment
from wordvec_autograder.course.release.notebooks import is_test
from wordvec_autograder.submissions.answers import answer_id


@dataclass(frozen=True)
class Paper:
    assignment: str
    title: str
    tasks: dict[str, float]
    questions: dict[str, float]
    wording: dict[str, str]
    """Each question as it was put: the cell before its answer."""

    @classmethod
    def of(cls, assignment: str, notebook: NotebookNode) -> Paper:
        """From the notebook that was graded, whatever the points have become since."""
        tests = [cell.metadata.nbgrader for cell in notebook.cells if is_test(cell)]
        written = [cell.metadata.nbgrader for cell in notebook.cells if answer_id(cell)]
        return cls(
            assignment,
            load_assignment(assignment).title,
            {cell.grade_id: float(cell.points) for cell in tests},
            {cell.grade_id: float(cell.points) for cell in written},
            {answer_id(b): a.source for a, b in pairwise(notebook.cells) if answer_id(b)},
        )

    @property
    def points(self) -> dict[str, float]:
        return self.tasks | self.questions

    @property
    def automatic(self) -> float:
        return sum(self.tasks.values())

    @property
    def written(self) -> float:
        return sum(self.questions.values())

    @property
    def total(self) -> float:
        return self.automatic + self.written
