"""What students upload, made for the tests. All of it is for assignment a1."""

import base64
import functools
import io
import json
import tempfile
import zipfile
from pathlib import Path

from wordvec.checks.tasks import load_assignment
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import (
    notebook_text,
    read_source,
    released_notebook,
)
from wordvec_autograder.course.release.stubs import stub_source
from wordvec_autograder.submissions.answers import answer_id
from wordvec_autograder.submissions.reading import read_folder

A = "a1"
MODULE, NOTEBOOK = module_file(A), f"{A}.ipynb"
HOME = f"src/wordvec/exercises/{MODULE}"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PNG_BASE64 = base64.b64encode(PNG).decode()
PNG_ADDRESS = f"data:image/png;base64,{PNG_BASE64}"


@functools.cache
def source():
    return read_source(Course.find().source_notebook(A), load_assignment(A))


@functools.cache
def _released():
    return notebook_text(released_notebook(source()))


def questions():
    return {answer_id(c): c.metadata.nbgrader.points for c in source().cells if answer_id(c)}


def solution(tag=""):
    """The reference, told apart from other copies by a last line."""
    return Course.find().reference(A).read_bytes() + f"# {tag}\n".encode()


def notebook(answer="An answer.", change=None):
    """The released notebook with every question answered so; `change` may edit its cells."""
    data = json.loads(_released())
    for cell in filter(answer_id, data["cells"]):
        cell["source"] = answer
    if change:
        change(data["cells"])
    return json.dumps(data, indent=1, ensure_ascii=False).encode()


def zipped(files, date=(2027, 1, 1, 0, 0, 0)):
    """A zip's bytes, from names (or ZipInfo) and contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, date)
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pack(tag="", **options):
    return zipped({MODULE: solution(tag), NOTEBOOK: notebook(f"Answer {tag}")}, **options)


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def stubs():
    return stub_source(Course.find().reference(A))


def answers(text):
    return dict.fromkeys(questions(), text)


def read(files, assignment=A):
    """The Work in a folder of these files."""
    with tempfile.TemporaryDirectory() as folder:
        work = read_folder(lay_out(Path(folder), files), assignment)
    assert (work.module is None) == (work.problem is not None) == bool(work.reason)
    return work
