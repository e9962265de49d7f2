"""A program that turns the 7z archive on its standard input into a tar on its standard output.

libarchive is C, and here reads what a student sent. In a process of its own, a crash or an
endless loop costs that one archive and not the class's run.
"""

import sys
import tarfile
from contextlib import suppress

DAMAGED_STATUS = 3
NO_LIBRARY_STATUS = 4
_MAX_MEMORY = 2_000_000_000
_MAX_SECONDS = 120


def main() -> int:
    _limit_resources()
    data, output = sys.stdin.buffer.read(), sys.stdout.buffer
    try:
        import libarchive
    except ImportError, OSError, AttributeError, TypeError:  # the ways that ctypes fails to load it
        return NO_LIBRARY_STATUS
    try:
        with libarchive.memory_reader(data, format_name="7zip") as archive:
            for entry in archive:
                name = entry.pathname or ""
                header = tarfile.TarInfo(name if isinstance(name, str) else name.decode("latin-1"))
                header.mtime = entry.mtime or 0
                if entry.isreg:
                    header.size = entry.size or 0
                else:
                    header.type = tarfile.DIRTYPE if entry.isdir else tarfile.SYMTYPE
                output.write(header.tobuf(encoding="utf-8"))
                if header.size and sum(map(output.write, entry.get_blocks())) != header.size:
                    return DAMAGED_STATUS
                output.write(bytes(-header.size % tarfile.BLOCKSIZE))
    except libarchive.ArchiveError, ValueError, OverflowError:
        return DAMAGED_STATUS
    output.write(bytes(2 * tarfile.BLOCKSIZE))
    return 0


def _limit_resources() -> None:
    with suppress(ImportError, ValueError):  # not on Windows, or the limits are lower already
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (_MAX_SECONDS, _MAX_SECONDS + 1))
        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY, _MAX_MEMORY))


if __name__ == "__main__":
    sys.exit(main())
