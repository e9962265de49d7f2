"""Uploads, sheets and runs for the classroom tests. All of them are for assignment a1."""

import csv
import functools
import io
import json
import zipfile
from contextlib import closing

from nbgrader.api import Gradebook

from wordvec.checks.runner import PartResult, TaskResult
from wordvec.checks.tasks import Hint, load_assignment
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import (
    notebook_text,
    read_source,
    released_notebook,
)
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.run.gradebook import GradebookWriter
from wordvec_autograder.run_folder import Record, RunFolder
from wordvec_autograder.submissions import Submission
from wordvec_autograder.submissions.answers import answer_id

A = "a1"
MODULE, NOTEBOOK = module_file(A), f"{A}.ipynb"
HINT = Hint("counted-twice", "Each pair is counted `twice`.")


@functools.cache
def source():
    return read_source(Course.find().source_notebook(A), load_assignment(A))


@functools.cache
def _released():
    return notebook_text(released_notebook(source()))


def questions():
    return {answer_id(c): c.metadata.nbgrader.points for c in source().cells if answer_id(c)}


def solution(tag=""):
    """The reference, told apart from other copies by a last line."""
    return Course.find().reference(A).read_bytes() + f"# {tag}\n".encode()


def notebook(answer="An answer.", change=None):
    """The released notebook with every question answered so; `change` may edit its cells."""
    data = json.loads(_released())
    for cell in filter(answer_id, data["cells"]):
        cell["source"] = answer
    if change:
        change(data["cells"])
    return json.dumps(data, indent=1, ensure_ascii=False).encode()


def zipped(files, date=(2027, 1, 1, 0, 0, 0)):
    """A zip's bytes, from names (or ZipInfo) and contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, date)
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pack(tag="", **options):
    return zipped({MODULE: solution(tag), NOTEBOOK: notebook(f"Answer {tag}")}, **options)


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_csv(path, key, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file, delimiter=delimiter)}


def outcome(failing=(), part=None, **picture):
    """What the grader would say of a module that fails these tasks and passes the rest."""
    failed = part or PartResult("worked example", "failed", "Got 2, not 1.", HINT, "f(1)", "x = 2")
    tasks = [
        TaskResult(task.name, 0, task.points, task.section, (failed,))
        if task.name in failing
        else TaskResult(
            task.name, task.points, task.points, task.section, (PartResult("all", "passed"),)
        )
        for task in load_assignment(A).tasks.values()
    ]
    return Outcome("graded", "", tuple(tasks), **picture)


def student(name, /, status="graded", answer=None, result=None, **fields):
    """A record for `make_run`. An `answer` is given to every question."""
    has_module = status in ("graded", "grader-failed")
    work = Submission(
        name,
        module=solution(name) if has_module else None,
        problem=None if has_module else status,
        answers=dict.fromkeys(questions(), answer) if answer else {},
        **fields,
    )
    default = outcome() if status == "graded" else Outcome(status, f"Because {status}.")
    return Record(work, result or default)


def make_run(folder, *records):
    """A run's folder as `wordvec-grade run` leaves it before publishing, with no code run."""
    run = RunFolder.create(folder, A, "test")
    with closing(GradebookWriter(run, source())) as writer:
        for record in records:
            writer.enter(record.submission, record.outcome, {})
            run.write_record(record)
    return run


def mark(db_url, name, scores, comment=None):
    """What formgrader stores when a marker enters these scores, by grade id."""
    with Gradebook(db_url) as gradebook:
        for cell, score in scores.items():
            grade = gradebook.find_grade(cell, A, A, name)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(cell, A, A, name).manual_comment = comment
        gradebook.db.commit()
