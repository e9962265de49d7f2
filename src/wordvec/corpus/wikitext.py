"""Strip the markup from a Wikipedia dump. It handles only what our one dump needs."""

import html
import re
from collections.abc import Iterator
from xml.etree import ElementTree

_HIDDEN = re.compile(
    r"<!--.*?-->|<ref[^>]*/>|<(ref|math|gallery|source|timeline|code|pre)\b.*?</\1>", re.S | re.I
)
_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_TABLE = re.compile(r"^:*\{\|.*?^\|\}", re.S | re.M)
_LINK = re.compile(r"\[\[([^\[\]]*)\]\]")
_LEFTOVER = re.compile(r"\[?https?://\S+|<[^>\n]+>|''+")
_NOT_PROSE = tuple("=*#|!{};:")  # headings, lists and scraps of tables
_SHORTEST_PARAGRAPH = 8


def paragraphs(dump: bytes) -> Iterator[str]:
    """Yield the dump's paragraphs as plain text."""
    for element in ElementTree.fromstring(dump).iterfind(".//{*}text"):
        text = _HIDDEN.sub("", element.text or "")
        text = _TABLE.sub("", _replace_nested(_TEMPLATE, text))
        text = html.unescape(_LEFTOVER.sub("", _replace_nested(_LINK, text)))
        for line in map(str.strip, text.split("\n")):
            if not line.startswith(_NOT_PROSE) and len(line.split()) >= _SHORTEST_PARAGRAPH:
                yield line


def _replace_nested(pattern: re.Pattern[str], text: str) -> str:
    """Replace nested markup, innermost first, by what a reader sees of it."""
    replaced = 1
    while replaced:
        text, replaced = pattern.subn(_visible_text, text)
    return text


def _visible_text(match: re.Match[str]) -> str:
    if not match.groups() or match[1].lower().startswith(("file:", "image:", "category:")):
        return ""
    return match[1].rpartition("|")[2]
