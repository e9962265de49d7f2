"""`wordvec-grade student-edition`: what is in it, and a student's use of it."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from typer.testing import CliRunner

from support.uploads import (
    MODULE,
    NOTEBOOK,
    A,
    lay_out,
    solution,
)
from wordvec.errors import WordvecError
from wordvec.workspace import EXERCISES, MODULES, module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.edition import has_all_checks, write_edition, zip_edition
from wordvec_autograder.course.edition.package import project
from wordvec_autograder.frontends.cli import app

LATER = Course.find().assignments()[-1]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition") / "whole"
    write_edition(Course.find(), folder, [])
    return folder


def run(*command, cwd, path):
    """Python with `path` ahead of the checkout, which this environment also has installed."""
    env = os.environ | {"PYTHONPATH": str(path)}
    options = {"cwd": cwd, "env": env, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, *command], **options)


def checked(folder):
    return sorted(path.name for path in folder.glob("src/wordvec/checks/a?"))


def install(source, target):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--upgrade"]
    done = run("-m", "pip", "install", *offline, "--target", target, source, cwd=None, path="")
    assert done.returncode == 0, done.stderr


def test_no_file_holds_a_solution_a_model_answer_or_a_secret(whole, repo, seed_file):
    course = Course.find()
    files = [path for path in whole.rglob("*") if path.is_file()]
    text = "\n".join(path.read_text(errors="replace") for path in files)
    for words in ("BEGIN SOLUTION", "wordvec_autograder", seed_file.read_text(), str(repo)):
        assert words not in text

    region = re.compile(r"BEGIN SOLUTION(.*?)### END SOLUTION", re.S)
    squeezed = "".join(text.split())
    for name in course.assignments():
        bodies = region.findall(course.reference(name).read_text())
        assert bodies
        assert not [body for body in bodies if "".join(body.split()) in squeezed]
        models = " ".join(region.findall(course.source_notebook(name).read_text()))
        sentences = re.findall(r"[A-Za-z,]+(?: [A-Za-z,]+){11}", models)
        assert sentences
        assert not [sentence for sentence in sentences if sentence in text]


def test_it_installs_checks_and_takes_a_correction_without_touching_work(tmp_path, repo):
    course = Course(shutil.copytree(repo / "solutions", tmp_path / "solutions"), tmp_path / "seed")
    home, site = tmp_path / "home", tmp_path / "site"
    write_edition(course, home, [A])
    assert [path.name for path in (home / EXERCISES).glob("a*.py")] == [MODULE]
    assert [path.name for path in home.glob("assignments/*/*")] == [NOTEBOOK]
    assert checked(home) == [A]

    def wordvec(*arguments):
        return run("-m", "wordvec", *arguments, cwd=home, path=site)

    install(home, site)
    where = run("-c", "import wordvec; print(wordvec.__file__)", cwd=home, path=site)
    assert where.stdout.startswith(str(site))
    assert "todo" in wordvec("check", A).stdout
    (home / EXERCISES / MODULE).write_bytes(solution("my work"))
    assert wordvec("check", A).returncode == 0

    for file in (course.reference(A), course.source_notebook(A)):
        file.write_text(file.read_text().replace(" the ", " THE CORRECTED ", 1))
    install(zip_edition(course, [A, LATER], tmp_path / "second.zip"), site)
    assert wordvec("init", ".").returncode == 0
    assert (home / EXERCISES / MODULE).read_bytes() == solution("my work")
    assert "THE CORRECTED" in (home / "corrections" / MODULE).read_text()
    assert "THE CORRECTED" in (home / "assignments" / A / NOTEBOOK).read_text()
    assert (home / EXERCISES / module_file(LATER)).is_file()
    assert "todo" in wordvec("check", LATER).stdout


def test_it_carries_the_instructors_points_and_exercise_but_not_their_own_work(tmp_path, repo):
    """Follows "Change the points" and "Add an exercise" in docs/instructors.md."""
    clone = tmp_path / "clone"
    for part in ("src", "autograder/src", "solutions", "assignments"):
        shutil.copytree(repo / part, clone / part, ignore=shutil.ignore_patterns("__pycache__"))
    manual = (repo / "docs/instructors.md").read_text()
    exercise, check = re.findall(
        r"```python\n(.*?)```", manual.partition("Add an exercise")[2], re.S
    )
    for file, code in (
        (f"solutions/exercises/{MODULE}", exercise),
        (
            f"src/wordvec/checks/{A}/__init__.py",
            check + "\nnext(iter(ASSIGNMENT.tasks.values())).points = 41",
        ),
    ):
        with (clone / file).open("a") as stream:
            stream.write(f"\n\n{code}")
    source = clone / "solutions/notebooks" / A / NOTEBOOK
    book = nbformat.read(source, 4)
    marks = {"grade": True, "locked": True, "solution": False, "schema_version": 3, "points": 0}
    metadata = {"nbgrader": marks | {"grade_id": "unit_vector"}}
    book.cells.append(nbformat.v4.new_code_cell(f'check("{A}", "unit_vector")', metadata=metadata))
    nbformat.write(book, source)
    lay_out(clone / EXERCISES, {MODULE: solution("tried out"), "notes.py": "# tried out"})

    both = os.pathsep.join(str(clone / part) for part in ("src", "autograder/src"))
    done = run("-m", "wordvec_autograder", "student-edition", "out", A, cwd=tmp_path, path=both)
    assert done.returncode == 0, done.stderr
    out = tmp_path / "out"
    assert not [path for path in out.rglob("*.py") if b"# tried out" in path.read_bytes()]
    said = run("-m", "wordvec", "check", A, cwd=out, path=out / "src").stdout
    assert re.search(r"todo +unit_vector +0/3", said)
    assert "0/41" in said
    solved = ("--task", "unit_vector", "--exercises", clone / "solutions/exercises")
    assert run("-m", "wordvec", "check", A, *solved, cwd=out, path=out / "src").returncode == 0
    lay_out(out / EXERCISES, {MODULE: "def unit_vector(vector): return vector / (vector @ vector)"})
    said = run("-m", "wordvec", "check", A, *solved[:2], cwd=out, path=out / "src").stdout
    assert "Take its root" in said


def test_a_later_assignment_is_added_and_the_zip_holds_nobodys_work(tmp_path):
    folder = tmp_path / "edition"
    write_edition(Course.find(), folder, [A])
    (folder / EXERCISES / MODULE).write_bytes(solution("tried out"))
    names, said = write_edition(Course.find(), folder, [LATER])
    assert names == checked(folder) == [A, LATER]
    assert said[(EXERCISES / MODULE).as_posix()] == "kept"
    assert (folder / EXERCISES / MODULE).read_bytes() == solution("tried out")
    with zipfile.ZipFile(zip_edition(Course.find(), names, tmp_path / "edition.zip")) as archive:
        assert b"NotImplementedError" in archive.read(f"edition/{EXERCISES.as_posix()}/{MODULE}")


def test_an_edition_for_the_exchange_has_every_check_and_keeps_them(tmp_path):
    for options in (["--all-checks"], ["--zip"]):
        command = ["student-edition", str(tmp_path / "edition"), A, *options]
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    shutil.unpack_archive(tmp_path / "edition.zip", tmp_path / "unzipped")
    assert checked(tmp_path / "edition") == checked(tmp_path / "unzipped/edition") == [*MODULES]


@pytest.mark.parametrize("recorded", [True, False], ids=["new", "earlier release"])
@pytest.mark.parametrize("all_checks", [True, False])
def test_the_choice_of_checks_outlasts_a_new_assignment(
    tmp_path, monkeypatch, all_checks, recorded
):
    write_edition(Course.find(), tmp_path, [A], all_checks)
    if not recorded:
        (tmp_path / ".wordvec/edition.json").unlink()
    before = checked(tmp_path)
    monkeypatch.setitem(MODULES, "a7", "a7_new")
    write_edition(Course.find(), tmp_path, [A])
    assert checked(tmp_path) == before
    assert has_all_checks(tmp_path) is all_checks


def test_holding_every_assignment_is_not_asking_for_all_checks(whole, tmp_path):
    assert not has_all_checks(whole)
    write_edition(Course.find(), tmp_path, [], all_checks=True)
    assert has_all_checks(tmp_path)


def test_installed_from_a_wheel_it_takes_its_needs_from_the_metadata(tmp_path):
    about = project(SimpleNamespace(__name__="wordvec", __path__=[tmp_path / "wordvec"]))
    assert "numpy>=" in str(about["dependencies"]) and "torch" not in str(about["dependencies"])
    assert "pytest>=" in str(about["optional-dependencies"]["notebooks"])


def test_a_folder_of_other_things_and_an_unknown_assignment_are_refused(tmp_path):
    with pytest.raises(WordvecError, match="no assignment 'a9'"):
        write_edition(Course.find(), tmp_path / "new", ["a9"])
    assert not (tmp_path / "new").exists()
    with pytest.raises(WordvecError, match="not a student edition"):
        write_edition(Course.find(), lay_out(tmp_path, {"README.md": "mine"}), [])
    assert (tmp_path / "README.md").read_text() == "mine"
