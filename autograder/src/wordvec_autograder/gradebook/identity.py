"""Who is in the class, and whose each attempt is. What is in doubt is given to nobody."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

from wordvec_autograder.gradebook.attempts import Attempt, find_attempts
from wordvec_autograder.gradebook.directory import Directory, Evidence, numbers_in
from wordvec_autograder.gradebook.facts import Facts, Match, Roster
from wordvec_autograder.gradebook.groups import Groups, Owners
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.student import Student, listed_students
from wordvec_autograder.submissions.person import Person, checksum
from wordvec_autograder.submissions.remarks import listed

_NOT_A_NAME = re.compile(r"(?i)\b(?:a|hw|homework|assignment) ?\d\b|作业.?|[a-z]?\d{4,}")


class Class:
    """Everyone whom a sheet lists or who sent something, in `students`, in order of id."""

    def __init__(self, facts: Facts) -> None:
        self._directory: Directory[Student] = Directory()
        self.students = listed_students(facts.of(Roster), self._directory)
        self._groups = Groups([*self.students])
        self._may_be_groups: list[Attempt] = []
        self._possible_owners: list[tuple[Attempt, Student]] = []

        attempts = find_attempts(facts)
        owners = self._find_owners(attempts)
        matched = self._apply_matches(facts.of(Match), attempts, owners)
        self._groups.share([attempt for attempt in attempts if attempt not in matched], owners)
        self.is_group_work = self._groups.share_work
        for attempt in attempts:
            for owner in owners[attempt]:
                owner.attempts.append(attempt)
        self._hold_the_doubtful(matched)
        self._settle_ids()

    def find(self, name: str) -> Student | None:
        """By any id, login, email address or full name that only one student has."""
        return self._directory.find(Person(name))

    def _find_owners(self, attempts: list[Attempt]) -> Owners:
        by_sender: dict[str, list[Student]] = {}
        strangers: dict[Student, Attempt] = {}
        # A group that is renamed in Moodle keeps its number, and the roster has only its last name.
        groups = {
            attempt.upload.sender.lms_ids.get("moodle"): members
            for attempt in attempts
            if (members := self._groups.named(attempt.upload.sent_name))
        }
        for _, batch in groupby(attempts, key=lambda attempt: attempt.first_seen):
            senders = {a.sender: a for a in batch if a.sender not in by_sender}
            new = []
            for name, attempt in senders.items():
                number = attempt.upload.sender.lms_ids.get("moodle", "")
                by_sender[name] = groups.get(number) or self._by_id(attempt)
                if not by_sender[name]:
                    new.append(stranger := Student(attempt.upload.sender, {name: attempt.number}))
                    by_sender[name], strangers[stranger] = [stranger], attempt
            for stranger in new:  # only now, as two senders in one download are two people
                self._directory.add(replace(stranger.person, name=""), stranger)
        merged = self._by_name(strangers, by_sender)
        self.students += [stranger for stranger in strangers if stranger not in merged]
        return {a: [merged.get(s, s) for s in by_sender[a.sender]] for a in attempts}

    def _by_id(self, attempt: Attempt) -> list[Student]:
        upload, sender = attempt.upload, attempt.upload.sender
        student = self._directory.find(sender, Evidence.ALIAS)
        name = upload.sent_name or ("" if student or upload.lms else sender.student)
        if members := self._groups.named(name):
            return members
        if student is None and (number := sender.lms_ids.get("canvas")):
            student = self._directory.find(replace(sender, aliases=(number,)), Evidence.ALIAS)
        if student is None:
            return [] if upload.lms else self._by_parts_of_name(attempt)
        # Between two uploads with no roster, one id is one sender, whatever they are called.
        if student.listings and not student.answers_to(upload.sent_name):
            if upload.lms != "canvas" or "canvas" not in student.person.lms_ids:
                self._possible_owners.append((attempt, student))  # the number may be a group's
                self._may_be_groups.append(attempt)
                return []
            if not student.person.group:  # Canvas gives a group's file one member's id
                self._may_be_groups.append(attempt)
        student.ids.setdefault(sender.student, attempt.number)
        student.learn(sender, rename=not student.listings)
        return [student]

    def _by_parts_of_name(self, attempt: Attempt) -> list[Student]:
        """By the number in a name such as `2021001_王芳`, if the rest names nobody else."""
        sharing, name = self._directory.sharing, attempt.sender
        found = {s: None for n in numbers_in(name) for s in sharing(Person(n), Evidence.ALIAS)}
        words = re.sub("[-+_]", " ", name)
        rest = _NOT_A_NAME.sub("", words).strip()
        named = sharing(Person(rest), Evidence.NAME) if rest and rest != words else []
        match [*found]:
            case [student] if not named or student in named:
                had_a_row = attempt.first_seen < min(student.ids.values())
                student.ids |= {name: attempt.number} if had_a_row else {}
                return [student]
        self._possible_owners += [(attempt, student) for student in [*found, *named]]
        return []

    def _by_name(
        self, strangers: dict[Student, Attempt], by_sender: dict[str, list[Student]]
    ) -> dict[Student, Student]:
        """Who each stranger is. A name is proof only if one person has it and sent nothing else."""
        claims = Counter(student for owners in by_sender.values() for student in owners)
        namesakes = {}
        for stranger, attempt in strangers.items():
            found = (
                student
                for evidence in (Evidence.ALIAS, Evidence.NAME)
                for student in self._directory.sharing(attempt.upload.sender, evidence)
            )
            namesakes[stranger] = [student for student in dict.fromkeys(found) if student.listings]
            claims.update(namesakes[stranger])
        doubted, merged = {attempt for attempt, _ in self._possible_owners}, {}
        for stranger, attempt in strangers.items():
            match namesakes[stranger]:
                case [student] if claims[student] == 1 and attempt not in doubted:
                    student.ids |= stranger.ids
                    student.learn(stranger.person, rename=False)
                    merged[stranger] = student
                case students:
                    self._possible_owners += [(attempt, student) for student in students]
        return merged

    def _apply_matches(
        self, matches: list[Match], attempts: list[Attempt], owners: Owners
    ) -> set[Attempt]:
        by_id = {name: student for student in reversed(self.students) for name in student.ids}
        by_sender, matched = defaultdict(list), set()
        for attempt in attempts:
            by_sender[attempt.sender].append(attempt)
        for match in matches:
            named = [by_id[name] for name in match.students if name in by_id]
            for attempt in by_sender[match.sender]:
                if named and (not match.upload or match.upload in attempt.numbers):
                    owners[attempt] = named
                    matched.add(attempt)
        for attempt in filter(matched.__contains__, attempts):
            for owner in owners[attempt] if owners[attempt][1:] else ():
                owner.team = attempt.upload.sent_name or attempt.sender
        return matched

    def _hold_the_doubtful(self, matched: set[Attempt]) -> None:
        def is_open(attempt: Attempt) -> bool:
            return not attempt.withdrawn and attempt not in matched

        for student in self.students:
            if student.has_work and student.hold and student.hold.reason is Reason.GROUP_SUSPECTED:
                student.hold = None
        for attempt, student in self._possible_owners:
            if is_open(attempt) and not (attempt.upload.sent_name and student.has_work):
                advice = (
                    f"Upload {attempt.number}, from {attempt.sender}, is not certainly anyone's. "
                    "If it is not theirs, name its owner instead, or `withdraw` it:"
                )
                command = "match", attempt.sender, student.id
                student.hold = Hold(Reason.UNCLEAR_OWNER, advice, command)
        if senders := [attempt.sender for attempt in self._may_be_groups if is_open(attempt)]:
            advice = (
                f"These are named unlike the person with their id: {listed(senders)}. Give `run` a "
                "--roster with a `group` column, or name the owners of each with"
            )
            hold = Hold(Reason.GROUP_SUSPECTED, advice, ("match", "SENDER", "STUDENT..."))
            for student in self.students:
                if not student.has_work and not student.person.group:
                    student.hold = student.hold or hold

    def _settle_ids(self) -> None:
        """Each keeps the id under which they first had a row."""
        taken = set()
        self.students = [s for s in self.students if s.attempts or s.listings]
        for student in self.students:
            shown = student.enrolled_as | {attempt.sender for attempt in student.attempts}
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
