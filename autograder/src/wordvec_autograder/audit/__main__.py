"""Run the audits, print their results, and exit with 1 if any fails."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from wordvec.cli.shell import new_app, run
from wordvec.errors import WordvecError
from wordvec_autograder.audit import AuditResult, known_solutions, mutants, seeds
from wordvec_autograder.course import Course

app = new_app("Test that the checks are fair.")


@app.command()
def audit(
    assignments: Annotated[list[str] | None, typer.Argument(metavar="aN")] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="mistakes, variations, mutants or seeds.")
    ] = None,
    n_seeds: Annotated[int, typer.Option("--seeds", min=1)] = 30,
) -> None:
    """Test that the checks are fair: all assignments and all audits, or those named."""
    audits: dict[str, Callable[[Course, str], AuditResult]] = {
        "mistakes": known_solutions.audit_mistakes,
        "variations": known_solutions.audit_variations,
        "mutants": mutants.audit_mutants,
        "seeds": partial(seeds.audit_seeds, seeds=n_seeds),
    }
    if unknown := set(only or ()) - audits.keys():
        raise WordvecError(f"There is no audit {min(unknown)!r}. Use {', '.join(audits)}.")
    course, passed = Course.find(), True
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):  # mutants warn a lot
        for assignment in assignments or course.assignments():
            for name in only or audits:
                result = audits[name](course, assignment)
                for line in [*result.summary, *(f"FAULT {failure}" for failure in result.failures)]:
                    typer.echo(f"{assignment}  {line}")
                passed &= not result.failures
    raise typer.Exit(0 if passed else 1)


if __name__ == "__main__":
    run(app)
