"""Who is in the class, and which of them a submission belongs to."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.submissions.lms import SYSTEMS, system_of
from wordvec_autograder.submissions.lms.records import Person, student_id, whole_number
from wordvec_autograder.submissions.tables import Table, read_table

_ID_HEADINGS = ("student", "student id", "id", "username", "login")
_LMS_NAMES = {lms.NAME for lms in SYSTEMS}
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


def read_roster(path: Path) -> list[Person]:
    return [person for person, _ in people_in(read_class_table(path))]


def _plain_person(table: Table, row: list[str]) -> Person | None:
    if not (student := table.cell(row, *_ID_HEADINGS)):
        return None
    parts = (table.cell(row, "first name"), table.cell(row, "last name", "surname"))
    name = table.cell(row, "name", "full name") or " ".join(filter(None, parts))
    email = table.cell(row, "email", "email address")
    aliases = (student, email, email.partition("@")[0], table.cell(row, "id"))
    return Person(student_id(student), name, {}, aliases)


def match(
    students: Sequence[Person], listed: Sequence[Person], by_name: bool = True
) -> dict[int, int]:
    """Positions in `students` to positions in `listed`, one to one. A doubt is left unmatched.

    LMS ids are tried first, then student ids, logins and the like, and last the full name.
    """
    pairs: dict[int, int] = {}
    for keys in (_lms_keys, _own_key, _alias_keys, *([_name_key] if by_name else [])):
        taken = set(pairs.values())
        index = defaultdict(set)
        for position, person in enumerate(listed):
            for key in keys(person):
                index[key].add(position)
        found = {}
        for position, person in enumerate(students):
            options = {option for key in keys(person) for option in index[key]}
            if position not in pairs and len(options) == 1 and options.isdisjoint(taken):
                option = options.pop()
                if not _differ(person, listed[option]):
                    found[position] = option
        claims = Counter(found.values())
        pairs |= {position: option for position, option in found.items() if claims[option] == 1}
    return pairs


def _differ(one: Person, other: Person) -> bool:
    """Whether an LMS itself says that these are two people, whatever their names."""
    shared = one.lms_ids.keys() & other.lms_ids.keys() & _LMS_NAMES
    return any(one.lms_ids[name] != other.lms_ids[name] for name in shared)


def _lms_keys(person: Person) -> Iterable[str]:
    return [f"{name}:{person.lms_ids[name]}" for name in _LMS_NAMES & person.lms_ids.keys()]


def _own_key(person: Person) -> Iterable[str]:
    return [_folded(person.student)]


def _alias_keys(person: Person) -> Iterator[str]:
    for alias in filter(None, (person.student, person.lms_ids.get("canvas"), *person.aliases)):
        yield whole_number(alias) or _folded(alias)  # Excel drops an id's leading zeros


def _name_key(person: Person) -> Iterable[str]:
    words = _folded(person.name or person.student).replace(",", " ").replace("_", " ").split()
    return [" ".join(sorted(words))]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\u2019", "'")
