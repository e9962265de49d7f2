"""Grade the modules that have no result under today's checks, and record the results."""

import json
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.blobs import Blobs
from wordvec_autograder.gradebook.facts import Result
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.resubmissions import CountedWork
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.grading.pools import Pool


def can_be_graded(grade: StudentGrade) -> bool:
    return bool(grade.work.module) and all(h.reason is not Reason.DAMAGED for h in grade.holds)


def grade_each(
    run: RunFolder, works: list[CountedWork], version: str, pool: Pool
) -> Iterator[Result]:
    """Only a few modules are in memory at a time, and a kill loses only their results."""
    pending: dict[Future[Outcome], str] = {}

    def collect(until: int) -> Iterator[Result]:
        while len(pending) > until:
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                result = as_result(pending.pop(future), version, _outcome(future), run.blobs)
                run.record.append(result)
                yield result

    for work in works:
        helpers = {name: run.blobs.get(blob) or b"" for name, blob in work.helpers.items()}
        pending[pool.submit(run.blobs.get(work.module) or b"", helpers)] = work.code
        yield from collect(until=3 * pool.size)
    yield from collect(until=0)
    run.record.back_up()


def as_result(code: str, version: str, outcome: Outcome, blobs: Blobs) -> Result:
    points = {task.name: float(task.points) for task in outcome.tasks}
    failure = "" if outcome.status == "graded" else outcome.reason
    return Result(code, version, blobs.put(json.dumps(outcome.to_json())), points, failure)


def _outcome(future: Future[Outcome]) -> Outcome:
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
        return Outcome("grader-failed", f"The grader failed ({type(error).__name__}).")
