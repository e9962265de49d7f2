"""What counts when a student's work comes in more than once, in whatever order it is run."""

from dataclasses import replace

from wordvec_autograder.digests import digest
from wordvec_autograder.submissions.lms import place_in_order
from wordvec_autograder.submissions.reading import NO_ANSWERS
from wordvec_autograder.submissions.submission import Submission


def work_digest(work: Submission) -> str:
    return digest(work.module or b"", ascii(work.answers))


def is_older(work: Submission, held: Submission) -> bool:
    """Whether an LMS had `work` before it had `held`. A folder named by hand is never older."""
    if not work.from_lms or held.problem == "missing":
        return False
    if held.problem in ("ambiguous", "refused") and not work.zipped:
        return False  # the instructor has unzipped the download to take files out of it
    places = place_in_order(work.lms_ids), place_in_order(held.lms_ids)
    if all(places) and places[0] != places[1]:
        return places[0] < places[1]
    if work.zipped and held.zipped and work.zipped != held.zipped:
        return work.zipped < held.zipped
    return work_digest(work) in held.superseded


def is_replaced(work: Submission, held: Submission) -> bool:
    """As when work came by email, and the LMS's download still holds what it replaced."""
    return work.sent_as != held.sent_as and held.seen.get(work.sent_as) == work_digest(work)


def succeed(held: Submission, work: Submission) -> Submission:
    """`work` in the place of `held`, with all that later runs need to know of both."""
    seen = held.seen | {work.sent_as: work_digest(work)}
    superseded = sorted({*held.superseded, *held.seen.values()} - {*seen.values()})
    zipped = max(work.zipped, held.zipped)
    return replace(completed(work, held), seen=seen, superseded=superseded, zipped=zipped)


def completed(work: Submission, earlier: Submission) -> Submission:
    """A resubmission of only the module, or only the answers, keeps the other half."""
    if earlier.answers and not work.answers:
        notes = [note for note in work.notes if not note.endswith(NO_ANSWERS)]
        notes.append("The written answers are those of an earlier submission.")
        return replace(work, answers=earlier.answers, notes=tuple(notes))
    if work.problem == "no-module" and work.answers and earlier.module is not None:
        notes = [*work.notes, "The module is that of an earlier submission."]
        return replace(work, module=earlier.module, problem=None, reason="", notes=tuple(notes))
    return work
