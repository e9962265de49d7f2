"""What every front end does around the record: read work in, grade it, and work out the grades."""

import errno
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from sqlalchemy.exc import DatabaseError

from wordvec.corpus.gensim_data import fetch_gensim_files
from wordvec.errors import WordvecError
from wordvec_autograder.course import SEED_VARIABLE, Course, fingerprint
from wordvec_autograder.course.release.notebooks import notebook_text
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.directory import Directory
from wordvec_autograder.gradebook.facts import Roster, Setup, Upload
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.intake import take_in
from wordvec_autograder.gradebook.nbgrader_marks import set_aside_if_damaged, take_marks
from wordvec_autograder.gradebook.other_runs import OtherRuns
from wordvec_autograder.gradebook.regrading import can_be_graded, grade_each
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.gradebook.spec import (
    course_notebook,
    earlier_cells,
    point_changes,
    read_spec,
    with_questions_of,
)
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.grading.pools import cluster_pool, local_pool
from wordvec_autograder.grading.processes import Job
from wordvec_autograder.grading.versions import checks_digest
from wordvec_autograder.submissions.classes import open_class
from wordvec_autograder.submissions.tables import heading_key
from wordvec_autograder.submissions.uploads import printable


@dataclass(frozen=True)
class Machines:
    """Where modules are graded."""

    workers: int | None = None
    scheduler: str | None = None
    trust: bool = False


def is_ungraded(grade: StudentGrade) -> bool:
    return grade.result is None or bool(grade.result.failure)


def is_out_of_date(grade: StudentGrade) -> bool:
    """It is ungraded, or an earlier release graded it."""
    return is_ungraded(grade) or bool(grade.result and grade.result.migrated)


def new_setup(course: Course, assignment: str, stock_cycle: bool = False) -> Setup:
    notebook = notebook_text(course_notebook(course, assignment))
    return Setup(assignment, fingerprint(course.secret_seed()), notebook, stock_cycle)


@dataclass
class Update:
    """The steps that bring a run folder up to date. Whoever makes one holds the folder's lock."""

    run: RunFolder
    course: Course
    deadline: Deadline | Hold | None = None
    notices: list[str] = field(default_factory=list)
    graded_now: set[str] = field(default_factory=set)
    others: OtherRuns = field(default_factory=OtherRuns)

    def take_marks(self, db_url: str) -> None:
        self.notices += set_aside_if_damaged(db_url)
        take_marks(self.run.record, db_url)

    def read_deadline(self) -> None:
        """If the file cannot be read, everyone is held."""
        try:
            self.deadline = self.run.read_deadline()
        except (WordvecError, OSError) as error:
            self.deadline = Hold(Reason.NO_DEADLINES, str(error))

    def follow_course(self, new_questions: bool = False) -> list[str]:
        """Take up today's points and rubrics. Returns the reworded questions that were not."""
        setup = self.run.facts.setup
        notebook, kept = course_notebook(self.course, setup.assignment), list[str]()
        before = read_spec(setup.assignment, setup.source_notebook)
        if self.run.facts.of(Upload) and not new_questions:
            notebook, kept = with_questions_of(before.source, notebook)
        today = structs.replace(setup.unnumbered(), source_notebook=notebook_text(notebook))
        after = read_spec(today.assignment, today.source_notebook)  # a bad one is not recorded
        self.notices += point_changes(before, after)
        self.run.append_if_changed(today)
        return kept

    def read_class(self, source: Path, sheets: Sequence[Roster] = ()) -> list[int]:
        """Add a folder or zip of submissions, with the sheets that came with it."""
        deadline, facts = self.deadline, self.run.facts
        times = [deadline.times] if isinstance(deadline, Deadline) and deadline.times else []
        listed = [person for sheet in (*facts.of(Roster), *sheets) for person in sheet.people]
        known = Directory((p, True) for p in (*listed, *(u.sender for u in facts.of(Upload))))
        earlier = earlier_cells(facts)
        groups = {heading_key(person.group) for person in listed} - {""}
        with (
            open_class(source, self.run.assignment, groups, known.mentions) as senders,
            _progress() as bar,
        ):
            submissions = (each.read(earlier) for each in bar.track(senders, description="Reading"))
            name = printable(str(source.resolve()))
            return take_in(self.run, name, submissions, [*sheets, *times])

    def grades(self) -> ClassGrades:
        earlier = self.others.earlier_spending(self.run, self.deadline, self.course)
        grades = self.run.grades(self.course, self.deadline, earlier)
        self.others.remember(self.run, grades, self.course)
        return grades

    def expect_same_seed(self) -> None:
        course = self.course
        same = course.seed_file.exists() and (
            fingerprint(course.secret_seed()) == self.run.facts.setup.seed_fingerprint
        )
        if not same:
            raise WordvecError(
                f"{self.run.path} was graded with another secret seed than the one in "
                f"{course.seed_file}, so scores could change. Put that seed back, or name its "
                f"file in {SEED_VARIABLE}, or grade into a new --out."
            )

    def grade(self, machines: Machines, wanted: Callable[[StudentGrade], bool]) -> ClassGrades:
        """Grade the `wanted` students' modules, each distinct one once. Returns all the grades."""
        grades, course, setup = self.grades(), self.course, self.run.facts.setup
        versions = (each for grade in grades.rows for each in grade.versions or [grade])
        students = [grade for grade in versions if can_be_graded(grade) and wanted(grade)]
        if not students:
            return grades
        self.expect_same_seed()
        if not machines.scheduler:
            fetch_gensim_files()  # before the progress bar starts
        name, address = setup.assignment, machines.scheduler
        checks = checks_digest(course, name)
        job = Job(name, course.secret_seed(), checks, machines.trust, str(course.solutions))
        version = self.run.results_version(course)
        works = list({grade.work.code: grade.work for grade in students}.values())
        with (
            cluster_pool(job, address) if address else local_pool(job, machines.workers) as pool,
            _progress() as bar,
        ):
            results = grade_each(self.run, works, version, pool)
            for _ in bar.track(results, len(works), description=f"Grading {name}"):
                pass
        self.graded_now |= {grade.person.student for grade in students}
        return self.grades()

    def all_notices(self, grades: ClassGrades) -> list[str]:
        later = self.others.later_notices(self.run, self.deadline)
        own = [*self.run.record.notices, *self.notices, *grades.notices]
        return list(dict.fromkeys([*own, *later]))


def _progress() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=4, transient=True)


@contextmanager
def explaining_storage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, DatabaseError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        no_room = getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if no_room or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise WordvecError(
                f"The disk that holds {folder}, or the temporary folder, is full. Nothing is "
                "lost: make room, and run the same command again."
            ) from error
        if isinstance(error, OSError):
            raise
        raise WordvecError(
            f"A database in {folder} cannot be written ({cause}). Nothing is lost: check that "
            "the disk has room and that no other program has it open, and run this again."
        ) from error
