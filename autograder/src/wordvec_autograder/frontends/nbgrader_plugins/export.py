"""`nbgrader export`: stock's columns and a status, quoted, with no score that is not certain."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from wordvec.errors import WordvecError
from wordvec.workspace import MODULES
from wordvec_autograder.frontends.nbgrader_plugins.course_record import RECORDS, opened, write_views
from wordvec_autograder.gradebook.nbgrader_marks import set_aside_if_damaged
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.nbgrader_gradebook import create_if_missing
from wordvec_autograder.submissions.tables import number, write_table

_WHO = ("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email")
_POINTS = ("raw_score", "late_submission_penalty", "score", "max_score")
_INSTEAD = {"review": "formgrader", "regrade": "`nbgrader autograde`"}


class Export(ExportPlugin):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        db_url = self.parent.coursedir.db_url  # which nbgrader is about to open
        for notice in set_aside_if_damaged(db_url):
            self.log.warning("%s", notice)
        create_if_missing(db_url)

    def export(self, gradebook: Gradebook) -> None:
        coursedir, rows = self.parent.coursedir, [[*_WHO, *_POINTS, "status", "unmarked_answers"]]
        names = {assignment.name for assignment in gradebook.assignments}
        names |= {path.name for path in Path(coursedir.root, RECORDS).glob("*")}
        details = {s.id: [getattr(s, field) for field in _WHO[4:]] for s in gradebook.students}
        gradebook.db.close()
        try:
            for name in MODULES:
                if name in names and (not self.assignment or name in map(str, self.assignment)):
                    rows += self._rows(coursedir, name, details)
        except WordvecError as error:
            self.parent.fail(str(error))
        write_table(Path(self.to or "grades.csv"), rows)
        self.log.info("Exported grades to %s", self.to or "grades.csv")

    def _rows(self, coursedir: Any, name: str, details: dict[str, Any]) -> Iterator[list[str]]:
        with opened(self, coursedir, name) as update:
            grades = update.grades()
            write_views(update, grades, coursedir, self.log)
        due = grades.deadline and grades.deadline.due
        for grade in grades.rows:
            student = grade.person.student
            if self.student and student not in map(str, self.student):
                continue
            times = [time and time.replace(tzinfo=None) for time in (due, grade.time)]
            who = (name, *times, student, *details.get(student, [""] * 3))
            points = (grade.earned, grade.penalty, grade.total)
            numbers = (*(points if grade.total is not None else [None] * 3), grades.spec.total)
            state = self._status(grade, update.run.path), str(len(grade.unmarked))
            yield [*(str(value or "") for value in who), *map(number, numbers), *state]

    def _status(self, grade: StudentGrade, record: Path) -> str:
        if grade.total is not None:
            return grade.status
        hold = grade.holds[0]  # provisional ones come last
        instead = _INSTEAD.get(str(hold.command[0])) if hold.command else None
        advice = f"{hold.advice} {instead}" if instead else hold.explain(record)
        what = grade.person.student, grade.spec.assignment, hold.reason.cause, advice
        self.log.warning("%s has no score for %s. %s. %s", *what)
        return hold.reason.value
