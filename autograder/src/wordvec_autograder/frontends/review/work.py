"""What the page is told of one student's work. Each piece of HTML here is escaped or cleaned."""

from pathlib import PurePosixPath

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from wordvec.checks.display import describe_task
from wordvec.workspace import module_file
from wordvec_autograder.frontends.review.changes import changed_lines, changed_words
from wordvec_autograder.frontends.review.listing import Json
from wordvec_autograder.frontends.review.marking import Marking
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.contents import read_contents
from wordvec_autograder.reports.documents import shown_document
from wordvec_autograder.reports.markup import rendered

_MAX_HIGHLIGHTED = 60_000


def work(marking: Marking, student: str, cell: str) -> Json:
    grade, blobs = marking.grade_of(student), marking.run.blobs
    contents = read_contents(grade, blobs)
    results = {
        task.name: describe_task(task) for task in contents.outcome.tasks if task.name == cell
    }
    files = {module_file(grade.spec.assignment): contents.module} | contents.helpers
    notes = [*grade.notes, *(f"{name} could not be read." for name in grade.work.unread)]
    if cell in grade.added:
        notes.append(
            "This question was added after work had come in, so it may not have been seen."
        )
    if not all(name in blobs for name in grade.work.blobs):
        notes.insert(0, f"{Reason.DAMAGED.cause}. Run again on its download before you mark it.")
    return {
        "subject": grade.subjects.get(cell),
        "notes": notes,
        "answer": (
            Markup("<pre>{}</pre>").format(results.get(cell, contents.outcome.reason))
            if cell in grade.spec.tasks
            else rendered(contents.answers.get(cell, ""))
        ),
        "loose_text": rendered(contents.loose_text),
        "documents": [_document(name, data) for name, data in contents.documents.items()],
        "code": [{"name": name, "html": _code(data)} for name, data in files.items() if data],
        "changes": _changes(marking, grade, cell),
    }


def _document(path: str, data: bytes) -> Json:
    file = PurePosixPath(path)
    if data.startswith(b"%PDF-"):
        return {"name": file.name, "pdf": data}
    # Its own name may hold the student's, and is shown only where that can be hidden.
    return {"name": file.name, "html": shown_document(f"document{file.suffix}", data)}


def _code(data: bytes) -> str:
    text = data.decode("utf-8-sig", "replace")
    if len(text) > _MAX_HIGHLIGHTED:
        return Markup("<pre>{}</pre>").format(text)
    return str(highlight(text, PythonLexer(stripnl=False), HtmlFormatter(linenos="inline")))


def _changes(marking: Marking, grade: StudentGrade, cell: str) -> Json | None:
    """How the work differs from what was last marked, if it does."""
    shown, work, blobs = grade.marks.get(cell), grade.work, marking.run.blobs
    if not shown or shown.doubt is not Reason.CHANGED:
        return None
    if not (old := marking.marks.versions(grade.student, cell).get(shown.mark.subject)):
        return {"html": "", "remark": "The record does not have the work that was marked."}
    if cell in grade.spec.tasks:
        before, after = (
            (blobs.get(name) or b"") if name else b"" for name in (old.text, work.module)
        )
        html = changed_lines(before.decode(errors="replace"), after.decode(errors="replace"))
        same = "The module is the same. Its automatic score or its other files have changed."
        return {"html": html, "remark": "" if html else same}
    html = changed_words(blobs.text(old.text), blobs.text(work.answers.get(cell, work.loose_text)))
    added = len({*work.documents.values()} - {*old.documents})
    gone = len({*old.documents} - {*work.documents.values()})
    remarks = ["The text is the same."] * (not html)
    remarks += [f"Documents: {added} new, {gone} gone."] * bool(added or gone)
    return {"html": html, "remark": " ".join(remarks)}
