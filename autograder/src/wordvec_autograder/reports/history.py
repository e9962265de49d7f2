"""`wordvec-grade history`: the facts in words, and how a grade follows from them."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from wordvec_autograder.gradebook import facts as kinds
from wordvec_autograder.gradebook.attempts import Attempt
from wordvec_autograder.gradebook.facts import Fact, Facts
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.resubmissions import code_digest
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.breakdown import late_days
from wordvec_autograder.reports.marking_history import marking_history
from wordvec_autograder.reports.pages import STATUS_WORDS, count, duration
from wordvec_autograder.submissions.tables import number
from wordvec_autograder.submissions.uploads import printable


def class_history(facts: Facts, grades: ClassGrades, folder: Path) -> Iterator[str]:
    """What can be undone, and who is held."""
    finished = {f.number for f in facts.of(kinds.IntakeStarted)} - {
        f.number for f in facts.unfinished
    }
    undoable = get_args(kinds.Undoable.__value__)
    for fact in facts.by_number.values():
        if isinstance(fact, undoable) and fact.number not in finished:
            yield _line(fact, describe(fact), facts)
    for grade in grades.rows:
        if grade.total is None:
            yield from ("", grade.person.label, *_holds(grade, folder))


def student_history(facts: Facts, grade: StudentGrade, folder: Path) -> Iterator[str]:
    person = grade.person
    ids = [*(f"{lms} {own}" for lms, own in person.lms_ids.items()), *person.aliases]
    yield ", ".join([person.label, *ids, *([f"group {person.group}"] if person.group else [])])
    yield ""
    for fact, text in sorted(_own_facts(facts, grade), key=lambda pair: pair[0].number):
        yield _line(fact, text, facts)
    yield ""
    yield from _sum(grade)
    yield from _holds(grade, folder)


def _line(fact: Fact, text: str, facts: Facts) -> str:
    undone = " (undone)" if fact.number in facts.undone else ""
    text = printable(text).replace("\n", "\n" + " " * 26)
    return f"{fact.number:>6}  {fact.at.astimezone():%Y-%m-%d %H:%M}  {text}{undone}"


def _holds(grade: StudentGrade, folder: Path) -> list[str]:
    return [f"Held: {hold.reason.cause}. {hold.explain(folder)}" for hold in grade.holds]


def describe(fact: Fact) -> str:
    """A decision or a run, in a line."""
    match fact:
        case kinds.Intake(source, uploads):
            return f"Read {count(len(uploads), 'upload')} from {source or 'the earlier format'}"
        case kinds.IntakeStarted(source):
            return f"Began to read {source or 'submissions'}, and did not finish"
        case kinds.Roster(source, role, people):
            return f"{len(people)} people in {source or 'the earlier format'} ({role})"
        case kinds.DeadlinesFile(path):
            return f"Deadlines are read from {path}"
        case kinds.EarlierRun(path):
            return f"Work is compared with that in {path}"
        case kinds.Choice(upload, file, submitted):
            details = [f"with {file}"] * bool(file) + [f"handed in {submitted}"] * bool(submitted)
            return ", ".join([f"Upload {upload} counts", *details])
        case kinds.Match(sender, students, upload):
            what = f"Upload {upload}" if upload else f"Work sent as {sender}"
            return f"{what} belongs to {', '.join(students)}"
        case kinds.Withdrawal(upload):
            return f"Upload {upload} is withdrawn"
        case kinds.Undo(undone):
            return f"Undid {undone}"
    raise TypeError(fact)


def _own_facts(facts: Facts, grade: StudentGrade) -> Iterator[tuple[Fact, str]]:
    student = grade.student
    senders = {*student.ids, *(attempt.sender for attempt in student.attempts)}
    uploads = {n for attempt in student.attempts for n in attempt.numbers}
    code = {
        code_digest(module, attempt.upload.helpers): f"{name} of upload {attempt.number}"
        for attempt in student.attempts
        for name, module in attempt.upload.modules.items()
    }
    code.setdefault(grade.work.code, "the work that counts")
    for attempt in student.attempts:
        yield facts.by_number[attempt.number], _upload(attempt, grade)
    for roster, listed in student.listings:
        time = f", handed in {listed.submitted}" if listed.submitted else ""
        yield roster, f"Listed in {roster.source or 'the earlier format'}{time}"
    yield from marking_history(facts, grade, senders)
    decisions = set()
    for fact in facts.by_number.values():
        match fact:
            case kinds.Result() if fact.code in code:
                points = fact.failure or f"{number(sum(fact.points.values()))} automatic points"
                yield fact, f"Graded {code[fact.code]}: {points}"
            case kinds.Export() if (row := student.person.lms_ids.get(fact.lms)) in fact.sent:
                yield fact, f"Exported {number(fact.sent[str(row)])} for {fact.lms}"
            case kinds.Choice(upload) | kinds.Withdrawal(upload) if upload in uploads:
                decisions.add(fact.number)
            case kinds.Match(sender, students) if not senders.isdisjoint([sender, *students]):
                decisions.add(fact.number)
            case kinds.Undo(undone) if undone in decisions:
                decisions.add(fact.number)
    yield from ((facts.by_number[n], describe(facts.by_number[n])) for n in decisions)


def _upload(attempt: Attempt, grade: StudentGrade) -> str:
    upload = attempt.upload
    state = (
        "withdrawn" if attempt.withdrawn else "counts" if attempt in grade.work.used else "not used"
    )
    sources = ", ".join(filter(None, attempt.timestamps)) or "the earlier format"
    lines = [f"Upload {attempt.number} from {attempt.sender}, in {sources}: {state}"]
    dates = {"attachment": attempt.attachment, "handed in": attempt.timestamp}
    dates |= {"dated by the LMS": attempt.downloaded, "saved": attempt.saved}  # type: ignore[dict-item]
    lines += filter(None, [", ".join(f"{kind} {date}" for kind, date in dates.items() if date)])
    files = [*upload.modules, *upload.helpers, *upload.documents]
    stubs = " (untouched)" if upload.untouched else ""
    lines.append(f"{', '.join(files) or 'No module'}{stubs}; {len(upload.answers)} written answers")
    return "\n".join([*lines, *filter(None, [upload.reason]), *upload.notes])


def _sum(grade: StudentGrade) -> Iterator[str]:
    yield STATUS_WORDS[grade.status]
    late = f"Late by {duration(grade.seconds_late)}" if grade.seconds_late else "Not late"
    extended = f" (extended by {grade.extension})" if grade.extension else ""
    allowance = f": {days}" if (days := late_days(grade)) else ""
    rows = {"Automatic checks": grade.automatic, "Marks": grade.manual}
    rows[late + extended + allowance] = -grade.penalty
    if grade.total is not None and (below := round(grade.penalty - grade.earned, 2)) > 0:
        rows["A total is never below 0"] = below
    rows[f"Total, of {number(grade.spec.total)}"] = grade.total
    yield from (f"{number(points) or '-':>8}  {label}" for label, points in rows.items())
