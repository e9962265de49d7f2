"""The feedback page as a file of another type, for an LMS that chooses the file's name itself."""

import io
import json
import zipfile
from pathlib import PurePosixPath

from bs4 import BeautifulSoup

_BLOCKS = ("h1", "h2", "h3", "p", "div", "section", "dt", "pre", "li", "tr")
_MATHS = {"msup": "^", "msub": "_", "mfrac": "/"}


def as_file_named(name: str, page: str) -> bytes:
    """What opens as its extension says: a zip that holds the page, a notebook, or comments."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".html":
        return page.encode()
    if suffix == ".py":
        return "".join(f"# {line}".rstrip() + "\n" for line in _as_text(page)).encode()
    if suffix == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": "\n".join(_as_text(page))}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook, ensure_ascii=False, indent=1).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", page)
    return buffer.getvalue()


def _as_text(page: str) -> list[str]:
    main = BeautifulSoup(page, "html.parser")
    for element in main.select("head, figure, h2:has(+ figure), details"):
        element.decompose()
    for element in main.select(".head"):
        element.string = "  ".join(part.get_text() for part in element.find_all(recursive=False))
    for name, sign in _MATHS.items():
        for element in main.select(f"{name} > :nth-child(2)"):
            element.insert_before(f"{sign}(")
            element.insert_after(")")
    for element in main.find_all(_BLOCKS):
        element.insert_before("\n\0" if element.name in ("h2", "section") else "\n")
        element.insert_after(": " if element.name == "dt" else "\n")
    for element in main.select(".tile > span"):
        element.insert_after(": ")
    lines = [line.rstrip() for line in main.get_text().splitlines() if line.strip()]
    return [line.replace("\0", "") for line in lines]
