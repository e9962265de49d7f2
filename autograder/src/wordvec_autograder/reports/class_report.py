"""The class report: the spread, the tasks, what to teach again, and who needs attention."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from wordvec.checks.tasks import Hint
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.reports.contents import Contents
from wordvec_autograder.reports.feedback import common_failure
from wordvec_autograder.reports.pages import STATUS_WORDS, duration, template
from wordvec_autograder.reports.similarity.comparison import Comparison
from wordvec_autograder.reports.similarity.side_by_side import panels
from wordvec_autograder.submissions.tables import number

_BINS = 10
NOT_TOPICS = {
    *("does-not-load", "missing-function", "changed-signature"),
    *("returns-none", "wrong-type", "unusable-result"),
    *("crashes", "exits", "garbled-reply", "blocked", "too-many-resources"),
    *("too-slow", "out-of-time", "too-much-memory"),
}
"""Hints for code that gave no answer to judge. No chapter is to blame for those."""
_UNDIAGNOSED = Hint(
    "no-known-cause", "An exception, or a wrong answer that no hint fits. The feedback has each."
)
_STRUGGLING = "Under half of the automatic points"
_LATE = "Late"
_NOTES = "Notes on the upload"
_GROUPS = (
    *(reason.cause for reason in Reason),
    _STRUGGLING,
    STATUS_WORDS["missing"],
    _LATE,
    _NOTES,
)


@dataclass
class Mistake:
    name: str
    texts: Counter[str] = field(default_factory=Counter)
    """A hint's words can differ between tasks, and between students."""
    students: list[str] = field(default_factory=list)
    tasks: Counter[str] = field(default_factory=Counter)


@dataclass
class Report:
    """Takes the class a student at a time, and keeps a few words about each."""

    spec: AssignmentSpec
    folder: Path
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

    def add(self, contents: Contents) -> None:
        grade, who, outcome = contents.grade, contents.grade.person, contents.outcome
        self.statuses[grade.status] += 1
        self.unmarked += len(grade.unmarked)
        self.scores += [outcome.score] if grade.status == "graded" else []
        self.everyone.append((who.student, who.name, grade.status, grade.automatic, grade.total))
        for task in outcome.tasks:
            partly = task.status != "passed" and task.points > 0
            self.tasks[task.name]["partly" if partly else task.status] += 1
            self.points[task.name] += task.points
            self.sections[task.name] = task.section
        self._count_mistakes(contents)
        for group, detail in _concerns(contents, self.folder).items():
            self.attention[group].append((who.student, who.name, detail))

    def _count_mistakes(self, contents: Contents) -> None:
        """Each once for a student, at the first task that shows it."""
        everywhere = common_failure(contents.outcome)
        found: dict[str, tuple[Hint, str]] = {}
        for task in contents.outcome.tasks:
            failed = [part for part in task.parts if part.status == "failed"]
            hints = [part.hint for part in failed if part.hint]
            if failed and not hints and not task.root_causes:
                hints = [_UNDIAGNOSED]
            for hint in hints:
                found.setdefault(hint.name, (hint, "" if everywhere else task.name))
        for name, (hint, task_name) in found.items():
            mistake = self.mistakes.setdefault(name, Mistake(name))
            mistake.texts[hint.text] += 1
            mistake.students.append(contents.grade.person.student)
            mistake.tasks.update(filter(None, [task_name]))

    def page(self, similar: Comparison, notices: list[str]) -> str:
        step = (self.spec.automatic or 1) / _BINS
        bins = Counter(min(int(score / step + 1e-9), _BINS - 1) for score in self.scores)
        several = len(self.scores) > 1
        ranked = sorted(self.mistakes.values(), key=lambda m: (-len(m.students), m.name))
        others = {*NOT_TOPICS, _UNDIAGNOSED.name}
        return template("report.html").render(
            r=self,
            notices=notices,
            bins=[(100 * i // _BINS, 100 * (i + 1) // _BINS, bins[i]) for i in range(_BINS)],
            quartiles=statistics.quantiles(self.scores, method="inclusive") if several else None,
            median=statistics.median(self.scores) if self.scores else None,
            mistakes=[mistake for mistake in ranked if mistake.name not in others],
            other_failures=[mistake for mistake in ranked if mistake.name in others],
            similar=similar,
            panels=panels(similar.pairs),
            ungraded=self.statuses.total() - self.statuses["graded"] - self.statuses["missing"],
            open_groups=_GROUPS[: _GROUPS.index(_STRUGGLING) + 1],
        )


def _concerns(contents: Contents, folder: Path) -> dict[str, str]:
    grade, outcome = contents.grade, contents.outcome
    holds = [hold for hold in grade.holds if hold.reason is not Reason.UNMARKED]
    concerns = {hold.reason.cause: hold.explain(folder) for hold in holds}
    if grade.status == "missing":
        return concerns or {STATUS_WORDS["missing"]: grade.work.reason}
    if grade.status == "graded" and outcome.score < grade.spec.automatic / 2:
        task = next(task for task in outcome.tasks if task.status != "passed")
        part = next(part for part in task.parts if part.status == task.status)
        where = "" if common_failure(outcome) else f"Stuck at `{task.name}`: "
        why = "not yet written." if part.status == "todo" else part.message[:200]
        concerns[_STRUGGLING] = f"{number(outcome.score)} points. {where}{why}"
    if grade.seconds_late:
        concerns[_LATE] = f"{duration(grade.seconds_late)}; {number(grade.penalty)} points off."
    if grade.notes:
        concerns[_NOTES] = " ".join(grade.notes)
    return concerns
