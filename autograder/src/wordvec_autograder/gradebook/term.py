"""Each person's total for the term, from the grades of its assignments. It reads no file."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.directory import could_be_named
from wordvec_autograder.gradebook.facts import GRADEBOOK_ROSTER
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.settings import TermSettings
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.gradebook.term_people import Individual, TermPeople, entries_of, has_roster


class State(StrEnum):
    GRADED = "graded"
    MISSING = "missing"
    EXCUSED = "excused"
    HELD = "held"


@dataclass(frozen=True)
class Cell:
    """One person's one assignment."""

    state: State
    points: float = 0
    hold: str = ""
    advice: str = ""


@dataclass(frozen=True)
class TermGrade:
    person: Individual
    grades: dict[str, StudentGrade]
    cells: dict[str, Cell]
    total: float | None
    """Out of 100. None if any of it is held, or all is excused."""
    dropped: tuple[str, ...]


@dataclass(frozen=True)
class TermGrades:
    weights: dict[str, float]
    """By assignment, in order."""
    rows: list[TermGrade]
    notices: list[str]


def compute_term(runs: dict[Path, ClassGrades], settings: TermSettings) -> TermGrades:
    """`runs` are by folder, one for each assignment."""
    named = {grades.spec.assignment: (folder, grades) for folder, grades in runs.items()}
    weights = _weights(sorted(named), settings)
    entries = [e for name in weights for e in entries_of(name, named[name][1].people.students)]
    # nbgrader's gradebook lists every id in every assignment, even Moodle's, which last for one.
    senders = {entry.id for entry in entries if entry.has_work}
    entries = [
        entry
        for entry in entries
        if entry.id not in senders or not _is_bare(named[entry.assignment][1].by_id[entry.id])
    ]
    people = TermPeople(entries, settings.people)
    columns = [_Column(*named[name], people, settings) for name in weights]
    if people.problems:
        raise WordvecError(
            f"In the settings, {'; '.join(people.problems)}. Name each by a login, an email "
            "address, or an assignment and its `student` in grades.csv, as in a1:ID."
        )
    rows = []
    for person in people.everyone:
        grades = {name: named[name][1].by_id[e.id] for name, e in sorted(person.entries.items())}
        if any(grade.student.has_work or grade.student.enrolled_as for grade in grades.values()):
            cells = {column.name: column.cell(person) for column in columns}
            shares = {
                c.name: cells[c.name].points / (c.grades.spec.total or 1)
                for c in columns
                if weights[c.name] and cells[c.name].state is not State.EXCUSED
            }
            is_known = shares and all(cells[name].state is not State.HELD for name in shares)
            total, dropped = _total(shares, weights, settings) if is_known else (None, ())
            rows.append(TermGrade(person, grades, cells, total, dropped))
    notices = []
    if absent := [
        name for name in settings.weights if name not in named and settings.weights[name]
    ]:
        notices.append(f"The total leaves out {', '.join(absent)}: no folder was given.")
    if (settings.drop_lowest or 0) >= len(weights):
        notices.append("`drop_lowest` would leave nothing, so each student's best stays.")
    return TermGrades(weights, rows, notices)


def _is_bare(grade: StudentGrade) -> bool:
    """Whether the assignment knows nothing of them but an id."""
    sheets = [sheet for sheet, _ in grade.student.listings]
    only_named = all(sheet.source == GRADEBOOK_ROSTER for sheet in sheets)
    return only_named and not (grade.student.attempts or grade.holds)


def _weights(names: Sequence[str], settings: TermSettings) -> dict[str, float]:
    if not settings.weights:
        return dict.fromkeys(names, 1)
    if lacking := [name for name in names if name not in settings.weights]:
        raise WordvecError(
            f"The settings give {', '.join(settings.weights)} a `weight`, and "
            f"{', '.join(lacking)} none. Give each one, if only 0."
        )
    if not any(settings.weights[name] for name in names):
        raise WordvecError("Every `weight` in the settings is 0, so there can be no total.")
    return {name: settings.weights[name] for name in names}


def _total(
    shares: dict[str, float], weights: dict[str, float], settings: TermSettings
) -> tuple[float, tuple[str, ...]]:
    """With unequal weights, the lowest score is not always the one that costs the most."""

    def without(dropped: tuple[str, ...]) -> float:
        kept = [name for name in shares if name not in dropped]
        return 100 * sum(weights[n] * shares[n] for n in kept) / sum(weights[n] for n in kept)

    droppable = [name for name in shares if name not in settings.never_drop]
    most = min(settings.drop_lowest or 0, len(droppable), len(shares) - 1)
    # Beside work that is never dropped, dropping even the lowest of the rest can lower a total.
    options = [dropped for n in range(most, -1, -1) for dropped in combinations(droppable, n)]
    dropped = max(options, key=lambda dropped: round(without(dropped), 9))
    return round(without(dropped), 2), dropped


class _Column:
    def __init__(
        self, folder: Path, grades: ClassGrades, people: TermPeople, settings: TermSettings
    ) -> None:
        self.name = name = grades.spec.assignment
        self.grades, self._folder, self._people = grades, folder, people
        self._excused = {people.find(who, name) for who in settings.excused.get(name, ())}
        self._zero = {people.find(who, name) for who in settings.zero.get(name, ())}
        self._has_roster = has_roster(grades.people.students)
        self._may_be_groups = not self._has_roster and self._is_named_for_groups()

    def _is_named_for_groups(self) -> bool:
        """Canvas files a group's work under the group's name and one member's id."""
        unlike = []
        for person in self._people.everyone:
            entry = person.entries.get(self.name)
            elsewhere = [n for e in person.entries.values() if e is not entry for n in e.names]
            if entry and entry.names and elsewhere and "canvas" in entry.ids:
                unlike.append(not any(could_be_named(entry.names[0], n) for n in elsewhere))
        return 2 * sum(unlike) > len(unlike)

    def cell(self, person: Individual) -> Cell:
        if person in self._excused:
            return Cell(State.EXCUSED)
        entry = person.entries.get(self.name)
        grade = self.grades.by_id[entry.id] if entry else None
        if holds := grade.holds if grade else self.grades.holds:
            advice = f"{holds[0].reason.cause}. {holds[0].explain(self._folder)}"
            return Cell(State.HELD, hold=holds[0].reason.value, advice=advice)
        if grade and grade.work.used:
            assert grade.total is not None
            if person in self._zero:
                advice = f"They have work in {self.name} now. Take them out of its `zero`."
                return Cell(State.HELD, hold="listed-as-zero", advice=advice)
            return Cell(State.GRADED, grade.total)
        return Cell(State.MISSING) if person in self._zero else self._without_work(person)

    def _without_work(self, person: Individual) -> Cell:
        people, name = self._people, self.name
        if others := [o for o in people.unsettled(name) if people.may_be_one(person, o)]:
            advice = people.advice(person, others, name)
            return Cell(State.HELD, hold="unclear-person", advice=advice)
        if name not in person.entries and self._may_be_groups:
            advice = "This looks like group work. Give its run a --roster with a `group` column."
            return Cell(State.HELD, hold="group-suspected", advice=advice)
        if name not in person.entries and self._has_roster:
            advice = (
                f'They are not on its roster. Add "{person.reference}" to `excused` or `zero` '
                f"under [{name}] in the settings."
            )
            return Cell(State.HELD, hold="not-enrolled", advice=advice)
        return Cell(State.MISSING)
