"""Who is who across assignments. docs/term.md lists the evidence in order.

A Moodle participant number is never evidence: each assignment numbers its people afresh.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from wordvec.workspace import MODULES
from wordvec_autograder.gradebook.directory import could_be_named, folded, letters, numbers_in
from wordvec_autograder.gradebook.settings import People
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.submissions.tables import whole_number

_LONG_NUMBER = 5  # digits; a shorter one may be a year, or a row's place in a list
_SUGGESTED = 3


@dataclass(frozen=True, eq=False)
class Entry:
    """One student of one assignment."""

    assignment: str
    id: str
    names: tuple[str, ...]
    ids: dict[str, set[str]]
    """Those that last a term, by kind. Two people who differ in one kind are told apart by it."""
    aliases: set[str]
    has_work: bool
    is_stray: bool
    """They sent work, and are not on the assignment's roster."""

    @property
    def reference(self) -> str:
        return f"{self.assignment}:{self.id}"


def has_roster(students: Iterable[Student]) -> bool:
    return any(sheet.role == "roster" and sheet.source for s in students for sheet, _ in s.listings)


def entries_of(assignment: str, students: Sequence[Student]) -> list[Entry]:
    rostered = has_roster(students)
    return [_entry(assignment, s, rostered and not s.listings) for s in students]


def _entry(assignment: str, student: Student, is_stray: bool) -> Entry:
    listed = [person for _, person in student.listings]
    uploads = [a.upload for a in student.attempts if a.sender in student.ids]
    names = [p.name for p in (student.person, *listed)] + [u.sent_name for u in uploads]
    ids, aliases = defaultdict(set), set(map(_key, filter(None, student.person.aliases)))
    anonymous = {u.sender.lms_ids.get("canvas") for u in uploads if not u.sent_name}
    canvas = student.person.lms_ids.get("canvas")
    if canvas and (listed or canvas not in anonymous):
        ids["canvas"].add(canvas)
        aliases.add(canvas)
    for person in listed + [upload.sender for upload in uploads]:
        if not person.lms_ids:  # a folder's name, or a plain roster's id
            own, numbers = _key(person.student), numbers_in(person.student)
            numbers = [_key(number) for number in numbers if len(number) >= _LONG_NUMBER]
            aliases |= {own, *numbers}
            ids["exact"].add(own)
            if own.isdigit() or numbers:
                ids["number"] |= {*numbers} or {own}
            elif " " not in own and "@" not in own:
                ids["login"].add(own)
            names += [] if person.name or own.isdigit() else [person.student]
    if emails := {alias for alias in aliases if "@" in alias}:
        ids["email"] = emails
        aliases |= {email.partition("@")[0] for email in emails}
    known = tuple(dict.fromkeys(filter(letters, names)))
    return Entry(assignment, student.id, known, dict(ids), aliases, student.has_work, is_stray)


def _key(text: str) -> str:
    return whole_number(text) or folded(text)  # Excel drops an id's leading zeros


def _name_keys(name: str) -> set[str]:
    """With any word first, and run together as in Canvas's file names."""
    words = [letters(word) for word in re.split(r"[\s,_]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


@dataclass(eq=False)
class Individual:
    entries: dict[str, Entry]
    """By assignment."""
    ids: dict[str, set[str]]
    aliases: set[str]
    name_keys: set[str]
    not_same_as: set[Entry] = field(default_factory=set)
    by_name: bool = False
    """Only a name joins some of their entries to the rest."""

    @property
    def is_stray(self) -> bool:
        return all(entry.is_stray for entry in self.entries.values())

    @property
    def names(self) -> list[str]:
        return [name for entry in self.entries.values() for name in entry.names]

    @property
    def reference(self) -> str:
        return self.entries[min(self.entries)].reference

    def differs(self, other: Individual, *kinds: str) -> bool:
        shared = (kind for kind in kinds if kind in self.ids and kind in other.ids)
        return any(self.ids[kind].isdisjoint(other.ids[kind]) for kind in shared)


class TermPeople:
    """`problems` are the names in the settings that fit nobody, or several people."""

    def __init__(self, entries: Sequence[Entry], settings: People) -> None:
        self.problems: list[str] = []
        self._assignments = {entry.assignment for entry in entries}
        self._of = {
            e: Individual(
                {e.assignment: e}, e.ids, e.aliases, {k for n in e.names for k in _name_keys(n)}
            )
            for e in entries
        }
        self._unsettled: dict[str, list[Individual]] = {}
        self._follow(settings)
        self._join(lambda p: p.ids.get("canvas", ()), lambda key, a, b: True)
        self._join(lambda p: p.ids.get("email", ()), lambda key, a, b: True)
        self._join(lambda p: p.ids.get("exact", ()), _alias_is_enough)
        self._join(lambda p: p.aliases, _alias_is_enough)
        self._join(lambda p: p.name_keys, _name_is_enough, by_name=True)

    @property
    def everyone(self) -> list[Individual]:
        return list(dict.fromkeys(self._of.values()))

    def of(self, entry: Entry) -> Individual:
        return self._of[entry]

    def find(self, name: str, assignment: str) -> Individual | None:
        """By `aN:ID`, or by any id or name: first among this assignment's people, then all."""
        if self._is_elsewhere(name):
            return None
        entries = self._named(name)
        own = [entry for entry in entries if entry.assignment == assignment]
        found = {self._of[entry] for entry in own or entries}
        if len(found) == 1:
            return found.pop()
        self._complain(name, entries)
        return None

    def _is_elsewhere(self, name: str) -> bool:
        """Whether it is an id in an assignment that is left out."""
        assignment, colon, _ = name.partition(":")
        return bool(colon) and assignment in MODULES and assignment not in self._assignments

    def _named(self, name: str) -> list[Entry]:
        key, keys = _key(name), _name_keys(name)
        return (
            [e for e in self._of if name in (e.id, e.reference)]
            or [e for e in self._of if key in e.aliases]
            or [
                entry
                for entry, person in self._of.items()
                if keys & person.name_keys and keys.intersection(map(letters, entry.names))
            ]
        )

    def _complain(self, name: str, entries: list[Entry]) -> None:
        some = ", ".join(entry.reference for entry in entries[:_SUGGESTED])
        self.problems.append(f"{name!r} " + (f"could be {some}" if some else "matches no student"))

    def _follow(self, settings: People) -> None:
        def entries(name: str) -> list[Entry]:
            if self._is_elsewhere(name):
                return []
            found = self._named(name)
            if not found or len({entry.assignment for entry in found}) < len(found):
                self._complain(name, found)
                return []
            return found

        for names in settings.different:
            groups = [entries(name) for name in names]
            for one, other in combinations(groups, 2):
                for entry in one:
                    self._of[entry].not_same_as.update(other)
        for names in settings.same:
            group = list(dict.fromkeys(self._of[e] for name in names for e in entries(name)))
            if all(_can_join(a, b) for a, b in combinations(group, 2)):
                self._merge(group)
            else:
                self.problems.append(
                    f"{list(names)} are listed as different too, or are two rows of one "
                    "assignment, which `match` joins"
                )

    def _join(
        self,
        keys: Callable[[Individual], Iterable[str]],
        is_enough: Callable[[str, Individual, Individual], bool],
        by_name: bool = False,
    ) -> None:
        """Join those who share a key, unless any two of them cannot be one person."""
        sharing = defaultdict(list)
        for person in self.everyone:
            for key in keys(person):
                sharing[key].append(next(iter(person.entries.values())))
        for key, entries in sorted(sharing.items()):
            group = list(dict.fromkeys(self._of[entry] for entry in entries))
            if group[1:] and all(
                _can_join(a, b) and not a.differs(b, "canvas") and is_enough(key, a, b)
                for a, b in combinations(group, 2)
            ):
                self._merge(group)
                group[0].by_name |= by_name

    def _merge(self, group: list[Individual]) -> None:
        for other in group[1:]:
            first = group[0]
            first.entries |= other.entries
            first.ids = first.ids | {k: v | first.ids.get(k, set()) for k, v in other.ids.items()}
            first.aliases = first.aliases | other.aliases
            first.name_keys |= other.name_keys
            first.not_same_as |= other.not_same_as
            first.by_name |= other.by_name
            self._of.update(dict.fromkeys(other.entries.values(), first))

    def unsettled(self, assignment: str) -> list[Individual]:
        """Those with work there who may yet turn out to be someone else."""
        if assignment not in self._unsettled:
            self._unsettled[assignment] = [
                person
                for person in self.everyone
                if (entry := person.entries.get(assignment)) and entry.has_work
                if entry.is_stray or len(person.entries) < len(self._assignments)
            ]
        return self._unsettled[assignment]

    def may_be_one(self, a: Individual, b: Individual) -> bool:
        """Whether nothing tells apart two who were not joined. A name alone does not."""
        for name in a.entries.keys() & b.entries.keys():
            one, other = a.entries[name], b.entries[name]
            if not ((one.is_stray and not other.has_work) or (other.is_stray and not one.has_work)):
                return False
        if a.differs(b, "canvas") or _said_to_differ(a, b):
            return False
        if a.is_stray or b.is_stray or _look_alike(a, b):  # a stray's id may be mistyped
            return True
        return not a.differs(b, "email", "login", "number")

    def advice(self, person: Individual, others: list[Individual], assignment: str) -> str:
        others = sorted(others, key=lambda other: not _look_alike(person, other))
        theirs = [other.entries[assignment] for other in others[:_SUGGESTED]]
        pair = json.dumps([person.reference, theirs[0].reference], ensure_ascii=False)
        who = " or ".join(entry.reference for entry in theirs) + " or others" * bool(
            others[_SUGGESTED:]
        )
        if assignment in person.entries:
            return (
                f"The work of {who} may be theirs. `match` or `withdraw` it, or put "
                f"different = [{pair}] under [people] in the settings."
            )
        return (
            f"They may be {who}. Give each run a --roster with everyone's email address or id, or "
            f"put same = [{pair}] or different = [{pair}] under [people] in the settings."
        )


def _look_alike(a: Individual, b: Individual) -> bool:
    return not (a.name_keys.isdisjoint(b.name_keys) and a.aliases.isdisjoint(b.aliases))


def _said_to_differ(a: Individual, b: Individual) -> bool:
    return any(
        x.not_same_as and not x.not_same_as.isdisjoint(y.entries.values())
        for x, y in ((a, b), (b, a))
    )


def _can_join(a: Individual, b: Individual) -> bool:
    return a.entries.keys().isdisjoint(b.entries) and not _said_to_differ(a, b)


def _alias_is_enough(key: str, a: Individual, b: Individual) -> bool:
    """Two lists can use one number for two people, and two domains one login."""
    if not (key.isdigit() or a.differs(b, "email", "number")):
        return True
    own, theirs = ([n for n in p.names if _key(n) not in p.aliases] for p in (a, b))
    if not (own and theirs):
        return not a.differs(b, "email")
    if key.isdigit() and len(key) >= _LONG_NUMBER:
        return any(could_be_named(x, y) or could_be_named(y, x) for x in own for y in theirs)
    return not a.name_keys.isdisjoint(b.name_keys)


def _name_is_enough(key: str, a: Individual, b: Individual) -> bool:
    return not a.differs(b, "email", "login", "number")
