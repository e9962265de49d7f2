"""The cache folder, which holds downloads and the built-in corpora as word ids."""

import hashlib
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from wordvec.corpus.ids import Corpus
from wordvec.errors import WordvecError
from wordvec.files import replacing

RECIPE = 1  # Raise it when the sources, the filter or the tokens change; a test says when.


def cache_folder() -> Path:
    """`$WORDVEC_CACHE`, or else the user's usual cache folder."""
    if chosen := os.environ.get("WORDVEC_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("wordvec")


def is_intact(path: Path, sha256: str) -> bool:
    """Return whether the file exists and has this SHA-256."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == sha256
    except OSError:
        return False


@contextmanager
def writing_cache() -> Iterator[None]:
    """Turn an OSError, such as a full or read-only disk, into a WordvecError."""
    try:
        yield
    except OSError as error:
        raise WordvecError(
            f"The cache in {cache_folder()} could not be filled ({error}). Make room, or set "
            "WORDVEC_CACHE to a folder that you can write in."
        ) from error


def cached(name: str, build: Callable[[], Corpus], must_keep: bool = False) -> Corpus:
    """Load the corpus cached under this name, or build it if it is missing or damaged.

    Two first uses at once both build it, and each puts a whole file in place. Unless `must_keep`
    is given, a full or read-only disk costs only time.
    """
    path = cache_folder() / f"{name}-{RECIPE}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return _read(path)
    corpus = build()
    with writing_cache() if must_keep else suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            words = np.frombuffer(" ".join(corpus.words).encode(), np.uint8)
            np.savez(
                scratch, words=words, counts=corpus.counts, ids=corpus.ids, starts=corpus.starts
            )
    return corpus


def _read(path: Path) -> Corpus:
    with path.open("rb") as file, np.load(file) as saved:
        words = saved["words"].tobytes().decode().split(" ")
        return Corpus(words, saved["counts"], saved["ids"], saved["starts"])
