import ast
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec.workspace import EXERCISES, MODULES, notebook_file
from wordvec_autograder.course import SEED_VARIABLE, Course
from wordvec_autograder.course.edition import write_edition
from wordvec_autograder.course.release.checkout import (
    find_checkout,
    release_into,
    stale_files,
    student_files,
)
from wordvec_autograder.course.release.stubs import stub_source

STUB, NOTEBOOK = EXERCISES / "a1_counts.py", notebook_file("a1")
SOURCE = "solutions/notebooks/a1/a1.ipynb"


@pytest.fixture
def checkout(repo, tmp_path):
    shutil.copytree(repo / "solutions", tmp_path / "solutions")
    release_into(tmp_path, ["a1"])
    return tmp_path


def edit_cells(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def is_test(cell):
    return cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get("grade")


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


@pytest.mark.parametrize("assignment", MODULES)
def test_the_committed_files_are_up_to_date(repo, assignment):
    assert not list(stale_files(repo, [assignment])), "Run `wordvec-grade release`."


@pytest.mark.parametrize("assignment", MODULES)
def test_a_release_gives_nothing_away(course, assignment):
    stubs, notebook = student_files(course, assignment).values()
    functions = {n.name: n for n in ast.parse(stubs).body if isinstance(n, ast.FunctionDef)}
    for name, task in load_assignment(assignment).tasks.items():
        if not task.trains:
            assert f"Task {name} " in ast.unparse(functions[name].body[-1])
    cells = json.loads(course.source_notebook(assignment).read_bytes())["cells"]
    source = "\n".join("".join(cell["source"]) for cell in cells)
    released = "\n".join("".join(cell["source"]) for cell in json.loads(notebook)["cells"])
    answers = re.findall(r"BEGIN SOLUTION.*?\n(.*?)END SOLUTION", source, re.S)
    assert answers and "SOLUTION" not in stubs + released
    assert not any(max(answer.splitlines(), key=len) in released for answer in answers)


def test_only_what_is_named_and_has_changed_is_written(checkout):
    assert [path.name for path in (checkout / EXERCISES).iterdir()] == [STUB.name]
    assert release_into(checkout, ["a1"]) == []
    append(checkout / "solutions/exercises" / STUB.name, "# A correction.\n")
    assert checkout / STUB in release_into(checkout, ["a1"])
    assert (checkout / STUB).read_text().endswith("# A correction.\n")


@pytest.mark.parametrize("file", [STUB, NOTEBOOK], ids=["stub", "notebook"])
def test_work_is_never_replaced(checkout, file):
    if file == STUB:
        append(checkout / STUB, "# My first try.\n")
    else:
        edit_cells(checkout / NOTEBOOK, lambda cells: cells[-1].update(source="My answer."))
    work = (checkout / file).read_bytes()
    with pytest.raises(WordvecError, match=f"worked in {file.as_posix()}"):
        release_into(checkout, ["a1"])
    assert (checkout / file).read_bytes() == work


def test_windows_line_ends_and_running_the_notebook_are_not_work(checkout):
    (checkout / STUB).write_bytes((checkout / STUB).read_bytes().replace(b"\n", b"\r\n"))
    edit_cells(checkout / NOTEBOOK, lambda c: next(filter(is_test, c)).update(execution_count=1))
    assert release_into(checkout, ["a1"]) == [checkout / NOTEBOOK]


def test_points_come_from_the_checks(checkout, monkeypatch):
    task = next(iter(load_assignment("a1").tasks.values()))
    monkeypatch.setattr(task, "points", 77)
    release_into(checkout, ["a1"])
    for path in (NOTEBOOK, SOURCE):
        tests = filter(is_test, json.loads((checkout / path).read_bytes())["cells"])
        points = {c["metadata"]["nbgrader"]["grade_id"]: c["metadata"]["nbgrader"] for c in tests}
        assert points[task.name]["points"] == 77


def test_a_task_without_a_test_cell_is_named(checkout):
    edit_cells(checkout / SOURCE, lambda cells: cells.remove(next(filter(is_test, cells))))
    with pytest.raises(WordvecError, match=next(iter(load_assignment("a1").tasks))):
        release_into(checkout, ["a1"])


@pytest.mark.parametrize(
    "body",
    [
        "    ### BEGIN SOLUTION\n    return 1\n",
        "    return 1\n    ### END SOLUTION\n",
        "    ### BEGIN SOLUTION\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n",
        "    # begin solution\n    return 1\n    # end solution\n",
        "    return 1\n",
    ],
)
def test_marks_that_do_not_pair_up_release_nothing(tmp_path, body):
    (tmp_path / "toy.py").write_text(f"def f():\n{body}")
    with pytest.raises(WordvecError, match="do not pair up"):
        stub_source(tmp_path / "toy.py")


def test_release_needs_a_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WordvecError, match="not inside a checkout"):
        find_checkout()


def paste_pictures(cells):
    """Add cells in which all that is marked PRIVATE belongs to an answer, and PUBLIC does not."""

    def add(source, pictures=(), kind="markdown", **roles):
        marks = {"grade": False, "solution": False, "locked": False, "task": False} | roles
        marks |= {"grade_id": f"added_{len(cells)}", "schema_version": 3, "points": 1}
        cell = {"cell_type": kind, "id": f"added-{len(cells)}", "source": source, "metadata": {}}
        if roles:
            cell["metadata"] = {"nbgrader": marks, "note": "PRIVATE"}
        if kind == "code":
            printed = {"output_type": "stream", "name": "stdout", "text": "PRIVATE"}
            cell |= {"execution_count": 1, "outputs": [printed]}
        else:
            cell["attachments"] = {name: {"image/png": data} for name, data in pictures.items()}
        cells.append(cell)

    answer, both = {"grade": True, "solution": True}, {"q.png": "PUBLIC", "q": "PRIVATE"}
    question, model = "![](attachment:q.png)\n", "\n![](attachment:q)\n"
    add(model, {"q": "PRIVATE"}, **answer)
    add(f"{question}### BEGIN SOLUTION{model}### END SOLUTION", both, **answer)
    add(f"{question}=== BEGIN MARK SCHEME{model}=== END MARK SCHEME", both, task=True, locked=True)
    add('<img src="attachment:my%20q.png">', {"my q.png": "PUBLIC", "left-over.png": "PRIVATE"})
    add("print(1)", kind="code", **answer)


@pytest.mark.parametrize("route", ["release", "edition", "nbgrader"])
def test_an_answers_pictures_are_not_released_and_a_questions_are(checkout, course, route):
    edit_cells(checkout / SOURCE, paste_pictures)
    if route == "release":
        release_into(checkout, ["a1"])
        released = checkout / NOTEBOOK
    elif route == "edition":
        write_edition(Course(checkout / "solutions", course.seed_file), checkout / "out", ["a1"])
        released = checkout / "out" / NOTEBOOK
    else:
        (checkout / "nbgrader_config.py").write_text(
            "from pathlib import Path\n"
            "from wordvec_autograder.stock.config import configure\n"
            "configure(c := get_config(), Path.cwd())\n"
            "c.CourseDirectory.source_directory = 'solutions/notebooks'\n"
        )
        command = [sys.executable, "-m", "nbgrader", "generate_assignment", "a1"]
        environment = os.environ | {SEED_VARIABLE: str(course.seed_file)}
        subprocess.run(command, cwd=checkout, env=environment, check=True)
        released = checkout / "release/a1/a1.ipynb"
    assert "PRIVATE" not in released.read_text()
    assert released.read_text().count("PUBLIC") == 3
    assert (checkout / SOURCE).read_text().count("PRIVATE") == 9
