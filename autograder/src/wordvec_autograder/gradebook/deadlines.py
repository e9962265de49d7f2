"""Read the instructor's `deadlines.toml`. docs/term.md shows one."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from dateutil import tz

from wordvec.workspace import MODULES
from wordvec_autograder.gradebook.facts import Roster
from wordvec_autograder.gradebook.settings import (
    TERM_KEYS,
    People,
    bounded,
    load_settings,
    people_settings,
    reading,
    settings_of,
    student_names,
)
from wordvec_autograder.submissions.lms import moodle, system_of
from wordvec_autograder.submissions.roster import people_in, read_class_table
from wordvec_autograder.submissions.tables import tidy
from wordvec_autograder.submissions.times import EITHER_ORDER, parse_time
from wordvec_autograder.submissions.uploads import printable

DAY = 86_400
_NUMBERS = {"penalty_per_day": 100, "grace_minutes": 10_000, "zero_after_days": 1_000}
_PERCENT = re.compile(r"\s*(\d{1,3}(?:\.\d+)?)\s*%\s*")
_SPAN = re.compile(r"\s*(\d{1,4}(?:\.\d+)?)\s*(minute|hour|day|week)s?\s*")
_TIME_HEADINGS = ("submitted", "Last modified (submission)", "timestamp")


@dataclass(frozen=True)
class LateDays:
    """The days that each student may spend over the term, as one deadlines file sets them."""

    file: Path
    days: int
    due: dict[str, datetime]
    """Of each assignment, the earliest first."""
    limits: dict[str, int]
    """The most that can be spent on each."""
    folders: dict[str, Path]
    """The run folders that the file names."""
    people: People
    settings: dict[str, Any]
    """The whole file, by which a change to it is noticed."""


@dataclass(frozen=True)
class Deadline:
    """One assignment's."""

    due: datetime
    zone: ZoneInfo
    penalty: Callable[[str, float, float], float]
    """From a student's id, their points and their seconds late to the points that they lose."""
    penalizes: bool
    extensions: dict[str, timedelta]
    times: Roster | None = None
    """When work was handed in, for an LMS whose zip does not say."""
    table_is_worksheet: bool = False
    """Whether `times` is Moodle's, and so has a time for each upload that Moodle has."""
    table_saved: datetime | None = None
    """When its file was last written."""
    grace_seconds: float = 0
    best_counts: bool = False
    late_days: LateDays | None = None
    percent_per_day: float = 0
    excused: tuple[str, ...] = ()


def days_begun(seconds_late: float, grace_seconds: float) -> int:
    return math.ceil(max(0, seconds_late - grace_seconds) / DAY)


def _per_day(policy: dict[str, float], student: str, score: float, seconds_late: float) -> float:
    """So many points for each day begun, and never more than was earned."""
    days = days_begun(seconds_late, 60 * policy.get("grace_minutes", 0))
    if days > policy.get("zero_after_days", math.inf):
        return score
    if "percent" in policy:
        return min(score, round(score * days * policy["percent"] / 100, 2))
    return min(score, days * policy.get("penalty_per_day", 0))


def has_deadline(path: Path, assignment: str) -> bool:
    """True for a file that cannot be parsed too, so that `read_deadline` says what is wrong."""
    with suppress(ValueError):
        own = load_settings(path).get(assignment) if path.exists() else None
        only_for_term = isinstance(own, dict) and own and own.keys() <= TERM_KEYS
        return own is not None and not only_for_term
    return True


def read_deadline(path: Path, assignment: str) -> Deadline:
    with reading(path) as settings:
        own = settings_of(settings, assignment)
        deadline = replace(_deadline(own, assignment), late_days=_late_days(settings, path))
        if "submitted" in own:
            return _with_times(deadline, path.parent / str(own["submitted"]))
        return deadline


def _deadline(own: dict[str, Any], assignment: str) -> Deadline:
    if "due" not in own:
        raise ValueError(f"there is no [{assignment}] table with a `due` in it")
    zone, policy = _zone(own), _policy(own)
    due = _local(own["due"], zone)
    if not isinstance(granted := own.get("extensions", {}), dict):
        raise ValueError(f"extensions go in a table, [{assignment}.extensions]")
    if (attempt := own.get("attempt", "latest")) not in ("latest", "best"):
        raise ValueError(f'`attempt` must be "latest" or "best", not {attempt!r}')
    excused = student_names("excused", own.get("excused", []))
    return Deadline(
        due.astimezone(UTC),
        zone,
        partial(_per_day, policy),
        _penalizes(policy),
        {name: _extension(name, value, due, zone) for name, value in granted.items()},
        grace_seconds=60 * policy.get("grace_minutes", 0),
        best_counts=attempt == "best",
        percent_per_day=policy.get("percent", 0),
        excused=tuple(name.removeprefix(f"{assignment}:") for name in excused),
    )


def _zone(own: dict[str, Any]) -> ZoneInfo:
    try:
        return ZoneInfo(own["timezone"])
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise ValueError('it needs a line such as timezone = "Europe/London"') from error


def _policy(own: dict[str, Any]) -> dict[str, float]:
    given, policy = {key: own[key] for key in _NUMBERS if key in own}, {}
    if isinstance(text := given.get("penalty_per_day"), str):
        if not (percent := _PERCENT.fullmatch(text)) or float(percent[1]) > 100:
            raise ValueError(
                "`penalty_per_day` must be a number of points such as 10, or a percentage such as "
                f'"10%", not {text!r}'
            )
        policy["percent"], given["penalty_per_day"] = float(percent[1]), 0
    return policy | {key: bounded(key, value, _NUMBERS[key]) for key, value in given.items()}


def _penalizes(policy: dict[str, float]) -> bool:
    per_day = policy.get("penalty_per_day") or policy.get("percent")
    return bool(per_day) or "zero_after_days" in policy


def _late_days(settings: dict[str, Any], path: Path) -> LateDays | None:
    if not (days := int(bounded("late_days", settings.get("late_days", 0), 365, whole=True))):
        return None
    due, limits, folders = {}, {}, {}
    for name in MODULES:
        if "due" in (own := settings_of(settings, name)):
            due[name] = _local(own["due"], _zone(own)).astimezone(UTC)
            most = bounded("max_late_days", own.get("max_late_days", days), 365, whole=True)
            limits[name] = min(days, int(most)) if _penalizes(_policy(own)) else 0
            if "folder" in own:
                folders[name] = (path.parent / Path(str(own["folder"])).expanduser()).resolve()
    due = dict(sorted(due.items(), key=lambda pair: pair[1]))
    return LateDays(path.resolve(), days, due, limits, folders, people_settings(settings), settings)


def _local(value: Any, zone: ZoneInfo, day_first: tuple[bool, ...] = EITHER_ORDER) -> datetime:
    """A TOML date, or a date and time. A date alone means the end of that day."""
    if isinstance(value, str) and ":" in value:
        value = parse_time(value, day_first)
    elif isinstance(value, str):
        with suppress(ValueError):
            value = date.fromisoformat(value)
    if not isinstance(value, date):
        raise ValueError(f"{value!r} is not a date and time, such as 2027-03-05 17:00:00")
    if not isinstance(value, datetime):
        value = datetime.combine(value, time(23, 59, 59))
    moment: datetime = value if value.tzinfo else value.replace(tzinfo=zone)
    if not tz.datetime_exists(moment):
        raise ValueError(f"the clocks in {zone} skip {value}")
    return moment


def _extension(name: str, value: Any, due: datetime, zone: ZoneInfo) -> timedelta:
    if isinstance(value, dict):
        raise ValueError(f'a name with a dot needs quotes, as in "{name}.{min(value, default="")}"')
    if isinstance(value, str) and (span := _SPAN.fullmatch(value)):
        # On the local clock, so that "2 days" keeps the hour when summer time begins.
        until = due.astimezone(zone) + timedelta(**{f"{span[2]}s": float(span[1])})
    else:
        until = _local(value, zone)
    extension = until.astimezone(UTC) - due.astimezone(UTC)
    if extension < timedelta(0):
        raise ValueError(f"the extension of {name} ends before the due date")
    return extension


def _with_times(deadline: Deadline, path: Path) -> Deadline:
    table, zone = read_class_table(path), deadline.zone
    is_worksheet, column = system_of(table) is moodle, table.column(*_TIME_HEADINGS)
    if column is None and is_worksheet:
        column = moodle.time_column(table)
    if column is None:
        raise ValueError(f"{path.name} needs a column of times with the heading `submitted`")
    cells = [tidy(row[column]) for row in table.rows]
    # Excel saves dates in the local order. One date such as 25/03/2027 shows which that is.
    starts = filter(None, (re.match(r"(\d\d?)[./-](\d\d?)[./-]", cell) for cell in cells))
    shown = {int(start[1]) > 12 for start in starts if max(map(int, start.groups())) > 12}
    people = []
    for person, row in people_in(table):
        time = ""
        if (cell := tidy(row[column])) not in ("", "-"):
            try:
                cell = person.submitted or cell  # read already, in whatever language
                time = _local(cell, zone, tuple(shown) or EITHER_ORDER).astimezone(zone).isoformat()
            except (ValueError, OverflowError) as error:
                raise ValueError(f"in {path.name}, for {person.student}: {error}") from error
        people.append(replace(person, submitted=time))
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    times = Roster(printable(str(path.resolve())), "times", tuple(people))
    return replace(deadline, times=times, table_is_worksheet=is_worksheet, table_saved=saved)
