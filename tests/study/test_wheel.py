"""The student's wheel holds no solution, and works with nothing of the instructor's."""

import os
import re
import subprocess
import sys
import zipfile

import pytest

from wordvec.workspace import EXERCISES, MODULES, module_file, notebook_file

REFUSE_IMPORTS = """
import sys
sys.modules.update(dict.fromkeys(["torch", "nbgrader", "jupyter_book", "wordvec_autograder"]))
"""


@pytest.fixture(scope="module")
def installed(repo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=repo, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_it_holds_no_solution(installed, reference):
    files = [path for path in installed.rglob("*") if path.is_file()]
    text = "".join("".join(path.read_text(errors="replace").split()) for path in files)
    sources = "".join(path.read_text() for path in reference.glob("a?_*.py"))
    bodies = re.findall(r"BEGIN SOLUTION(.*?)### END SOLUTION", sources, re.DOTALL)
    assert len(bodies) > 40
    assert not [body for body in ["BEGIN SOLUTION", *bodies] if "".join(body.split()) in text]


def test_a_student_needs_nothing_else(installed, reference, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(REFUSE_IMPORTS)
    env = os.environ | {"PYTHONPATH": f"{installed}{os.pathsep}{tmp_path}"}

    def python(*words):
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert python("-c", "import wordvec; print(wordvec.__file__)").startswith(str(installed))
    python("-m", "wordvec", "init", ".")
    assert all((tmp_path / notebook_file(name)).is_file() for name in MODULES)
    for name in map(module_file, ("a1", "a6")):
        (tmp_path / EXERCISES / name).write_bytes((reference / name).read_bytes())
    (tmp_path / "text.txt").write_text("the cat sat on the mat and the dog ate the bone\n" * 50)
    python("-m", "wordvec", "check", "a1")
    python("-m", "wordvec", "train", "text.txt", "-o", "vectors.txt", "--workers", "1")
    python("-m", "wordvec", "pack", "a1")
    assert {"vectors.txt", "a1.zip"} <= {path.name for path in tmp_path.iterdir()}
