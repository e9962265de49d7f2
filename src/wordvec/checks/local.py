"""Run the visible checks on a module in this process, as a student does."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wordvec.backend import device_module
from wordvec.checks.calls import Server
from wordvec.checks.runner import TaskResult, run_tasks
from wordvec.checks.student import Student
from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec.workspace import exercise_path


def run_checks(
    assignment: str,
    tasks: Sequence[str] = (),
    exercises: str | Path | None = None,
    device: str = "cpu",
    on_error: Callable[[BaseException], None] | None = None,
) -> Iterator[TaskResult]:
    """Yield the result of each of `tasks`, or of all, for the module as it is saved now."""
    path = exercise_path(assignment, exercises)
    checks = load_assignment(assignment)
    for task in tasks:
        if task not in checks.tasks:
            names = difflib.get_close_matches(task, checks.tasks) or checks.tasks
            raise WordvecError(f"{assignment} has no task {task!r}. Try {', '.join(names)}.")
    device_module(device)  # a missing GPU is not the student's mistake
    return run_tasks(Student(checks, Server(path, on_error), device), tasks or None)
