"""Decide what each part earns, and say why without showing a hidden input.

A part must pass on the public seed, then on the secret one, then agree with the reference. The
module runs in two processes. One sees only public inputs, and feedback quotes only that one.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wordvec.checks.calls import Message
from wordvec.checks.runner import (
    PUBLIC_SEED,
    PartResult,
    TaskResult,
    generator,
    run_part,
    run_tasks,
)
from wordvec.checks.student import Student
from wordvec.checks.tasks import Assignment, CheckFailed, Hint, Part, Task
from wordvec.errors import WordvecError
from wordvec_autograder.grading.confinement.launchers import GraderFault
from wordvec_autograder.grading.confinement.limits import Limits, TimeBudget
from wordvec_autograder.grading.confinement.replies import one_line, without_paths
from wordvec_autograder.grading.confinement.watchdog import BLOCKED, OUT_OF_TIME, TOO_SLOW
from wordvec_autograder.grading.confinement.worker import Worker, WorkerStopped
from wordvec_autograder.grading.judging.comparison import (
    DIFFERS,
    Expected,
    compare,
    expected_results,
)
from wordvec_autograder.grading.judging.redaction import redact_fault
from wordvec_autograder.grading.judging.time_limits import cpu_time_limit

UNUSABLE = Hint("unusable-result", "Compare what you return with the docstring's Returns.")

_REPLAY_SEEDS = range(PUBLIC_SEED, PUBLIC_SEED + 4)
_TIMEOUTS_PER_TASK = 2
_MIN_CHECK_SECONDS = 20


@dataclass
class GradingContext:
    """The checks, seed, reference and limits that all submissions share."""

    assignment: Assignment
    seed: int
    reference: Worker
    limits: Limits = field(default_factory=Limits)
    _expected: dict[tuple[str, str, int], Expected] = field(default_factory=dict)

    def expected(self, task: Task, part: Part, seed: int) -> Expected:
        """The reference's results on a part's cases, computed once for each seed."""
        key = (task.name, part.id, seed)
        if key not in self._expected:
            call = Student(self.assignment, self.reference.ask).call
            rng = generator(seed, task, part).spawn(1)[0]  # not the check's own draws again
            try:
                with self.reference.time_limit(self.limits.training_seconds):
                    self._expected[key] = expected_results(call, task, part, rng)
            except CheckFailed as failure:
                raise GraderFault(f"the reference fails: {failure.message}") from failure
        return self._expected[key]


@dataclass
class Judge:
    """Judges one submission, which `public` and `secret` each hold a copy of."""

    context: GradingContext
    public: Worker
    secret: Worker
    vectors: Any = None
    """The words and table that a training check last kept."""
    _results: dict[str, TaskResult] = field(default_factory=dict)
    _timeouts: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._budget = TimeBudget(self.context.limits.total_seconds)

    def results(self) -> Iterator[TaskResult]:
        """Grade every task, in order."""
        unused = Student(self.context.assignment, self.public.ask)
        for result in run_tasks(unused, judge=lambda _, task, part: self._part(task, part)):
            if self._budget.exhausted:
                parts = (
                    self._out_of_time(p.name) if p.status == "waiting" else p for p in result.parts
                )
                result = replace(result, parts=tuple(parts))
            self._results[result.name] = result
            yield result

    def _part(self, task: Task, part: Part) -> PartResult:
        if self._budget.exhausted:
            return self._out_of_time(part.name)
        if self._timeouts[task.name] >= _TIMEOUTS_PER_TASK:
            message = "Not tried, as this task has already run out of time twice."
            return PartResult(part.name, "failed", message, TOO_SLOW)
        broken = self._failed_dependencies(task)
        if task.trains:
            result = self._training(task, part, broken)
        elif broken:
            result = self._with_fallback(task, part, broken)
        else:
            result = self._on_both_seeds(task, part, ())
        self._timeouts[task.name] += result.hint in (TOO_SLOW, BLOCKED)
        if result.status != "passed" and self._budget.exhausted:
            return self._out_of_time(part.name)
        return result

    def _out_of_time(self, part: str) -> PartResult:
        seconds = self.context.limits.total_seconds
        message = f"Not graded, as your code had used the {seconds:g} s allowed for all the tasks."
        return PartResult(part, "failed", message, OUT_OF_TIME)

    def _failed_dependencies(self, task: Task) -> tuple[str, ...]:
        broken: list[str] = []
        for need in task.needs:
            broken += self._failed_dependencies(self.context.assignment.tasks[need])
            if need in self._results and self._results[need].status != "passed":
                broken.append(need)
        return tuple(dict.fromkeys(broken))

    def _training(self, task: Task, part: Part, broken: tuple[str, ...]) -> PartResult:
        """Run a training part once, on the secret seed, with no fallback to the reference."""
        if endless := [need for need in broken if self._timeouts[need]]:
            return PartResult(part.name, "waiting", f"Waits for {', '.join(endless)}.")
        result = self._attempt(task, part, self.context.seed, ())
        if broken and result.status == "failed":
            cause = f"It relies on {', '.join(broken)}: put that right first."
            return replace(result, message=f"{result.message.rstrip('.')}. {cause}")
        return result

    def _with_fallback(self, task: Task, part: Part, broken: tuple[str, ...]) -> PartResult:
        """Run a part with the reference's version of `broken`, so a mistake costs one task."""
        result = self._on_both_seeds(task, part, broken)
        if result.status == "passed":
            return replace(result, message=f"Judged with a right {', '.join(broken)}.")
        if result.hint in (TOO_SLOW, BLOCKED):
            return result
        # What `wordvec check` passes must pass here, even if it is right only by two wrongs.
        alone = self._on_both_seeds(task, part, ())
        self._timeouts[task.name] += alone.hint in (TOO_SLOW, BLOCKED)
        return alone if alone.status == "passed" else result

    def _on_both_seeds(self, task: Task, part: Part, fallback: tuple[str, ...]) -> PartResult:
        visible = self._attempt(task, replace(part, cases=None), PUBLIC_SEED, fallback)
        if visible.status != "passed":
            return visible
        hidden = self._attempt(task, part, self.context.seed, fallback, secret=True)
        if hidden.status == "passed":
            return hidden
        if hidden.hint not in (TOO_SLOW, BLOCKED):
            for seed in _REPLAY_SEEDS:  # look for the same failure on inputs that can be shown
                if (replay := self._attempt(task, part, seed, fallback)).status != "passed":
                    return replay
        message = "Right on the inputs of `wordvec check`, but not on others of the same kind."
        return PartResult(part.name, "failed", message, hidden.hint or DIFFERS, line=hidden.line)

    def _attempt(
        self, task: Task, part: Part, seed: int, fallback: tuple[str, ...], secret: bool = False
    ) -> PartResult:
        if self._budget.exhausted:
            return self._out_of_time(part.name)
        secret, limits = secret or task.trains, self.context.limits
        worker = self.secret if secret else self.public
        seconds = limits.training_seconds if task.trains else limits.part_seconds
        expected = self.context.expected(task, part, seed)

        budget, reference = self._budget, self.context.reference
        check_seconds = max(min(seconds * 4, budget.remaining), _MIN_CHECK_SECONDS)

        def send(request: Message) -> Message:
            call_reference = self._reference_caller(fallback) if fallback else None
            reply = worker.ask(request | {"fallback": fallback}, call_reference)
            return redact_fault(reply) if secret else reply

        def check(student: Student, rng: np.random.Generator) -> None:
            try:
                with (
                    worker.time_limit(seconds, budget),
                    reference.time_limit(seconds, budget) if fallback else nullcontext(),
                    cpu_time_limit(check_seconds),
                ):
                    part.check(student, rng)
                    compare(student, task, part, expected)
            except CheckFailed, GraderFault, WordvecError, OSError:
                raise
            except Exception as error:  # the reference passes, so the result is to blame
                message = f"The check cannot work with this result ({type(error).__name__})."
                raise CheckFailed(message, UNUSABLE) from error

        student = Student(self.context.assignment, send)
        started = time.thread_time()
        result = run_part(student, task, replace(part, check=check), seed)
        budget.spend(time.thread_time() - started)  # a huge result makes the check itself slow
        self.vectors = student.vectors or self.vectors
        call = "" if secret else one_line(without_paths(result.call), 600)
        message = one_line(without_paths(result.message), 1500)  # it may quote a returned value
        return replace(result, message=message, call=call)

    def _reference_caller(self, names: tuple[str, ...]) -> Callable[[Message], Message]:
        refusal = {"fault": "missing", "message": "", "line": ""}

        def call_reference(call: Message) -> Message:
            if call["reference_function"] not in names:
                return refusal
            request = {
                "function": call["reference_function"],
                "args": call["args"],
                "device": "cpu",
            }
            try:
                reply = self.context.reference.ask(request | {"count_lines": False})
            except WorkerStopped as stop:
                stop.line = ""  # it is raised again when the time limit ends
                return refusal
            if reply.get("fault") == "load":
                raise GraderFault("the reference does not load")
            return refusal if "fault" in reply else reply  # a fault quotes the reference's line

        return call_reference
