"""Load a Corpus by name or from a path."""

import random
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wordvec.corpus.cache import cached
from wordvec.corpus.counting import count_words
from wordvec.corpus.download import DOWNLOADS, fetch
from wordvec.corpus.gensim_data import fetch_gensim_files
from wordvec.corpus.ids import Corpus
from wordvec.corpus.reading import read_chunks
from wordvec.corpus.sources import SOURCES
from wordvec.errors import WordvecError

_BUILT_IN = {"default": tuple(SOURCES), "wikipedia": ("leads",)}
NAMES = (*_BUILT_IN, *DOWNLOADS)
_USUAL_LENGTH = 12  # characters a token: well above the mean of any language that uses spaces


def load_corpus(source: str | Path = "default", min_count: int = 5) -> Corpus:
    """A corpus by name (one of NAMES), or from a text file, a zip or a folder.

    Each line of a file is a passage. Words seen fewer than `min_count` times are left out.
    A name wins over a file of the same name: write "./text8", or pass a Path, for the file.
    """
    if source in NAMES and Path(source).exists():
        print(f"Using the corpus named {source}. For your own, write ./{source}", file=sys.stderr)
    if isinstance(source, str) and source in _BUILT_IN:
        whole = cached(source, partial(_build, _BUILT_IN[source]))
        corpus = whole.top(int(np.count_nonzero(whole.counts >= min_count)))
    else:
        corpus = count_words(read_chunks(_locate(source)), min_count)
    if not corpus.n_passages:
        raise WordvecError(f"{source} holds no words. Give a file or folder with text in it.")
    if not corpus.words:
        raise WordvecError(
            f"No word occurs {min_count} times in {source}. Use more text, or lower --min-count."
        )
    if np.average(list(map(len, corpus.words)), weights=corpus.counts) > _USUAL_LENGTH:
        print(
            f"The words of {source} are very long. If its language is written without spaces, "
            "as Japanese and Thai are, segment it first.",
            file=sys.stderr,
        )
    return corpus


def fill_cache(names: Sequence[str] = ()) -> None:
    """Fetch and build all that the course reads, and download any other corpora in `names`."""
    for name in names:
        if name not in NAMES:
            raise WordvecError(f"There is no corpus named {name!r}. Try {', '.join(NAMES)}.")
    fetch_gensim_files()
    for name, sources in _BUILT_IN.items():
        cached(name, partial(_build, sources), must_keep=True)
    for name in DOWNLOADS.keys() & names:
        fetch(name)


def _locate(source: str | Path) -> Path:
    if isinstance(source, str) and source in DOWNLOADS:
        return fetch(source)
    path = Path(source).expanduser()
    if not source or not path.exists():
        raise WordvecError(
            f"There is no file or folder {str(source)!r}. Give a path, or one of these names: "
            f"{', '.join(NAMES)}."
        )
    return path


def _build(sources: tuple[str, ...]) -> Corpus:
    passages = [passage for name in sources for passage in SOURCES[name].passages()]
    if len(sources) > 1:
        # Unlike shuffle(), random() is promised to repeat in every version of Python.
        draw = random.Random(0).random
        passages.sort(key=lambda _: draw())
    pieces = (passages[first : first + 4096] for first in range(0, len(passages), 4096))
    return count_words(("\n".join([*piece, ""]).encode() for piece in pieces), min_count=1)
