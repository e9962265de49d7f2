"""Bring a run folder of format 1 into the record.

Format 1 kept each student's latest work in `records/STUDENT.json` and `autograded/`, and the marks
in `gradebook.db`. It is copied whole to `backup/format-1/`. The record appears in one step and only
then is anything else changed, so a migration that is killed just starts again.
"""

import ast
import json
import os
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import structs
from nbgrader import api
from sqlalchemy import select

from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec.sources import parse
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import notebook_text
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook import nbgrader_marks
from wordvec_autograder.gradebook.deadlines import read_deadline
from wordvec_autograder.gradebook.facts import (
    UNDATED,
    DeadlinesFile,
    Export,
    Fact,
    Facts,
    Intake,
    IntakeStarted,
    Roster,
    Setup,
    Upload,
)
from wordvec_autograder.gradebook.grades import compute_grades
from wordvec_autograder.gradebook.intake import as_upload
from wordvec_autograder.gradebook.record import FORMAT, Record
from wordvec_autograder.gradebook.regrading import as_result
from wordvec_autograder.gradebook.run_folder import (
    blobs_in,
    gradebook_url,
    results_version,
)
from wordvec_autograder.gradebook.spec import course_notebook, read_spec
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.submissions.classes import Submission
from wordvec_autograder.submissions.lms import SYSTEMS, read_download
from wordvec_autograder.submissions.lms.formats import Download
from wordvec_autograder.submissions.person import Person
from wordvec_autograder.submissions.progress import worked_tasks
from wordvec_autograder.submissions.roster import people_in, read_class_table
from wordvec_autograder.submissions.tables import decimal
from wordvec_autograder.submissions.work import Work

BACKUP = Path("backup", "format-1")
_OBSOLETE = ("deadlines-path.txt", ".finished", ".unfinished")
_DAMAGED = "Its stored copy was damaged before this release. Run again on its download."


@dataclass(frozen=True)
class OldEntry:
    """One student, as a release before the record stored them."""

    fields: dict[str, Any]
    module: bytes | None
    outcome: Outcome | None


def remove_old_files(path: Path) -> None:
    """Those of a migrated folder that are no views."""
    if (path / BACKUP).is_dir():
        shutil.rmtree(path / "records", ignore_errors=True)
        for name in _OBSOLETE:
            (path / name).unlink(missing_ok=True)


def migrate(path: Path, assignment: str, seed: str, course: Course) -> list[str]:
    """Returns what the instructor should be told."""
    shutil.rmtree(path / BACKUP, ignore_errors=True)
    shutil.copytree(path, path / BACKUP, ignore=_not_of_format_1(path))
    notebook = notebook_text(course_notebook(course, assignment))
    with suppress(FileNotFoundError, ValueError):
        stored = (path / "source" / assignment / f"{assignment}.ipynb").read_text()
        read_spec(assignment, stored)
        notebook = stored

    url = gradebook_url(path)
    nbgrader_marks.set_aside_if_damaged(url)
    notices = [f"{path} is now in format {FORMAT}. The old files are in {path / BACKUP}."]
    if not (path / "gradebook.db").exists():
        notices.append(
            f"{path / 'gradebook.db'} was missing or damaged, so its marks are not here."
        )
    setup = Setup(assignment, seed, notebook)
    migrate_entries(
        path, course, setup, _old_entries(path, assignment), url, _old_history(path, assignment)
    )
    return notices


def _old_history(path: Path, assignment: str) -> Iterator[Fact]:
    """The deadlines, the exports, and the runs as one Intake that is yet to list its uploads."""
    if (memo := path / "deadlines-path.txt").exists():
        deadlines = Path(os.fsdecode(memo.read_bytes())).resolve()
        yield DeadlinesFile(str(deadlines))
        with suppress(OSError, WordvecError):
            deadline = read_deadline(deadlines, assignment)
            if deadline.times and (path / "gradebook.db").exists():
                yield _old_times(path, assignment, deadline.times.source, deadline.zone)
    yield from _old_exports(path / "upload", assignment)
    finished = UNDATED
    with suppress(FileNotFoundError, ValueError):
        finished = datetime.fromisoformat((path / ".finished").read_text())
    yield Intake("", (), at=finished)
    if (path / ".unfinished").exists():
        yield IntakeStarted("")


def _old_times(path: Path, assignment: str, source: str, zone: ZoneInfo) -> Roster:
    """The times that the gradebook has, by which a sheet that has not moved on is known."""
    with nbgrader_marks.engine_for(gradebook_url(path)).connect() as db:
        entry = api.SubmittedAssignment.__table__
        rows = db.execute(select(entry.c.student_id, entry.c.timestamp)).all()
    times = {row.student_id: row.timestamp for row in rows}
    people = []
    for old in _old_entries(path, assignment):
        if time := times.get(old.fields["student"]):
            local = time.replace(tzinfo=UTC).astimezone(zone).isoformat()
            people.append(replace(old_download(old.fields, assignment)[0].person, submitted=local))
    return Roster(source, "times", tuple(people))


def _not_of_format_1(top: Path) -> Any:
    def ignored(folder: str, names: list[str]) -> set[str]:
        return {"backup", "blobs", ".lock"} if Path(folder) == top else set()

    return ignored


def _old_exports(folder: Path, assignment: str) -> Iterator[Export]:
    """The sheet has cells that were only copied, too. The feedback zip says which were filled."""
    for lms in SYSTEMS:
        stem = folder / f"{assignment}-{lms.NAME}"
        with suppress(FileNotFoundError, WordvecError, zipfile.BadZipFile):
            with zipfile.ZipFile(f"{stem}-feedback.zip") as archive:
                named = [lms.download(name.split("/")[0], ()) for name in archive.namelist()]
            filled = {download.person.lms_ids.get(lms.NAME) for download in named if download}
            table = read_class_table(Path(f"{stem}-grades.csv"))
            column = lms.grade_column(table, assignment, None)
            cells = {p.lms_ids[lms.NAME]: decimal(row[column.index]) for p, row in people_in(table)}
            sent = {
                row: value for row, value in cells.items() if row in filled and value is not None
            }
            yield Export(lms.NAME, column.key, sent)


def _old_entries(path: Path, assignment: str) -> Iterator[OldEntry]:
    for file in sorted((path / "records").glob("[!.]*.json")):
        try:
            data = json.loads(file.read_bytes())
            fields, outcome, module = data["submission"], Outcome.from_json(data["outcome"]), None
        except ValueError:
            fields = {"student": file.stem, "problem": "refused", "reason": _DAMAGED}
            yield OldEntry(fields, None, None)
            continue
        with suppress(FileNotFoundError):
            stored = path / "autograded" / file.stem / assignment / module_file(assignment)
            module = None if fields["problem"] else stored.read_bytes()
        yield OldEntry(fields, module, outcome)


def migrate_entries(
    path: Path,
    course: Course,
    setup: Setup,
    entries: Iterable[OldEntry],
    db_url: str,
    history: Iterable[Fact] = (Intake("", ()),),
) -> None:
    """Create the record in `path` from these entries, and the marks in their gradebook."""
    blobs = blobs_in(path)
    version = results_version(course, setup.assignment, setup.seed_fingerprint)
    # A result that is out of other points than today's must not stand in for a new one.
    today = {name: task.points for name, task in load_assignment(setup.assignment).tasks.items()}
    uploads, results, listed = list[Upload](), list[Fact](), []
    for entry in entries:
        submission = old_submission(entry, setup.assignment)
        person, aliases = submission.download.person, tuple(entry.fields.get("aliases", ()))
        if aliases or submission.work.problem == "missing":
            listed.append(replace(person, name=entry.fields.get("name", ""), aliases=aliases))
        if submission.work.problem == "missing":
            continue
        earlier = {*entry.fields.get("superseded", ()), *entry.fields.get("seen", {}).values()}
        upload = structs.replace(as_upload(submission, blobs), migrated=True)
        uploads.append(
            structs.replace(upload, supersedes=(*sorted(earlier - {upload.work_digest}),))
        )
        if upload.module and (outcome := entry.outcome) and outcome.status == "graded":
            same = {task.name: task.max_points for task in outcome.tasks} == today
            result = as_result(upload.module, version if same else "", outcome, blobs)
            results.append(structs.replace(result, migrated=True))

    facts = [setup, *uploads, *results, *([Roster("", "roster", (*listed,))] if listed else [])]
    numbers = tuple(range(2, 2 + len(uploads)))
    facts += [structs.replace(f, uploads=numbers) if isinstance(f, Intake) else f for f in history]
    numbered = Facts(structs.replace(fact, number=n) for n, fact in enumerate(facts, 1))
    grades = compute_grades(numbered, version, None, blobs).by_id.values()
    subjects = {attempt.sender: g.subjects for g in grades for attempt in g.work.used}
    if (file := nbgrader_marks.sqlite_file(db_url)) is None or file.exists():
        with nbgrader_marks.engine_for(db_url).connect() as db:
            cells = nbgrader_marks.read_cells(db, setup.assignment)
        for cell in cells:
            if cell.points is not None or cell.extra_credit is not None or cell.comment:
                flagged = cell.flagged and cell.points is not None
                subject = "" if flagged else subjects.get(cell.student, {}).get(cell.name, "")
                subject = cell.shown.mark_subject if cell.shown else subject
                facts.append(nbgrader_marks.as_mark(replace(cell, shown=None), subject))
    Record.create(path, facts)


def old_submission(entry: OldEntry, assignment: str) -> Submission:
    fields, name = entry.fields, module_file(assignment)
    work = Work(
        problem=fields.get("problem"),
        reason=fields.get("reason", ""),
        answers=fields.get("answers", {}),
        timestamp=datetime.fromisoformat(fields["timestamp"]) if fields.get("timestamp") else None,
        notes=tuple(fields.get("notes", ())),
    )
    if entry.module is not None and _is_whole(entry, assignment):
        untouched = not worked_tasks(parse(entry.module), load_assignment(assignment).tasks)
        work = replace(work, modules={name: entry.module}, chosen=name, untouched=untouched)
    elif not work.problem:
        work = replace(work, problem="refused", reason=_DAMAGED)
    download, reply_to = old_download(fields, assignment)
    return Submission(download, work, fields.get("zipped", ""), reply_to)


def old_download(fields: dict[str, Any], assignment: str) -> tuple[Download, str]:
    """What the name of the work said, and the name itself as far as it was kept."""
    ids, student = dict(fields.get("lms_ids", {})), fields["student"]
    prefix, sent_as = ids.pop("canvas_prefix", ""), fields.get("sent_as") or student
    person = Person(student, fields.get("name", ""), ids)
    name = prefix and f"{prefix}{assignment}.zip"
    if "moodle" in ids and re.search(rf"_{re.escape(ids['moodle'])}$", sent_as):
        name = f"{sent_as}_assignsubmission_file"
    if not (download := read_download(name)):
        return Download(person, ""), ""
    by_lms = fields.get("from_lms", sent_as.endswith(f"_{ids.get(download.lms)}"))
    if not by_lms:  # it came by email, after what the LMS had
        return Download(person, "", attachment=download.attachment), name
    return replace(download, person=person, note=""), name


def _is_whole(entry: OldEntry, assignment: str) -> bool:
    """Format 1 had no digest of the module alone, so go by what else is known of it."""
    fields, module = entry.fields, entry.module or b""
    if len(seen := fields.get("seen", {})) == 1 and not fields.get("superseded"):
        if digest(module, ascii(fields["answers"])) in seen.values():
            return True
        if not fields["notes"]:  # or else an older download may have supplied a half
            return False
    if not entry.outcome or not entry.outcome.score:
        return bool(module)
    tasks = load_assignment(assignment).tasks
    earning = [t.name for t in entry.outcome.tasks if t.points and t.name in tasks]
    with suppress(SyntaxError, ValueError):
        ast.parse(module)
        return all(name.encode() in module for name in earning if not tasks[name].trains)
    return False
