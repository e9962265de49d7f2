"""A student's feedback page. It is made from their work, outcome and marks alone, so it cannot
hold a hidden input, a model answer or a rubric."""

from wordvec.checks.display import distinct_failures
from wordvec.checks.runner import PartResult
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.contents import Contents
from wordvec_autograder.reports.pages import template
from wordvec_autograder.reports.word_map import HEIGHT, WIDTH, word_map


def feedback_page(contents: Contents) -> str:
    outcome = contents.outcome
    return template("feedback.html").render(
        s=contents.grade,
        contents=contents,
        failures={task.name: distinct_failures(task) for task in outcome.tasks},
        common=common_failure(outcome),
        picture=word_map(outcome.words, outcome.vectors),
        size=(WIDTH, HEIGHT),
    )


def common_failure(outcome: Outcome) -> PartResult | None:
    """The one cause, such as a syntax error, that stopped every task. It is told once."""
    parts = [part for task in outcome.tasks for part in task.parts if part.status != "waiting"]
    causes = {(part.status, part.hint or part.message, part.line) for part in parts}
    return parts[0] if len(causes) == 1 and parts[0].status == "failed" else None
