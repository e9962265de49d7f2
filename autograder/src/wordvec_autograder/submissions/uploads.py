"""List the files in a folder or a zip, without unpacking them or following a link."""

import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from wordvec_autograder.submissions.faults import Unusable

MB = 1_000_000
_UTF8_FLAG = 0x800
_MAX_FOLDER_DEPTH = 100

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|node_modules|venv|conda-meta|_?build|.*\.egg-info"
    r"|\.(?!\.?$).*|Thumbs\.db|desktop\.ini"
)


@dataclass(frozen=True)
class File:
    path: tuple[str, ...]
    """From the student's folder down. An archive counts as a folder."""
    size: int
    open: Callable[[], IO[bytes]]
    special: bool = False
    """A link, a pipe or a device."""
    saved: tuple[int, ...] = ()
    """The date that a student's own archive records for it."""
    trusted: bool = False
    """Laid in the student's folder by the instructor's side, rather than uploaded."""
    archives: tuple[int, ...] = ()
    """The positions in `path` that are archives."""
    head: bytes = b""
    """Its first bytes, once `unpack` has seen it."""

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def suffix(self) -> str:
        _, dot, suffix = self.name.lower().rpartition(".")
        return dot + suffix if dot else ""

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
    if len(above) > _MAX_FOLDER_DEPTH:
        raise Unusable("refused", f"The folders are nested more than {_MAX_FOLDER_DEPTH} deep.")
    if not stat.S_ISDIR(status.st_mode):
        yield File(here, status.st_size, lambda: path.open("rb"), not stat.S_ISREG(status.st_mode))
    elif not (above and os.path.lexists(path / "pyvenv.cfg")):
        for child in sorted(path.iterdir()):
            if not is_clutter(child.name):
                yield from disk_files(child, here)


def open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    """A zip with its names decoded. Raises BadZipFile if it is not one."""
    try:
        archive = zipfile.ZipFile(file)
    except UnicodeDecodeError as error:
        raise zipfile.BadZipFile("A name is marked as UTF-8, and is not.") from error
    # The two names differ where zipfile has found a Unicode one in the entry's extra field.
    entries = [
        entry
        for entry in archive.infolist()
        if not (entry.flag_bits & _UTF8_FLAG or entry.filename.isascii())
        and entry.filename == entry.orig_filename
    ]
    names = decode_names([entry.filename.encode("cp437") for entry in entries])
    for entry, name in zip(entries, names, strict=True):
        archive.NameToInfo.pop(entry.filename, None)
        entry.filename, archive.NameToInfo[name] = name, entry
    return archive


def decode_names(names: list[bytes]) -> list[str]:
    """One archive's names, whose encoding is not stated: UTF-8, Chinese Windows's, or DOS's."""
    parts = {part for name in names for part in name.split(b"/")}
    utf8 = {part: _decoded(part, "utf-8") for part in parts}
    # Common Chinese characters are two such bytes, which accented Latin letters seldom are.
    chinese = any(
        not utf8[part] and re.search(rb"[\xa1-\xfe]{2}", part) and _decoded(part, "gbk")
        for part in parts
    )

    def decode(part: bytes) -> str:
        # Short GBK names can pass for UTF-8, but then as two-byte characters only.
        if chinese and max(utf8[part], default="") < "\u0800" and (text := _decoded(part, "gbk")):
            return text
        return utf8[part] or part.decode("cp437")

    return ["/".join(map(decode, name.split(b"/"))) for name in names]


def _decoded(name: bytes, encoding: str) -> str:
    try:
        return name.decode(encoding)
    except UnicodeDecodeError:
        return ""


def member_path(name: str) -> tuple[str, ...]:
    """A name in an archive as a path. One that is absolute or has a drive gets a leading ".."."""
    name = re.sub(r"^([A-Za-z]:)?/+", "../", name.replace("\\", "/"))
    return tuple(part for part in name.split("/") if part not in ("", "."))


def zip_files(archive: zipfile.ZipFile) -> Iterator[File]:
    """An archive's files, without its folders."""
    for entry in archive.infolist():
        if (path := member_path(entry.filename)) and not entry.filename.endswith(("/", "\\")):
            link = stat.S_ISLNK(entry.external_attr >> 16)
            yield File(path, entry.file_size, partial(_open, archive, entry), link, entry.date_time)


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile expands bzip2 and LZMA without bound, whatever size the entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unusable("refused", "A zip in the upload does not use the ordinary compression.")
    return archive.open(entry)
