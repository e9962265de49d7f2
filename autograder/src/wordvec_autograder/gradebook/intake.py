"""Add a download to the record: all of its uploads, or none."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import json

from wordvec.errors import WordvecError
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.blobs import Blobs
from wordvec_autograder.gradebook.facts import Intake, IntakeStarted, Roster, Undo, Upload
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.submissions.classes import Submission


def take_in(
    run: RunFolder, source: str, submissions: Iterable[Submission], sheets: Sequence[Roster] = ()
) -> list[int]:
    """Returns the uploads' numbers. One submission at a time is in memory."""
    [started] = run.record.append(IntakeStarted(source))
    uploads, empty, meant_for = [], [], Counter[str]()
    for submission in submissions:
        if submission.work.problem == "missing":
            empty.append(submission.download.person)
        else:
            uploads.append(as_upload(submission, run.blobs))
            meant_for[submission.work.other_assignment] += 1
    for other, count in meant_for.most_common(1):
        # One student can send the wrong file. When most have, it is the wrong download.
        if other and 2 * count > len(uploads) and (count > 1 or not uploads[0].lms):
            run.record.append(Undo(started))
            raise WordvecError(
                f"{source} holds work for {other}, and {run.path} is for {run.assignment}. "
                "Nothing was changed."
            )

    known = {_key(upload): upload.number for upload in run.facts.of(Upload)}
    sheets = [*sheets, *([Roster(source, "absent", tuple(empty))] if empty else [])]
    new_sheets = [sheet for sheet in sheets if not run.known_roster(sheet)]
    with run.record.transaction() as add:
        numbers = [known.get(_key(upload)) or add(upload) for upload in uploads]
        for sheet in new_sheets:
            add(sheet)
        add(Intake(source, tuple(numbers)))
    return numbers


def _key(upload: Upload) -> str:
    return digest(json.encode(upload.unnumbered()))


def as_upload(submission: Submission, blobs: Blobs) -> Upload:
    """Stores the contents, and gives the fact that names them."""
    download, work = submission.download, submission.work
    return Upload(
        sender=download.person,
        lms=download.lms,
        sent_name=download.sent_name,
        attachment=download.attachment,
        downloaded=submission.downloaded,
        reply_to=submission.reply_to,
        timestamp=work.timestamp,
        saved=work.saved,
        modules=blobs.put_each(work.modules),
        chosen=work.chosen,
        helpers=blobs.put_each(work.helpers),
        lacks=work.lacks,
        untouched=work.untouched,
        problem=work.problem,
        reason=work.reason,
        answers=blobs.put_each(work.answers),
        loose_text=work.loose_text and blobs.put(work.loose_text),
        documents=blobs.put_each(work.documents),
        unread=work.unread,
        notes=(*filter(None, [download.note]), *work.notes),
        work_digest=digest(work.module or b"", ascii(work.answers)),
    )
