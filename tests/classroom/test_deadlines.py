from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from support.classroom import A, lay_out, make_run, mark, outcome, questions, read_csv, student
from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.deadlines import read_deadline
from wordvec_autograder.reports import publish
from wordvec_autograder.reports.export import Choices, export

# New York moves to summer time on 14 March 2027.
DEADLINES = f"""\
timezone = "America/New_York"
penalty_per_day = 10
grace_minutes = 5
zero_after_days = 3

[{A}]
due = 2027-03-12 17:00:00

[{A}.extensions]
extended = "3 days"
login = 2027-03-13
"""
DUE = datetime(2027, 3, 12, 22, tzinfo=UTC)
AUTOMATIC = load_assignment(A).points


def penalties(run):
    rows = read_csv(run.path / "grades.csv", "student")
    for row in rows.values():
        parts = float(row["score"]) + float(row["manual_points"] or 0) - float(row["late_penalty"])
        assert float(row["total"]) == parts
    return {name: float(row["late_penalty"]) for name, row in rows.items()}


def test_penalties_and_extensions_are_nbgraders_own(tmp_path):
    def after(name, aliases=(), **late):
        return student(name, timestamp=DUE + timedelta(**late), aliases=list(aliases))

    run = make_run(
        tmp_path / "run",
        after("in-grace", minutes=5),
        after("just-late", minutes=6),
        after("two-days", hours=25),
        after("far-too-late", days=3, hours=1),
        after("extended", hours=71),
        after("canvas_7", ["login"], hours=30),
    )
    file = lay_out(tmp_path, {"deadlines.toml": DEADLINES}) / "deadlines.toml"
    assert publish(run.path, file) == []
    assert penalties(run) == {
        "in-grace": 0,
        "just-late": 10,
        "two-days": 20,
        "far-too-late": AUTOMATIC,
        "extended": 0,
        "canvas_7": 0,
    }
    with Gradebook(run.db_url) as gradebook:
        assert gradebook.find_assignment(A).duedate == DUE.replace(tzinfo=None)
        assert gradebook.find_submission(A, "extended").extension == timedelta(hours=71)
        assert gradebook.find_submission(A, "two-days").late_submission_penalty == 20
    assert "1 day 1 hour late" in (run.path / "feedback/two-days.html").read_text()

    file.write_text(DEADLINES.replace("extended =", "typo ="))
    assert publish(run.path) == ["The extension for typo matches no student, or more than one."]
    assert penalties(run)["extended"] == 30

    rows = "Student,ID,SIS Login ID,Section,a1 (9)\nE,1,extended,A,\nP,2,{},A,\n"
    punctual = next(name for name, penalty in penalties(run).items() if not penalty)
    sheet = lay_out(tmp_path, {"sheet.csv": rows.format(punctual)}) / "sheet.csv"
    exported = export(run, sheet, Choices(unmarked_as_zero=True))
    assert exported.filled == 1
    assert [who for why, who in exported.left.items() if "typo" in why] == [["E (e_1)"]]


@pytest.mark.parametrize(
    ("name", "filled"),
    [("absent", 2), ("login", 1)],
    ids=["sent-nothing", "known-only-to-the-sheet"],
)
def test_no_penalty_is_exported_that_an_extension_may_have_been_meant_to_lift(
    tmp_path, name, filled
):
    when = DUE + timedelta(hours=1)
    late = student("late_1", name="Is Late", lms_ids={"canvas": "1"}, timestamp=when)
    run = make_run(tmp_path / "run", late, student("punctual", timestamp=DUE))
    granted = f'{name} = "1 day"'
    sheet = "Student,ID,SIS Login ID,Section,a1 (9)\nL,1,login,A,\nP,2,punctual,A,\nA,3,absent,A,"
    lay_out(tmp_path, {"d.toml": DEADLINES.split("extended")[0] + granted, "sheet.csv": sheet})
    publish(run.path, tmp_path / "d.toml")
    assert export(run, tmp_path / "sheet.csv", Choices()).filled == filled


def test_a_penalty_that_was_capped_follows_later_marks(tmp_path):
    failed = outcome(failing=load_assignment(A).tasks)
    late = student("late", answer="So.", result=failed, timestamp=DUE + timedelta(hours=1))
    run = make_run(tmp_path / "run", late)
    publish(run.path, lay_out(tmp_path, {"d.toml": DEADLINES}) / "d.toml")
    assert penalties(run) == {"late": 0}
    mark(run.db_url, "late", {next(iter(questions())): 2})
    publish(run.path)
    assert penalties(run) == {"late": 2}


def test_times_can_come_from_moodles_worksheet(tmp_path):
    sheet = (
        "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n"
        'Participant 1,Is Late,,100.00,"Friday, 12 March 2027, 5:30 PM"\n'
        'Participant 2,Is Early,,100.00,"Friday, 12 March 2027, 4:30 PM"\n'
    )
    settings = DEADLINES.split(f"[{A}.ext")[0] + 'submitted = "sheet.csv"'
    lay_out(tmp_path, {"sheet.csv": sheet, "d.toml": settings})
    run = make_run(tmp_path / "run", *(student(n, lms_ids={"moodle": n}) for n in "123"))
    [notice] = publish(run.path, tmp_path / "d.toml")
    assert "no time" in notice
    assert penalties(run) == {"1": 10, "2": 0, "3": 0}

    lay_out(tmp_path, {"sheet.csv": sheet.replace("Friday, 12 March 2027, 5:30 PM", "-")})
    publish(run.path)
    assert penalties(run)["1"] == 0


@pytest.mark.parametrize(("other", "month"), [("25/03/2027", 3), ("03/25/2027", 4)])
def test_excels_order_of_day_and_month_is_read_from_the_column(tmp_path, other, month):
    times = f"student;submitted\none;04/03/2027 12:00\ntwo;{other} 12:00\n"
    lay_out(tmp_path, {"t.csv": times, "d.toml": f'submitted = "t.csv"\n{DEADLINES}'})
    assert read_deadline(tmp_path / "d.toml", A).submitted[0][1].month == month


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("America/New_York", "Eastern", "timezone ="),
        ('timezone = "America/New_York"', "", "timezone ="),
        ("penalty_per_day = 10", 'penalty_per_day = "10%"', "must be a number"),
        ("penalty_per_day", "penalty", "`penalty` is not one of"),
        ("2027-03-12 17:00:00", '"03/04/2027 17:00"', "more than one date"),
        ("2027-03-12 17:00:00", "2027-03-14 02:30:00", "skip"),
        ("2027-03-12 17:00:00", "17:00:00", "not a date"),
        ("2027-03-12 17:00:00", '"46458.72"', "'46458.72' is not a date"),
        ("2027-03-12 17:00:00", '"2027-03-12 17:00 XST"', "as an offset"),
        ("2027-03-13", "2027-03-01", "before the due date"),
        ("login", "first.last", "needs quotes"),
        (f"[{A}]\ndue", "[other]\ndue", f"no .{A}. table"),
        ("due =", "due", "line 7"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, old, new, words):
    lay_out(tmp_path, {"d.toml": DEADLINES.replace(old, new)})
    with pytest.raises(WordvecError, match=words):
        read_deadline(tmp_path / "d.toml", A)
