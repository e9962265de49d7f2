"""Take into the record the marks that were entered in nbgrader's gradebook.

The gradebook is a view, but formgrader writes to it. So it has one more table, which says what
each cell showed when the view was written. Whatever differs from that is a marker's doing, and is
a mark for the work that was shown. A copy of the gradebook, older or from another marker, brings
its own table with it.
"""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from msgspec import structs
from nbgrader import api

from wordvec_autograder.gradebook.facts import Mark
from wordvec_autograder.gradebook.record import Record, is_damage

SHOWN = sql.Table(
    "wordvec_shown",
    sql.MetaData(),
    sql.Column("grade_id", sql.String(32), primary_key=True),
    sql.Column("shown", sql.Text, nullable=False),
)


@dataclass(frozen=True)
class Shown:
    sender: str = ""
    subject: str = ""
    """The subject of the work on the marker's page, which a new mark will have."""
    points: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    in_doubt: bool = False
    mark_subject: str = ""
    """The subject of the mark that is shown. It is another if the work has changed since."""
    marks: tuple[str, ...] = ()
    """The `Mark.id` of each mark that this cell has had. The one that is shown is last."""

    def as_json(self) -> str:
        return json.dumps(vars(self))


@dataclass(frozen=True)
class Cell:
    """One student's question or task, as the gradebook has it now."""

    student: str
    name: str
    grade_id: str
    comment_id: str | None
    automatic: float | None
    points: float | None
    extra_credit: float | None
    comment: str
    flagged: bool
    shown: Shown | None

    @property
    def is_scored_anew(self) -> bool:
        """The points have changed, or the marker has pressed Resolve."""
        shown = self.shown or Shown()
        resolved = shown.in_doubt and not self.flagged
        return resolved or (self.points, self.extra_credit) != (shown.points, shown.extra_credit)

    @property
    def is_edited(self) -> bool:
        return self.is_scored_anew or self.comment != (self.shown or Shown()).comment


def sqlite_file(db_url: str) -> Path | None:
    url = sql.make_url(db_url)
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


def set_aside_if_damaged(db_url: str) -> list[str]:
    """Returns a notice if the file was damaged. It is made again from the record."""
    if not (file := sqlite_file(db_url)) or not file.exists():
        return []
    try:
        with closing(sqlite3.connect(file, timeout=60)) as db:
            db.execute("SELECT count(*) FROM grade")
            if db.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return []
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    aside = file.replace(file.with_name(f"{file.name}.damaged"))
    return [f"{file.name} was damaged. It is now {aside.name}, and is made again from the record."]


def engine_for(db_url: str) -> sql.Engine:
    options = {"timeout": 60} if sqlite_file(db_url) else {}
    return sql.create_engine(db_url, poolclass=sql.NullPool, connect_args=options)


@contextmanager
def writing(db_url: str) -> Iterator[sql.Connection]:
    """One transaction, during which formgrader cannot write."""
    with engine_for(db_url).begin() as db:
        SHOWN.create(db, checkfirst=True)
        db.execute(SHOWN.delete().where(sql.false()))  # a write, to take SQLite's lock now
        yield db


def read_cells(db: sql.Connection, assignment: str, student: str | None = None) -> list[Cell]:
    entry, notebook, base = (
        model.__table__ for model in (api.SubmittedAssignment, api.SubmittedNotebook, api.BaseCell)
    )
    grade, comment, assignments = (m.__table__ for m in (api.Grade, api.Comment, api.Assignment))

    def of_cells(table: Any, *columns: Any) -> Any:
        query = (
            sql.select(entry.c.student_id, base.c.name, table.c.id, *columns)
            .select_from(table.join(notebook).join(entry).join(assignments))
            .join(base, base.c.id == table.c.cell_id)
            .where(assignments.c.name == assignment)
        )
        return query.where(entry.c.student_id == student) if student else query

    comments = {
        (who, name): (key, text or "")
        for who, name, key, text in db.execute(of_cells(comment, comment.c.manual_comment))
    }
    scores = grade.c.auto_score, grade.c.manual_score, grade.c.extra_credit
    query = of_cells(grade, *scores, grade.c.needs_manual_grade)
    if sql.inspect(db).has_table(SHOWN.name):
        query = query.add_columns(SHOWN.c.shown).outerjoin(SHOWN, SHOWN.c.grade_id == grade.c.id)
    else:
        query = query.add_columns(sql.null())
    cells = []
    for row in db.execute(query):
        who, name, key, automatic, points, extra, flagged, text = row
        comment_id, said = comments.get((who, name), (None, ""))
        fields = json.loads(text or "{}")
        shown = Shown(**fields | {"marks": tuple(fields["marks"])}) if fields else None
        cells.append(
            Cell(who, name, key, comment_id, automatic, points, extra, said, flagged, shown)
        )
    return cells


def save_shown(db: sql.Connection, shown: Mapping[str, Shown]) -> None:
    if shown:
        keys = [{"key": key} for key in shown]
        db.execute(SHOWN.delete().where(SHOWN.c.grade_id == sql.bindparam("key")), keys)
        db.execute(
            SHOWN.insert(), [{"grade_id": k, "shown": s.as_json()} for k, s in shown.items()]
        )


def as_mark(cell: Cell, subject: str, replaces: tuple[int, ...] = ()) -> Mark:
    sender = cell.shown.sender if cell.shown else cell.student
    marked = cell.points, cell.extra_credit, cell.comment
    return Mark(sender, cell.name, subject, *marked, os.environ.get("USER", ""), replaces)


def take_marks(
    record: Record,
    db_url: str,
    student: str | None = None,
    on_page: Mapping[str, str] = frozendict(),
) -> None:
    """`on_page` has the subjects on a marker's page, which may be older than the gradebook."""
    if (file := sqlite_file(db_url)) and not file.exists():
        return
    with writing(db_url) as db, record.transaction() as add:
        by_id, by_cell = {}, defaultdict(list)
        for mark in record.facts.of(Mark):
            by_id[mark.cell, mark.id] = mark.number
            by_cell[mark.sender, mark.cell].append(mark)
        updates = {}
        for cell in read_cells(db, record.facts.setup.assignment, student):
            shown = cell.shown or Shown(cell.student)
            seen = [by_id.get((cell.name, mark), 0) for mark in shown.marks]
            if cell.is_edited:
                subject = on_page.get(cell.name, shown.subject)
                in_doubt = shown.in_doubt and not cell.is_scored_anew
                if in_doubt:  # a new comment settles no doubt
                    subject, seen = shown.mark_subject, seen[-1:]
                mark = as_mark(cell, subject, tuple(filter(None, seen)))
                known = [m for m in by_cell[mark.sender, mark.cell] if _repeats(mark, m, cell)]
                mark = known[-1] if known else structs.replace(mark, at=datetime.now(UTC))
                if not known:
                    add(mark)
                marked = mark.points, mark.extra_credit, mark.comment
                updates[cell.grade_id] = Shown(
                    mark.sender,
                    shown.subject,
                    *marked,
                    in_doubt,
                    mark.subject,
                    (*shown.marks, mark.id),
                )
            elif seen and not seen[-1]:  # it was taken into the record of another marker's copy
                mark = as_mark(cell, shown.mark_subject, tuple(filter(None, seen)))
                add(structs.replace(mark, marker="", at=datetime.fromisoformat(shown.marks[-1])))
        save_shown(db, updates)


def _repeats(mark: Mark, known: Mark, cell: Cell) -> bool:
    """Whether `mark` is already in the record, as after a kill, or when an old copy is put back."""
    known = structs.replace(known, marker=mark.marker)
    if cell.shown is None:  # an earlier release's gradebook, which does not say what it showed
        known = structs.replace(known, subject=mark.subject, replaces=())
    return known.unnumbered() == mark
