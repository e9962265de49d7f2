"""Atomic file writes: a file is written completely or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordvec.errors import WordvecError


def require_regular_file(path: Path) -> None:
    """Reject a link, a device or a pipe, which renaming a file onto it would destroy."""
    if path.is_symlink():
        raise WordvecError(f"{path} is a link. Give the output the name of an ordinary file.")
    if path.exists() and not path.is_file():
        raise WordvecError(f"{path} is not an ordinary file. Give the output a file name.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, with the same suffixes, and rename it on success."""
    require_regular_file(path)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def atomic_write(path: Path, content: bytes) -> None:
    """Write `content` to `path` completely or not at all, creating its folder if needed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
