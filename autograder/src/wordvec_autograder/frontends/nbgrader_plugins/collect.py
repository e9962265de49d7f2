"""`nbgrader collect` and `nbgrader zip_collect`, both by way of intake."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin
from nbgrader.utils import parse_utc
from traitlets import Bool

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec_autograder.frontends.nbgrader_plugins.folders import (
    RECEIPTS,
    load_submission,
    release_of,
    small_file,
    students_in,
    write_submission,
)
from wordvec_autograder.submissions import intake, read_submission
from wordvec_autograder.submissions.lms import read_download
from wordvec_autograder.submissions.lms.records import student_id
from wordvec_autograder.submissions.succession import is_older

_CLOCK_SLACK = timedelta(minutes=2)


class Collect(ExchangeCollect):
    """Follows no link, and dates a submission by the file system, which a student cannot set."""

    trust_names = Bool(
        False, help="Date work by its folder's name: for an exchange that has been copied or moved."
    ).tag(config=True)

    @cached_property
    def _release(self) -> NotebookNode:
        return release_of(self.coursedir.assignment_id)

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
        return {"username": student_id(student), "filename": folder.name, "timestamp": claimed}

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        record = next(r for r in self.src_records if r["filename"] == Path(src).name)
        assignment = self.coursedir.assignment_id
        work = read_submission(Path(src), assignment, record["username"])
        write_submission(Path(dest), work, assignment, self._release)
        timestamp, secret = RECEIPTS
        atomic_write(Path(dest, timestamp), f"{record['timestamp']} UTC".encode())
        if content := small_file(Path(src, secret)):
            atomic_write(Path(dest, secret), content.decode("ascii", "ignore").encode())
        if work.problem:
            self.log.warning("%s: %s", work.student, work.reason)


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
            submitted = students_in(coursedir, coursedir.submitted_directory, assignment)
            release = release_of(assignment)
            for source in zips or [archive]:
                for work in intake(source, assignment):
                    folder = Path(extracted_path, work.student)
                    held = folder if folder.exists() else submitted.get(work.student)
                    if held and is_older(work, load_submission(held, assignment)):
                        self.log.warning("%s has only older work of %s.", source.name, work.student)
                        continue
                    write_submission(folder, work, assignment, release)
                    if work.timestamp:
                        atomic_write(folder / RECEIPTS[0], work.timestamp.isoformat(" ").encode())
                    if work.problem:
                        self.log.warning("%s: %s", work.student, work.reason)
        except WordvecError as error:
            self.parent.fail(str(error))


class Extracted(FileNameCollectorPlugin):
    def collect(self, submitted_file: str) -> dict[str, str]:
        path = Path(submitted_file)
        return {"student_id": path.parent.name, "file_id": path.name}
