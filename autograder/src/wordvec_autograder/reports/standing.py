"""A student's grade: the automatic outcome, the marker's points and any penalty, added up once."""

from dataclasses import dataclass

from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.marks import Marks
from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.submissions.lms.records import Person
from wordvec_autograder.submissions.submission import Submission

STATUS_WORDS = {
    "graded": "Graded",
    "missing": "Nothing submitted",
    "no-module": "No module found",
    "ambiguous": "Unclear which file is meant",
    "refused": "Upload refused",
    "grader-failed": "The grader failed",
}


@dataclass(frozen=True)
class Standing:
    paper: Paper
    submission: Submission
    outcome: Outcome
    marks: Marks

    @property
    def person(self) -> Person:
        return person_of(self.submission)

    @property
    def automatic(self) -> float | None:
        """None when there was work and it could not be graded: that is not a zero."""
        return self.outcome.score if self.outcome.status in ("graded", "missing") else None

    @property
    def manual(self) -> float | None:
        """Written marks, extra credit and corrections to tasks; None until there is any."""
        if self.outcome.status == "missing" or not (self.marks.scores or self.marks.extra_credit):
            return None
        automatic = {task.name: task.points for task in self.outcome.tasks}
        changes = (
            score - automatic.get(name, 0)
            for name, score in self.marks.scores.items()
            if name in self.paper.points
        )
        return sum(changes) + self.marks.extra_credit

    @property
    def earned(self) -> float:
        """The points there are so far, before any penalty."""
        return (self.automatic or 0) + (self.manual or 0)

    @property
    def total(self) -> float | None:
        """None for ungraded work, unless a marker has scored every task by hand."""
        if self.automatic is None and not self.marks.scores.keys() >= self.paper.tasks.keys():
            return None
        return round(max(0, self.earned - self.marks.penalty), 2)

    @property
    def unmarked(self) -> list[str]:
        """Questions that were answered and have no mark. One left blank needs none."""
        answers, scores = self.submission.answers, self.marks.scores
        return [name for name in self.paper.questions if answers.get(name) and name not in scores]


def person_of(submission: Submission) -> Person:
    return Person(submission.student, submission.name, submission.lms_ids, (*submission.aliases,))
