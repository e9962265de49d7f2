"""The folder of one assignment's class record. docs/record.md says what is in it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec_autograder.course import Course
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.blobs import Blobs
from wordvec_autograder.gradebook.deadlines import Deadline, has_deadline, read_deadline
from wordvec_autograder.gradebook.facts import DeadlinesFile, Fact, Facts, Roster
from wordvec_autograder.gradebook.grades import ClassGrades, compute_grades
from wordvec_autograder.gradebook.holds import Hold
from wordvec_autograder.gradebook.late_days import Spending
from wordvec_autograder.gradebook.record import FORMAT, Record
from wordvec_autograder.grading.versions import checks_digest


@dataclass(frozen=True)
class RunFolder:
    path: Path
    record: Record

    @property
    def facts(self) -> Facts:
        return self.record.facts

    @property
    def assignment(self) -> str:
        return self.facts.setup.assignment

    @property
    def blobs(self) -> Blobs:
        return blobs_in(self.path)

    @property
    def db_url(self) -> str:
        return gradebook_url(self.path)

    def graded_folder(self, student: str) -> Path:
        return self.path / "autograded" / student / self.assignment

    def feedback_file(self, student: str) -> Path:
        return self.path / "feedback" / f"{student}.html"

    def write_label(self) -> None:
        """run.json, by which earlier releases know that they cannot read this folder."""
        setup = self.facts.setup
        about = {"assignment": setup.assignment, "seed_fingerprint": setup.seed_fingerprint}
        atomic_write(self.path / "run.json", json.dumps({"format": FORMAT} | about).encode())

    def known_roster(self, roster: Roster) -> Roster | None:
        """The record's copy of this sheet, unless it has changed."""
        place = roster.source, roster.role
        earlier = [known for known in self.facts.of(Roster) if (known.source, known.role) == place]
        return earlier[-1] if earlier and earlier[-1].people == roster.people else None

    def add_roster(self, roster: Roster) -> Roster:
        if not self.known_roster(roster):
            self.record.append(roster)
        return self.known_roster(roster) or roster

    @property
    def _course_deadlines(self) -> Path:
        """In nbgrader's cycle, it lies beside nbgrader_config.py."""
        return self.path.resolve().parents[1] / "deadlines.toml"

    @property
    def deadlines_file(self) -> Path | None:
        """The one that was last named; in nbgrader's cycle, the course's if it has one."""
        if self.facts.setup.stock_cycle:
            path = self._course_deadlines
            return path.resolve() if path.exists() else None
        remembered = self.facts.of(DeadlinesFile)
        return Path(remembered[-1].path) if remembered else None

    def read_deadline(self, named: Path | None = None) -> Deadline | None:
        """Afresh from the file that is named, or else from the one that last was."""
        if self.facts.setup.stock_cycle:
            path = self._course_deadlines
            named = path if has_deadline(path, self.assignment) else None
        elif not named and (named := self.deadlines_file) and not named.is_file():
            raise WordvecError(
                f"This run's deadlines were in {named}. Name it with `export --deadlines`."
            )
        return read_deadline(named, self.assignment) if named else None

    def remember_deadlines(self, path: Path) -> None:
        read_deadline(path, self.assignment)
        self.append_if_changed(DeadlinesFile(str(path.resolve())))

    def append_if_changed(self, fact: Fact) -> None:
        """For the kinds of fact of which only the latest applies."""
        if fact not in [known.unnumbered() for known in self.facts.of(type(fact))[-1:]]:
            self.record.append(fact)

    def grades(
        self, course: Course, deadline: Deadline | Hold | None, earlier: Sequence[Spending]
    ) -> ClassGrades:
        if isinstance(deadline, Deadline) and deadline.times:
            deadline = replace(deadline, times=self.add_roster(deadline.times))
        version = self.results_version(course)
        return compute_grades(self.facts, version, deadline, self.blobs, earlier)

    def results_version(self, course: Course) -> str:
        return results_version(course, self.assignment, self.facts.setup.seed_fingerprint)


def blobs_in(folder: Path) -> Blobs:
    return Blobs(folder / "blobs")


def gradebook_url(folder: Path) -> str:
    file = folder.resolve() / "gradebook.db"
    return URL.create("sqlite", database=str(file)).render_as_string()


def results_version(course: Course, assignment: str, seed_fingerprint: str) -> str:
    return digest(checks_digest(course, assignment), seed_fingerprint)


@contextmanager
def locked(path: Path, wait_seconds: float = 0) -> Iterator[None]:
    """Be the only command at work in a run folder. The system frees the lock if its holder dies."""
    lock = FileLock(path / ".lock")
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout as error:
        raise WordvecError(
            f"Another run is writing to {path}. Wait for it to end, or use another --out."
        ) from error
    try:
        yield
    finally:
        lock.release()
