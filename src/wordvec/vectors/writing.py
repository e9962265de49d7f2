"""Write word2vec's two formats: a line "WORDS DIMENSION", then each word and its numbers."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordvec.errors import WordvecError
from wordvec.files import replacing
from wordvec.inputs import CODECS, check_output, compressing

_BLOCK = 1 << 15  # numbers formatted at a time
_SEPARATOR = re.compile("[ \n]")


def is_binary_name(path: str | Path) -> bool:
    """Return whether the name ends in .bin, before any compression suffix."""
    return str(path).lower().endswith(tuple(f".bin{ending}" for ending in ("", *CODECS)))


def save_vectors(path: Path, words: Sequence[str], table: NDArray[np.float32]) -> None:
    """Write the vectors atomically, as binary or text according to the file's name."""
    check_output(path)
    if not all(words) or _SEPARATOR.search("".join(words)):
        word = next(word for word in words if not word or _SEPARATOR.search(word))
        raise WordvecError(
            f"The word {word!r} cannot be saved: word2vec files end a word at a space or a line "
            "end, and have no empty word. Join its parts with _."
        )
    if not np.isfinite(table).all():
        raise WordvecError(
            f"{path} was not written: some vectors hold nan or inf. "
            "Training diverged; try a lower learning rate."
        )
    format_rows = _binary_rows if is_binary_name(path) else _text_rows
    step = _BLOCK // max(table.shape[1], 1) + 1
    with replacing(path) as scratch, compressing(scratch) as stream:
        stream.write(b"%d %d\n" % table.shape)
        for first in range(0, len(words), step):
            rows = zip(
                words[first : first + step], format_rows(table[first : first + step]), strict=True
            )
            stream.write(b"".join([b"%b%b\n" % (word.encode(), row) for word, row in rows]))


def _binary_rows(block: NDArray[np.float32]) -> Iterable[bytes]:
    return (b" " + row.tobytes() for row in block.astype("<f4"))


def _cells(pieces: Iterable[bytes]) -> NDArray[np.uint32]:
    return np.array(list(pieces), dtype="S4").view(np.uint32)


_WHOLE = _cells(b" %b%d" % (sign, n) for sign in (b"", b"-") for n in range(100))
_THOUSANDTHS = _cells(b".%03d" % n for n in range(1000))
_MILLIONTHS = _cells(b"%03d" % n for n in range(1000))


def _text_rows(block: NDArray[np.float32]) -> Iterable[bytes]:
    """Each row as " 0.123456 -1.500000 ...", with six decimals as word2vec itself writes.

    Formatting a number at a time would take longer than an epoch of training, so each number
    is put together from three table look-ups of four bytes, and the padding is then deleted.
    """
    sizes = np.abs(block)
    largest = sizes.max(axis=1)
    if largest.max() >= 99 or ((largest > 0) & (largest < 1e-3)).any():  # six decimals won't do
        layout = b" %.7g" * block.shape[1]
        return (layout % tuple(row) for row in block.tolist())
    millionths = np.rint(sizes.astype(np.float64) * 1e6).astype(np.int32)
    thousandths = millionths // 1000
    whole = thousandths // 1000
    cells = np.empty((*block.shape, 3), dtype=np.uint32)
    cells[..., 0] = _WHOLE.take(whole + 100 * np.signbit(block).astype(np.int32))
    cells[..., 1] = _THOUSANDTHS.take(thousandths - 1000 * whole)
    cells[..., 2] = _MILLIONTHS.take(millionths - 1000 * thousandths)
    cells.view(np.uint8)[:, -1, -1] = ord("\n")
    return cells.tobytes().translate(None, b"\0").split(b"\n")[:-1]
