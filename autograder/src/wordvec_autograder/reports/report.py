"""The class report: the spread, the tasks, what to teach again, and who needs attention."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from wordvec.checks.tasks import Hint
from wordvec_autograder.reports.feedback import common_failure
from wordvec_autograder.reports.pages import duration, template
from wordvec_autograder.reports.paper import Paper
from wordvec_autograder.reports.standing import STATUS_WORDS, Standing
from wordvec_autograder.submissions.tables import number

_BINS = 10
_MISTAKES_SHOWN = 8
_STRUGGLING = "Under half of the automatic points"
_RECHECK = "Marked, then graded again: look at the marks once more"
_LATE = "Late"
_NOTES = "Intake made a choice"
_URGENT = ("grader-failed", "ambiguous", "refused", "no-module")
_GROUPS = (
    *(STATUS_WORDS[status] for status in _URGENT),
    _RECHECK,
    _STRUGGLING,
    STATUS_WORDS["missing"],
    _LATE,
    _NOTES,
)


@dataclass
class Mistake:
    hint: Hint
    students: list[str] = field(default_factory=list)
    tasks: Counter[str] = field(default_factory=Counter)


@dataclass
class Report:
    """Takes the class a student at a time, and keeps a few words about each."""

    paper: Paper
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    unmarked: int = 0
    tasks: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    points: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    sections: dict[str, str] = field(default_factory=dict)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    attention: dict[str, list[tuple[str, str, str]]] = field(
        default_factory=lambda: {group: [] for group in _GROUPS}
    )
    everyone: list[tuple[str, str, str, float | None, float | None]] = field(default_factory=list)

    def add(self, standing: Standing) -> None:
        who, outcome = standing.submission, standing.outcome
        self.statuses[outcome.status] += 1
        self.unmarked += len(standing.unmarked)
        self.scores += [outcome.score] if outcome.status == "graded" else []
        self.everyone.append(
            (who.student, who.name, outcome.status, standing.automatic, standing.total)
        )
        for task in outcome.tasks:
            partly = task.status != "passed" and task.points > 0
            self.tasks[task.name]["partly" if partly else task.status] += 1
            self.points[task.name] += task.points
            self.sections[task.name] = task.section
        self._count_mistakes(standing)
        for group, detail in _concerns(standing).items():
            self.attention[group].append((who.student, who.name, detail))

    def _count_mistakes(self, standing: Standing) -> None:
        """Each once for a student, at the first task that shows it."""
        everywhere = common_failure(standing.outcome)
        found: dict[str, tuple[Hint, str]] = {}
        for task in standing.outcome.tasks:
            for part in task.parts:
                if part.status == "failed" and part.hint:
                    found.setdefault(part.hint.name, (part.hint, "" if everywhere else task.name))
        for name, (hint, task_name) in found.items():
            mistake = self.mistakes.setdefault(name, Mistake(hint))
            mistake.students.append(standing.submission.student)
            mistake.tasks.update(filter(None, [task_name]))

    def page(self, notices: list[str]) -> str:
        step = (self.paper.automatic or 1) / _BINS
        bins = Counter(min(int(score / step + 1e-9), _BINS - 1) for score in self.scores)
        several = len(self.scores) > 1
        ranked = sorted(self.mistakes.values(), key=lambda m: (-len(m.students), m.hint.name))
        return template("report.html").render(
            r=self,
            notices=notices,
            bins=[(100 * i // _BINS, 100 * (i + 1) // _BINS, bins[i]) for i in range(_BINS)],
            quartiles=statistics.quantiles(self.scores, method="inclusive") if several else None,
            median=statistics.median(self.scores) if self.scores else None,
            mistakes=ranked[:_MISTAKES_SHOWN],
            ungraded=sum(self.statuses[status] for status in _URGENT),
            open_groups=_GROUPS[: _GROUPS.index(_STRUGGLING) + 1],
        )


def _concerns(standing: Standing) -> dict[str, str]:
    outcome, marks, notes = standing.outcome, standing.marks, standing.submission.notes
    concerns = {}
    if marks.to_recheck:
        concerns[_RECHECK] = ", ".join(marks.to_recheck)
    if outcome.status != "graded":
        concerns[STATUS_WORDS[outcome.status]] = " ".join([outcome.reason, *notes])
        return concerns
    if outcome.score < standing.paper.automatic / 2:
        task = next(task for task in outcome.tasks if task.status != "passed")
        part = next(part for part in task.parts if part.status == task.status)
        where = "" if common_failure(outcome) else f"Stuck at `{task.name}`: "
        why = "not yet written." if part.status == "todo" else part.message[:200]
        concerns[_STRUGGLING] = f"{number(outcome.score)} points. {where}{why}"
    if marks.seconds_late:
        concerns[_LATE] = f"{duration(marks.seconds_late)}; {number(marks.penalty)} points off."
    if notes:
        concerns[_NOTES] = " ".join(notes)
    return concerns
