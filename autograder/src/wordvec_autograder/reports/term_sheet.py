"""The term sheet: a row a person."""

import re
from collections import Counter
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.term import State, TermGrade, TermGrades
from wordvec_autograder.submissions.tables import number, write_table

_BEFORE = ("student", "name")
_AFTER = ("total", "dropped", "missing", "late_days_used", "hold", "email", "ids", "notes")
_HEADER = re.compile(",".join([*_BEFORE, r"a\d+(,a\d+)*", *_AFTER]))


def refuse_bad_output(path: Path) -> None:
    """Only an earlier term sheet is written over."""
    if path.suffix.lower() not in (".csv", ".txt", "") or path.is_dir():
        raise WordvecError(f"The term sheet is a CSV file, which {path} is not. Try -o term.csv.")
    if path.exists() and not (path.is_file() and _is_replaceable(path)):
        raise WordvecError(
            f"{path} is not a term sheet as this command writes them, and would be lost. Give -o "
            "another name."
        )


def _is_replaceable(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline(1_000)
    return not header or bool(_HEADER.fullmatch(header.strip().replace(";", ",")))


def write_term_sheet(path: Path, term: TermGrades) -> None:
    ids = [student_of(row) for row in term.rows]
    shared = Counter(ids)  # a Moodle id can be two people's, in two assignments
    rows = [
        [own if shared[own] == 1 else row.person.reference, *_cells(row)]
        for own, row in zip(ids, term.rows, strict=True)
    ]
    rows.sort(key=lambda row: row[0].casefold())
    path.parent.mkdir(parents=True, exist_ok=True)
    write_table(path, [[*_BEFORE, *term.weights, *_AFTER], *rows], encoding="utf-8-sig")


def student_of(row: TermGrade) -> str:
    """Their first id that is not made of a Moodle participant number, or else their first."""
    people = [grade.person for grade in row.grades.values()]
    return min(people, key=lambda p: p.student.endswith(f"_{p.lms_ids.get('moodle')}")).student


def _cells(row: TermGrade) -> list[str]:
    cells, grades = row.cells, row.grades.values()
    held = {name: cell for name, cell in cells.items() if cell.state is State.HELD}
    notes = [f"{name}: {cell.advice}" for name, cell in held.items()]
    notes += ["Joined across assignments by name alone."] * row.person.by_name
    notes += ["Excused from all that counts."] * (row.total is None and not held)
    left = [grade.late_days_left for grade in grades]
    return [
        next((grade.person.name for grade in reversed(grades) if grade.person.name), ""),
        *(
            number(cell.points) if cell.state in (State.GRADED, State.MISSING) else cell.state.value
            for cell in cells.values()
        ),
        number(row.total),
        " ".join(row.dropped),
        " ".join(name for name, cell in cells.items() if cell.state is State.MISSING),
        "" if None in left else number(sum(grade.late_days_used for grade in grades)),
        " ".join(f"{name}:{cell.hold}" for name, cell in held.items()),
        " ".join(sorted(row.person.ids.get("email", ()))),
        " | ".join(entry.reference for _, entry in sorted(row.person.entries.items())),
        " ".join(notes),
    ]
