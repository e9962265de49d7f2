"""nbgrader's `submitted/`. Collecting writes the work that counts there, and seals each folder.

A folder whose seal is missing or broken holds the instructor's own doing, and is a new upload.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course.release.notebooks import notebook_text
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import Intake, Upload
from wordvec_autograder.gradebook.intake import as_upload, take_in
from wordvec_autograder.gradebook.migration import OldEntry, old_download
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.contents import Contents
from wordvec_autograder.reports.graded_notebook import fill_notebook
from wordvec_autograder.submissions.classes import Submission
from wordvec_autograder.submissions.reading import read_work
from wordvec_autograder.submissions.times import parse_time
from wordvec_autograder.submissions.uploads import disk_files, printable

SOURCE = "submitted/"
TIMESTAMP, SECRET = RECEIPTS = ("timestamp.txt", "submission_secret.txt")
"""What the exchange adds to a submission, and needs again to return its feedback."""
_SEAL = "intake.json"
_MAX_SEALED = 100_000_000


def students_in(coursedir: CourseDirectory, step: str, assignment: str) -> dict[str, Path]:
    folders = sorted(Path(coursedir.root, step).glob(f"*/{assignment}"))
    return {folder.parent.name: folder for folder in folders}


def small_file(path: Path, limit: int = 100_000) -> bytes | None:
    """Its bytes, unless it is missing, unreadable, a link, a pipe or large."""
    with suppress(PermissionError):
        plain = not path.parent.is_symlink() and not path.is_symlink() and path.is_file()
        return path.read_bytes() if plain and path.stat().st_size < limit else None
    return None


def receipts(folder: Path) -> dict[str, bytes]:
    return {name: data for name in RECEIPTS if (data := small_file(folder / name))}


def write_submitted(folder: Path, contents: Contents, extra: Mapping[str, bytes]) -> None:
    """Only the code, the answers in a clean notebook, and `extra`."""
    spec = contents.grade.spec
    notebook = fill_notebook(spec.release, contents.answers, Outcome("missing", "Not graded yet."))
    files = {**contents.helpers, f"{spec.assignment}.ipynb": notebook_text(notebook).encode()}
    if contents.module is not None:
        files[module_file(spec.assignment)] = contents.module
    for name, data in (files | dict(extra)).items():
        atomic_write(folder / name, data)
    atomic_write(folder / _SEAL, json.dumps({"seal": _seal(folder)}).encode())


def _seal(folder: Path) -> str:
    files = sorted(path for path in folder.glob("[!.]*") if path.name != _SEAL)
    contents = (small_file(path, _MAX_SEALED) or b"" for path in files)
    return digest(ascii([path.name for path in files]), *contents)


def _note_in(folder: Path) -> dict[str, Any]:
    """The seal. Releases before the record kept there what they had read from an upload's name."""
    with suppress(ValueError, RecursionError):
        if isinstance(note := json.loads(small_file(folder / _SEAL) or b""), dict):
            return note
    return {}


def take_in_changes(run: RunFolder, coursedir: CourseDirectory) -> None:
    facts, name = run.facts, run.assignment
    uploads = facts.of(Upload)
    senders = {upload.sender.student for upload in uploads}
    changed = {
        student: folder
        for student, folder in students_in(coursedir, coursedir.submitted_directory, name).items()
        if student not in senders or _note_in(folder).get("seal") != _seal(folder)
    }
    last = {
        upload.sender.student: upload.unnumbered()
        for intake in facts.of(Intake)
        for upload in map(facts.by_number.__getitem__, intake.uploads)
        if intake.source == SOURCE and isinstance(upload, Upload)
    }
    new = [
        folder
        for student, folder in changed.items()
        if (found := _read(folder, name)).work.problem != "missing"
        if as_upload(found, run.blobs) != last.get(student)
    ]
    if new or any(start.source == SOURCE for start in facts.unfinished):
        take_in(run, SOURCE, (_read(folder, name) for folder in new))
    for folder in changed.values():  # or else putting a file back would mend the seal
        if "seal" in _note_in(folder):
            (folder / _SEAL).unlink()


def _read(folder: Path, assignment: str) -> Submission:
    files = (replace(file, trusted=True) for file in disk_files(folder))  # for its timestamp.txt
    fields, work = _old_fields(folder), read_work(files, assignment, {})
    if work.problem == "no-module" and fields.get("problem") in ("ambiguous", "refused"):
        work = replace(work, problem=fields["problem"], reason=fields["reason"])
    download, reply_to = old_download(fields, assignment)
    work = replace(work, notes=(*fields.get("notes", ()), *work.notes))
    return Submission(download, work, fields.get("zipped", ""), reply_to)


def _old_fields(folder: Path) -> dict[str, Any]:
    """What an earlier release noted, as far as it can be believed: a student can send one too."""
    student, note = folder.parent.name, _note_in(folder)
    fields: dict[str, Any] = {"student": student}
    with suppress(LookupError, TypeError, AttributeError):
        fields |= {key: printable(note[key] or "") for key in ("name", "problem", "reason")}
        fields["notes"] = [printable(text) for text in note["notes"]]
        ids = {printable(key): printable(value) for key, value in note["lms_ids"].items()}
        if all(student.endswith(f"_{ids[lms]}") for lms in ids.keys() - {"canvas_prefix"}):
            fields |= {"lms_ids": ids, "zipped": printable(note["zipped"])}
    return fields


def old_entries(coursedir: CourseDirectory, assignment: str) -> Iterator[OldEntry]:
    """What releases before the record kept in the metadata of each autograded notebook."""
    graded = students_in(coursedir, coursedir.autograded_directory, assignment)
    for student, folder in graded.items():
        try:
            notebook = json.loads((folder / f"{assignment}.ipynb").read_bytes())
            stamp = json.loads(notebook["metadata"]["wordvec"])
        except FileNotFoundError, ValueError, LookupError:
            continue
        outcome = Outcome.from_json(stamp["outcome"])
        sent = Path(coursedir.format_path(coursedir.submitted_directory, student, assignment))
        fields = _old_fields(sent) | stamp["who"] | {"problem": None, "reason": ""}
        if outcome.status not in ("graded", "grader-failed"):
            fields |= {"problem": outcome.status, "reason": outcome.reason}
        with suppress(ValueError, OverflowError):
            time = parse_time((small_file(folder / TIMESTAMP) or b"").decode())
            fields["timestamp"] = time.replace(tzinfo=time.tzinfo or UTC).isoformat()
        yield OldEntry(fields, small_file(folder / module_file(assignment), _MAX_SEALED), outcome)
