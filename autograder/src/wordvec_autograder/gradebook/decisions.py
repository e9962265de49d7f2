"""The instructor's decisions. Each is checked against the record, then appended to it."""

from collections.abc import Sequence
from datetime import UTC, tzinfo
from pathlib import PurePosixPath
from typing import get_args

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.attempts import Attempt
from wordvec_autograder.gradebook.facts import Choice, Facts, Match, Undo, Undoable, Withdrawal
from wordvec_autograder.gradebook.identity import Class
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.submissions.times import parse_time


def find_student(people: Class, name: str) -> Student:
    if student := people.find(name):
        return student
    raise WordvecError(
        f"No one student is {name!r}. Give a `student` of grades.csv, or a login, id, email "
        "address or full name on the --roster."
    )


def _find_attempt(student: Student, number: int) -> Attempt:
    for attempt in student.attempts:
        if number in attempt.numbers:
            return attempt
    numbers = ", ".join(str(attempt.number) for attempt in student.attempts) or "none"
    raise WordvecError(f"Upload {number} is not {student.id}'s. Theirs are: {numbers}.")


def choice(
    student: Student, upload: int, file: str = "", submitted: str = "", zone: tzinfo = UTC
) -> Choice:
    attempt = _find_attempt(student, upload)
    if attempt.withdrawn:
        raise WordvecError(f"Upload {upload} is withdrawn. `undo` that first: see `history`.")
    versions = attempt.upload.modules
    named = [name for name in versions if file in (name, PurePosixPath(name).name)]
    if (file or attempt.upload.problem == "ambiguous") and len(named) != 1 and file not in named:
        raise WordvecError(
            f"With --file, name one of upload {upload}'s modules: {', '.join(versions) or 'none'}."
        )
    time = None
    if submitted:
        try:
            time = parse_time(submitted)
        except (ValueError, OverflowError) as error:
            raise WordvecError(f"--submitted: {error}.") from error
        if ":" not in submitted:
            raise WordvecError("--submitted needs the time of day too, as in '2027-03-05 17:00'.")
        time = time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC)
    return Choice(attempt.number, file and (file if file in named else named[0]), time)


def match(people: Class, what: str, owners: Sequence[str]) -> Match:
    """`what` is a sender's id, or else the number of one upload."""
    students = [find_student(people, name) for name in owners]
    ids = tuple(min(student.ids, key=student.ids.__getitem__) for student in students)
    attempts = [attempt for student in people.students for attempt in student.attempts]
    if any(attempt.sender == what for attempt in attempts):
        return Match(what, ids)
    for attempt in attempts:
        if what in map(str, attempt.numbers):
            return Match(attempt.sender, ids, attempt.number)
    raise WordvecError(
        f"No work is from {what!r}. Give the id that it was sent under, or the upload's number, "
        "as `history` shows them."
    )


def withdrawal(student: Student, upload: int) -> Withdrawal:
    return Withdrawal(_find_attempt(student, upload).number)


def undoing(facts: Facts, number: int) -> Undo:
    if not isinstance(facts.by_number.get(number), get_args(Undoable.__value__)):
        raise WordvecError(f"{number} is not a decision or a run. `history` lists those.")
    if number in facts.undone:
        raise WordvecError(f"{number} is already undone.")
    return Undo(number)
