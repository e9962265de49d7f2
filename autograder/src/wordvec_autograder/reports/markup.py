"""Markdown with maths, as Jupyter reads it, to HTML that runs nothing and fetches nothing."""

import functools
import html
import re

import nh3
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from wordvec_autograder.submissions.pictures import INLINE_PICTURE, MAX_ANSWER, MAX_PICTURES

_MAX_MARKDOWN = MAX_ANSWER + 1_000
_MAX_FORMULA = 3_000
_MAX_CACHED = 2_000
_MAX_OPENERS = 200
_OPENER = re.compile(r"\\\\[\[(]|\\begin\{")
_LONG_BLANK = re.compile(r"[^\S\n]{300}")
# While the text is rendered, a private-use character stands for each picture.
_FIRST_MARKER = 0x10F000
_MARKER = re.compile(f"[{chr(_FIRST_MARKER)}-{chr(_FIRST_MARKER + MAX_PICTURES)}]")

_PROSE = "p br hr em strong del code pre blockquote ul ol li table thead tbody tr th td"
_MATHML = (
    "math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot "
    "mstyle mpadded mphantom mtable mtr mtd"
)
_MATH_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "accent", "linethickness"}
_MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)\b")


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def multiline_math(self, text: str) -> str:
        return _mathml(text.strip().strip("$"), "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>"

    def block_code(self, code: str, info: str | None = None) -> str:
        return f"<pre>{html.escape(code)}</pre>"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[a picture, not shown: {text}]"


def _mathml(latex: str, display: str) -> str:
    as_typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > _MAX_FORMULA or _MACRO.search(latex):  # a macro can expand without end
        return as_typed
    try:
        # The converter has no `aligned`, and leaves a "<" inside \text as markup.
        aligned = re.sub(r"\{(aligned|align|equation\*?)\}", "{align*}", latex)
        return convert(
            aligned.replace("<", r"\lt ") if r"\text" in latex else aligned, display=display
        )
    except Exception:  # its errors share no base class
        return as_typed


def rendered(markdown: str) -> Markup:
    """Pictures are shown only if they are raster images held in the text itself."""
    pictures: dict[str, str] = {}

    def set_aside(picture: re.Match[str]) -> str:
        marker = chr(_FIRST_MARKER + len(pictures))
        alt = html.escape(picture[1] or "A picture")
        pictures[marker] = f'<img src="{picture[2]}" alt="{alt}">'
        return marker

    text = INLINE_PICTURE.sub(set_aside, _MARKER.sub("\ufffd", markdown), count=MAX_PICTURES)
    page = _cached_html(text) if len(text) <= _MAX_CACHED else _html(text)
    page = _MARKER.sub(lambda marker: pictures.pop(marker[0], ""), page)
    # What is left stood where nothing is shown, such as in a link's address, or in a formula.
    return Markup(page + "".join(pictures.values()))


def _html(markdown: str) -> str:
    as_typed = f"<pre>{html.escape(markdown)}</pre>"
    if _is_slow_to_parse(markdown):
        return as_typed
    try:
        page = MarkdownWithMath(renderer=_Renderer(escape=True)).render(markdown)
    except RecursionError:
        return as_typed
    tags = {*_PROSE.split(), *_MATHML.split()}
    attributes = {"*": _MATH_ATTRIBUTES}
    return nh3.clean(page, tags=tags, attributes=attributes, attribute_filter=_plain_value)


def _is_slow_to_parse(markdown: str) -> bool:
    """Unclosed formulae and long runs of spaces cost the square of their length."""
    return (
        len(markdown) > _MAX_MARKDOWN
        or len(_OPENER.findall(markdown)) > _MAX_OPENERS
        or bool(_LONG_BLANK.search(markdown))
    )


def _plain_value(element: str, attribute: str, value: str) -> str | None:
    """Keeps a picture's marker out of attributes, where its tag would end the quotation."""
    return value if value.isascii() else None


_cached_html = functools.lru_cache(maxsize=16)(_html)  # the questions are the same on every page
