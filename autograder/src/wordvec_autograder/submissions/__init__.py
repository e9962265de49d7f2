"""What students really send, turned into one `Submission` each.

Nothing is unpacked to disk or run, and nothing under the submissions' folder is changed.
"""

import functools
from pathlib import Path

from wordvec.checks.tasks import load_assignment
from wordvec.workspace import EXERCISES, module_file, notebook_file
from wordvec_autograder.course import Course
from wordvec_autograder.submissions.answers import read_cells
from wordvec_autograder.submissions.classes import Intake
from wordvec_autograder.submissions.reading import Wanted, read_work
from wordvec_autograder.submissions.roster import read_roster
from wordvec_autograder.submissions.submission import Submission
from wordvec_autograder.submissions.uploads import disk_files

# Dask workers and the student-side plugins import this package, and need no nbgrader for it.
lazy from wordvec_autograder.course.release.checkout import student_files

__all__ = ["Intake", "Submission", "intake", "read_submission"]


def intake(source: Path, assignment: str, roster: Path | None = None) -> Intake:
    """A class: a folder with a sub-folder per student, or a zip from Canvas or Moodle."""
    submissions = Intake(source, _wanted(assignment), read_roster(roster) if roster else [])
    submissions.count()  # refuses a source with no submissions now, not when grading has begun
    return submissions


def read_submission(folder: Path, assignment: str, student: str) -> Submission:
    """One student's work from their folder. It has no timestamp: the folder may be all theirs."""
    return read_work(Submission(student), disk_files(folder), _wanted(assignment), {})


@functools.cache
def _wanted(assignment: str) -> Wanted:
    tasks = load_assignment(assignment).tasks.values()
    files = student_files(Course.find(), assignment)
    return Wanted(
        assignment,
        tuple(task.name for task in tasks if not task.trains),
        files[EXERCISES / module_file(assignment)].encode(),
        read_cells(files[notebook_file(assignment)].encode())[0],
    )
