"""Convert a stream of cleaned text to word ids, without making a Python object of every token."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from wordvec.corpus.ids import Corpus, build_corpus

_KEY = 16  # bytes of a token that fit in two 64-bit integers
_MASKS = np.array([b"\xff" * n for n in range(_KEY + 1)], f"S{_KEY}").view(np.uint64).reshape(-1, 2)
_SLOT_BITS = 19
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], dtype=np.uint64)  # large and odd


def count_words(chunks: Iterable[bytes], min_count: int) -> Corpus:
    """Build a corpus from chunks of `tokens.clean`. Each line with a token is a passage."""
    numbering = _Numbering()
    ids, starts = array("i"), array("q", [0])  # these grow in place, so nothing is held twice
    for chunk in chunks:
        padded = b"".join([b" ", chunk, b" " * _KEY])
        letters = np.frombuffer(padded, np.uint8)
        inside = letters > ord(" ")
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        firsts, ends = edges[::2].copy(), edges[1::2]
        line_ends = np.searchsorted(firsts, np.flatnonzero(letters == ord("\n"))) + len(ids)
        starts.frombytes(line_ends[np.diff(line_ends, prepend=starts[-1]) > 0].tobytes())
        ids.frombytes(numbering.number(padded, firsts, ends - firsts).tobytes())
    if len(ids) > starts[-1]:
        starts.append(len(ids))
    words = b" ".join(numbering.numbers).decode().split(" ")
    return build_corpus(words, np.asarray(ids), np.asarray(starts), min_count)


class _Numbering:
    """A dict from token to number, behind a cache that NumPy can search for a whole chunk.

    A token's bytes pick one slot of the cache. The slot answers only if it holds those very
    bytes, so a collision costs a look in the dict and never gives a wrong number.
    """

    def __init__(self) -> None:
        self.numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._keys = np.zeros((1 << _SLOT_BITS, 2), dtype=np.uint64)
        self._values = np.zeros(1 << _SLOT_BITS, dtype=np.int32)

    def number(
        self, text: bytes, firsts: NDArray[np.intp], lengths: NDArray[np.intp]
    ) -> NDArray[np.int32]:
        at_every_byte = np.ndarray((len(text) - _KEY + 1,), f"V{_KEY}", text, strides=(1,))
        keys = at_every_byte[firsts].view(np.uint64).reshape(-1, 2)
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        mixed = keys[:, 0] * _MIXERS[0] + keys[:, 1] * _MIXERS[1]
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._values.take(slots)

        differs = (self._keys.take(slots, axis=0) != keys).view(np.uint16)[:, 0] != 0
        missed = np.flatnonzero(differs & (lengths <= _KEY))
        numbers[missed] = self._look_up(keys[missed].view(f"S{_KEY}").ravel().tolist())
        stored = missed[np.unique(slots[missed], return_index=True)[1]]
        self._keys[slots[stored]], self._values[slots[stored]] = keys[stored], numbers[stored]

        long = np.flatnonzero(lengths > _KEY)
        spans = zip(firsts[long].tolist(), lengths[long].tolist(), strict=True)
        numbers[long] = self._look_up([text[first : first + length] for first, length in spans])
        return numbers

    def _look_up(self, tokens: list[bytes]) -> NDArray[np.int32]:
        return np.fromiter(map(self.numbers.__getitem__, tokens), np.int32, len(tokens))
