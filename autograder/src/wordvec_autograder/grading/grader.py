"""Grade one module. `wordvec-grade run`, stock nbgrader and Gradescope all come through here."""

import logging
from collections.abc import Mapping
from contextlib import closing
from typing import Any, Self

import numpy as np

from wordvec.checks.tasks import load_assignment
from wordvec.corpus.gensim_data import fetch_gensim_files
from wordvec.errors import WordvecError
from wordvec.workspace import module_file
from wordvec_autograder.course import Course, assignment_seed
from wordvec_autograder.grading.confinement.files import ModuleFiles
from wordvec_autograder.grading.confinement.launchers import GraderFault, open_launcher
from wordvec_autograder.grading.confinement.limits import Limits
from wordvec_autograder.grading.confinement.replies import without_paths
from wordvec_autograder.grading.confinement.worker import Worker
from wordvec_autograder.grading.judging.judge import GradingContext, Judge
from wordvec_autograder.grading.outcome import Outcome

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 200, 64


class Grader:
    """Grades modules for one assignment. Use it as a context manager.

    Starting one takes a second or two, so keep it for a whole class. It first grades the
    reference, and refuses to go on unless that earns every point: a broken check, installation
    or seed must never cost a student anything.
    """

    def __init__(
        self,
        course: Course,
        assignment: str,
        trust: bool = False,
        seed: int | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._file_name, self._limits = module_file(assignment), limits or Limits()
        checks = load_assignment(assignment)
        try:
            source = course.reference(assignment).read_bytes()
            seed = assignment_seed(course.secret_seed() if seed is None else seed, assignment)
            fetch_gensim_files()  # now, while no time limit is running
            self._launcher = open_launcher(trust, [f"wordvec.checks.{assignment}"])
        except OSError as error:
            raise WordvecError(
                f"The grader could not start ({error}). Nobody was graded."
            ) from error
        self._reference = self._worker(source, {})
        self._context = GradingContext(checks, seed, self._reference, self._limits)
        try:
            _expect_full_marks(self._judge(source, {}), assignment)
        except BaseException as error:
            self.close()
            if isinstance(error, GraderFault | OSError):
                raise WordvecError(
                    f"The grader could not grade the reference ({error}), so nobody was graded. "
                    "Check that the temporary folder has room, and run it again."
                ) from error
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()

    def grade(self, module: bytes, helpers: Mapping[str, bytes] = frozendict()) -> Outcome:
        """Grade a module. `helpers` has the student's other files by name, for it to import.

        The status is "graded" whatever the code does, and "grader-failed" if the machine fails.
        """
        try:
            return self._judge(module, helpers)
        except Exception as error:
            logging.getLogger(__name__).debug("The grader failed.", exc_info=True)
            reason = f"The grader failed ({type(error).__name__}: {error}). Run it again."
            return Outcome("grader-failed", without_paths(reason))

    def _worker(self, source: bytes, helpers: Mapping[str, bytes]) -> Worker:
        return Worker(self._launcher, ModuleFiles(self._file_name, source, helpers), self._limits)

    def _judge(self, module: bytes, helpers: Mapping[str, bytes]) -> Outcome:
        with (
            closing(self._worker(module, helpers)) as public,
            closing(self._worker(module, helpers)) as secret,
            closing(self._reference),
        ):
            judge = Judge(self._context, public, secret)
            tasks = tuple(judge.results())
        return Outcome("graded", "", tasks, *_vector_sample(judge.vectors))


def _expect_full_marks(outcome: Outcome, assignment: str) -> None:
    for task in outcome.tasks:
        for part in task.parts:
            if part.status != "passed":
                raise WordvecError(
                    f"The reference solution fails {task.name} ({part.name}) under the grader: "
                    f"{part.message} Nobody was graded. Put the reference or the check right; "
                    f"`wordvec check {assignment} --exercises solutions/exercises` may show how."
                )


def _vector_sample(vectors: Any) -> tuple[tuple[str, ...], tuple[tuple[float, ...], ...]]:
    """The first words, and their vectors to a few digits."""
    if vectors is None:
        return (), ()
    words = tuple(map(str, vectors[0][:_SAMPLE_ROWS]))
    table = np.asarray(vectors[1][:_SAMPLE_ROWS, :_SAMPLE_COLUMNS], dtype=float)
    if not np.isfinite(table).all() or not table.any():
        return (), ()
    rows = np.round(table / np.abs(table).max(), 4)
    return words, tuple(map(tuple, rows.tolist()))
