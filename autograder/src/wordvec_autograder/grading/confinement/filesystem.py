"""Landlock: a student's process reads a short list of libraries, and writes in one folder."""

import ctypes
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from landlock import FSAccess, Ruleset

from wordvec.helper_imports import TopLevelFinder

# What installing `wordvec` brings and a module may well import, down to a plot made to debug.
PACKAGES = (
    *("wordvec", "numpy", "scipy", "threadpoolctl", "typing_extensions"),
    *("rich", "markdown_it", "mdurl", "pygments"),
    *("matplotlib", "mpl_toolkits", "PIL", "contourpy", "cycler", "dateutil", "fontTools"),
    *("kiwisolver", "packaging", "pyparsing", "six"),
)
_BUNDLED_LIBRARIES = ("numpy.libs", "scipy.libs", "pillow.libs", "matplotlib.libs")
_SYSTEM_FILES = ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/proc/self/maps")
_READ = FSAccess.READ_FILE | FSAccess.READ_DIR
_NEVER_ALLOWED = (
    FSAccess.EXECUTE
    | FSAccess.MAKE_DIR  # a flat folder is quick to measure and safe to delete
    | FSAccess.MAKE_SYM
    | FSAccess.MAKE_CHAR
    | FSAccess.MAKE_BLOCK
    | FSAccess.MAKE_FIFO
    | FSAccess.MAKE_SOCK
)


@dataclass(frozen=True)
class ReadList:
    """The paths that a confined process may read."""

    files: tuple[str, ...]
    trees: tuple[str, ...]
    listings: tuple[str, ...]
    """Folders whose names alone can be read, which is how Python finds a module."""


def read_list() -> ReadList:
    """The standard library, PACKAGES, and the folders of the shared libraries now loaded."""
    stdlib = {Path(sysconfig.get_path("stdlib"))}
    stdlib |= {Path(path) for path in sys.path if path.endswith("lib-dynload")}
    packages = {place for name in PACKAGES for place in _package_paths(name)}
    bundled = {place.parent / name for place in packages for name in _BUNDLED_LIBRARIES}
    wordvec = _package_paths("wordvec")[0].resolve()
    # Any of these can lie inside a folder above. A checkout's stubs may have been worked in.
    installed = {Path(path).resolve() for path in (*site.getsitepackages(), *sys.path)}
    hidden = installed - {path.resolve() for path in stdlib}
    hidden |= {Path(__file__).resolve().parents[2], wordvec / "exercises"}
    libraries = {folder for folder in _library_folders() if hidden.isdisjoint(folder.parents)}
    hidden |= {folder.resolve() / "site-packages" for folder in stdlib}
    hidden |= {other for folder in libraries for other in folder.glob("python*/*-packages")}
    roots = {root.resolve() for root in stdlib | packages | bundled | libraries}
    allowed = {path for root in roots for path in _paths_excluding(root, hidden)}
    listings = {place.parent for place in packages} | stdlib
    return ReadList(
        tuple(str(path) for path in allowed if path.is_file()),
        tuple(str(path) for path in allowed if path.is_dir()),
        tuple(str(path) for path in listings if path.is_dir()),
    )


def _package_paths(name: str) -> list[Path]:
    spec = importlib.util.find_spec(name)
    if spec is None:
        return []
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]]


def _library_folders() -> set[Path]:
    lines = Path("/proc/self/maps").read_text(errors="surrogateescape").splitlines()
    files = {Path(line.split(maxsplit=5)[-1]) for line in lines if "/" in line}
    return {file.parent for file in files if ".so" in file.suffixes}


def _paths_excluding(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """`root`, or as many of the things in it as leave out `hidden`: Landlock can only allow."""
    if root in hidden:
        return
    if any(root in path.parents for path in hidden) and root.is_dir():
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _paths_excluding(child, hidden)
    else:
        yield root


def restrict(readable: ReadList, scratch: Path) -> None:
    """From now on this process can open only what `readable` lists, and its scratch folder."""
    ctypes.set_errno(0)  # the binding takes any errno for a failure, even an old one
    rules = Ruleset()
    files = filter(os.path.exists, (*readable.files, *_SYSTEM_FILES))
    rules.allow(*files, rules=FSAccess.READ_FILE)
    rules.allow(*readable.trees, rules=_READ)
    rules.allow(*readable.listings, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.all_file() & ~_NEVER_ALLOWED)
    rules.allow(scratch, rules=FSAccess.all() & ~_NEVER_ALLOWED)
    rules.apply()


def refuse_unlisted_imports() -> None:
    """From now on only PACKAGES, the standard library and the student's files can be imported.

    Call it before SciPy is imported. That loads pytest and others if they are installed, and a
    module that imports one would then pass on some machines and fail on the rest.
    """
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _UnlistedPackages)


class _UnlistedPackages:
    """An import finder that raises ModuleNotFoundError, so `try: import cupy` still works."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if path is not None or name in PACKAGES or name in sys.stdlib_module_names:
            return None
        if helper := TopLevelFinder.find_spec(name, path):
            return helper
        if name.startswith("_"):  # the private modules of the libraries
            return None
        raise ModuleNotFoundError(
            f"{name} cannot be imported when your work is graded. Use NumPy, SciPy and the "
            f"standard library. If {name}.py is a file of your own, hand it in with your module",
            name=name,
        )
