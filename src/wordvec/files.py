"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordvec.errors import WordvecError


def refuse_special(path: Path) -> None:
    """Renaming a file onto a link, a device or a pipe would destroy it."""
    if path.is_symlink():
        raise WordvecError(f"{path} is a link. Give the output the name of an ordinary file.")
    if path.exists() and not path.is_file():
        raise WordvecError(f"{path} is not an ordinary file. Give the output a file name.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, with the same suffixes, and rename it on success."""
    refuse_special(path)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def atomic_write(path: Path, content: bytes) -> None:
    """Makes the folder too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
