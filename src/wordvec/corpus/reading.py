"""Read a user's own files as a stream of cleaned text."""

from collections.abc import Iterator
from pathlib import Path

from wordvec.corpus.tokens import clean
from wordvec.errors import WordvecError
from wordvec.inputs import Input, find_inputs

CHUNK = 1 << 18  # characters: small enough for the arrays made from it to stay in cache


def read_chunks(path: Path) -> Iterator[bytes]:
    """The cleaned text of a file, folder or zip. No token is split, and each file ends a line."""
    for found in find_inputs(path):
        yield from map(clean, _split_between_tokens(found))


def _split_between_tokens(found: Input) -> Iterator[str]:
    held: list[str] = []
    with found.text() as stream:
        while text := stream.read(CHUNK):
            if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
                raise WordvecError(
                    f"{found.name} is not plain text: it is binary, or a document, or UTF-16. "
                    "Save it as plain text with the encoding UTF-8, or leave it out."
                )
            cut = text.rfind("\n") + 1 or max(map(text.rfind, " \t。，")) + 1
            if cut:
                yield "".join([*held, text[:cut]])
                held = []
            held.append(text[cut:])
    yield "".join([*held, "\n"])
