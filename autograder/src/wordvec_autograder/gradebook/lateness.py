"""When the work that counts was handed in.

An LMS's sheet gives one time for each person, and does not say to which attempt it belongs. So
each attempt is given the first new time that any sheet showed with it or after it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from operator import attrgetter

from wordvec_autograder.gradebook.attempts import Attempt, is_later, is_same_submission
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.facts import Intake
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.identity import Student
from wordvec_autograder.gradebook.resubmissions import CountedWork

type Dating = Callable[[Attempt], str]

_DATINGS: tuple[Dating, ...] = attrgetter("saved"), attrgetter("downloaded")
_ANY_ZONE = timedelta(hours=27)
_AGAIN = "Download the sheet of times again, or give the time yourself with"


@dataclass(frozen=True)
class HandedIn:
    time: datetime | None
    hold: Hold | None = None


def _sightings(student: Student) -> list[tuple[int, str]]:
    """Each time that a sheet gave them, on the local clock, with the sheet's number."""
    return [(sheet.number, p.submitted[:19]) for sheet, p in student.listings if p.submitted]


def time_when_seen(student: Student, attempt: Attempt) -> str:
    return max((t for number, t in _sightings(student) if number < attempt.first_seen), default="")


def _own_times(student: Student) -> dict[Attempt, str]:
    """The sheets' time for each attempt; empty for one that no new time came with."""
    attempts = [a for a in student.attempts if a.upload.lms] or student.attempts
    times: dict[Attempt, str] = {}
    for attempt in attempts:
        same = [times[a] for a in times if times[a] and is_same_submission(a, attempt)]
        taken = max(times.values(), default="")
        end = min(
            (a.run_began for a in attempts if a.first_seen > attempt.first_seen), default=math.inf
        )
        after = (t for number, t in _sightings(student) if attempt.first_seen < number < end)
        new = (t for t in (time_when_seen(student, attempt), *after) if t > taken)
        times[attempt] = same[-1] if same else next(new, "")
    return times


def newer_work(student: Student, deadline: Deadline | None, last_run: Intake) -> Hold | None:
    """A hold if a sheet shows that the LMS has work of theirs that no run has read.

    `last_run` is the last that read their work from the LMS, or could have.
    """
    by_file = {sheet.source: person.submitted[:19] for sheet, person in student.listings}
    if not (latest := max(by_file.values(), default="")):
        return None
    first_shown = min(number for number, time in _sightings(student) if time == latest)
    own = [time for attempt, time in _own_times(student).items() if attempt.upload.lms]
    # If their latest attempt has no time yet, a new time is simply its own.
    unclaimed = bool(own and own[-1]) and latest > max(own) and first_shown > last_run.number
    too_recent = deadline and _moment(latest, deadline) > last_run.at
    sent_nothing = not student.attempts and "moodle" in student.person.lms_ids
    if unclaimed or too_recent or sent_nothing:
        advice = f"The sheet has work from {latest}. Download the submissions, and run again."
        advice += " If the LMS has no files of theirs, grade them there." * sent_nothing
        return Hold(Reason.NEWER_WORK, advice)
    return None


def handed_in(
    student: Student, work: CountedWork, deadline: Deadline | None, dates: list[Dating]
) -> HandedIn:
    """A file with one of `dates` after the sheet's time shows that the sheet is stale."""
    if work.choice and work.choice.submitted:
        return HandedIn(work.choice.submitted)
    last = [a for a in work.used if not any(is_later(other, a) for other in work.used)]
    times = []
    for attempt in last:
        time, doubt = _time_of(attempt, student, deadline, dates)
        if doubt and deadline and deadline.penalizes:
            command = "choose", student.id, attempt.number, "--submitted", "TIME"
            return HandedIn(None, Hold(Reason.UNCLEAR_TIME, doubt, command))
        times.append(time)
    return HandedIn(max(filter(None, times), default=None))


def table_time(student: Student, deadline: Deadline | None) -> datetime | None:
    """What the deadlines' table now says."""
    table = deadline and deadline.times and deadline.times.number
    rows = [person for sheet, person in student.listings if sheet.number == table]
    if deadline and rows and rows[-1].submitted:
        return _moment(rows[-1].submitted, deadline)
    return None


def credible_dates(timed: list[tuple[Attempt, datetime]]) -> list[Dating]:
    """Those kinds of date on a file that most of the class's times in the sheet bear out."""
    credible: list[Dating] = []
    for date_of in _DATINGS:
        after = [_is_after(date_of(attempt), time) for attempt, time in timed if date_of(attempt)]
        credible += [date_of] if 2 * sum(after) < len(after) else []
    return credible


def _dates_point_to(earlier: Attempt, later: Attempt, time: datetime) -> bool:
    """Whether the earlier files are dated at about `time`, and the later ones well after it."""
    return any(
        _is_after(date_of(later), time)
        and _is_after(date_of(earlier), time - 2 * _ANY_ZONE)
        and not _is_after(date_of(earlier), time)
        for date_of in _DATINGS
    )


def _is_after(date: str, time: datetime) -> bool:
    """Whether a zip's `date` is after `time`, in whatever zone it is."""
    return date > (time + _ANY_ZONE).isoformat()


def _time_of(
    attempt: Attempt, student: Student, deadline: Deadline | None, dates: list[Dating]
) -> tuple[datetime | None, str]:
    """Its time, and what puts that in doubt."""
    listed, own = table_time(student, deadline), _own_times(student)
    worksheet = bool(deadline and deadline.table_is_worksheet)
    if not (listed and deadline) or (worksheet and attempt not in own):
        timed = worksheet or any(other.timestamp for other in student.attempts)
        doubt = f"Nothing says when upload {attempt.number} was handed in. {_AGAIN}"
        return attempt.timestamp, doubt if timed and not attempt.timestamp else ""

    if successors := [other for other in own if is_later(other, attempt)]:
        if own.get(attempt) and all(attempt.first_seen < a.first_seen for a in successors):
            return _moment(own[attempt], deadline), ""
        if attempt.timestamp or listed <= deadline.due:
            return attempt.timestamp or listed, ""
        return None, f"The sheet's time is that of a later upload than {attempt.number}. {_AGAIN}"

    earlier = [a for a in own if is_later(attempt, a) and not is_same_submission(a, attempt)]
    is_stale = any(
        own[other] and listed <= _moment(own[other], deadline)
        for other in earlier
        if other.first_seen < attempt.first_seen
    )
    is_stale |= any(
        _dates_point_to(a, attempt, listed)
        for a in earlier
        if a.first_seen > attempt.first_seen or not own[a]
    )
    if worksheet and (table := deadline.times):
        others = [
            p for sheet, p in student.listings if sheet.source != table.source and p.submitted
        ]
        is_stale |= bool(others) and _moment(others[-1].submitted, deadline) > listed
        is_stale |= any(_is_after(date_of(attempt), listed) for date_of in dates)
    if is_stale and not (attempt.timestamp and attempt.timestamp > listed):
        return None, f"The deadlines' sheet is older than upload {attempt.number}. {_AGAIN}"
    return (attempt.timestamp if is_stale else listed), ""


def _moment(text: str, deadline: Deadline) -> datetime:
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or deadline.zone).astimezone(UTC)
