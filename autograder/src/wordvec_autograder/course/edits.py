"""Small edits to a reference module: typical mistakes, and right variations."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wordvec.errors import WordvecError


@dataclass(frozen=True)
class Edit:
    """Text replacements that turn the reference into a mistake or a variation."""

    name: str
    replacements: tuple[tuple[str, str], ...]
    task: str = ""
    """For a mistake: the task that must lose points."""
    hint: str = ""
    """For a mistake: the name of the hint that the task should give."""

    def apply(self, source: str) -> str:
        for old, new in self.replacements:
            if (count := source.count(old)) != 1:
                raise WordvecError(
                    f"Edit {self.name!r} needs {old!r} once in the reference, and it is there "
                    f"{count} times. Bring the edit up to date."
                )
            source = source.replace(old, new)
        return source


def load_edits(
    solutions: Path, kind: Literal["mistakes", "variations", "sabotage"], assignment: str
) -> list[Edit]:
    """The `[[edit]]` tables of `solutions/KIND/aN.toml`.

    `old` and `new` are strings, or arrays of equal length for an edit in several places.
    """
    path = solutions / kind / f"{assignment}.toml"
    if not path.is_file():
        return []
    edits = []
    for table in tomllib.loads(path.read_text())["edit"]:
        old, new = table.pop("old"), table.pop("new")
        pairs = [(old, new)] if isinstance(old, str) else zip(old, new, strict=True)
        edits.append(Edit(replacements=tuple(pairs), **table))
    return edits
