"""`nbgrader export`: stock's columns and a status, quoted, with no score that is not certain."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from wordvec.errors import WordvecError
from wordvec_autograder.frontends.nbgrader_plugins.folders import (
    deadline_of,
    settled_standings,
    students_in,
)
from wordvec_autograder.late.penalties import stray_extensions, submissions_of
from wordvec_autograder.reports.standing import Standing
from wordvec_autograder.submissions.lms.records import Person
from wordvec_autograder.submissions.tables import number, write_table

_WHO = ("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email")
_POINTS = ("raw_score", "late_submission_penalty", "score", "max_score")
_REMEDIES = {
    "changed-since-marked": "In formgrader, change the flagged marks or press Resolve.",
    "extension-unmatched": "They are late, and an extension in deadlines.toml matches nobody.",
}


class Export(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        rows = [[*_WHO, *_POINTS, "status", "unmarked_answers"]]
        try:
            for assignment in gradebook.assignments:
                if not self.assignment or assignment.name in map(str, self.assignment):
                    rows += self._rows(gradebook, assignment)
        except WordvecError as error:
            self.parent.fail(str(error))
        write_table(Path(self.to or "grades.csv"), rows)
        self.log.info("Exported grades to %s", self.to or "grades.csv")

    def _rows(self, gradebook: Gradebook, assignment: Any) -> Iterator[list[str]]:
        coursedir, name = self.parent.coursedir, assignment.name
        standings = settled_standings(coursedir, gradebook, name, self.log)
        times = {entry.student_id: entry.timestamp for entry in submissions_of(gradebook, name)}
        sent = students_in(coursedir, coursedir.submitted_directory, name).keys() | times.keys()
        known = {student.id: student for student in gradebook.students}
        strays = stray_extensions(
            deadline_of(Path(coursedir.root), name),
            [standing.person for standing in standings.values()],
            [Person(student) for student in (sent | known.keys()) - standings.keys()],
        )
        for student in sorted(sent | known.keys()):
            if self.student and student not in map(str, self.student):
                continue
            points: tuple[float | None, ...]
            if standing := standings.get(student):
                raw = None if standing.total is None else standing.earned
                points = (raw, standing.marks.penalty, standing.total)
                state = [standing.outcome.status, str(len(standing.unmarked))]
                if doubt := _doubt(standing, strays):
                    self.log.warning("%s has no score for %s. %s", student, name, _REMEDIES[doubt])
                    points, state[0] = (None, None, None), doubt
            elif student in sent:
                points, state = (None, None, None), ["not-graded", ""]
            else:
                points, state = (0, 0, 0), ["missing", "0"]
            details = [getattr(known.get(student), field, "") for field in _WHO[4:]]
            who = (name, assignment.duedate, times.get(student), student, *details)
            numbers = map(number, (*points, assignment.max_score))
            yield [*(str(value or "") for value in who), *numbers, *state]


def _doubt(standing: Standing, strays: list[str]) -> str:
    """The status of a total that may be wrong; "" for any other."""
    if standing.total is None:
        return ""
    if standing.marks.to_recheck:
        return "changed-since-marked"
    return "extension-unmatched" if standing.marks.penalty and strays else ""
