"""`wordvec-grade release` and `sample-class`: for whoever edits the course or tries it out."""

from pathlib import Path
from typing import Annotated

import typer

from wordvec_autograder.frontends.cli.arguments import AssignmentArgument
lazy from wordvec_autograder.course import Course
lazy from wordvec_autograder.course.release.checkout import find_checkout, release_into
lazy from wordvec_autograder.course.samples import write_samples


def register(app: typer.Typer) -> None:
    app.command()(release)
    app.command()(sample_class)


def release(
    assignments: Annotated[
        list[str] | None, typer.Argument(metavar="aN", help="Default: all.")
    ] = None,
) -> None:
    """Regenerate the stubs and assignments/ from solutions/."""
    checkout = find_checkout()
    changed = release_into(checkout, assignments or [])
    for path in changed:
        print(f"Wrote {path.relative_to(checkout).as_posix()}")
    if not changed:
        print("The stubs and notebooks are up to date.")


def sample_class(
    assignment: AssignmentArgument, folder: Annotated[Path, typer.Argument(metavar="DIR")]
) -> None:
    """Write a class to try the grader on: right, unfinished, mistaken and unruly work."""
    names = write_samples(Course.find(), assignment, folder)
    print(f"Wrote {len(names)} submissions to {folder}. They hold the solution: keep them private.")
