"""`nbgrader generate_feedback` and `release_feedback`."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.exchange.default import ExchangeReleaseFeedback
from traitlets import default

from wordvec_autograder.frontends.nbgrader_plugins.course_record import (
    opened,
    reported,
    write_views,
)
from wordvec_autograder.frontends.nbgrader_plugins.submitted import RECEIPTS, students_in
from wordvec_autograder.reports.contents import read_contents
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
        with reported(self.log), opened(self, coursedir, coursedir.assignment_id) as update:
            self._grades, self._blobs = update.grades(), update.run.blobs
            write_views(update, self._grades, coursedir, self.log)
        self.parent.assignments = {
            folder: notebooks
            for folder, notebooks in self.parent.assignments.items()
            if Path(folder).parent.name in self._grades.by_id and Path(notebooks[0]).exists()
        }

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        grade = self._grades.by_id[resources["nbgrader"]["student"]]
        page = feedback_page(read_contents(grade, self._blobs))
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
