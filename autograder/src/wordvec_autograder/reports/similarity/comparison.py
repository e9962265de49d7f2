"""Compare a run's modules with each other, the published solutions and earlier terms'."""

from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.stubs import stub_source
from wordvec_autograder.gradebook.facts import EarlierRun
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.reports.similarity.cache import Cache
from wordvec_autograder.reports.similarity.earlier import earlier_modules
from wordvec_autograder.reports.similarity.fingerprints import Fingerprinter
from wordvec_autograder.reports.similarity.modules import Module, published_modules, stored_modules
from wordvec_autograder.reports.similarity.pairs import Pair, find_pairs

PUBLISHED = "published solution"


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    earlier: dict[str, int]
    """How many modules were compared from each earlier run."""
    partly_read: list[Module]
    notices: list[str]

    def table(self) -> list[list[str]]:
        """similar.csv. Each member of a group is named in at least one row."""
        rows = [["student", "other", "other_source", "same_steps_percent", "evidence", "functions"]]
        for pair in self.pairs:
            ours = [person.student for person in pair.one.people]
            theirs = [person.student for person in pair.other.people] or [PUBLISHED]
            details = [
                pair.other.source or "this class",
                str(pair.percent),
                pair.evidence.name.lower(),
                " ".join(pair.tasks),
            ]
            turns = range(max(len(ours), len(theirs)))
            rows += [[a, b, *details] for _, a, b in zip(turns, cycle(ours), cycle(theirs))]
        return rows


def fingerprinter(course: Course, assignment: str) -> Fingerprinter:
    reference = course.reference(assignment)
    try:
        stub = stub_source(reference)
    except WordvecError:  # that is for `release` to refuse, and must not stop the grades
        stub = ""
    return Fingerprinter(reference.read_bytes(), stub.encode())


def compare(run: RunFolder, grades: ClassGrades, course: Course) -> Comparison:
    current = stored_modules(((g.student, g.work) for g in grades.rows), run.blobs)
    earlier, notices = dict[str, list[Module]](), []
    for fact in run.facts.of(EarlierRun):
        try:
            earlier[fact.path] = earlier_modules(Path(fact.path), run.assignment)
        except WordvecError as error:
            notices.append(
                f"{error} Work was not compared with it; no grade is affected. To forget it: "
                f"`wordvec-grade undo {run.path} {fact.number}`."
            )
    cache = Cache(run.path / ".fingerprints", fingerprinter(course, run.assignment))
    old = [module for modules in earlier.values() for module in modules]
    pairs = find_pairs(current, old, published_modules(course, run.assignment), cache)
    cache.save()
    partly_read = [module for module in current if cache.fingerprint(module).is_partial]
    return Comparison(pairs, {path: len(m) for path, m in earlier.items()}, partly_read, notices)
