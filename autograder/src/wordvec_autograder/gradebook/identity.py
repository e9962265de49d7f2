"""Who is in the class, and whose each attempt is. What is in doubt is given to nobody."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import groupby

from wordvec_autograder.gradebook.attempts import Attempt, find_attempts
from wordvec_autograder.gradebook.directory import (
    Directory,
    Evidence,
    could_be_named,
    letters,
    numbers_in,
)
from wordvec_autograder.gradebook.facts import Facts, Match, Roster
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.submissions.person import Person, checksum

_ENROLLING = ("roster", "absent")


@dataclass(eq=False)
class Student:
    person: Person
    ids: dict[str, int] = field(default_factory=dict)
    """Each id that a roster or an upload has given them, and the fact that first did."""
    listings: list[tuple[Roster, Person]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    hold: Hold | None = None
    team: str = ""
    """Their group, if the assignment is group work."""

    @property
    def id(self) -> str:
        return self.person.student

    @property
    def enrolled(self) -> bool:
        """Whether they have a row even if they send nothing."""
        return any(roster.role in _ENROLLING for roster, _ in self.listings)

    @property
    def has_work(self) -> bool:
        return any(not attempt.withdrawn for attempt in self.attempts)


class Class:
    """Everyone whom a sheet lists or who sent something, in `students`, in order of id."""

    def __init__(self, facts: Facts) -> None:
        self.students: list[Student] = []
        self.is_group_work = False
        self._directory: Directory[Student] = Directory()
        for roster in facts.of(Roster):
            self._add_roster(roster)
        self._groups = defaultdict(list)
        for student in self.students:
            if key := letters(student.person.group):
                self._groups[key].append(student)

        attempts = find_attempts(facts)
        self._suspects: list[Attempt] = []
        self._in_doubt: dict[Student, Attempt] = {}
        """Where it is unclear whether groups share their work: each member, and some of it."""
        self._possible: list[tuple[Attempt, Student]] = []
        self._owners = self._find_owners(attempts)
        matched = self._apply_matches(facts.of(Match), attempts)
        self._share_in_groups([attempt for attempt in attempts if attempt not in matched])
        for attempt in attempts:
            for owner in self._owners[attempt]:
                owner.attempts.append(attempt)
        self._hold_the_doubtful(matched)
        self._settle_ids()

    def find(self, person: Person | str) -> Student | None:
        """By any id, login, email address or full name that only one student has."""
        return self._directory.find(Person(person) if isinstance(person, str) else person)

    def _new_student(self, person: Person) -> Student:
        self.students.append(Student(person))
        return self.students[-1]

    def _add_roster(self, roster: Roster) -> None:
        found = [self._listed_before(person) for person in roster.people]
        claims = Counter(found)
        # A later roster can move someone out of a group. Other sheets only add to what we know.
        regrouped = roster.role == "roster" and any(person.group for person in roster.people)
        for person, known in zip(roster.people, found, strict=True):
            alone = known and (claims[known] == 1 or person.student in known.ids)
            student = known if known and alone else self._new_student(person)
            merged = _merged(student.person, person)
            student.person = replace(merged, group=person.group) if regrouped else merged
            student.ids.setdefault(person.student, roster.number)
            student.listings.append((roster, person))
            self._directory.add(person, student)

    def _listed_before(self, person: Person) -> Student | None:
        student = self._directory.find(person, Evidence.ALIAS)
        if student is None and (student := self._directory.find(person)):
            if _are_namesakes(person, student.person):
                return None
        if student and "moodle" in person.lms_ids.keys() & student.person.lms_ids.keys():
            # Participant ids start again in each assignment, so another's sheet can repeat one.
            same_address = any(a and a in student.person.aliases for a in person.aliases)
            if not same_address and not could_be_named(person.name, student.person.name):
                return None
        return student

    def _find_owners(self, attempts: list[Attempt]) -> dict[Attempt, list[Student]]:
        by_sender: dict[str, list[Student]] = {}
        strangers: dict[Student, Attempt] = {}
        for seen, batch in groupby(attempts, key=lambda attempt: attempt.first_seen):
            senders = {a.sender: a for a in batch if a.sender not in by_sender}
            for name, attempt in senders.items():
                by_sender[name] = self._by_id(attempt)
                if not by_sender[name]:
                    by_sender[name] = [self._new_student(attempt.upload.sender)]
                    strangers[by_sender[name][0]] = attempt
                    by_sender[name][0].ids[name] = attempt.number
            for name, attempt in senders.items():  # two senders in one download are two people
                if (student := by_sender[name][0]) in strangers and attempt.first_seen == seen:
                    self._directory.add(replace(attempt.upload.sender, name=""), student)
        owners = {attempt: by_sender[attempt.sender] for attempt in attempts}
        self._by_name(strangers, owners)
        return owners

    def _by_id(self, attempt: Attempt) -> list[Student]:
        upload, sender = attempt.upload, attempt.upload.sender
        student = self._directory.find(sender, Evidence.ALIAS)
        name = upload.sent_name or ("" if student or upload.lms else sender.student)
        if group := self._groups.get(letters(name)):
            self.is_group_work = True
            return group
        if student is None and (number := sender.lms_ids.get("canvas")):
            student = self._directory.find(replace(sender, aliases=(number,)), Evidence.ALIAS)
        if student is None:
            return [] if upload.lms else self._by_number_in_name(attempt)
        if not could_be_named(upload.sent_name, student.person.name):
            if upload.lms != "canvas" or "canvas" not in student.person.lms_ids:
                self._possible.append((attempt, student))  # the number may be a group's
                self._suspects.append(attempt)
                return []
            if not student.person.group:
                self._suspects.append(attempt)  # Canvas gives a group's file one member's id
        student.ids.setdefault(sender.student, attempt.number)
        student.person = _merged(student.person, sender, rename=not student.listings)
        return [student]

    def _by_number_in_name(self, attempt: Attempt) -> list[Student]:
        """As in `2021001_王芳`. The rest of the name must not be someone else's."""
        pieces = numbers_in(attempt.sender)
        sharing = self._directory.sharing
        found = {s: None for piece in pieces for s in sharing(Person(piece), Evidence.ALIAS)}
        rest = re.sub(
            r"\b(?:a|hw)\d\b|\w?[0-9]{4,}(?![0-9])", "", re.sub("[-+_]", " ", attempt.sender)
        )
        named = sharing(Person(rest), Evidence.NAME) if pieces and rest.strip() else []
        if len(found) == 1 and (not named or next(iter(found)) in named):
            [student] = found
            if attempt.first_seen < min(
                student.ids.values()
            ):  # it had a row before the roster came
                student.ids[attempt.sender] = attempt.number
            return [student]
        self._possible += [(attempt, student) for student in [*found, *named]]
        return []

    def _by_name(
        self, strangers: dict[Student, Attempt], owners: dict[Attempt, list[Student]]
    ) -> None:
        """A name is proof only if one listed person has it, and no other upload is theirs."""
        claims = Counter(s for found in {id(o): o for o in owners.values()}.values() for s in found)
        namesakes = {}
        for stranger, attempt in strangers.items():
            found = (
                student
                for evidence in (Evidence.ALIAS, Evidence.NAME)
                for student in self._directory.sharing(attempt.upload.sender, evidence)
            )
            namesakes[stranger] = [student for student in dict.fromkeys(found) if student.listings]
            claims.update(namesakes[stranger])
        doubted, merged = {attempt for attempt, _ in self._possible}, {}
        for stranger, attempt in strangers.items():
            match namesakes[stranger]:
                case [student] if claims[student] == 1 and attempt not in doubted:
                    student.ids |= stranger.ids
                    student.person = _merged(student.person, stranger.person, rename=False)
                    merged[stranger] = student
                case students:
                    self._possible += [(attempt, student) for student in students]
        for attempt, those in owners.items():
            owners[attempt] = [merged.get(student, student) for student in those]
        self.students = [student for student in self.students if student not in merged]

    def _apply_matches(self, matches: list[Match], attempts: list[Attempt]) -> set[Attempt]:
        by_id = {name: student for student in reversed(self.students) for name in student.ids}
        by_sender, matched = defaultdict(list), set()
        for attempt in attempts:
            by_sender[attempt.sender].append(attempt)
        for match in matches:
            owners = [by_id[name] for name in match.students if name in by_id]
            for attempt in by_sender[match.sender]:
                if owners and (not match.upload or match.upload in attempt.numbers):
                    self._owners[attempt] = owners
                    matched.add(attempt)
                    for owner in owners if owners[1:] else ():
                        owner.team = attempt.upload.sent_name or attempt.sender
        return matched

    def _share_in_groups(self, attempts: list[Attempt]) -> None:
        """Groups whose members mostly send different work are tutorial groups, and share none."""
        sent: defaultdict[str, dict[Student, Attempt]] = defaultdict(dict)
        for attempt in attempts:
            owner = self._owners[attempt][0]
            if (key := letters(owner.person.group)) and not attempt.withdrawn:
                sent[key][owner] = attempt
        divided = sum(len({a.upload.content for a in own.values()}) > 1 for own in sent.values())
        self.is_group_work |= bool(sent) and not divided
        if self.is_group_work:
            for student in self.students:
                student.team = student.person.group or student.team
            for attempt in attempts:
                owners = self._owners[attempt]
                if len(owners) == 1 and (key := letters(owners[0].person.group)) in sent:
                    self._owners[attempt] = self._groups[key]
        elif 2 * divided <= len(sent):
            self._in_doubt = {
                s: [*own.values()][-1] for key, own in sent.items() for s in self._groups[key]
            }

    def _hold_the_doubtful(self, matched: set[Attempt]) -> None:
        def is_open(attempt: Attempt) -> bool:
            return not attempt.withdrawn and attempt not in matched

        for attempt, student in self._possible:
            if is_open(attempt) and not (attempt.upload.sent_name and student.has_work):
                advice = (
                    f"Upload {attempt.number}, from {attempt.sender}, is not certainly anyone's. "
                    "If it is not theirs, name its owner instead, or `withdraw` it:"
                )
                command = "match", attempt.sender, student.id
                student.hold = Hold(Reason.UNCLEAR_OWNER, advice, command)
        for student, attempt in self._in_doubt.items():
            if not student.has_work and not student.hold:
                advice = (
                    f"Some groups sent one piece of work and some several. If upload {attempt.number} "
                    "is not theirs too, `undo` the roster with the groups. If it is, use"
                )
                command = "match", attempt.sender, self._owners[attempt][0].id, student.id
                student.hold = Hold(Reason.GROUP_SUSPECTED, advice, command)
        if suspect := next(filter(is_open, self._suspects), None):
            advice = (
                f"Upload {suspect.number} is named {suspect.upload.sent_name!r}, unlike the person "
                "with its id. Give `run` a --roster with a `group` column, or name its owners with"
            )
            hold = Hold(Reason.GROUP_SUSPECTED, advice, ("match", suspect.sender, "STUDENT..."))
            for student in self.students:
                if not student.has_work and not student.person.group:
                    student.hold = student.hold or hold

    def _settle_ids(self) -> None:
        """Each keeps the id under which they first had a row."""
        taken = set()
        self.students = [s for s in self.students if s.attempts or s.listings]
        for student in self.students:
            enrolled = {p.student for roster, p in student.listings if roster.role in _ENROLLING}
            shown = enrolled | {attempt.sender for attempt in student.attempts}
            name = min(student.ids, key=lambda name: (name not in shown, student.ids[name]))
            while name.casefold() in taken:  # ids that differ in case alone are one file on a Mac
                name = f"{name}-{checksum(name)}"
            taken.add(name.casefold())
            student.person = replace(student.person, student=name)
        self.students.sort(key=lambda student: student.id)
        self._directory = Directory((student.person, student) for student in self.students)
        for student in self.students:
            for name in student.ids:
                self._directory.add(replace(student.person, student=name), student)


def _are_namesakes(one: Person, other: Person) -> bool:
    """Whether two sheets give one name ids of the same kind, none of which is shared."""
    addresses = [any("@" in alias for alias in person.aliases) for person in (one, other)]
    return all(addresses) or bool(one.name and other.name and not one.lms_ids | other.lms_ids)


def _merged(known: Person, other: Person, rename: bool = True) -> Person:
    return Person(
        known.student,
        (other.name or known.name) if rename else (known.name or other.name),
        known.lms_ids | other.lms_ids,
        tuple(dict.fromkeys(filter(None, known.aliases + other.aliases))),
        other.group or known.group,
    )
