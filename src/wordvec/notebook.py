"""The functions that the notebooks call. Each uses your module as it is saved on disk now."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordvec.checks.display import describe_task, summarise
from wordvec.checks.local import run_checks
from wordvec.student_errors import student_errors
from wordvec.workspace import exercise_path, load_module

__all__ = ["check", "module", "ready"]


def check(assignment: str, *tasks: str, device: str = "cpu") -> float:
    """Run the checks of the named tasks, or of all; print what they find; return the points."""
    results = []
    for result in run_checks(assignment, tasks, device=device):
        print(describe_task(result, colour=True), flush=True)
        results.append(result)
    if len(results) > 1:
        print(summarise(results))
    return float(sum(result.points for result in results))


def ready(assignment: str, *tasks: str) -> bool:
    """Whether the named tasks, or all, pass. If not, print which do not."""
    left = [result.name for result in run_checks(assignment, tasks) if result.status != "passed"]
    if left:
        print(f"This cell runs once these tasks pass: {', '.join(left)}.")
    return not left


class _ReloadingModule:
    def __init__(self, path: Path) -> None:
        self.__file__ = str(path)
        self._source: bytes | None = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_ipython", "_repr")):
            raise AttributeError(name)
        path = Path(self.__file__)
        if (source := path.read_bytes()) != self._source:
            with student_errors(path):
                self._module = load_module(path)
            self._source = source
        value = getattr(self._module, name)
        return _reporting_stubs(value, path) if callable(value) else value


def _reporting_stubs(function: Callable[..., Any], path: Path) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        try:
            return function(*args, **options)
        except NotImplementedError:  # other errors keep their traceback, for %debug
            with student_errors(path):
                raise

    return call


def module(assignment: str) -> Any:
    """Your module for an assignment. It reloads itself whenever the file has changed."""
    return _ReloadingModule(exercise_path(assignment))
