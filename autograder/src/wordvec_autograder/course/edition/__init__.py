"""The student edition: a workspace that pip can install, made from the instructor's own course."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.handout import Action, init_workspace
from wordvec.workspace import EXERCISES, MODULES, module_file, notebook_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.edition.package import package_files, pyproject
from wordvec_autograder.course.release.checkout import student_files

_GIVEN_LIST = Path(".wordvec/given.txt")
"""The files that belong to the edition and not to the student. It marks a folder as an edition."""
_OPTIONS = Path(".wordvec/edition.json")
"""The options that the edition was made with."""
_CONFIGURE = "\n\nconfigure_student(get_config(), Path(__file__).resolve().parent)  # noqa: F821\n"


def write_edition(
    course: Course, folder: Path, assignments: list[str], all_checks: bool = False
) -> tuple[list[str], dict[str, Action]]:
    """Write or update an edition. Returns its assignments, and what was done to each file.

    An assignment once in the folder stays in it, and a file that was worked in stays as it is.
    `all_checks`, which stays too, is for assignments that will reach students some other way.
    """
    if folder.exists() and any(folder.iterdir()) and not (folder / _GIVEN_LIST).is_file():
        raise WordvecError(
            f"{folder} holds other files, and is not a student edition. Name a new folder."
        )
    names = _assignments_to_include(course, folder, assignments)
    all_checks = all_checks or has_all_checks(folder)
    given = {_OPTIONS: json.dumps({"all_checks": all_checks}).encode()}
    given |= _given_files([*MODULES] if all_checks else names)
    work = {path: text.encode() for n in names for path, text in student_files(course, n).items()}

    listing = folder / _GIVEN_LIST
    before = listing.read_text().splitlines() if listing.exists() else []
    atomic_write(listing, "\n".join(path.as_posix() for path in given).encode())
    for path in {Path(line) for line in before} - given.keys():
        if (folder / path).resolve().is_relative_to(folder.resolve()):
            (folder / path).unlink(missing_ok=True)
    _write_all(folder, given)
    with tempfile.TemporaryDirectory() as scratch:
        _write_all(Path(scratch), given | work | _pytest_files())
        return names, _run_init(Path(scratch), folder)


def zip_edition(course: Course, names: list[str], archive: Path, all_checks: bool = False) -> Path:
    """A zip of a fresh edition, so that nothing the instructor tried out in theirs is in it."""
    with tempfile.TemporaryDirectory() as scratch:
        write_edition(course, Path(scratch, archive.stem), names, all_checks)
        made = shutil.make_archive(str(Path(scratch, "edition")), "zip", scratch, archive.stem)
        atomic_write(archive, Path(made).read_bytes())
    return archive


def has_all_checks(folder: Path) -> bool:
    """Whether the edition in `folder` was made with `all_checks`."""
    try:
        return bool(json.loads((folder / _OPTIONS).read_bytes())["all_checks"])
    except FileNotFoundError, ValueError, LookupError, TypeError:
        # Editions up to 0.3.0 have no record. Only that option put in checks with no assignment.
        checked = (file.parent.name for file in folder.glob("src/wordvec/checks/*/__init__.py"))
        return any(name in MODULES and not _has_assignment(folder, name) for name in checked)


def _has_assignment(folder: Path, name: str) -> bool:
    files = (EXERCISES / module_file(name), notebook_file(name))
    return any((folder / file).exists() for file in files)


def _assignments_to_include(course: Course, folder: Path, named: list[str]) -> list[str]:
    ready = course.assignments()
    for name in named:
        if module_file(name) and name not in ready:
            raise WordvecError(f"{course.solutions} has no {name}. It has {', '.join(ready)}.")
    there = [name for name in ready if (folder / EXERCISES / module_file(name)).exists()]
    return [name for name in ready if not named or name in named or name in there]


def _given_files(checked: list[str]) -> dict[Path, bytes]:
    here = resources.files(__name__)
    config = (here / "nbgrader_config.py").read_text() + _CONFIGURE
    return {
        **{Path("src", path): content for path, content in package_files(checked).items()},
        Path("pyproject.toml"): pyproject().encode(),
        Path("README.md"): (here / "README.md").read_bytes(),
        Path("nbgrader_config.py"): config.encode(),
    }


def _pytest_files() -> dict[Path, bytes]:
    """What `wordvec init` puts in a workspace besides the stubs and the notebooks."""
    with tempfile.TemporaryDirectory() as scratch:
        files = init_workspace(Path(scratch))
        wanted = (file for file in files if file.parent == Path("assignments"))
        return {file: Path(scratch, file).read_bytes() for file in wanted}


def _write_all(folder: Path, files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        atomic_write(folder / path, content)


def _run_init(edition: Path, folder: Path) -> dict[str, Action]:
    """Run the new edition's own `wordvec init`, exactly as a student does to update."""
    paths = {"PYTHONPATH": str(edition / "src")}
    command = [sys.executable, "-BP", "-m", "wordvec", "init", "--json", str(folder.resolve())]
    done = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True)
    if done.returncode:
        raise WordvecError(f"The edition's `wordvec init` failed: {done.stderr.strip()}")
    return {file: Action(action) for file, action in json.loads(done.stdout).items()}
