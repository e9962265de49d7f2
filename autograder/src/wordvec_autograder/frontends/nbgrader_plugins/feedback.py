"""`nbgrader generate_feedback` and `release_feedback`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.api import Gradebook
from nbgrader.exchange.default import ExchangeReleaseFeedback
from traitlets import default

from wordvec_autograder.frontends.nbgrader_plugins.folders import (
    RECEIPTS,
    reported,
    settled_standings,
    stamp_of,
    students_in,
)
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.feedback import feedback_page


class Feedback(Exporter):
    """The same page as `wordvec-grade run` writes."""

    parent: Any  # nbgrader's converter

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.parent.force = True  # stock would keep a page from before the latest marks
        coursedir = self.parent.coursedir
        with reported(self.log), Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
            self._standings = settled_standings(
                coursedir, gradebook, coursedir.assignment_id, self.log
            )

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        standing = self._standings[resources["nbgrader"]["student"]]
        with_vectors = Outcome.from_json(stamp_of(Path(filename))["outcome"])
        page = feedback_page(replace(standing, outcome=with_vectors))
        return page.encode(errors="replace"), resources | {"output_extension": ".html"}


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Passes over work that did not come through the exchange, where stock would crash."""

    def copy_files(self) -> None:
        coursedir = self.coursedir
        folders = students_in(coursedir, coursedir.feedback_directory, coursedir.assignment_id)
        outside = [s for s, f in folders.items() if not all((f / r).is_file() for r in RECEIPTS)]
        if outside:
            self.log.warning(
                "The work of %s did not come through the exchange, so their feedback stays in %s/.",
                ", ".join(outside),
                coursedir.feedback_directory,
            )
        # Stock's list of students to leave out is split at commas, which a name may hold.
        wanted = [s for s in folders if s not in outside and coursedir.student_id in ("*", "", s)]
        for student in wanted:
            self.src_path = coursedir.format_path(
                coursedir.feedback_directory, student, coursedir.assignment_id
            )
            super().copy_files()
