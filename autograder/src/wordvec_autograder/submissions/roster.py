"""The people in a roster, an LMS's sheet of grades, or a table of times."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.submissions import headings
from wordvec_autograder.submissions.lms import system_of
from wordvec_autograder.submissions.person import Person, student_id
from wordvec_autograder.submissions.tables import Table, read_table, whole_number

_LASTING_IDS = (*headings.NUMBER, *headings.LOGIN)
_IDS = (*headings.FIRST_CHOICES, *_LASTING_IDS)
_FOOTER = re.compile(r"(?i)(total|sum|summe|gesamt|合计|总计|共)[\W\d]*(students|人)?")
_EXPECTED = (
    "a Canvas gradebook, a Moodle grading worksheet, or a table with a column such as `student` "
    "or `Student Number`. For a roster, `run --id-column HEADING` names another"
)


def read_class_table(path: Path, id_column: str | None = None) -> Table:
    ids = (id_column, *_IDS) if id_column else _IDS
    expected = f"a table with a column {id_column!r}" if id_column else _EXPECTED
    return read_table(path, lambda table: bool(system_of(table) or table.columns(*ids)), expected)


def people_in(table: Table, id_column: str | None = None) -> list[tuple[Person, list[str]]]:
    """Each student of a sheet, with their row. If it has `id_column`, their ids are from that."""
    lms, chosen = system_of(table), [id_column] if id_column else []
    found = []
    for row in table.rows:
        if person := lms.person(table, row) if lms else _plain_person(table, row, chosen):
            if lms and any(own := table.ids(row, *chosen)):
                aliases = (*own, person.student, *person.aliases)
                person = replace(person, student=student_id(own[0]), aliases=aliases)
            found.append((person, row))
    if not found:
        raise WordvecError(f"{table.path} lists no students. It should be {_EXPECTED}.")
    name, count = Counter(person.student.casefold() for person, _ in found).most_common(1)[0]
    if count > 1:
        raise WordvecError(
            f"{table.path} lists {name} {count} times. Keep one of those rows; or if they are "
            "different people, name a column that tells them apart with `run --id-column`."
        )
    return found


def _plain_person(table: Table, row: list[str], chosen: list[str]) -> Person | None:
    ids, lasting = table.ids(row, *chosen, *_IDS), table.ids(row, *_LASTING_IDS)
    student = next(filter(None, (ids[0], *lasting, _name(table, row))), "")
    if not student or _FOOTER.fullmatch(student):
        return None
    email, row_number = table.cell(row, *headings.EMAIL), table.cell(row, *headings.ROW_NUMBER)
    aliases = [student, email, email.partition("@")[0], table.cell(row, "id", "user id")]
    others = (*ids, *(name.partition("@")[0] for name in ids), row_number)
    aliases += [other for other in dict.fromkeys(others) if other and other not in aliases]
    issued = {"canvas": whole_number(table.cell(row, "canvas user id"))}  # in a group set
    if 0 < len(whole_number(row_number.rstrip("."))) < 5 and lasting:
        # Every roster has a number 1, so only this keeps those on two rosters apart.
        kind = "student number" if table.columns(*headings.NUMBER) else "login"
        issued[kind] = whole_number(lasting[0]) or lasting[0].casefold()
    return Person(
        student_id(student),
        _name(table, row),
        {system: own for system, own in issued.items() if own},
        tuple(aliases),
        table.cell(row, *headings.GROUP),
    )


def _name(table: Table, row: list[str]) -> str:
    first, last = table.cell(row, *headings.FIRST_NAME), table.cell(row, *headings.LAST_NAME)
    name = table.cell(row, *headings.NAME)
    if name and ((first and last) or (first or last).casefold() in name.casefold()):
        return name
    # "Name" beside "Vorname" is the family name, and "Nombre" beside "Apellidos" the given one.
    return " ".join(filter(None, (first, name, last)))
