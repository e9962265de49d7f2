"""Fill in the sheet that an LMS gave, and zip the feedback under the names that it takes back.

An import sends every cell in a file. So the file has only the rows that were filled in, and a cell
is filled in only if it is empty or holds what was last sent.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec.files import replacing
from wordvec_autograder.gradebook.facts import Export, Roster
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.gradebook.student import Student
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.reports.feedback_files import as_file_named
from wordvec_autograder.submissions.lms import Lms, system_of
from wordvec_autograder.submissions.lms.formats import GradeColumn
from wordvec_autograder.submissions.roster import people_in
from wordvec_autograder.submissions.tables import Table, decimal, number, read_table, write_table
from wordvec_autograder.submissions.uploads import printable

_NOT_IN_SHEET = (
    "Submitted, but not in the sheet (--match gives it a row, and `withdraw` takes it out)"
)
_MISSING = "Nothing submitted (--missing-as-zero gives them 0)"
_MAYBE_MISSING = "No submission matches, but one of those not in the sheet may be theirs"
_HAS_GRADE = "Nothing submitted, and the sheet already has a grade"
_EXCUSED = "Submitted, but the sheet has a word such as EX in place of a grade"
_TYPED = (
    "The sheet has a grade other than the last one sent from here (--overwrite STUDENT replaces it)"
)
_NO_FILE = "Given a grade, but the LMS cannot take their feedback from a zip"
_CAPPED = "Given the maximum, as the LMS ignores a grade above it"
_WITHDRAWN = "The LMS still has a grade sent earlier, which no longer holds: change it there"
_OLD_SHEET = (
    "This sheet lacks grades that were sent earlier. If you imported those, download it again "
    "and export again, or a grade typed into the LMS since then could be replaced."
)


@dataclass(frozen=True)
class Sheet:
    table: Table
    lms: Lms
    column: GradeColumn
    roster: Roster
    rows: list[list[str]]
    """The table's row for each of the roster's people."""


def read_sheet(path: Path, assignment: str, column: str | None) -> Sheet:
    expected = "a Canvas gradebook export or a Moodle grading worksheet"
    table = read_table(path, lambda table: bool(system_of(table)), expected)
    lms = system_of(table)
    assert lms
    people, rows = zip(*people_in(table), strict=True)
    roster = Roster(printable(str(path.resolve())), "export", people)
    return Sheet(table, lms, lms.grade_column(table, assignment, column), roster, list(rows))


@dataclass(frozen=True)
class ExportOptions:
    missing_as_zero: bool = False
    unmarked_as_zero: bool = False
    overwrite: Collection[Student] = ()


@dataclass
class Exported:
    summary: list[str] = field(default_factory=list)
    left: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Whoever needs the instructor's attention, by the cause."""
    sent: dict[str, float] = field(default_factory=dict)
    found: dict[str, str] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    """Whose feedback goes under each name in the zip."""

    def describe(self) -> str:
        lists = [f"\n{why}: {len(who)}\n  " + "\n  ".join(who) for why, who in self.left.items()]
        return "\n".join(self.summary + lists)


def export(run: RunFolder, grades: ClassGrades, sheet: Sheet, options: ExportOptions) -> Exported:
    """Write both files under `upload/`. The sheet's roster is numbered if it is in the record."""
    lms, table = sheet.lms, sheet.table
    stem = run.path / "upload" / f"{run.assignment}-{lms.NAME}"
    sheet_file, feedback_zip = Path(f"{stem}-grades.csv"), Path(f"{stem}-feedback.zip")
    for earlier in (sheet_file, feedback_zip):  # it may hold a grade that is now held
        earlier.unlink(missing_ok=True)
    result, rows = _fill(run, grades, sheet, options)
    if not result.sent:
        raise WordvecError(
            f"No grade could be filled in, so nothing was written.\n{result.describe()}"
        )

    sent = Export(lms.NAME, sheet.column.key, result.sent, result.found)
    run.append_if_changed(sent)
    stem.parent.mkdir(exist_ok=True)
    with (
        replacing(feedback_zip) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        for name, student in result.pages.items():
            out.writestr(name, as_file_named(name, run.feedback_file(student).read_text()))
    delimiter = table.delimiter if table.delimiter in [*lms.DELIMITERS] else lms.DELIMITERS[0]
    write_table(
        sheet_file, lms.for_import(replace(table, rows=rows), sheet.column), delimiter, lms.ENCODING
    )
    result.summary += [f"Upload {sheet_file}", f"and then {feedback_zip}"]
    return result


def _fill(
    run: RunFolder, grades: ClassGrades, sheet: Sheet, options: ExportOptions
) -> tuple[Exported, list[list[str]]]:
    lms, column, total = sheet.lms, sheet.column, grades.spec.total
    maximum = column.maximum or total
    by_row = {
        person.student: grade
        for grade in grades.by_id.values()
        for roster, person in grade.student.listings
        if roster.number == sheet.roster.number
    }
    placed = {grade.student for grade in by_row.values()}
    placed_work = {attempt for student in placed for attempt in student.attempts}
    result, ours = Exported(), _sent_before(run, sheet)
    has_strays = False
    for grade in grades.rows:
        if grade.work.used and placed_work.isdisjoint(grade.work.used):
            result.left[_NOT_IN_SHEET].append(grade.person.label)
            # One whom an earlier sheet listed has left, or is in another section.
            has_strays |= not any(lms.NAME in p.lms_ids for _, p in grade.student.listings)

    students = set(map(id, sheet.rows))
    rows = [row for row in sheet.table.rows if id(row) not in students]  # as "Points Possible"
    for person, row in zip(sheet.roster.people, sheet.rows, strict=True):
        key, cell, theirs = (
            person.lms_ids[lms.NAME],
            row[column.index].strip(),
            by_row.get(person.student),
        )
        if theirs is None:
            result.left[_MAYBE_MISSING].append(person.label)
            continue
        label, in_cell = theirs.person.label, decimal(cell)
        is_ours = in_cell is not None and in_cell in ours.get(key, ())
        points, why, detail = _points(theirs, options, has_strays, run.path)
        if points is not None and points > total and not lms.TAKES_EXTRA_CREDIT:
            result.left[_CAPPED].append(f"{label}: {number(points)} of {number(total)}")
            points = total
        value = None if points is None else round(points * maximum / total, 2)
        may_write = cell in ("", "-") or is_ours or theirs.student in options.overwrite
        if not may_write and (value is None or in_cell != value):
            if not theirs.work.used:
                value, why, detail = None, _HAS_GRADE, ""
            elif value is not None:
                why = _EXCUSED if re.search(r"[^\W\d]", cell) else _TYPED
                value, detail = None, f"{cell} in the sheet, {number(value)} here"
        if value is None:
            result.left[why].append(f"{label}: {detail}" if detail else label)
            if is_ours and in_cell and not theirs.work.used:
                result.left[_WITHDRAWN].append(f"{label}: {cell}")
            continue
        result.sent[key] = value
        result.found |= {key: cell} if cell else {}
        filled = number(value).replace(".", column.decimal_mark)
        rows.append([*row[: column.index], filled, *row[column.index + 1 :]])
        if theirs.work.used:
            reply_to = _reply_to(theirs.student, lms)
            if name := lms.feedback_name(
                replace(person, group=theirs.student.team), reply_to, run.assignment
            ):
                result.pages.setdefault(name, theirs.person.student)
            else:
                result.left[_NO_FILE].append(label)

    scaled = f", scaled from {number(total)} to {number(maximum)}" if maximum != total else ""
    counts = f"{len(result.sent)} of {len(sheet.rows)} grades"
    result.summary = [f"Filled in {counts} under “{sheet.table.header[column.index]}”{scaled}."]
    if any(key in ours and key not in result.found for key in result.sent):
        result.summary.append(_OLD_SHEET)
    return result, rows


def _reply_to(student: Student, lms: Lms) -> str:
    """An LMS takes feedback for what it holds now, whichever attempt counts."""
    theirs = [a for a in student.attempts if a.upload.lms == lms.NAME]
    if not student.team:  # work that was matched to them came under someone else's id
        theirs = [
            a for a in theirs if a.upload.sender.lms_ids.items() <= student.person.lms_ids.items()
        ]
    # In a group, a copy under their own name goes before another member's.
    theirs.sort(key=lambda a: (a.sender in student.ids, a.attachment, a.first_seen))
    return theirs[-1].upload.reply_to if theirs else ""


def _sent_before(run: RunFolder, sheet: Sheet) -> dict[str, set[float | None]]:
    """For each row that has been sent, the values that its cell may hold from here."""
    index, lms = sheet.column.index, sheet.lms.NAME
    pairs = zip(sheet.roster.people, sheet.rows, strict=True)
    cells = {person.lms_ids[lms]: decimal(row[index]) for person, row in pairs}
    ours: dict[str, set[float | None]] = {}
    for earlier in run.facts.of(Export):
        if (earlier.lms, earlier.column) == (lms, sheet.column.key):
            before = {row: decimal(earlier.found.get(row, "")) for row in earlier.sent}
            changed = [
                row
                for row, value in earlier.sent.items()
                if value not in {before[row], *ours.get(row, ())}
            ]
            # If none of its changes is in the sheet it was never imported, and changed nothing.
            imported = any(cells.get(row) == earlier.sent[row] for row in changed)
            for row, value in earlier.sent.items():
                ours[row] = {value} if imported else {value, before[row], *ours.get(row, ())}
    return ours


def _points(
    grade: StudentGrade, options: ExportOptions, has_strays: bool, folder: Path
) -> tuple[float | None, str, str]:
    """The points to send; or None, with the cause and what clears it."""
    for hold in grade.holds:
        if hold.reason is not Reason.UNMARKED:
            return None, hold.reason.cause, hold.explain(folder)
    if grade.holds and not options.unmarked_as_zero:  # the same for everyone, so said once
        return None, f"{Reason.UNMARKED.cause}. {grade.holds[0].explain(folder)}", ""
    if not grade.work.used and (has_strays or not options.missing_as_zero):
        return None, _MAYBE_MISSING if has_strays else _MISSING, ""
    return grade.total, "", ""
