"""The one file that a student uploads."""

import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from wordvec.errors import WordvecError
from wordvec.files import replacing
from wordvec.sources import compilable, find_helpers, imports_of, parse
from wordvec.workspace import EXERCISES, exercise_path, notebook_file

_PLACEHOLDER = "YOUR ANSWER HERE"
PICTURE_LINK = re.compile(
    r"!\[(?P<alt>[^\[\]\n]{0,200}+)\]\((?P<link>(?:[^()\n]++|\([^()\n]*+\)){1,9}+)\)"
    r"""|<img\s[^<>]{0,200}?src=["'](?P<src>[^"'<>]++)["'][^<>]{0,200}+>"""
)
"""A picture in Markdown, written in either of the ways that Jupyter shows."""
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")


def picture_address(link: re.Match[str]) -> str:
    """Where a match of `PICTURE_LINK` points, without its title."""
    return (link["link"] or link["src"]).partition(' "')[0].strip().strip("<>")


def unanswered(workspace: Path, assignment: str) -> list[int]:
    """The numbers of the written questions whose answer is as it was handed out, or empty."""
    notebook = workspace / notebook_file(assignment)
    try:
        answers = [
            "".join(cell["source"]).replace(_PLACEHOLDER, "").strip()
            for cell in json.loads(notebook.read_bytes())["cells"]
            if cell["metadata"].get("nbgrader", {}).get("solution")
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise WordvecError(
            f"{notebook} is damaged, so your written answers cannot be read ({error}). Your code "
            "is packed. In JupyterLab use File > Revert Notebook to Checkpoint, then pack again."
        ) from error
    return [number for number, answer in enumerate(answers, 1) if not answer]


def pack(workspace: Path, assignment: str) -> Path:
    """Write `aN.zip` at the top of the workspace, holding the module and the notebook.

    The student's own files that the module imports, and pictures that the notebook shows, go too.
    """
    module = exercise_path(assignment, workspace / EXERCISES)
    notebook = workspace / notebook_file(assignment)
    if not notebook.is_file():
        raise WordvecError(f"{notebook} is missing. Put it back, or run `wordvec init .`.")
    files = files_to_hand_in(workspace, module, notebook)
    target = workspace / f"{assignment}.zip"
    with (
        replacing(target) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, file in files.items():
            archive.write(file, name)
    return target


def files_to_hand_in(workspace: Path, module: Path, notebook: Path) -> dict[str, Path]:
    """These two, the files that the module imports and the notebook's pictures, by name."""
    files = {module.name: module, notebook.name: notebook}
    files |= _helpers(module, [module.parent, notebook.parent, workspace])
    return files | _pictures(notebook, workspace)


def _helpers(module: Path, folders: list[Path]) -> dict[str, Path]:
    paths: dict[str, Path] = {}

    def read(name: str) -> bytes | None:
        for folder in folders:
            if (folder / name).is_file():
                paths[name] = folder / name
                return paths[name].read_bytes()
        return None

    find_helpers(module.name, imports_of(parse(compilable(module.read_bytes()))), read)
    return paths


def _pictures(notebook: Path, workspace: Path) -> dict[str, Path]:
    """The workspace's pictures that the notebook shows, by their names in the pack."""
    paths, home = {}, notebook.parent.resolve()
    with suppress(KeyError, TypeError, ValueError):  # `unanswered` reports a damaged notebook
        for cell in json.loads(notebook.read_bytes())["cells"]:
            for link in PICTURE_LINK.finditer("".join(cell["source"])):
                address = unquote(picture_address(link))
                if address.lower().endswith(_PICTURE_SUFFIXES):
                    path = (home / address).resolve()
                    if path.is_relative_to(workspace.resolve()) and path.is_file():
                        below = path.is_relative_to(home)
                        paths[path.relative_to(home).as_posix() if below else path.name] = path
    return paths
