"""A module that imports the student's other files, under the grader and under `wordvec check`."""

import sys
from contextlib import closing
from pathlib import Path

import pytest

from wordvec.checks.calls import Server
from wordvec.checks.tasks import load_assignment
from wordvec_autograder.grading import pools
from wordvec_autograder.grading.confinement.launchers import Launcher
from wordvec_autograder.grading.processes import Job
from wordvec_autograder.grading.versions import checks_digest

CALL = {"function": "f", "args": (), "device": "cpu", "count_lines": True}
SEVEN = "def f():\n    return 7\n"
IMPORTS = [
    "import {0}; f = {0}.f",
    "from {0} import f",
    "from .{0} import f",
    "from . import {0}; f = {0}.f",
    "from wordvec.exercises import {0}; f = {0}.f",
    "from wordvec.exercises.{0} import f",
    "import wordvec.exercises.{0}; f = wordvec.exercises.{0}.f",
]


@pytest.fixture(params=["grader", "local"])
def ask(request, tmp_path):
    """Calls `f` in a module with these helpers, and returns the reply."""
    if request.param == "grader":
        hold = request.getfixturevalue("hold")
        return lambda source, helpers: hold(source, helpers=helpers).ask(CALL)

    def locally(source, helpers):
        for name, text in (helpers | {"toy.py": source}).items():
            (tmp_path / name).write_text(text)
        return Server(tmp_path / "toy.py")(CALL)

    return locally


@pytest.mark.parametrize("name", ["my_helpers", "_mine"])
@pytest.mark.parametrize("form", IMPORTS)
def test_every_form_of_import_works(ask, form, name):
    assert ask(form.format(name), {f"{name}.py": SEVEN}).get("value") == 7


def test_an_earlier_assignment_can_be_a_helper(hold):
    for form in IMPORTS:
        assert (
            hold(form.format("a1_counts"), helpers={"a1_counts.py": SEVEN}).ask(CALL)["value"] == 7
        )


def test_helpers_can_import_each_other_and_each_is_loaded_once(ask):
    helpers = {"one.py": "import two", "two.py": "import one\nfrom . import one as again"}
    source = "import one, two\ndef f():\n    return one is two.one is two.again and one.two is two"
    assert ask(source, helpers)["value"] is True


def test_an_edited_helper_is_read_again(ask):
    for number in (1, 2):
        assert (
            ask("from mine import f", {"mine.py": f"def f(): return {number}"})["value"] == number
        )


def test_a_helper_hides_no_library(ask):
    names = ("numpy", "scipy", "wordvec", "matplotlib", "graphlib", "colorsys")
    helpers = {f"{name}.py": "1 / 0" for name in names}
    assert ask(f"import {', '.join(names)}\n{SEVEN}", helpers).get("value") == 7


def test_nor_does_it_when_the_module_puts_its_folder_on_the_path(hold):
    source = "import os, sys\nsys.path[:0] = [os.path.dirname(__file__), '', '.']\n"
    source += f"import colorsys, mine\n{SEVEN}"
    assert hold(source, helpers={"colorsys.py": "1 / 0", "mine.py": ""}).ask(CALL)["value"] == 7


@pytest.mark.parametrize(
    ("helper", "line"),
    [
        ("def f():\n    return 1 / 0", "line 2: return 1 / 0"),
        ("x = 1\ndef f(:", "line 2: def f(:"),
        ("[][0]", "line 1: [][0]"),
    ],
)
def test_an_error_in_a_helper_shows_its_line(ask, helper, line):
    assert ask("from mine import f", {"mine.py": helper})["line"] == f"mine.py, {line}"


def test_a_loop_in_a_helper_is_counted(ask):
    assert ask("from mine import f", {"mine.py": "def f():\n  for _ in range(99): _"})["lines"] > 99


@pytest.mark.parametrize("name", ["absent", "a1_counts"])
@pytest.mark.parametrize("form", IMPORTS)
def test_a_file_that_was_not_handed_in_is_named(hold, form, name):
    message = hold(form.format(name)).ask(CALL)["message"]
    assert message.startswith("ModuleNotFoundError") and f"{name}.py" in message
    assert "/" not in message


@pytest.mark.parametrize(
    "statement",
    [
        "from numpy import absent",
        "from wordvec import absent",
        "from mine import absent",
        "open(Path(__file__).with_name('data.txt'))",
        "open(Path(wordvec.__file__).parents[2] / 'README.md')",
        "raise ValueError(sys.path, sys.prefix, wordvec, os.getcwd())",
    ],
)
def test_no_message_holds_a_path_of_this_machine(hold, launcher, repo, statement):
    source = f"import os, sys, wordvec\nfrom pathlib import Path\n{statement}"
    message = hold(source, helpers={"mine.py": ""}).ask(CALL)["message"]
    for folder in (launcher.scratch_root, repo, Path(sys.prefix), Path(sys.base_prefix)):
        assert str(folder) not in message
    assert message.count("/") == message.count("…/")


def test_only_plain_names_are_written_and_none_replaces_the_module(hold, tmp_path):
    odd = ("../up.py", str(tmp_path / "far.py"), "toy.py", "x" * 300 + ".py", "a\0.py", "", "a.so")
    source = "import os\ndef f(): return os.listdir()"
    assert hold(source, helpers=dict.fromkeys(odd, "1 / 0")).ask(CALL)["value"] == ["toy.py"]
    assert not any(tmp_path.iterdir())


def test_helpers_do_not_count_as_written_files(hold):
    worker = hold(SEVEN, helpers={"one.py": "#" * 99, "two.py": ""}, disk_files=1, disk_bytes=50)
    with worker.time_limit(5):
        assert worker.ask(CALL)["value"] == 7


def test_helpers_work_without_confinement(hold):
    with closing(Launcher()) as plain:
        assert hold("from mine import f", plain, {"mine.py": SEVEN}).ask(CALL)["value"] == 7


def test_a_pool_grades_a_solution_that_is_all_in_a_helper(launcher, course):
    job = Job("a1", 1, checks_digest(course, "a1"), trust=False)
    helpers = {"mine.py": course.reference("a1").read_bytes(), "empty.py": b""}
    with pools.local_pool(job, 1) as pool:
        sent = [pool.submit(b"from .mine import *", files) for files in (helpers, {})]
        assert [future.result().score for future in sent] == [load_assignment("a1").points, 0]
