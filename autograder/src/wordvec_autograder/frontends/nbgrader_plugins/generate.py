"""`nbgrader generate_assignment`: release the stubs with the notebook, and no other file."""

import copy
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from wordvec.checks.tasks import load_assignment
from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import (
    read_source,
    release_config,
    remove_answer_data,
)
from wordvec_autograder.course.release.stubs import stub_source
from wordvec_autograder.frontends.nbgrader_plugins.course_record import reported


def stop_copying(converter: Any, *patterns: str) -> None:
    """Have a converter leave these files where they are, without changing anyone's settings."""
    converter.coursedir = copy.copy(converter.coursedir)
    converter.coursedir.ignore = [*converter.coursedir.ignore, *patterns]


class WithStubs(NotebookExporter):
    """Exports the released notebook, and writes the stubs beside it."""

    parent: Any  # nbgrader's converter

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.update_config(release_config())
        stop_copying(self.parent, "*.py")  # stock would release them as they are, solved

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        assignment, coursedir = resources["nbgrader"]["assignment"], self.parent.coursedir
        with reported(self.log):
            notebook = read_source(Path(filename), load_assignment(assignment))
            stubs = stub_source(Course.find().reference(assignment))
        folder = coursedir.format_path(coursedir.release_directory, ".", assignment)
        atomic_write(Path(folder, module_file(assignment)), stubs.encode())
        return self.from_notebook_node(notebook, resources, **options)

    def _preprocess(self, nb: Any, resources: Any) -> Any:
        released, resources = super()._preprocess(nb, resources)  # works on a copy
        remove_answer_data(released, nb)
        return released, resources
