"""The output of `wordvec-grade run`: an nbgrader course directory, and a record per student.

    run.json                          format version, assignment, fingerprint of the seed
    gradebook.db                      nbgrader's gradebook
    source/aN/aN.ipynb                the source notebook, with its model answers
    release/aN/aN.ipynb               the notebook as handed out
    autograded/STUDENT/aN/            the rebuilt notebook, and the module as submitted
    records/STUDENT.json              what was submitted, and its outcome
    .unfinished, .finished            when a run began; the first is renamed when it ends

A student's record is written last, so a student who has one is whole in all the other places.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.submissions.submission import Submission

FORMAT = 1
_LOCK = ".lock"


@dataclass(frozen=True)
class Record:
    submission: Submission
    outcome: Outcome
    key: str = ""
    """A digest of all that the outcome depends on: module, checks, reference and seed."""
    entered_with: str = ""
    """A digest of the notebook with which it is in the gradebook; "" while that is changing."""


@dataclass(frozen=True)
class RunFolder:
    path: Path
    assignment: str
    seed_fingerprint: str

    @classmethod
    def open(cls, path: Path) -> RunFolder:
        try:
            about = json.loads((path / "run.json").read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise WordvecError(
                f"{path} is not the output of a grading run: it has no readable run.json. "
                "Name the folder that you gave to `wordvec-grade run --out`."
            ) from error
        if about["format"] != FORMAT:
            raise WordvecError(
                f"{path} is in format {about['format']}, and this version of the grader reads "
                f"format {FORMAT}. Use the version that wrote it, or grade into a new folder."
            )
        return cls(path.resolve(), about["assignment"], about["seed_fingerprint"])

    @classmethod
    def create(cls, path: Path, assignment: str, seed_fingerprint: str) -> RunFolder:
        about = {"format": FORMAT, "assignment": assignment, "seed_fingerprint": seed_fingerprint}
        atomic_write(path / "run.json", json.dumps(about, indent=1).encode())
        return cls.open(path)

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.path / 'gradebook.db'}"

    @property
    def unfinished(self) -> Path:
        return self.path / ".unfinished"

    @property
    def finished(self) -> Path:
        return self.path / ".finished"

    def notebook(self, step: str) -> Path:
        """The notebook of the step "source" or "release"."""
        return self.path / step / self.assignment / f"{self.assignment}.ipynb"

    def graded_notebook(self, student: str) -> Path:
        return self.path / "autograded" / student / self.assignment / f"{self.assignment}.ipynb"

    def module(self, student: str) -> Path:
        return self.graded_notebook(student).with_name(module_file(self.assignment))

    def students(self) -> list[str]:
        return sorted(path.stem for path in (self.path / "records").glob("[!.]*.json"))

    def records(self) -> Iterator[Record]:
        """Every student's record, in order of id, read one at a time."""
        return filter(None, map(self.record, self.students()))

    def record(self, student: str) -> Record | None:
        try:
            data = json.loads(self._record_file(student).read_bytes())
            fields = data["submission"]
            fields["module"] = None if fields["problem"] else self.module(student).read_bytes()
        except FileNotFoundError, ValueError:  # a power cut can leave a file empty
            return None
        fields["timestamp"] = fields["timestamp"] and datetime.fromisoformat(fields["timestamp"])
        fields["notes"] = tuple(fields["notes"])
        outcome = Outcome.from_json(data["outcome"])
        return Record(Submission(**fields), outcome, data["key"], data["entered_with"])

    def write_record(self, record: Record) -> None:
        submission = record.submission
        if submission.module is None:
            self.module(submission.student).unlink(missing_ok=True)
        else:
            atomic_write(self.module(submission.student), submission.module)
        data = {
            "key": record.key,
            "entered_with": record.entered_with,
            "submission": asdict(replace(submission, module=None)),
            "outcome": record.outcome.to_json(),
        }
        text = json.dumps(data, default=datetime.isoformat)
        atomic_write(self._record_file(submission.student), text.encode())

    def forget(self, student: str) -> None:
        self._record_file(student).unlink(missing_ok=True)

    def _record_file(self, student: str) -> Path:
        return self.path / "records" / f"{student}.json"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only writer of a run folder. The system frees the lock when its holder dies."""
    lock = FileLock(path / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise WordvecError(
            f"Another run is writing to {path}. Wait for it to end, or use another --out."
        ) from error
    try:
        yield
    finally:
        lock.release()
