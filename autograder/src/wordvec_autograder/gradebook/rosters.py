"""The --roster files of a run, as facts."""

from collections.abc import Sequence
from pathlib import Path

from wordvec_autograder.gradebook.facts import Roster
from wordvec_autograder.submissions.roster import people_in, read_class_table
from wordvec_autograder.submissions.uploads import printable


def read_rosters(paths: Sequence[Path], id_column: str | None = None) -> list[Roster]:
    return [
        Roster(
            printable(str(path.resolve())),
            "roster",
            tuple(person for person, _ in people_in(read_class_table(path))),
        )
        for path in paths
    ]
