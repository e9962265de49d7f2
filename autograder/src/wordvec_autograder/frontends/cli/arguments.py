"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AssignmentArgument = Annotated[str, typer.Argument(metavar="aN", help="a1 to a6.")]
RunArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of a grading run.")]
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
