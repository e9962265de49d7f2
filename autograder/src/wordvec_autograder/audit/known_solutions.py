"""Audit that known mistakes lose points and get their hints, and right solutions lose none."""

from collections.abc import Iterator

from wordvec.workspace import module_file
from wordvec_autograder.audit import AuditResult
from wordvec_autograder.course import Course
from wordvec_autograder.course.edits import Edit, load_edits
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.outcome import Outcome

SEED = 1
"""Stands in for the secret seed, so that an audit repeats on any machine."""


def failed_parts(outcome: Outcome) -> list[str]:
    """Return a line for each part that did not pass."""
    if outcome.status != "graded":
        raise RuntimeError(outcome.reason)
    return [
        f"{task.name} ({part.name}): {part.message}"
        for task in outcome.tasks
        for part in task.parts
        if part.status != "passed"
    ]


def grading_error(mistake: Edit, outcome: Outcome) -> str:
    """Describe what is wrong with the grade that a known mistake got; "" if nothing is."""
    task = next(task for task in outcome.tasks if task.name == mistake.task)
    if task.points == task.max_points:
        return f"{mistake.name} costs nothing in {task.name}"
    hints = [part.hint.name for part in task.parts if part.hint]
    if mistake.hint not in hints:
        return f"{mistake.name} gets the hints {hints}, not {mistake.hint!r}"
    return ""


def audit_mistakes(course: Course, assignment: str) -> AuditResult:
    """Grade each known mistake, and report those that cost nothing or miss their hint."""
    reference = course.reference(assignment).read_text()
    edits = load_edits(course.solutions, "mistakes", assignment)
    with Grader(course, assignment, trust=True, seed=SEED) as grader:
        outcomes = [grader.grade(edit.apply(reference).encode()) for edit in edits]
    failures = list(filter(None, map(grading_error, edits, outcomes, strict=True)))
    losing = sum(bool(failed_parts(outcome)) for outcome in outcomes)
    named = len(edits) - len(failures)
    return AuditResult(
        [f"{len(edits)} mistakes: {losing} lose points, {named} are named"], failures
    )


def right_solutions(course: Course, assignment: str) -> Iterator[tuple[str, str]]:
    """The name and source of each variation on the reference, and of each separate solution."""
    reference = course.reference(assignment).read_text()
    for edit in load_edits(course.solutions, "variations", assignment):
        yield edit.name, edit.apply(reference)
    for path in sorted(course.solutions.glob(f"model_written/*/{module_file(assignment)}")):
        yield f"model-written, {path.parent.name}", path.read_text()


def audit_variations(course: Course, assignment: str) -> AuditResult:
    """Grade each right solution, and report those that lose points."""
    with Grader(course, assignment, trust=True, seed=SEED) as grader:
        lost = {
            name: failed_parts(grader.grade(source.encode()))
            for name, source in right_solutions(course, assignment)
        }
    failures = [f"{name} loses {lines[0]}" for name, lines in lost.items() if lines]
    return AuditResult(
        [f"{len(lost)} right solutions: {len(lost) - len(failures)} earn it all"], failures
    )
