"""The run folders of the term's other assignments, for the late days that were spent there."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.gradebook.deadlines import Deadline, LateDays
from wordvec_autograder.gradebook.facts import Facts
from wordvec_autograder.gradebook.grades import ClassGrades, compute_grades
from wordvec_autograder.gradebook.holds import Hold
from wordvec_autograder.gradebook.late_days import Spending
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.run_folder import RunFolder

_UNREADABLE = WordvecError, OSError, sqlite3.Error


class OtherRuns:
    """Adds no fact to them, and takes no lock. Each is worked out again only once it changes."""

    def __init__(self) -> None:
        self._runs: dict[Path, RunFolder] = {}
        self._spending: dict[Path, tuple[object, Spending]] = {}

    def earlier_spending(
        self, run: RunFolder, deadline: Deadline | Hold | None, course: Course
    ) -> list[Spending]:
        if not (isinstance(deadline, Deadline) and (rules := deadline.late_days)):
            return []
        names, found = [*rules.due], self._rival_allowances(run, rules)
        for name in filter(rules.limits.get, names[: names.index(run.assignment)]):
            try:
                found.append(self._spending_in(self.find(name, run, rules), course))
            except _UNREADABLE as error:
                found.append(Spending(name, problem=str(error)))
        return found

    def later_notices(self, run: RunFolder, deadline: Deadline | Hold | None) -> list[str]:
        if not (isinstance(deadline, Deadline) and (rules := deadline.late_days)):
            return []
        names, near = [*rules.due], _folders_near(run, rules)
        later = [
            name
            for name in names[names.index(run.assignment) + 1 :]
            if rules.limits[name] and (name in near.values() or name in rules.folders)
        ]
        notice = (
            f"Late days spent on {run.assignment} also count in {', '.join(later)}. If they have "
            "changed, `wordvec-grade term` brings the grades there up to date."
        )
        return [notice] if later and rules.limits[run.assignment] else []

    def find(self, name: str, run: RunFolder, rules: LateDays) -> RunFolder:
        """The one folder of that assignment that has the same deadlines file as `run`."""
        near = [path for path, found in _folders_near(run, rules).items() if found == name]
        paths = [rules.folders[name]] if name in rules.folders else near
        runs = [self._open(path) for path in paths if Record.exists(path)]
        ours = [r for r in runs if (r.assignment, r.deadlines_file) == (name, rules.file)]
        if len(ours) == 1:
            return ours[0]
        where = f'folder = "PATH" under [{name}] in {rules.file}'
        if ours:
            raise WordvecError(
                f"{ours[0].path} and {ours[1].path} both hold {name}. Name one with {where}."
            )
        if runs and runs[0].assignment == name:
            raise WordvecError(
                f"{runs[0].path} does not have these deadlines. Give it them with `wordvec-grade "
                f"export DIR --deadlines {rules.file}`, or name another with {where}."
            )
        raise WordvecError(
            f"The run of {name}, which was due earlier, cannot be found. Grade it, or name it with "
            f"{where}. If no late day can be spent on it, put max_late_days = 0 there."
        )

    def _open(self, path: Path) -> RunFolder:
        try:
            self._runs[path].record.refreshed()
        except KeyError, WordvecError:  # new, or replaced since it was opened
            self._runs[path] = RunFolder(path, Record(path))
        return self._runs[path]

    def remember(self, run: RunFolder, grades: ClassGrades, course: Course) -> None:
        """Grades just worked out, which spares `term` doing so again for the next assignment."""
        if grades.deadline and grades.deadline.late_days:
            state = _state(run, grades.deadline, course)
            self._spending[run.path.resolve()] = state, grades.spending

    def _spending_in(self, run: RunFolder, course: Course) -> Spending:
        if not (deadline := run.read_deadline()):
            raise WordvecError(f"The deadlines of {run.path} have just changed. Try again.")
        state = _state(run, deadline, course)
        if self._spending.get(run.path, [None])[0] != state:
            facts = [*run.facts.by_number.values()]
            if times := deadline.times:  # as its own next command will record them
                times = run.known_roster(times) or structs.replace(times, number=len(facts) + 1)
                facts, deadline = [*facts, times], replace(deadline, times=times)
            grades = compute_grades(Facts(facts), run.results_version(course), deadline, run.blobs)
            self._spending[run.path] = state, grades.spending
        return self._spending[run.path][1]

    def _rival_allowances(self, run: RunFolder, rules: LateDays) -> list[Spending]:
        """With a deadlines file for each assignment, each would give all the days afresh."""
        found = []
        for path, name in _folders_near(run, rules).items():
            if name not in rules.due:
                with suppress(*_UNREADABLE):
                    theirs = self._open(path).read_deadline()
                    if theirs and theirs.late_days and theirs.due < rules.due[run.assignment]:
                        problem = (
                            f"{path} has late days from {theirs.late_days.file}. Put every due "
                            "date in one file, and give that to each run with --deadlines."
                        )
                        found.append(Spending(name, problem=problem))
        return found


def _state(run: RunFolder, deadline: Deadline, course: Course) -> object:
    """All that the late days of a run follow from."""
    last = next(reversed(run.facts.by_number.values()))
    times = deadline.times and deadline.times.people
    return last, run.results_version(course), deadline.late_days, times, deadline.table_saved


def _folders_near(run: RunFolder, rules: LateDays) -> dict[Path, str]:
    """The run folders beside this one or beside the deadlines file, each with its assignment."""
    found = {}
    for parent in {run.path.resolve().parent, rules.file.parent}:
        for label in parent.glob("*/run.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                found[label.parent.resolve()] = str(json.loads(label.read_bytes())["assignment"])
    return dict(sorted(found.items()))
