"""Imports run one way, each library is declared, and `--help` loads nothing heavy."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import pytest

from wordvec.workspace import MODULES

GRADER = "autograder/src/wordvec_autograder"
LAYERS = ("frontends", "reports", "gradebook", "grading", "submissions", "course")


def above(layer):
    return tuple(f"wordvec_autograder.{name}" for name in LAYERS[: LAYERS.index(layer)])


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield f"{'.' * node.level}{node.module or ''}"


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("src/wordvec", ("wordvec_autograder", "solutions", "nbgrader", "torch", "gensim")),
        ("src/wordvec/corpus", ("wordvec.training", "wordvec.checks", "wordvec.cli")),
        ("src/wordvec/vectors", ("wordvec.training", "wordvec.checks", "wordvec.cli")),
        ("src/wordvec/training", ("wordvec.checks", "wordvec.cli")),
        ("src/wordvec/checks", ("wordvec.cli", "wordvec.exercises")),
        ("src/wordvec/standin", ("wordvec.training", "wordvec.checks", "wordvec.cli")),
        ("autograder/src", ("torch",)),
        *((f"{GRADER}/{layer}", above(layer)) for layer in LAYERS[1:]),
        (f"{GRADER}/audit", (*above("grading"), "wordvec_autograder.submissions")),
    ],
)
def test_imports_run_one_way(repo, folder, forbidden):
    files = list((repo / folder).rglob("*.py"))
    assert files
    found = [(f.name, name) for f in files for name in imported(f) if name.startswith(forbidden)]
    assert found == []


def test_no_checks_depend_on_another_assignments(repo):
    """An edition leaves out the checks of the assignments that it does not hold."""
    checks = repo / "src/wordvec/checks"
    uses = {
        (file.relative_to(checks).parts[0], name.split(".")[2])
        for file in checks.rglob("*.py")
        for name in imported(file)
        if re.match(r"wordvec\.checks\.a\d", name)
    }
    assert uses == {(name, name) for name in MODULES}


def test_the_checks_have_no_import_cycle(repo):
    """Imports inside functions and under TYPE_CHECKING count too."""
    source = repo / "src"
    files = {
        ".".join(file.relative_to(source).with_suffix("").parts).removesuffix(".__init__"): file
        for file in (source / "wordvec/checks").rglob("*.py")
    }

    def targets(file):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} has a relative import"
                for alias in node.names:
                    submodule = f"{node.module}.{alias.name}"
                    yield submodule if submodule in files else node.module

    graph = {name: files.keys() & set(targets(file)) for name, file in files.items()}
    assert "wordvec.checks.tasks" in graph["wordvec.checks.student"]
    TopologicalSorter(graph).prepare()  # raises CycleError, which names the modules


def test_an_exercise_imports_nothing_of_ours_but_the_backend(reference):
    names = {name for path in reference.glob("a?_*.py") for name in imported(path)}
    assert {name for name in names if name.startswith(("wordvec", "."))} == {"wordvec.backend"}


@pytest.mark.parametrize("package", ["wordvec", "wordvec_autograder"])
def test_help_needs_no_heavy_import(package):
    command = [sys.executable, "-X", "importtime", "-m", package, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "scipy", "matplotlib", "nbgrader"}


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("root", "folders", "extras"),
    [
        (".", ["src"], ["chinese"]),
        ("autograder", ["src"], ["dask"]),
        (".", ["book/_ext", "book/figures", "experiments"], ["site", "book", "dev", "map"]),
    ],
)
def test_every_library_that_is_imported_is_declared(repo, root, folders, extras):
    about = project(repo / root)
    needs = about["dependencies"] + [n for e in extras for n in about["optional-dependencies"][e]]
    declared = {about["name"], *(re.match(r"[\w-]+", need)[0] for need in needs)}
    files = [file for folder in folders for file in (repo / root / folder).rglob("*.py")]
    modules = {name.partition(".")[0] for file in files for name in imported(file)}
    ours = {"wordvec", "wordvec_autograder", "wordbook", "figures", "experiments"}
    providers = packages_distributions() | {"sklearn": ["scikit-learn"]}
    libraries = {
        providers.get(module, [module])[0].lower().replace("_", "-")
        for module in modules - sys.stdlib_module_names - ours
    }
    assert "numpy" in libraries and libraries - declared == set()


def test_the_two_packages_agree_on_their_version_and_python(repo):
    given, grader = project(repo), project(repo / "autograder")
    assert grader["version"] == given["version"]
    assert f"wordvec=={given['version']}" in grader["dependencies"]
    python = (repo / ".python-version").read_text().strip()
    assert given["requires-python"] == grader["requires-python"] == f">={python}"
