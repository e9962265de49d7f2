"""`wordvec-grade run`, `regrade` and `export`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.arguments import (
    AssignmentArgument,
    DeadlinesOption,
    RunArgument,
    TrustOption,
)
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.frontends import commands
lazy from wordvec_autograder.frontends.updating import Machines
lazy from wordvec_autograder.gradebook.attempts import is_later
lazy from wordvec_autograder.gradebook.grades import NOT_LISTED
lazy from wordvec_autograder.gradebook.holds import Reason
lazy from wordvec_autograder.gradebook.student_grade import StudentGrade
lazy from wordvec_autograder.reports.lms_export import ExportOptions
lazy from wordvec_autograder.reports.pages import count

WorkersOption = Annotated[
    int | None, typer.Option(min=1, help="Submissions at a time. Default: one per core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
]
_HOLDS_SHOWN = 10


def register(app: typer.Typer) -> None:
    for command in (run, export, regrade):
        app.command()(command)


def run(
    assignment: AssignmentArgument,
    submissions: Annotated[
        Path, typer.Argument(help="A folder with a sub-folder per student, or an LMS zip.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the grades go.")],
    roster: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Everyone on it gets a row. Can be repeated."),
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The roster's column of student ids.")
    ] = None,
    deadlines: DeadlinesOption = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="Look for copies of this earlier run's work. Can be repeated."
        ),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    trust_submissions: TrustOption = False,
) -> None:
    """Grade a class. Run it again to grade only what has changed."""
    machines = Machines(workers, scheduler, trust_submissions)
    summary = commands.grade_class(
        Course.find(),
        assignment,
        submissions,
        out,
        roster or (),
        deadlines,
        machines,
        id_column,
        earlier or (),
    )
    _print_counts(summary)
    remarks = defaultdict(list)
    for grade in summary.grades.rows:
        if remark := _remark(grade, summary.uploads):
            remarks[remark].append(grade.person.student)
    for remark, who in remarks.items():
        print(f"{remark}: {', '.join(who[:5])}{', ...' if who[5:] else ''}")
    _print_outputs(summary, out)


def _remark(grade: StudentGrade, uploads: set[int]) -> str:
    """What is worth saying of a student, after a run that read these uploads."""
    if any(hold.reason is Reason.NEWER_WORK for hold in grade.holds):
        return "The sheet shows work that is not in this download, from"
    if not grade.work.used:
        return ""
    here = [a for a in grade.student.attempts if not uploads.isdisjoint(a.numbers)]
    counting = grade.work.used[0]
    if not here:
        return "Kept from an earlier run, as this one has no work of theirs"
    if all(is_later(counting, attempt) for attempt in here):
        return "Kept from an earlier run, as this one has only older work of theirs"
    if any(is_later(attempt, counting) for attempt in here):
        return "An earlier module still counts, as `history` explains, for"
    return "Not on the roster (see `match`)" if NOT_LISTED in grade.notes else ""


def regrade(
    folder: RunArgument,
    new_questions: Annotated[
        bool, typer.Option("--new-questions", help="Take up written questions that were reworded.")
    ] = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    trust_submissions: TrustOption = False,
) -> None:
    """Grade the stored work that today's checks have not graded."""
    machines = Machines(workers, scheduler, trust_submissions)
    with commands.opened(folder, Course.find()) as update:
        summary = commands.regrade(update, machines, new_questions)
    _print_counts(summary)
    _print_outputs(summary, folder)


def export(
    folder: RunArgument,
    sheet: Annotated[
        Path | None,
        typer.Argument(help="Canvas's gradebook export, or Moodle's grading worksheet."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column to fill in.")
    ] = None,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Give 0 to those who submitted nothing.")
    ] = False,
    unmarked_as_zero: Annotated[
        bool, typer.Option("--unmarked-as-zero", help="Count unmarked written answers as 0.")
    ] = False,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT=ROW", help="Give this work to that login, id or name."),
    ] = None,
    overwrite: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Replace the grade that the sheet has for them."),
    ] = None,
    deadlines: DeadlinesOption = None,
) -> None:
    """Take in the latest marks and, given the LMS's sheet, make the files to upload."""
    options = ExportOptions(missing_as_zero, unmarked_as_zero)
    with commands.opened(folder, Course.find(), deadlines, own_views=True) as update:
        update.deadline = update.run.read_deadline()  # here a slip in it is an error
        if sheet:
            summary = commands.export(update, sheet, column, options, match or (), overwrite or ())
        else:
            summary = commands.finish(update)
    print_notices(summary.notices)
    print(f"Wrote grades.csv, feedback/ and report.html in {folder}.")
    if summary.exported:
        print(summary.exported.describe())
    else:
        _print_holds(summary, folder)


def _print_counts(summary: commands.Summary) -> None:
    statuses = Counter(grade.status for grade in summary.grades.rows)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    name = summary.grades.spec.assignment
    print(f"{name}: {counts or 'nobody'}. New or changed in this run: {summary.changed}.")


def print_notices(notices: list[str]) -> None:
    for notice in notices:
        typer.echo(notice, err=True)


def _print_outputs(summary: commands.Summary, folder: Path) -> None:
    for notice in summary.notices:
        print(notice)
    if (folder / "grades.csv").exists():
        print(f"Grades:   {folder / 'grades.csv'}")
        print(f"Report:   {folder / 'report.html'}")
        print(f"Feedback: {folder / 'feedback'}")
        print(f"Similar:  {folder / 'similar.csv'} ({count(summary.similar_pairs, 'pair')})")
    _print_holds(summary, folder)


def _print_holds(summary: commands.Summary, folder: Path) -> None:
    held = [grade for grade in summary.grades.rows if grade.total is None]
    if held:
        print(f"\nHeld, with no total: {len(held)}")
    for grade in held[:_HOLDS_SHOWN]:
        hold = grade.holds[0]
        print(f"  {grade.person.label}: {hold.reason.cause}. {hold.explain(folder)}")
    if held[_HOLDS_SHOWN:]:
        print("  report.html has the rest.")
