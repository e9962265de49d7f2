"""Why a grade is held back, and what clears the hold."""

import shlex
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Reason(StrEnum):
    """Each value is an id that grades.csv and `nbgrader export` show."""

    cause: str

    def __new__(cls, value: str, cause: str = "") -> Reason:
        reason = str.__new__(cls, value)
        reason._value_, reason.cause = value, cause
        return reason

    UNFINISHED_RUN = "unfinished-run", "A run did not finish reading its submissions"
    NO_DEADLINES = "no-deadlines", "The deadlines cannot be read"
    DAMAGED = "damaged", "The stored copy of the work is damaged"
    UNCLEAR_OWNER = "unclear-owner", "An upload may be theirs"
    GROUP_SUSPECTED = "group-suspected", "Nothing submitted, but this looks like group work"
    UNCLEAR_ATTEMPT = "unclear-attempt", "Unclear which attempt counts"
    NO_MODULE = "no-module", "No module found"
    AMBIGUOUS = "ambiguous", "Unclear which file is meant"
    REFUSED = "refused", "Upload refused"
    GRADER_FAILED = "grader-failed", "The grader failed"
    NOT_GRADED = "not-graded", "Not yet graded with today's checks"
    CHANGED = "changed-since-marked", "Changed since it was marked"
    MARKS_DIFFER = "marks-differ", "Two marks for one answer differ"
    UNPLACED = "unplaced-answers", "Answers may be outside the answer cells"
    UNCLEAR_TIME = "unclear-time", "Unclear when it was handed in"
    EXTENSION_UNMATCHED = "extension-unmatched", "Late, and an extension matches nobody"
    UNCLEAR_BEST = "unclear-best", "Not yet known which attempt is the best"
    UNCLEAR_LATE_DAYS = "unclear-late-days", "Late, and unclear how many late days are left"
    NEWER_WORK = "newer-work", "Handed in after the last run"
    UNMARKED = "unmarked", "Written answers not yet marked"


PROVISIONAL = frozenset({Reason.NEWER_WORK, Reason.UNMARKED})
"""With these the total so far is certain, and is shown. It is not yet sent to an LMS."""


@dataclass(frozen=True)
class Hold:
    reason: Reason
    advice: str
    """The particulars, ending in words that lead to `command` if there is one."""
    command: tuple[str | int, ...] = ()
    """A command of wordvec-grade, and its arguments after the run folder."""

    def explain(self, folder: Path) -> str:
        if not self.command:
            return self.advice
        name, *rest = map(str, self.command)
        return f"{self.advice} `wordvec-grade {shlex.join([name, str(folder), *rest])}`"
