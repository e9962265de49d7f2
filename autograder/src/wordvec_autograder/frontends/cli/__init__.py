"""The `wordvec-grade` command. Its modules import lazily, so that `--help` is quick."""

import sys

from wordvec.cli.shell import new_app, run
from wordvec_autograder.frontends.cli import (
    authoring,
    classroom,
    decisions,
    grading,
    marks,
    review,
    term,
)

app = new_app("Word Vectors from Scratch, for instructors: release, grade, review and export.")
for commands in (grading, review, marks, term, decisions, classroom, authoring):
    commands.register(app)


def main() -> None:
    # jsonschema can do without this grammar of web addresses, which is half of nbgrader's start-up.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    run(app)
