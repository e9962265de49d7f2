import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from support.classroom import (
    make_run,
    mark,
    outcome,
    publish,
    read_csv,
    scoring,
    student,
)
from support.sheets import moodle_file, moodle_id, moodle_sheet
from support.uploads import (
    MODULE,
    NOTEBOOK,
    A,
    lay_out,
    notebook,
    questions,
    solution,
    stubs,
    zipped,
)
from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.deadlines import read_deadline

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
ON_TIME, LATE = "Friday, 4 December 2026, 4:30 PM", "Friday, 4 December 2026, 5:30 PM"
LATER = "Tuesday, 8 December 2026, 4:30 PM"
DECEMBER = 'timezone = "UTC"\npenalty_per_day = 5\n[a1]\ndue = 2026-12-02 12:00:00\n'
AUTOMATIC = load_assignment(A).points


def penalties(run):
    rows = read_csv(run.path / "grades.csv", "student")
    for row in rows.values():
        parts = float(row["score"]) + float(row["manual_points"] or 0) - float(row["late_penalty"])
        assert float(row["total"]) == parts
    return {name: float(row["late_penalty"]) for name, row in rows.items()}


def test_penalties_and_extensions_are_nbgraders_own(tmp_path):
    def after(name, aliases=(), **late):
        return student(name, timestamp=DUE + timedelta(**late), aliases=tuple(aliases))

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
    assert read_csv(run.path / "grades.csv", "student")["extended"]["hold"] == "extension-unmatched"


@pytest.mark.parametrize(
    ("name", "sent"),
    [("quiet", {11: 40, 12: 50}), ("early", {11: 50, 12: 50}), ("eraly", {12: 50})],
    ids=["sent-nothing", "known-only-to-the-sheet", "mistyped"],
)
def test_no_penalty_is_exported_that_an_extension_may_have_been_meant_to_lift(term, name, sent):
    deadlines = with_times(term, {11: LATE, 12: ON_TIME}, f'[{A}.extensions]\n{name} = "1 day"')
    term.run({moodle_file(n): scoring(50) for n in (11, 12)}, day=1, options=deadlines)
    assert term.export(moodle_sheet((11, 12, 13), times={11: LATE, 12: ON_TIME})) == sent


def with_times(term, times, more=""):
    """Saves the worksheet where the deadlines file looks for it. Returns `run`'s options."""
    term.file("times.csv", moodle_sheet((11, 12, 13), times=times))
    settings = f'timezone = "UTC"\n[{A}]\ndue = 2026-12-04 17:00:00\npenalty_per_day = 10\n'
    return ["--deadlines", term.file("d.toml", f'{settings}submitted = "times.csv"\n{more}')]


@pytest.mark.parametrize("when", ["with the run", "only as the roster"])
def test_a_resubmission_does_not_get_the_time_in_last_weeks_worksheet(term, when):
    deadlines, old = with_times(term, {11: ON_TIME}), moodle_sheet(times={11: ON_TIME})
    given = {"options": deadlines} if when == "with the run" else {"roster": old}
    term.run({moodle_file(11): scoring(30)}, day=1, **given)
    term.run({moodle_file(n): scoring(50) for n in (11, 12)}, day=2, options=deadlines)
    assert term.totals == dict.fromkeys(map(moodle_id, (11, 12)), "unclear-time")
    with_times(term, times := {11: LATE, 12: LATE})
    assert term.export(moodle_sheet(times=times)) == {11: 40, 12: 40}


@pytest.mark.parametrize(("time", "total"), [(ON_TIME, "unclear-time"), (LATER, 10)])
def test_the_zips_dates_show_whose_time_a_sheet_has_that_comes_only_afterwards(term, time, total):
    for day, points in ((4, 30), (8, 50)):
        download = zipped({moodle_file(11): scoring(points)}, (2026, 12, day, 16, 30, 0))
        term.run(
            term.file(f"{day}.zip", download), options=with_times(term, {11: time}) * (day == 8)
        )
    assert term.totals == {moodle_id(11): total}


def dated(term, name, packs):
    """A Moodle zip with each student's pack dated on its own day of December."""
    entries = {
        zipfile.ZipInfo(moodle_file(n), (2026, 12, day, 16, 30, 0)): scoring(
            points, saved=(1980, 1, 1, 0, 0, 0)
        )
        for n, (day, points) in packs.items()
    }
    return term.file(name, zipped(entries))


def test_moodles_dates_show_a_stale_worksheet_at_the_first_run(term):
    options = with_times(term, {11: ON_TIME, 12: ON_TIME})
    term.run(dated(term, "1.zip", {11: (8, 50), 12: (4, 50)}), options=options)
    assert term.totals == {moodle_id(11): "unclear-time", moodle_id(12): 50}


def test_dates_that_are_those_of_the_download_hold_nobody(term):
    for day, points in ((4, 30), (8, 50)):
        times = dict.fromkeys((11, 12), ON_TIME if day == 4 else LATER) | {13: ON_TIME}
        packs = {11: (day, points), 12: (day, points), 13: (day, 30)}
        term.run(dated(term, f"{day}.zip", packs), options=with_times(term, times))
    assert term.totals == {moodle_id(11): 10, moodle_id(12): 10, moodle_id(13): 30}


def test_a_worksheet_that_is_newer_than_its_zip_gives_old_work_no_new_time(term):
    times = {11: LATER, 12: ON_TIME}
    term.run(dated(term, "1.zip", {11: (4, 30), 12: (4, 30)}), options=with_times(term, times))
    assert term.export(moodle_sheet(times=times)) == {12: 30}
    term.run(dated(term, "2.zip", {11: (8, 50), 12: (4, 30)}))
    assert term.export(moodle_sheet(times=times)) == {11: 10, 12: 30}


@pytest.mark.parametrize("time", ["Samstag, 5. Dezember 2026, 17:30", "2026年12月5日 星期六 17:30"])
def test_a_worksheet_in_another_language_has_times_too(term, time):
    options = with_times(term, {})
    header = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Feedback\n"
    rows = moodle_sheet([11], times={11: time}).splitlines()[1].replace("Participant", "Teilnehmer")
    term.file("times.csv", header + rows)
    term.run({moodle_file(11): scoring(50)}, day=1, options=options)
    assert term.totals == {moodle_id(11): 30}


def test_an_extension_that_was_granted_in_moodle_counts(term):
    options = with_times(term, {})
    status = '"Submitted for grading - Extension granted until: Monday, 7 December 2026, 5:00 PM"'
    term.file("times.csv", moodle_sheet([11], times={11: LATER}).replace("org,-", f"org,{status}"))
    term.run({moodle_file(11): scoring(50)}, day=1, options=options)
    assert term.totals == {moodle_id(11): 40}


def test_a_time_is_kept_when_the_next_worksheet_is_another_sections(term):
    term.run({moodle_file(11): scoring(50)}, day=1, options=with_times(term, {11: LATE}))
    term.file("times.csv", moodle_sheet([12], times={12: ON_TIME}))
    assert term.totals == {moodle_id(11): 40}


def test_a_change_of_name_and_address_keeps_the_time_extension_and_marks(term):
    times, granted = {11: LATER, 12: ON_TIME}, f'[{A}.extensions]\nearly = "3 days"'
    files = {moodle_file(n): scoring(50, "Mine.") for n in times}
    term.run(files, day=1, options=with_times(term, times, granted))
    term.mark(moodle_id(11))
    sheet = moodle_sheet(times=times).replace("Sends Early,early", "New Name,new")
    term.file("times.csv", sheet)
    term.run({name.replace("Sends Early", "New Name"): pack for name, pack in files.items()}, day=2)
    assert term.export(sheet) == {11: 40 + len(questions())}


@pytest.mark.parametrize(
    ("added", "total"), [({}, 50), ({"note.txt": "Did this arrive?"}, "unclear-time")]
)
def test_work_that_was_there_on_time_is_not_made_late_by_saving_again(term, added, total):
    files = {moodle_file(11): scoring(50, "Mine.")}
    for day, time in ((4, ON_TIME), (8, LATER)):
        source = term.file(f"{day}.zip", zipped(files, (2026, 12, day, 16, 30, 0)))
        term.run(source, options=with_times(term, {11: time}))
        files |= {moodle_file(11, name): text for name, text in added.items()}
    assert term.totals == {moodle_id(11): total}


def test_a_fresh_worksheet_under_another_name_gives_its_times(term):
    term.run({moodle_file(11): scoring(30)}, day=1, options=with_times(term, {11: ON_TIME}))
    term.run({moodle_file(11): scoring(50)}, moodle_sheet([11], times={11: LATE}), day=2)
    assert term.totals == {moodle_id(11): 40}


def test_a_file_dated_after_its_time_shows_a_stale_worksheet_at_the_first_run(term):
    deadlines = with_times(term, dict.fromkeys((11, 12, 13), ON_TIME))
    days = {11: 3, 12: 4, 13: 9}
    files = {moodle_file(n): scoring(50, saved=(2026, 12, day, 9, 0, 0)) for n, day in days.items()}
    term.run(files, options=deadlines)
    assert list(term.totals.values()) == [50, "unclear-time", 50]


def test_a_newer_worksheet_at_export_shows_that_the_deadlines_one_is_stale(term):
    term.run(
        {moodle_file(n): scoring(50) for n in (11, 12)},
        day=1,
        options=with_times(term, {11: ON_TIME, 12: ON_TIME}),
    )
    assert term.export(moodle_sheet(times={11: LATE, 12: ON_TIME})) == {12: 50}


@pytest.mark.parametrize("later", ["stubs", "chosen", "withdrawn"])
def test_earlier_work_that_counts_keeps_its_own_time(term, later):
    term.run({moodle_file(11): scoring(30)}, day=1, options=with_times(term, {11: ON_TIME}))
    work = zipped({MODULE: stubs()}) if later == "stubs" else scoring(50)
    term.run({moodle_file(11): work}, day=2, options=with_times(term, {11: LATE}))
    if later != "stubs":
        first, second = term.uploads("early")
        assert term.totals == {moodle_id(11): 40}
        term.command(
            *(("choose", "early", first) if later == "chosen" else ("withdraw", "early", second))
        )
    assert term.totals == {moodle_id(11): 30}


def test_emailed_work_needs_a_time_of_its_own(term):
    term.run({moodle_file(11): scoring(30)}, day=1, options=with_times(term, {11: ON_TIME}))
    assert "--submitted" in term.run({"early/a1.zip": scoring(50)})
    assert term.totals == {moodle_id(11): "unclear-time"}
    term.command("choose", "early", term.uploads("early")[1], "--submitted", "2026-12-06 09:00")
    assert term.totals == {moodle_id(11): 30}


def test_work_that_no_run_has_read_holds_the_export_with_or_without_deadlines(term):
    times = {11: ON_TIME, 12: ON_TIME}
    term.run({moodle_file(n): scoring(50) for n in times}, moodle_sheet(times=times), day=1)
    fresh = moodle_sheet((11, 12, 13), times=times | {12: LATE, 13: LATE})
    assert term.export(fresh, "--missing-as-zero") == {11: 50}
    assert "after the last run: 2" in term.said


def test_a_penalty_that_was_capped_follows_later_marks(tmp_path):
    failed = outcome(failing=load_assignment(A).tasks)
    late = student("late", answer="So.", result=failed, timestamp=DUE + timedelta(hours=1))
    run = make_run(tmp_path / "run", late)
    publish(run.path, lay_out(tmp_path, {"d.toml": DEADLINES.split("[a1.ext")[0]}) / "d.toml")
    assert penalties(run) == {"late": 0}
    mark(run.db_url, "late", {next(iter(questions())): 2})
    publish(run.path)
    assert penalties(run) == {"late": 2}


def test_a_table_of_your_own_need_list_only_the_late(term):
    term.file("t.csv", "student,submitted\none,2027-03-12 17:30\n")
    deadlines = term.file("d.toml", f'submitted = "t.csv"\n{DEADLINES.split("[a1.ext")[0]}')
    said = term.run(
        {f"{s}/a1.zip": scoring(50) for s in ("one", "two")}, options=["--deadlines", deadlines]
    )
    assert "no time" in said and term.totals == {"one": 40, "two": 50}


@pytest.mark.parametrize(("other", "month"), [("25/03/2027", 3), ("03/25/2027", 4)])
def test_excels_order_of_day_and_month_is_read_from_the_column(tmp_path, other, month):
    times = f"student;submitted\none;04/03/2027 12:00\ntwo;{other} 12:00\n"
    lay_out(tmp_path, {"t.csv": times, "d.toml": f'submitted = "t.csv"\n{DEADLINES}'})
    assert (
        read_deadline(tmp_path / "d.toml", A).times.people[0].submitted.startswith(f"2027-0{month}")
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("America/New_York", "Eastern", "timezone ="),
        ('timezone = "America/New_York"', "", "timezone ="),
        ("penalty_per_day = 10", 'penalty_per_day = "ten"', "must be a number"),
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


def test_a_run_on_other_work_does_not_clear_newer_work(term):
    old = moodle_sheet(times={11: "2026-12-01 12:00"})
    term.run({moodle_file(11): scoring(10)}, old)
    term.run({"mails/a1.zip": scoring(5)})
    new = moodle_sheet(times={11: "2026-12-05 12:00"})
    assert 11 not in term.export(new)
    term.run({"mails/a1.zip": scoring(6)})
    assert 11 not in term.export(new)


def test_a_lost_deadlines_file_holds_everyone_and_can_be_undone(term):
    file = term.file("deadlines.toml", DECEMBER)
    term.run({"one/a1.zip": scoring(10)}, options=["--deadlines", file])
    file.unlink()
    assert "deadlines cannot be read" in term.command("history", "one")
    term.command("undo", 2)
    assert term.totals == {"one": 10}


def test_a_second_choice_keeps_the_file(term):
    file = term.file("deadlines.toml", DECEMBER)
    files = {
        f"one/{MODULE}": solution("scores 30"),
        "one/y.py": solution("scores 40"),
        "one/timestamp.txt": "2026-12-03 11:00",
    }
    term.run(files, options=["--deadlines", file])
    [n] = term.uploads("one")
    term.command("choose", "one", n, "--file", "y.py")
    assert term.totals == {"one": 35}
    term.command("choose", "one", n, "--submitted", "2026-12-01 10:00")
    assert term.totals == {"one": 40}


def test_a_late_copy_of_the_same_answers_brings_no_penalty(term):
    file = term.file("deadlines.toml", DECEMBER)
    term.run(
        {"one/a1.zip": scoring(30, "Mine."), "one/timestamp.txt": "2026-12-01 11:00"},
        options=["--deadlines", file],
    )
    term.run(
        {
            "one/a1.zip": zipped({MODULE: stubs(), NOTEBOOK: notebook("Mine.")}),
            "one/timestamp.txt": "2026-12-03 11:00",
        }
    )
    assert term.totals == {"one": 30}
