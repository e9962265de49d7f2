"""Markdown with maths, as Jupyter reads it, to HTML that runs nothing and fetches nothing."""

import functools
import html
import re

import nh3
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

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
    if _MACRO.search(latex):  # a macro can expand without end
        return as_typed
    try:
        # The converter has no `aligned`, and leaves a "<" inside \text as markup.
        aligned = re.sub(r"\{(aligned|align|equation\*?)\}", "{align*}", latex)
        return convert(
            aligned.replace("<", r"\lt ") if r"\text" in latex else aligned, display=display
        )
    except Exception:  # its errors share no base class
        return as_typed


@functools.lru_cache(maxsize=64)  # the questions are the same on every page
def rendered(markdown: str) -> Markup:
    try:
        page = MarkdownWithMath(renderer=_Renderer(escape=True)).render(markdown)
    except RecursionError:
        page = f"<pre>{html.escape(markdown)}</pre>"
    tags = {*_PROSE.split(), *_MATHML.split()}
    return Markup(nh3.clean(page, tags=tags, attributes={"*": _MATH_ATTRIBUTES}))
