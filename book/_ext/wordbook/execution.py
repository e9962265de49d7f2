"""Run a page's cells as a student would, and keep the outputs until what they used changes."""

import ast
import hashlib
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient
from nbformat import NotebookNode, from_dict, v4

from wordbook.paths import BOOK, EXECUTED, INSTRUCTOR_ONLY, ROOT
from wordbook.pictures import trim_pictures
from wordvec.files import atomic_write
from wordvec.workspace import EXERCISES

LIBRARIES = ("matplotlib", "numpy", "scipy", "torch")
STUDENTS_HAVE = {*sys.stdlib_module_names, *LIBRARIES, "IPython", "mpl_toolkits", "wordvec"}
IN_KERNEL = Path(__file__).with_name("in_kernel.py")
RUNNER = (IN_KERNEL, Path(__file__), Path(__file__).with_name("pictures.py"))
MARKER = "\n# removed"
CELL_SECONDS = 600


class PageError(Exception):
    """A page's code does something that would not work, or is not allowed, for a student."""


def is_removed(cell: NotebookNode) -> bool:
    return bool({"remove-input", "remove-cell"} & set(cell.metadata.get("tags", ())))


def is_fresh(cells: list[NotebookNode]) -> bool:
    """Whether these cells have been run, and no project file that they used has changed since."""
    entry = _cache_entry(cells)
    return entry.is_file() and all(
        _digest(ROOT / name) == digest
        for name, digest in json.loads(entry.read_bytes())["files"].items()
    )


def last_outputs(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """Each cell's outputs from the last run that succeeded; none if there has been no such run."""
    entry = _cache_entry(cells)
    return from_dict(json.loads(entry.read_bytes())["outputs"]) if entry.is_file() else []


def _cache_entry(cells: list[NotebookNode]) -> Path:
    code = [(cell.source, cell.metadata.get("tags")) for cell in cells]
    key = json.dumps([code, sys.version, [version(name) for name in LIBRARIES]])
    return EXECUTED / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def execute(cells: list[NotebookNode]) -> None:
    """Run the code cells in a new kernel, in an empty workspace, and cache their outputs."""
    for cell in cells:
        if not is_removed(cell) and (lacking := _imports(cell.source) - STUDENTS_HAVE):
            raise PageError(f"A visible cell imports {min(lacking)}, which students lack.")

    with TemporaryDirectory() as scratch:
        workspace, report = Path(scratch, "workspace"), Path(scratch, "files.json")
        (workspace / EXERCISES).mkdir(parents=True)
        start = (
            f"__import__('runpy').run_path({str(IN_KERNEL)!r})"
            f"['start']({str(BOOK)!r}, {MARKER!r}, {str(report)!r})"
        )
        copies = [
            v4.new_code_cell(cell.source + MARKER * is_removed(cell), metadata=cell.metadata)
            for cell in cells
        ]
        notebook = v4.new_notebook(cells=[v4.new_code_cell(start), *copies])
        # Pages run side by side, and one thread also keeps their sums the same on every run.
        environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=CELL_SECONDS,
            startup_timeout=CELL_SECONDS,
            extra_arguments=["--log-level=ERROR"],
        )
        client.execute(cwd=str(workspace), env=environment)
        used = [workspace / name for name in json.loads(report.read_text())]

    for cell in notebook.cells:
        trim_pictures(cell.outputs)
    run: dict[str, Any] = {
        "files": _project_files([*used, *RUNNER]),
        "outputs": [cell.outputs for cell in notebook.cells[1:]],
    }
    atomic_write(_cache_entry(cells), json.dumps(run).encode())


def _imports(source: str) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(TransformerManager().transform_cell(source))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or ".")
    return {name.partition(".")[0] for name in names}


def _project_files(used: list[Path]) -> dict[str, str | None]:
    """The digest of each of the repository's own files among those used."""
    files = {}
    for path in (path.resolve() for path in used):
        if any(map(path.is_relative_to, INSTRUCTOR_ONLY)):
            raise PageError(f"A cell reads {path.relative_to(ROOT)}, which is for instructors.")
        ours = path.is_relative_to(ROOT) and not path.is_relative_to(Path(sys.prefix).resolve())
        if ours and "__pycache__" not in path.parts:
            files[path.relative_to(ROOT).as_posix()] = _digest(path)
    return files


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
