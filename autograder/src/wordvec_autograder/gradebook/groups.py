"""Whether an assignment is group work, and who shares whose attempts."""

from collections import defaultdict

from wordvec_autograder.gradebook.attempts import Attempt
from wordvec_autograder.gradebook.directory import letters
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.student import Student

type Owners = dict[Attempt, list[Student]]
_LARGEST_TEAM = 8  # a larger group may be a tutorial, of which only one has handed in so far


class Groups:
    def __init__(self, students: list[Student]) -> None:
        self.share_work = False
        self._students = students
        self._members: defaultdict[str, list[Student]] = defaultdict(list)
        for student in students:
            if key := letters(student.person.group):
                self._members[key].append(student)

    def named(self, name: str) -> list[Student]:
        """The members of the group that an upload is named for, which shows that work is shared."""
        members = self._members.get(letters(name), [])
        self.share_work |= bool(members)
        return members

    def share(self, attempts: list[Attempt], owners: Owners) -> None:
        """Give each member's attempts to the whole group, unless these are tutorial groups."""
        sent: defaultdict[str, dict[Student, Attempt]] = defaultdict(dict)
        for attempt in attempts:
            owner = owners[attempt][0]
            if (key := letters(owner.person.group)) and not attempt.withdrawn:
                sent[key][owner] = attempt
        divided = sum(len({a.upload.content for a in own.values()}) > 1 for own in sent.values())
        are_teams = all(len(self._members[key]) <= _LARGEST_TEAM for key in sent)
        self.share_work |= bool(sent) and are_teams and not divided
        if self.share_work:
            for student in self._students:
                student.team = student.person.group or student.team
            for attempt in attempts:
                match owners[attempt]:
                    case [owner] if letters(owner.person.group) in sent:
                        owners[attempt] = self._members[letters(owner.person.group)]
                        self._hold_if_moved(attempt, owner)
        elif 2 * divided <= len(sent):
            for key, own in sent.items():
                self._hold_the_silent(self._members[key], own)

    def _hold_if_moved(self, attempt: Attempt, sender: Student) -> None:
        """Work under a member's name may be that of the group that they have left since."""
        groups = [p.group for sheet, p in sender.listings if sheet.number < attempt.first_seen]
        then, now = letters(next(filter(None, reversed(groups)), "")), letters(sender.person.group)
        if then != now and then in self._members and not attempt.withdrawn:
            advice = (
                f"{sender.id} changed group after sending upload {attempt.number}. Name the "
                "students whose work it is with"
            )
            for student in self._members[then] + self._members[now]:
                student.hold = Hold(
                    Reason.UNCLEAR_OWNER, advice, ("match", attempt.number, "STUDENT...")
                )

    def _hold_the_silent(self, members: list[Student], sent: dict[Student, Attempt]) -> None:
        sender, attempt = [*sent.items()][-1]
        advice = (
            f"It is unclear whether these groups share their work. If upload {attempt.number} is "
            "not theirs too, `undo` the roster with the groups. If it is, use"
        )
        for student in members:
            if student not in sent:
                command = "match", attempt.sender, sender.id, student.id
                student.hold = Hold(Reason.GROUP_SUSPECTED, advice, command)
