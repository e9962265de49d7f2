"""A grade with the stored work and outcome that it names, read one student at a time."""

import json
from dataclasses import dataclass

from wordvec_autograder.gradebook.blobs import Blobs
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.grading.outcome import Outcome


@dataclass(frozen=True)
class Contents:
    grade: StudentGrade
    outcome: Outcome
    """It has no tasks unless the grade's status is "graded"."""
    module: bytes | None
    helpers: dict[str, bytes]
    answers: dict[str, str]
    loose_text: str
    documents: dict[str, bytes]


def read_contents(grade: StudentGrade, blobs: Blobs) -> Contents:
    """What is damaged is left empty; the grade has a hold for it."""
    work = grade.work
    outcome = Outcome(work.problem or "grader-failed", work.reason or "Not graded yet.")
    if grade.result and (stored := blobs.get(grade.result.outcome)):
        outcome = Outcome.from_json(json.loads(stored))
    return Contents(
        grade,
        outcome,
        blobs.get(work.module) if work.module else None,
        {name: blobs.get(blob) or b"" for name, blob in work.helpers.items()},
        {name: blobs.text(blob) for name, blob in work.answers.items()},
        blobs.text(work.loose_text),
        {name: blobs.get(blob) or b"" for name, blob in work.documents.items()},
    )
