"""The templates' environment. Every value is escaped, and each page also forbids scripts."""

import functools
import math
import re

import jinja2
from markupsafe import Markup, escape

from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.reports.documents import shown_document
from wordvec_autograder.reports.markup import rendered
from wordvec_autograder.submissions.tables import number

STATUS_WORDS = {"graded": "Graded", "missing": "Nothing submitted"} | {
    r.value: r.cause for r in Reason
}


def question_title(grade_id: str, wording: str) -> str:
    """The question's heading without its points; failing that, its id as words."""
    if headings := re.findall(r"(?m)^#+ +(.+?)(?: \([\d.]+ points?\))?\s*$", wording):
        return headings[-1]
    return grade_id.removeprefix("written_").replace("_", " ").capitalize()


def with_code(text: str) -> Markup:
    """`text`, escaped, with what stands between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def count(n: float, noun: str) -> str:
    return f"{number(n)} {noun}{'' if n == 1 else 's'}"


def signed(points: float) -> str:
    text = number(points)
    return text.replace("-", "−") if points < 0 or text == "0" else f"+{text}"


def duration(seconds: float) -> str:
    if (minutes := math.ceil(seconds / 60)) < 120:
        return count(minutes, "minute")
    days, hours = divmod(minutes // 60, 24)
    return " ".join(count(n, unit) for n, unit in ((days, "day"), (hours, "hour")) if n)


@functools.cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (number, signed, question_title, duration, count, with_code, rendered, shown_document)
    environment.filters |= {function.__name__: function for function in filters}
    environment.globals["STATUS_WORDS"] = STATUS_WORDS
    return environment.get_template(name)
