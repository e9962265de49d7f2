"""Read word2vec text and binary files, fastText's .vec, and GloVe's files with no header."""

import codecs
import re
import warnings
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from wordvec.errors import WordvecError
from wordvec.inputs import single_input
from wordvec.vectors.table import Vectors
from wordvec.vectors.writing import is_binary_name

type Block = tuple[list[bytes], NDArray[np.float32]]
"""Some words, and their rows."""

_HEADER = re.compile(rb"(\d{1,12})[ \t]+(\d{1,7})\s*")
_TEXT_ROW = re.compile(rb"\s*\S+(?:[ \t]+[-+.,\w]+)+[ \t\r]*(?:\n|\Z)")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FORMATS = "word2vec text or binary, fastText .vec, or GloVe text"
_OTHER_FILES = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "a pickle, as gensim's save() makes. Loading one can run any code, so it is never "
        "opened. If you trust it, load it in gensim and call save_word2vec_format()"
    ),
    (b"\xba\x16\x4f\x2f",): "a whole fastText model. Use the .vec file that goes with it",
    (b"\x93NUMPY",): "a NumPy array, which has no words. Use Vectors(words, table).save()",
    (b"\x1f\x8b",): "compressed with gzip. End its name in .gz",
    (b"\xfd7zXZ",): "compressed with xz. End its name in .xz",
    (b"\x28\xb5\x2f\xfd",): "compressed with Zstandard. End its name in .zst",
    (b"PK\x03\x04",): f"a zip, or a NumPy or PyTorch archive. Use {_FORMATS}, or end it in .zip",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "UTF-16 text. Save it again as UTF-8",
}


class _Malformed(Exception):
    """A bad vector file. The message is the rest of a sentence that starts with its name."""


def load_vectors(path: str | Path, limit: int | None = None) -> Vectors:
    """The vectors in a file, or its first `limit` words. The content tells the format.

    The file may be compressed (.gz, .bz2, .xz, .zst) or alone in a zip. Nothing in it is ever run.
    """
    with single_input(Path(path).expanduser()) as found, found.binary() as stream:
        try:
            return _read(stream, is_binary_name(found.name), limit)
        except _Malformed as error:
            raise WordvecError(f"{found.name} {error}") from None


def _read(stream: IO[bytes], named_binary: bool, limit: int | None) -> Vectors:
    if not stream.seekable():
        raise _Malformed("is a pipe. Name the file itself; it may be compressed.")
    head = stream.read(1 << 16)
    stream.seek(0)
    for marks, what in _OTHER_FILES.items():
        if head.startswith(marks):
            raise _Malformed(f"is {what}.")
    if head.startswith(codecs.BOM_UTF8):
        head = head[len(stream.read(3)) :]
    if not head.strip():
        raise _Malformed(f"is empty. Give a file of vectors: {_FORMATS}.")

    first_line, _, body = head.lstrip().partition(b"\n")
    if header := _HEADER.fullmatch(first_line):
        expected, dim = map(int, header.groups())
        if not expected or not dim:
            raise _Malformed(f"holds no vectors: its first line is '{expected} {dim}'.")
        skipped = head[: len(head) - len(body)].count(b"\n")
        stream.read(len(head) - len(body))
        row = _TEXT_ROW.match(body)
        is_text = row is not None and len(row[0].split()) > dim
        if not is_text and (named_binary or _CONTROL.search(body)):
            blocks = _binary_blocks(stream, dim, limit)
        else:
            blocks = _text_blocks(stream, dim, limit, skipped + 1)
    else:
        expected, dim = None, len(first_line.split()) - 1
        if dim < 1 or _parse_numbers([b" ".join(first_line.split()[1:])], dim) is None:
            raise _Malformed(
                "does not hold word vectors: its first line is neither 'WORDS DIMENSION' nor a "
                f"word and its numbers with spaces between them. Give {_FORMATS}."
            )
        blocks = _text_blocks(stream, dim, limit, 1)

    words: list[str] = []
    numbers = array("f")  # grows in place, so neither a copy nor a lying header costs memory
    for block_words, rows in blocks:
        # The original tool cuts long words short, sometimes in the middle of a character.
        words += [word.decode(errors="backslashreplace") for word in block_words]
        if not (finite := np.isfinite(rows).all(axis=1)).all():
            word = words[len(words) - len(rows) + int(finite.argmin())]
            raise _Malformed(
                f"has nan or inf in the vector of {word[:40]!r}. It is damaged, or its training "
                "diverged: make it again."
            )
        numbers.frombytes(rows.tobytes())
    if expected is not None and len(words) < min(expected, limit or expected):
        raise _Malformed(
            f"is cut off: its first line promises {expected:,} words, and it has {len(words):,}. "
            "Download or copy it again."
        )
    if expected is not None and len(words) > expected:
        raise _Malformed(
            f"has {len(words):,} words, but its first line says {expected:,}. Correct that line."
        )
    return Vectors(words, np.asarray(numbers).reshape(len(words), dim))


def _binary_blocks(stream: IO[bytes], dim: int, limit: int | None) -> Iterator[Block]:
    data, size, left = b"", 4 * dim, limit or float("inf")
    while left and (more := stream.read(max(1 << 22, size))):
        data += more
        words, rows, at = [], [], 0
        while left and 0 <= (space := data.find(b" ", at)) < len(data) - size:
            words.append(data[at:space].lstrip(b"\n"))
            at = space + 1 + size
            rows.append(data[space + 1 : at])
            left -= 1
        data = data[at:]
        yield words, np.frombuffer(b"".join(rows), "<f4").astype(np.float32).reshape(-1, dim)
    if left and data.strip():
        raise _Malformed(
            f"is cut off or damaged: it does not end with a whole vector of {dim} numbers. "
            "Download or copy it again."
        )


def _text_blocks(stream: IO[bytes], dim: int, limit: int | None, first: int) -> Iterator[Block]:
    numbered = ((n, line) for n, line in enumerate(stream, first) if not line.isspace())
    wanted = islice(numbered, limit)
    previous = b""
    while block := list(islice(wanted, (1 << 18) // dim + 1)):
        words, _, rests = zip(*[line.partition(b" ") for _, line in block], strict=True)
        rows = _parse_numbers(list(rests), dim)
        if rows is None or not all(words):
            words, singles = zip(
                *[_parse_irregular_line(n, line, dim) for n, line in block], strict=True
            )
            rows = np.concatenate(singles)
        number, last = block[-1]
        previous = block[-2][1] if len(block) > 1 else previous
        if not last.endswith(b"\n") and _last_number_is_short(last, previous):
            raise _cut_off(number)
        previous = last
        yield list(words), rows


def _parse_irregular_line(number: int, line: bytes, dim: int) -> tuple[bytes, NDArray[np.float32]]:
    """Parse a line with tabs, or with spaces inside its word as some of GloVe's have."""
    word, *fields = line.strip().rsplit(None, dim)
    row = _parse_numbers([b" ".join(fields)], dim)
    pieces = word.split()
    if row is not None and (len(pieces) == 1 or _parse_numbers(pieces[-1:], 1) is None):
        return word, row
    if not line.endswith(b"\n") and len(fields) <= dim and len(pieces) == 1:
        raise _cut_off(number)
    shown = line[:40].decode(errors="replace").strip()
    raise _Malformed(
        f"is damaged at line {number:,} ({shown!r}...). Each line should be a word and {dim} "
        "numbers like -0.25, with spaces between them."
    )


def _last_number_is_short(line: bytes, previous: bytes) -> bool:
    """Whether every other number here has the same count of decimals, and the last has fewer."""
    numbers = previous.split()[1:] + line.split()[1:]
    *others, last = (len(number.partition(b".")[2]) for number in numbers)
    return len(set(others)) == 1 and others[0] >= 4 and last < others[0]


def _cut_off(number: int) -> _Malformed:
    return _Malformed(f"is cut off in line {number:,}. Download or copy it again.")


def _parse_numbers(lines: list[bytes], dim: int) -> NDArray[np.float32] | None:
    """The lines as rows of `dim` numbers, or None if they are anything else."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of empty input
            rows = np.loadtxt(lines, np.float32, comments=None, ndmin=2, encoding="ascii")
    except ValueError:
        return None
    return rows if rows.shape == (len(lines), dim) else None
