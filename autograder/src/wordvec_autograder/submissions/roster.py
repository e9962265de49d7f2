"""The people in a roster, an LMS's sheet of grades, or a table of times."""

from collections import Counter
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.lms import system_of
from wordvec_autograder.submissions.lms.formats import GROUP_HEADINGS
from wordvec_autograder.submissions.person import Person, student_id
from wordvec_autograder.submissions.tables import Table, read_table, whole_number

_ID_HEADINGS = ("student", "student id", "id", "username", "login", "login id", "canvas user id")
_EXPECTED = "a Canvas gradebook, a Moodle grading worksheet, or a CSV with a `student` column"


def read_class_table(path: Path) -> Table:
    def recognize(table: Table) -> bool:
        return bool(system_of(table)) or table.column(*_ID_HEADINGS) is not None

    return read_table(path, recognize, _EXPECTED)


def people_in(table: Table) -> list[tuple[Person, list[str]]]:
    """Each student of a sheet, with their row."""
    lms = system_of(table)
    read = lms.person if lms else _plain_person
    found = [(person, row) for row in table.rows if (person := read(table, row))]
    if not found:
        raise WordvecError(f"{table.path} lists no students. It should be {_EXPECTED}.")
    name, count = Counter(person.student.casefold() for person, _ in found).most_common(1)[0]
    if count > 1:
        raise WordvecError(f"{table.path} lists {name} {count} times. Keep one of those rows.")
    return found


def _plain_person(table: Table, row: list[str]) -> Person | None:
    if not (student := table.cell(row, *_ID_HEADINGS)):
        return None
    parts = (table.cell(row, "first name"), table.cell(row, "last name", "surname"))
    name = table.cell(row, "name", "full name") or " ".join(filter(None, parts))
    email = table.cell(row, "email", "email address")
    # As in Canvas's export of a group set.
    canvas = whole_number(table.cell(row, "canvas user id"))
    aliases = (student, email, email.partition("@")[0], table.cell(row, "id", "user id"))
    lms_ids = {"canvas": canvas} if canvas else {}
    return Person(student_id(student), name, lms_ids, aliases, table.cell(row, *GROUP_HEADINGS))
