"""What is compared, and whose it is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.blobs import Blobs
from wordvec_autograder.gradebook.resubmissions import CountedWork
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.reports.similarity.fingerprints import Files
from wordvec_autograder.submissions.person import Person


@dataclass(frozen=True, eq=False)
class Module:
    """One student's code, one group's, or a published solution."""

    people: list[Person]
    code: str
    """A digest of all its files."""
    read: Callable[[], Files]
    source: str = ""
    """An earlier term's folder, or a published file. Empty for this class."""
    identities: set[str] = field(default_factory=set)
    """Modules that have one in common are the same person's or the same group's."""


def identities(person: Person) -> set[str]:
    """What a student who takes the course again keeps. Moodle's id is not among it."""
    canvas = [f"canvas {person.lms_ids['canvas']}"] if "canvas" in person.lms_ids else []
    return {name.casefold() for name in (person.student, *person.aliases, *canvas) if name}


def stored_modules(
    works: Iterable[tuple[Student, CountedWork]], blobs: Blobs, source: str = ""
) -> list[Module]:
    """Students whose work is the same upload have one module between them."""
    found: dict[tuple[int, str], Module] = {}
    for student, work in works:
        if work.module:
            new = Module([], work.code, partial(_read, work, blobs), source)
            module = found.setdefault((work.used[0].number, work.code), new)
            module.people.append(student.person)
            module.identities.update(identities(student.person))
            # Next term has a "Group 1" too, and uploads with these numbers.
            shared = [*(f"upload {a.number}" for a in student.attempts), student.team]
            module.identities.update(f"{source}/{name}" for name in shared if name)
    return list(found.values())


def _read(work: CountedWork, blobs: Blobs) -> Files:
    return {
        name: blobs.get(blob) or b"" for name, blob in (work.helpers | {"": work.module}).items()
    }


def published_modules(course: Course, assignment: str) -> list[Module]:
    """The reference, then the other whole solutions that come with the course."""
    others = sorted(course.solutions.glob(f"model_written/*/{module_file(assignment)}"))
    modules = []
    for path in (course.reference(assignment), *others):
        files, name = {"": path.read_bytes()}, path.relative_to(course.solutions).as_posix()
        modules.append(Module([], digest(files[""]), files.copy, f"solutions/{name}"))
    return modules
