"""The Corpus class: text as arrays of word ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordvec.files import replacing
from wordvec.inputs import check_output, compressing

_BLOCK = 1 << 18  # tokens at a time: NumPy copies whatever it indexes with to int64


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Passages of text as word ids. Passage `p` is `ids[starts[p]:starts[p + 1]]`.

    Words that were too rare are left out of their passages. A passage that loses every word
    stays, empty, so that passages keep their numbers.
    """

    words: list[str]
    """The vocabulary, by descending count and then alphabetically. A word's id is its place."""
    counts: NDArray[np.int64]
    ids: NDArray[np.int32]
    starts: NDArray[np.int64]

    @classmethod
    def from_passages(cls, passages: Iterable[Iterable[str]], min_count: int = 1) -> "Corpus":
        """The corpus of these token lists, less the words seen under `min_count` times."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        ids, starts = array("i"), array("q", [0])
        for tokens in passages:
            if isinstance(tokens, str):
                raise TypeError("A passage is a list of tokens. Pass tokenize(text), not text.")
            ids.extend(map(numbers.__getitem__, tokens))
            starts.append(len(ids))
        return build_corpus(list(numbers), np.asarray(ids), np.asarray(starts), min_count)

    def __repr__(self) -> str:
        return (
            f"<Corpus of {len(self.ids):,} tokens, {len(self.words):,} words, "
            f"{self.n_passages:,} passages>"
        )

    @property
    def n_passages(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's id."""
        return {word: i for i, word in enumerate(self.words)}

    def passage(self, number: int) -> list[str]:
        """One passage's tokens."""
        number = range(self.n_passages)[number]
        ids = self.ids[self.starts[number] : self.starts[number + 1]]
        return [self.words[i] for i in ids.tolist()]

    def passages(self) -> Iterator[list[str]]:
        """Every passage's tokens, in order."""
        return map(self.passage, range(self.n_passages))

    def top(self, n_words: int) -> "Corpus":
        """The same passages with only the `n_words` most frequent words, whose ids stay."""
        if n_words >= len(self.words):
            return self
        new_ids = np.arange(len(self.words), dtype=np.int32)
        new_ids[n_words:] = -1
        ids, starts = _renumber(self.ids.copy(), self.starts.copy(), new_ids)
        return Corpus(self.words[:n_words], self.counts[:n_words], ids, starts)

    def select(self, passages: ArrayLike, min_count: int = 1) -> "Corpus":
        """The passages with these numbers, in that order. Words are counted and numbered anew."""
        chosen = np.asarray(passages, dtype=np.int64)
        firsts, lengths = self.starts[:-1][chosen], np.diff(self.starts)[chosen]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)
        return build_corpus(self.words, self.ids[places], starts, min_count)

    def sample(self, n_passages: int, seed: int = 0, min_count: int = 1) -> "Corpus":
        """A random choice of passages, without repeats. Words are counted and numbered anew."""
        order = np.random.default_rng(seed).permutation(self.n_passages)
        return self.select(order[:n_passages], min_count)

    def save(self, path: str | Path) -> None:
        """Write the tokens as text, one passage a line; compressed if the name ends in .gz."""
        check_output(Path(path))
        endings = [f"{word}{end}".encode() for end in " \n" for word in self.words]
        pieces = np.array(endings, dtype=object)
        lasts = np.unique(self.starts)[1:] - 1
        with replacing(Path(path)) as scratch, compressing(scratch) as stream:
            for first in range(0, len(self.ids), _BLOCK):
                block = self.ids[first : first + _BLOCK].astype(np.int64)
                low, high = np.searchsorted(lasts, [first, first + _BLOCK])
                block[lasts[low:high] - first] += len(self.words)
                stream.write(b"".join(pieces[block].tolist()))


def build_corpus(
    words: Sequence[str], ids: NDArray[np.int32], starts: NDArray[np.int64], min_count: int
) -> Corpus:
    """Build a Corpus from ids in any numbering, renumbering the words by falling count.

    It overwrites `ids` and `starts`, to save memory.
    """
    counts = np.zeros(len(words), dtype=np.int64)
    for first in range(0, len(ids), 4 * _BLOCK):
        counts += np.bincount(ids[first : first + 4 * _BLOCK], minlength=len(words))
    frequent = np.flatnonzero(counts >= max(min_count, 1)).tolist()
    order = np.array(sorted(frequent, key=words.__getitem__), dtype=np.int64)
    order = order[np.argsort(-counts[order], kind="stable")]
    new_ids = np.full(len(words), -1, dtype=np.int32)
    new_ids[order] = np.arange(len(order))
    ids, starts = _renumber(ids, starts, new_ids)
    return Corpus([words[i] for i in order.tolist()], counts[order], ids, starts)


def _renumber(
    ids: NDArray[np.int32], starts: NDArray[np.int64], new_ids: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Map `ids` through `new_ids` in place, closing the gaps where that gives -1."""
    kept = passage = 0
    for first in range(0, len(ids), _BLOCK):
        block = new_ids.take(ids[first : first + _BLOCK])
        keep = block >= 0
        end = passage + int(np.searchsorted(starts[passage:], first + len(block)))
        places = starts[passage:end] - first
        starts[passage:end] = kept + places - np.searchsorted(np.flatnonzero(~keep), places)
        block = block[keep]
        ids[kept : kept + len(block)] = block
        kept, passage = kept + len(block), end
    starts[passage:] = kept
    return ids[:kept], starts
