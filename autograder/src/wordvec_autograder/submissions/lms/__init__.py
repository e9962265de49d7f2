"""Learning management systems, a file each. To add one, write what `Lms` lists and name it here.

Gradescope runs the grader itself, and is a front end.
"""

from collections.abc import Container
from typing import Protocol

from wordvec_autograder.submissions.lms import canvas, moodle
from wordvec_autograder.submissions.lms.formats import Download, GradeColumn
from wordvec_autograder.submissions.person import Person
from wordvec_autograder.submissions.tables import Table


class Lms(Protocol):
    NAME: str
    DELIMITERS: str
    """Those that its import reads, the usual one first."""
    ENCODING: str
    TAKES_EXTRA_CREDIT: bool
    """Whether it accepts a grade above the maximum."""

    def download(self, name: str, groups: Container[str]) -> Download | None:
        """What a name at the top of its zip says; None if it is not one of its.

        `groups` has the `heading_key` of each known group.
        """

    def recognize(self, table: Table) -> bool:
        """Whether this is the sheet of grades that it exports."""

    def person(self, table: Table, row: list[str]) -> Person | None:
        """The student in a row of that sheet."""

    def grade_column(self, table: Table, assignment: str, title: str | None) -> GradeColumn:
        """Where the grades go; `title` is the instructor's choice."""

    def for_import(self, table: Table, column: GradeColumn) -> list[list[str]]:
        """The header and the rows, without any column that an import would write back."""

    def feedback_name(self, person: Person, reply_to: str, assignment: str) -> str:
        """The path in a zip for bulk upload; "" if it cannot return a file to this student.

        `reply_to` is the name of their last file in its zip of submissions.
        """


SYSTEMS: tuple[Lms, ...] = (moodle, canvas)


def system_of(table: Table) -> Lms | None:
    return next((lms for lms in reversed(SYSTEMS) if lms.recognize(table)), None)


def read_download(name: str, groups: Container[str] = ()) -> Download | None:
    return next(filter(None, (lms.download(name, groups) for lms in SYSTEMS)), None)
