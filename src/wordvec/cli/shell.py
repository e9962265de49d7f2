"""Options and error handling that `wordvec` and `wordvec-grade` share."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wordvec.errors import WordvecError


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


CorpusArgument = Annotated[
    str,
    typer.Argument(
        metavar="NAME_OR_PATH",
        help="default, wikipedia, text8, or your own text: a file, a zip or a folder.",
    ),
]
DeviceOption = Annotated[Device, typer.Option(help="Run on NumPy (cpu) or CuPy (cuda).")]
ExercisesOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Folder of exercise modules. Default: your workspace's."),
]


def new_app(summary: str) -> typer.Typer:
    """Create a command-line app with the project's settings."""
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # rich's help screen would double the start-up time
        pretty_exceptions_enable=False,
    )


def run(app: typer.Typer) -> None:
    """Run the app. An error that the user can fix is shown as one message, with exit status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no σ
    try:
        app()
    except WordvecError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror}: {error.filename}" if error.filename else str(error))
