"""`nbgrader autograde` with no kernel: the module is graded confined, as `run` grades it.

nbgrader passes each notebook through its exporter twice. The first time, `Confined` builds the
notebook afresh from the release, the written answers and the outcome. The second time, nbgrader's
own preprocessors read the scores out of it.
"""

import json
import weakref
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import NbGraderPreprocessor, SaveAutoGrades
from traitlets import Bool

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course import Course, fingerprint
from wordvec_autograder.course.release.notebooks import notebook_text
from wordvec_autograder.digests import digest
from wordvec_autograder.frontends.nbgrader_plugins import folders
from wordvec_autograder.frontends.nbgrader_plugins.generate import stop_copying
from wordvec_autograder.graded_notebook import NOTES, fill_notebook
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.grading.versions import checks_digest
from wordvec_autograder.late.penalties import settle, submissions_of
from wordvec_autograder.reports.marks import differing, points_in, sparing_marks
from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.submissions import Submission
from wordvec_autograder.submissions.lms.records import Person


class Confined(NotebookExporter):
    parent: Any  # nbgrader's converter
    trust_submissions = Bool(
        False, help="Where submissions cannot be confined, run them anyway, with all your rights."
    ).tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Stock would follow the student's links, and lay the instructor's module over theirs.
        stop_copying(self.parent, "*", ".*")
        self._earlier: dict[str, tuple[dict[str, str], Paper]] = {}
        """The answers and the paper to which each student's marks were given."""
        self.changed: set[str] = set()
        """The grade ids whose marks no longer hold, for the student who is being graded."""
        coursedir = self.parent.coursedir
        self._assignment, course = coursedir.assignment_id, Course.find()
        with folders.reported(self.log):
            self._release = folders.release_of(self._assignment)
            self._paper = Paper.of(self._assignment, self._release)
            with Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
                _expect_generated(gradebook, self._paper)
                self._entered = {
                    entry.student_id for entry in submissions_of(gradebook, self._assignment)
                }
            folders.deadline_of(Path(coursedir.root), self._assignment)  # a bad file fails now
            self._seed = fingerprint(course.secret_seed())
            self._checks = checks_digest(course, self._assignment) + notebook_text(self._release)
            self._choose_students()
            if self.parent.assignments:
                self._grader = Grader(course, self._assignment, self.trust_submissions)
                weakref.finalize(self, self._grader.close)

    def _choose_students(self) -> None:
        """All whose work or checks have changed, whatever their files are called or dated."""
        converter, name = self.parent, self._assignment
        coursedir = converter.coursedir
        chosen = {}
        sent = folders.students_in(coursedir, coursedir.submitted_directory, name)
        for student, folder in sent.items():
            if not fnmatchcase(student, coursedir.student_id):
                continue
            graded = coursedir.format_path(coursedir.autograded_directory, student, name)
            before = folders.stamp_of(notebook := Path(graded, f"{name}.ipynb"))
            if before and before["seed"] != self._seed and not converter.force:
                raise WordvecError(
                    f"{student} was graded with another secret seed. Put that seed back, or "
                    "grade everyone with the new one by adding --force."
                )
            key = self._key(folder, folders.load_submission(folder, name))
            if converter.force or before.get("key") != key or student not in self._entered:
                chosen[str(folder)] = [str(folder / f"{name}.ipynb")]
                if before:  # read now, as nbgrader deletes it before it grades
                    paper = Paper.of(name, nbformat.read(notebook, as_version=4))
                    self._earlier[student] = before["who"]["answers"], paper
        self.log.info("Grading %d of the %d submissions of %s", len(chosen), len(sent), name)
        converter.assignments, converter.force = chosen, True

    def _key(self, folder: Path, work: Submission) -> str:
        receipts = (folders.small_file(folder / name) or b"" for name in folders.RECEIPTS)
        return digest(self._checks, self._seed, ascii(work), *receipts)

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        coursedir, folder = self.parent.coursedir, Path(filename).parent
        student = resources["nbgrader"]["student"]
        graded = Path(coursedir.format_path(coursedir.autograded_directory, student, folder.name))
        if folder == graded:
            return super().from_filename(filename, resources, **options)

        work = folders.load_submission(folder, self._assignment)
        if work.module is None:
            outcome = Outcome(work.problem or "missing", work.reason)
        else:
            outcome = self._grader.grade(work.module)
            atomic_write(graded / module_file(self._assignment), work.module)
        if outcome.status != "graded":
            self.log.error("%s has no score: %s", student, outcome.reason)
        for name in folders.RECEIPTS:
            if content := folders.small_file(folder / name):
                atomic_write(graded / name, content)

        notebook = fill_notebook(self._release, work.answers, outcome)
        notebook.metadata[NOTES] = list(work.notes)
        answers, paper = self._earlier.get(student, ({}, self._paper))
        self.changed = differing(answers, work.answers) | differing(
            paper.points, self._paper.points
        )
        key = "" if outcome.status == "grader-failed" else self._key(folder, work)
        folders.stamp(notebook, work, outcome, key=key, seed=self._seed)
        return self.from_notebook_node(notebook, resources, **options)


def _expect_generated(gradebook: Gradebook, paper: Paper) -> None:
    name = paper.assignment
    if points_in(gradebook, name) != paper.points:
        raise WordvecError(
            f"The gradebook does not have the tasks and points that {name} has now. "
            f"Run `nbgrader generate_assignment {name} --force` first."
        )


class SaveScores(SaveAutoGrades):
    """Flags only the marks that no longer hold, so that `export` can hold back just those."""

    def _add_score(self, cell: NotebookNode, resources: Any) -> None:
        place = self.notebook_id, self.assignment_id, self.student_id
        grade = self.gradebook.find_grade(cell.metadata.nbgrader.grade_id, *place)
        with sparing_marks([grade], self.parent.changed):
            super()._add_score(cell, resources)
        self.gradebook.db.commit()


class Settle(NbGraderPreprocessor):
    """After nbgrader has saved the scores: none for ungraded work, and the late penalty."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        name, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        status = json.loads(nb.metadata[folders.METADATA])["outcome"]["status"]
        deadline = folders.deadline_of(Path(self.parent.parent.coursedir.root), name)
        with Gradebook(resources["nbgrader"]["db_url"]) as gradebook:
            notebook = gradebook.find_submission_notebook(name, name, student)
            if status not in ("graded", "missing"):
                for grade in (grade for grade in notebook.grades if grade.cell_type == "code"):
                    grade.auto_score, grade.needs_manual_grade = None, True
                gradebook.db.commit()
            if deadline:
                settle(gradebook, name, deadline, [(Person(student), notebook.score)])
        return nb, resources
