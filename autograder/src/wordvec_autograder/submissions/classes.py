"""Sort a folder or a zip of a whole class into students, and read them one at a time."""

import zipfile
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wordvec.errors import WordvecError
from wordvec.workspace import module_file
from wordvec_autograder.submissions.cells import Cell
from wordvec_autograder.submissions.lms import read_download
from wordvec_autograder.submissions.lms.formats import Download
from wordvec_autograder.submissions.person import Person, student_id
from wordvec_autograder.submissions.reading import read_work
from wordvec_autograder.submissions.uploads import File, disk_files, open_zip, printable, zip_files
from wordvec_autograder.submissions.work import Work

_WORK = (".py", ".ipynb", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
_DOCUMENTS = (".pdf", ".docx")


@dataclass(frozen=True)
class Submission:
    """One sender's work, and what its source says of it."""

    download: Download
    """That of their last file."""
    work: Work
    downloaded: str = ""
    """The latest date that an LMS's zip gave its files, as ISO text."""
    reply_to: str = ""
    """The name, in an LMS's zip, of the file that feedback should answer."""


class _Entry(NamedTuple):
    """A file or folder at the top of the class's folder or zip."""

    name: str
    is_folder: bool
    files: Callable[[], Iterable[File]]
    date: Callable[[], str]
    dates: Mapping[tuple[str, ...], datetime] = frozendict()
    """The LMS's date for each file, by its path below this."""


@dataclass(frozen=True)
class Sender:
    """Only the names of their files are held, until `read`."""

    assignment: str
    uploads: list[tuple[Download, _Entry]] = field(default_factory=list)

    def read(self, earlier: Sequence[Cell] = ()) -> Submission:
        uploads = sorted(self.uploads, key=lambda upload: upload[0].attachment)
        order: dict[tuple[str, ...], int | datetime] = {}
        latest = uploads[-1][0]
        student = latest.person.student

        dated = {
            (student, *filter(None, [download.file_name]), *path): date
            for download, entry in uploads
            for path, date in entry.dates.items()
            if download.lms and not download.attachment
        }
        # Files that were all dated by the download are within moments of each other.
        if dated and max(dated.values()) - min(dated.values()) > timedelta(minutes=1):
            order |= dated

        def files() -> Iterator[File]:
            for download, entry in uploads:
                top = (student, *filter(None, [download.file_name]))
                while (
                    download.attachment and top in order
                ):  # Canvas lets a student attach two files of one name
                    top = (student, f"{download.attachment}_{top[-1]}")
                if download.attachment:
                    order[top] = download.attachment
                for file in entry.files():
                    path = file.path if file.path[0] == ".." else top + file.path[1:]
                    yield replace(file, path=path, trusted=not download.lms)

        work = read_work(files(), self.assignment, order, earlier)
        named = [entry for download, entry in uploads if download.lms]
        # A page of feedback can be returned as code, a notebook or a zip, but hardly as a PDF.
        answerable = [e for e in named if e.name.lower().endswith(_WORK[:3])] or named
        return Submission(
            latest,
            work,
            max((entry.date() for entry in named), default=""),
            printable(answerable[-1].name) if named else "",
        )


@contextmanager
def open_class(
    source: Path,
    assignment: str,
    groups: Container[str] = (),
    is_student: Callable[[str], bool] = lambda name: False,
) -> Iterator[list[Sender]]:
    """A folder with a sub-folder for each student, or a zip from Canvas or Moodle."""
    with ExitStack() as stack:
        yield _senders(_entries(source, stack), source, assignment, groups, is_student)


def _is_hidden(name: str) -> bool:
    return name in ("__MACOSX", "__pycache__") or (name.startswith(".") and name != "..")


def _entries(source: Path, stack: ExitStack) -> list[_Entry]:
    if source.is_dir():
        return [
            _Entry(
                p.name,
                p.is_dir() or (p.is_symlink() and not p.suffix),
                partial(disk_files, p),
                partial(_unzipped_date, p),
            )
            for p in sorted(source.iterdir())
        ]
    if not source.exists():
        raise WordvecError(f"{source} does not exist. Name a folder of submissions, or a zip.")
    try:
        archive = stack.enter_context(open_zip(source))
    except zipfile.BadZipFile as error:
        raise WordvecError(
            f"{source} is not a folder or a whole zip. If it came from an LMS, download it again."
        ) from error

    files = [file for file in zip_files(archive) if not _is_hidden(file.path[0])]
    if len({file.path[0] for file in files}) == 1 and all(len(f.path) > 1 for f in files):
        wrapper = files[0].path[0]  # as when the instructor zips a folder
        named = wrapper.casefold() in (source.stem.casefold(), "submissions", "submitted")
        if named or all(read_download(file.path[1]) for file in files):
            files = [replace(file, path=file.path[1:]) for file in files]
    groups: dict[str, list[File]] = {}
    for file in files:
        groups.setdefault(next((part for part in file.path if part != ".."), ".."), []).append(file)
    return [_zip_entry(name, group) for name, group in sorted(groups.items())]


def _zip_entry(name: str, files: list[File]) -> _Entry:
    """The dates of a class's zip are the LMS's, and say nothing of when the student saved."""
    zipped = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*max(file.saved for file in files))
    undated = [replace(file, saved=()) for file in files]
    dates = {}
    for file in files:
        with suppress(ValueError):  # a date such as day 0
            dates[file.path[1:]] = datetime(*file.saved)  # type: ignore[arg-type]
    return _Entry(name, len(files[0].path) > 1, partial(list, undated), lambda: zipped, dates)


def _unzipped_date(path: Path) -> str:
    """The zip's date, if the unzipper kept it: a whole second, long before the file was made."""
    files = [file for file in (path, *path.rglob("[!.]*")) if file.is_file()]
    times = [(status.st_mtime, status.st_ctime) for status in map(Path.lstat, files)]
    if times and all(saved.is_integer() and abs(made - saved) > 3 for saved, made in times):
        return datetime.fromtimestamp(max(times)[0]).isoformat()
    return ""


def _senders(
    entries: list[_Entry],
    source: Path,
    assignment: str,
    groups: Container[str],
    is_student: Callable[[str], bool],
) -> list[Sender]:
    senders: dict[str, Sender] = {}
    documents = []
    for entry in entries:
        name, is_folder = entry.name, entry.is_folder
        if _is_hidden(name):
            continue
        download = read_download(printable(name), groups)
        if download is None:
            if name in (module_file(assignment), f"{assignment}.zip", "pyproject.toml"):
                raise WordvecError(
                    f"{source} holds {name}, so it looks like one student's work. Put it in a "
                    "folder named for the student, and name the folder above that one."
                )
            student = name if is_folder else name.rpartition(".")[0].removesuffix(".tar")
            shown = printable(student) if student_id(student) != student else ""
            download = Download(Person(student_id(student), shown), "" if is_folder else name)
            if not is_folder and not name.lower().endswith(_WORK):
                documents += [(download, entry)] if name.lower().endswith(_DOCUMENTS) else []
                continue
        key = download.person.student
        senders.setdefault(key, Sender(assignment)).uploads.append((download, entry))
    for download, entry in documents:  # one that is named for nobody is the instructor's own
        if (key := download.person.student) in senders or is_student(key):
            senders.setdefault(key, Sender(assignment)).uploads.append((download, entry))
    if not senders:
        raise WordvecError(
            f"{source} holds no submissions. It should have a sub-folder per student, or be the "
            "zip that Canvas or Moodle gives."
        )
    return list(senders.values())
