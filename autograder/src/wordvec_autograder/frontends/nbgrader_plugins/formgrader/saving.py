"""Take each mark into the record as formgrader saves it, for the work that its page showed."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.server_extensions.formgrader.apihandlers import CommentHandler, GradeHandler

from wordvec_autograder.gradebook.nbgrader_marks import take_marks
from wordvec_autograder.gradebook.record import Record

_pages: dict[tuple[str, str], tuple[Path, dict[str, str]]] = {}
"""By assignment and student: the record's folder, and the subjects on the page last served."""


record_in = functools.cache(Record)
"""Opening a record checks all of it, which is too slow to do for each mark."""


def remember_page(record: Path, assignment: str, student: str, subjects: dict[str, str]) -> None:
    _wrap_handlers()
    _pages[assignment, student] = record, subjects


@functools.cache
def _wrap_handlers() -> None:
    """Formgrader has no setting for this."""
    GradeHandler.put = _then_record(GradeHandler.put, "find_grade_by_id")
    CommentHandler.put = _then_record(CommentHandler.put, "find_comment_by_id")


def _then_record(put: Callable[..., None], find: str) -> Callable[..., None]:
    def put_and_record(handler: Any, key: str) -> None:
        put(handler, key)
        if handler.get_status() != 200:  # as when it is sent to the login page
            return
        saved = getattr(handler.gradebook, find)(key)
        student = saved.student.id
        if page := _pages.get((saved.assignment.name, student)):
            folder, subjects = page
            take_marks(record_in(folder), handler.db_url, student, subjects)

    return put_and_record
