"""Put a deadline into a gradebook, and let nbgrader work out who is how late."""

import math
from collections.abc import Mapping, Sequence

from nbgrader.api import Gradebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.utils import parse_utc
from sqlalchemy.orm import load_only
from traitlets import Float

from wordvec_autograder.gradebook.deadlines import Deadline
from wordvec_autograder.submissions.lms.records import Person
from wordvec_autograder.submissions.roster import match

_DAY = 86_400


class PerDay(LateSubmissionPlugin):
    """So many points for each day begun, and never more than was earned."""

    penalty_per_day = Float(0, help="Points off for each day begun.").tag(config=True)
    grace_minutes = Float(0, help="Lateness that is overlooked.").tag(config=True)
    zero_after_days = Float(math.inf, help="Later work earns nothing.").tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        days = math.ceil(max(0, total_seconds_late - 60 * self.grace_minutes) / _DAY)
        return score if days > self.zero_after_days else min(score, days * self.penalty_per_day)


def settle(
    gradebook: Gradebook, assignment: str, deadline: Deadline, earned: list[tuple[Person, float]]
) -> list[str]:
    """Apply a deadline to these students, given their points. Returns what is odd about it."""
    notices = _set_dates(gradebook, assignment, deadline, [person for person, _ in earned])
    _set_penalties(gradebook, assignment, deadline, {p.student: points for p, points in earned})
    return notices


def stray_extensions(
    deadline: Deadline | None, people: Sequence[Person], absent: Sequence[Person] = ()
) -> list[str]:
    """The extensions that reach none of `people`, less those of the `absent`, who sent nothing."""
    if deadline is None:
        return []
    placed = _granted(deadline, people) | _granted(deadline, absent)
    return [name for name in deadline.extensions if name not in placed]


def _granted(deadline: Deadline, people: Sequence[Person]) -> dict[str, str]:
    """From each name that is given an extension to its student's id."""
    names = list(deadline.extensions)
    pairs = match([Person(name) for name in names], people)
    return {names[i]: people[j].student for i, j in pairs.items()}


def _set_dates(
    gradebook: Gradebook, assignment: str, deadline: Deadline, people: Sequence[Person]
) -> list[str]:
    entry = gradebook.find_assignment(assignment)
    entry.duedate = parse_utc(deadline.due)

    extensions = {
        who: deadline.extensions[name] for name, who in _granted(deadline, people).items()
    }
    timed = match(people, [person for person, _ in deadline.submitted])
    times = {people[i].student: deadline.submitted[j][1] for i, j in timed.items()}

    untimed, wanted = 0, {person.student for person in people}
    for submission in submissions_of(gradebook, assignment):
        if submission.student_id in wanted:
            submission.extension = extensions.get(submission.student_id)
            if submission.student_id in times:
                submission.timestamp = parse_utc(times[submission.student_id])
            untimed += submission.timestamp is None
    gradebook.db.commit()

    notices = [
        f"The extension for {name} matches no student, or more than one."
        for name in stray_extensions(deadline, people)
    ]
    if untimed:
        notices.append(
            f"{untimed} submissions have no time, so they count as on time. `submitted` in the "
            "deadlines file can name a table of times."
        )
    return notices


def _set_penalties(
    gradebook: Gradebook, assignment: str, deadline: Deadline, scores: Mapping[str, float]
) -> None:
    """Store each student's penalty. It is capped by their score, so marking can change it."""
    plugin = PerDay(**deadline.policy)
    submissions = {entry.id: entry for entry in submissions_of(gradebook, assignment)}
    columns = load_only(SubmittedNotebook.assignment_id, SubmittedNotebook.late_submission_penalty)
    for notebook in gradebook.db.query(SubmittedNotebook).options(columns):
        entry = submissions.get(notebook.assignment_id)
        if entry and entry.student_id in scores:
            student, late = entry.student_id, entry.total_seconds_late
            penalty = plugin.late_submission_penalty(student, max(0, scores[student]), late)
            notebook.late_submission_penalty = penalty or None
    gradebook.db.commit()


def submissions_of(gradebook: Gradebook, assignment: str) -> list[SubmittedAssignment]:
    """Without the scores that nbgrader would compute for each, in time quadratic in the class."""
    entry = SubmittedAssignment
    columns = load_only(entry.student_id, entry.assignment_id, entry.timestamp, entry.extension)
    query = gradebook.db.query(entry).options(columns)
    return query.filter(entry.assignment_id == gradebook.find_assignment(assignment).id).all()
