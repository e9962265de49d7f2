"""Which rows of a sheet are new marks, and which earlier marks they correct.

A mark names its sheet, as "NAME, sheet PATH" or "sheet PATH". That is how a correction is told
from a second opinion, and a sheet that is imported again from a new one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from wordvec_autograder.gradebook.facts import Mark
from wordvec_autograder.gradebook.sheets.cells import is_same_text
from wordvec_autograder.gradebook.sheets.rows import MarkSheet, Row, has_several
from wordvec_autograder.submissions.tables import number
from wordvec_autograder.submissions.uploads import printable


@dataclass(frozen=True)
class Source:
    name: str
    path: str

    def __str__(self) -> str:
        return f"{self.name}{self.name and ', '}sheet {self.path}"

    @classmethod
    def of_file(cls, path: Path, name: str = "") -> Source:
        return cls(printable(name.strip()), printable(str(path.resolve())))

    @classmethod
    def of(cls, mark: Mark) -> Source | None:
        """None for a mark that came from no sheet."""
        name, found, path = f", {mark.marker}".partition(", sheet ")
        return cls(name.removeprefix(", "), path) if found else None

    def gave(self, mark: Mark) -> bool:
        """A marker is known by their name; without one, by the full path of their sheet."""
        other = Source.of(mark)
        if self.name:
            return other is not None and other.name.casefold() == self.name.casefold()
        return other == self


@dataclass
class Plan:
    """What importing one sheet would do."""

    sheet: MarkSheet
    new: list[tuple[Row, Mark]] = field(default_factory=list)
    repeated: int = 0
    remarks: list[str] = field(default_factory=list)


def plan_import(sheet: MarkSheet, marker: str = "") -> Plan:
    """Rows that contradict each other are added to the sheet's errors."""
    source, plan = Source.of_file(sheet.path, marker), Plan(sheet)
    given = list(_one_for_each_answer(sheet))
    # A file that was renamed, or sent a second time, has nothing but marks that sheets have given.
    is_copy = all(any(_may_be_from(m, source) and _says(r, m) for m in r.earlier) for r, _ in given)
    for row, mark in given:
        own = [earlier for earlier in row.earlier if source.gave(earlier)]
        here = [earlier for earlier in own if Source.of(earlier) == source]
        if here and (source.name or here[-1].points == mark.points):
            is_repeated = _says(row, here[-1])
        else:
            is_repeated = is_copy or any(_says(row, earlier) for earlier in own)
        if is_repeated:
            plan.repeated += 1
            continue
        # Without a name, this may be another marker's file that was saved over the first.
        corrected = own if source.name else [m for m in own[-1:] if m.points == mark.points]
        if own and not corrected:
            plan.remarks.append(
                f"{_about(row)}: this file gave other points before. With no --marker, that is a "
                "second opinion."
            )
        if not row.names_answer and has_several(row.grade, row.question):
            corrected = []
        if corrected:
            old = corrected[-1]
            mark = structs.replace(mark, comment=old.comment) if row.comment is None else mark
            change = f"{number(old.points)} is now {number(mark.points)}"
            change = "a new comment" if old.points == mark.points else change
            plan.remarks.append(f"{_about(row)}: {change}, as a correction by the same marker.")
        replaces = (*mark.replaces, *(earlier.number for earlier in corrected))
        plan.new.append((row, structs.replace(mark, marker=str(source), replaces=replaces)))
    filled = {_cell(row) for row, _ in given}
    plan.remarks += [
        f"{_about(row)}: the row is blank or as exported, so the mark that this sheet gave earlier "
        "stays. To change it, export again."
        for row in sheet.rows
        if _cell(row) not in filled
        if any(Source.of(mark) == source for mark in row.earlier)
    ]
    return plan


def _cell(row: Row) -> tuple[str, str]:
    """The same for the members of a group."""
    return row.grade.sender_of(row.question) if row.grade.work.used else "", row.question


def _about(row: Row) -> str:
    return f"{row.place}, {row.grade.student.id}, {row.question}"


def _one_for_each_answer(sheet: MarkSheet) -> Iterator[tuple[Row, Mark]]:
    found: dict[tuple[str, ...], tuple[Row, Mark]] = {}
    for row in sheet.rows:
        if mark := row.mark:
            first, other = found.setdefault(key := (*_cell(row), mark.subject), (row, mark))
            comments = {other.comment, mark.comment} - {""}
            if other.points != mark.points or len(comments) > 1:
                why = "" if first.grade is row.grade else " The members of a group share one mark."
                sheet.errors.append(
                    f"{sheet.path}, {row.place}: It marks the same answer as {first.place}, "
                    f"differently.{why} Keep one."
                )
            elif mark.comment and not other.comment:
                found[key] = row, mark
    yield from found.values()


def _says(row: Row, earlier: Mark) -> bool:
    """Whether the row gives that mark. A typed row is not taken again for a later answer."""
    mark = row.mark
    return (
        mark is not None
        and (mark.points, mark.items) == (earlier.points, earlier.items)
        and (row.comment is None or is_same_text(row.comment, earlier.comment))
        and (mark.subject == earlier.subject or not row.names_answer)
    )


def _may_be_from(mark: Mark, source: Source) -> bool:
    other = Source.of(mark)
    return other is not None and (not other.name or not source.name or source.gave(mark))
