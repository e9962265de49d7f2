"""How work and outcomes are kept in nbgrader's `submitted/` and `autograded/`."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from logging import Logger
from pathlib import Path
from typing import Any, get_args

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory

from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import (
    notebook_text,
    read_source,
    released_notebook,
)
from wordvec_autograder.gradebook.deadlines import Deadline, read_deadline
from wordvec_autograder.graded_notebook import fill_notebook
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.late.penalties import settle
from wordvec_autograder.reports.marks import read_marks
from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.reports.standing import Standing
from wordvec_autograder.submissions import Submission, read_submission
from wordvec_autograder.submissions.submission import Problem
from wordvec_autograder.submissions.uploads import printable

RECEIPTS = ("timestamp.txt", "submission_secret.txt")
"""What the exchange adds to a submission, and needs again to return its feedback."""
METADATA = "wordvec"
_INTAKE = "intake.json"
_SAID = ("name", "problem", "reason", "notes", "lms_ids", "zipped")


@contextmanager
def reported(log: Logger) -> Iterator[None]:
    """Show a WordvecError as nbgrader shows its own: one message, and exit status 1."""
    try:
        yield
    except WordvecError as error:
        log.error("%s", error)
        raise NbGraderException(str(error)) from error


def release_of(assignment: str) -> NotebookNode:
    checks = load_assignment(assignment)
    return released_notebook(read_source(Course.find().source_notebook(assignment), checks))


def small_file(path: Path) -> bytes | None:
    """Its bytes, unless it is missing, unreadable, a link, a pipe or large."""
    with suppress(PermissionError):
        plain = not path.parent.is_symlink() and not path.is_symlink() and path.is_file()
        return path.read_bytes() if plain and path.stat().st_size < 100_000 else None
    return None


def write_submission(
    folder: Path, work: Submission, assignment: str, release: NotebookNode
) -> None:
    """Only the module, the answers in a clean notebook, and what intake had to say."""
    notebook = fill_notebook(release, work.answers, Outcome("missing", "Not graded yet."))
    atomic_write(folder / f"{assignment}.ipynb", notebook_text(notebook).encode())
    (folder / module_file(assignment)).unlink(missing_ok=True)
    if work.module is not None:
        atomic_write(folder / module_file(assignment), work.module)
    said = {field: getattr(work, field) for field in _SAID}
    atomic_write(folder / _INTAKE, json.dumps(said).encode())


def load_submission(folder: Path, assignment: str) -> Submission:
    """From `submitted/STUDENT/aN`, whether a plugin filled it or the instructor did."""
    work = read_submission(folder, assignment, folder.parent.name)
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        said = json.loads(small_file(folder / _INTAKE) or b"")
        notes = tuple(printable(str(note)) for note in said["notes"])
        work = replace(work, name=printable(str(said["name"])), notes=notes + work.notes)
        if work.problem == "no-module" and said["problem"] in get_args(Problem.__value__):
            work = replace(work, problem=said["problem"], reason=printable(str(said["reason"])))
        # Last, since the files that 0.1.0 wrote lack these two.
        work = replace(work, lms_ids=dict(said["lms_ids"]), zipped=str(said["zipped"]))
    return work


def stamp(notebook: NotebookNode, work: Submission, outcome: Outcome, **more: str) -> None:
    """Keep in a graded notebook all that feedback and export need."""
    who = {"student": work.student, "name": work.name, "answers": work.answers, "notes": work.notes}
    # As one string, which nbformat need not copy or validate number by number.
    notebook.metadata[METADATA] = json.dumps({"who": who, "outcome": outcome.to_json(), **more})


def stamp_of(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(json.loads(path.read_bytes())["metadata"][METADATA]))
    except FileNotFoundError, ValueError, LookupError:
        return {}


def students_in(coursedir: CourseDirectory, step: str, assignment: str) -> dict[str, Path]:
    folders = sorted(Path(coursedir.root, step).glob(f"*/{assignment}"))
    return {folder.parent.name: folder for folder in folders}


def deadline_of(root: Path, assignment: str) -> Deadline | None:
    """From the `deadlines.toml` beside nbgrader_config.py, if it has this assignment."""
    path = root / "deadlines.toml"
    if not path.exists():
        return None
    with suppress(ValueError):  # read_deadline will say what is wrong
        if assignment not in tomllib.loads(path.read_text(encoding="utf-8-sig")):
            return None
    return read_deadline(path, assignment)


def settled_standings(
    coursedir: CourseDirectory, gradebook: Gradebook, assignment: str, log: Logger
) -> dict[str, Standing]:
    """Everyone who has been through `autograde`, with penalties that follow the latest marks."""
    stamps = {
        student: path
        for student, folder in students_in(
            coursedir, coursedir.autograded_directory, assignment
        ).items()
        if (path := folder / f"{assignment}.ipynb").is_file()
    }
    if not stamps:
        return {}
    paper = Paper.of(assignment, nbformat.read(next(iter(stamps.values())), as_version=4))
    marks = read_marks(gradebook, assignment)
    found = {}
    for student, path in stamps.items():
        if data := stamp_of(path):
            outcome = Outcome.from_json(data["outcome"] | {"words": [], "vectors": []})
            found[student] = Standing(paper, Submission(**data["who"]), outcome, marks[student])
    if deadline := deadline_of(Path(coursedir.root), assignment):
        earned = [(standing.person, standing.earned) for standing in found.values()]
        for notice in settle(gradebook, assignment, deadline, earned):
            log.warning("%s", notice)
        marks = read_marks(gradebook, assignment)
    return {name: replace(standing, marks=marks[name]) for name, standing in found.items()}
