"""Which marks count. A mark counts only for the answer, or the code, that it was given to."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import Mark
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.resubmissions import CountedWork
from wordvec_autograder.gradebook.spec import AssignmentSpec


@dataclass(frozen=True)
class CellMark:
    """The mark that a marker is shown for one question or task."""

    mark: Mark
    others: tuple[Mark, ...]
    """The cell's other marks. A new one replaces them all."""
    doubt: Reason | None = None
    """Why it does not count, if it does not."""


def subjects(spec: AssignmentSpec, work: CountedWork, points: dict[str, float]) -> dict[str, str]:
    """For each question and task, a digest of all that a mark for it depends on."""
    documents = sorted(work.documents.values())
    found = {
        name: digest(work.code, ascii((float(most), points.get(name))))
        for name, most in spec.tasks.items()
    }
    for name, most in spec.questions.items():
        found[name] = digest(work.answers.get(name, work.loose_text), str(most), *documents)
    return found


def cell_mark(marks: Sequence[Mark], subject: str) -> CellMark | None:
    """From all the marks that one student's question or task has had, oldest first."""
    own = [mark for mark in marks if mark.subject == subject]
    if not own:
        if not marks:
            return None
        return CellMark(marks[-1], (*marks[:-1],), Reason.CHANGED)
    replaced = {number for mark in own for number in mark.replaces}
    standing = [mark for mark in own if mark.number not in replaced]
    scored = [mark for mark in standing if has_score(mark)]
    differ = len({(mark.points, mark.extra_credit or 0) for mark in scored}) > 1
    shown = (scored or standing)[-1]
    others = tuple(mark for mark in marks if mark is not shown)
    return CellMark(shown, others, Reason.MARKS_DIFFER if differ else None)


def has_score(mark: Mark) -> bool:
    return mark.points is not None or bool(mark.extra_credit)
