"""On every seed the reference's training passes, and vectors that were not learnt do not."""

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
from wordvec_autograder.audit import Finding
from wordvec_autograder.course import Course
from wordvec_autograder.course.edits import load_edits

type Send = Callable[[Message], Message]


class _Remembered:
    """Trains once a seed, however many times the result is looked at."""

    def __init__(self, path: Path) -> None:
        self._server = Server(path)
        self.history: list[tuple[Message, Message]] = []
        self.fresh = True

    def __call__(self, request: Message) -> Message:
        if self.fresh:
            self.history = [*self.history[-1:], (request, self._server(request))]
            self.fresh = False
        return self.history[-1][1]


def _is_floats(leaf: Any) -> bool:
    return isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f"


def _random(reference: _Remembered, seed: int) -> Send:
    def noise(leaf: Any) -> Any:
        return np.random.default_rng(seed).normal(size=leaf.shape) if _is_floats(leaf) else leaf

    return lambda request: map_leaves(noise, reference(request))


def _stored(reference: _Remembered) -> Send:
    """What the last seed trained, with its words matched to the new ids by rank of frequency."""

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
        if faults := [answer for answer in (reply, stored) if "fault" in answer]:
            return faults[0]  # counted against the reference
        if isinstance(reply["value"], tuple):
            return reply | {
                "value": tuple(map(fitted, stored["value"], reply["value"], strict=False))
            }
        return reply | {"value": fitted(stored["value"], reply["value"])}

    return send


class _Measured(Protocol):
    """What the check of a training run offers, as `Trial` does."""

    floors: Mapping[str, float]

    def measure(self, student: Student, rng: np.random.Generator) -> dict[str, float]: ...


def _measure(student: Student, task: Task, part: Part, seed: int) -> dict[str, float]:
    try:
        with np.errstate(all="ignore"):
            return cast(_Measured, part.check).measure(student, generator(seed, task, part))
    except CheckFailed:  # training diverged, so there is nothing to measure
        return {}


def _runs(
    checks: Assignment, task: Task, part: Part, modules: dict[str, Path], seeds: int
) -> Iterator[tuple[str, bool, dict[str, float]]]:
    """Who trained, whether they passed, and their scores. The unit checks are left out."""
    trainers = {name: _Remembered(path) for name, path in modules.items()}
    reference = trainers["reference"]
    run_part(Student(checks, reference), task, part, seeds)  # gives the first stored vectors
    for seed in range(seeds):
        for trainer in trainers.values():
            trainer.fresh = True
        fakes = {"random": _random(reference, seed), "stored": _stored(reference)}
        for name, send in (trainers | fakes).items():
            student = Student(checks, send)
            passed = run_part(student, task, part, seed).status == "passed"
            yield name, passed, _measure(student, task, part, seed)


def _part_finding(runs: Iterator[tuple[str, bool, dict[str, float]]], part: Part) -> Finding:
    passes: dict[str, list[bool]] = defaultdict(list)
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, passed, measured in runs:
        passes[name].append(passed)
        for measure, score in measured.items():
            scores[measure][name].append(score)

    counts = ", ".join(f"{name} {sum(p)}/{len(p)}" for name, p in passes.items())
    figures = [f"{part.name} passes: {counts}"]
    for measure, floor in cast(_Measured, part.check).floors.items():
        spans = (f"{name} {min(s):.2f} to {max(s):.2f}" for name, s in scores[measure].items())
        figures.append(f"  {measure}, floor {floor:g}: {'; '.join(spans)}")
    wrong = [name for name, p in passes.items() if (not all(p) if name == "reference" else any(p))]
    return Finding(figures, [f"{part.name} misjudges {name}" for name in wrong])


def margins(course: Course, assignment: str, seeds: int = 30) -> Finding:
    checks, finding = load_assignment(assignment), Finding()
    modules = {"reference": course.reference(assignment)}
    source = modules["reference"].read_text()
    with TemporaryDirectory() as folder:
        for edit in load_edits(course.solutions, "sabotage", assignment):
            modules[edit.name] = Path(folder, f"{assignment}_{edit.name}.py")
            modules[edit.name].write_text(edit.apply(source))
        if missing := {"untrained", "sign-error"} - modules.keys():
            finding.faults.append(f"solutions/sabotage/{assignment}.toml lacks {sorted(missing)}")
        for task in checks.tasks.values():
            for part in task.parts if task.trains else ():
                found = _part_finding(_runs(checks, task, part, modules, seeds), part)
                finding.figures += found.figures
                finding.faults += found.faults
    return finding
