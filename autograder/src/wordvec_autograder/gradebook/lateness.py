"""When the work that counts was handed in, or why that is in doubt."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from wordvec_autograder.gradebook.attempts import Attempt, is_later, is_same_submission
from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.gradebook.facts import Intake
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.gradebook.resubmissions import CountedWork
from wordvec_autograder.gradebook.sheet_times import (
    Clocks,
    is_after,
    is_after_download,
    is_before,
    is_near,
    own_times,
    sightings,
)
from wordvec_autograder.gradebook.student import Student

_AGAIN = "Download it again, or give the time yourself with"


@dataclass(frozen=True)
class HandedIn:
    time: datetime | None
    hold: Hold | None = None


def newer_work(
    student: Student, deadline: Deadline | None, last_run: Intake, clocks: Clocks
) -> Hold | None:
    """A hold if a sheet shows that the LMS has work of theirs that no run has read.

    `last_run` is the last that read their work from the LMS, or could have.
    """
    by_file = {sheet.source: person.submitted[:19] for sheet, person in student.listings}
    if not (latest := max(by_file.values(), default="")):
        return None
    first_shown = min(number for number, time in sightings(student) if time == latest)
    own = [time for attempt, time in own_times(student, clocks).items() if attempt.upload.lms]
    # If their latest attempt has no time yet, a new time is simply its own.
    unclaimed = bool(own and own[-1]) and latest > max(own) and first_shown > last_run.number
    for attempt in student.attempts[-1:]:
        unclaimed |= attempt.first_seen == last_run.number and is_after_download(
            latest, attempt, clocks
        )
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
        for earlier in _earlier_copies(attempt, student, work):
            then, _ = _time_of(earlier, student, deadline, clocks)
            if then and time and deadline and max(then, deadline.due) < time:
                if {*attempt.upload.documents.values()} <= {*earlier.upload.documents.values()}:
                    time = then
                else:
                    doubt = f"Upload {attempt.number} is late, but adds only documents. "
                    doubt += f"Either `choose` upload {earlier.number}, or confirm the time with"
        if doubt and deadline and deadline.penalizes:
            command = "choose", student.id, attempt.number, "--submitted", "TIME"
            return HandedIn(None, Hold(Reason.UNCLEAR_TIME, doubt, command))
        times.append(time)
    return HandedIn(max(filter(None, times), default=None))


def _earlier_copies(attempt: Attempt, student: Student, work: CountedWork) -> list[Attempt]:
    """Those that had all the code and answers that count. A corrected folder replaces its own."""
    counted = work.module, work.helpers, work.answers, work.loose_text
    return [
        other
        for other in student.attempts
        if not other.withdrawn
        and is_later(attempt, other)
        and (attempt.upload.lms or other.upload.lms)
        if (
            other.upload.module,
            other.upload.helpers,
            other.upload.answers,
            other.upload.loose_text,
        )
        == counted
    ]


def _table_time(student: Student, deadline: Deadline | None) -> datetime | None:
    """What the deadlines' table says, or a worksheet that was given since it last changed."""
    if not (deadline and deadline.times):
        return None
    table = deadline.times.number
    rows = [person for sheet, person in student.listings if sheet.number == table]
    if deadline.table_is_worksheet:
        # A student can be missing from it, as when it is of one section of several.
        rows = rows or [p for sheet, p in student.listings if sheet.role == "times"][-1:]
        rows += [person for sheet, person in student.listings if sheet.number > table]
    return max((_moment(row.submitted, deadline) for row in rows if row.submitted), default=None)


def _time_of(
    attempt: Attempt, student: Student, deadline: Deadline | None, clocks: Clocks
) -> tuple[datetime | None, str]:
    """Its time, and what puts that in doubt."""
    listed, own = _table_time(student, deadline), own_times(student, clocks)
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

    if (
        worksheet
        and (first := own.get(attempt))
        and _was_there_before(listed, attempt, _moment(first, deadline))
    ):
        return _moment(first, deadline), ""
    if not _is_stale(listed, attempt, student, deadline, clocks):
        return listed, ""
    if attempt.timestamp and attempt.timestamp > listed:
        return attempt.timestamp, ""
    return None, f"{_table_name(deadline)} is older than upload {attempt.number}. {_AGAIN}"


def _was_there_before(listed: datetime, attempt: Attempt, first: datetime) -> bool:
    """Whether the work is from its `first` time, and the LMS's time has moved on without it."""
    by_date = not is_before(attempt.first_date, first) and is_before(attempt.first_date, listed)
    return by_date or first <= attempt.first_read < listed


def _is_stale(
    listed: datetime, attempt: Attempt, student: Student, deadline: Deadline, clocks: Clocks
) -> bool:
    """Whether the table's time is that of something that they sent before `attempt`."""
    for other, time in own_times(student, clocks).items():
        if not is_later(attempt, other) or is_same_submission(other, attempt):
            continue
        if time and other.first_seen < attempt.first_seen:
            if listed <= _moment(time, deadline):
                return True
        elif any(
            is_near(then, listed) and is_after(now, listed)
            for then, now in ((other.saved, attempt.saved), (other.downloaded, attempt.downloaded))
        ):
            return True
    if not (deadline.table_is_worksheet and deadline.times and deadline.table_saved):
        return False
    table = deadline.times.source
    others = [p.submitted for sheet, p in student.listings if sheet.source != table and p.submitted]
    if others and _moment(others[-1], deadline) > listed:
        return True
    # A date after the sheet itself was saved needs no other student to bear it out.
    return any(
        is_after(date, listed) and (credible or is_after(date, deadline.table_saved))
        for date, credible in ((attempt.saved, clocks.saved), (attempt.uploaded, clocks.uploaded))
        if not is_after(date, attempt.upload.at)  # a clock that is ahead shows nothing
    )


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
