"""`nbgrader autograde` with no kernel: modules are graded confined, as `run` grades them.

nbgrader makes its exporter before it converts anything. This one does all the work then, and leaves
nbgrader nothing to convert.
"""

from fnmatch import fnmatchcase
from typing import Any

from msgspec import structs
from nbconvert.exporters import NotebookExporter
from traitlets import Bool

from wordvec.errors import WordvecError
from wordvec_autograder.course import fingerprint
from wordvec_autograder.frontends.nbgrader_plugins.course_record import (
    opened,
    reported,
    write_views,
)
from wordvec_autograder.frontends.updating import Machines, Update, is_out_of_date
from wordvec_autograder.gradebook.student_grade import StudentGrade


class Confined(NotebookExporter):
    parent: Any  # nbgrader's converter
    trust_submissions = Bool(
        False, help="Where submissions cannot be confined, run them anyway, with all your rights."
    ).tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        converter, coursedir = self.parent, self.parent.coursedir
        converter.assignments = {}

        def is_wanted(grade: StudentGrade) -> bool:
            named = fnmatchcase(grade.person.student, coursedir.student_id)
            return named and (converter.force or is_out_of_date(grade))

        with reported(self.log), opened(self, coursedir, coursedir.assignment_id) as update:
            _take_up_seed(update, converter.force)
            grades = update.grade(Machines(trust=self.trust_submissions), is_wanted)
            write_views(update, grades, coursedir, self.log)
        self.log.info("Ran the code of %d of %d students", len(update.graded_now), len(grades.rows))
        for grade in grades.rows:
            if grade.total is None:
                hold, student = grade.holds[0], grade.person.student
                self.log.warning("%s has no score. %s.", student, hold.reason.cause)


def _take_up_seed(update: Update, force: bool) -> None:
    setup, seed = update.run.facts.setup, fingerprint(update.course.secret_seed())
    if seed != setup.seed_fingerprint:
        if not force:
            raise WordvecError(
                f"{setup.assignment} was graded with another secret seed. Put that seed back, or "
                "grade everyone with the new one by adding --force."
            )
        update.run.record.append(structs.replace(setup.unnumbered(), seed_fingerprint=seed))
