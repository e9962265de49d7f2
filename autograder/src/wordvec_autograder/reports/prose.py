"""Markdown without its maths to HTML, which is yet to be cleaned.

It differs from Jupyter where Jupyter would hide something that the student typed.
"""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

LINK = re.compile(r"(?i)https?://|mailto:")

# Any other "tag" is text: in this course <s>, <unk> and <u, v> are words and maths.
_NEEDS_END = "a|b|i|u|p|em|strong|sub|sup|del|code|span|font|h[1-6]"
_TAG = re.compile(
    rf"(?i)<(/?)(?:({_NEEDS_END})|(br|hr|div|center|[uo]l|li|table|caption|thead|tbody|t[rhd]))"
    r"""((?:\s+[a-z-]+=(?:"[^"<>]{,300}"|'[^'<>]{,300}'|[\w#%]+)){,8})\s*/?>"""
)
_PRODUCT = re.compile(r"(?a)(?<=[\w)])(\*(?=[\w(])|\*\*(?=\d))")


def _simple_tag(state: StateInline, silent: bool) -> bool:
    if not (tag := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    slash, paired, other, attributes = tag.groups()
    if paired and not re.search(f"(?i)<{'' if slash else '/'}{paired}\\b", state.src):
        return False
    if not silent:
        name = (paired or other).lower().replace("center", "div")
        # An unclosed <b> is repeated in every later paragraph, once for each set of attributes.
        kept = attributes if other or name == "a" else ""
        state.push("html_inline", "", 0).content = f"<{slash}{name}{kept}>"
    state.pos = tag.end()
    return True


def _product(state: StateInline, silent: bool) -> bool:
    """The stars of 2*m*d and x**2 are not emphasis."""
    if not (stars := _PRODUCT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


def _ragged_tables(state: StateCore) -> None:
    """A row's cells beyond the header's would be dropped, so such a table is shown as typed."""
    lines, tokens = state.src.split("\n"), iter(state.tokens)
    state.tokens = []
    for token in tokens:
        if token.type == "table_open" and token.map:
            rows = lines[slice(*token.map)]
            bars = [len(re.findall(r"(?<!\\)\|", row.strip(" >")[1:-1])) for row in rows]
            if max(bars) > bars[0]:
                next(end for end in tokens if end.type == "table_close")
                token = Token("code_block", "code", 0, content="\n".join(rows))
        state.tokens.append(token)


def _picture(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    words = escapeHtml(f"[a picture, not shown: {tokens[index].content}]")
    return f'<a href="{escapeHtml(str(tokens[index].attrs["src"]))}">{words}</a>'


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(LINK.match(url))


# A line such as "[1]: Mikolov" would vanish as the definition of a reference.
_PARSER = _Parser("js-default", {"maxNesting": 20}).disable("reference")
_PARSER.inline.ruler.before("html_inline", "simple_tag", _simple_tag)
_PARSER.inline.ruler.before("emphasis", "product", _product)
_PARSER.core.ruler.after("block", "ragged_tables", _ragged_tables)
_PARSER.add_render_rule("image", _picture)

_REWRITES = (
    (r"<h[1-6]>", "<p><strong>"),  # the page's own headings keep their rank
    (r"</h[1-6]>", "</strong></p>"),
    (r"<(/?)s>", r"<\1del>"),
    (r'<(t[hd]) style="text-align:(\w+)">', r'<\1 align="\2">'),
)


def prose_html(markdown: str) -> str:
    page: str = _PARSER.render(markdown)
    for pattern, replacement in _REWRITES:
        page = re.sub(pattern, replacement, page)
    return page
