"""The result of grading one submission."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from wordvec.checks.runner import PartResult, TaskResult
from wordvec.checks.tasks import Hint

type Status = Literal["graded", "missing", "no-module", "ambiguous", "refused", "grader-failed"]
"""The middle four are intake's problems. The last is the grader's own fault, and is no zero."""


@dataclass(frozen=True)
class Outcome:
    """A submission's status and task results. It has no hidden input, so the student may see it.

    Messages and lines quote the student's code: they are text, never markup.
    """

    status: Status
    reason: str = ""
    """Why, when the status is not "graded"."""
    tasks: tuple[TaskResult, ...] = ()
    """Every task in order when graded, else none."""
    words: tuple[str, ...] = ()
    vectors: tuple[tuple[float, ...], ...] = ()
    """A finite row for each of `words`: a sample of what the student's code trained, if it did."""

    @property
    def score(self) -> float:
        return round(float(sum(task.points for task in self.tasks)), 2)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"tasks": [asdict(task) for task in self.tasks]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Outcome:
        tasks = tuple(map(_task, data["tasks"]))
        vectors = tuple(map(tuple, data["vectors"]))
        return cls(data["status"], data["reason"], tasks, tuple(data["words"]), vectors)


def _task(data: dict[str, Any]) -> TaskResult:
    parts = tuple(map(_part, data["parts"]))
    return replace(TaskResult(**data), parts=parts, root_causes=tuple(data["root_causes"]))


def _part(data: dict[str, Any]) -> PartResult:
    return replace(PartResult(**data), hint=data["hint"] and Hint(**data["hint"]))
