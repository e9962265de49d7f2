"""What the commands of `wordvec-grade` do to a run folder. `cli/` has their options and output."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from wordvec.corpus.gensim_data import fetch_gensim_files
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.updating import (
    Machines,
    Update,
    explaining_storage,
    is_out_of_date,
    is_ungraded,
    new_setup,
)
from wordvec_autograder.gradebook import decisions
from wordvec_autograder.gradebook.deadlines import read_deadline
from wordvec_autograder.gradebook.facts import Choice, EarlierRun, Facts, Upload
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.identity import Class
from wordvec_autograder.gradebook.opening import is_run_folder, open_run
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.rosters import read_rosters
from wordvec_autograder.gradebook.run_folder import locked
from wordvec_autograder.gradebook.spec import course_notebook
from wordvec_autograder.reports import lms_export
from wordvec_autograder.reports.publish import publish
from wordvec_autograder.reports.similarity.comparison import compare
from wordvec_autograder.reports.similarity.earlier import earlier_modules, read_facts
from wordvec_autograder.submissions.classes import open_class
from wordvec_autograder.submissions.uploads import printable


@dataclass(frozen=True)
class Summary:
    grades: ClassGrades
    notices: list[str]
    graded_now: int
    changed: int
    """Students who were graded now, or for whom other work counts than before."""
    uploads: set[int] = field(default_factory=set)
    """Those that were in the download just read."""
    exported: lms_export.Exported | None = None
    similar_pairs: int = 0


@contextmanager
def opened(
    path: Path,
    course: Course,
    deadlines: Path | None = None,
    own_views: bool = False,
    wait_seconds: float = 0,
) -> Iterator[Update]:
    """A run folder, locked, with the gradebook's marks and today's points taken in.

    With `own_views`, the record of a course on nbgrader's own cycle is refused.
    """
    if not is_run_folder(path):
        raise WordvecError(
            f"{path} is not the output of a grading run. Name the folder that you gave to "
            "`wordvec-grade run --out`."
        )
    with explaining_storage(path), locked(path, wait_seconds):
        update = Update(run := open_run(path, course), course)
        if not run.facts.setup.stock_cycle:
            update.take_marks(run.db_url)
        elif own_views:
            raise WordvecError(f"{path} belongs to nbgrader's own cycle: use nbgrader's commands.")
        if deadlines:
            run.remember_deadlines(deadlines)
        update.read_deadline()
        update.follow_course()
        yield update


def graded_if_possible(update: Update) -> ClassGrades:
    """The grades, once whatever lacks a result has been graded."""
    try:
        grades = update.grade(Machines(), is_ungraded)
    except WordvecError as error:  # as on a marker's machine, which has no seed or no sandbox
        update.notices.append(f"Some work needs grading, which cannot be done here. {error}")
        return update.grades()
    if update.graded_now:
        update.notices.append(f"Graded {len(update.graded_now)} with today's checks.")
    return grades


def finish(update: Update, grades: ClassGrades | None = None) -> Summary:
    """Write the views."""
    grades = grades or graded_if_possible(update)
    notices = update.all_notices(grades)
    summary = Summary(grades, notices, len(update.graded_now), len(update.graded_now))
    if update.run.facts.setup.stock_cycle:
        notices.append("`nbgrader autograde` now brings nbgrader's own files up to date.")
        return summary
    similar = compare(update.run, grades, update.course)
    notices += similar.notices
    publish(update.run, grades, similar, notices)
    return replace(summary, similar_pairs=len(similar.pairs))


def grade_class(
    course: Course,
    assignment: str,
    submissions: Path,
    out: Path,
    rosters: Sequence[Path] = (),
    deadlines: Path | None = None,
    machines: Machines | None = None,
    id_column: str | None = None,
    earlier: Sequence[Path] = (),
) -> Summary:
    # What can be refused is refused before anything is changed.
    machines = machines or Machines()
    course_notebook(course, assignment)
    if deadlines:
        read_deadline(deadlines, assignment)
    sheets = read_rosters(rosters, id_column)
    _refuse_bad_earlier(earlier, out, assignment)
    with open_class(submissions, assignment, is_student=lambda name: True):
        _refuse_bad_output(out, submissions)
    if not machines.scheduler:
        fetch_gensim_files()
    out.mkdir(parents=True, exist_ok=True)
    with explaining_storage(out), locked(out):
        if not is_run_folder(out):
            Record.create(out, [new_setup(course, assignment)])
        found = open_run(out, course)
    if found.assignment != assignment:
        raise WordvecError(
            f"{out} holds the grades of {found.assignment}. Give {assignment} its own --out."
        )

    with opened(out, course, deadlines, own_views=True) as update:
        update.notices += found.record.notices
        update.expect_same_seed()
        update.deadline = update.run.read_deadline()  # here a slip in it is an error
        known = {fact.path for fact in update.run.facts.of(EarlierRun)}
        for path in dict.fromkeys(str(folder.resolve()) for folder in earlier):
            if path not in known:
                update.run.record.append(EarlierRun(path))
        before = update.grades().by_id if update.run.facts.of(Upload) else {}
        uploads = update.read_class(submissions, sheets)
        summary = regrade(update, machines)
    changed = update.graded_now | {
        student
        for student, grade in summary.grades.by_id.items()
        if grade.work.blobs != (before[student].work.blobs if student in before else [])
    }
    return replace(summary, uploads=set(uploads), changed=len(changed))


def regrade(update: Update, machines: Machines, new_questions: bool = False) -> Summary:
    if kept := update.follow_course(new_questions):
        update.notices.append(
            f"Reworded since this run began: {', '.join(kept)}. The run keeps the question, rubric "
            "and points that it had. `wordvec-grade regrade --new-questions` takes the new ones."
        )
    return finish(update, update.grade(machines, is_out_of_date))


def export(
    update: Update,
    sheet_file: Path,
    column: str | None = None,
    options: lms_export.ExportOptions | None = None,
    matches: Sequence[str] = (),
    overwrite: Sequence[str] = (),
) -> Summary:
    """`matches` are written STUDENT=ROW. What the sheet says of its people is remembered."""
    run = update.run
    sheet = lms_export.read_sheet(sheet_file, run.assignment, column)
    trial = structs.replace(sheet.roster, number=len(run.facts.by_number) + 1)
    people = Class(Facts([*run.facts.by_number.values(), trial]))
    pairs = [(a.strip(), b.strip()) for a, _, b in (text.partition("=") for text in matches)]
    decided = [decisions.match(people, what, [owner]) for what, owner in pairs]
    listed = [s for s in people.students if any(roster is trial for roster, _ in s.listings)]
    is_of_this_class = any(student.attempts or student.hold for student in listed)
    if decided or is_of_this_class:
        sheet = replace(sheet, roster=run.add_roster(sheet.roster))
    for match in decided:
        earlier = [m.unnumbered() for m in run.facts.of(type(match)) if m.sender == match.sender]
        if match not in earlier[-1:]:
            run.record.append(match)
        _settle_for(update, match.sender)

    summary = finish(update)
    students = [decisions.find_student(summary.grades.people, name) for name in overwrite]
    options = replace(options or lms_export.ExportOptions(), overwrite=students)
    try:
        return replace(summary, exported=lms_export.export(run, summary.grades, sheet, options))
    except WordvecError as error:
        raise WordvecError("\n".join([str(error), *summary.notices])) from error


def _settle_for(update: Update, sender: str) -> None:
    """--match also chooses that sender's work, where it is unclear which attempt counts."""
    for grade in update.grades().rows:
        own = [a for a in grade.student.attempts if a.sender == sender and not a.withdrawn]
        if len(own) == 1 and any(hold.reason is Reason.UNCLEAR_ATTEMPT for hold in grade.holds):
            update.run.append_if_changed(Choice(own[0].number))


def _refuse_bad_earlier(folders: Sequence[Path], out: Path, assignment: str) -> None:
    """One that is remembered may have gone since. That must not stop the same command again."""
    facts = read_facts(out) if folders else None
    known = {fact.path for fact in facts.of(EarlierRun)} if facts else set()
    for folder in map(Path.resolve, folders):
        if out.resolve().is_relative_to(folder):
            raise WordvecError(
                f"--earlier is for another term's run, which is never changed, but --out is in "
                f"{folder}. Name another folder."
            )
        if printable(str(folder)) != str(folder):
            raise WordvecError(f"{printable(str(folder))} has a name that cannot be recorded.")
        if str(folder) not in known:
            earlier_modules(folder, assignment)


def _refuse_bad_output(out: Path, submissions: Path) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise WordvecError(
            f"{out} lies inside the submissions, which are never changed. Put --out elsewhere."
        )
    if out.is_file() or (not is_run_folder(out) and any(out.glob("[!.]*"))):
        raise WordvecError(
            f"{out} already holds something that is not a grading run, and could lose it. "
            "Give --out a new or empty folder."
        )
