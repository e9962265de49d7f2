"""The structure of the checks: an assignment has tasks, and a task has parts that pass or fail."""

import importlib.util
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordvec.errors import WordvecError
from wordvec.workspace import module_file

type Check = Callable[[Any, np.random.Generator], None]
"""A function of (student, rng). A task only stores it; the runner supplies the `Student`."""
type Cases = Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
"""Draws a few argument tuples for a task's function."""


@dataclass(frozen=True)
class Hint:
    """A likely cause. `name` is a short slug, by which the class report counts mistakes."""

    name: str
    text: str


class CheckFailed(Exception):
    """A failed check, with its message, a hint, and the student's line if it is known."""

    error_type = ""
    """The name of the exception that the student's code raised, if it raised one."""

    def __init__(self, message: str, hint: Hint | None = None, line: str = "") -> None:
        super().__init__(message)
        self.message, self.hint, self.line = message, hint, line


class NotWritten(CheckFailed):
    """The call reached a function that is still a stub."""

    def __init__(self, function: str) -> None:
        super().__init__(f"Write {function}.")
        self.function = function


@dataclass(frozen=True)
class Part:
    """One check of a task, worth a share of the task's points.

    The grader runs `check` on the public seed and again on the secret one. Given `cases`, it
    also calls the task's function on secret draws and compares with the reference: the whole
    result, or the items of it that `outputs` lists. A part without `cases` must draw its own
    inputs from the generator, or memorised answers would earn it.
    """

    id: str
    """Unique in its task. It seeds the part's inputs, so keep it once the part is released."""
    name: str
    """What students see. Rewording it changes no input and no score."""
    check: Check
    weight: float = 1
    cases: Cases | None = None
    outputs: tuple[int, ...] | None = None
    after: tuple[str, ...] = ()
    """The ids of earlier parts of this task that must pass before this one is tried."""
    after_any: tuple[str, ...] = ()
    """The ids of earlier parts of which one must pass, to show that the function does real work."""
    blocks_training: bool = True
    """Whether failing it holds back a training task that needs this function."""


@dataclass
class Task:
    """One function for the student to write, or a training run such as `trained_vectors`."""

    name: str
    points: float
    section: str
    """Where to read, as the book's chapter and heading: "Chapter 7, The loss"."""
    needs: tuple[str, ...] = ()
    """Earlier tasks whose functions this one calls. A failure there is named as the root cause."""
    in_place: tuple[int, ...] = ()
    """Positions of the arguments that the function is meant to change."""
    trains: bool = False
    """A training run, not a function. It is tried only when all of `needs` give right values."""
    parts: list[Part] = field(default_factory=list)

    def part(self, name: str, *, id: str = "", **options: Any) -> Callable[[Check], Check]:
        """Return a decorator that adds a check as a part of this task. Options: see Part.

        The check is a function of (student, rng) that raises CheckFailed. The part's `id` is by
        default that function's name without leading underscores, or else its position.
        """

        def add(check: Check) -> Check:
            part = Part(id or self._default_id(check), name, check, **options)
            earlier = [other.id for other in self.parts]
            if part.id in earlier:
                raise ValueError(
                    f"{self.name} already has a part with the id {part.id!r}. Give the check of "
                    f"{name!r} another function name, or pass `id=`."
                )
            if unknown := {*part.after, *part.after_any}.difference(earlier):
                raise ValueError(
                    f"{self.name} has no part with the id {min(unknown)!r} before {name!r}. "
                    f"The ids so far are {earlier}."
                )
            self.parts.append(part)
            return check

        return add

    def _default_id(self, check: Check) -> str:
        name = getattr(check, "__name__", "").lstrip("_")
        return name if name.isidentifier() else f"part_{len(self.parts) + 1}"


@dataclass
class Assignment:
    """An assignment's automatic tasks, in the order in which to do them."""

    name: str
    title: str
    tasks: dict[str, Task] = field(default_factory=dict)

    def task(self, name: str, points: float, section: str, **options: Any) -> Task:
        """Add a task. Options: see Task."""
        self.tasks[name] = Task(name, points, section, **options)
        return self.tasks[name]

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks.values())


def load_assignment(name: str) -> Assignment:
    """Import the checks of an assignment, such as "a4", and return their `ASSIGNMENT`."""
    module_file(name)  # refuses an unknown name
    package = f"wordvec.checks.{name}"
    # An update that drops a package can leave its `__pycache__`, which imports as a namespace.
    if not (found := importlib.util.find_spec(package)) or not found.origin:
        raise WordvecError(
            f"The checks of {name} are not in this edition. Install the edition that has it."
        )
    return importlib.import_module(package).ASSIGNMENT
