"""Work that comes in more than once, in any order and by any route."""

import itertools
import os
import zipfile
from datetime import datetime

import pytest

from support.classroom import FULL, TASKS, contents_of, scoring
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
    lay_out,
    notebook,
    questions,
    solution,
    stubs,
    zipped,
)
from wordvec.errors import WordvecError
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.grading import pools
from wordvec_autograder.grading.outcome import Outcome

EARLY, MOODLER, WRITTEN = canvas_id(11), moodle_id(11), len(questions())


def add(cells):
    cells.append({"cell_type": "markdown", "metadata": {}, "source": "All my answers."})


def answers_of(term, student):
    return set(contents_of(term.out)[student].answers.values())


@pytest.mark.parametrize("order", [(3, 1, 2), (1, 3, 2), (2, 1, 3)], ids=str)
@pytest.mark.parametrize("evidence", ["attachment", "zip", "unzipped", "pack", "timestamp"])
def test_the_latest_work_counts_in_whatever_order_it_is_run(term, order, evidence):
    for day in order:
        work = scoring(10 * day, saved=(2027, 1, day if evidence == "pack" else 1, 0, 0, 0))
        files = {canvas_file(11, day) if evidence == "attachment" else moodle_file(11): work}
        if evidence == "timestamp":
            files = {"one/a1.zip": work, "one/timestamp.txt": f"2027-01-0{day} 12:00"}
        source = term.download(files, day if evidence == "zip" else None)
        if evidence == "unzipped":
            os.utime(source / moodle_file(11), (datetime(2026, 1, day).timestamp(),) * 2)
        term.run(source)
    assert list(term.totals.values()) == [30]


@pytest.mark.parametrize("order", [(10, 20), (20, 10)], ids=str)
def test_two_moodle_folders_with_no_dates_are_held_until_one_is_chosen(term, order):
    sources = [term.download({moodle_file(11): scoring(points)}) for points in order]
    said = [term.run(source) for source in sources][-1]
    assert term.totals == {MOODLER: "unclear-attempt"} and "wordvec-grade choose" in said
    decision = term.command("choose", MOODLER, term.uploads(MOODLER)[order.index(20)])
    for source in sources:
        term.run(source)
    assert term.totals == {MOODLER: 20}
    term.command("undo", decision.split("`undo` ")[1].split()[0])
    assert term.totals == {MOODLER: "unclear-attempt"}


def test_a_worksheet_with_a_new_time_shows_which_folder_is_the_later(term):
    for day, points in ((1, 20), (2, 10)):
        sheet = moodle_sheet([11], times={11: f"2026-12-0{day} 12:00"})
        term.run({moodle_file(11): scoring(points)}, sheet)
    assert term.totals == {MOODLER: 10}


def test_an_older_zip_is_named_and_unsettles_no_mark(term):
    term.run({moodle_file(11): scoring(20, "Second.")}, day=2)
    term.mark(MOODLER)
    assert f"only older work of theirs: {MOODLER}" in term.run(
        {moodle_file(11): scoring(10, "First.")}, day=1
    )
    assert term.totals == {MOODLER: 20 + WRITTEN}


@pytest.mark.parametrize("route", ["canvas", "moodle", "folders", "one folder"])
def test_a_student_can_go_back_to_their_first_version_and_its_marks(term, route):
    for day, points in enumerate((10, 20, 10), 1):
        name = {"canvas": canvas_file(11, day), "moodle": moodle_file(11)}.get(route, "one/a1.zip")
        files = {name: scoring(points, f"Worth {points}.")}
        files = lay_out(term.top / "work", files) if route == "one folder" else files
        term.run(files, day=day if route == "moodle" else None)
        if day < 3:
            term.mark(*term.rows, day)
    assert list(term.totals.values()) == [10 + WRITTEN]


def test_resending_one_half_keeps_the_other(term):
    term.run({"one/a1.zip": scoring(10, "First."), "two/a1.zip": scoring(10, "First.")})
    term.run({f"one/{MODULE}": solution("scores 20"), f"two/{NOTEBOOK}": notebook("Second.")})
    assert term.totals == {"one": 20, "two": 10}
    assert (answers_of(term, "one"), answers_of(term, "two")) == ({"First."}, {"Second."})
    assert all("earlier" in term.feedback(name) for name in term.rows)


def test_an_older_zip_supplies_the_half_that_the_newer_lacks(term):
    term.run({canvas_file(11, 2, MODULE): solution("scores 20")})
    term.run({canvas_file(11, 1): scoring(10, "First.")})
    assert (term.totals, answers_of(term, EARLY)) == ({EARLY: 20}, {"First."})


@pytest.mark.parametrize("order", [(1, 2), (2, 1)], ids=str)
@pytest.mark.parametrize(
    "module",
    [stubs(), stubs().replace("\n", "\r\n") + "# Me\n", ""],
    ids=["as-is", "resaved", "empty"],
)
def test_later_stubs_replace_no_finished_work(term, module, order):
    blank = zipped({MODULE: module, NOTEBOOK: notebook("YOUR ANSWER HERE")})
    for n in order:
        term.run({canvas_file(11, n): blank if n == 2 else scoring(40, "Mine.")})
    assert (term.totals, answers_of(term, EARLY)) == ({EARLY: 40}, {"Mine."})


def another_assignments_pack():
    course = Course.find()
    written = course.source_notebook("a3").read_bytes()
    return zipped({module_file("a3"): course.reference("a3").read_bytes(), "a3.ipynb": written})


def test_another_assignments_download_is_refused_and_changes_nothing(term):
    term.run({canvas_file(n, n): scoring(40, "Mine.") for n in (11, 12)})
    term.mark(EARLY)
    before = term.totals
    with pytest.raises(WordvecError, match="holds work for a3"):
        term.run({canvas_file(n, 100 + n, "a3.zip"): another_assignments_pack() for n in (11, 12)})
    assert (term.totals, answers_of(term, EARLY)) == (before, {"Mine."})


def test_one_student_who_sends_another_assignment_keeps_what_they_had(term):
    term.run({canvas_file(11, 1): scoring(40, "Mine.")})
    term.run(
        {canvas_file(11, 2, "a3.zip"): another_assignments_pack(), canvas_file(12, 3): scoring(5)}
    )
    assert (term.totals[EARLY], answers_of(term, EARLY)) == (40, {"Mine."})
    assert "are for a3" in term.feedback(EARLY)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a1.rar", b"Rar!\x1a\x07\x00"), ("a1.zip", scoring(50)[:300]), (MODULE, b"#" * 2_000_000)],
    ids=["rar", "cut", "too-big"],
)
def test_a_later_upload_that_cannot_be_read_holds_the_grade_until_it_is_withdrawn(
    term, name, content
):
    term.run({canvas_file(11, 1): scoring(40)})
    later = term.download({canvas_file(11, 2, name): content})
    assert name in term.run(later) and term.totals == {EARLY: "unclear-attempt"}
    term.command("withdraw", EARLY, term.uploads(EARLY)[1])
    term.run(later)
    assert term.totals == {EARLY: 40}


def test_the_module_of_an_ambiguous_upload_can_be_chosen_or_left_alone_in_it(term):
    files = {
        f"{s}/{name}.py": solution(f"scores {n}")
        for s in ("one", "two")
        for name, n in (("x", 10), ("y", 20))
    }
    term.run(files)
    assert set(term.totals.values()) == {"ambiguous"}
    with pytest.raises(WordvecError, match=r"x\.py, y\.py"):
        term.command("choose", "one", *term.uploads("one"))
    term.command("choose", "one", *term.uploads("one"), "--file", "y.py")
    term.run({"two/x.py": files["two/x.py"]})
    assert term.totals == {"one": 20, "two": 10}


def test_a_choice_of_older_work_does_not_speak_for_work_that_comes_after_it(term):
    for n in (1, 2):
        term.run({canvas_file(11, n): scoring(10 * n)})
    term.command("choose", EARLY, term.uploads(EARLY)[0])
    term.run({canvas_file(11, 2): scoring(20)})
    assert term.totals == {EARLY: 10}
    term.run({canvas_file(11, 3): scoring(30)})
    assert term.totals == {EARLY: "unclear-attempt"}


@pytest.mark.parametrize("name", [f"early/{MODULE}", f"newname_11_2_{MODULE}"])
def test_a_student_who_comes_back_under_another_name_keeps_their_id_and_marks(term, name):
    term.run({canvas_file(11, 1): scoring(10, "Mine.")}, canvas_sheet([11]))
    term.mark(EARLY)
    term.run({name: solution("scores 20")})
    assert term.totals == {EARLY: 20 + WRITTEN}


def test_the_old_download_does_not_undo_work_that_came_by_email(term):
    download = {canvas_file(11, 1): scoring(10)}
    for files, total in ((download, 10), ({"early/a1.zip": scoring(20)}, 20), (download, 20)):
        term.run(files, canvas_sheet([11]))
        assert term.totals == {EARLY: total}
    for files in ({canvas_file(11, 2): scoring(30)}, download):
        term.run(files)
        assert term.totals == {EARLY: 30}


def test_the_first_download_does_not_replace_emailed_work_unasked(term):
    term.run({"early/a1.zip": scoring(20)}, canvas_sheet([11]))
    term.run({canvas_file(11, 1): scoring(10)})
    assert term.totals == {"early": "unclear-attempt"}


def test_a_whole_run_can_be_undone_and_redone(term):
    term.run({"one/a1.zip": scoring(10)})
    term.run({"one/a1.zip": scoring(20), "stranger/a1.zip": scoring(20)})
    last = term.command("history").splitlines()[-1].split()[0]
    undoing = term.command("undo", last).split("`undo` ")[1].split()[0]
    assert term.totals == {"one": 10} and not (term.out / "feedback/stranger.html").exists()
    term.command("undo", undoing)
    assert term.totals == {"one": 20, "stranger": 20}


def test_only_the_mark_of_a_changed_answer_is_held_and_resolving_it_clears_that(term):
    first, *others = questions()

    def one_changed(cells):
        next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == first)[
            "source"
        ] = "New."

    term.run({"one/a1.zip": scoring(10, "Mine.")})
    term.mark("one")
    term.run({f"one/{NOTEBOOK}": notebook("Mine.", one_changed)})
    assert term.totals == {"one": "changed-since-marked"}
    assert list(contents_of(term.out)["one"].grade.scores) == others
    term.mark("one", {first: 1})
    assert term.totals == {"one": 10 + WRITTEN}


def test_an_overruled_task_is_looked_at_again_when_the_code_changes(term):
    term.run({"one/a1.zip": scoring(1)})
    term.mark("one", {list(TASKS)[-1]: 2})
    assert term.totals == {"one": 3}
    term.run({"one/a1.zip": scoring(2)})
    assert term.totals == {"one": "changed-since-marked"}


def test_a_failure_of_the_grader_sends_no_answer_back_to_the_marker(term, monkeypatch):
    term.run({"one/a1.zip": scoring(10, "Mine.")})
    term.mark("one")
    with monkeypatch.context() as patch:
        patch.setattr(pools, "grade_module", lambda *_: Outcome("grader-failed", "It broke."))
        assert "It broke." in term.run({f"one/{MODULE}": solution()})
        assert term.totals == {"one": "grader-failed"}
    assert term.totals == {"one": FULL + WRITTEN}


@pytest.mark.parametrize("elsewhere", ["answers.pdf", "photo.png", "notebook"])
def test_answers_outside_the_answer_cells_are_held_and_shown(term, elsewhere):

    files = {"one/a1.zip": scoring(10), f"one/{elsewhere}": b"%PDF-1.4 All my answers."}
    if elsewhere == "notebook":
        files = {f"one/{MODULE}": solution("scores 10"), f"one/{NOTEBOOK}": notebook("", add)}
    term.run(files)
    assert term.totals == {"one": "unplaced-answers"} and elsewhere in term.feedback("one")
    term.mark("one")
    assert term.totals == {"one": 10 + WRITTEN}


def test_history_shows_each_upload_mark_and_step_to_the_total(term):
    for n, answer in zip(itertools.count(1), ("First.", "Second."), strict=False):
        term.run({canvas_file(11, n): scoring(10 * n, answer)}, canvas_sheet([11]))
        term.mark(EARLY, n, f"On {answer}")
    term.export(canvas_sheet([11]))
    said = term.command("history", "early")
    expected = (
        ": not used",
        ": counts",
        "“On First.”",
        "for other work",
        f"Exported {20 + 2 * WRITTEN}",
    )
    assert [text for text in expected if text not in said] == []
    assert said.split()[-4:] == [str(20 + 2 * WRITTEN), "Total,", "of", "100"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("history", "nobody"), "No one student"),
        (("choose", "one", "999"), "Theirs are"),
        (("match", "nobody", "one"), "No work is from"),
        (("undo", "1"), "not a decision"),
    ],
)
def test_a_decision_that_names_nothing_is_refused(term, command, words):
    term.run({f"one/{A}.zip": scoring(10)})
    with pytest.raises(WordvecError, match=words):
        term.command(*command)


def last_run(term):
    return term.command("history").splitlines()[-1].split()[0]


def test_choosing_a_file_keeps_later_answers(term):
    two = zipped({"x.py": solution("scores 10"), "y.py": solution("scores 20")})
    term.run({canvas_file(11, 1): two})
    said = term.run({canvas_file(11, 2): zipped({MODULE: stubs(), NOTEBOOK: notebook("Mine.")})})
    first = term.uploads(canvas_id(11))[0]
    assert f"{first} --file NAME" in said
    term.command("choose", canvas_id(11), first, "--file", "y.py")
    assert (term.rows[canvas_id(11)]["total"], term.rows[canvas_id(11)]["hold"]) == (
        "20",
        "unmarked",
    )


@pytest.mark.parametrize("how", ["loose", "unreadable"])
def test_unplaced_answers_survive_a_resent_module(term, how):
    nb = notebook("", add) if how == "loose" else notebook("Mine.")[:2000]
    term.run({canvas_file(11, 1): zipped({MODULE: solution("scores 10"), NOTEBOOK: nb})})
    assert term.totals == {canvas_id(11): "unplaced-answers"}
    term.run({canvas_file(11, 2, MODULE): solution("scores 20")})
    assert term.totals == {canvas_id(11): "unplaced-answers"}


@pytest.mark.parametrize("how", ["withdraw", "choose"])
def test_a_second_unreadable_upload_is_held_again(term, how):
    term.run({canvas_file(11, 1): scoring(10)})
    term.run({canvas_file(11, 2): scoring(20)[:300]})
    term.command(how, canvas_id(11), term.uploads(canvas_id(11))[how == "withdraw"])
    term.run({canvas_file(11, 3, "final.rar"): b"Rar!\x1a\x07\x00 other work"})
    assert term.totals == {canvas_id(11): "unclear-attempt"}


def test_marks_stay_with_the_answer_when_the_module_run_is_undone(term):
    term.run({canvas_file(11, 1): scoring(10, "Mine.")}, canvas_sheet([11]))
    term.run({f"early/{MODULE}": solution("scores 20")})
    run = last_run(term)
    term.mark(canvas_id(11))
    term.command("undo", run)
    assert term.totals == {canvas_id(11): 10 + len(questions())}


def test_withdrawal_survives_undoing_the_first_download(term):
    term.run({moodle_file(11): scoring(10)}, day=1)
    first = last_run(term)
    term.run({moodle_file(11): scoring(10), moodle_file(12): scoring(5)}, day=2)
    term.command("withdraw", moodle_id(11), term.uploads(moodle_id(11))[0])
    term.command("undo", first)
    assert term.totals == {moodle_id(12): 5}


def test_unmarked_as_zero_leaves_unplaced_answers_held(term):
    term.run(
        {
            canvas_file(11, 1): scoring(10),
            canvas_file(11, 2, "answers.pdf"): b"%PDF-1.4 x",
            canvas_file(12, 3): scoring(5),
        }
    )
    assert term.totals[canvas_id(11)] == "unplaced-answers"
    assert term.export(canvas_sheet(), "--unmarked-as-zero") == {12: 5}


def test_a_loose_pdf_that_is_named_for_a_student_is_theirs(term):
    term.run({canvas_file(11, 1): scoring(10)}, canvas_sheet())
    said = term.run({"mails.zip": scoring(5), "early.pdf": b"%PDF-1.4 answers"})
    assert term.totals[canvas_id(11)] == "unplaced-answers" or "early.pdf" in said


def test_a_copy_of_the_email_folder_does_not_bring_back_replaced_work(term):
    steps = (
        {canvas_file(11, 1): 10},
        {"early/a1.zip": 20},
        {canvas_file(11, 2): 30},
        {"early/a1.zip": 20},
    )
    for files in steps:
        term.run({name: scoring(points) for name, points in files.items()}, canvas_sheet([11]))
    assert term.totals == {EARLY: "unclear-attempt"}


def test_a_fix_beside_the_unchanged_module_is_not_passed_over(term):
    old = {moodle_file(11, MODULE): solution("scores 10")}
    term.run(old, day=1)
    term.run(old | {moodle_file(11, "fixed.py"): solution("scores 20")}, day=2)
    assert term.totals == {MOODLER: "ambiguous"}
    term.command("choose", MOODLER, term.uploads(MOODLER)[1], "--file", "fixed.py")
    assert term.totals == {MOODLER: 20}


def test_moodles_dates_order_the_files_in_one_upload(term):
    entries = {
        zipfile.ZipInfo(moodle_file(11, name), (2027, 1, day, 0, 0, 0)): solution(f"scores {day}")
        for day, name in ((1, MODULE), (2, "fixed.py"))
    }
    term.run(term.file("class.zip", zipped(entries)))
    assert term.totals == {MOODLER: 2}


def test_the_marker_sees_a_second_notebook_beside_the_one_with_the_released_name(term):
    term.run({f"one/{NOTEBOOK}": notebook("Old."), "one/a1_final.ipynb": notebook("New.")})
    assert all("Old." in text and "New." in text for text in answers_of(term, "one"))


@pytest.mark.parametrize("name", ["written_answers.py", MODULE])
def test_answers_in_python_comments_are_held_and_shown(term, name):
    comments = b"# Written 1: scaling every count changes no ratio, and so no PPMI.\n"
    term.run({f"one/{MODULE}": solution(), f"one/{name}": solution() * (name == MODULE) + comments})
    assert term.totals == {"one": "unplaced-answers"} and "changes no ratio" in term.feedback("one")


@pytest.mark.parametrize("resent", [MODULE, "helpers-1.py"])
def test_a_module_or_the_file_that_it_imports_can_be_resent_alone(term, resent):
    module = solution() + b"import helpers\n"
    term.run({canvas_file(11, 1, MODULE): module, canvas_file(11, 2, "helpers.py"): b"x = 1\n"})
    term.run({canvas_file(11, 3, resent): module + b"y = 2\n" if resent == MODULE else b"x = 2\n"})
    found = contents_of(term.out)[EARLY]
    assert term.totals == {EARLY: FULL} and (b"y = 2" in found.module) == (resent == MODULE)
    assert found.helpers == {"helpers.py": b"x = 1\n" if resent == MODULE else b"x = 2\n"}


def test_a_choice_stands_when_only_answers_follow_and_yields_when_it_only_settled_a_doubt(term):
    term.run({canvas_file(n, n): scoring(10) for n in (11, 12)})
    term.run({canvas_file(11, 21): scoring(5), canvas_file(12, 22, "a1.rar"): b"Rar!\x1a\x07\x00"})
    for name in term.rows:
        term.command("choose", name, term.uploads(name)[0])
    said = term.run({canvas_file(11, 31, NOTEBOOK): notebook(), canvas_file(12, 32): scoring(5)})
    assert term.totals == {EARLY: 10, canvas_id(12): 5} and "in this run: 2" in said
