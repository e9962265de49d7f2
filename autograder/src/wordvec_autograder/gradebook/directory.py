"""Find a person among others: by an LMS's id, a login or number, and last by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum

from wordvec_autograder.submissions.person import Person
from wordvec_autograder.submissions.tables import whole_number


class Evidence(IntEnum):
    """What two descriptions of a person can share, the strongest first."""

    LMS_ID = 0
    STUDENT_ID = 1
    ALIAS = 2
    NAME = 3


class Directory[T]:
    """Entries of any kind, each under one or more descriptions of its person."""

    def __init__(self, entries: Iterable[tuple[Person, T]] = ()) -> None:
        self._index: defaultdict[tuple[Evidence, str], list[tuple[Person, T]]] = defaultdict(list)
        for person, entry in entries:
            self.add(person, entry)

    def add(self, person: Person, entry: T) -> None:
        for evidence in Evidence:
            for key in _keys(person, evidence):
                if (person, entry) not in (listed := self._index[evidence, key]):
                    listed.append((person, entry))

    def sharing(self, person: Person, evidence: Evidence) -> list[T]:
        """Those who share this with `person`, unless an LMS gives them another id."""
        found = (pair for key in _keys(person, evidence) for pair in self._listed(evidence, key))
        return list(dict.fromkeys(entry for other, entry in found if not _differ(person, other)))

    def find(self, person: Person, weakest: Evidence = Evidence.NAME) -> T | None:
        """The one entry that the strongest evidence points to."""
        for evidence in Evidence:
            if evidence <= weakest and len(found := self.sharing(person, evidence)) == 1:
                return found[0]
        return None

    def mentions(self, name: str) -> bool:
        """Whether this file name is anyone's id or name, or has their number in it."""
        people = map(Person, [name, *numbers_in(name)])
        return any(self.sharing(person, evidence) for person in people for evidence in Evidence)

    def _listed(self, evidence: Evidence, key: str) -> list[tuple[Person, T]]:
        return self._index.get((evidence, key), [])


def numbers_in(name: str) -> list[str]:
    """What could be a student number, as in `2021001_王芳` or `s1234567 a1`."""
    name = unicodedata.normalize("NFKC", name)  # full-width digits
    return [*re.findall(r"[A-Za-z]*[0-9]{4,}[A-Za-z]?", name), *re.findall(r"[0-9]{4,}", name)]


def _differ(one: Person, other: Person) -> bool:
    return any(other.lms_ids.get(lms, own) != own for lms, own in one.lms_ids.items())


def _keys(person: Person, evidence: Evidence) -> Iterator[str]:
    match evidence:
        case Evidence.LMS_ID:
            yield from (f"{lms}:{own}" for lms, own in person.lms_ids.items())
        case Evidence.STUDENT_ID:
            yield folded(person.student)
        case Evidence.ALIAS:
            for alias in filter(None, (person.student, *person.aliases)):
                yield whole_number(alias) or folded(alias)  # Excel drops an id's leading zeros
        case Evidence.NAME:
            words = re.sub("[,_]", " ", folded(person.name or person.student)).split()
            yield " ".join(sorted(words))


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\u2019", "'")


def letters(name: str) -> str:
    """What is left of a name in an LMS's file names: no case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name).casefold())


def could_be_named(sent_name: str, name: str) -> bool:
    """Whether an LMS could have put `sent_name` on the upload of someone called `name`.

    It reorders and shortens names, and a family name can change, so one shared word is enough.
    """
    words = [letters(word) for word in re.split(r"[\s,_-]+", name)]
    sent = letters(sent_name)
    if not sent or not any(words) or sent == "".join(words):
        return True
    if len(theirs := sent_name.split()) > 1:
        return any(len(word) > 1 and word in map(letters, theirs) for word in words)
    plain = [re.sub(r"[^a-z0-9]", "", word) for word in name.lower().split()]
    return any(
        len(word) > 1 and (sent.startswith(word) or sent.endswith(word)) for word in words + plain
    )
