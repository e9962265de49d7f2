"""The bundle, laid out as Gradescope lays it out, and its `run_autograder`."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

from support.uploads import (
    MODULE,
    A,
    lay_out,
)
from wordvec.checks.tasks import load_assignment
from wordvec.corpus import cache_folder
from wordvec.corpus.loading import fill_cache
from wordvec.errors import WordvecError
from wordvec.workspace import MODULES, module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.samples import sample_modules
from wordvec_autograder.frontends.gradescope.bundle import write_bundle
from wordvec_autograder.frontends.gradescope.memory import (
    DEFAULT_CONTAINER_BYTES,
    container_limits,
    container_memory,
)
from wordvec_autograder.grading.grader import Grader

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture(scope="module")
def root(tmp_path_factory, seed_file):
    """In place of setup.sh's downloads, an environment that borrows this one's libraries."""
    root = tmp_path_factory.mktemp("autograder")
    write_bundle(Course.find(), A, root / "bundle.zip", trust=False)
    source = root / "source"
    with zipfile.ZipFile(root / "bundle.zip") as archive:
        archive.extractall(source)
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(source / "run_autograder", root)).chmod(mode)
    venv.create(source / "venv", symlinks=True)
    paths = (source / "given", source / "grader", sysconfig.get_path("purelib"))
    [site] = source.glob("venv/lib/*/site-packages")
    (site / "wordvec.pth").write_text("".join(f"{path}\n" for path in paths))
    fill_cache()
    shutil.copytree(
        cache_folder(), source / "cache", ignore=shutil.ignore_patterns("text8.zip", ".*")
    )
    return root


def submit(root, files, **environment):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
    lay_out(root / "submission", files)
    environment["PATH"] = os.environ["PATH"]
    done = subprocess.run(root / "run_autograder", env=environment, cwd=root)
    results = root / "results/results.json"
    return done.returncode, json.loads(results.read_bytes()) if results.exists() else None


def test_the_bundle_is_private_and_holds_one_solution(root):
    assert (root / "bundle.zip").stat().st_mode & 0o077 == 0
    assert [p.name for p in root.glob("source/grader/*/solutions/exercises/*")] == [MODULE]
    assert (
        "uv venv --python {}.{} ".format(*sys.version_info)
        in (root / "source/setup.sh").read_text()
    )
    assert subprocess.run(["bash", "-n", root / "source/setup.sh"]).returncode == 0


def test_it_asks_for_all_that_the_code_needs_today(root, repo):
    files = (repo / "pyproject.toml", repo / "autograder/pyproject.toml")
    projects = [tomllib.loads(file.read_text())["project"] for file in files]
    needs = {need for project in projects for need in project["dependencies"]}
    asked = set((root / "source/requirements.txt").read_text().splitlines())
    assert asked == {need for need in needs if not need.startswith("wordvec")}


def test_the_scores_are_those_of_run_and_the_seed_is_out_of_reach(root):
    samples = sample_modules(Course.find(), A)
    seed = str(root / "source/seed")
    peek = f"try:\n    open({seed!r})\nexcept OSError:\n    pass\nelse:\n    1 / 0\n"
    module = next(text for name, text in samples.items() if name.startswith("mistake")) + peek
    status, results = submit(root, {MODULE: module})
    with Grader(Course.find(), A) as grader:
        expected = grader.grade(module.encode())
    assert (status, results["score"]) == (0, expected.score)
    assert 0 < results["score"] < load_assignment(A).points
    assert [(t["name"], t["score"]) for t in results["tests"]] == [
        (task.name, task.points) for task in expected.tasks
    ]
    assert any("Hint" in test["output"] for test in results["tests"])
    assert {test["output_format"] for test in results["tests"]} == {"text"}


def test_a_memory_hog_is_stopped_at_the_containers_limit(root):
    status, results = submit(root, {MODULE: sample_modules(Course.find(), A)["memory-hog"]})
    limit = container_limits(container_memory()).memory_bytes
    assert status == 0 and results["score"] > 0
    assert f"over {limit >> 20} MB" in results["tests"][0]["output"]


@pytest.mark.parametrize(
    ("files", "megabytes"),
    [
        ({"memory.max": 900 << 20}, 900),
        ({"memory.max": "max", "a/memory.max": 800 << 20, "a/b/memory.max": 900 << 20}, 800),
        ({"memory/c/memory.limit_in_bytes": 1000 << 20}, 1000),
        ({"memory.max": "max", "memory/memory.limit_in_bytes": 2**63 - 4096}, 768),
        ({}, 768),
    ],
)
def test_the_containers_memory_is_read_from_its_cgroup(tmp_path, files, megabytes):
    files = {f"sys/fs/cgroup/{name}": f"{value}\n" for name, value in files.items()}
    lay_out(tmp_path, files | {"proc/self/cgroup": "4:memory:/c\n0::/a/b\n"})
    assert container_memory(tmp_path) == megabytes << 20


def test_the_limit_fits_the_container():
    assert container_limits(768 << 20).memory_bytes == 224 << 20
    assert container_limits(6 << 30).memory_bytes == 1 << 30
    with pytest.raises(WordvecError, match="768 MB or more"):
        container_limits(384 << 20)


@pytest.mark.parametrize("assignment", MODULES)
def test_right_work_earns_everything_in_the_default_container(assignment):
    course = Course.find()
    module = (course.solutions / "model_written/loops" / module_file(assignment)).read_bytes()
    module += b"\nimport matplotlib.pyplot, scipy.stats\n"
    with Grader(course, assignment, limits=container_limits(DEFAULT_CONTAINER_BYTES)) as grader:
        assert grader.grade(module).score == load_assignment(assignment).points


def test_a_wrong_upload_is_told_why(root):
    status, results = submit(root, {"essay.pdf": "%PDF"})
    assert (status, results["score"]) == (0, 0)
    assert f"wordvec pack {A}" in results["output"]


def test_data_that_cannot_be_fetched_gives_no_score(root, capfd):
    [needed] = root.glob("source/cache/*/wordsim353.tsv")
    content = needed.read_bytes()
    needed.unlink()
    assert submit(root, {MODULE: "x = 1"}, PIP_NO_INDEX="1") == (1, None)
    assert "could not be fetched" in capfd.readouterr().err
    needed.write_bytes(content)


def test_the_graders_own_failure_gives_no_score(root):
    (root / "source/seed").write_text("damaged")
    assert submit(root, {MODULE: "x = 1"}) == (1, None)
