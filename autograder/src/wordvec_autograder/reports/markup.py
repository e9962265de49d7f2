"""Markdown with maths, as Jupyter reads it, to HTML that runs nothing and fetches nothing.

A page that shows it needs templates/markup.css, and must allow `style` attributes.
"""

import functools
import html
import re

import nh3
from markupsafe import Markup

from wordvec_autograder.reports import formulae
from wordvec_autograder.reports.prose import LINK, prose_html
from wordvec_autograder.submissions.pictures import INLINE_PICTURE, MAX_ANSWER, MAX_PICTURES

_MAX_MARKDOWN = MAX_ANSWER + 1_000
_MAX_CACHED = 2_000
_MAX_OPENERS = 500
_MAX_CELLS = 50_000
_OPENER = re.compile(r"\\[\[(]|\\begin\{")
_LONG_BLANK = re.compile(r"[^\S\n]{300}")
# While the text is rendered, a private-use character stands for a picture, formula or address.
_FIRST_SPAN, _FIRST_PICTURE = 0x100000, 0x10F000
_SPAN_MARKER = re.compile(f"[{chr(_FIRST_SPAN)}-{chr(_FIRST_PICTURE - 1)}]")
_PICTURE_MARKER = re.compile(f"[{chr(_FIRST_PICTURE)}-{chr(_FIRST_PICTURE + MAX_PICTURES)}]")
_UNUSABLE = re.compile(rf"[\ud800-\udfff{chr(_FIRST_SPAN)}-\U0010ffff]")

_IN_PARAGRAPH = r"(?!\n[ \t]*\n)."
_IN_URL = r"[-a-zA-Z0-9!#$%&*+,./:;=?@_~]"
_BODY = rf"(?:\\.|(?!\\){_IN_PARAGRAPH}){{1,{formulae.MAX_FORMULA}}}?"
# Formulae and addresses are found first, as in Jupyter, so that Markdown never sees their "|", "*"
# or "_". What matches no named group is passed over.
_SPAN = re.compile(
    rf"""
      ^[ \t]*(```+|~~~+)[^`\n]*\n.*?(?:^[ \t]*\1|\Z)
    | (?<!`)(`++)(?:{_IN_PARAGRAPH})*?(?<!`)\2(?!`)
    | (?:(?<=[<["'=])|(?<=\]\())https?://{_IN_URL}++  # already in a link
    | (?P<url>https?://(?:{_IN_URL}|\({_IN_URL}*+\))+(?<![.,:;!?*_~]))
    | \$(?=\d[^$\\^_=]*+(?:\$\d|(?<=[\s(])\$[a-zA-Z\\$])) | (?<=\d)\$(?=[\s,.])  # prices
    | \$\$(?P<display>{_BODY})\$\$
    | \$(?!\$)(?P<inline>{_BODY})\$
    | \\\\\[(?P<display_doubled>{_BODY})\\\\\]
    | \\\\\((?P<inline_doubled>{_BODY})\\\\\)
    | \\\[(?![\w,]*\\\])(?P<display_bracket>{_BODY})\\\]  # but \[1\] is Markdown for [1]
    | \\\((?P<inline_bracket>{_BODY})\\\)
    | (?P<display_environment>\\begin(?P<name>\{{[a-zA-Z]+\*?\}})
        .{{,{formulae.MAX_FORMULA}}}?\\end(?P=name))
    | \\.
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)

_PROSE = "a p br hr em strong b i u sub sup del code pre blockquote ul ol li div"
_TABLE = "table caption thead tbody tr th td"
_MATH_ATTRIBUTES = (
    "display displaystyle scriptlevel mathvariant stretchy symmetric largeop movablelimits form "
    "accent accentunder linethickness lspace rspace minsize maxsize width notation style"
)
_MATH_STYLES = (
    "text-align justify-items width padding-left padding-right border-left border-right "
    "border-top border-bottom"
)
_CLEANER = nh3.Cleaner(
    tags={*_PROSE.split(), *_TABLE.split(), *formulae.TAGS},
    attributes={"a": {"href"}, "ol": {"start"}}
    | {key: {"align", "colspan", "rowspan"} for key in ("th", "td")}
    | {key: set(_MATH_ATTRIBUTES.split()) for key in formulae.TAGS},
    # A picture's tag would end the quotation, so its marker is kept out of attributes.
    attribute_filter=lambda _, name, value: (
        value if value.isascii() and (name != "href" or LINK.match(value)) else None
    ),
    filter_style_properties=set(_MATH_STYLES.split()),
    set_tag_attribute_values={"a": {"target": "_blank"}, "table": {"class": "typed"}},
    link_rel="noopener noreferrer",
)


def rendered(markdown: str) -> Markup:
    """Pictures are shown only if they are raster images held in the text itself."""
    pictures: dict[str, str] = {}

    def set_aside(picture: re.Match[str]) -> str:
        marker = chr(_FIRST_PICTURE + len(pictures))
        alt = html.escape(picture[1] or "A picture")
        pictures[marker] = f'<img src="{picture[2]}" alt="{alt}">'
        return marker

    text = INLINE_PICTURE.sub(set_aside, _UNUSABLE.sub("\ufffd", markdown), count=MAX_PICTURES)
    page = _cached_html(text) if len(text) <= _MAX_CACHED else _html(text)
    page = _PICTURE_MARKER.sub(lambda marker: pictures.pop(marker[0], ""), page)
    # What is left stood where nothing is shown, such as in a link's address.
    return Markup(page + "".join(pictures.values()))


def _html(markdown: str) -> str:
    markdown = re.sub(r"\r\n?", "\n", markdown)
    if _is_slow_to_parse(markdown):
        return f"<pre>{html.escape(markdown)}</pre>"
    found: dict[str, re.Match[str]] = {}

    def set_aside(match: re.Match[str]) -> str:
        if not match.lastgroup:
            return match[0]
        found[marker := chr(_FIRST_SPAN + len(found))] = match
        return marker

    def put_back(marker: re.Match[str]) -> str:
        if not (match := found.pop(marker[0], None)):
            return ""
        return _span_html(match) if len(marker.string) == 1 else html.escape(match[0])

    page = prose_html(_SPAN.sub(set_aside, markdown))
    # A marker that is alone is in prose. One in code or in a tag goes back as it was typed.
    places = rf"<code[^>]*>[^<]*|<[^>]*>|{_SPAN_MARKER.pattern}"
    return _CLEANER.clean(re.sub(places, lambda at: _SPAN_MARKER.sub(put_back, at[0]), page))


def _span_html(match: re.Match[str]) -> str:
    kind = str(match.lastgroup)
    if kind == "url":
        return Markup('<a href="{0}">{0}</a>').format(match[0])
    latex, line = match[kind], match.string.rfind("\n", 0, match.start()) + 1
    if match.string.startswith(">", line):  # its lines are those of a quotation
        latex = re.sub(r"\n>", "\n", latex)
    as_typed = f"<code>{html.escape(match[0])}</code>"
    return formulae.mathml(latex, kind.startswith("display")) or as_typed


def _is_slow_to_parse(markdown: str) -> bool:
    """Unclosed formulae, runs of spaces and short rows cost the square of their length."""
    lines = markdown.split("\n")
    return (
        len(markdown) > _MAX_MARKDOWN
        or len(_OPENER.findall(markdown)) > _MAX_OPENERS
        or bool(_LONG_BLANK.search(markdown))
        or len(lines) * max(line.count("|") for line in lines) > _MAX_CELLS
    )


_cached_html = functools.lru_cache(maxsize=16)(_html)  # the questions are the same on every page
