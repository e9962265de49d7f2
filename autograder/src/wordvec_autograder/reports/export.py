"""Fill in the sheet that an LMS gave, and zip the feedback under the names it takes back."""

import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec.files import replacing
from wordvec_autograder.late.penalties import stray_extensions
from wordvec_autograder.reports import (
    deadline_of,
    feedback_file,
    handed_in_since,
    paper_of,
    standings,
)
from wordvec_autograder.reports.standing import STATUS_WORDS, Standing, person_of
from wordvec_autograder.run_folder import RunFolder
from wordvec_autograder.submissions.lms import Lms, system_of
from wordvec_autograder.submissions.lms.records import Person
from wordvec_autograder.submissions.roster import match, people_in
from wordvec_autograder.submissions.tables import Table, number, read_table, write_table

_NOT_IN_SHEET = "Submitted, but not in the sheet (--match gives it a row)"
_MISSING = "Nothing submitted (--missing-as-zero gives them 0)"
_MAYBE_MISSING = "No submission matches, but one of those not in the sheet may be theirs"
_HAS_GRADE = "Nothing submitted, and the sheet already has a grade"
_UNMARKED = "Written answers not yet marked (use `review`, or --unmarked-as-zero)"
_RECHECK = "Changed since it was marked (in `review`, mark it again or press Resolve)"
_EXCUSED = "Submitted, but the sheet has a word such as EX in place of a grade"
_TWICE = "More than one submission matches (choose with --match)"
_NEWER = "Handed in after the last run (download the submissions, and run again)"
_MAYBE_EXTENDED = (
    "Late, but the extension for {} matches no work and may be theirs (correct it, or run again "
    "with --roster)"
)
_NO_FILE = "Given a grade, but the LMS cannot take their feedback from a zip"


@dataclass(frozen=True)
class Choices:
    column: str | None = None
    missing_as_zero: bool = False
    unmarked_as_zero: bool = False
    matches: tuple[str, ...] = ()
    """Each is STUDENT=ROW: an id in the run, and a login, id or name in the sheet."""


@dataclass
class Exported:
    summary: list[str] = field(default_factory=list)
    left: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Whoever was passed over, by the reason."""
    filled: int = 0
    pages: dict[str, str] = field(default_factory=dict)
    """Whose feedback goes under each name in the zip."""

    def describe(self) -> str:
        lists = [f"\n{why}: {len(who)}\n  " + "\n  ".join(who) for why, who in self.left.items()]
        return "\n".join(self.summary + lists)


def export(run: RunFolder, sheet: Path, choices: Choices) -> Exported:
    """Write both files under `upload/`. A cell is left as it was unless its grade is certain."""
    expected = "a Canvas gradebook export or a Moodle grading worksheet"
    table = read_table(sheet, lambda table: bool(system_of(table)), expected)
    lms = system_of(table)
    assert lms
    result = _fill(table, lms, run, choices)
    if not result.filled:
        raise WordvecError(
            f"No grade could be filled in, so nothing was written.\n{result.describe()}"
        )

    stem = run.path / "upload" / f"{run.assignment}-{lms.NAME}"
    grades, feedback = Path(f"{stem}-grades.csv"), Path(f"{stem}-feedback.zip")
    stem.parent.mkdir(exist_ok=True)
    delimiter = table.delimiter if table.delimiter in lms.DELIMITERS else lms.DELIMITERS[0]
    write_table(grades, [table.header, *table.rows], delimiter, "utf-8-sig")
    with replacing(feedback) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as out:
        for name, student in result.pages.items():
            out.write(feedback_file(run, student), name)
    result.summary += [f"Upload {grades}", f"and    {feedback}"]
    return result


def _fill(table: Table, lms: Lms, run: RunFolder, choices: Choices) -> Exported:
    listed = people_in(table)
    column = lms.grade_column(table, run.assignment, choices.column)
    total = paper_of(run).total
    scale = (column.maximum or total) / total
    people = [person for person, _ in listed]
    everyone = [(person_of(r.submission), r.outcome.status == "missing") for r in run.records()]
    senders = [person for person, missing in everyone if not missing]
    claims, strays = _claims(senders, people, choices.matches)
    absent = [person for position, person in enumerate(people) if not claims[position]]
    mistyped = stray_extensions(deadline_of(run), [person for person, _ in everyone], absent)
    handed_in = (s for s in standings(run) if s.outcome.status != "missing")
    sent = [(s.person, *_grade(s, choices, mistyped)) for s in handed_in]
    newer = set(match(handed_in_since(run), people).values())

    result = Exported()
    for person in strays:
        result.left[_NOT_IN_SHEET].append(_label(person))
    for position, (theirs, row) in enumerate(listed):
        mine = [sent[i] for i in claims[position]]
        ours, points, why = mine[0] if mine else (None, None, _MISSING)
        if len(mine) > 1:
            points, why = None, _TWICE
        elif position in newer:
            points, why = None, _NEWER
        elif ours and re.search(r"[^\W\d]", row[column.index]):
            points, why = None, _EXCUSED
        elif ours is None and row[column.index].strip():  # excused, say, or graded by hand
            why = _HAS_GRADE
        elif ours is None and strays:
            why = _MAYBE_MISSING
        elif ours is None and choices.missing_as_zero:
            points = 0
        if points is None:
            which = ": " + ", ".join(s[0].student for s in mine) if len(mine) > 1 else ""
            result.left[why].append(_label(theirs) + which)
            continue
        row[column.index] = number(points * scale).replace(".", column.decimal_mark)
        result.filled += 1
        if ours:
            both = replace(theirs, lms_ids=ours.lms_ids | theirs.lms_ids)
            if name := lms.feedback_name(both, run.assignment):
                result.pages[name] = ours.student
            else:
                result.left[_NO_FILE].append(_label(theirs))

    scaled = f", scaled from {number(total)} to {number(column.maximum)}" if scale != 1 else ""
    title = table.header[column.index]
    result.summary = [f"Filled in {result.filled} of {len(listed)} grades under “{title}”{scaled}."]
    return result


def _claims(
    sent: list[Person], listed: list[Person], matches: tuple[str, ...]
) -> tuple[defaultdict[int, list[int]], list[Person]]:
    """The positions in `sent` that belong to each row, and the people who belong to none."""
    chosen = dict(_named_pair(text, sent, listed) for text in matches)
    claims: defaultdict[int, list[int]] = defaultdict(list)
    for position, row in chosen.items():
        claims[row].append(position)
    pairs, strays, settled = match(sent, listed), [], set(claims)
    for position, person in enumerate(sent):
        if position not in chosen:
            # `match` is one to one, so a second submission finds its row only when asked alone.
            found = pairs[position] if position in pairs else match([person], listed).get(0)
            if found is None:
                strays.append(person)
            elif found not in settled:
                claims[found].append(position)
    return claims, strays


def _named_pair(text: str, sent: list[Person], listed: list[Person]) -> tuple[int, int]:
    student, _, row = (part.strip() for part in text.partition("="))
    ours = [position for position, person in enumerate(sent) if person.student == student]
    theirs = match([Person(row)], listed) if row else {}
    if not ours or not theirs:
        fault = f"no one row of the sheet is {row!r}" if ours else f"no work is from {student!r}"
        raise WordvecError(
            f"In --match {text}, {fault}. Write STUDENT=ROW: a `student` of grades.csv, and a "
            "login, id, email address or full name in the sheet."
        )
    return ours[0], theirs[0]


def _grade(standing: Standing, choices: Choices, mistyped: list[str]) -> tuple[float | None, str]:
    """The points to export; or None, and what stands in the way."""
    if standing.total is None:
        return None, f"{STATUS_WORDS[standing.outcome.status]} (see report.html)"
    if standing.marks.penalty and mistyped:
        return None, _MAYBE_EXTENDED.format(mistyped[0])
    if standing.marks.to_recheck:
        return None, _RECHECK
    if standing.unmarked and not choices.unmarked_as_zero:
        return None, _UNMARKED
    return standing.total, ""


def _label(person: Person) -> str:
    return f"{person.name} ({person.student})" if person.name else person.student
