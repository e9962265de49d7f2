"""What `marks export` and `marks import` do to a run folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.frontends import commands
from wordvec_autograder.frontends.updating import Update
from wordvec_autograder.gradebook.facts import Facts, Mark
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.sheets.importing import Plan, Source, plan_import
from wordvec_autograder.gradebook.sheets.rows import UNKNOWN_ANSWER, SheetReader, find_question
from wordvec_autograder.reports.marks_sheet import sheet_rows, write_sheet
from wordvec_autograder.submissions.remarks import listed
from wordvec_autograder.submissions.tables import number

_ERRORS_SHOWN = 20


def export_marks(update: Update, path: Path, question: str | None, part: int, parts: int) -> str:
    grades = update.grades()
    questions = list(grades.spec.questions)
    questions = [find_question(questions, question)] if question else questions
    if path.suffix.lower() in (".xls", ".ods", ".xlsm"):
        raise WordvecError(f"{path} must end in .csv or .xlsx.")
    if path.is_file() and path.stat().st_size:
        _refuse_to_lose(path, update.run.facts, grades)
    rows = list(sheet_rows(grades, update.run.blobs, questions, part, parts))
    write_sheet(path, rows)
    return f"Wrote {path}. Rows: {len(rows)}. To mark: {sum(not row['points'] for row in rows)}."


def _refuse_to_lose(path: Path, facts: Facts, grades: ClassGrades) -> None:
    try:
        sheet = SheetReader(facts, grades).read(path)
    except WordvecError as error:
        raise WordvecError(
            f"{path} exists, and is not a sheet of marks that can be read. Give -o another name."
        ) from error
    here = Source.of_file(path).path
    names = [s.name for s in map(Source.of, facts.of(Mark)) if s and s.path == here]
    if plan_import(sheet, names[-1] if names else "").new or sheet.errors or sheet.unscored:
        raise WordvecError(
            f"{path} holds marks or comments that are not imported. Use `marks import` on it "
            "first, or give -o another name."
        )


def import_marks(update: Update, paths: Sequence[Path], marker: str = "") -> list[str]:
    """All the sheets or none. Returns what is to be said."""
    reader = SheetReader(update.run.facts, update.grades())
    distinct = {path.resolve(): path for path in paths}.values()
    plans = [plan_import(reader.read(path), marker) for path in distinct]
    if errors := [error for plan in plans for error in plan.sheet.errors]:
        more = [f"And {len(errors) - _ERRORS_SHOWN} more."] * (len(errors) > _ERRORS_SHOWN)
        raise WordvecError("\n".join(["Nothing was imported.", *errors[:_ERRORS_SHOWN], *more]))
    if marks := [mark for plan in plans for _, mark in plan.new]:
        update.run.record.append(*marks)
    summary = commands.finish(update)
    lines = [line for plan in plans for line in _describe(plan, summary.grades)]
    return [*lines, *_holds(summary.grades), *summary.notices]


def _describe(plan: Plan, grades: ClassGrades) -> Iterator[str]:
    sheet = plan.sheet
    counts = {"imported before": plan.repeated, "unchanged": sheet.untouched, "blank": sheet.blank}
    rest = "".join(f", {count} {what}" for what, count in counts.items() if count)
    yield f"{sheet.path}: {len(plan.new)} new mark{'s' * (len(plan.new) != 1)}{rest}."
    yield from (f"  {remark}" for remark in plan.remarks)
    if sheet.unscored:
        yield f"  Skipped, with a comment but no points: {listed(sheet.unscored)}."
    for row, mark in plan.new:
        grade = grades.by_id[row.grade.student.id]
        cell, about = grade.marks.get(row.question), f"  {row.place}, {grade.student.id}"
        if mark.subject == UNKNOWN_ANSWER:
            yield f"{about}: they sent several answers, and the row does not say which it marks."
        elif mark.subject != grade.subjects[row.question] and not (
            cell and any(m.marker == mark.marker for m in cell.standing)
        ):
            yield f"{about}: it marks an older answer, so it is kept but does not count."


def _holds(grades: ClassGrades) -> Iterator[str]:
    held = defaultdict(list)
    for grade in grades.rows:
        for name in grade.to_recheck:
            cell = grade.marks[name]
            points = " and ".join(number(mark.points) for mark in cell.standing or [cell.mark])
            held[cell.doubt].append(f"  {grade.person.label}, {name}: {points}")
    for reason in filter(held.__contains__, Reason):
        yield f"Held ({reason}). {reason.cause}:"
        yield from held[reason]
    if held:
        yield "Settle each in `review`, or by typing its points into a new `marks export`."
    if Reason.MARKS_DIFFER in held:
        yield "A marker's own corrections make no hold if each import has their --marker NAME."
    yield f"Answers left to mark: {sum(len(grade.unmarked) for grade in grades.rows)}."
