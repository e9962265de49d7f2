"""Sort a folder or a zip of a whole class into students, and read them one at a time."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.lms import read_download
from wordvec_autograder.submissions.lms.records import Download, Person, checksum, student_id
from wordvec_autograder.submissions.reading import Wanted, read_work
from wordvec_autograder.submissions.roster import match
from wordvec_autograder.submissions.submission import Submission
from wordvec_autograder.submissions.uploads import File, disk_files, printable, zip_files

_WORK = (".py", ".ipynb", ".zip")
_NOT_LISTED = "Not on the roster."


class _Entry(NamedTuple):
    """A file or folder at the top of the class's folder or zip."""

    name: str
    is_folder: bool
    files: Callable[[], Iterable[File]]
    zipped: str = ""


@dataclass
class _Sender:
    person: Person
    uploads: list[tuple[Download, _Entry]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Intake:
    """The submissions in order of student id. Only names are held; each is read in its turn."""

    source: Path
    wanted: Wanted
    roster: list[Person]
    known: list[Person] = field(default_factory=list)
    """Those of an earlier run. Whoever comes back keeps that id, and with it their marks."""

    def count(self) -> int:
        """This goes through the whole class's names."""
        with ExitStack() as stack:
            return len(self._senders(stack))

    def __iter__(self) -> Iterator[Submission]:
        with ExitStack() as stack:
            for sender in self._senders(stack):
                yield _read(sender, self.wanted)

    def _senders(self, stack: ExitStack) -> list[_Sender]:
        senders = _group(_entries(self.source, stack), self.source, self.wanted)
        returning = _returning([sender.person for sender in senders], self.known, self.roster)
        if self.roster:
            pairs = match([sender.person for sender in senders], self.roster)
            for position, sender in enumerate(senders):
                if position in pairs:
                    sender.person = _merged(sender.person, self.roster[pairs[position]])
                else:
                    sender.notes.append(_NOT_LISTED)
            matched = set(pairs.values())
            senders += [_Sender(p) for i, p in enumerate(self.roster) if i not in matched]
        for position, earlier in returning.items():
            now = senders[position].person
            senders[position].person = replace(
                _merged(earlier, now),
                lms_ids=earlier.lms_ids | now.lms_ids,
                aliases=now.aliases or earlier.aliases,
            )
        taken = set()
        for sender in senders:  # two ids that differ in case alone are one file on a Mac
            while (student := sender.person.student).casefold() in taken:
                sender.person = replace(sender.person, student=f"{student}-{checksum(student)}")
            taken.add(student.casefold())
        return sorted(senders, key=lambda sender: sender.person.student)


def _returning(
    people: list[Person], known: list[Person], roster: list[Person]
) -> dict[int, Person]:
    """Who each of `people` was in an earlier run, by position. A name is not proof enough."""
    rows = match(known, roster)
    everyone = [_merged(p, roster[rows[i]]) if i in rows else p for i, p in enumerate(known)]
    seen = set(rows.values())
    everyone += [person for row, person in enumerate(roster) if row not in seen]
    before, now = {person.student: person for person in known}, {p.student for p in people}
    renamed = {
        position: known[i]
        for position, i in match(people, everyone, by_name=False).items()
        if i < len(known) and known[i].student not in now
    }
    return renamed | {i: before[p.student] for i, p in enumerate(people) if p.student in before}


def _merged(own: Person, listed: Person) -> Person:
    """The id stays, so that adding a roster later does not orphan any marks."""
    return Person(
        own.student, listed.name or own.name, listed.lms_ids | own.lms_ids, listed.aliases
    )


def _is_hidden(name: str) -> bool:
    return name in ("__MACOSX", "__pycache__") or (name.startswith(".") and name != "..")


def _entries(source: Path, stack: ExitStack) -> list[_Entry]:
    if source.is_dir():
        return [
            _Entry(p.name, p.is_dir() or (p.is_symlink() and not p.suffix), partial(disk_files, p))
            for p in sorted(source.iterdir())
        ]
    if not source.exists():
        raise WordvecError(f"{source} does not exist. Name a folder of submissions, or a zip.")
    try:
        archive = stack.enter_context(zipfile.ZipFile(source, metadata_encoding="utf-8"))
    except zipfile.BadZipFile as error:
        raise WordvecError(
            f"{source} is not a folder or a whole zip. If it came from an LMS, download it again."
        ) from error
    except UnicodeDecodeError as error:
        raise WordvecError(
            f"The names in {source} are not UTF-8. Unzip it and name the folder instead."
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
    return _Entry(name, len(files[0].path) > 1, partial(list, undated), zipped)


def _group(entries: list[_Entry], source: Path, wanted: Wanted) -> list[_Sender]:
    senders: dict[str, _Sender] = {}
    for entry in entries:
        name, is_folder = entry.name, entry.is_folder
        if _is_hidden(name):
            continue
        download = read_download(name)
        if download is None:
            if name in (wanted.module, f"{wanted.assignment}.zip", "pyproject.toml"):
                raise WordvecError(
                    f"{source} holds {name}, so it looks like one student's work. Put it in a "
                    "folder named for the student, and name the folder above that one."
                )
            if not is_folder and not name.lower().endswith(_WORK):
                continue
            student = name if is_folder else name.rpartition(".")[0]
            shown = printable(student) if student_id(student) != student else ""
            download = Download(Person(student_id(student), shown), "" if is_folder else name)
        key = download.person.student
        senders.setdefault(key, _Sender(download.person)).uploads.append((download, entry))
    if not senders:
        raise WordvecError(
            f"{source} holds no submissions. It should have a sub-folder per student, or be the "
            "zip that Canvas or Moodle gives."
        )
    return list(senders.values())


def _read(sender: _Sender, wanted: Wanted) -> Submission:
    person = sender.person
    uploads = sorted(sender.uploads, key=lambda upload: upload[0].order or 0)
    order: dict[tuple[str, ...], int] = {}

    def files() -> Iterator[File]:
        for download, entry in uploads:
            top = (person.student, *filter(None, [download.file_name]))
            while top in order:  # Canvas lets a student attach two files of one name
                top = (person.student, f"{download.order}_{top[-1]}")
            if download.order is not None:
                order[top] = download.order
            for file in entry.files():
                path = file.path if file.path[0] == ".." else top + file.path[1:]
                yield replace(file, path=path, trusted=not download.person.lms_ids)

    latest = uploads[-1][0] if uploads else Download(person, "")
    notes = (*sender.notes, *filter(None, [latest.note]))
    ids = person.lms_ids | latest.person.lms_ids
    dates = [entry.zipped for download, entry in uploads if download.person.lms_ids]
    who = Submission(
        person.student,
        printable(person.name),
        ids,
        notes=notes,
        aliases=[*person.aliases],
        sent_as=latest.person.student,
        from_lms=bool(dates),
        zipped=max(dates, default=""),
    )
    return read_work(who, files(), wanted, order)
