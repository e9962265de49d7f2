"""What was found in the files that one student sent."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

type Problem = Literal["missing", "no-module", "ambiguous", "refused"]
"""Nothing came; files came, but not the module; several files could be it; or it is unsafe or
too big to open."""


@dataclass(frozen=True)
class Work:
    """The same files always give an equal Work. It holds no path of the grader's machine."""

    modules: dict[str, bytes] = field(default_factory=dict)
    """Each distinct version of the module, by its path in the upload."""
    chosen: str = ""
    """The key in `modules` of the one to grade. Empty exactly when there is a `problem`."""
    helpers: dict[str, bytes] = field(default_factory=dict)
    """The student's own files that the module imports, by file name. With no module, any."""
    lacks: tuple[str, ...] = ()
    """Files that the module imports and that did not come, if that is the `problem`."""
    untouched: bool = False
    """The chosen module is empty, or has every task as it was handed out."""
    problem: Problem | None = None
    reason: str = ""
    """The problem, in a sentence."""
    answers: dict[str, str] = field(default_factory=dict)
    """Markdown by grade id, with pictures as `data:` images. Blank answers are left out."""
    loose_text: str = ""
    """Markdown that the student wrote in the notebook, and that belongs to no one question."""
    documents: dict[str, bytes] = field(default_factory=dict)
    """Other files that may hold answers, such as a PDF or a photograph, by path in the upload."""
    unread: tuple[str, ...] = ()
    """Archives, notebooks and documents that could not be read whole, and may hold work."""
    other_assignment: str = ""
    """The assignment that these files are for, if they hold nothing of the one being graded."""
    timestamp: datetime | None = None
    """When it was handed in, with a time zone. Never taken from inside an upload."""
    saved: str = ""
    """The latest date that the student's own archive gives the files used, as ISO text."""
    notes: tuple[str, ...] = ()
    """What had to be decided, for the instructor and the student to read."""

    @property
    def module(self) -> bytes | None:
        return self.modules.get(self.chosen)
