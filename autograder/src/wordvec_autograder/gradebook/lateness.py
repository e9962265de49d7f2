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
from wordvec_autograder.gradebook.resubmissions import CountedWork
from wordvec_autograder.gradebook.student import Student

type Dating = Callable[[Attempt], str]

_DATINGS: tuple[Dating, ...] = attrgetter("saved"), attrgetter("downloaded")
_ANY_ZONE = timedelta(hours=27)
_AGAIN = "Download it again, or give the time yourself with"


@dataclass(frozen=True)
class HandedIn:
    time: datetime | None
    hold: Hold | None = None


def _sightings(student: Student) -> list[tuple[int, str]]:
    """Each time that a sheet gave them, on the local clock, with the sheet's number."""
    return [(sheet.number, p.submitted[:19]) for sheet, p in student.listings if p.submitted]


def time_when_seen(student: Student, attempt: Attempt) -> str:
    return max((t for number, t in _sightings(student) if number < attempt.first_seen), default="")


def _own_times(student: Student, clocks: Clocks) -> dict[Attempt, str]:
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
        new = (
            time for time in new if not (clocks.download_date and _is_after_download(attempt, time))
        )
        times[attempt] = same[-1] if same else next(new, "")
    return times


@dataclass(frozen=True)
class Clocks:
    """Which dates on files can be set against the sheets' times: those that the class bears out."""

    saved: bool
    uploaded: bool
    download_date: bool


def credible_clocks(students: list[Student]) -> Clocks:
    timed = [
        (student.attempts[-1], datetime.fromisoformat(sightings[-1][1]))
        for student in students
        if student.attempts and (sightings := _sightings(student))
    ]
    saved_after = [_is_after(attempt.saved, time) for attempt, time in timed if attempt.saved]
    in_time = [_is_near_or_after(a.download_date, time) for a, time in timed if a.download_date]
    return Clocks(
        saved=2 * sum(saved_after) < len(saved_after),
        uploaded=any(_is_near(attempt.uploaded, time) for attempt, time in timed),
        download_date=any(in_time) and 2 * sum(in_time) >= len(in_time),
    )


def newer_work(
    student: Student, deadline: Deadline | None, last_run: Intake, clocks: Clocks
) -> Hold | None:
    """A hold if a sheet shows that the LMS has work of theirs that no run has read.

    `last_run` is the last that read their work from the LMS, or could have.
    """
    by_file = {sheet.source: person.submitted[:19] for sheet, person in student.listings}
    if not (latest := max(by_file.values(), default="")):
        return None
    first_shown = min(number for number, time in _sightings(student) if time == latest)
    own = [time for attempt, time in _own_times(student, clocks).items() if attempt.upload.lms]
    # If their latest attempt has no time yet, a new time is simply its own.
    unclaimed = bool(own and own[-1]) and latest > max(own) and first_shown > last_run.number
    for attempt in student.attempts[-1:] if clocks.download_date else ():
        unclaimed |= attempt.first_seen == last_run.number and _is_after_download(attempt, latest)
    too_recent = deadline and _moment(latest, deadline) > last_run.at
    sent_nothing = not student.attempts and "moodle" in student.person.lms_ids
    if unclaimed or too_recent or sent_nothing:
        advice = f"The sheet has work from {latest}. Download the submissions, and run again."
        advice += " If the LMS has no files of theirs, grade them there." * sent_nothing
        return Hold(Reason.NEWER_WORK, advice)
    return None


def handed_in(
    student: Student, work: CountedWork, deadline: Deadline | None, clocks: Clocks
) -> HandedIn:
    if work.choice and work.choice.submitted:
        return HandedIn(work.choice.submitted)
    last = [a for a in work.used if not any(is_later(other, a) for other in work.used)]
    times = []
    for attempt in last:
        time, doubt = _time_of(attempt, student, deadline, clocks)
        if doubt and deadline and deadline.penalizes:
            command = "choose", student.id, attempt.number, "--submitted", "TIME"
            return HandedIn(None, Hold(Reason.UNCLEAR_TIME, doubt, command))
        times.append(time)
    return HandedIn(max(filter(None, times), default=None))


def _table_time(student: Student, deadline: Deadline | None) -> datetime | None:
    """What the deadlines' table now says."""
    table = deadline and deadline.times and deadline.times.number
    rows = [person for sheet, person in student.listings if sheet.number == table]
    if deadline and deadline.table_is_worksheet and not rows:  # as for one section of several
        rows = [person for sheet, person in student.listings if sheet.role == "times"]
    if deadline and rows and rows[-1].submitted:
        return _moment(rows[-1].submitted, deadline)
    return None


def _dates_point_to(earlier: Attempt, later: Attempt, time: datetime) -> bool:
    """Whether the earlier files are dated at about `time`, and the later ones well after it."""
    return any(_is_near(date(earlier), time) and _is_after(date(later), time) for date in _DATINGS)


def _is_after(date: str, time: datetime) -> bool:
    """Whether a zip's `date` is after `time`, in whatever zone it is."""
    return date > (time + _ANY_ZONE).isoformat()


def _is_near_or_after(date: str, time: datetime) -> bool:
    return date > (time - _ANY_ZONE).isoformat()


def _is_near(date: str, time: datetime) -> bool:
    return _is_near_or_after(date, time) and not _is_after(date, time)


def _is_after_download(attempt: Attempt, time: str) -> bool:
    """Whether a sheet's `time` is too late to be that of anything in the attempt's download."""
    date = attempt.download_date
    return bool(date) and not _is_near_or_after(date, datetime.fromisoformat(time))


def _time_of(
    attempt: Attempt, student: Student, deadline: Deadline | None, clocks: Clocks
) -> tuple[datetime | None, str]:
    """Its time, and what puts that in doubt."""
    listed, own = _table_time(student, deadline), _own_times(student, clocks)
    worksheet = bool(deadline and deadline.table_is_worksheet)
    if not (listed and deadline) or (worksheet and attempt not in own):
        timed = worksheet or any(other.timestamp for other in student.attempts)
        doubt = f"Nothing says when upload {attempt.number} was handed in. "
        doubt += (
            f"{_table_name(deadline)} has no time for it. {_AGAIN}"
            if attempt.upload.lms
            else "Put a timestamp.txt in its folder and run again, or give the time with"
        )
        return attempt.timestamp, doubt if timed and not attempt.timestamp else ""

    if successors := [other for other in own if is_later(other, attempt)]:
        if own.get(attempt) and all(attempt.first_seen < a.first_seen for a in successors):
            return _moment(own[attempt], deadline), ""
        if attempt.timestamp or listed <= deadline.due:
            return attempt.timestamp or listed, ""
        return None, f"No sheet has given the time of upload {attempt.number}. Give it with"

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
        # A date after the sheet itself was saved needs no other student to bear it out.
        dates = (attempt.saved, clocks.saved), (attempt.uploaded, clocks.uploaded)
        is_stale |= any(
            _is_after(date, listed)
            and (credible or _is_after(date, deadline.table_saved or listed))
            for date, credible in dates
        )
    if is_stale and not (attempt.timestamp and attempt.timestamp > listed):
        return None, f"{_table_name(deadline)} is older than upload {attempt.number}. {_AGAIN}"
    return (attempt.timestamp if is_stale else listed), ""


def _table_name(deadline: Deadline | None) -> str:
    return deadline.times.source if deadline and deadline.times else "The deadlines' sheet"


def granted_extension(student: Student, deadline: Deadline) -> timedelta | None:
    """The one that the LMS's latest sheet shows."""
    rows = [person for _, person in student.listings if "moodle" in person.lms_ids]
    until = rows[-1].extended_to if rows else ""
    return max(timedelta(), _moment(until, deadline) - deadline.due) if until else None


def _moment(text: str, deadline: Deadline) -> datetime:
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or deadline.zone).astimezone(UTC)
