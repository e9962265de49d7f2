"""Uploads gathered into attempts, and which of two attempts is the later."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from wordvec_autograder.gradebook.facts import (
    UNDATED,
    Facts,
    Intake,
    IntakeStarted,
    Upload,
    Withdrawal,
)


@dataclass(eq=False, slots=True)
class Attempt:
    """One sender's one piece of work, however many downloads have held it."""

    number: int
    """The number of its first upload."""
    upload: Upload
    """Its latest reading, of those with the highest attachment number."""
    first_seen: int
    """The number of the Intake that first held it."""
    run_began: int = 0
    """The number of that Intake's IntakeStarted. Sheets between the two came with it."""
    last_arrived: int = 0
    """The number of the last Intake in whose source it was new."""
    last_seen: int = 0
    numbers: set[int] = field(default_factory=set)
    downloaded: str = ""
    saved: str = ""
    first_date: str = ""
    """Its date in the first download that held it."""
    uploaded: str = ""
    """The same, if that download dated each file by its upload."""
    first_read: datetime = UNDATED
    download_date: str = ""
    """The latest date of any file in that download."""
    timestamps: dict[str, datetime | None] = field(default_factory=dict)
    """By source. A later reading of one source corrects its timestamp.txt."""
    supersedes: tuple[str, ...] = ()
    withdrawn: bool = False
    sheet_time: str = ""
    """The time that an LMS's sheet gave its owner when it was first seen."""
    in_first_download: bool = False
    """Whether no download from an LMS had been read before the one that held it."""

    @property
    def sender(self) -> str:
        return self.upload.sender.student

    @property
    def attachment(self) -> int:
        return self.upload.attachment

    @property
    def timestamp(self) -> datetime | None:
        return max(filter(None, self.timestamps.values()), default=None)


def find_attempts(facts: Facts) -> list[Attempt]:
    """Everyone's, in the order in which they were first seen."""
    attempts: dict[tuple[str, str, str], Attempt] = {}
    uploads = {upload.number: upload for upload in facts.of(Upload)}
    keys = {n: (u.sender.student, u.lms, u.content) for n, u in uploads.items()}
    in_source: dict[tuple[str, str], set[Attempt]] = {}
    first_download = 0
    for intake in facts.of(Intake):
        now = defaultdict(set)
        began = max(
            (s.number for s in facts.of(IntakeStarted) if s.number < intake.number), default=0
        )
        dates = sorted(filter(None, (uploads[number].downloaded for number in intake.uploads)))
        dated_by_upload = _are_spread(dates)
        for upload in map(uploads.__getitem__, intake.uploads):
            number = upload.number
            first_download = first_download or (intake.number if upload.lms else 0)
            if keys[number] not in attempts:
                attempts[keys[number]] = new = Attempt(number, upload, intake.number, began)
                new.in_first_download = first_download == intake.number
                new.first_date, new.first_read = upload.downloaded, intake.at
                new.uploaded = upload.downloaded if dated_by_upload else ""
                new.download_date = dates[-1] if dates and not upload.migrated else ""
            attempt, place = attempts[keys[number]], (intake.source, upload.sender.student)
            attempt.last_seen = intake.number
            _add_reading(attempt, upload, intake.source)
            if attempt not in in_source.get(place, ()):
                attempt.last_arrived = intake.number
            now[place].add(attempt)
        in_source |= now
    withdrawn = {withdrawal.upload for withdrawal in facts.of(Withdrawal)}
    for number, key in keys.items():  # a decision may name an upload of a run that is undone
        if key in attempts:
            attempts[key].numbers.add(number)
            attempts[key].withdrawn |= number in withdrawn
    return list(attempts.values())


def _are_spread(dates: list[str]) -> bool:
    """Some LMSs date every file in a zip by the download, and some by its upload."""
    with suppress(IndexError, ValueError):
        first, last = map(datetime.fromisoformat, (dates[0], dates[-1]))
        return last - first > timedelta(hours=1)
    return False


def _add_reading(attempt: Attempt, upload: Upload, source: str) -> None:
    if upload.attachment >= attempt.attachment:
        attempt.upload = upload
    attempt.downloaded = max(attempt.downloaded, upload.downloaded)
    attempt.saved = max(attempt.saved, upload.saved)
    attempt.timestamps.pop("", None)  # the source of a migrated upload is not known
    attempt.timestamps[source] = upload.timestamp
    attempt.supersedes = attempt.supersedes or upload.supersedes


def is_later(one: Attempt, other: Attempt) -> bool:
    """False both ways round when nothing tells. docs/record.md lists the evidence in order."""
    return one is not other and _compare(one, other) > 0


def _compare(a: Attempt, b: Attempt) -> int:
    same_source = not a.timestamps.keys().isdisjoint(b.timestamps)
    by_hand = not (a.upload.lms or b.upload.lms)
    arrival = _sign(a.first_seen, b.first_seen)
    if by_hand or same_source:
        arrival = _sign(a.last_arrived, b.last_arrived)
    if a.sender != b.sender and a.first_seen == b.first_seen:
        return _sign(a.timestamp, b.timestamp)
    if by_hand and same_source and arrival:  # the instructor has changed that folder
        return arrival
    if order := _is_cut_from(a, b) - _is_cut_from(b, a):
        return order
    replaced = (b.upload.work_digest in a.supersedes) - (a.upload.work_digest in b.supersedes)
    # Migrated work that came by email has the number and date of the upload that it replaced.
    tie = replaced or bool(b.upload.lms) - bool(a.upload.lms) or arrival
    if a.attachment and b.attachment:
        return _sign(a.attachment, b.attachment) or tie
    if a.downloaded and b.downloaded:
        return _sign(a.downloaded, b.downloaded) or tie
    if order := _sign(a.timestamp, b.timestamp) or replaced:
        return order
    if is_same_submission(a, b):
        return arrival
    if order := _sign(a.saved, b.saved):
        return order
    if by_hand:
        return arrival
    if a.upload.lms and b.upload.lms:
        first_seen = _sign(a.first_seen, b.first_seen)
        return first_seen if _sign(a.sheet_time, b.sheet_time) == first_seen else 0
    return _lms_against_folder(a, b) if a.upload.lms else -_lms_against_folder(b, a)


def is_same_submission(a: Attempt, b: Attempt) -> bool:
    """Whether they are two readings of what was handed in once."""
    if a.upload.content == b.upload.content:  # as after a change of name
        return True
    if a.upload.migrated != b.upload.migrated:  # today's reader keeps more than format 1 did
        old, new = (a, b) if a.upload.migrated else (b, a)
        same_work = old.upload.work_digest == new.upload.work_digest
        return same_work or bool(old.upload.lms and old.downloaded == new.upload.downloaded != "")
    return _is_cut_from(a, b) or _is_cut_from(b, a)


def _is_cut_from(part: Attempt, whole: Attempt) -> bool:
    """Whether the instructor has taken the other versions out of an ambiguous upload."""
    return (
        whole.upload.problem == "ambiguous"
        and part.first_seen > whole.first_seen
        and part.upload.module in whole.upload.modules.values()
        and part.downloaded <= whole.downloaded
    )


def _lms_against_folder(sent: Attempt, emailed: Attempt) -> int:
    """Work in a folder of the instructor's stays until the LMS has something new."""
    if emailed.last_arrived > sent.first_seen:
        # Unless it is a copy of a folder that the LMS's work has already replaced.
        return -1 if emailed.first_seen > sent.first_seen else 0
    return 0 if sent.in_first_download else 1


def _sign(a: Any, b: Any) -> int:
    """0 unless both are known and they differ."""
    return (a > b) - (a < b) if a and b else 0
