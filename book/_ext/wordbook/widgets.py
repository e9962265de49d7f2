"""The `widget` directive: an interactive figure, as a custom element.

Its data is a classic script beside its code, because `file://` blocks modules and `fetch`.
"""

import json
from html import escape
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from wordbook.widget_data import WIDGETS
from wordvec import palette

COLORS = ("INPUT", "OUTPUT", "NOISE", "GOOD", "BAD", "ACCENT", "NEUTRAL")


class WidgetDirective(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec: ClassVar[dict[str, Any]] = {"label": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        if name not in WIDGETS:
            raise self.error(f"There is no widget {name!r}. Use one of: {', '.join(WIDGETS)}.")
        self.assert_has_content()
        tag, about = f"wv-{name}", escape(WIDGETS[name].about)
        element = (
            f'<{tag} class="wv" role="group" aria-label="{about}">'
            f"<noscript>{about} This figure needs JavaScript.</noscript></{tag}>"
        )
        caption = nodes.Element()
        self.state.nested_parse(self.content, self.content_offset, caption)
        figure = nodes.figure("", nodes.raw("", element, format="html"), widget=name)
        figure += nodes.caption("", "", *caption[0].children)
        figure += nodes.legend("", *caption[1:]) if len(caption) > 1 else []
        self.set_source_info(figure)
        if "label" in self.options:
            self.options["name"] = self.options["label"]
            self.add_name(figure)
        return [figure]


def setup(app: Sphinx) -> None:
    app.add_directive("widget", WidgetDirective)
    app.connect("html-page-context", _add_scripts)


def _add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """A page loads only the widgets that it shows."""
    figures = doctree.findall(nodes.figure) if doctree else ()
    shown = [WIDGETS[figure["widget"]] for figure in figures if "widget" in figure]
    if not shown:
        return
    folder = Path(app.outdir, "_static", "widgets")
    folder.mkdir(parents=True, exist_ok=True)
    colors = "".join(f"--{name.lower()}: {getattr(palette, name)}; " for name in COLORS)
    (folder / "palette.css").write_text(f":root {{ {colors}}}\n")
    app.add_css_file("widgets/palette.css")
    app.add_css_file("widgets/widgets.css")
    app.add_js_file("widgets/parts.js", loading_method="defer")
    for script, data in {widget.script: widget.data for widget in shown}.items():
        values = json.dumps(data(), separators=(",", ":"))
        (folder / f"{script}.data.js").write_text(f"wv.data.{script} = {values};\n")
        app.add_js_file(f"widgets/{script}.data.js", loading_method="defer")
        app.add_js_file(f"widgets/{script}.js", loading_method="defer")
