"""Which attempt a sheet's time belongs to.

An LMS's sheet gives one time for each person, and may be older or newer than the download. So each
attempt is given the first new time that any sheet showed with it or after it. The dates on files
are further evidence, though their time zone is not known.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from wordvec_autograder.gradebook.attempts import Attempt, is_same_submission
from wordvec_autograder.gradebook.student import Student

_ANY_ZONE = timedelta(hours=27)


@dataclass(frozen=True)
class Clocks:
    """Which of an Attempt's dates can be set against the sheets: those that the class bears out."""

    saved: bool
    uploaded: bool
    download_date: bool


def credible_clocks(students: list[Student]) -> Clocks:
    timed = [
        (student.attempts[-1], datetime.fromisoformat(shown[-1][1]))
        for student in students
        if student.attempts and (shown := sightings(student))
    ]
    saved_after = [is_after(attempt.saved, time) for attempt, time in timed if attempt.saved]
    in_time = [not is_before(a.download_date, time) for a, time in timed if a.download_date]
    return Clocks(
        saved=2 * sum(saved_after) < len(saved_after),
        uploaded=any(is_near(attempt.uploaded, time) for attempt, time in timed),
        download_date=any(in_time) and 2 * sum(in_time) >= len(in_time),
    )


def sightings(student: Student) -> list[tuple[int, str]]:
    """The number of each sheet that gave them a time, and that time on the local clock."""
    return [(sheet.number, p.submitted[:19]) for sheet, p in student.listings if p.submitted]


def time_when_seen(student: Student, attempt: Attempt) -> str:
    return max((t for number, t in sightings(student) if number < attempt.first_seen), default="")


def own_times(student: Student, clocks: Clocks) -> dict[Attempt, str]:
    """The sheets' time for each attempt; empty for one that no new time came with."""
    attempts = [a for a in student.attempts if a.upload.lms] or student.attempts
    times: dict[Attempt, str] = {}
    for attempt in attempts:
        same = [times[a] for a in times if times[a] and is_same_submission(a, attempt)]
        taken = max(times.values(), default="")
        later_runs = (a.run_began for a in attempts if a.first_seen > attempt.first_seen)
        end = min(later_runs, default=math.inf)
        after = (t for number, t in sightings(student) if attempt.first_seen < number < end)
        shown = (time_when_seen(student, attempt), *after)
        new = (t for t in shown if t > taken and not is_after_download(t, attempt, clocks))
        times[attempt] = same[-1] if same else next(new, "")
    return times


def is_after_download(time: str, attempt: Attempt, clocks: Clocks) -> bool:
    """Whether a sheet's `time` is too late to be that of anything in the attempt's download."""
    return clocks.download_date and is_before(attempt.download_date, datetime.fromisoformat(time))


def is_after(date: str, time: datetime) -> bool:
    """Whether a zip's `date` is after `time`, in whatever zone it is. False if there is none."""
    return date > (time + _ANY_ZONE).isoformat()


def is_before(date: str, time: datetime) -> bool:
    return "" < date < (time - _ANY_ZONE).isoformat()


def is_near(date: str, time: datetime) -> bool:
    return bool(date) and not is_before(date, time) and not is_after(date, time)
