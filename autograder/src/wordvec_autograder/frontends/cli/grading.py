"""`wordvec-grade run`."""

from pathlib import Path
from typing import Annotated

import typer

lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.run.command import Options, grade_class

AssignmentArgument = Annotated[str, typer.Argument(metavar="aN", help="a1 to a6.")]
DeadlinesOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Due date, penalty and extensions. Default: the run's."),
]
TrustOption = Annotated[
    bool,
    typer.Option(
        "--trust-submissions",
        help="Where submissions cannot be confined, run them anyway, with all your rights.",
    ),
]


def register(app: typer.Typer) -> None:
    app.command()(run)


def run(
    assignment: AssignmentArgument,
    submissions: Annotated[
        Path, typer.Argument(help="A folder with a sub-folder per student, or an LMS zip.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the grades go.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Everyone on it gets a row.")
    ] = None,
    deadlines: DeadlinesOption = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Submissions at a time. Default: one per core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    trust_submissions: TrustOption = False,
) -> None:
    """Grade a class. Run it again to grade only what has changed."""
    options = Options(roster, deadlines, workers, scheduler, trust_submissions)
    tally = grade_class(Course.find(), assignment, submissions, out, options)
    counts = ", ".join(f"{count} {status}" for status, count in tally.statuses.most_common())
    print(f"{assignment}: {counts}. New or changed in this run: {tally.graded_now}.")
    for why, who in (("no new work", tally.kept), ("only older work", tally.older)):
        if who:
            names = ", ".join(who[:5]) + (", ..." if who[5:] else "")
            print(f"Kept from an earlier run, as this one has {why} of theirs: {names}")
    for notice in tally.notices:
        print(notice)
    print(f"Grades:   {out / 'grades.csv'}")
    print(f"Report:   {out / 'report.html'}")
    print(f"Feedback: {out / 'feedback'}")
    if tally.failed:
        typer.echo("\n".join(["These have no score yet:", *tally.failed[:10]]), err=True)
