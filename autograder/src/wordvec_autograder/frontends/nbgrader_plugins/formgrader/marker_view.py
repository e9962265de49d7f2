"""What formgrader shows the marker. It is put together as the page is served and never stored,
so a rubric cannot find its way into a student's feedback."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from traitlets import Unicode
from traitlets.config import Config

from wordvec.workspace import MODULES, module_file
from wordvec_autograder.course.release.notebooks import is_test
from wordvec_autograder.frontends.nbgrader_plugins.formgrader.saving import record_in, remember_page
from wordvec_autograder.gradebook.rubrics import model_answer
from wordvec_autograder.gradebook.spec import read_spec
from wordvec_autograder.reports.documents import shown_document
from wordvec_autograder.reports.graded_notebook import DOCUMENTS, FOR_MARKER
from wordvec_autograder.reports.markup import rendered
from wordvec_autograder.submissions.answers import answer_id

_RUBRIC = '<details class="rubric" open><summary>Model answer and rubric</summary>{}</details>'
_NOTE = '<p class="alert alert-warning">{}</p>'
_ELSEWHERE = '<details class="elsewhere" open><summary>{}</summary>{}</details>'
_QUESTION = '<div class="question">{}</div>'
# The maths here is MathML, but formgrader's keyboard shortcuts start only once MathJax has.
_NO_MATHJAX = """<script>
window.MathJax ??= {Hub: {Startup: {signal: {Interest: (listener) => listener("End")}}}};
</script>"""
_STYLES = (
    Path(__file__).with_name("marker_view.css"),
    files("wordvec_autograder.reports") / "templates/markup.css",
)


def show_marker_view(c: Config, records: Path) -> None:
    """`records` holds each assignment's record."""
    c.HTMLExporter.preprocessors = [f"{MarkerView.__module__}.{MarkerView.__name__}"]
    c.HTMLExporter.template_file = "marker.html.j2"
    c.HTMLExporter.extra_template_paths = [str(Path(__file__).parent)]
    c.MarkerView.record_directory = str(records)


class MarkerView(Preprocessor):
    """Questions, answers and rubrics first, then the tasks, with the module beside them."""

    record_directory = Unicode(help="It holds each assignment's record.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        assignment, top = resources.get("assignment_id"), Path(self.record_directory)
        if assignment not in MODULES:
            return nb, resources
        record = top / assignment
        if FOR_MARKER not in nb.metadata:
            nb.cells = [
                _html(Markup(_NOTE).format("Run `nbgrader autograde` once, to upgrade this."))
            ]
            return nb, resources
        spec = read_spec(assignment, record_in(record).refreshed().setup.source_notebook)
        folder, marking = Path(resources["metadata"]["path"]), nb.metadata[FOR_MARKER]
        module = folder / module_file(assignment)
        remember_page(record, assignment, resources["student"], marking["subjects"])

        cells = [
            _html(Markup(_NO_MATHJAX) + _module_panel(module)),
            *(_html(Markup(_NOTE).format(note)) for note in marking["notes"]),
            *map(_html, _elsewhere(marking["loose_text"], folder / DOCUMENTS)),
            _html(Markup("<h3>Written answers</h3>")),
        ]
        for question, cell in pairwise(nb.cells):
            if name := answer_id(cell):
                cell.source = _one_block(rendered(cell.source))
                rubric = rendered(model_answer(spec, name))
                cells += [
                    _html(Markup(_QUESTION).format(rendered(question.source))),
                    cell,
                    _html(Markup(_RUBRIC).format(rubric)),
                ]
        nb.cells = [*cells, _html(Markup("<h3>Automatic checks</h3>")), *filter(is_test, nb.cells)]
        return nb, resources


def _elsewhere(loose_text: str, documents: Path) -> Iterator[Markup]:
    """What the student sent outside the answer cells."""
    if loose_text:
        yield Markup(_ELSEWHERE).format("Elsewhere in the notebook", rendered(loose_text))
    for file in sorted(documents.glob("*")):
        yield Markup(_ELSEWHERE).format(file.name, shown_document(file.name, file.read_bytes()))


def _html(markup: Markup) -> NotebookNode:
    return nbformat.v4.new_raw_cell(str(markup), metadata={"raw_mimetype": "text/html"})


def _one_block(markup: Markup) -> str:
    """Formgrader will read this as Markdown, which passes on one line of HTML untouched."""
    return "<div>" + str(markup).replace("\n", "&#10;") + "</div>"


def _module_panel(module: Path) -> Markup:
    text = module.read_text("utf-8-sig", "replace") if module.is_file() else "# Not submitted."
    formatter = HtmlFormatter(cssclass="student-code", linenos="inline")
    style = "".join(file.read_text() for file in _STYLES) + formatter.get_style_defs(
        ".student-code"
    )
    return Markup('<style>{}</style><aside id="module"><h4>{}</h4>{}</aside>').format(
        Markup(style), module.name, Markup(highlight(text, PythonLexer(stripnl=False), formatter))
    )
