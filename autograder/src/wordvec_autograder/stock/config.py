"""The instructor's settings for nbgrader."""

import os
import sysconfig
from pathlib import Path

from traitlets.config import Config

from wordvec_autograder.course import Course
from wordvec_autograder.course.edition.nbgrader_config import configure_student
from wordvec_autograder.frontends.nbgrader_plugins.course_record import RECORDS
from wordvec_autograder.frontends.nbgrader_plugins.formgrader.marker_view import show_marker_view


def configure(c: Config, root: Path) -> None:
    """Keep nbgrader's folders and gradebook in `root`, and take the notebooks from solutions/."""

    def plugin(name: str) -> str:
        return f"wordvec_autograder.frontends.nbgrader_plugins.{name}"

    # nbgrader runs `alembic` to make a gradebook, even if this environment is not active.
    if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), scripts])
    sources = Course.find().solutions / "notebooks"
    configure_student(c, root)
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.source_directory = str(sources)

    c.GenerateAssignment.exporter_class = plugin("generate.WithStubs")
    c.ExchangeFactory.collect = plugin("collect.Collect")
    c.ZipCollectApp.extractor_plugin = plugin("collect.Extract")
    c.ZipCollectApp.collector_plugin = plugin("collect.Extracted")
    c.Autograde.exporter_class = plugin("autograde.Confined")
    c.Autograde.sanitize_preprocessors = c.Autograde.autograde_preprocessors = []
    c.GenerateFeedback.exporter_class = plugin("feedback.Feedback")
    c.GenerateFeedback.preprocessors = []
    c.ExchangeFactory.release_feedback = plugin("feedback.ReleaseFeedback")
    c.ExportApp.plugin_class = plugin("export.Export")
    show_marker_view(c, root / RECORDS)
