"""What intake hands to the grader: one student's work, or the reason there is none."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

type Problem = Literal["missing", "no-module", "ambiguous", "refused"]
"""Nothing came; files came, but not the module; several files could be it; or it is unsafe or
too big to open."""


@dataclass(frozen=True)
class Submission:
    student: str
    """Unique in the class whatever the case, and safe as a file name and as an nbgrader id."""
    name: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)
    """What an export joins on, such as {"canvas": "4117"} or {"moodle": "90"}."""
    module: bytes | None = None
    problem: Problem | None = None
    """Set exactly when `module` is None; `reason` says it in a sentence."""
    reason: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    """The text of each written answer, by grade id."""
    timestamp: datetime | None = None
    """When it was handed in, with a time zone. Never taken from inside an upload."""
    notes: tuple[str, ...] = ()
    """What intake had to decide, for the instructor and the student to read."""
    aliases: list[str] = field(default_factory=list)
    """Logins and the like from the roster, by which an extension can name the student."""
    sent_as: str = ""
    """The id that its own name gives, which for a returning student may not be `student`."""
    seen: dict[str, str] = field(default_factory=dict)
    """A digest of the work that last came under each `sent_as`, over all of a folder's runs."""
    superseded: list[str] = field(default_factory=list)
    """Digests of the work that came before that."""
    from_lms: bool = False
    """Whether its name was one that an LMS gives."""
    zipped: str = ""
    """The latest date that an LMS's zip has given its files, as ISO text in the LMS's own zone."""


class Unusable(Exception):
    """One student's upload cannot be graded. It never stops the class."""

    def __init__(self, problem: Problem, reason: str) -> None:
        super().__init__(reason)
        self.problem, self.reason = problem, reason
