"""A student's feedback page. It is made from their work, outcome and marks alone, so it cannot
hold a hidden input, a model answer, or a rubric item that they were not given."""

import functools
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wordvec.checks.display import distinct_failures
from wordvec.checks.runner import PartResult
from wordvec.files import atomic_write
from wordvec_autograder.digests import digest
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.breakdown import breakdown
from wordvec_autograder.reports.contents import Contents
from wordvec_autograder.reports.pages import template
from wordvec_autograder.reports.word_map import HEIGHT, WIDTH, word_map


def write_feedback(path: Path, contents: Contents) -> None:
    """A page takes long to make, so one that is whole and from the same inputs is kept."""
    grade, work = contents.grade, replace(contents.grade.work, used=[], answered_in={})
    own_facts = replace(grade, spec=None, student=None, work=work, versions=())  # type: ignore[arg-type]
    spec, sizes = grade.spec, [len(contents.outcome.tasks), *map(len, contents.documents.values())]
    assignment = spec.assignment, spec.title, spec.wording
    inputs = ascii([own_facts, grade.addressee, assignment, breakdown(grade), sizes])
    key = digest(inputs, _code_digest(), contents.loose_text, *contents.answers.values())

    def sealed(page: bytes) -> bytes:
        return b"%b<!-- %b -->\n" % (page, digest(key, page).encode())

    with suppress(FileNotFoundError):
        if (stored := path.read_bytes()) == sealed(stored.rpartition(b"<!-- ")[0]):
            return
    atomic_write(path, sealed(feedback_page(contents).encode(errors="replace")))


@functools.cache
def _code_digest() -> str:
    package = Path(__file__).parents[1]
    files = [file for pattern in ("*.py", "*.html", "*.css") for file in package.rglob(pattern)]
    return digest(*(file.read_bytes() for file in sorted(files)))


def feedback_page(contents: Contents) -> str:
    outcome = contents.outcome
    return template("feedback.html").render(
        s=contents.grade,
        contents=contents,
        breakdown=breakdown(contents.grade),
        results={task.name: task for task in outcome.tasks},
        failures={task.name: distinct_failures(task) for task in outcome.tasks},
        common=common_failure(outcome),
        picture=word_map(outcome.words, outcome.vectors),
        size=(WIDTH, HEIGHT),
    )


def common_failure(outcome: Outcome) -> PartResult | None:
    """The one cause, such as a syntax error, that stopped every task. It is told once."""
    parts = [part for task in outcome.tasks for part in task.parts if part.status != "waiting"]
    causes = {(part.status, part.hint or part.message, part.line) for part in parts}
    return parts[0] if len(causes) == 1 and parts[0].status == "failed" else None
