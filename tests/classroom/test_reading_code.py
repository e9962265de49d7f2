"""A student's module: how it was saved, whether it was worked in, and what it imports."""

import ast
import re

import pytest

from support.uploads import (
    HOME,
    MODULE,
    NOTEBOOK,
    PNG,
    PNG_ADDRESS,
    A,
    answers,
    lay_out,
    notebook,
    read,
    solution,
    stubs,
)
from wordvec.packing import pack as pack_workspace
from wordvec.workspace import notebook_file
from wordvec_autograder.course import Course
from wordvec_autograder.submissions.reading import read_folder

RAISE = 'raise NotImplementedError("Task ppmi is still to do")'
PPMI = "def ppmi(counts):\n    return counts\n"


def with_code_cell(code):
    cell = {"cell_type": "code", "metadata": {}, "source": code, "outputs": []}
    return notebook("a", lambda cells: cells.insert(3, cell))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "",
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: "# 张三\n".encode("gbk") + text.encode(),
        lambda text: re.sub(r'(?s)""".*?"""', '"""Earlier."""', text).replace("still", "yet"),
        lambda text: f'{text}\nNAME = "Ann"\nimport os\nfrom math import *\nfrom . import gone\n',
        lambda text: text.replace(RAISE, "pass  # later"),
    ],
)
def test_stubs_are_untouched_however_they_were_saved(saved):
    assert read({MODULE: saved(stubs())}).untouched


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(RAISE, "return counts"),
        lambda text: text.replace(RAISE, f"total = counts.sum()\n    {RAISE}"),
        lambda text: text.replace(RAISE, "return (counts"),
        lambda text: text + PPMI,
        lambda text: text + "ppmi = lambda counts: counts\n",
        lambda text: text + "from mine import ppmi\n",
        lambda text: "from mine import *\n",
    ],
)
def test_work_in_one_task_is_work(edit):
    work = read({MODULE: edit(stubs()), "mine.py": PPMI})
    assert (work.problem, work.untouched) == (None, False)


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [
        ("# 张三", "utf-16"),
        ("\ufeff# 张三", "utf-16-be"),
        ("# 张三", "utf-32"),
        ("# -*- coding: utf-16 -*-", "utf-16"),
        ("#!/bin/python\r\n# coding=gbk", "utf-16"),
        ("# coding: ascii\n# é", "utf-8"),
        ("# coding: ansi", "utf-8"),
    ],
)
def test_a_module_that_python_cannot_decode_becomes_utf8(first_line, encoding):
    module = read({"mine.py": f"{first_line}\n{solution().decode()}".encode(encoding)}).module
    assert module.endswith(solution())
    assert ast.dump(ast.parse(module)) == ast.dump(ast.parse(solution()))


@pytest.mark.parametrize("comment", ["# José’s".encode("cp1252"), "# 作业".encode("gbk")])
def test_stray_bytes_in_a_comment_do_no_harm(comment):
    module = read({MODULE: solution() + comment}).module
    assert ast.dump(ast.parse(module)) == ast.dump(ast.parse(solution()))


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"# coding: latin-1\r\n# \xe9\r\n"])
def test_a_module_that_python_can_decode_is_unchanged(start):
    assert read({MODULE: start + solution()}).module == start + solution()


@pytest.mark.parametrize(
    "line",
    [
        "import tools",
        "from tools import f",
        "from .tools import f",
        "from . import tools",
        "from wordvec.exercises import tools",
        "from wordvec.exercises.tools import f",
        "import wordvec.exercises.tools as t",
        "def f():\n    import tools",
    ],
)
def test_imported_files_come_with_the_module(line):
    tools = b"import deeper, a1_counts\n"
    files = {"tools.py": tools, "deeper.py": "import tools".encode("utf-16"), "unused.py": ""}
    work = read(files | {MODULE: solution() + line.encode(), "old/tools.py": "stale"})
    assert work.helpers == {"deeper.py": b"import tools", "tools.py": tools}


def test_an_earlier_assignments_module_can_be_imported():
    module = Course.find().reference("a3").read_bytes() + b"from .a1_counts import ppmi\n"
    assert read({"a3_word2vec.py": module, MODULE: solution()}, "a3").helpers == {
        MODULE: solution()
    }
    assert MODULE in read({"a3_word2vec.py": module}, "a3").reason


def test_no_helper_shadows_a_library():
    names = ["numpy", "scipy", "wordvec", "random", "sitecustomize"]
    module = solution() + "".join(f"import {n}\nfrom . import {n}\n" for n in names).encode()
    assert read({MODULE: module} | {f"{name}.py": "" for name in names}).helpers == {}


@pytest.mark.parametrize("line", [b"from .helpers import f", b"import helpers"])
def test_a_missing_file_of_the_students_own_is_named(line):
    work = read({MODULE: solution() + line})
    assert (work.problem, work.modules) == ("no-module", {MODULE: solution() + line})
    assert "helpers.py" in work.reason


@pytest.mark.parametrize(
    "line", [b"import psutil, pandas", b"try:\n  from . import x\nexcept ImportError:\n  pass"]
)
def test_a_library_or_an_optional_import_is_not_a_missing_file(line):
    assert read({MODULE: solution() + line}).problem is None


def test_a_pack_holds_the_imported_files_and_the_pictures(workspace, tmp_path):
    files = {
        HOME: solution() + b"from . import tools\n",
        "src/wordvec/exercises/tools.py": "import deeper",
        "src/wordvec/exercises/deeper.py": "",
        "src/wordvec/exercises/unused.py": "",
        notebook_file(A): notebook("![](img/one.png) ![](../../two.png) ![](../../../out.png)"),
        f"assignments/{A}/img/one.png": PNG,
        "two.png": PNG,
        "../out.png": PNG,
    }
    archive = pack_workspace(lay_out(workspace, files), A)
    work = read_folder(lay_out(tmp_path / "sent", {"a1.zip": archive.read_bytes()}), A)
    assert list(work.helpers) == ["deeper.py", "tools.py"]
    assert work.answers == answers(f"![]({PNG_ADDRESS}) ![]({PNG_ADDRESS}) ![](../../../out.png)")


@pytest.mark.parametrize("sent_stubs", [False, True])
def test_code_written_only_in_the_notebook_is_said_to_be_so(sent_stubs):
    files = {MODULE: stubs()} if sent_stubs else {}
    work = read(files | {NOTEBOOK: with_code_cell(f"%time 1\n{PPMI}")})
    assert (work.problem, work.answers) == ("no-module", answers("a"))
    assert "written in the notebook" in work.reason


def test_one_task_written_only_in_the_notebook_gets_a_note():
    module = stubs() + "def one_hot(ids, vocab_size):\n    return ids\n"
    work = read({MODULE: module, NOTEBOOK: with_code_cell(PPMI)})
    assert work.problem is None and "ppmi" in work.notes[0]
    assert read({MODULE: solution(), NOTEBOOK: with_code_cell(PPMI)}).notes == ()


def test_stubs_pasted_into_the_notebook_are_not_code():
    assert read({MODULE: stubs(), NOTEBOOK: with_code_cell(stubs())}).untouched
