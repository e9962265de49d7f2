"""The rows of a sheet of marks, checked against the class."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.decisions import find_student
from wordvec_autograder.gradebook.facts import Facts, Mark
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.marks import ClassMarks
from wordvec_autograder.gradebook.sheets import cells
from wordvec_autograder.gradebook.sheets.keys import RowKey, answer_code, mark_code, owner_code
from wordvec_autograder.gradebook.student_grade import StudentGrade
from wordvec_autograder.submissions.tables import (
    ROUNDED_ID,
    Table,
    heading_key,
    number,
    read_table,
    rounded_id,
    unguarded,
)

UNKNOWN_ANSWER = ""
"""The subject of a mark that may be for any of several answers. It holds the grade."""
_POINTS, _COMMENT = ("points", "score", "mark", "marks"), ("comment", "comments", "feedback")
_EXPORTED = ("digest", "key", "answer", "max_points")


@dataclass(frozen=True)
class Row:
    place: str
    grade: StudentGrade
    question: str
    earlier: list[Mark]
    """The marks of this student's question that the row does not know of, oldest first."""
    mark: Mark | None = None
    """None if the points are blank, or the row is as it was exported."""
    comment: str | None = None
    """What the marker wrote; None if the sheet has no such column."""
    names_answer: bool = True
    """It has a digest or a key."""


@dataclass
class MarkSheet:
    path: Path
    rows: list[Row] = field(default_factory=list)
    blank: int = 0
    untouched: int = 0
    unscored: list[str] = field(default_factory=list)
    """The places of the rows with a new comment and no points."""
    errors: list[str] = field(default_factory=list)


def find_question(names: list[str], text: str) -> str:
    """By its id, with or without `written_`, or by its number among the written questions."""
    written = [name for name in names if name.startswith("written_")]
    known = {f"{word}{n}": q for n, q in enumerate(written, 1) for word in ("", "q", "question")}
    known |= {heading_key(name.removeprefix("written_")): name for name in written}
    key = heading_key(text)
    whole, short = {heading_key(name): name for name in names}.get(key), known.get(key)
    if whole and short:
        raise WordvecError(
            f"{text} is a task, and also short for the question {short}. Write the question's "
            "whole id, or overrule the task in `review`."
        )
    if found := whole or short:
        return found
    raise WordvecError(f"There is no question {text!r}. They are: {', '.join(written)}.")


class SheetReader:
    def __init__(self, facts: Facts, grades: ClassGrades) -> None:
        self._grades, self._names = grades, list(grades.spec.points)
        self._versions = ClassMarks(facts, grades.spec, grades.people.students).versions
        self._marks: dict[tuple[str, str], list[Mark]] = {}
        for mark in facts.of(Mark):
            self._marks.setdefault((mark.sender, mark.cell), []).append(mark)
        self._owners = {
            owner_code(name, question): (grade, name, question)
            for grade in grades.by_id.values()
            for name in {grade.student.id, *grade.student.ids}
            for question in grades.spec.questions
        }

    def read(self, path: Path) -> MarkSheet:
        def recognize(table: Table) -> bool:
            named = table.columns("key") or len(table.columns("student", "question")) == 2
            return bool(named and table.columns(*_POINTS))

        table = read_table(path, recognize, "a sheet with `student`, `question` and `points`")
        sheet = MarkSheet(path)
        for place, row in zip(table.places, table.rows, strict=True):
            try:
                self._add(sheet, table, place, row)
            except WordvecError as error:
                sheet.errors.append(f"{path}, {place}: {error}")
        return sheet

    def _add(self, sheet: MarkSheet, table: Table, place: str, row: list[str]) -> None:
        typed, column = table.cell(row, *_POINTS), table.column(*_COMMENT)
        comment = None if column is None else cells.read_comment(row[column])
        try:
            key = _key(table, row)
            grade, question = self._whose(table, row, key)
        except WordvecError:
            is_total = heading_key(table.cell(row, "student")) in ("", "total", "sum", "average")
            if typed and (table.cell(row, "question") or table.cell(row, "key") or not is_total):
                raise
            sheet.blank += 1
            sheet.unscored += [place] * bool(comment)
            return
        senders = {attempt.sender for attempt in grade.student.attempts}
        marks = [mark for sender in senders for mark in self._marks.get((sender, question), ())]
        by_code = {mark_code(mark): mark for mark in sorted(marks, key=lambda mark: mark.number)}
        codes = key.marks if key else ()
        seen = tuple(by_code[code].number for code in codes if code in by_code)
        shown = by_code.get(codes[0]) if codes else None
        if shown and (comment is None or cells.is_same_text(comment, shown.comment)):
            comment = shown.comment
        entry = Row(place, grade, question, [m for m in by_code.values() if m.number not in seen])
        sheet.rows.append(entry)
        if not typed:
            sheet.blank += 1
            sheet.unscored += [place] * bool(comment and not (shown and comment == shown.comment))
            return

        _refuse_broken_cells(table, place, typed, comment or "")
        points = cells.read_points(typed)
        if key and points is None and cells.is_date_made_of(typed, key.points):
            points = float(key.points)
        if points is None:
            raise WordvecError(_not_points(typed))
        if not grade.work.used:
            if points:
                raise WordvecError(f"{grade.student.id} has no work that counts, to be marked.")
            sheet.untouched += 1
            return
        code = key.answer if key else table.cell(row, "digest")
        subject, most = self._answer(grade, question, code)
        if not 0 <= points <= most and not (key and number(points) == key.points):
            raise WordvecError(f"{typed} is not from 0 to {number(most)}, as {question} needs.")

        mark = Mark(grade.sender_of(question), question, subject, points, comment=comment or "")
        if key and shown and number(points) == key.points:
            if comment == shown.comment:
                sheet.untouched += 1
                return
            # Only the comment is new, so the mark keeps its rubric items.
            mark = structs.replace(shown.unnumbered(), sender=mark.sender, comment=mark.comment)
        elif (
            not key
            and table.columns(*_EXPORTED)
            and _may_be_prefilled(entry, points, comment, code)
        ):
            sheet.untouched += 1
            return
        extra = shown.extra_credit if shown else None
        mark = structs.replace(mark, extra_credit=extra, replaces=seen)
        sheet.rows[-1] = replace(entry, mark=mark, comment=comment, names_answer=bool(code))

    def _whose(self, table: Table, row: list[str], key: RowKey | None) -> tuple[StudentGrade, str]:
        student, question = unguarded(table.cell(row, "student")), table.cell(row, "question")
        if key and key.owner in self._owners:
            grade, name, keyed = self._owners[key.owner]
            is_theirs = not student or cells.could_be_id(student, name)
            is_theirs = is_theirs or find_student(self._grades.people, student) is grade.student
            if is_theirs and (not question or find_question(self._names, question) == keyed):
                return grade, keyed
            raise WordvecError(
                f"The key is that of {name}'s {keyed}. Were only some columns sorted or copied?"
            )
        if ROUNDED_ID.fullmatch(student):
            raise WordvecError(rounded_id(student))
        found = find_student(self._grades.people, student)
        return self._grades.by_id[found.id], find_question(self._names, question)

    def _answer(self, grade: StudentGrade, question: str, code: str) -> tuple[str, float]:
        """The subject that the marker saw, and the points that it had."""
        today = grade.subjects[question], grade.spec.points[question]
        if not code:
            # A mark for today's answer is there to differ from. Otherwise nothing would hold it.
            is_checked = question in grade.scores
            return (
                today
                if is_checked or not has_several(grade, question)
                else (UNKNOWN_ANSWER, today[1])
            )
        if code in (answer_code(today[0]), today[0]):
            return today
        for subject, version in self._versions(grade.student, question).items():
            if code in (answer_code(subject), subject):
                return subject, version.out_of
        raise WordvecError(
            f"The digest is not that of any answer of {grade.student.id}'s to {question}. Is the "
            "sheet from another class, or was that column filled down?"
        )


def has_several(grade: StudentGrade, question: str) -> bool:
    """Whether the student has sent different answers to it."""
    uploads = [attempt.upload for attempt in grade.student.attempts]
    if question in grade.spec.tasks:
        return len({upload.module for upload in uploads} - {""}) > 1
    answers = {
        (u.answers.get(question, u.loose_text), *sorted(u.documents.values())) for u in uploads
    }
    return len(answers - {("",)}) > 1


def _key(table: Table, row: list[str]) -> RowKey | None:
    if not (text := table.cell(row, "key")):
        return None
    if not (key := RowKey.parse(text)):
        raise WordvecError("The key has been changed. Copy it from a new export, or empty it.")
    if table.cell(row, "digest") not in ("", key.answer):
        raise WordvecError("The digest is not the one exported in this row. Was it filled down?")
    return key


def _may_be_prefilled(row: Row, points: float, comment: str | None, code: str) -> bool:
    """Whether an exported row that has lost its key shows a mark that the cell has had."""
    cell = row.grade.marks.get(row.question)
    return any(
        number(mark.points) == number(points)
        and (comment is None or cells.is_same_text(comment, mark.comment))
        and code in ("", answer_code(mark.subject))
        for mark in ((cell.mark, *cell.others) if cell else ())
    )


def _refuse_broken_cells(table: Table, place: str, points: str, comment: str) -> None:
    is_split = table.delimiter == "," and points.isdigit() and comment in ("5", "25", "50", "75")
    if place in table.overlong or (is_split and not table.columns(*_EXPORTED)):
        raise WordvecError(
            f"A {table.delimiter!r} seems to have split a cell. Put the cell in quotation marks, "
            "and write points as 2.5."
        )
    if comment in ("#NAME?", "#VALUE!", "#REF!"):
        raise WordvecError(
            f"The comment is {comment}: Excel took it for a formula. Type an apostrophe before it."
        )


def _not_points(cell: str) -> str:
    if cells.is_date(cell):
        return (
            f"The points are {cell!r}, a date or a fraction. Excel makes a date of 2.5 where it "
            "expects 2,5, and of 1/2: format the column as Number, and type the points again."
        )
    return f"The points are {cell!r}. Write a number such as 2.5 or 2,5, or leave them blank."
