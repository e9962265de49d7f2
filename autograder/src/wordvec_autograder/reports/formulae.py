"""LaTeX, as MathJax takes it in Jupyter, to MathML. What cannot be set rightly is left as typed."""

import re

from math_core import LatexError, LatexToMathML

_MATHML = (
    "math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot "
    "mstyle mpadded mphantom mtable mtr mtd menclose mmultiscripts mprescripts"
)
TAGS = frozenset(_MATHML.split())
MAX_FORMULA = 3_000
# The converter recurses in native code, where a full stack would end the process.
_MAX_NESTABLE = 400

_CONVERTER = LatexToMathML(
    macros={
        "hdots": r"\dots",
        "mathbbm": r"\mathbb{#1}",
        "mathds": r"\mathbb{#1}",
        "mathop": r"\operatorname*{#1}",
        "pmb": r"\boldsymbol{#1}",
        "fbox": r"\boxed{\text{#1}}",
        "smash": "{#1}",
        "substack": r"\begin{subarray}{c}#1\end{subarray}",
    },
    allow_unreliable_rendering=True,
    fancy_error=False,
)
# A definition can expand without end, and "50%" would silently lose the rest of its line.
_REFUSED = re.compile(
    r"\\([egx]?def|let|(re)?new(command|environment)|provide[a-z]+|Declare\w+)(?![a-zA-Z])|(?<!\\)%"
)
_TEXT = re.compile(r"\\(text(?:rm|it|bf|tt|sf)?|mbox)\s*\{((?:[^{}$]|\$[^$]*\$)*+)\}")
_REWRITES = (
    # Jupyter numbers no equation unless it has a \tag.
    (r"\\(begin|end)\{(align|gather|multline)\}", r"\\\1{\2*}"),
    (r"\\(begin|end)\{(equation\*?|displaymath)\}|\\label\{[^{}]*\}|\\no(number|tag)\b", " "),
    (r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
    (r"\\begin\{eqnarray\*?\}", r"\\begin{darray}{rcl}"),
    (r"\\end\{eqnarray\*?\}", r"\\end{darray}"),
    (r"\\(begin|end)\{smallmatrix\}", r"\\\1{matrix}"),
    (r"\\\\\[[-.\d ]+[a-z]{2}\]|\\newline\b|\\cr\b", r"\\\\"),
    (r"\\require\{\w+\}", " "),
)
_WHOLE_ENVIRONMENT = re.compile(r"(?s)\s*\\begin\{(\w+\*)\}(?:(?!\\end\{\1).)*\\end\{\1\}\s*")


def mathml(latex: str, display: bool) -> str | None:
    """None if it cannot be set, or not without losing a part."""
    nestable = sum(map(latex.count, "\\{"))
    if len(latex) > MAX_FORMULA or nestable > _MAX_NESTABLE or _REFUSED.search(latex):
        return None
    latex = _TEXT.sub(_text, latex)
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    # Outside an environment the converter would join the lines, and refuse a tag.
    if re.search(r"\\\\|\\tag", latex) and not _WHOLE_ENVIRONMENT.fullmatch(latex):
        latex = rf"\begin{{gather*}}{latex}\end{{gather*}}"
    try:
        found = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError, UnicodeError:
        return None
    return found if set(re.findall(r"<(\w+)", found)) <= TAGS | {"b", "i", "code"} else None


def _text(command: re.Match[str]) -> str:
    r"""The converter takes neither `\text{grad_output}` nor `\text{if $x$}`."""
    name = "text" if command[1] == "mbox" else command[1]
    pieces = command[2].split("$")
    # After an escaped sign it would also drop a space.
    escaped = (re.sub(r"\\?([_#&%])", r"\\\1{}", words) for words in pieces[::2])
    pieces[::2] = [rf"\{name}{{{words}}}" for words in escaped]
    return f"{{{' '.join(pieces)}}}"
