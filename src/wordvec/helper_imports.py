"""Let an exercise module import the student's other files, which are in the same folder.

`import helpers`, `from . import helpers` and `from wordvec.exercises import helpers` all give the
same module, wherever `wordvec` is installed. The grader uses this too, so the two agree.
"""

import importlib
import linecache
import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

PACKAGE = "wordvec.exercises"

_files: dict[str, Path] = {}
"""The files beside the module that was loaded last, by module name."""


def allow_helpers(module: Path) -> None:
    """Make the files beside `module` importable, as they are on disk now."""
    for name in _files:
        _forget(name)
    _files.clear()
    _files.update({Path(file).stem: Path(file) for file in module_and_helpers(module)})
    if TopLevelFinder not in sys.meta_path:
        sys.meta_path.insert(0, _PackageFinder)  # ahead of a stale copy that pip installed
        sys.meta_path.append(TopLevelFinder)  # last, so that a helper hides no library


def module_and_helpers(module: Path) -> set[str]:
    """The paths of `module` and of the Python files beside it, as tracebacks give them."""
    return {str(module), *map(str, module.parent.glob("*.py"))}


def _forget(name: str) -> None:
    """Have the next import of a helper read its file again."""
    full_name = f"{PACKAGE}.{name}"
    if getattr(sys.modules.get(name), "__name__", "") == full_name:
        del sys.modules[name]
    spec = getattr(sys.modules.get(full_name), "__spec__", None)
    if spec and isinstance(spec.loader, _SourceLoader):
        del sys.modules[full_name]
        vars(sys.modules[PACKAGE]).pop(name, None)


class _SourceLoader(Loader):
    """Runs a file without the bytecode cache, which can miss a quick edit."""

    def exec_module(self, module: ModuleType) -> None:
        path = Path(module.__file__ or "")
        linecache.checkcache(str(path))
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))


class _AliasLoader(Loader):
    """Makes `name` another name for `wordvec.exercises.name`."""

    def exec_module(self, module: ModuleType) -> None:
        del sys.modules[module.__name__]  # a circular import must not get this placeholder
        sys.modules[module.__name__] = importlib.import_module(f"{PACKAGE}.{module.__name__}")


class _PackageFinder:
    """Finds `wordvec.exercises.name`."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, stem = name.rpartition(".")
        if package != PACKAGE or stem not in _files:
            return None
        spec = ModuleSpec(name, _SourceLoader(), origin=str(_files[stem]))
        spec.has_location = True
        return spec


class TopLevelFinder:
    """Finds a helper by its bare name."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if path is not None or name not in _files or name in sys.stdlib_module_names:
            return None
        return ModuleSpec(name, _AliasLoader())
