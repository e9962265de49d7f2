"""Digests by which a second run knows what it need not grade again. No timestamp plays a part."""

import hashlib
from pathlib import Path

import wordvec
import wordvec_autograder
from wordvec_autograder.course import Course

# The code that a score can depend on.
_SOURCES = {
    wordvec: ("checks", "training", "standin", "corpus", "vectors", "backend.py", "workspace.py"),
    wordvec_autograder: ("judging", "confinement", "grading.py"),
}


def digest(*pieces: bytes | str) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(hashlib.sha256(piece.encode() if isinstance(piece, str) else piece).digest())
    return total.hexdigest()[:32]


def checks_digest(course: Course, assignment: str) -> str:
    """Of the checks, the given code that they run, and the reference."""
    files = [course.reference(assignment)]
    for package, names in _SOURCES.items():
        for path in (Path(package.__path__[0], name) for name in names):
            files += sorted(path.rglob("[!.]*.py")) if path.is_dir() else [path]
    return digest(*(file.read_text() for file in files))


def outcome_key(module: bytes, checks: str, seed_fingerprint: str) -> str:
    """Equal keys mean equal outcomes. `checks` is from `checks_digest`."""
    return digest(module, checks, seed_fingerprint)
