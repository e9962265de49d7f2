"""Split text into tokens: runs of letters, digits and underscores, lowercased and normalised."""

import re
import string
import unicodedata
from functools import cache

from wordvec.corpus.chinese import segment

# Not a letter or digit, and not ASCII. Python's \w leaves out combining marks, so they land here.
_SYMBOL = re.compile(r"[^\x00-\x7f\w]")


def _ascii_table() -> bytes:
    table = bytearray(b" " * 128) + bytes(range(128, 256))
    for character in string.ascii_letters + string.digits + "_\n":
        table[ord(character)] = ord(character.lower())
    return bytes(table)


_ASCII = _ascii_table()


def tokenize(text: str) -> list[str]:
    """The tokens of a text. Tokenising them again changes nothing.

    >>> tokenize("The Café's 2 well-fed cats.")
    ['the', 'café', 's', '2', 'well', 'fed', 'cats']
    """
    return clean(text).decode().split()


def clean(text: str) -> bytes:
    """The text as UTF-8 with only tokens, spaces and its line ends left."""
    if not text.isascii():
        # The Unicode rules are slow, so they see only the lines that need them, all at once.
        lines = text.split("\n")
        foreign = [i for i, line in enumerate(lines) if not line.isascii()]
        folded = segment(_normalize_unicode("\n".join([lines[i] for i in foreign])), len(text))
        for i, line in zip(foreign, folded.split("\n"), strict=True):
            lines[i] = line
        text = "\n".join(lines)
    return text.encode().translate(_ASCII)


def _normalize_unicode(text: str) -> str:
    # Symbols go first, or ™ would join its word as "tm"; and last, since ½ becomes 1⁄2.
    text = unicodedata.normalize("NFKC", _drop_symbols(text))
    return unicodedata.normalize("NFC", _drop_symbols(text).lower())


def _drop_symbols(text: str) -> str:
    return _SYMBOL.sub(lambda match: _replacement(match[0]), text)


@cache
def _replacement(symbol: str) -> str:
    category, name = unicodedata.category(symbol), unicodedata.name(symbol, "")
    if "VARIATION SELECTOR" in name or (category == "Cf" and name != "ZERO WIDTH SPACE"):
        return ""  # invisible inside a word, as a soft hyphen is
    return symbol if category in ("Mn", "Mc") else " "
