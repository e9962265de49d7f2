"""Take into the record the marks that were entered in nbgrader's gradebook.

The gradebook is a view, but formgrader writes to it. So it has one more table, which says what
each cell showed when the view was written. Whatever differs from that is a marker's doing, and is
a mark for the work that was shown. An older copy of the gradebook brings its own table with it.
"""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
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
    """That of the work on the marker's page."""
    points: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    in_doubt: bool = False
    mark_subject: str = ""
    """That of the work for which these points were given."""
    numbers: tuple[int, ...] = ()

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
        shown = Shown(**fields | {"numbers": tuple(fields["numbers"])}) if fields else None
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


def as_mark(cell: Cell, subject: str) -> Mark:
    shown = cell.shown or Shown(cell.student)
    replaces = shown.numbers
    if shown.in_doubt and not cell.is_scored_anew:  # a new comment settles no doubt
        subject, replaces = shown.mark_subject, replaces[-1:]
    marked = cell.points, cell.extra_credit, cell.comment
    return Mark(shown.sender, cell.name, subject, *marked, os.environ.get("USER", ""), replaces)


def take_marks(
    record: Record,
    db_url: str,
    student: str | None = None,
    on_page: Callable[[Cell], str | None] = lambda cell: None,
) -> None:
    """`on_page` gives a cell's subject when the marker's page may be older than the gradebook."""
    if (file := sqlite_file(db_url)) and not file.exists():
        return
    with writing(db_url) as db:
        cells = read_cells(db, record.facts.setup.assignment, student)
        edited = [cell for cell in cells if cell.is_edited]
        if not edited:
            return
        known = defaultdict(list)
        for mark in record.facts.of(Mark):
            known[mark.sender, mark.cell].append(mark)
        updates = {}
        with record.transaction() as add:
            for cell in edited:
                subject = cell.shown.subject if cell.shown else ""
                mark = as_mark(cell, on_page(cell) or subject)
                repeats = [m for m in known[mark.sender, mark.cell] if _repeats(mark, m, cell)]
                number = repeats[-1].number if repeats else add(mark)
                in_doubt = bool(cell.shown and cell.shown.in_doubt and not cell.is_scored_anew)
                others = [n for n in (cell.shown or Shown()).numbers if n not in mark.replaces]
                marked = mark.points, mark.extra_credit, mark.comment
                updates[cell.grade_id] = Shown(
                    mark.sender, subject, *marked, in_doubt, mark.subject, (*others, number)
                )
        save_shown(db, updates)


def _repeats(mark: Mark, known: Mark, cell: Cell) -> bool:
    """As after a kill, or from an old copy. A gradebook of format 1 names no subject."""
    known = structs.replace(known, marker=mark.marker)
    if cell.shown is None:
        known = structs.replace(known, subject=mark.subject, replaces=())
    return known.unnumbered() == mark
