"""Find the files, other than the notebook, that may hold a student's written answers."""

import json
import re
from itertools import takewhile

from wordvec_autograder.submissions.faults import Unusable
from wordvec_autograder.submissions.file_choice import shared_folders
from wordvec_autograder.submissions.modules import is_python
from wordvec_autograder.submissions.notebooks import is_notebook
from wordvec_autograder.submissions.pictures import (
    MAX_ANSWER,
    MAX_DOCUMENT,
    MAX_KEPT,
    Pictures,
    raster_type,
)
from wordvec_autograder.submissions.released import assignments_named
from wordvec_autograder.submissions.remarks import Remarks
from wordvec_autograder.submissions.uploads import MB, File, printable

MAX_DOCUMENTS = 50
MAX_PLAIN_TEXT = 200_000
"""A longer .txt is a corpus: all of an assignment's answers come to far less."""

_MAX_AS_CODE, _SHORTEST_ANSWER = 5, 40
_ANSWERS = re.compile(r"written|answer|report|response|question|theory|答", re.I)
_TEXT = {".md", ".markdown", ".txt", ".tex", ".typ", ".rst", ".html", ".htm"}
_OFFICE = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".wps", ".pptx", ".odp"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".heic", ".tif", ".tiff", ".svg"}
_CLUTTER_NAME = re.compile(
    r"(licen[cs]e|copying|changelog|requirements)([-_.].*)?|timestamp\.txt|submission_secret\.txt"
    r"|(.*[-_])?(corpus|text8|vocab|vocabulary|stopwords|questions-words|simlex999)([-_].*)?\.txt"
    r"|.*\.(txt|vec|bin|npz)\.png"  # as `wordvec` names its plot of a file of vectors
)
_CLUTTER_FOLDERS = {"corrections", "feedback", "corpus", "corpora"}
_CHECKOUT_FOLDERS = ("book", "docs", "solutions", "autograder", "tests", "benchmarks")
_EDITION_README = "# Word Vectors from Scratch"
_VECTORS = re.compile(r"(\d+ \d+\r?\n)\S+( -?\d+\.\d\S*){2}|\S+( -?\d+\.\d\S*){8}")


def read_documents(
    files: list[File], home: File | None, assignment: str, others: set[str], pictures: Pictures
) -> dict[File, bytes]:
    """The documents that are not already shown in an answer, in the room that those leave.

    `home` is the module or the notebook, and `others` the other assignments in the upload.
    """
    remarks, room = pictures.remarks, MAX_KEPT - pictures.size
    given, shown = _given_folders(files), set(pictures.used)
    candidates = [
        file
        for file in files
        if file not in shown
        and _is_document(file)
        and not _is_clutter(file, home, given)
        and not _is_for_another(file, home, assignment, others)
    ]
    found: dict[File, bytes] = {}
    # When room runs out, a report matters more than a folder of plots.
    for file in sorted(candidates, key=lambda file: file.suffix in _PICTURES):
        if file.size <= MAX_DOCUMENT and (file.size > room or len(found) == MAX_DOCUMENTS):
            limits = f"{MAX_KEPT // MB} MB and {MAX_DOCUMENTS} files"
            remarks.not_read(file, f"is past the limit on a student's documents, {limits}")
            continue
        try:
            data = remarks.read(file, MAX_DOCUMENT)
        except Unusable:
            remarks.not_read(file, "is compressed in a way that is not read")
            continue
        if data and not _is_blank(file, data) and data not in found.values():
            found[file], room = data, room - len(data)
    return found


def written_as_code(files: list[File], code: list[File], remarks: Remarks) -> dict[File, bytes]:
    """Python files, other than `code`, that are named as answers are."""
    named = [f for f in files if is_python(f) and f not in code and _ANSWERS.search(f.name)]
    read = {file: remarks.read(file, MAX_PLAIN_TEXT) for file in named[:_MAX_AS_CODE]}
    return {file: data for file, data in read.items() if data}


def closing_comments(module: bytes) -> str:
    """The comments below a module's last line of code, if they are long enough to be answers."""
    lines = reversed(module[-MAX_ANSWER:].decode(errors="replace").splitlines())
    comments = list(takewhile(lambda line: line.startswith("#") or not line.strip(), lines))
    text = printable("\n".join(line.lstrip("# ") for line in reversed(comments)).strip())
    return f"At the end of the module:\n\n{text}" if len(text) > _SHORTEST_ANSWER else ""


def _is_document(file: File) -> bool:
    by_content = file.head.startswith(b"%PDF-") or raster_type(file.head)
    if by_content or file.suffix in _OFFICE or file.suffix in _PICTURES:
        return True
    is_office = file.head.startswith(b"PK") and re.search(rb"Content_Types|mimetype", file.head)
    return bool(is_office) or (file.suffix in _TEXT and not (is_python(file) or is_notebook(file)))


def _given_folders(files: list[File]) -> set[tuple[str, ...]]:
    """The folders that hold the course's own code, documentation or book."""
    folders: set[tuple[str, ...]] = set()
    for file in files:
        if file.path[-3:] == ("src", "wordvec", "__init__.py"):
            folders.add(file.path[:-1])
        elif file.name == "_toc.yml":
            folders.update((*file.path[:-1], name) for name in _CHECKOUT_FOLDERS)
        elif file.name == "searchindex.js" and len(file.path) > 2:
            folders.add(file.path[:-1])
    return folders


def _own_names(file: File, home: File | None) -> tuple[str, ...]:
    """Its path without the folders that it shares with the work, which may be called anything."""
    return file.path[max(1, shared_folders(file, home)) :]


def _is_clutter(file: File, home: File | None, given: set[tuple[str, ...]]) -> bool:
    name, folders, text = file.name.lower(), _own_names(file, home)[:-1], _text(file.head)
    in_given = any(file.path[:end] in given for end in range(1, len(file.path)))
    is_data = file.size > MAX_PLAIN_TEXT or "data" in folders or _VECTORS.match(text)
    return bool(
        _CLUTTER_NAME.fullmatch(name)
        or _CLUTTER_FOLDERS.intersection(folders)
        or (in_given and file.path[-2] != "exercises")
        or (name == "readme.md" and text.startswith(_EDITION_README))
        or (file.suffix == ".txt" and is_data)
    )


def _is_for_another(file: File, home: File | None, assignment: str, others: set[str]) -> bool:
    """By the innermost name that mentions one. Where there is no a2, `a2.png` may be answer 2."""
    mentions = map(assignments_named, reversed(_own_names(file, home)))
    named = next(filter(None, mentions), {assignment})
    return assignment not in named and not named.isdisjoint(others)


def _is_blank(file: File, data: bytes) -> bool:
    """An LMS writes a page for its text box even when nothing was typed there."""
    if file.suffix not in _TEXT or len(data) > 2_000:
        return False
    text = _text(data)
    if file.suffix in (".html", ".htm"):
        text = re.sub(r"(?is)<head>.*?</head>|<(?!img)[^<>]*>|&nbsp;", "", text)
    return not text.strip()


def _text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")
