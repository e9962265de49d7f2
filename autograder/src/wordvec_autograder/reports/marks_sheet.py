"""The sheet that a marker fills in: a row for each student and question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.blobs import Blobs
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.holds import Reason
from wordvec_autograder.gradebook.marks import has_score
from wordvec_autograder.gradebook.sheets.cells import guarded
from wordvec_autograder.gradebook.sheets.keys import RowKey, answer_code, mark_code, owner_code
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.submissions.tables import MAX_TABLE_BYTES, number, write_table
from wordvec_autograder.submissions.uploads import printable
from wordvec_autograder.submissions.workbooks import write_workbook

WIDTHS = {
    **{"student": 18, "question": 20, "points": 8, "comment": 40, "max_points": 11},
    **{"answer": 100, "digest": 10, "note": 40, "key": 10},
}
_CELL_BYTES = 2 * 32_000  # Excel's cell takes 32,767 units of UTF-16, apostrophes included
_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]*+")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{400,}+=*")


def sheet_rows(
    grades: ClassGrades, blobs: Blobs, questions: Sequence[str], part: int = 1, parts: int = 1
) -> Iterator[dict[str, str]]:
    """Identical answers are adjacent. Each part has its share of every question, and whole groups.

    Marks play no part in the order, so parts that are exported on different days still fit.
    """
    dealt = 0
    for question in questions:
        answers = defaultdict(list)
        for grade in grades.rows:
            if grade.work.used and (grade.needs_mark(question) or question in grade.marks):
                answers[grade.subjects[question], grade.sender_of(question)].append(grade)
        owners = sorted(turn % parts + 1 for turn in range(dealt, dealt + len(answers)))
        dealt += len(answers)
        for owner, (_, members) in zip(owners, sorted(answers.items()), strict=True):
            if owner == part:
                yield from (_row(grade, question, blobs) for grade in members)


def _row(grade: StudentGrade, question: str, blobs: Blobs) -> dict[str, str]:
    cell, student = grade.marks.get(question), grade.student.id
    points = number(grade.scores.get(question))  # blank if in doubt, so that typing settles it
    marks = tuple(map(mark_code, (cell.mark, *cell.others))) if cell else ()
    key = RowKey(
        owner_code(student, question), answer_code(grade.subjects[question]), points, marks
    )
    stored = blobs.text(grade.work.answers.get(question, grade.work.loose_text))
    text, pictures = _PICTURE.subn("picture", stored)
    text = _ENCODED.sub("[encoded data]", text)
    answer = text.encode("utf-16-le")[:_CELL_BYTES].decode("utf-16-le", "ignore")
    notes = ["The answer has a picture: see `review`."] * bool(pictures)
    notes += ["The answer is cut short: see `review`."] * (answer != text)
    return {
        "student": student,
        "question": question,
        "points": points,
        "comment": guarded(cell.mark.comment)
        if cell and cell.doubt is not Reason.MARKS_DIFFER
        else "",
        "max_points": number(grade.spec.points[question]),
        "answer": answer,
        "digest": key.answer,
        "note": " ".join([*_notes(grade, question), *notes]),
        "key": str(key),
    }


def _notes(grade: StudentGrade, question: str) -> Iterator[str]:
    work, cell = grade.work, grade.marks.get(question)
    if cell and cell.doubt and has_score(cell.mark):
        given = (
            f"{number(mark.points)}{mark.marker and f' by {mark.marker}'}"
            + f" (“{mark.comment}”)" * bool(mark.comment)
            for mark in cell.standing or [cell.mark]
        )
        yield f"{cell.doubt.cause}: {' and '.join(given)}. Points typed here settle it."
    if grade.student.team:
        yield f"Group {grade.student.team}: one row marks all its members."
    if question not in work.answers:
        yield "The answer cell is blank." + " This is their other writing." * bool(work.loose_text)
    elif work.loose_text:
        yield "There is more writing outside the answer cells: see `review`."
    if files := [*work.documents, *work.unread]:
        yield f"The answer may be in {', '.join(files)}: see `review`."


def write_sheet(path: Path, rows: Sequence[dict[str, str]]) -> None:
    """A workbook if the name ends in .xlsx; else CSV, with the byte order mark that Excel needs."""
    if sum(len(cell.encode()) for row in rows for cell in row.values()) > 0.8 * MAX_TABLE_BYTES:
        raise WordvecError("The sheet would be too large to import. Use --question or --part.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() != ".xlsx":
        return write_table(path, [[*WIDTHS], *([*row.values()] for row in rows)], ",", "utf-8-sig")

    def value(heading: str, cell: str) -> str | float:
        is_number = cell and heading.endswith("points")
        return float(cell) if is_number else re.sub("[\ufffe\uffff]", "", printable(cell))

    body = ([value(*pair) for pair in row.items()] for row in rows)
    return write_workbook(path, [[*WIDTHS], *body], [*WIDTHS.values()])
