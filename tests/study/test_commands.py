"""`wordvec init`, `check` and `pack`, and the notebook's calls, as a student uses them."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from wordvec import handout, notebook
from wordvec.errors import WordvecError
from wordvec.workspace import EXERCISES, module_file, notebook_file

A4 = EXERCISES / module_file("a4")


def run(folder, *words, module="wordvec", typed=""):
    command = [sys.executable, "-m", module, *map(str, words)]
    done = subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True)
    assert "Traceback" not in done.stdout + done.stderr
    return done.returncode, done.stdout + done.stderr


def append(path, text):
    path.write_text(path.read_text() + text)


def test_init_can_report_as_json(tmp_path):
    def actions():
        return json.loads(run(tmp_path, "init", "--json", ".", "a4")[1])

    assert set(actions().values()) == {"created"}
    append(tmp_path / A4, "# my work\n")
    again = actions()
    assert again.pop(A4.as_posix()) == "kept"
    assert set(again.values()) == {"unchanged"}


def test_check_tells_a_newcomer_where_to_start(tmp_path):
    assert run(tmp_path, "init", "course")[0] == 0
    status, output = run(tmp_path / "course/assignments/a4", "check", "a4")
    assert status == 1
    assert "0 of " in output
    assert "Next: log_sigmoid" in output


def test_check_passes_one_task_of_right_work(solved_workspace):
    status, output = run(solved_workspace, "check", "a4", "--task", "log_sigmoid")
    assert status == 0
    assert output.count("pass  ") == 1


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["check", "a9"], "no assignment 'a9'"),
        (["check", "a4", "--task", "logsigmoid"], "Try log_sigmoid"),
        (["check", "--task", "log_sigmoid"], "Name the assignment"),
        (["check", "a4", "--exercises", "nowhere"], "not a folder"),
        (["pack", "a7"], "no assignment"),
    ],
)
def test_bad_input_gets_cause_and_remedy(workspace, words, told):
    status, output = run(workspace, *words)
    assert status == 1
    assert told in output


def test_outside_a_workspace_the_remedy_is_init(tmp_path):
    status, output = run(tmp_path, "check", "a1")
    assert status == 1
    assert "wordvec init" in output


def test_a_syntax_error_is_told_once(workspace):
    append(workspace / A4, "\ndef broken(:\n")
    status, output = run(workspace, "check", "a4")
    assert status == 1
    assert output.count("def broken(:") == 1


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("wordvec", ["check", "a4", "--task", "log_sigmoid", "--pdb"]),
        ("pytest", ["assignments", "-m", "a4", "-k", "log_sigmoid", "--pdb", "--tb=no"]),
    ],
)
def test_the_debugger_opens_in_the_students_function(workspace, module, words):
    append(workspace / A4, "\ndef log_sigmoid(x):\n    secret = 6 * 7\n    return 1 / 0\n")
    assert "4200" in run(workspace, *words, module=module, typed="p secret * 100\nq\n")[1]


def test_pytest_has_a_marker_for_each_assignment(workspace, reference):
    (workspace / A4).write_bytes((reference / A4.name).read_bytes())
    words = ["assignments", "--strict-markers", "-k", "not trained", "-m"]
    assert run(workspace, *words, "a4", module="pytest")[0] == 0
    assert run(workspace, *words, "a1", module="pytest")[0] == 1


def test_pack_holds_module_and_notebook_and_warns(workspace):
    status, output = run(workspace, "pack", "a4")
    assert status == 0
    assert "log_sigmoid earns 0" in output
    assert "has a blank answer cell" in output
    with zipfile.ZipFile(workspace / "a4.zip") as archive:
        assert archive.namelist() == [A4.name, "a4.ipynb"]
        assert archive.read(A4.name) == (workspace / A4).read_bytes()


def test_pack_of_finished_work_does_not_warn(solved_workspace):
    path = solved_workspace / notebook_file("a4")
    text = path.read_text().replace("YOUR ANSWER HERE", "Because.")
    path.write_text(text)
    status, output = run(solved_workspace, "pack", "a4")
    assert status == 0
    assert "Warning" not in output


def test_pack_with_a_damaged_notebook_still_packs_the_code(workspace):
    (workspace / notebook_file("a4")).write_text('{"cells": [')
    status, output = run(workspace, "pack", "a4")
    assert status == 1
    assert "damaged" in output
    assert A4.name in zipfile.ZipFile(workspace / "a4.zip").namelist()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes the installed package's a4 stub hold the given text."""
    real, stub = handout._installed_path, tmp_path / "stub.py"
    monkeypatch.setattr(handout, "_installed_path", lambda file: stub if file == A4 else real(file))
    return stub.write_text


def test_a_correction_replaces_an_untouched_stub(workspace, install):
    install("corrected")
    assert handout.init_workspace(workspace)[A4] == "updated"
    assert (workspace / A4).read_text() == "corrected"


@pytest.mark.parametrize("record", ["kept", "deleted", "damaged"])
def test_a_correction_goes_beside_work(workspace, install, record):
    (workspace / A4).write_text("my work")
    if record == "deleted":
        (workspace / handout.RECORD).unlink()
    elif record == "damaged":
        (workspace / handout.RECORD).write_text(json.dumps([1]))
    install("corrected")
    assert handout.init_workspace(workspace)[A4] == "corrected"
    assert (workspace / A4).read_text() == "my work"
    assert (workspace / handout.CORRECTIONS / A4.name).read_text() == "corrected"


def test_work_that_was_installed_as_the_package_is_still_work(workspace, install):
    (workspace / A4).write_text("my work")
    for installed in ("my work", "corrected"):
        install(installed)
        handout.init_workspace(workspace)
    assert (workspace / A4).read_text() == "my work"


def test_a_notebook_uses_the_module_as_last_saved(workspace, reference, monkeypatch):
    monkeypatch.chdir(workspace / notebook_file("a4").parent)
    work = notebook.module("a4")
    with pytest.raises(WordvecError, match="log_sigmoid is still to do"):
        work.log_sigmoid(np.zeros(1))
    assert not notebook.ready("a4", "log_sigmoid")
    (workspace / A4).write_bytes((reference / A4.name).read_bytes())
    assert work.log_sigmoid(np.zeros(1)) == pytest.approx(np.log(0.5))
    assert notebook.ready("a4", "log_sigmoid")
    assert notebook.check("a4", "log_sigmoid") > 0
