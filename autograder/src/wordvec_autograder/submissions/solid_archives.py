"""Read tar and 7z archives, whose files can only be taken in order."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tarfile
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from compression import zstd
from contextlib import suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any

from wordvec.errors import WordvecError
from wordvec_autograder.submissions import seven_zip
from wordvec_autograder.submissions.uploads import MB, decode_names

MAX_EXPANDED = 1_000 * MB
"""For all of a student's tar and 7z archives. Clutter counts: it is decompressed to be skipped."""
MAX_MEMBERS = 100_000
_MAX_HEADER = 100_000
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ\x00|\x5d\x00\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}
TAR_START = re.compile(b"|".join([*_DECOMPRESSORS, rb".{257}ustar[\x00 ]"]), re.S)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    is_folder: bool
    is_plain: bool
    modified: float
    blocks: Iterable[bytes]
    """Its content, which can be read only until the next member is taken."""
    header_size: int

    @property
    def saved(self) -> tuple[int, ...]:
        return tuple(time.gmtime(self.modified)[:6]) if 0 < self.modified < 2**33 else ()


def blocks_of(stream: IO[bytes]) -> Iterator[bytes]:
    while block := stream.read(MB // 4):
        yield block


class _Metered:
    """A stream that may give only so many bytes: tarfile holds a header of any size in memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._position, self.allowance = stream, 0, _MAX_HEADER

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("A header points backwards.")
        while self._position < position and self.read(min(MB, position - self._position)):
            pass

    def read(self, size: int) -> bytes:
        self.allowance -= size
        if size < 0 or self.allowance < 0:
            raise tarfile.ReadError("A header is too long.")
        data = self._stream.read(size)
        self._position += len(data)
        return data


def tar_members(stream: IO[bytes], head: bytes) -> Generator[Member]:
    for start, decompressor in _DECOMPRESSORS.items():
        if re.match(start, head):
            stream = decompressor(stream)
    metered: Any = _Metered(stream)
    with stream, tarfile.TarFile(fileobj=metered, encoding="utf-8") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            if entry.size < 0:
                raise tarfile.ReadError("A size is negative.")
            header_size = _MAX_HEADER - metered.allowance
            metered.allowance = entry.size + _MAX_HEADER
            content = archive.extractfile(entry) if entry.isfile() else None
            [name] = decode_names([entry.name.encode(errors="surrogateescape")])
            blocks = blocks_of(content or io.BytesIO())
            kind = entry.isdir(), entry.isfile()
            yield Member(name, entry.size, *kind, entry.mtime, blocks, header_size)
            metered.seek(archive.offset)
            metered.allowance = _MAX_HEADER
        # tarfile stops quietly at a bad header, and a checksum is compared only at the very end.
        if set(stream.read(MB)) != {0}:
            raise tarfile.ReadError("The archive does not end as a tar does.")


def seven_zip_members(stream: IO[bytes]) -> Generator[Member]:
    command = [sys.executable, "-P", seven_zip.__file__]
    environment = os.environ | {"LC_ALL": "C.UTF-8"}  # libarchive gives names in the locale's terms
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment) as converter:
        assert converter.stdin and converter.stdout
        try:
            with suppress(BrokenPipeError), converter.stdin:
                shutil.copyfileobj(stream, converter.stdin)
            with suppress(tarfile.TarError):
                yield from tar_members(converter.stdout, b"")
                if converter.wait() == 0:
                    return
            converter.stdout.close()
            status = converter.wait()
        finally:
            converter.kill()
    if status == seven_zip.NO_LIBRARY_STATUS:
        raise WordvecError(
            "An upload is a .7z archive, and reading one needs the libarchive library. Install it "
            "(`apt install libarchive13`, `brew install libarchive`), and run again."
        )
    raise ValueError("The archive is damaged or encrypted.")
