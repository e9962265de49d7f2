"""Write the grades into nbgrader's gradebook, in one transaction, for formgrader and its API.

Rows are written in bulk: nbgrader's own calls commit after every cell, and cost more than grading.
"""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells

from wordvec.files import replacing
from wordvec_autograder.gradebook.grades import ClassGrades
from wordvec_autograder.gradebook.marks import has_score
from wordvec_autograder.gradebook.nbgrader_marks import (
    Cell,
    Shown,
    engine_for,
    read_cells,
    save_shown,
    sqlite_file,
    writing,
)
from wordvec_autograder.gradebook.spec import AssignmentSpec
from wordvec_autograder.gradebook.student_grade import StudentGrade

_STUDENT, _ENTRY, _NOTEBOOK, _GRADE, _COMMENT = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)
# nbgrader looks rows up by these without an index, which makes a large class quadratic.
_INDEXES = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}


def is_markable(grade: StudentGrade) -> bool:
    """Whether it has a page in formgrader."""
    return bool(grade.work.used) and grade.status != "missing"


def write_gradebook(db_url: str, grades: ClassGrades, course_id: str = "default_course") -> None:
    """A cell that a marker has edited since the marks were last taken is left as it is."""
    create_if_missing(db_url)
    spec, wanted = grades.spec, {g.person.student: g for g in grades.rows if is_markable(g)}
    with api.Gradebook(db_url, course_id) as book:
        assignment = book.update_or_create_assignment(spec.assignment)
        if grades.deadline:
            assignment.duedate = _naive(grades.deadline.due)
        book.db.commit()
        assignment_id = assignment.id
        notebook = _notebook_with_cells(book, spec, db_url)
        notebook_id = notebook.id
        grade_cells = [cell.id for cell in notebook.grade_cells]
        comment_cells = [cell.id for cell in notebook.solution_cells]

    with writing(db_url) as db:
        known = set(db.scalars(sql.select(_STUDENT.c.id)))
        ids = [grade.person.student for grade in grades.rows]
        _insert(db, _STUDENT, [{"id": student} for student in ids if student not in known])
        entries = _entries(db, assignment_id)
        _delete(db, [keys for student, keys in entries.items() if student not in wanted])
        new = {s: (api.new_uuid(), api.new_uuid()) for s in wanted if s not in entries}
        owned = {"assignment_id": assignment_id}
        _insert(db, _ENTRY, [{"id": key, "student_id": s, **owned} for s, (key, _) in new.items()])
        owned = {"notebook_id": notebook_id}
        _insert(db, _NOTEBOOK, [{"id": n, "assignment_id": e, **owned} for e, n in new.values()])
        for table, cells in ((_GRADE, grade_cells), (_COMMENT, comment_cells)):
            _insert(
                db,
                table,
                [{"notebook_id": n, "cell_id": c} for _, n in new.values() for c in cells],
            )

        changes: defaultdict[Any, list[dict[str, Any]]] = defaultdict(list)
        for student, grade in wanted.items():
            entry, page = (entries if student in entries else new)[student]
            times = {"timestamp": _naive(grade.time)}
            changes[_ENTRY].append({"key": entry, **times})
            changes[_ENTRY][-1] |= {"extension": grade.extension} if grades.deadline else {}
            changes[_NOTEBOOK].append(
                {"key": page, "late_submission_penalty": grade.penalty or None}
            )
        shown = {}
        for cell in read_cells(db, spec.assignment):
            if not cell.is_edited and (view := _show(cell, wanted[cell.student], changes)):
                shown[cell.grade_id] = view
        for table, rows in changes.items():
            db.execute(table.update().where(table.c.id == sql.bindparam("key")), rows)
        save_shown(db, shown)


def _show(
    cell: Cell, grade: StudentGrade, changes: dict[Any, list[dict[str, Any]]]
) -> Shown | None:
    """Add what this cell needs to `changes`, and return what it will show, if that is new."""
    name, sender = cell.name, grade.sender_of(cell.name)
    shown = Shown(sender, grade.subjects[name])
    if found := grade.marks.get(name):
        mark, in_doubt = found.mark, bool(found.doubt) and has_score(found.mark)
        ids = tuple(each.id for each in (*found.others, mark))
        marked = mark.points, mark.extra_credit, mark.comment
        shown = Shown(sender, shown.subject, *marked, in_doubt, mark.subject, ids)
    blank = name in grade.spec.questions and not grade.needs_mark(name)
    automatic = 0.0 if blank else grade.task_points.get(name)
    flagged = shown.in_doubt or (automatic is None and shown.points is None)
    if (shown, automatic, flagged) == (cell.shown, cell.automatic, cell.flagged):
        return None
    scores = {"auto_score": automatic, "manual_score": shown.points}
    scores |= {"extra_credit": shown.extra_credit, "needs_manual_grade": flagged}
    changes[_GRADE].append({"key": cell.grade_id, **scores})
    if cell.comment_id:
        comments = {"auto_comment": "No response." if blank else None}
        changes[_COMMENT].append(
            {"key": cell.comment_id, "manual_comment": shown.comment or None, **comments}
        )
    return shown


def _naive(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC).replace(tzinfo=None)


def _insert(db: sql.Connection, table: sql.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        db.execute(table.insert(), rows)


def _entries(db: sql.Connection, assignment_id: str) -> dict[str, tuple[str, str]]:
    """The keys of each student's submitted assignment and submitted notebook."""
    query = sql.select(_ENTRY.c.student_id, _ENTRY.c.id, _NOTEBOOK.c.id).join_from(
        _ENTRY, _NOTEBOOK
    )
    rows = db.execute(query.where(_ENTRY.c.assignment_id == assignment_id))
    return {student: (entry, notebook) for student, entry, notebook in rows}


def _delete(db: sql.Connection, entries: list[tuple[str, str]]) -> None:
    for entry, notebook in entries:
        for table in (_GRADE, _COMMENT):
            db.execute(table.delete().where(table.c.notebook_id == notebook))
        db.execute(_NOTEBOOK.delete().where(_NOTEBOOK.c.id == notebook))
        db.execute(_ENTRY.delete().where(_ENTRY.c.id == entry))


def _notebook_with_cells(book: api.Gradebook, spec: AssignmentSpec, db_url: str) -> api.Notebook:
    name = spec.assignment
    assignment = book.find_assignment(name)
    points = {cell.name: cell.max_score for n in assignment.notebooks for cell in n.grade_cells}
    if points != spec.points:
        key = assignment.id
        book.db.close()
        if points.keys() != spec.points.keys():  # nbgrader changes no cells under submissions
            with writing(db_url) as db:
                _delete(db, list(_entries(db, key).values()))
        resources = {"nbgrader": {"notebook": name, "assignment": name, "db_url": db_url}}
        SaveCells().preprocess(spec.release, resources)
    return book.find_notebook(name, name)


def create_if_missing(db_url: str) -> None:
    """Whole or not at all. nbgrader would need the `alembic` command to be on the PATH."""
    if not (file := sqlite_file(db_url)) or file.exists():
        return
    with replacing(file) as scratch:
        scratch.write_bytes(b"")
        url = sql.make_url(db_url).set(database=str(scratch)).render_as_string()
        with engine_for(url).begin() as db:
            db.execute(sql.text("PRAGMA synchronous = OFF"))
            MigrationContext.configure(db).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
            api.Base.metadata.create_all(db)
            for table, column in _INDEXES.items():
                db.execute(sql.text(f"CREATE INDEX ix_{table}_{column} ON {table} ({column})"))
