"""`wordvec-grade marks`."""

import typer


def register(app: typer.Typer) -> None:
    pass
