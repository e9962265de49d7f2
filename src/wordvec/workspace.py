"""Find the exercises folder, and load a module from it."""

import linecache
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from wordvec.errors import WordvecError
from wordvec.helper_imports import allow_helpers

MODULES = {
    "a1": "a1_counts",
    "a2": "a2_language_models",
    "a3": "a3_word2vec",
    "a4": "a4_negative_sampling",
    "a5": "a5_hierarchical_softmax",
    "a6": "a6_scale",
}
EXERCISES = Path("src/wordvec/exercises")


def module_file(assignment: str) -> str:
    """The file name of an assignment's module, such as `a1_counts.py` for "a1"."""
    if assignment not in MODULES:
        raise WordvecError(f"There is no assignment {assignment!r}. Use {', '.join(MODULES)}.")
    return f"{MODULES[assignment]}.py"


def notebook_file(assignment: str) -> Path:
    """Where an assignment's notebook is, from the top of a workspace."""
    return Path("assignments", assignment, f"{assignment}.ipynb")


def find_workspace() -> Path:
    """The nearest folder, from here upwards, that holds `src/wordvec/exercises`."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / EXERCISES).is_dir():
            return folder
    raise WordvecError(
        f"{here} is not inside a workspace. Make one with `wordvec init DIR` and work there, "
        "or name a folder of exercise modules with --exercises."
    )


def find_exercises(exercises: str | Path | None = None) -> Path:
    """The selected exercises folder: the one named, else that of the nearest workspace."""
    if exercises is None:
        return find_workspace() / EXERCISES
    if not Path(exercises).is_dir():
        raise WordvecError(
            f"{exercises} is not a folder. --exercises takes the folder that holds the "
            f"modules, such as {EXERCISES.as_posix()}."
        )
    return Path(exercises).resolve()


def exercise_path(assignment: str, exercises: str | Path | None = None) -> Path:
    """Where an assignment's module is in the selected folder."""
    name = module_file(assignment)
    path = find_exercises(exercises) / name
    if not path.is_file():
        raise WordvecError(
            f"{path.parent} has no {name}. If {assignment} has been released, "
            "`wordvec init .` in your workspace brings its stubs."
        )
    return path


def released(exercises: str | Path | None = None) -> list[str]:
    """The assignments that have a module in the selected folder."""
    folder = find_exercises(exercises)
    if names := [name for name in MODULES if (folder / module_file(name)).is_file()]:
        return names
    raise WordvecError(f"{folder} holds no exercise module. `wordvec init .` brings the stubs.")


def load_module(path: Path) -> ModuleType:
    """Run a module's source as it is on disk now. Whatever the source raises comes through.

    Python's import system is avoided because its bytecode cache goes by size and whole
    seconds, and so can miss a quick edit.
    """
    allow_helpers(path)
    name = f"wordvec.exercises.{path.stem}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    sys.modules[name] = module  # dataclasses look their module up here
    linecache.checkcache(str(path))
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
