"""Copy the installed stubs and notebooks into a workspace, leaving all work there as it is."""

import hashlib
import json
from collections.abc import Iterable
from enum import StrEnum, auto
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.workspace import EXERCISES, MODULES, module_file, notebook_file


class Action(StrEnum):
    """What `init_workspace` did with a file."""

    CREATED = auto()
    UPDATED = auto()
    UNCHANGED = auto()
    KEPT = auto()
    """It has work in it, and was left alone."""
    CORRECTED = auto()
    """It was kept too, but its release has changed, and the new one is under `corrections/`."""


CORRECTIONS = Path("corrections")
RECORD = Path(".wordvec/handed-out.json")
"""The SHA-256 of each file as it was handed out: how an untouched file is told from work."""

_PACKAGE = Path(__file__).parent
_PYTEST_FILES = (Path("assignments/conftest.py"), Path("assignments/test_tasks.py"))


def _installed_path(relative: Path) -> Path:
    if relative.parent == EXERCISES:
        return _PACKAGE / "exercises" / relative.name
    in_wheel = (_PACKAGE / "assignments").is_dir()
    return (_PACKAGE if in_wheel else _PACKAGE.parents[1]) / relative


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _files(assignments: Iterable[str] | None) -> list[Path]:
    files = []
    for name in assignments or MODULES:
        pair = [EXERCISES / module_file(name), notebook_file(name)]
        if all(_installed_path(file).is_file() for file in pair):
            files += pair
        elif assignments:
            raise WordvecError(f"{name} is not released yet. Install the edition that has it.")
    return [*files, *_PYTEST_FILES]


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}  # with no record, every file that differs counts as work


def init_workspace(folder: Path, assignments: Iterable[str] | None = None) -> dict[Path, Action]:
    """Create missing files, update untouched ones, and return what was done to each.

    A file with work in it is never written. If its release has changed, the new one goes under
    `corrections/`, to compare with.
    """
    record = _read_record(folder / RECORD)
    actions: dict[Path, Action] = {}
    for file in _files(assignments):
        content, target = _installed_path(file).read_bytes(), folder / file
        before = record.get(file.as_posix())
        if not target.exists():
            actions[file] = Action.CREATED
        elif (current := target.read_bytes()) == content:
            actions[file] = Action.UNCHANGED
        elif _digest(current) == before:
            actions[file] = Action.UPDATED
        else:
            actions[file] = Action.KEPT if before == _digest(content) else Action.CORRECTED

        if actions[file] in (Action.CREATED, Action.UPDATED):
            atomic_write(target, content)
            # Only what is written here is recorded: a package installed from the student's
            # own folder holds their work, which must never pass for an untouched stub.
            record[file.as_posix()] = _digest(content)
        elif actions[file] == Action.CORRECTED:
            atomic_write(folder / CORRECTIONS / file.name, content)
    atomic_write(folder / RECORD, json.dumps(record, indent=1).encode())
    return actions
