"""Each page that has code, as a notebook to download.

JupyterLab knows nothing of MyST, so the prose is made from the finished HTML, where every
reference has its number. Only the visible cells become code.
"""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag
from nbformat import NotebookNode, v4
from sphinx.application import Sphinx

from wordbook.execution import is_removed
from wordbook.pages import code_cells, read_page
from wordbook.plain_markdown import folded, to_markdown

FOLDER = "notebooks"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
PREFACE = (
    "*From {title}. To run this notebook, install `wordvec` with its `book` extra, as the "
    "book's page “How to work” shows. You need not have done any assignment.*"
)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _add_link)
    app.connect("build-finished", _write_notebooks)


def _address(page: str) -> str:
    return f"{FOLDER}/{Path(page).name}.ipynb"


def _add_link(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if 'class="cell_input' in context.get("body", ""):
        address = context["pathto"](_address(page), True)
        manual = context["pathto"]("book/how_to_work") + "#the-chapters-notebooks"
        links = (
            f'<p class="as-notebook"><a download href="{address}">Download as a notebook</a>'
            f' · <a href="{manual}">How to run it</a></p>'
        )
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{links}", 1)


def _write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    Path(app.outdir, FOLDER).mkdir(exist_ok=True)
    for page in app.env.found_docs:
        file = Path(app.outdir, f"{page}.html")
        if 'class="as-notebook"' in (html := file.read_text()):
            source = read_page(Path(app.env.doc2path(page)).read_text())
            preface = PREFACE.format(title=app.config.html_title)
            notebook = _notebook(html, code_cells(source), file.parent, preface)
            nbformat.write(notebook, Path(app.outdir, _address(page)))


def _notebook(html: str, code: list[NotebookNode], folder: Path, preface: str) -> NotebookNode:
    (article,) = BeautifulSoup(html, "html.parser").select("article.bd-article")
    for furniture in article.select(".headerlink, .as-notebook, .toctree-wrapper"):
        furniture.decompose()
    cited = sorted({str(link["title"]) for link in article.select(".bibtex-citation a[title]")})
    visible = (cell for cell in code if not is_removed(cell))

    cells = [v4.new_markdown_cell(preface), *_cells(article, visible, folder, None)]
    if cited:
        cells.append(v4.new_markdown_cell("\n- ".join(["## References\n", *cited])))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return v4.new_notebook(cells=cells, metadata=METADATA)


def _cells(
    parent: Tag, visible: Iterator[NotebookNode], folder: Path, fold: str | None
) -> Iterator[NotebookNode]:
    """A cell for each section's prose and each visible cell. `fold` titles a closed drop-down."""
    prose: list[PageElement] = []
    for child in list(parent.children):
        if not isinstance(child, Tag) or not child.select_one("h1, h2, h3, .cell_input"):
            prose.append(child)
            continue
        yield from _prose(prose, folder, fold)
        if "cell" in child.get_attribute_list("class"):
            yield _code(next(visible), hidden=fold is not None)
            prose = [*child.select("figcaption")]
        else:
            prose = []
            is_dropdown = "dropdown" in child.get_attribute_list("class")
            title = child.select(".admonition-title")[0].extract() if is_dropdown else None
            yield from _cells(child, visible, folder, title.get_text() if title else fold)
    yield from _prose(prose, folder, fold)


def _prose(elements: list[PageElement], folder: Path, fold: str | None) -> Iterator[NotebookNode]:
    soup = BeautifulSoup("", "html.parser")
    soup.extend(elements)
    attachments = {}
    for image in soup.select("img"):
        file = folder / str(image["src"])
        attachments[file.name] = {"image/png": base64.b64encode(file.read_bytes()).decode()}
        image["src"] = f"attachment:{file.name}"
    if text := to_markdown(soup):
        cell = v4.new_markdown_cell(folded(fold, text) if fold else text)
        if attachments:
            cell.attachments = attachments
        yield cell


def _code(cell: NotebookNode, hidden: bool) -> NotebookNode:
    """A solution's code cannot go inside a drop-down, so it starts collapsed."""
    metadata: dict[str, Any] = {}
    if hidden:
        metadata = {"collapsed": True, "jupyter": {"source_hidden": True, "outputs_hidden": True}}
    if "raises-exception" in cell.metadata.get("tags", ()):
        metadata["tags"] = ["raises-exception"]
    outputs = [
        nbformat.from_dict(
            output | {"execution_count": None} if "execution_count" in output else output
        )
        for output in cell.outputs
    ]
    return v4.new_code_cell(cell.source, outputs=outputs, metadata=metadata)
