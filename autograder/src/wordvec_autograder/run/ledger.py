"""Bring a run folder up to date with a class, grading only what has changed.

Only a few submissions are in memory at a time, and a kill at any point loses only those.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace

from wordvec.errors import WordvecError
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.grading.pools import Pool
from wordvec_autograder.grading.versions import outcome_key
from wordvec_autograder.run_folder import Record, RunFolder
from wordvec_autograder.submissions.submission import Submission
from wordvec_autograder.submissions.succession import (
    completed,
    is_older,
    is_replaced,
    succeed,
    work_digest,
)
lazy from wordvec_autograder.run.gradebook import GradebookWriter


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    graded_now: int = 0
    kept: list[str] = field(default_factory=list)
    """Students whose work came in an earlier run, and not in this one."""
    older: list[str] = field(default_factory=list)
    """Students whose work in this run is older than what an earlier run had."""
    failed: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass
class Ledger:
    folder: RunFolder
    writer: GradebookWriter
    checks: str
    """The digest of the checks and the reference."""
    tally: Tally = field(default_factory=Tally)

    def update(self, submissions: Iterable[Submission], pool: Pool) -> Iterator[None]:
        """Yields once for each student who is done."""
        pending: dict[Future[Outcome], tuple[Record, Record | None]] = {}

        def collect(until: int) -> Iterator[None]:
            while len(pending) > until:
                for future in wait(pending, return_when=FIRST_COMPLETED).done:
                    record, earlier = pending.pop(future)
                    self.tally.graded_now += 1
                    self._store(replace(record, outcome=_result(future)), earlier)
                    yield

        for submission, earlier in self._with_earlier_work(submissions):
            key = outcome_key(submission.module or b"", self.checks, self.folder.seed_fingerprint)
            outcome = Outcome(submission.problem or "graded", submission.reason)
            record = Record(submission, outcome, key, self.writer.notebook_digest)
            if submission.module is not None:
                if not earlier or earlier.key != key or earlier.outcome.status != "graded":
                    pending[pool.submit(submission.module)] = record, earlier
                    yield from collect(until=3 * pool.size)
                    continue
                record = replace(record, outcome=earlier.outcome)
            self._store(record, earlier)
            yield
        yield from collect(until=0)

    def _with_earlier_work(
        self, submissions: Iterable[Submission]
    ) -> Iterator[tuple[Submission, Record | None]]:
        """A zip of late work adds to a run: it takes no grade away from those who are not in it."""
        absent = dict.fromkeys(self.folder.students())
        for submission in submissions:
            absent.pop(submission.student, None)
            earlier = self.folder.record(submission.student)
            before = earlier.submission if earlier else Submission("", problem="missing")
            if before.problem != "missing" and (
                submission.problem == "missing" or is_replaced(submission, before)
            ):
                self.tally.kept.append(submission.student)
                yield before, earlier
            elif is_older(submission, before):
                if work_digest(submission) != before.seen.get(submission.sent_as):
                    self.tally.older.append(submission.student)
                yield completed(before, submission), earlier
            else:
                yield succeed(before, submission), earlier
        for earlier in filter(None, map(self.folder.record, absent)):
            if earlier.submission.problem != "missing":
                self.tally.kept.append(earlier.submission.student)
            yield earlier.submission, earlier

    def _store(self, record: Record, earlier: Record | None) -> None:
        self.tally.statuses[record.outcome.status] += 1
        if record.outcome.status == "grader-failed":
            self.tally.failed.append(f"{record.submission.student}: {record.outcome.reason}")
        if record == earlier:
            return
        if not earlier or _entry(earlier) != _entry(record):
            if earlier:
                self.folder.write_record(replace(earlier, entered_with=""))
            answers = earlier.submission.answers if earlier else {}
            self.writer.enter(record.submission, record.outcome, answers)
        self.folder.write_record(record)


def _entry(record: Record) -> tuple[object, ...]:
    """As much of a record as goes into the gradebook and the graded notebook."""
    work = record.submission
    return record.outcome, record.entered_with, work.answers, work.timestamp, work.notes


def _result(future: Future[Outcome]) -> Outcome:
    if future.cancelled():
        raise WordvecError(
            "The cluster dropped its tasks. What was graded is saved: check the scheduler, and "
            "run the same command again."
        )
    try:
        return future.result()
    except WordvecError:
        raise
    except Exception as error:  # such as Dask's KilledWorker
        return Outcome(
            "grader-failed", f"The grader failed ({type(error).__name__}). Run it again."
        )
