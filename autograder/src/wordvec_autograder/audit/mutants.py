"""Every mutant of a reference loses points, unless it is listed as changing no behaviour."""

import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from wordvec.checks.local import run_checks
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import module_file
from wordvec_autograder.audit import Finding
from wordvec_autograder.audit.mutation import Mutant, mutants
from wordvec_autograder.audit.work import SEED, losses
from wordvec_autograder.course import Course
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.judging.time_limits import CheckTimeout, cpu_time_limit


def equivalents(course: Course, assignment: str) -> dict[str, str]:
    """`solutions/equivalent/aN.toml`: each harmless mutant's name, with why it is harmless."""
    path = course.solutions / "equivalent" / f"{assignment}.toml"
    return tomllib.loads(path.read_text()) if path.is_file() else {}


def _give_up(error: BaseException) -> None:
    if isinstance(error, CheckTimeout):  # the next part would run the same endless loop
        raise error


def fails_own_checks(assignment: str, mutant: Mutant) -> bool:
    """Whether the visible checks of the mutant's own task catch it. This is the quick test."""
    if mutant.function not in load_assignment(assignment).tasks:
        return False
    with TemporaryDirectory() as folder:
        Path(folder, module_file(assignment)).write_text(mutant.source)
        try:
            with cpu_time_limit(2):
                (result,) = run_checks(assignment, [mutant.function], folder, on_error=_give_up)
        except CheckTimeout:
            return True
    return result.status != "passed"


def survivors(course: Course, assignment: str) -> Finding:
    every = mutants(course.reference(assignment).read_text())
    unseen = [mutant for mutant in every if not fails_own_checks(assignment, mutant)]
    with Grader(course, assignment, trust=True, seed=SEED) as grader:
        alive = [m.name for m in unseen if not losses(grader.grade(m.source.encode()))]
    listed = equivalents(course, assignment)
    figure = (
        f"{len(every)} mutants: {len(every) - len(unseen)} fail their task's visible checks, "
        f"{len(unseen) - len(alive)} fail others, {sum(name in listed for name in alive)} change "
        "no behaviour"
    )
    faults = [f"survives: {name}" for name in alive if name not in listed]
    faults += [f"listed as harmless, but no survivor: {n}" for n in listed if n not in alive]
    return Finding([figure], faults)
