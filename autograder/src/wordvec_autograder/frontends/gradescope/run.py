"""What `run_autograder` runs: grade ROOT/submission, and write ROOT/results/results.json."""

import json
from pathlib import Path
from typing import Any

from wordvec.checks.display import describe_task
from wordvec.cli.shell import new_app, run
from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.gradescope.memory import container_limits, container_memory
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.submissions.reading import read_folder

_SHOWN: dict[str, Any] = {"output_format": "text", "visibility": "visible"}


def results(assignment: str, folder: Path, trust: bool) -> dict[str, Any]:
    """The student sees these at once and can upload again, so a bad upload scores 0 and says why.

    The grader's own failure raises, which Gradescope shows as an error and not as a score.
    """
    work = read_folder(folder, assignment)
    top = {**_SHOWN, "stdout_visibility": "hidden"}
    if work.module is None:
        advice = f"Upload the file that `wordvec pack {assignment}` makes."
        return top | {"score": 0, "output": "\n".join([work.reason, *work.notes, advice])}
    limits = container_limits(container_memory())
    with Grader(Course.find(), assignment, trust, limits=limits) as grader:
        outcome = grader.grade(work.module, work.helpers)
    if outcome.status != "graded":
        raise WordvecError(outcome.reason)
    tests = [
        _SHOWN
        | {
            "name": task.name,
            "score": task.points,
            "max_score": task.max_points,
            "status": "passed" if task.status == "passed" else "failed",
            "output": describe_task(task),
        }
        for task in outcome.tasks
    ]
    return top | {"score": outcome.score, "output": "\n".join(work.notes), "tests": tests}


def main(assignment: str, root: Path, trust_submissions: bool = False) -> None:
    found = results(assignment, root / "submission", trust_submissions)
    atomic_write(root / "results" / "results.json", json.dumps(found, indent=1).encode())


if __name__ == "__main__":
    app = new_app("Grade one submission for Gradescope.")
    app.command()(main)
    run(app)
