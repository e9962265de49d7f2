"""What `wordvec-grade term` does: bring each assignment's grades up to date, and add them up."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

lazy from nbgrader.apps.baseapp import NbGrader
lazy from nbgrader.coursedir import CourseDirectory

from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.frontends import commands
from wordvec_autograder.frontends.updating import Update
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.other_runs import OtherRuns
from wordvec_autograder.gradebook.settings import (
    People,
    TermSettings,
    load_settings,
    read_term_settings,
)
from wordvec_autograder.gradebook.term import TermGrades, compute_term
from wordvec_autograder.reports.term_sheet import refuse_bad_output, write_term_sheet
from wordvec_autograder.submissions.tables import number
lazy from wordvec_autograder.frontends.nbgrader_plugins import course_record

_WAIT_SECONDS = 10


def write_term(
    course: Course, folders: Sequence[Path], output: Path, settings_file: Path | None = None
) -> TermGrades:
    refuse_bad_output(output)
    updates = _one_for_each_assignment(course, folders)
    settings, others = _settings(updates, settings_file), OtherRuns()
    _expect_one_allowance(updates, others)
    runs, notices = {}, list[str]()
    for update in updates:
        with _reopened(update) as current:
            current.others = others
            runs[update.run.path] = grades = commands.graded_if_possible(current)
            said = [*update.run.record.notices, *current.notices, *grades.notices]
            if _views_are_stale(current, grades):
                commands.finish(current, grades)
                said.append("Its grades.csv and feedback were out of date, and are written again.")
        notices += [f"{update.run.assignment}: {notice}" for notice in said]
    term = compute_term(runs, settings)
    write_term_sheet(output, term)
    return replace(term, notices=notices + term.notices)


def _one_for_each_assignment(course: Course, folders: Sequence[Path]) -> list[Update]:
    """In order of due date, as late days are spent. Their locks are no longer held."""
    found: dict[str, Update] = {}
    for folder in {folder.resolve(): folder for folder in folders}.values():
        with commands.opened(folder, course, wait_seconds=_WAIT_SECONDS) as update:
            first = found.setdefault(update.run.assignment, update)
        if first is not update:
            raise WordvecError(
                f"{first.run.path} and {folder} both hold {update.run.assignment}. Give one of "
                "them. If they are two sections, make a sheet for each, or `run` both downloads "
                "into one --out."
            )
    dated = (update.deadline for update in found.values() if isinstance(update.deadline, Deadline))
    order = next(([*d.late_days.due] for d in dated if d.late_days), [])
    return [found[name] for name in dict.fromkeys([*order, *sorted(found)]) if name in found]


def _settings(updates: list[Update], named: Path | None) -> TermSettings:
    """Those of the runs' deadlines file, under those of any file that is named."""
    files = dict.fromkeys(u.run.deadlines_file for u in updates)
    own = {file: read_term_settings(file) for file in files if file and file.is_file()}
    saying = [file for file in own if replace(own[file], people=People()) != TermSettings()]
    if named:
        settings = read_term_settings(named)
        if len(saying) == 1:
            settings = settings.over(own[saying[0]])
        late_rules = {"late_days", "attempt", "penalty_per_day"} & load_settings(named).keys()
        if late_rules and named.resolve() not in own:
            raise WordvecError(
                f"{named} sets `{min(late_rules)}`, but no run has it as its deadlines file. Give "
                f"it to each with `wordvec-grade export DIR --deadlines {named}`."
            )
    elif saying[1:]:
        raise WordvecError(
            f"{saying[0]} and {saying[1]} both have settings for the term. Put them in one file, "
            "and name it with --settings."
        )
    elif lost := [file for file in files if file and file not in own]:
        raise WordvecError(
            f"The deadlines file {lost[0]} is gone. Name it again with `wordvec-grade export DIR "
            "--deadlines FILE`."
        )
    else:
        settings = own[saying[0]] if saying else TermSettings()
    # Late days follow the deadlines files' [people], so the sheet must too.
    every = dict.fromkeys(each.people for each in (settings, *own.values()))
    same = tuple(names for people in every for names in people.same)
    different = tuple(names for people in every for names in people.different)
    return replace(settings, people=People(same, different))


def _expect_one_allowance(updates: list[Update], others: OtherRuns) -> None:
    """The late days must be counted from one file, and from the very folders that are given."""
    given = {update.run.assignment: update.run.path for update in updates}
    first = None
    for update in updates:
        if not (isinstance(update.deadline, Deadline) and (rules := update.deadline.late_days)):
            continue
        if (first := first or rules.file) != rules.file:
            raise WordvecError(
                f"{first} and {rules.file} each give late days, which could be spent twice. Put "
                "every due date in one file, and give that to each run with `export --deadlines`."
            )
        for name in given.keys() & rules.due.keys():
            try:
                path = others.find(name, update.run, rules).path
            except WordvecError:  # those whom it affects are held
                continue
            if path != given[name].resolve():
                raise WordvecError(
                    f"{update.run.assignment} counts late days from {path}, and not from "
                    f'{given[name]}. Give that folder, or put folder = "PATH" under [{name}] in '
                    f"{rules.file}."
                )


@contextmanager
def _reopened(update: Update) -> Iterator[Update]:
    """In nbgrader's own cycle, with its gradebook's marks and due dates, as its export has them."""
    run = update.run
    if not run.facts.setup.stock_cycle:
        with commands.opened(run.path, update.course, wait_seconds=_WAIT_SECONDS) as current:
            yield current
        return
    root = run.path.resolve().parents[1]
    if not (root / "nbgrader_config.py").is_file():
        raise WordvecError(
            f"{run.path} belongs to nbgrader's own cycle, and its marks are in that course's "
            f"gradebook. Name it where it lies: {course_record.RECORDS}/ beside nbgrader_config.py."
        )
    with chdir(root):
        app = NbGrader()
        app.load_config_file()
        coursedir = CourseDirectory(parent=app)
    with course_record.opened(app, coursedir, run.assignment) as current:
        yield current


def _views_are_stale(update: Update, grades: ClassGrades) -> bool:
    """As after a mark, or a change to the late days that an earlier assignment took."""
    if update.run.facts.setup.stock_cycle:
        return False
    now = [(number(grade.penalty), number(grade.total)) for grade in grades.rows]
    with (
        suppress(OSError, ValueError, KeyError, csv.Error),
        (update.run.path / "grades.csv").open(encoding="utf-8-sig", newline="") as file,
    ):
        return now != [(row["late_penalty"], row["total"]) for row in csv.DictReader(file)]
    return True
