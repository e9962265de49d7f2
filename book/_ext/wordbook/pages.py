"""Read each page as a notebook whose cells have been run, with captioned cells as figures."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from myst_nb.core.read import read_myst_markdown_notebook
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, from_dict
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging

from wordbook.execution import PageError, execute, is_fresh, last_outputs
from wordvec.corpus.loading import fill_cache
from wordvec.errors import WordvecError

logger = logging.getLogger(__name__)
COLOR_CODES = re.compile(r"\x1b\[[0-9;]*m")
MOST_KERNELS = 4


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _register_reader, priority=100)
    app.connect("builder-inited", _fetch_data)
    app.connect("env-get-outdated", _every_page)
    app.connect("env-before-read-docs", _execute_stale_pages)


def read_page(text: str) -> NotebookNode:
    """A page as a notebook, with the outputs that the cache holds for it."""
    notebook = read_myst_markdown_notebook(text, add_source_map=True)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    cells = code_cells(notebook)
    for cell, outputs in zip(cells, last_outputs(cells), strict=False):
        cell.outputs = _shown_once(outputs)
        if "caption" in cell.metadata:
            _make_figure(cell)
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _shown_once(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """pyplot shows a figure at the end of its cell even when the cell has returned it."""
    shown = [output.data for output in outputs if output.output_type == "display_data"]
    return [
        output
        for output in outputs
        if output.output_type != "execute_result"
        or not any("image/png" in data and "image/png" in output.data for data in shown)
    ]


def _make_figure(cell: NotebookNode) -> None:
    options = cell.metadata
    options.mystnb = from_dict(
        {
            "figure": {"caption": options.caption, "name": options.get("label")},
            "image": {"alt": " ".join(options.get("alt", "").split())},
        }
    )
    # The value of a last line such as `plt.plot(...)` is no part of the picture.
    cell.outputs = [
        output for output in cell.outputs if set(output.get("data", ())) != {"text/plain"}
    ]


def _register_reader(app: Sphinx, config: Config) -> None:
    config.nb_custom_formats = {".md": [f"{__name__}.{read_page.__name__}", {}]}


def _fetch_data(app: Sphinx) -> None:
    """Before any cell runs, or the first to need the data would have the progress as its output."""
    try:
        fill_cache()
    except WordvecError as error:
        raise ExtensionError(str(error)) from None


def _every_page(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
    """Sphinx warns only of pages that it reads, so a second build would pass what failed."""
    return env.found_docs


def _execute_stale_pages(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    def refresh(page: str) -> str | None:
        text = Path(env.doc2path(page)).read_text()
        cells = code_cells(read_myst_markdown_notebook(text))
        if cells and not is_fresh(cells):
            logger.info("running the cells of %s", page)
            try:
                execute(cells)
            except (
                CellExecutionError,
                CellTimeoutError,
                DeadKernelError,
                PageError,
                SyntaxError,
            ) as error:
                return COLOR_CODES.sub("", str(error))
        return None

    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MOST_KERNELS)) as pool:
        for page, failure in zip(pages, pool.map(refresh, pages), strict=True):
            if failure:
                logger.error("%s", failure, location=page)
