"""An assignment's record in an nbgrader course, at `records/aN/`, and nbgrader's views of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from logging import Logger
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sql
from nbgrader import api
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import AssignLatePenalties

from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.nbgrader_plugins import submitted
from wordvec_autograder.frontends.updating import Update, explaining_storage, new_setup
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.facts import GRADEBOOK_ROSTER, GradebookDates, Roster, Upload
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.migration import migrate_entries
from wordvec_autograder.gradebook.nbgrader_marks import engine_for, read_cells, set_aside_if_damaged
from wordvec_autograder.gradebook.opening import is_run_folder, open_run
from wordvec_autograder.gradebook.run_folder import RunFolder, locked
from wordvec_autograder.gradebook.spec import course_notebook
from wordvec_autograder.reports.contents import read_contents
from wordvec_autograder.reports.graded_notebook import write_graded_folder
from wordvec_autograder.reports.nbgrader_gradebook import (
    create_if_missing,
    is_markable,
    write_gradebook,
)
from wordvec_autograder.reports.publish import former_ids
from wordvec_autograder.submissions.person import Person

RECORDS = "records"


@contextmanager
def reported(log: Logger) -> Iterator[None]:
    """Show a WordvecError as nbgrader shows its own: one message, and exit status 1."""
    try:
        yield
    except WordvecError as error:
        log.error("%s", error)
        raise NbGraderException(str(error)) from error


@contextmanager
def opened(plugin: Any, coursedir: Any, assignment: str) -> Iterator[Update]:
    """The record, locked, with the gradebook's marks and whatever is new in `submitted/`."""
    course, path, url = Course.find(), Path(coursedir.root, RECORDS, assignment), coursedir.db_url
    course_notebook(course, assignment)  # refuses an unknown name before a folder is made for it
    path.mkdir(parents=True, exist_ok=True)
    with explaining_storage(path), locked(path):
        notices = set_aside_if_damaged(url)
        create_if_missing(url)
        if not is_run_folder(path):
            setup = new_setup(course, assignment, stock_cycle=True)
            migrate_entries(path, course, setup, submitted.old_entries(coursedir, assignment), url)
        update = Update(open_run(path, course), course, notices=notices)
        update.take_marks(url)
        update.follow_course()
        update.deadline = update.run.read_deadline() or _gradebook_deadline(plugin, url, update.run)
        submitted.take_in_changes(update.run, coursedir)
        _list_the_absent(update, url)
        yield update


def write_views(update: Update, grades: ClassGrades, coursedir: Any, log: Logger) -> None:
    """`autograded/` and the gradebook."""
    run, name = update.run, update.run.assignment

    def folder(step: str, student: str) -> Path:
        return Path(coursedir.format_path(step, student, name))

    for grade in filter(is_markable, grades.rows):
        student = grade.person.student
        receipts = submitted.receipts(folder(coursedir.submitted_directory, student))
        graded = folder(coursedir.autograded_directory, student)
        write_graded_folder(graded, read_contents(grade, run.blobs), receipts)
    for student in former_ids(run, grades):
        for step, suffix in (("autograded", "ipynb"), ("feedback", "html")):
            top = folder(getattr(coursedir, f"{step}_directory"), student)
            (top / f"{name}.{suffix}").unlink(missing_ok=True)
    write_gradebook(coursedir.db_url, grades, coursedir.course_id)
    for notice in update.all_notices(grades):
        log.warning("%s", notice)


def _list_the_absent(update: Update, db_url: str) -> None:
    """The gradebook's students who have sent nothing are on the roster too."""
    senders = {upload.sender.student for upload in update.run.facts.of(Upload)}
    with engine_for(db_url).connect() as db:
        absent = sorted(set(db.scalars(sql.select(api.Student.id))) - senders)
    if absent:
        update.run.add_roster(Roster(GRADEBOOK_ROSTER, "absent", tuple(map(Person, absent))))


def _gradebook_deadline(plugin: Any, db_url: str, run: RunFolder) -> Deadline | None:
    """nbgrader's own due date, extensions and LateSubmissionPlugin."""
    assignment = run.assignment
    entry, ours = api.SubmittedAssignment.__table__, api.Assignment.__table__
    with engine_for(db_url).connect() as db:
        due = db.scalar(sql.select(ours.c.duedate).where(ours.c.name == assignment))
        query = sql.select(entry.c.student_id, entry.c.extension).join_from(entry, ours)
        rows = db.execute(query.where(ours.c.name == assignment)).all()
        is_new = not any(cell.shown for cell in read_cells(db, assignment))
    dates = GradebookDates(due and due.replace(tzinfo=UTC), {s: span for s, span in rows if span})
    recorded = run.facts.of(GradebookDates)
    if recorded and is_new:  # the gradebook was lost, and is being made again
        dates = GradebookDates(dates.due or recorded[-1].due, recorded[-1].extensions)
    if recorded or dates.due:
        run.append_if_changed(dates)
    if dates.due is None:
        return None
    stock = AssignLatePenalties(parent=plugin)
    stock.init_plugin()

    def penalty(student: str, score: float, seconds_late: float) -> float:
        asked = stock.plugin_inst.late_submission_penalty(student, score, seconds_late)
        return min(max(0.0, asked or 0), score)

    return Deadline(dates.due, ZoneInfo("UTC"), penalty, False, dates.extensions)
