"""One person in the class, as the rosters together describe them."""

from collections import Counter
from dataclasses import dataclass, field, replace

from wordvec_autograder.gradebook.attempts import Attempt
from wordvec_autograder.gradebook.directory import Directory, Evidence, could_be_named
from wordvec_autograder.gradebook.facts import Roster
from wordvec_autograder.gradebook.holds import Hold
from wordvec_autograder.submissions.person import Person


@dataclass(eq=False)
class Student:
    person: Person
    ids: dict[str, int] = field(default_factory=dict)
    """Each id that a roster or an upload has given them, and the fact that first did."""
    listings: list[tuple[Roster, Person]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    hold: Hold | None = None
    """A doubt about which work is theirs."""
    team: str = ""
    """Their group, if the assignment is group work."""

    @property
    def id(self) -> str:
        return self.person.student

    @property
    def enrolled_as(self) -> set[str]:
        """Their ids on the lists that give them a row even if they send nothing."""
        return {p.student for sheet, p in self.listings if sheet.role in ("roster", "absent")}

    @property
    def has_work(self) -> bool:
        return any(not attempt.withdrawn for attempt in self.attempts)

    def answers_to(self, sent_name: str) -> bool:
        """Whether an LMS could have put this name on their upload, now or before a change."""
        names = {self.person.name, *(person.name for _, person in self.listings if person.name)}
        return any(could_be_named(sent_name, name) for name in names)

    def learn(self, other: Person, rename: bool = True) -> None:
        """Add what another description says of them."""
        known = self.person
        self.person = Person(
            known.student,
            (other.name or known.name) if rename else (known.name or other.name),
            known.lms_ids | other.lms_ids,
            tuple(dict.fromkeys(filter(None, known.aliases + other.aliases))),
            other.group or known.group,
        )


def listed_students(rosters: list[Roster], directory: Directory[Student]) -> list[Student]:
    """Everyone on these sheets, once each. They are added to `directory`."""
    students = []
    for roster in rosters:
        found = _listed_before(roster, directory)
        claims = Counter(found)
        # A later roster can move someone out of a group. Other sheets only add to what we know.
        regrouped = roster.role == "roster" and any(person.group for person in roster.people)
        for person, student in zip(roster.people, found, strict=True):
            if not student or (claims[student] > 1 and person.student not in student.ids):
                students.append(student := Student(person))
            student.learn(person)
            if regrouped:
                student.person = replace(student.person, group=person.group)
            student.ids.setdefault(person.student, roster.number)
            student.listings.append((roster, person))
            directory.add(person, student)
    return students


def _listed_before(roster: Roster, directory: Directory[Student]) -> list[Student | None]:
    found = []
    for person in roster.people:
        student = directory.find(person, Evidence.ALIAS)
        namesake = None if student else directory.find(person)
        is_same = namesake and not _have_other_ids(person, namesake.person)
        found.append(namesake if is_same else student)
    # A Moodle id under a new name and address is a change of name, unless that is so of most:
    # then this is the worksheet of another assignment, or of another Moodle.
    strange = [
        student is not None and _is_stranger(person, student)
        for person, student in zip(roster.people, found, strict=True)
    ]
    if 2 * sum(strange) > len(list(filter(None, found))):
        return [None if odd else student for student, odd in zip(found, strange, strict=True)]
    return found


def _have_other_ids(one: Person, other: Person) -> bool:
    """Whether two sheets that share no id of a name give it ids of the same kind."""
    addresses = [any("@" in alias for alias in person.aliases) for person in (one, other)]
    return all(addresses) or bool(one.name and other.name and not one.lms_ids | other.lms_ids)


def _is_stranger(person: Person, student: Student) -> bool:
    by_moodle = "moodle" in person.lms_ids.keys() & student.person.lms_ids.keys()
    same_address = any(alias and alias in student.person.aliases for alias in person.aliases)
    return by_moodle and not same_address and not student.answers_to(person.name)
