"""The --roster files of a run, as facts."""

from collections.abc import Sequence
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.facts import Roster
from wordvec_autograder.submissions.roster import people_in, read_class_table
from wordvec_autograder.submissions.uploads import printable


def read_rosters(paths: Sequence[Path], id_column: str | None = None) -> list[Roster]:
    """`id_column` applies to those that have it, so an LMS's sheet can come with an office's."""
    tables = [read_class_table(path, id_column) for path in paths]
    if id_column and not any(table.columns(id_column) for table in tables):
        found = "".join(f" {table.path} has: {', '.join(table.header)}." for table in tables)
        raise WordvecError(f"No --roster has the --id-column {id_column!r}.{found}")
    return [
        Roster(
            printable(str(table.path.resolve())),
            "roster",
            tuple(person for person, _ in people_in(table, id_column)),
        )
        for table in tables
    ]
