"""The one writer of nbgrader's gradebook. Each student goes in as one transaction."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from logging import LogRecord

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook, MissingEntry, app_log
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveAutoGrades, SaveCells
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.orm import scoped_session, sessionmaker

from wordvec.errors import WordvecError
from wordvec.files import atomic_write, replacing
from wordvec_autograder.course.release.notebooks import notebook_text, released_notebook
from wordvec_autograder.digests import digest
from wordvec_autograder.graded_notebook import NOTES, fill_notebook
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.marks import differing, points_in, sparing_marks
from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.run_folder import RunFolder
from wordvec_autograder.submissions.submission import Submission

# nbgrader looks rows up by these without an index, which makes a large class quadratic.
_INDEXES = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}
_MARKABLE = ("graded", "no-module", "ambiguous")
"""With these there may be written answers to mark."""


class _SaveAutoGrades(SaveAutoGrades):
    """nbgrader's own, on a gradebook that is already open: opening one costs more than grading."""

    def save(self, book: Gradebook, notebook: NotebookNode, assignment: str, student: str) -> None:
        self.gradebook, self.student_id = book, student
        self.assignment_id = self.notebook_id = assignment
        for index, cell in enumerate(notebook.cells):
            self.preprocess_cell(cell, {}, index)


class GradebookWriter:
    def __init__(self, folder: RunFolder, source: NotebookNode) -> None:
        self._folder, self.release = folder, released_notebook(source)
        self._saver = _SaveAutoGrades()
        app_log.addFilter(_not_a_rollback)
        release = notebook_text(self.release).encode()
        self.notebook_digest = digest(release, _create(folder))
        handed_out = folder.notebook("release")
        if not handed_out.exists() or handed_out.read_bytes() != release:
            _save_cells(folder, self.release)
            atomic_write(handed_out, release)
        atomic_write(folder.notebook("source"), notebook_text(source).encode())
        self._book = Gradebook(folder.db_url)

    def close(self) -> None:
        self._book.close()

    def enter(self, submission: Submission, outcome: Outcome, earlier: dict[str, str]) -> None:
        """Set the automatic scores. Manual scores, comments and extensions are left as they are.

        A mark is flagged to be looked at again only if its answer differs from that in `earlier`,
        or its task's automatic score has changed.
        """
        name, student = self._folder.assignment, submission.student
        changed = differing(earlier, submission.answers)
        with self._transaction() as book:
            book.update_or_create_student(student)
            if outcome.status not in _MARKABLE:
                return _clear_scores(book, name, student, earlier.keys() - changed)
            at = submission.timestamp and submission.timestamp.astimezone(UTC).replace(tzinfo=None)
            with book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
                entry = book.update_or_create_submission(name, student, timestamp=at)
            notebook = fill_notebook(self.release, submission.answers, outcome)
            notebook.metadata[NOTES] = list(submission.notes)
            with sparing_marks(entry.notebooks[0].grades, changed):
                self._saver.save(book, notebook, name, student)
            # Made from a notebook that has been validated, so plain JSON does, at a tenth the cost.
            atomic_write(self._folder.graded_notebook(student), json.dumps(notebook).encode())

    @contextmanager
    def _transaction(self) -> Iterator[Gradebook]:
        """nbgrader commits after every cell. Inside this, those commits only flush."""
        book = self._book
        book.db.remove()
        with book.engine.begin() as connection:
            sessions = sessionmaker(
                connection, join_transaction_mode="rollback_only", expire_on_commit=False
            )
            book.db = scoped_session(sessions)
            try:
                yield book
                book.db.commit()
            finally:
                book.db.remove()


def _not_a_rollback(entry: LogRecord) -> bool:
    """nbgrader logs a traceback for a failed write, then raises the error, which we explain."""
    return not entry.getMessage().startswith("Rolling back session")


def _create(folder: RunFolder) -> str:
    """Make the gradebook, whole or not at all, if there is none. Returns what identifies it."""
    path = folder.path / "gradebook.db"
    if not path.exists():
        folder.notebook("release").unlink(missing_ok=True)  # its cells are in no gradebook now
        with replacing(path) as scratch:
            scratch.unlink(missing_ok=True)  # a killed run may have had this process's id
            _stamp_schema_version(f"sqlite:///{scratch}")
            with Gradebook(f"sqlite:///{scratch}") as book:
                for table, column in _INDEXES.items():
                    book.db.execute(text(f"CREATE INDEX ix_{table}_{column} ON {table} ({column})"))
                book.add_assignment(folder.assignment)
    with Gradebook(folder.db_url) as book:
        return str(book.update_or_create_assignment(folder.assignment).id)


def _stamp_schema_version(url: str) -> None:
    """nbgrader would run the `alembic` command for this, which need not be on the PATH."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def _save_cells(folder: RunFolder, release: NotebookNode) -> None:
    name = folder.assignment
    resources = {"nbgrader": {"notebook": name, "assignment": name, "db_url": folder.db_url}}
    with Gradebook(folder.db_url) as book:
        before, now = points_in(book, name), Paper.of(name, release).points
        if before.keys() == now.keys():  # else nbgrader refuses, below
            _flag_marks(book, differing(before, now))
    try:
        SaveCells().preprocess(release, resources)
    except RuntimeError as error:
        raise WordvecError(
            f"The notebook of {name} has gained or lost cells since {folder.path} was graded, "
            "and nbgrader cannot change those under existing marks. Grade into a new --out."
        ) from error


def _flag_marks(book: Gradebook, names: set[str]) -> None:
    """A mark out of 4 is not that mark out of 6."""
    if names:
        for grade in book.db.query(Grade).filter(Grade.manual_score.isnot(None)):
            grade.needs_manual_grade |= grade.name in names
        book.db.commit()


def _clear_scores(book: Gradebook, assignment: str, student: str, kept: set[str]) -> None:
    """Scores that an earlier run gave to other work no longer hold, but for the `kept` answers."""
    try:
        entry = book.find_submission(assignment, student)
    except MissingEntry:
        return
    for grade in entry.notebooks[0].grades:
        if grade.name not in kept:
            grade.auto_score, grade.needs_manual_grade = None, True
