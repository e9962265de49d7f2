"""List what a student sent, zips included, without unpacking it or following a link."""

import io
import os
import re
import shutil
import stat
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from wordvec_autograder.submissions.submission import Unusable

MB = 1_000_000
MAX_UPLOAD = 500 * MB
"""For one zip, and for all of a student's files once unpacked. Clutter is not unpacked."""
MAX_FILES = 5_000
MAX_ZIP_INDEX = 60 * MB  # some 400,000 names: many virtual environments
MAX_ZIP_DEPTH = 3

DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
    OverflowError,
)
"""What zipfile raises for a cut-off, corrupt or encrypted archive."""

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|node_modules|venv|conda-meta|_?build|.*\.egg-info"
    r"|\.(?!\.?$).*|Thumbs\.db|desktop\.ini"
)


@dataclass(frozen=True)
class File:
    path: tuple[str, ...]
    """From the student's folder down. A zip counts as a folder."""
    size: int
    open: Callable[[], IO[bytes]]
    special: bool = False
    """A link, a pipe or a device."""
    saved: tuple[int, ...] = ()
    """The date that a student's own zip records for it."""
    trusted: bool = False
    """Laid in the student's folder by the instructor's side, rather than uploaded."""

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def shown(self) -> str:
        return printable("/".join(self.path[self.path[0] != ".." :]) or self.name)

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size + 1)


def printable(text: str) -> str:
    """`text` without control characters, or the lone surrogates of an undecodable name."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "\ufffd", text)


def is_clutter(name: str) -> bool:
    """Hidden files, checkpoints, caches and installed packages: never a student's answer."""
    return bool(_CLUTTER.fullmatch(name))


def disk_files(path: Path, above: tuple[str, ...] = ()) -> Iterator[File]:
    """The file at `path`, or those below it, leaving clutter unvisited."""
    status, here = path.lstat(), (*above, path.name)
    if not stat.S_ISDIR(status.st_mode):
        yield File(here, status.st_size, lambda: path.open("rb"), not stat.S_ISREG(status.st_mode))
    elif not (above and os.path.lexists(path / "pyvenv.cfg")):
        for child in sorted(path.iterdir()):
            if not is_clutter(child.name):
                yield from disk_files(child, here)


def zip_files(archive: zipfile.ZipFile) -> Iterator[File]:
    """An archive's files. A name that is absolute or has a drive gets a leading ".."."""
    for entry in archive.infolist():
        name = re.sub(r"^([A-Za-z]:)?/+", "../", entry.filename.replace("\\", "/"))
        path = tuple(part for part in name.split("/") if part not in ("", "."))
        if path and not name.endswith("/"):
            link = stat.S_ISLNK(entry.external_attr >> 16)
            yield File(path, entry.file_size, partial(_open, archive, entry), link, entry.date_time)


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile expands bzip2 and LZMA without bound, whatever size the entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unusable("refused", "A zip in the upload does not use the ordinary compression.")
    return archive.open(entry)


def unpack(files: Iterable[File], stack: ExitStack, notes: list[str]) -> list[File]:
    """One student's files with each zip replaced by its contents; `stack` keeps those open."""
    found: list[File] = []
    count = size = 0

    def visit(level: Iterable[File], depth: int) -> None:
        nonlocal count, size
        for file in _screened(level):
            count, size = count + 1, size + file.size
            if count > MAX_FILES:
                raise Unusable("refused", f"The upload holds more than {MAX_FILES:,} files.")
            if size > MAX_UPLOAD:
                raise Unusable("refused", f"The upload comes to more than {MAX_UPLOAD // MB} MB.")
            if not file.name.lower().endswith(".zip"):
                found.append(file)
            elif depth == MAX_ZIP_DEPTH:
                raise Unusable("refused", f"The zips are nested more than {depth} deep.")
            else:
                visit(_contents(file, stack, notes), depth + 1)

    visit(files, 0)
    return found


def _screened(files: Iterable[File]) -> Iterator[File]:
    listed = list(files)
    environments = {file.path[:-1] for file in listed if file.name == "pyvenv.cfg"}
    for file in listed:
        if ".." in file.path:
            raise Unusable("refused", f"{file.shown} is a path that leads out of the upload.")
        folders = (file.path[:end] for end in range(2, len(file.path)))
        if any(map(is_clutter, file.path[1:])) or not environments.isdisjoint(folders):
            continue
        if file.special:
            raise Unusable("refused", f"{file.shown} is a link, or otherwise not a plain file.")
        yield file


class _SmallReads(io.BufferedReader):
    """zipfile reads an archive's whole index in one call, however large it claims to be."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_ZIP_INDEX:
            raise Unusable("refused", "A zip in the upload lists too many files.")
        return super().read(size)


def _contents(file: File, stack: ExitStack, notes: list[str]) -> list[File]:
    # A zip is read by seeking, which is slow inside another zip, so work on a copy.
    copy = stack.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
    try:
        with file.open() as stream:
            shutil.copyfileobj(stream, copy)
        archive = stack.enter_context(zipfile.ZipFile(_SmallReads(copy)))
    except DAMAGED:
        notes.append(f"{file.shown} is damaged, or is not a zip.")
        return []
    return [replace(inner, path=file.path + inner.path) for inner in zip_files(archive)]
