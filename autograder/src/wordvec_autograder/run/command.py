"""One run, from the submissions to the published grades."""

import errno
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.api import InvalidEntry
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from sqlalchemy.exc import DatabaseError

from wordvec.checks.tasks import load_assignment
from wordvec.corpus.gensim_data import fetch_gensim_files
from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec_autograder.course import SEED_VARIABLE, Course, fingerprint
from wordvec_autograder.course.release.notebooks import read_source
from wordvec_autograder.gradebook.deadlines import read_deadline
from wordvec_autograder.grading.pools import cluster_pool, local_pool
from wordvec_autograder.grading.processes import Job
from wordvec_autograder.grading.versions import checks_digest
from wordvec_autograder.reports import publish
from wordvec_autograder.reports.standing import person_of
from wordvec_autograder.run.gradebook import GradebookWriter
from wordvec_autograder.run.ledger import Ledger, Tally
from wordvec_autograder.run.questions import as_first_set
from wordvec_autograder.run_folder import RunFolder, locked
from wordvec_autograder.submissions import intake


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    deadlines: Path | None = None
    workers: int | None = None
    scheduler: str | None = None
    trust: bool = False


def grade_class(
    course: Course, assignment: str, submissions: Path, out: Path, options: Options
) -> Tally:
    source = read_source(course.source_notebook(assignment), load_assignment(assignment))
    if options.deadlines:
        read_deadline(options.deadlines, assignment)  # a slip in it should not wait for the end
    students = intake(submissions, assignment, options.roster)
    _refuse_bad_output(out, submissions)
    if not options.scheduler:
        fetch_gensim_files()  # before the progress bar starts, and before the run is changed
    with _explaining_storage(out), locked(out):
        seed = course.secret_seed()
        folder = _open_folder(out, assignment, fingerprint(seed), course)
        source, reworded = as_first_set(source, folder)
        checks = checks_digest(course, assignment)
        job = Job(assignment, seed, checks, options.trust, str(course.solutions))
        address = options.scheduler
        with (
            cluster_pool(job, address) if address else local_pool(job, options.workers) as pool,
            closing(GradebookWriter(folder, source)) as writer,
            _progress_bar() as bar,
        ):
            atomic_write(folder.unfinished, datetime.now(UTC).isoformat().encode())
            students = replace(
                students,
                wanted=replace(students.wanted, cells=writer.release.cells),
                known=[person_of(record.submission) for record in folder.records()],
            )
            ledger, size = Ledger(folder, writer, checks), students.count()
            steps = ledger.update(students, pool)
            task = bar.add_task(f"Grading {assignment}", total=size)
            for done, _ in enumerate(steps, 1):  # students of earlier runs can add to the total
                bar.update(task, completed=done, total=max(done, size))
        folder.unfinished.replace(folder.finished)
        ledger.tally.notices = reworded + publish(out, options.deadlines)
    return ledger.tally


def _progress_bar() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=4)


def _refuse_bad_output(out: Path, submissions: Path) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise WordvecError(
            f"{out} lies inside the submissions, which are never changed. Put --out elsewhere."
        )
    if not (out / "run.json").exists() and (out.is_file() or any(out.glob("[!.]*"))):
        raise WordvecError(
            f"{out} already holds something that is not a grading run, and could lose it. "
            "Give --out a new or empty folder."
        )
    out.mkdir(parents=True, exist_ok=True)


def _open_folder(out: Path, assignment: str, seed_fingerprint: str, course: Course) -> RunFolder:
    if not (out / "run.json").exists():
        return RunFolder.create(out, assignment, seed_fingerprint)
    folder = RunFolder.open(out)
    if folder.assignment != assignment:
        raise WordvecError(
            f"{out} holds the grades of {folder.assignment}. Give {assignment} its own --out."
        )
    if folder.seed_fingerprint != seed_fingerprint:
        raise WordvecError(
            f"{out} was graded with another secret seed than the one in {course.seed_file}, so "
            f"scores could change. Put that seed back, or name its file in {SEED_VARIABLE}, or "
            "grade into a new --out."
        )
    return folder


@contextmanager
def _explaining_storage(out: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, DatabaseError, InvalidEntry) as error:
        saved = "What was graded is saved"
        number = getattr(error, "errno", None)
        if number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "disk is full" in str(error):
            raise WordvecError(
                f"The disk that holds {out} is full. {saved}: make room, and run the same "
                "command again."
            ) from error
        if isinstance(error, OSError):
            raise
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise WordvecError(
            f"The gradebook in {out} cannot be written ({cause}). {saved}: check that the disk "
            "has room and that nothing else has gradebook.db open, and run it again."
        ) from error
