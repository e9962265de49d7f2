"""The two codes in an exported row, which say what its marker was shown.

Each starts with a letter, so that no spreadsheet takes it for a number or a date.
"""

import re
from dataclasses import dataclass

from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import Mark

_KEY = re.compile(r"k(\w{12})-(d\w{16})-([\d.]*)-((?:\w{8})*)-(\w{4})", re.ASCII)


def answer_code(subject: str) -> str:
    return f"d{subject[:16]}"


def owner_code(student: str, question: str) -> str:
    return digest(student, question)[:12]


def mark_code(mark: Mark) -> str:
    """The same in every copy of the record."""
    return digest(mark.id, mark.sender, mark.cell)[:8]


@dataclass(frozen=True)
class RowKey:
    """The `key` column. A row carries all this itself, so rows can be sorted, cut and pasted."""

    owner: str
    answer: str
    points: str
    """As they were filled in; empty if they were not."""
    marks: tuple[str, ...]
    """The cell's marks at the time. The first is the one whose points and comment were shown."""

    def __str__(self) -> str:
        text = f"k{self.owner}-{self.answer}-{self.points}-{''.join(self.marks)}"
        return f"{text}-{digest(text)[:4]}"  # dragging a cell down counts its last digits up

    @classmethod
    def parse(cls, text: str) -> RowKey | None:
        if not (found := _KEY.fullmatch(text)):
            return None
        key = cls(found[1], found[2], found[3], tuple(re.findall(".{8}", found[4])))
        return key if str(key) == text else None
