"""Audit that the reference's training passes on every seed, and that faked vectors never do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, cast

import numpy as np

from wordvec.checks.calls import Message, Server, map_leaves
from wordvec.checks.runner import generator, run_part
from wordvec.checks.student import Student
from wordvec.checks.tasks import Assignment, CheckFailed, Part, Task, load_assignment
from wordvec_autograder.audit import AuditResult
from wordvec_autograder.course import Course
from wordvec_autograder.course.edits import load_edits

type Send = Callable[[Message], Message]


class _CachedTrainer:
    """Trains once for each seed, and answers further requests with the same reply."""

    def __init__(self, path: Path) -> None:
        self._server = Server(path)
        self.history: list[tuple[Message, Message]] = []
        self.needs_training = True

    def __call__(self, request: Message) -> Message:
        if self.needs_training:
            self.history = [*self.history[-1:], (request, self._server(request))]
            self.needs_training = False
        return self.history[-1][1]


def _is_floats(leaf: Any) -> bool:
    return isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f"


def _random_vectors(reference: _CachedTrainer, seed: int) -> Send:
    """Answer with random numbers in the shapes of the reference's result."""

    def noise(leaf: Any) -> Any:
        return np.random.default_rng(seed).normal(size=leaf.shape) if _is_floats(leaf) else leaf

    return lambda request: map_leaves(noise, reference(request))


def _stored_vectors(reference: _CachedTrainer) -> Send:
    """Answer with the previous seed's vectors, matched to the new ids by rank of frequency."""

    def send(request: Message) -> Message:
        before, stored = reference.history[0]
        old, new = (np.argsort(-np.bincount(r["args"][0])) for r in (before, request))

        def fitted(kept: Any, wanted: Any) -> Any:
            if not _is_floats(wanted):
                return kept
            table = np.resize(kept, wanted.shape)
            if wanted.ndim == 2 and len(wanted) >= len(new):
                table[new] = kept[np.resize(old, len(new))]
            return table

        reply = reference(request)
        if failures := [answer for answer in (reply, stored) if "fault" in answer]:
            return failures[0]  # counted against the reference
        if isinstance(reply["value"], tuple):
            return reply | {
                "value": tuple(map(fitted, stored["value"], reply["value"], strict=False))
            }
        return reply | {"value": fitted(stored["value"], reply["value"])}

    return send


class _MeasuredCheck(Protocol):
    """The interface of a training check, such as `TrainingCheck`."""

    thresholds: Mapping[str, float]

    def measure(self, student: Student, rng: np.random.Generator) -> dict[str, float]: ...


def _measure(student: Student, task: Task, part: Part, seed: int) -> dict[str, float]:
    try:
        with np.errstate(all="ignore"):
            return cast(_MeasuredCheck, part.check).measure(student, generator(seed, task, part))
    except CheckFailed:  # training diverged, so there is nothing to measure
        return {}


def _runs(
    checks: Assignment, task: Task, part: Part, modules: dict[str, Path], seeds: int
) -> Iterator[tuple[str, bool, dict[str, float]]]:
    """Yield (trainer's name, passed, scores) for each trainer on each seed."""
    trainers = {name: _CachedTrainer(path) for name, path in modules.items()}
    reference = trainers["reference"]
    run_part(Student(checks, reference), task, part, seeds)  # gives the first stored vectors
    for seed in range(seeds):
        for trainer in trainers.values():
            trainer.needs_training = True
        fakes = {"random": _random_vectors(reference, seed), "stored": _stored_vectors(reference)}
        for name, send in (trainers | fakes).items():
            student = Student(checks, send)
            passed = run_part(student, task, part, seed).status == "passed"
            yield name, passed, _measure(student, task, part, seed)


def _summarise_part(runs: Iterator[tuple[str, bool, dict[str, float]]], part: Part) -> AuditResult:
    passes: dict[str, list[bool]] = defaultdict(list)
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, passed, measured in runs:
        passes[name].append(passed)
        for measure, score in measured.items():
            scores[measure][name].append(score)

    counts = ", ".join(f"{name} {sum(p)}/{len(p)}" for name, p in passes.items())
    summary = [f"{part.name} passes: {counts}"]
    for measure, threshold in cast(_MeasuredCheck, part.check).thresholds.items():
        spans = (f"{name} {min(s):.2f} to {max(s):.2f}" for name, s in scores[measure].items())
        summary.append(f"  {measure}, floor {threshold:g}: {'; '.join(spans)}")
    wrong = [name for name, p in passes.items() if (not all(p) if name == "reference" else any(p))]
    return AuditResult(summary, [f"{part.name} misjudges {name}" for name in wrong])


def audit_seeds(course: Course, assignment: str, seeds: int = 30) -> AuditResult:
    """Run each training part on `seeds` seeds, with the reference, sabotaged code and fakes."""
    checks, result = load_assignment(assignment), AuditResult()
    modules = {"reference": course.reference(assignment)}
    source = modules["reference"].read_text()
    with TemporaryDirectory() as folder:
        for edit in load_edits(course.solutions, "sabotage", assignment):
            modules[edit.name] = Path(folder, f"{assignment}_{edit.name}.py")
            modules[edit.name].write_text(edit.apply(source))
        if missing := {"untrained", "sign-error"} - modules.keys():
            result.failures.append(f"solutions/sabotage/{assignment}.toml lacks {sorted(missing)}")
        for task in checks.tasks.values():
            for part in task.parts if task.trains else ():
                found = _summarise_part(_runs(checks, task, part, modules, seeds), part)
                result.summary += found.summary
                result.failures += found.failures
    return result
