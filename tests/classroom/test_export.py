"""grades.csv, and the files that go back to Canvas and Moodle."""

import csv
import io
import shutil
import zipfile
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from support.classroom import A, make_run, mark, outcome, questions, read_csv, source, student
from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec_autograder.frontends.cli import app
from wordvec_autograder.reports import publish
from wordvec_autograder.run.gradebook import GradebookWriter
from wordvec_autograder.run_folder import RunFolder
from wordvec_autograder.submissions.tables import write_table

TASKS = load_assignment(A).tasks
AUTOMATIC = load_assignment(A).points
TITLE = f"Assignment {A[1]}: Counts"
COLUMN = f"{TITLE} (901)"
CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,Assignment {A[1]}0 (900),{COLUMN},Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,100.00,(read only)
"Marked, Zoë",1,001,marked,A,8.50,,
"Zero, Scored",2,002,zero,A,,,
"Failed, Grader",3,003,failed,A,,,
"Nothing, Sent",4,004,nothing,A,,,
"Unmarked, Is",5,005,unmarked,A,,,
"=1+1, Excused",6,006,excused,A,,EX,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 1,Zoë Marked_,marked@example.org,Submitted,,20.00,Yes,-,-,
Participant 3,Grader Failed,failed@example.org,Submitted,,20.00,Yes,-,-,Keep me
"""
GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Abgabe;Bewertet;Feedback
Teilnehmer/in1;Zoë Marked_;marked@example.org;Abgegeben;;20,00;Ja;-;-;
Teilnehmer/in3;Grader Failed;failed@example.org;Abgegeben;;20,00;Ja;-;-;Keep me
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    def ids(n):
        return {"lms_ids": {"canvas": f"{n}", "canvas_prefix": f"x_{n}_5{n}_", "moodle": f"{n}"}}

    run = make_run(
        tmp_path_factory.mktemp("run"),
        student("marked", answer="Because.", **ids(1)),
        student("zero", result=outcome(failing=TASKS), **ids(2)),
        student("failed", "grader-failed", **ids(3)),
        student("nothing", "missing"),
        student("unmarked", answer="Because.", **ids(5)),
    )
    publish(run.path)
    mark(run.db_url, "marked", dict.fromkeys(questions(), 0.5), "Good start.")
    return run


@pytest.fixture
def run(template, tmp_path):
    return RunFolder.open(shutil.copytree(template.path, tmp_path / "run"))


@pytest.fixture
def marked():
    return AUTOMATIC + len(questions()) / 2


def export(run, sheet, *options):
    path = run.path.parent / "sheet.csv"
    path.write_bytes(sheet.encode())
    result = CliRunner().invoke(
        app, ["export", str(run.path), str(path), *options], catch_exceptions=False
    )
    assert path.read_bytes() == sheet.encode()
    return result.output


def canvas_grades(run, delimiter=","):
    rows = read_csv(run.path / f"upload/{A}-canvas-grades.csv", "ID", delimiter)
    return {int(key): row[COLUMN] for key, row in rows.items() if key}


def test_grades_csv_tells_nothing_from_zero_from_failure(run, marked):
    publish(run.path)
    rows = read_csv(run.path / "grades.csv", "student")
    fixed = ["student", "score", "max_score", "status", "manual_points", "late_penalty", "total"]
    assert list(rows["zero"]) == [*fixed, *TASKS]
    assert {name: (row["score"], row["status"], row["total"]) for name, row in rows.items()} == {
        "marked": (f"{AUTOMATIC:g}", "graded", f"{marked:g}"),
        "zero": ("0", "graded", "0"),
        "failed": ("", "grader-failed", ""),
        "nothing": ("0", "missing", "0"),
        "unmarked": (f"{AUTOMATIC:g}", "graded", f"{AUTOMATIC:g}"),
    }


def test_work_that_comes_in_under_another_id_replaces_the_missing_row(tmp_path):
    before = student("listed_7", "missing", name="Same Name", lms_ids={"canvas": "7"})
    namesake = student("namesake", "missing", name="Same Name")
    after = student("login", name="Same Name", lms_ids={"canvas": "7"})
    publish(make_run(tmp_path, before, namesake, after).path)
    assert list(read_csv(tmp_path / "grades.csv", "student")) == ["login", "namesake"]


def test_a_marker_can_correct_a_task_or_score_ungraded_work(tmp_path):
    first = next(iter(TASKS.values()))
    run = make_run(tmp_path, student("corrected"), student("by-hand", "ambiguous"))
    mark(run.db_url, "corrected", {first.name: 1})
    mark(run.db_url, "by-hand", dict.fromkeys(TASKS, 2))
    publish(run.path)
    rows = read_csv(run.path / "grades.csv", "student")
    assert float(rows["corrected"]["total"]) == AUTOMATIC - first.points + 1
    assert float(rows["by-hand"]["total"]) == 2 * len(TASKS)


def test_canvas_gets_the_certain_grades_and_the_rest_are_reported(run, marked):
    said = export(run, CANVAS)
    assert canvas_grades(run) == {1: f"{marked:g}", 2: "0", 3: "", 4: "", 5: "", 6: "EX"}
    for words in ("Filled in 2 of 6", "The grader failed", "Unmarked, Is", "Nothing, Sent"):
        assert words in said
    with zipfile.ZipFile(run.path / f"upload/{A}-canvas-feedback.zip") as archive:
        assert archive.namelist() == [f"x_{n}_5{n}_{A}-feedback.html" for n in (1, 2)]
        assert b"Good start." in archive.read(archive.namelist()[0])


def test_nothing_else_in_the_sheet_changes_but_a_formula(run, marked):
    export(run, CANVAS)
    expected = CANVAS.replace("8.50,,", f"8.50,{marked:g},").replace("zero,A,,", "zero,A,,0")
    written = (run.path / f"upload/{A}-canvas-grades.csv").read_text("utf-8-sig")
    assert written == expected.replace("=1+1", "'=1+1")


def test_zeros_are_given_on_request_but_never_for_a_failure_or_over_an_excuse(run):
    export(run, CANVAS, "--missing-as-zero", "--unmarked-as-zero")
    grades = canvas_grades(run)
    assert [grades[n] for n in (3, 4, 5, 6)] == ["", "0", f"{AUTOMATIC:g}", "EX"]


def test_an_unmatched_submission_is_reported_and_its_possible_owner_gets_no_zero(run):
    said = export(
        run, CANVAS.replace('Scored",2,002,zero', 'Scored",22,022,z'), "--missing-as-zero"
    )
    assert "not in the sheet (--match gives it a row): 1\n  zero" in said
    assert [canvas_grades(run)[n] for n in (4, 22)] == ["", ""]


def test_a_submission_can_be_given_its_row(tmp_path):
    run = make_run(tmp_path / "run", student("misspelt"))
    export(run, CANVAS, "--match", "misspelt=zero", "--missing-as-zero")
    assert [canvas_grades(run)[n] for n in (2, 4)] == [f"{AUTOMATIC:g}", "0"]
    for slip, words in (("misspelt=nobody", "no one row"), ("nobody=zero", "no work")):
        with pytest.raises(WordvecError, match=words):
            export(run, CANVAS, "--match", slip)


def test_of_two_submissions_for_one_row_neither_is_taken_unasked(tmp_path):
    first = student("first_2", result=outcome(failing=TASKS), lms_ids={"canvas": "2"})
    run = make_run(tmp_path / "run", first, student("zero"), student("marked"))
    said = export(run, CANVAS, "--missing-as-zero")
    assert canvas_grades(run)[2] == "" and "first_2, zero" in said
    export(run, CANVAS, "--match", "zero=2")
    assert canvas_grades(run)[2] == f"{AUTOMATIC:g}"


def test_an_excuse_stands_even_if_work_came_in(run):
    export(run, CANVAS.replace("zero,A,,", "zero,A,,EX"))
    assert canvas_grades(run)[2] == "EX"


def test_a_mark_for_an_answer_that_has_changed_is_not_exported(run, marked):
    record = student("marked", answer="A better answer.")
    with closing(GradebookWriter(run, source())) as writer:
        writer.enter(record.submission, record.outcome, run.record("marked").submission.answers)
    assert "Changed since it was marked" in export(run, CANVAS, "--unmarked-as-zero")
    assert canvas_grades(run)[1] == ""
    mark(run.db_url, "marked", dict.fromkeys(questions(), 0.5))
    export(run, CANVAS)
    assert canvas_grades(run)[1] == f"{marked:g}"


def test_a_sheet_from_a_european_excel_goes_back_in_its_own_form(run):
    rows = csv.reader(io.StringIO(CANVAS.replace("100.00", "10.00")))
    sheet = "\ufeff" + "".join(";".join(row).replace(".", ",") + ";;\r\n" for row in rows)
    mark(run.db_url, "marked", dict.fromkeys(questions(), 0) | {next(iter(questions())): 0.5})
    assert "scaled from 100 to 10" in export(run, sheet)
    assert canvas_grades(run, ";")[1] == f"{(AUTOMATIC + 0.5) / 10:g}".replace(".", ",")


@pytest.mark.parametrize("possible", ["5.00E+01", "50.000", "1,000.00"])
def test_a_maximum_that_cannot_be_read_is_not_passed_over(run, possible):
    with pytest.raises(WordvecError, match="points possible"):
        export(run, CANVAS.replace("100.00", f'"{possible}"'))


def test_a_name_typed_with_a_curly_apostrophe_is_matched(tmp_path):
    run = make_run(tmp_path / "run", student("misspelt"))
    export(run, CANVAS.replace("Zero, Scored", "O'Zero"), "--match", "misspelt=O\u2019Zero")
    assert canvas_grades(run)[2] == f"{AUTOMATIC:g}"


def test_an_unclear_column_must_be_named(run):
    sheet = CANVAS.replace(TITLE, "Homework")
    with pytest.raises(WordvecError, match=r"--column.*Homework \(901\)"):
        export(run, sheet)
    assert "Filled in 2" in export(run, sheet, "--column", "homework")


@pytest.mark.parametrize(("sheet", "key"), [(MOODLE, "Full name"), (GERMAN, "Vollständiger Name")])
def test_moodle_in_any_language(run, marked, sheet, key):
    export(run, sheet)
    rows = read_csv(run.path / f"upload/{A}-moodle-grades.csv", key)
    cells = [(list(row.values())[4], list(row.values())[-3:]) for row in rows.values()]
    assert cells == [(f"{marked / 5:g}", ["-", "-", ""]), ("", ["-", "-", "Keep me"])]
    with zipfile.ZipFile(run.path / f"upload/{A}-moodle-feedback.zip") as archive:
        assert archive.namelist() == [f"Zoë Marked_1_assignsubmission_file_/{A}-feedback.html"]


def test_folders_named_by_login_are_matched_too(tmp_path):
    run = make_run(tmp_path / "run", student("Zero"), student("001"))
    assert "Filled in 2 of 6" in export(run, CANVAS)
    assert "Filled in 1 of 2" in export(make_run(tmp_path / "other", student("marked")), MOODLE)


def test_the_wrong_sheet_writes_nothing(run):
    with pytest.raises(WordvecError, match="No grade could be filled in"):
        export(run, f"Student,ID,Section,{A} (9)\nOther Course,77,B,\n")
    with pytest.raises(WordvecError, match="Canvas gradebook export or a Moodle"):
        export(run, "student\nmarked\n")
    assert not (run.path / "upload").exists()


@settings(derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.text(st.sampled_from('=+-@;,"\t\r\n A1(')))
def test_no_cell_starts_a_formula(tmp_path, text):
    write_table(tmp_path / "t.csv", [[text, "next"]])
    with (tmp_path / "t.csv").open(newline="") as file:
        [(cell, following)] = csv.reader(file)
    assert (cell.replace("'", ""), following) == (text, "next")
    assert cell.strip()[:1] not in tuple("=+-@") or not cell.strip()[1:].strip("1,")
