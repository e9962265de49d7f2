"""The version of an assignment's checks, as a digest. A result holds for one version only."""

from pathlib import Path

import wordvec
import wordvec_autograder
from wordvec.workspace import MODULES
from wordvec_autograder.course import Course
from wordvec_autograder.digests import digest

# The code that a score can depend on.
_SOURCES = {
    wordvec: (
        *("checks", "training", "standin", "corpus", "vectors"),
        *("backend.py", "workspace.py", "helper_imports.py"),
    ),
    wordvec_autograder: ("grading/judging", "grading/confinement", "grading/grader.py"),
}


def checks_digest(course: Course, assignment: str) -> str:
    """Of this assignment's checks, the given code that they run, and the reference."""
    files = [course.reference(assignment)]
    for package, names in _SOURCES.items():
        for path in (Path(package.__path__[0], name) for name in names):
            files += sorted(path.rglob("[!.]*.py")) if path.is_dir() else [path]
    others = {Path(wordvec.__path__[0], "checks", name) for name in MODULES if name != assignment}
    return digest(*(file.read_text() for file in files if others.isdisjoint(file.parents)))
