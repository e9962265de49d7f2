"""From a run's records and gradebook to grades.csv, the feedback pages and the class report."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec_autograder.gradebook.deadlines import Deadline, read_deadline
from wordvec_autograder.late.penalties import settle, submissions_of
from wordvec_autograder.reports import grades
from wordvec_autograder.reports.feedback import feedback_page
from wordvec_autograder.reports.marks import read_marks
from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.reports.report import Report
from wordvec_autograder.reports.standing import Standing, person_of
from wordvec_autograder.run_folder import RunFolder
from wordvec_autograder.submissions.lms.records import Person
from wordvec_autograder.submissions.roster import match
from wordvec_autograder.submissions.tables import write_table

_DEADLINES = "deadlines-path.txt"


def publish(out: Path, deadlines: Path | None = None) -> list[str]:
    """Bring a run's three outputs up to date. Returns what the instructor should be told.

    A deadlines file is remembered and read afresh each time, so it need be named only once.
    """
    run = RunFolder.open(out)
    if run.unfinished.exists():
        raise WordvecError(
            f"The last run into {out} did not finish, so some work is not graded yet. Your marks "
            "are saved. Run the same `wordvec-grade run` again."
        )
    deadline = deadline_of(run, deadlines)
    _forget_the_found(run)
    notices = _apply(run, deadline) if deadline else []
    report = Report(paper_of(run))

    def rows() -> Iterator[list[str]]:
        yield grades.header(report.paper)
        for standing in standings(run):
            page = feedback_file(run, standing.submission.student)
            atomic_write(page, feedback_page(standing).encode(errors="replace"))
            report.add(standing)
            yield grades.row(standing)

    write_table(run.path / "grades.csv", rows())
    atomic_write(run.path / "report.html", report.page(notices).encode(errors="replace"))
    return notices


def paper_of(run: RunFolder) -> Paper:
    return Paper.of(run.assignment, nbformat.read(run.notebook("release"), as_version=4))


def feedback_file(run: RunFolder, student: str) -> Path:
    return run.path / "feedback" / f"{student}.html"


def standings(run: RunFolder) -> Iterator[Standing]:
    """Each student in turn, with the marks that the gradebook holds now."""
    paper = paper_of(run)
    with Gradebook(run.db_url) as gradebook:
        marks = read_marks(gradebook, run.assignment)
    for record in run.records():
        yield Standing(paper, record.submission, record.outcome, marks[record.submission.student])


def handed_in_since(run: RunFolder) -> list[Person]:
    """Those whose time in the deadlines' table is after the last run, so is that of other work."""
    deadline = deadline_of(run)
    if not deadline or not run.finished.exists():
        return []
    began = datetime.fromisoformat(run.finished.read_text("ascii"))
    return [person for person, time in deadline.submitted if time > began]


def _apply(run: RunFolder, deadline: Deadline) -> list[str]:
    earned, times = [], {}
    for standing in standings(run):
        earned.append((standing.person, standing.earned))
        times[standing.submission.student] = standing.submission.timestamp
    with Gradebook(run.db_url) as gradebook:
        for entry in submissions_of(gradebook, run.assignment):  # drop an earlier table's times
            entry.timestamp = parse_utc(times.get(entry.student_id))
        return settle(gradebook, run.assignment, deadline, earned)


def _forget_the_found(run: RunFolder) -> None:
    """Drop the "missing" row of anyone whose work has come in, in another run, under another id."""
    if all(run.graded_notebook(student).exists() for student in run.students()):
        return
    people = [(person_of(r.submission), r.outcome.status == "missing") for r in run.records()]
    missing = [person for person, absent in people if absent]
    for position in match(missing, [p for p, absent in people if not absent], by_name=False):
        feedback_file(run, missing[position].student).unlink(missing_ok=True)
        run.forget(missing[position].student)


def deadline_of(run: RunFolder, named: Path | None = None) -> Deadline | None:
    """From the file that is named, which the run then remembers; else from the one it has."""
    memo = run.path / _DEADLINES
    if named:
        deadline = read_deadline(named, run.assignment)
        atomic_write(memo, os.fsencode(named.resolve()))
        return deadline
    if not memo.exists():
        return None
    path = Path(os.fsdecode(memo.read_bytes()))
    if not path.is_file():
        raise WordvecError(f"This run's deadlines were in {path}. Name that file with --deadlines.")
    return read_deadline(path, run.assignment)
