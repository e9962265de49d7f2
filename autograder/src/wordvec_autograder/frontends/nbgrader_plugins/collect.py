"""`nbgrader collect` and `zip_collect`: add to the record, then write `submitted/`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin
from nbgrader.utils import parse_utc
from traitlets import Bool

from wordvec.errors import WordvecError
from wordvec_autograder.frontends.nbgrader_plugins import submitted
from wordvec_autograder.frontends.nbgrader_plugins.course_record import opened
from wordvec_autograder.frontends.updating import Update
from wordvec_autograder.gradebook.facts import Choice
from wordvec_autograder.gradebook.intake import take_in
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.contents import read_contents
from wordvec_autograder.submissions.classes import Submission
from wordvec_autograder.submissions.lms import read_download
from wordvec_autograder.submissions.lms.formats import Download
from wordvec_autograder.submissions.person import Person, student_id
from wordvec_autograder.submissions.reading import read_folder

_CLOCK_SLACK = timedelta(minutes=2)


class Collect(ExchangeCollect):
    """Follows no link, and dates a submission by the file system, which a student cannot set."""

    trust_names = Bool(
        False, help="Date work by its folder's name: for an exchange that has been copied or moved."
    ).tag(config=True)

    def init_src(self) -> None:
        self._inbound: dict[str, dict[str, Any]] = {}
        """Every submission in the exchange, where nbgrader keeps only each student's latest."""
        super().init_src()

    def _path_to_record(self, path: str) -> dict[str, Any]:
        folder = Path(path)
        student, _, rest = folder.name.partition(f"+{self.coursedir.assignment_id}+")
        try:
            claimed = parse_utc(rest.rsplit("+", 1)[0])
        except ValueError, OverflowError:
            claimed = datetime.min
        changed = parse_utc(datetime.fromtimestamp(_last_change(folder), UTC))
        if not self.trust_names and abs(changed - claimed) > _CLOCK_SLACK:
            self.log.warning("%s was last changed at %s UTC, which counts.", folder.name, changed)
            claimed = changed
        record = {"username": student_id(student), "filename": folder.name, "timestamp": claimed}
        return self._inbound.setdefault(folder.name, record)

    def copy_files(self) -> None:
        self._taken: dict[str, tuple[dict[str, Any], Path]] = {}
        try:
            with opened(self, self.coursedir, self.coursedir.assignment_id) as update:
                super().copy_files()
                if self._taken:
                    take_in(update.run, submitted.SOURCE, self._submissions())
                    self._write(update)
        except WordvecError as error:
            self.fail(str(error))

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        record = self._inbound[Path(src).name]
        self._taken[record["username"]] = record, Path(dest)

    def _submissions(self) -> Iterator[Submission]:
        """What nbgrader chose, and what came before it, which may have a half that it lacks."""
        for record in sorted(self._inbound.values(), key=lambda record: record["timestamp"]):
            student, time = record["username"], record["timestamp"]
            if student in self._taken and time <= self._taken[student][0]["timestamp"]:
                folder = Path(self.inbound_path, record["filename"])
                work = read_folder(folder, self.coursedir.assignment_id)
                work = replace(work, timestamp=time.replace(tzinfo=UTC))
                yield Submission(Download(Person(student), ""), work)

    def _write(self, update: Update) -> None:
        grades = update.grades()
        choices = [
            choice
            for student, (record, _) in self._taken.items()
            if (grade := grades.by_id.get(student))
            for choice in _choice_of(grade, record["timestamp"].replace(tzinfo=UTC), update)
        ]
        if choices:
            update.run.record.append(*choices)
            grades = update.grades()
        for student, (record, folder) in self._taken.items():
            receipts = submitted.receipts(Path(self.inbound_path, record["filename"]))
            receipts = {
                name: data.decode("ascii", "ignore").encode() for name, data in receipts.items()
            }
            receipts[submitted.TIMESTAMP] = f"{record['timestamp']} UTC".encode()
            if grade := grades.by_id.get(student):
                _write_and_warn(folder, grade, receipts, update, self.log)


def _choice_of(grade: StudentGrade, time: datetime, update: Update) -> list[Choice]:
    """`--before-duedate` can go back to earlier work, and a later `--update` forward again."""
    attempts = grade.student.attempts
    chosen = {choice.upload for choice in update.run.facts.of(Choice)}
    if any(a.number in chosen or (a.timestamp and a.timestamp > time) for a in attempts):
        return [Choice(a.number) for a in attempts if a.timestamp == time and not a.withdrawn]
    return []


def _write_and_warn(
    folder: Path, grade: StudentGrade, receipts: dict[str, bytes], update: Update, log: Any
) -> None:
    submitted.write_submitted(folder, read_contents(grade, update.run.blobs), receipts)
    if grade.work.problem:
        log.warning("%s: %s", grade.person.student, grade.work.reason)


def _last_change(folder: Path) -> float:
    """The latest inode change at any depth: unlike a modification time, it cannot be set back."""
    latest = folder.lstat().st_ctime
    with suppress(OSError):  # intake will refuse what cannot be read
        for path in [] if folder.is_symlink() else folder.rglob("*"):
            latest = max(latest, path.lstat().st_ctime)
    return latest


class Extract(ExtractorPlugin):
    """Reads each class zip in the archive folder, or else the folder itself as a class."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        coursedir, archive = self.parent.coursedir, Path(archive_path)
        assignment = coursedir.assignment_id
        zips = [path for path in archive.glob("*.zip") if not read_download(path.name)]
        zips.sort(key=lambda path: (path.stat().st_mtime, path))
        try:
            with opened(self, coursedir, assignment) as update:
                read = {n for source in zips or [archive] for n in update.read_class(source)}
                for grade in update.grades().rows:
                    if any(not read.isdisjoint(a.numbers) for a in grade.student.attempts):
                        time = grade.time and grade.time.isoformat(" ").encode()
                        receipts = {submitted.TIMESTAMP: time} if time else {}
                        folder = Path(extracted_path, grade.person.student)
                        _write_and_warn(folder, grade, receipts, update, self.log)
        except WordvecError as error:
            self.parent.fail(str(error))


class Extracted(FileNameCollectorPlugin):
    def collect(self, submitted_file: str) -> dict[str, str]:
        path = Path(submitted_file)
        return {"student_id": path.parent.name, "file_id": path.name}
