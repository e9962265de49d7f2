"""What the class record holds. A fact is appended once, and never changed or removed.

The names of these classes and of their fields are the stored format. A new field needs a default.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Literal, Self

from msgspec import Struct, structs

from wordvec_autograder.digests import digest
from wordvec_autograder.submissions.person import Person
from wordvec_autograder.submissions.work import Problem

UNDATED = datetime.min.replace(tzinfo=UTC)
GRADEBOOK_ROSTER = "the gradebook"
"""The `source` of the Roster of those who have only a row in nbgrader's gradebook."""


class Fact(Struct, frozen=True, tag=True, kw_only=True, omit_defaults=True):
    number: int = 0
    """Its place in the record, from 1. Other facts and the commands refer to it by this."""
    at: datetime = UNDATED

    def unnumbered(self) -> Self:
        """Itself as it was before it was appended, to tell whether a new fact repeats it."""
        return structs.replace(self, number=0, at=UNDATED)


class Setup(Fact, frozen=True):
    """The assignment as it is set. The latest one applies."""

    assignment: str
    seed_fingerprint: str
    source_notebook: str
    stock_cycle: bool = False
    """The record serves nbgrader's own commands, whose folders hold its views."""


class Upload(Fact, frozen=True):
    """One sender's files. Most fields are those of `Work`, with digests in place of contents."""

    sender: Person
    lms: str = ""
    """The LMS that named it; empty for a folder that the instructor named."""
    sent_name: str = ""
    """The name that the LMS gave it, which may be a group's."""
    attachment: int = 0
    """A number that the LMS raises with each upload."""
    downloaded: str = ""
    """The date that the LMS's zip gave it, as ISO text."""
    reply_to: str = ""
    """The name of its last file in the LMS's zip, under which Canvas takes feedback."""
    timestamp: datetime | None = None
    saved: str = ""
    modules: dict[str, str] = {}
    chosen: str = ""
    helpers: dict[str, str] = {}
    lacks: tuple[str, ...] = ()
    untouched: bool = False
    problem: Problem | None = None
    reason: str = ""
    answers: dict[str, str] = {}
    loose_text: str = ""
    documents: dict[str, str] = {}
    unread: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    migrated: bool = False
    work_digest: str = ""
    """Of the module and the answers, as run folders of format 1 knew work."""
    supersedes: tuple[str, ...] = ()
    """The `work_digest` of each upload that this one had replaced before it was migrated."""

    @property
    def module(self) -> str:
        return self.modules.get(self.chosen, "")

    @property
    def content(self) -> str:
        """Equal for two uploads of the same work, whatever their names and dates."""
        files = [sorted(part.values()) for part in (self.modules, self.helpers, self.documents)]
        rest = self.module, self.problem, sorted(self.answers.items()), self.loose_text
        # What could not be read has no digest, so it is known by its name and its LMS's number.
        unknown = self.unread or self.problem == "refused"
        return digest(ascii([files, rest, unknown and (self.unread, self.reason, self.attachment)]))


class IntakeStarted(Fact, frozen=True):
    """A download is being read. Until its Intake follows, it may hold work that is not here."""

    source: str


class Intake(Fact, frozen=True):
    """A download was read whole. An upload counts only through an Intake that lists it."""

    source: str
    uploads: tuple[int, ...]


class Roster(Fact, frozen=True):
    """The people in a --roster, an export's sheet, or the deadlines' table.

    Those with an empty folder, or only a row in nbgrader's gradebook, are "absent".
    """

    source: str
    role: Literal["roster", "export", "times", "absent"]
    people: tuple[Person, ...]


class DeadlinesFile(Fact, frozen=True):
    path: str


class GradebookDates(Fact, frozen=True):
    """The due date and extensions that a course set in nbgrader's gradebook, in case it is lost."""

    due: datetime | None
    extensions: dict[str, timedelta]


class Result(Fact, frozen=True):
    """The outcome of one module and its helpers, under one version of the checks and one seed."""

    code: str
    version: str
    outcome: str
    """The digest of the whole Outcome, which has the messages."""
    points: dict[str, float] = {}
    failure: str = ""
    """Why the grader gave no points, if it failed."""
    migrated: bool = False
    """It is an earlier release's, and stands until the next run."""


class Mark(Fact, frozen=True):
    """What a marker gave to a question or a task. It counts only for the `subject` they saw."""

    sender: str
    """Whose upload it was given to. So it follows the work to its owner, or to a whole group."""
    cell: str
    subject: str
    points: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    marker: str = ""
    replaces: tuple[int, ...] = ()
    """The marks that the marker was shown."""
    items: tuple[str, ...] = ()
    """The rubric items that are ticked. Their points are added to `points`."""

    @property
    def id(self) -> str:
        """Unlike its number, this is the same in every copy of the record."""
        return self.at.isoformat()


class RubricItem(Fact, frozen=True):
    """The latest one with this `cell` and `id` applies, to every mark that has it ticked."""

    cell: str
    id: str
    text: str
    points: float
    out_of: float
    """The points that its question had then."""
    removed: bool = False
    marker: str = ""
    """Empty for a copy of the notebook's item."""


class EarlierRun(Fact, frozen=True):
    """Another term's run folder, with whose work this class's is compared."""

    path: str


class Choice(Fact, frozen=True):
    """This attempt counts."""

    upload: int
    file: str = ""
    submitted: datetime | None = None


class Match(Fact, frozen=True):
    """This sender's work belongs to these students: one upload, or else all, later ones too."""

    sender: str
    students: tuple[str, ...]
    upload: int = 0


class Withdrawal(Fact, frozen=True):
    """This attempt does not count, even if a later download holds it again."""

    upload: int


class Undo(Fact, frozen=True):
    fact: int


class Export(Fact, frozen=True):
    """What was sent to a column of an LMS's sheet. Both dicts are by the LMS's id for a row."""

    lms: str
    column: str
    sent: dict[str, float]
    found: dict[str, str] = {}
    """What the cells held before, where they were not empty."""


type Undoable = (
    Choice
    | Match
    | Withdrawal
    | Undo
    | Intake
    | IntakeStarted
    | Roster
    | DeadlinesFile
    | EarlierRun
)
type AnyFact = Setup | Upload | Result | Mark | RubricItem | Export | GradebookDates | Undoable


class Facts:
    """Facts by kind, in order of number, without those that are undone."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.by_number = dict(sorted({fact.number: fact for fact in facts}.items()))
        self.undone: set[int] = set()
        for fact in reversed(self.by_number.values()):
            if isinstance(fact, Undo) and fact.number not in self.undone:
                self.undone.add(fact.fact)
        self._by_kind = defaultdict(list)
        for fact in self.by_number.values():
            if fact.number not in self.undone:
                self._by_kind[type(fact)].append(fact)

    def of[F: Fact](self, kind: type[F]) -> list[F]:
        return self._by_kind[kind]  # type: ignore[return-value]

    @property
    def setup(self) -> Setup:
        return self.of(Setup)[-1]

    @cached_property
    def unfinished(self) -> list[IntakeStarted]:
        """Readings that were stopped. A migrated one has no source, and any later one ends it."""
        intakes = (fact for fact in self.by_number.values() if isinstance(fact, Intake))
        finished = {name: intake.number for intake in intakes for name in (intake.source, "")}
        return [s for s in self.of(IntakeStarted) if finished.get(s.source, 0) < s.number]
