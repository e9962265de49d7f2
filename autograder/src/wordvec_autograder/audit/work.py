"""Wrong work loses points and is told why; right work loses none. Both go through the grader."""

from collections.abc import Iterator

from wordvec.workspace import module_file
from wordvec_autograder.audit import Finding
from wordvec_autograder.course import Course
from wordvec_autograder.course.edits import Edit, load_edits
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.outcome import Outcome

SEED = 1
"""Stands in for the secret seed, so that an audit repeats on any machine."""


def losses(outcome: Outcome) -> list[str]:
    """A line for each part that earned nothing."""
    if outcome.status != "graded":
        raise RuntimeError(outcome.reason)
    return [
        f"{task.name} ({part.name}): {part.message}"
        for task in outcome.tasks
        for part in task.parts
        if part.status != "passed"
    ]


def misjudged(mistake: Edit, outcome: Outcome) -> str:
    """What is wrong with the grade that a known mistake got; "" if nothing is."""
    task = next(task for task in outcome.tasks if task.name == mistake.task)
    if task.points == task.max_points:
        return f"{mistake.name} costs nothing in {task.name}"
    hints = [part.hint.name for part in task.parts if part.hint]
    if mistake.hint not in hints:
        return f"{mistake.name} gets the hints {hints}, not {mistake.hint!r}"
    return ""


def mistakes(course: Course, assignment: str) -> Finding:
    reference = course.reference(assignment).read_text()
    edits = load_edits(course.solutions, "mistakes", assignment)
    with Grader(course, assignment, trust=True, seed=SEED) as grader:
        outcomes = [grader.grade(edit.apply(reference).encode()) for edit in edits]
    faults = list(filter(None, map(misjudged, edits, outcomes, strict=True)))
    losing = sum(bool(losses(outcome)) for outcome in outcomes)
    named = len(edits) - len(faults)
    return Finding([f"{len(edits)} mistakes: {losing} lose points, {named} are named"], faults)


def right_work(course: Course, assignment: str) -> Iterator[tuple[str, str]]:
    """The name and source of each variation on the reference, and of each separate solution."""
    reference = course.reference(assignment).read_text()
    for edit in load_edits(course.solutions, "variations", assignment):
        yield edit.name, edit.apply(reference)
    for path in sorted(course.solutions.glob(f"model_written/*/{module_file(assignment)}")):
        yield f"model-written, {path.parent.name}", path.read_text()


def variations(course: Course, assignment: str) -> Finding:
    with Grader(course, assignment, trust=True, seed=SEED) as grader:
        lost = {
            name: losses(grader.grade(source.encode()))
            for name, source in right_work(course, assignment)
        }
    faults = [f"{name} loses {lines[0]}" for name, lines in lost.items() if lines]
    return Finding([f"{len(lost)} right solutions: {len(lost) - len(faults)} earn it all"], faults)
