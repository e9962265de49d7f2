"""Learning management systems, a file each. To add one, write what `Lms` lists and name it here.

Gradescope runs the grader itself, and has its own package.
"""

from typing import Protocol

from wordvec_autograder.submissions.lms import canvas, moodle
from wordvec_autograder.submissions.lms.records import Download, GradeColumn, Person
from wordvec_autograder.submissions.tables import Table


class Lms(Protocol):
    NAME: str
    DELIMITERS: str
    """Those that its import reads, the usual one first."""

    def download(self, name: str) -> Download | None:
        """What a name at the top of its zip of submissions says; None if it is not one of its."""

    def place_in_order(self, lms_ids: dict[str, str]) -> int:
        """A number that is higher for a student's later upload; 0 if these ids hold none."""

    def recognize(self, table: Table) -> bool:
        """Whether this is the sheet of grades that it exports."""

    def person(self, table: Table, row: list[str]) -> Person | None:
        """The student in a row of that sheet."""

    def grade_column(self, table: Table, assignment: str, title: str | None) -> GradeColumn:
        """Where the grades go; `title` is the instructor's choice."""

    def feedback_name(self, person: Person, assignment: str) -> str | None:
        """The path in a zip for bulk upload; None if it cannot return a file to this student."""


SYSTEMS: tuple[Lms, ...] = (moodle, canvas)


def system_of(table: Table) -> Lms | None:
    return next((lms for lms in reversed(SYSTEMS) if lms.recognize(table)), None)


def place_in_order(lms_ids: dict[str, str]) -> int:
    return max(lms.place_in_order(lms_ids) for lms in SYSTEMS)


def read_download(name: str) -> Download | None:
    return next(filter(None, (lms.download(name) for lms in SYSTEMS)), None)
