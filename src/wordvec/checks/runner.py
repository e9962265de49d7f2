"""Run an assignment's checks and collect the results."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordvec.checks.expect import show_call
from wordvec.checks.student import Student
from wordvec.checks.tasks import CheckFailed, Hint, NotWritten, Part, Task

PUBLIC_SEED = 2013

# A part's inputs are seeded by its id with spaces for underscores, or by its key here. Students
# are never shown these keys. Editing one changes the inputs, and so may change a class's grades.
_SEED_KEYS = {
    "cbow_vectors": "CBOW",
    "float32_and_cupy": "float32 and CuPy",
    "grad_hidden": "grad_hidden",
    "grad_noise": "grad_noise",
    "grad_output": "grad_output",
    "grad_outputs": "grad_outputs",
    "grad_path": "grad_path",
    "grad_true": "grad_true",
    "held_out_perplexity": "held-out perplexity",
    "never_waits_for_the_gpu": "never waits for the GPU",
    "skipgram_vectors": "skip-gram",
    "svd_vectors": "SVD vectors",
    "tree_vectors": "skip-gram on the tree",
}

Status = Literal["passed", "failed", "todo", "waiting"]


@dataclass(frozen=True)
class PartResult:
    """The status of one part and, if it did not pass, the reason."""

    name: str
    status: Status
    message: str = ""
    hint: Hint | None = None
    call: str = ""
    """The failing call, written out, when it is small enough to read."""
    line: str = ""
    stub: str = ""
    """The function that is still to write, when the status is "todo"."""


@dataclass(frozen=True)
class TaskResult:
    """The points that a task earned, and the result of each of its parts."""

    name: str
    points: float
    max_points: float
    section: str
    parts: tuple[PartResult, ...]
    root_causes: tuple[str, ...] = ()
    """The tasks that this one needs and that did not pass."""

    @property
    def status(self) -> Status:
        statuses = {part.status for part in self.parts}
        order: tuple[Status, ...] = ("failed", "todo", "waiting")
        return next((status for status in order if status in statuses), "passed")


def generator(seed: int, task: Task, part: Part) -> np.random.Generator:
    """Return the part's own random generator, so that no other part affects its inputs."""
    key = _SEED_KEYS.get(part.id, part.id.replace("_", " "))
    return np.random.default_rng([seed, zlib.crc32(f"{task.name}/{key}".encode())])


def run_part(student: Student, task: Task, part: Part, seed: int = PUBLIC_SEED) -> PartResult:
    """Run one part's check on inputs drawn from `seed`."""
    student.last_call = None
    try:
        with np.errstate(all="ignore"):  # the checks themselves report NaN and infinity
            part.check(student, generator(seed, task, part))
    except NotWritten as stub:
        return PartResult(part.name, "todo", stub.message, stub=stub.function)
    except CheckFailed as failure:
        call = show_call(*student.last_call) if student.last_call else ""
        return PartResult(part.name, "failed", failure.message, failure.hint, call, failure.line)
    return PartResult(part.name, "passed")


def run_tasks(
    student: Student,
    names: Iterable[str] | None = None,
    judge: Callable[[Student, Task, Part], PartResult] = run_part,
) -> Iterator[TaskResult]:
    """Yield the result of each named task, or of all. The grader passes its own `judge`."""
    tasks = student.assignment.tasks
    done: dict[str, TaskResult] = {}

    def result(name: str) -> TaskResult:
        if name not in done:
            task = tasks[name]
            causes = tuple(need for need in task.needs if result(need).status != "passed")
            blocking = [need for need in causes if _blocks_training(tasks[need], done[need])]
            done[name] = _run_task(student, task, causes, blocking if task.trains else [], judge)
        return done[name]

    return map(result, tasks if names is None else names)


def _blocks_training(task: Task, result: TaskResult) -> bool:
    parts = zip(task.parts, result.parts, strict=True)
    return any(part.blocks_training and outcome.status != "passed" for part, outcome in parts)


def _run_task(
    student: Student,
    task: Task,
    root_causes: tuple[str, ...],
    waits_for: list[str],
    judge: Callable[[Student, Task, Part], PartResult],
) -> TaskResult:
    names = {part.id: part.name for part in task.parts}
    results: dict[str, PartResult] = {}
    for part in task.parts:
        passed = {part_id for part_id, result in results.items() if result.status == "passed"}
        blockers = [names[other] for other in part.after if other not in passed] + waits_for
        if part.after_any and passed.isdisjoint(part.after_any):
            blockers.append(" or ".join(names[other] for other in part.after_any))
        if blockers:
            message = f"Waits for {', '.join(blockers)}."
            results[part.id] = PartResult(part.name, "waiting", message)
        else:
            results[part.id] = judge(student, task, part)
    earned = sum(part.weight for part in task.parts if results[part.id].status == "passed")
    points = round(task.points * earned / sum(part.weight for part in task.parts), 2)
    parts = tuple(results.values())
    return TaskResult(task.name, points, float(task.points), task.section, parts, root_causes)
