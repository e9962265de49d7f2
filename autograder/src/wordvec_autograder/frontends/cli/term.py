"""`wordvec-grade term`."""

import typer


def register(app: typer.Typer) -> None:
    pass
