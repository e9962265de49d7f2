"""Audit that every mutant of a reference loses points, unless it is listed as equivalent."""

import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from wordvec.checks.local import run_checks
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import module_file
from wordvec_autograder.audit import AuditResult
from wordvec_autograder.audit.known_solutions import SEED, failed_parts
from wordvec_autograder.audit.mutation import Mutant, mutants
from wordvec_autograder.course import Course
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.judging.time_limits import CheckTimeout, cpu_time_limit


def equivalent_mutants(course: Course, assignment: str) -> dict[str, str]:
    """Read `solutions/equivalent/aN.toml`: each harmless mutant's name, and the reason."""
    path = course.solutions / "equivalent" / f"{assignment}.toml"
    return tomllib.loads(path.read_text()) if path.is_file() else {}


def _reraise_timeout(error: BaseException) -> None:
    if isinstance(error, CheckTimeout):  # the next part would run the same endless loop
        raise error


def fails_visible_checks(assignment: str, mutant: Mutant) -> bool:
    """Whether the visible checks of the mutant's own task catch it. This is the quick test."""
    if mutant.function not in load_assignment(assignment).tasks:
        return False
    with TemporaryDirectory() as folder:
        Path(folder, module_file(assignment)).write_text(mutant.source)
        try:
            with cpu_time_limit(2):
                (result,) = run_checks(
                    assignment, [mutant.function], folder, on_error=_reraise_timeout
                )
        except CheckTimeout:
            return True
    return result.status != "passed"


def audit_mutants(course: Course, assignment: str) -> AuditResult:
    """Grade every mutant, and report those that keep full marks without being listed."""
    all_mutants = mutants(course.reference(assignment).read_text())
    uncaught = [mutant for mutant in all_mutants if not fails_visible_checks(assignment, mutant)]
    with Grader(course, assignment, trust=True, seed=SEED) as grader:
        surviving = [m.name for m in uncaught if not failed_parts(grader.grade(m.source.encode()))]
    listed = equivalent_mutants(course, assignment)
    total, harmless = len(all_mutants), sum(name in listed for name in surviving)
    summary_line = (
        f"{total} mutants: {total - len(uncaught)} fail their task's visible checks, "
        f"{len(uncaught) - len(surviving)} fail others, {harmless} change no behaviour"
    )
    failures = [f"survives: {name}" for name in surviving if name not in listed]
    failures += [f"listed as harmless, but no survivor: {n}" for n in listed if n not in surviving]
    return AuditResult([summary_line], failures)
