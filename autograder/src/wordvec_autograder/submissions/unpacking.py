"""Replace each archive in an upload by its files, within the limits on an upload."""

import io
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from wordvec_autograder.submissions import solid_archives
from wordvec_autograder.submissions.faults import DAMAGED, Unusable, raise_system_error
from wordvec_autograder.submissions.remarks import Remarks
from wordvec_autograder.submissions.solid_archives import Member, blocks_of
from wordvec_autograder.submissions.spool import Spool
from wordvec_autograder.submissions.uploads import (
    MB,
    File,
    is_clutter,
    member_path,
    open_zip,
    zip_files,
)

MAX_UPLOAD = 500 * MB
"""For a student's archives and their files together. Clutter is not unpacked."""
MAX_FILES = 5_000
MAX_DEPTH = 3
MAX_PATH = 1_000

_STARTS = {
    "zip": re.compile(rb"PK(\x03\x04|\x05\x06)"),
    "7z": re.compile(rb"7z\xbc\xaf\x27\x1c"),
    "tar": solid_archives.TAR_START,
    "other": re.compile(rb"Rar!\x1a\x07|MSCF\0|StuffIt|xar!\0|LZIP\x01|\x1f\x9d|ALZ\x01|EGGA\0"),
}
_NAMES = {
    "zip": re.compile(r"\.zipx?$"),
    "7z": re.compile(r"\.7z$"),
    "tar": re.compile(r"\.(tar(\.\w+)?|tgz|tbz2?|txz|tzst)$"),
    "other": re.compile(r"\.(rar|cab|dmg|iso|sitx?|ace|arj|lzh|alz|z\d\d|(7z|zip)\.\d+)$"),
}
_COMPRESSED_DATA = re.compile(
    r"\.(npz|pth?|whl|jar|pages|key|numbers|(txt|vec|bin|xml|[ct]sv|pkl|synctex)\.(gz|bz2|xz|zst))$"
)
_OFFICE_MEMBERS = {("[Content_Types].xml",), ("mimetype",)}


def unpack(files: Iterable[File], stack: ExitStack, remarks: Remarks) -> list[File]:
    """One student's plain files, each with its `head`. They can be read until `stack` closes."""
    return list(_Unpacker(stack, remarks).visit(files, 0))


def _archive_kind(file: File) -> str:
    """By content, and failing that by name. "" for a file that is not an archive."""
    name = file.name.lower()
    if _COMPRESSED_DATA.search(name):
        return ""
    by_content = (kind for kind, start in _STARTS.items() if start.match(file.head))
    by_name = (kind for kind, pattern in _NAMES.items() if pattern.search(name))
    return next(by_content, "") or next(by_name, "")


def _with_head(file: File) -> File:
    # A file that cannot be read matters only if it is wanted, and is reported then.
    with suppress(Unusable, PermissionError):
        try:
            with file.open() as stream:
                return replace(file, head=stream.read(512))
        except DAMAGED as error:
            raise_system_error(error)
    return file


def _without_clutter(files: Iterable[File]) -> Iterator[File]:
    listed = list(files)
    environments = {file.path[:-1] for file in listed if file.name == "pyvenv.cfg"}
    for file in listed:
        if sum(map(len, file.path)) > MAX_PATH:
            raise Unusable("refused", f"A path in the upload has over {MAX_PATH:,} characters.")
        if ".." in file.path:
            raise Unusable("refused", f"{file.shown} is a path that leads out of the upload.")
        folders = (file.path[:end] for end in range(2, len(file.path)))
        if any(map(is_clutter, file.path[1:])) or not environments.isdisjoint(folders):
            continue
        if file.special:
            raise Unusable("refused", f"{file.shown} is a link, or otherwise not a plain file.")
        yield file


class _Unpacker:
    def __init__(self, stack: ExitStack, remarks: Remarks) -> None:
        self.stack, self.remarks = stack, remarks
        self.spool = stack.enter_context(closing(Spool()))
        self.count = self.size = self.members = self.expanded = 0

    def visit(self, files: Iterable[File], depth: int) -> Iterator[File]:
        for file in _without_clutter(files):
            self.count, self.size = self.count + 1, self.size + file.size
            self._check_limits()
            file = _with_head(file)
            kind = _archive_kind(file)
            if kind == "other":
                self.remarks.not_read(file, "is a kind of archive that is not opened: send a zip")
            elif not kind:
                yield file
            elif (contents := self._contents(file, kind)) is None:
                self.remarks.not_read(file, "is damaged or encrypted, or is not an archive")
            elif any(inner.path in _OFFICE_MEMBERS for inner in contents):
                yield file
            elif depth == MAX_DEPTH:
                raise Unusable("refused", f"The archives are nested more than {depth} deep.")
            else:
                archives = (*file.archives, len(file.path) - 1)
                inside = (replace(f, path=file.path + f.path, archives=archives) for f in contents)
                yield from self.visit(inside, depth + 1)

    def _check_limits(self, more_files: int = 0, more_bytes: int = 0) -> None:
        if self.count + more_files > MAX_FILES or self.members > solid_archives.MAX_MEMBERS:
            raise Unusable("refused", f"The upload holds more than {MAX_FILES:,} files.")
        if self.size + more_bytes > MAX_UPLOAD or self.expanded > solid_archives.MAX_EXPANDED:
            raise Unusable("refused", f"The upload comes to more than {MAX_UPLOAD // MB} MB.")

    def _contents(self, file: File, kind: str) -> list[File] | None:
        try:
            # An archive is read by seeking, which is slow inside another, so work on a copy.
            with file.open() as stream:
                copy = self.spool.add(blocks_of(stream))()
            if kind == "zip":
                return list(zip_files(self.stack.enter_context(open_zip(copy))))
            if kind == "tar":
                return self._stored(solid_archives.tar_members(copy, file.head))
            return self._stored(solid_archives.seven_zip_members(copy))
        except DAMAGED as error:
            raise_system_error(error)
            return None

    def _stored(self, members: Generator[Member]) -> list[File]:
        files: list[File] = []
        size = 0
        with closing(members):
            for member in members:
                self.members += 1
                self.expanded += member.header_size + member.size
                self._check_limits()
                path = member_path(member.name)
                clutter = any(map(is_clutter, path)) and ".." not in path
                if path and not member.is_folder and not clutter:
                    size += member.size
                    self._check_limits(len(files) + 1, size)
                    opener = self.spool.add(member.blocks) if member.is_plain else io.BytesIO
                    files.append(File(path, member.size, opener, not member.is_plain, member.saved))
        return files
