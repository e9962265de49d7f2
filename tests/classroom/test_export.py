"""grades.csv, and the files that go back to Canvas and Moodle."""

import ast
import csv
import io
import shutil
import zipfile

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from support.classroom import (
    FULL,
    make_run,
    mark,
    outcome,
    publish,
    read_csv,
    scoring,
    student,
)
from support.sheets import (
    canvas_file,
    canvas_id,
    canvas_sheet,
    moodle_file,
    moodle_id,
    moodle_sheet,
)
from support.uploads import (
    MODULE,
    NOTEBOOK,
    A,
    notebook,
    questions,
    solution,
)
from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec_autograder.frontends.cli import app
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.run_folder import RunFolder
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
        return {"lms_ids": {"canvas": f"{n}", "moodle": f"{n}"}, "attachment": 50 + n}

    run = make_run(
        tmp_path_factory.mktemp("run"),
        student("marked", answer="Because.", **ids(1)),
        student("zero", result=outcome(failing=TASKS), **ids(2)),
        student("failed", "grader-failed", **ids(3)),
        student("nothing", "missing"),
        student("unmarked", answer="Because.", **ids(5)),
    )
    mark(run.db_url, "marked", dict.fromkeys(questions(), 0.5), "Good start.")
    return run


@pytest.fixture
def run(template, tmp_path):
    copy = shutil.copytree(template.path, tmp_path / "run")
    return RunFolder(copy, Record(copy))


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
    assert list(rows["zero"])[: len(fixed) + len(TASKS) + 1] == [*fixed, *TASKS, "hold"]
    assert {name: (row["score"], row["status"], row["total"]) for name, row in rows.items()} == {
        "marked": (f"{AUTOMATIC:g}", "graded", f"{marked:g}"),
        "zero": ("0", "graded", "0"),
        "failed": ("", "grader-failed", ""),
        "nothing": ("0", "missing", "0"),
        "unmarked": (f"{AUTOMATIC:g}", "graded", f"{AUTOMATIC:g}"),
    }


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
    assert canvas_grades(run) == {1: f"{marked:g}", 2: "0"}
    for words in ("Filled in 2 of 6", "The grader failed", "Unmarked, Is", "Nothing, Sent"):
        assert words in said


def test_only_the_grade_column_goes_back_to_canvas(run, marked):
    export(run, "\ufeff" + CANVAS)
    assert (run.path / f"upload/{A}-canvas-grades.csv").read_text().splitlines() == [
        f"Student,ID,SIS User ID,SIS Login ID,Section,{COLUMN}",
        ",,,,,Manual Posting",
        "    Points Possible,,,,,100.00",
        f'"Marked, Zoë",1,001,marked,A,{marked:g}',
        '"Zero, Scored",2,002,zero,A,0',
    ]


def test_separate_name_columns_go_back_as_one(term):
    term.run({canvas_file(11, 1): scoring(10)})
    term.export("\ufeffLastName,FirstName,ID,Section,a1 (9)\nEarly,Sends,11,A,\n")
    written = (term.out / f"upload/{A}-canvas-grades.csv").read_text().splitlines()
    assert written == ["Student,ID,Section,a1 (9)", '"Early, Sends",11,A,10']


@pytest.mark.parametrize("name", [f"{A}.zip", MODULE, NOTEBOOK])
def test_canvas_feedback_opens_under_the_name_of_the_students_own_file(term, name):
    sent = {f"{A}.zip": scoring(10, "So."), MODULE: solution(), NOTEBOOK: notebook()}
    term.run({canvas_file(11, 1): sent[f"{A}.zip"], canvas_file(11, 2, name): sent[name]})
    term.mark(canvas_id(11), comment="Good start.")
    term.export(canvas_sheet([11]))
    with zipfile.ZipFile(term.out / f"upload/{A}-canvas-feedback.zip") as archive:
        returned = archive.read(canvas_file(11, 2, name))
    if name == MODULE:
        assert not ast.parse(returned).body
    elif name == NOTEBOOK:
        nbformat.validate(nbformat.reads(returned.decode(), 4))
    else:
        returned = zipfile.ZipFile(io.BytesIO(returned)).read("feedback.html")
    assert b"Good start." in returned


@pytest.mark.parametrize(
    ("name", "sheet"), [(canvas_file, canvas_sheet), (moodle_file, moodle_sheet)]
)
def test_a_cell_is_written_only_if_it_is_empty_or_holds_what_was_last_sent(term, name, sheet):
    def send(day):
        term.run(
            {
                (name(n, 100 * day + n) if name is canvas_file else name(n)): scoring(10 * day)
                for n in (11, 12)
            },
            day=day,
        )

    send(1)
    assert term.export(sheet()) == {11: 10, 12: 10}
    send(2)
    typed = sheet(grades={11: "10.00", 12: "55.00"})
    for _ in range(2):
        assert term.export(typed) == {11: 20} and "55.00 in the sheet, 20 here" in term.said
    with pytest.raises(WordvecError, match="other than the last one sent"):
        term.export(sheet(grades={11: "21.00", 12: "56.00"}))
    assert not list(term.out.glob("upload/*"))
    assert term.export(sheet(grades={11: "20.00", 12: "55.00"}), "--overwrite", "mails") == {
        11: 20,
        12: 20,
    }
    term.export(sheet())
    assert "download it again" in term.said


@pytest.mark.parametrize("maximum", ["50", "50.00", "50.000", '"50,00000"'])
def test_moodle_is_sent_no_grade_above_its_maximum(term, maximum):
    term.run(
        {moodle_file(n): scoring(int(FULL) if n == 11 else 10, "So.") for n in (11, 12)}, day=1
    )
    term.mark(moodle_id(11), 10)
    term.mark(moodle_id(12), 0)
    assert term.export(moodle_sheet(maximum=maximum)) == {11: 50, 12: 5}
    assert "Given the maximum" in term.said


def test_zeros_are_given_on_request_but_never_for_a_failure_or_over_an_excuse(run):
    export(run, CANVAS, "--missing-as-zero", "--unmarked-as-zero")
    grades = canvas_grades(run)
    assert [grades.get(n) for n in (3, 4, 5, 6)] == [None, "0", f"{AUTOMATIC:g}", None]


def test_an_unmatched_submission_is_reported_and_its_possible_owner_gets_no_zero(run):
    said = export(
        run, CANVAS.replace('Scored",2,002,zero', 'Scored",22,022,z'), "--missing-as-zero"
    )
    assert "`withdraw` takes it out): 1\n  zero" in said
    assert list(canvas_grades(run)) == [1]


def test_a_submission_can_be_given_its_row(tmp_path):
    run = make_run(tmp_path / "run", student("misspelt"))
    export(run, CANVAS, "--match", "misspelt=zero", "--missing-as-zero")
    assert [canvas_grades(run)[n] for n in (2, 4)] == [f"{AUTOMATIC:g}", "0"]
    for slip, words in (("misspelt=nobody", "No one student"), ("nobody=zero", "No work")):
        with pytest.raises(WordvecError, match=words):
            export(run, CANVAS, "--match", slip)


def test_of_two_submissions_for_one_row_neither_is_taken_unasked(tmp_path):
    first = student("first_2", result=outcome(failing=TASKS), lms_ids={"canvas": "2"})
    run = make_run(tmp_path / "run", first, student("zero"), student("marked"))
    said = export(run, CANVAS, "--missing-as-zero")
    assert 2 not in canvas_grades(run) and "Unclear which attempt" in said
    export(run, CANVAS, "--match", "zero=2")
    assert canvas_grades(run)[2] == f"{AUTOMATIC:g}"


def test_an_excuse_stands_even_if_work_came_in(run):
    export(run, CANVAS.replace("zero,A,,", "zero,A,,EX"))
    assert 2 not in canvas_grades(run)


def test_a_mark_for_an_answer_that_has_changed_is_not_exported(run, marked):
    make_run(run.path, student("marked", answer="A better answer."))
    assert "Changed since it was marked" in export(run, CANVAS, "--unmarked-as-zero")
    assert 1 not in canvas_grades(run)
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
    [row] = rows.values()
    assert list(row.values())[4] == f"{marked / 5:g}" and len(row) == 9  # with no feedback comments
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


def test_a_student_who_has_left_keeps_nobody_from_a_zero(term):
    term.run({canvas_file(n, n): scoring(10) for n in (11, 12)}, canvas_sheet((11, 12, 13)))
    assert term.export(canvas_sheet((11, 13)), "--missing-as-zero") == {11: 10, 13: 0}


def test_an_export_that_was_not_imported_does_not_disown_the_one_that_was(term):
    for points, sheet in ((10, {}), (20, {}), (30, {11: "10.00"})):
        term.run({canvas_file(11, points): scoring(points)})
        assert term.export(canvas_sheet([11], sheet)) == {11: points}
