"""Room for one student's archives: in memory while they are small, then in a temporary file."""

import io
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO, Any

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.faults import Unusable
from wordvec_autograder.submissions.uploads import MB

IN_MEMORY = 32 * MB
MAX_ZIP_INDEX = 60 * MB  # some 400,000 names: many virtual environments


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._size = 0

    def close(self) -> None:
        with suppress(OSError):  # after a failed write, closing tries that write again
            self._file.close()

    def add(self, blocks: Iterable[bytes]) -> Callable[[], IO[bytes]]:
        """Store a file. Returns a function that opens it."""
        start = self._size
        for block in blocks:
            self._append(block)
        size = self._size - start
        return lambda: _SmallReads(_Slice(self._file, start, size))

    def _append(self, block: bytes) -> None:
        try:
            self._file.seek(self._size)
            self._file.write(block)
            self._file.flush()
        except OSError as error:
            raise WordvecError(
                f"A large upload could not be unpacked in the temporary folder ({error}). Make "
                "room there, or set TMPDIR to another folder, and run again."
            ) from error
        self._size += len(block)


class _Slice(io.RawIOBase):
    """A part of a file, read as if it were the whole."""

    def __init__(self, file: IO[bytes], start: int, size: int) -> None:
        self._file, self._start, self._size, self._position = file, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + min(self._position, self._size))
        data = self._file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


class _SmallReads(io.BufferedReader):
    """zipfile reads an archive's whole index in one call, however large it claims to be."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_ZIP_INDEX:
            raise Unusable("refused", "A zip in the upload lists too many files.")
        return super().read(size)
