"""A second download into the same run. No code is run: every module earns full marks."""

import itertools

import pytest

from support.classroom import (
    MODULE,
    NOTEBOOK,
    A,
    lay_out,
    mark,
    notebook,
    outcome,
    pack,
    questions,
    read_csv,
    solution,
    zipped,
)
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.grading import pools
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports import publish, standings
from wordvec_autograder.reports.export import Choices, export
from wordvec_autograder.run.command import Options, grade_class
from wordvec_autograder.run_folder import RunFolder

ROSTER = "Student,ID,SIS Login ID,Section\nSent Twice,11,twice,A\nSent Later,12,later,A\n"


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Grades a download of these files, and returns the run's submissions by id.

    Given a day, it is a zip made on that day; else a folder.
    """
    monkeypatch.setattr(pools, "grade_module", lambda *_: outcome())
    numbers = itertools.count()

    def run(files, roster=None, day=None):
        download = tmp_path / f"download-{next(numbers)}"
        if day:
            download.write_bytes(zipped(files, (2027, 1, day, 0, 0, 0)))
        else:
            lay_out(download, files)
        sheet = roster and lay_out(tmp_path, {"roster.csv": roster}) / "roster.csv"
        run.tally = grade_class(Course.find(), A, download, tmp_path / "out", Options(sheet))
        records = RunFolder.open(tmp_path / "out").records()
        return {record.submission.student: record.submission for record in records}

    return run


def test_work_that_could_not_be_graded_does_not_become_missing(grade):
    grade({f"senttwice_11_1_{NOTEBOOK}": notebook("Mine.")}, ROSTER)
    work = grade({f"sentlater_12_2_{A}.zip": pack()}, ROSTER)["senttwice_11"]
    assert (work.problem, set(work.answers.values())) == ("no-module", {"Mine."})


def test_resending_one_half_keeps_the_other(grade):
    grade({f"one/{A}.zip": pack("first"), f"two/{A}.zip": pack("first")})
    halves = {f"one/{MODULE}": solution("second"), f"two/{NOTEBOOK}": notebook("Second.")}
    found = grade(halves)
    assert [(work.module, *set(work.answers.values())) for work in found.values()] == [
        (solution("second"), "Answer first"),
        (solution("first"), "Second."),
    ]
    assert all(len(w.notes) == 1 and "earlier submission" in w.notes[0] for w in found.values())
    assert grade(halves) == found


@pytest.mark.parametrize(
    ("name", "roster"),
    [(f"twice/{MODULE}", ROSTER), (f"twice/{MODULE}", None), (f"newname_11_2_{MODULE}", None)],
)
def test_a_student_who_comes_back_under_another_name_keeps_their_marks(
    grade, tmp_path, name, roster
):
    grade({f"senttwice_11_1_{A}.zip": pack("first")}, ROSTER)
    mark(RunFolder.open(tmp_path / "out").db_url, "senttwice_11", dict.fromkeys(questions(), 1))
    found = grade({name: solution("second")}, roster)
    assert list(found) == ["sentlater_12", "senttwice_11"]
    work = found["senttwice_11"]
    assert work.module == solution("second") and "twice" in work.aliases
    row = read_csv(tmp_path / "out/grades.csv", "student")["senttwice_11"]
    assert float(row["manual_points"]) == len(questions())


def test_the_old_download_does_not_undo_work_that_came_by_email(grade):
    download = {f"senttwice_11_1_{A}.zip": pack("first")}
    grade(download, ROSTER)
    grade({f"twice/{A}.zip": pack("emailed")})
    assert grade(download, ROSTER)["senttwice_11"].module == solution("emailed")
    assert grade({f"senttwice_11_2_{A}.zip": pack(3)})["senttwice_11"].module == solution(3)
    assert grade(download)["senttwice_11"].module == solution(3)


CANVAS, MOODLE = "senttwice_11_{}_a1.zip", "Sent Twice_11_assignsubmission_file/a1.zip"


@pytest.mark.parametrize("order", [(3, 1, 2), (1, 3, 2)], ids=str)
@pytest.mark.parametrize(("name", "dated"), [(CANVAS, False), (MOODLE, True)])
def test_the_latest_work_counts_in_whatever_order_the_zips_are_run(grade, order, name, dated):
    for day in order:
        found = grade({name.format(day + 8): pack(day)}, day=day if dated else 1)
    [work] = found.values()
    assert (work.module, set(work.answers.values())) == (solution(3), {"Answer 3"})


def test_an_older_zip_is_named_and_unsettles_no_mark(grade, tmp_path):
    grade({MOODLE: pack("second")}, day=2)
    run = RunFolder.open(tmp_path / "out")
    mark(run.db_url, "Sent Twice_11", dict.fromkeys(questions(), 1))
    grade({MOODLE: pack("first")}, day=1)
    [standing] = standings(run)
    assert (grade.tally.older, standing.marks.to_recheck) == (["Sent Twice_11"], [])


def test_an_unzipped_download_does_not_bring_back_what_was_replaced(grade):
    for tag in ("first", "second", "first"):
        [work] = grade({MOODLE: pack(tag)}).values()
    assert work.module == solution("second")


@pytest.mark.parametrize(("name", "dated"), [(CANVAS, False), (MOODLE, True), ("one/a.zip", False)])
def test_a_student_can_go_back_to_their_first_version(grade, name, dated):
    for day, tag in enumerate(("first", "second", "first"), 1):
        [work] = grade({name.format(day): pack(tag)}, day=day if dated else None).values()
    assert work.module == solution("first")


def test_an_older_zip_supplies_the_half_that_the_newer_lacks(grade):
    grade({f"senttwice_11_2_{MODULE}": solution("second")})
    [work] = grade({CANVAS.format(1): pack("first")}).values()
    assert (work.module, set(work.answers.values())) == (solution("second"), {"Answer first"})


def test_a_file_can_be_taken_out_of_a_refused_upload(grade):
    good = {CANVAS.format(1): pack()}
    [work] = grade(good | {f"senttwice_11_2_{MODULE}": b"#" * 2_000_000}, day=1).values()
    assert work.problem == "refused"
    assert grade(good, day=1)["senttwice_11"].problem == "refused"
    assert grade(good)["senttwice_11"].module == solution()


def test_older_work_can_be_put_back_and_is_then_marked_again(grade, tmp_path):
    grade({CANVAS.format(2): pack("second")})
    run = RunFolder.open(tmp_path / "out")
    mark(run.db_url, "senttwice_11", dict.fromkeys(questions(), 1))
    (run.path / "records/senttwice_11.json").unlink()
    assert grade({CANVAS.format(1): pack("first")})["senttwice_11"].module == solution("first")
    assert set(next(standings(run)).marks.to_recheck) == set(questions())
    assert "to be marked again" in (run.path / "feedback/senttwice_11.html").read_text()


def test_a_newcomer_with_a_like_name_replaces_nobodys_work(grade):
    roster = "student,email\nfirst,shared@one.example\nshared,shared@two.example\nsharer,\n"
    grade({f"first/{MODULE}": solution(1), f"wei_li/{MODULE}": solution(2)})
    found = grade({f"shared/{MODULE}": solution(3), f"li_wei/{MODULE}": solution(4)}, roster)
    modules = [found[name].module for name in ("first", "wei_li", "shared", "li_wei")]
    assert modules == [solution(n) for n in (1, 2, 3, 4)]


def test_a_failure_of_the_grader_sends_no_answer_back_to_the_marker(grade, tmp_path, monkeypatch):
    grade({f"one/{A}.zip": pack()})
    run = RunFolder.open(tmp_path / "out")
    mark(run.db_url, "one", dict.fromkeys(questions(), 1))
    for result in (Outcome("grader-failed", "It broke."), outcome()):
        monkeypatch.setattr(pools, "grade_module", lambda *_, result=result: result)
        grade({f"one/{MODULE}": solution("second")})
    [standing] = standings(run)
    assert (standing.manual, standing.marks.to_recheck) == (len(questions()), [])


def test_old_work_is_not_exported_with_the_time_of_a_newer_submission(grade, tmp_path):
    grade({f"Sent {n}_{n}_assignsubmission_file/{MODULE}": solution() for n in (1, 2)})
    sheet = (
        "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n"
        "Participant 1,Sent 1,,100.00,2001-01-01 12:00\n"
        "Participant 2,Sent 2,,100.00,2999-01-01 12:00\n"
        "Participant 3,Sent 3,,100.00,2999-01-01 12:00\n"
    )
    settings = f'timezone = "UTC"\n[{A}]\ndue = 2001-01-02\nsubmitted = "sheet.csv"'
    lay_out(tmp_path, {"sheet.csv": sheet, "d.toml": settings})
    run = RunFolder.open(tmp_path / "out")
    publish(run.path, tmp_path / "d.toml")
    result = export(run, tmp_path / "sheet.csv", Choices(missing_as_zero=True))
    assert result.filled == 1 and "after the last run" in result.describe()


def test_a_run_that_was_stopped_cannot_be_exported(grade, tmp_path, monkeypatch):
    def stop(*_):
        raise WordvecError("Stopped.")

    with monkeypatch.context() as patch, pytest.raises(WordvecError, match="Stopped"):
        patch.setattr(pools, "grade_module", stop)
        grade({f"one/{MODULE}": solution()})
    with pytest.raises(WordvecError, match="did not finish"):
        publish(tmp_path / "out")
    assert list(grade({f"one/{MODULE}": solution()})) == ["one"]
