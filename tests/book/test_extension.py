"""The guarantees of book/_ext, on tiny pages."""

import importlib
import os

import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.docutils import docutils_namespace, patch_docutils


@pytest.fixture
def execution(repo, tmp_path, monkeypatch):
    """The module, with `tmp_path` for the repository."""
    monkeypatch.syspath_prepend(repo / "book" / "_ext")
    module = importlib.import_module("wordbook.execution")
    monkeypatch.setattr(module, "ROOT", tmp_path)
    monkeypatch.setattr(module, "BOOK", tmp_path / "book")
    monkeypatch.setattr(module, "EXECUTED", tmp_path / "executed")
    monkeypatch.setattr(module, "INSTRUCTOR_ONLY", (tmp_path / "solutions",))
    return module


@pytest.fixture
def build(execution, tmp_path):
    """Builds a site of one page, with only the extensions named."""

    def run(markup, *extensions):
        (tmp_path / "book").mkdir()
        (tmp_path / "book" / "index.md").write_text(f"# Page\n\n{markup}\n")
        settings = {"extensions": list(extensions), "root_doc": "book/index"}
        out, doctrees = tmp_path / "_build" / "html", tmp_path / "_build" / "doctrees"
        with patch_docutils(), docutils_namespace():
            Sphinx(tmp_path, None, out, doctrees, "html", settings, status=None).build()

    return run


def removed(source):
    return new_code_cell(source, metadata={"tags": ["remove-input"]})


def test_outputs_are_kept_until_imported_code_or_data_changes(execution, tmp_path):
    code, data = tmp_path / "book" / "figures.py", tmp_path / "data.txt"
    code.parent.mkdir()
    code.write_text("size = 1")
    data.write_text("2")
    cells = [removed(f"import figures\nprint(figures.size, open({str(data)!r}).read())")]
    assert not execution.is_fresh(cells)
    execution.execute(cells)
    assert execution.last_outputs(cells)[0][0].text == "1 2\n"
    for file in (code, data):
        assert execution.is_fresh(cells)
        before = file.read_text()
        file.write_text(before + "0")
        assert not execution.is_fresh(cells)
        file.write_text(before)


def test_a_visible_cell_cannot_lean_on_a_removed_one(execution):
    cells = [
        new_code_cell("x = 1"),
        removed("x, y = x + 1, 5"),
        new_code_cell("assert x == 1"),
        removed("assert (x, y) == (2, 5)"),
        new_code_cell("x = 7"),
        removed("assert x == 7"),
        new_code_cell("y"),
    ]
    with pytest.raises(CellExecutionError, match="'y' is not defined"):
        execution.execute(cells)
    assert not execution.is_fresh(cells)


@pytest.mark.parametrize("source", ["from figures import words", "import wordvec_autograder.run"])
def test_a_visible_cell_imports_only_what_students_have(execution, source):
    with pytest.raises(execution.PageError, match="students lack"):
        execution.execute([new_code_cell(source)])


def test_no_cell_may_read_a_solution(execution, tmp_path):
    answer = tmp_path / "solutions" / "a1.py"
    answer.parent.mkdir()
    answer.write_text("42")
    with pytest.raises(execution.PageError, match="for instructors"):
        execution.execute([removed(f"print(open({str(answer)!r}).read())")])


@pytest.mark.parametrize(
    "markup",
    [
        "[the answer](../solutions/a1.py)",
        "{download}`../solutions/a1.py`",
        "```{literalinclude} ../solutions/a1.py\n```",
        "```{include} ../solutions/a1.py\n```",
    ],
)
def test_no_page_may_publish_a_file_from_outside_the_book(build, tmp_path, markup):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "a1.py").write_text("x = 42")
    with pytest.raises(ExtensionError, match=r"would publish solutions.a1\.py"):
        build(markup, "myst_parser", "wordbook.secrecy")
    assert not list((tmp_path / "_build").rglob("a1.py"))


def test_the_data_is_fetched_before_any_cell_runs(build, execution, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDVEC_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    with pytest.raises(ExtensionError, match="wordvec fetch"):
        build("```{code-cell}\n1 + 1\n```", "myst_nb", "wordbook.pages")
    assert not execution.EXECUTED.exists()


def test_a_build_without_mathjax_says_how_to_get_it(build, tmp_path, monkeypatch):
    monkeypatch.setattr("wordbook.mathjax.NODE_MODULES", tmp_path / "node_modules")
    with pytest.raises(ExtensionError, match="Run `npm ci`"):
        build("$x$", "myst_parser", "wordbook.mathjax")


def test_the_site_keeps_only_what_it_needs_of_mathjax(build, tmp_path):
    copy = tmp_path / "_build" / "html" / "_static" / "mathjax"
    copy.mkdir(parents=True)
    (copy / "older-release.js").touch()
    build("$x$", "myst_parser", "wordbook.mathjax")
    assert (copy / "LICENSE").is_file() and not (copy / "older-release.js").exists()
    assert sum(file.stat().st_size for file in copy.rglob("*.*")) < 5e6
