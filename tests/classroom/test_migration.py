"""Run folders that earlier releases wrote open whole. Never make the samples again.

`run-format-1` is from 0.1.0: submissions made by `sample-class`, a Canvas sheet and a deadlines
file, with marks and comments. `term-0.2.0` has two Moodle zips, emailed work, a mark on a replaced
answer, an overruled task and an export. Both are on the tests' seed, and the path to the deadlines
was made relative. `term-0.4.0` is in format 2. It has two Moodle zips, a mark on a replaced answer,
an overruled task, an export, and a mark that is only in nbgrader's gradebook.
"""

import json
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from support.classroom import TASKS, Term, contents_of, read_csv, scoring
from support.kills import killed_at_each_step
from support.review import Tab
from support.sheets import moodle_file, moodle_id, moodle_sheet
from support.uploads import MODULE, A
from wordvec_autograder.course import Course
from wordvec_autograder.frontends import commands
from wordvec_autograder.frontends.updating import Machines
from wordvec_autograder.gradebook.run_folder import gradebook_url
from wordvec_autograder.grading import pools
from wordvec_autograder.submissions.answers import answer_id

COMMENT, ANSWER = "Say why it holds.", "A sample answer"
RESENT, EMAILED, OVERRULED, ABSENT = map(moodle_id, (11, 12, 13, 14))
TOTALS = {RESENT: "changed-since-marked", EMAILED: 94, OVERRULED: 46.5, ABSENT: 0}


def unpacked(name, folder, monkeypatch):
    """A term on the stored run. `stored/` is a copy to compare it with."""
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz")) as archive:
        archive.extractall(folder)
    monkeypatch.chdir(folder)
    shutil.copytree("run", "stored")
    return Term(folder, "run")


@pytest.fixture
def first(tmp_path, monkeypatch):
    return unpacked("run-format-1", tmp_path, monkeypatch)


@pytest.fixture
def second(tmp_path, monkeypatch):
    return unpacked("term-0.2.0", tmp_path, monkeypatch)


def files(folder):
    found = (file for file in folder.rglob("[!.]*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in found}


def markers_page(term, student):
    tab = Tab(term.out, "onlooker")
    shown = tab.work(student)
    return " ".join(
        [tab.question["wording"], tab.question["model"], shown["answer"], shown["code"][0]["html"]]
    )


def assert_whole(term):
    sent = term.export(Path("canvas.csv").read_bytes())
    before = read_csv(Path(f"stored/upload/{A}-canvas-grades.csv"), "ID").items()
    assert sent == {int(n): float(cell) for n, row in before if n and (cell := [*row.values()][-1])}
    stored, rows = read_csv(Path("stored/grades.csv"), "student"), term.rows
    assert rows.keys() == stored.keys()
    assert all(row.items() <= rows[name].items() for name, row in stored.items())
    feedback = term.feedback("two-days-late")
    assert COMMENT in feedback and ANSWER in feedback and "<svg" in feedback
    assert "20 points off" in (term.out / "report.html").read_text()
    page = markers_page(term, "two-days-late")
    assert ANSWER in page and "one_hot" in page and "Rubric" in page
    with Gradebook(gradebook_url(term.out)) as gradebook:
        assert gradebook.find_submission(A, "two-days-late").score == 99.5


def test_its_grades_marks_and_pages_are_all_there_and_the_old_files_are_kept(first, monkeypatch):
    monkeypatch.setenv("WORDVEC_SEED_FILE", str(first.top / "a machine without the seed"))
    assert_whole(first)
    assert files(first.out / "backup/format-1") == files(Path("stored"))
    (first.out / "gradebook.db").unlink()
    assert_whole(first)


def test_grading_it_again_with_todays_checks_changes_nothing(first):
    assert "in this run: 4" in first.run(Path("submissions"), Path("canvas.csv").read_bytes())
    assert_whole(first)


def test_a_term_keeps_its_marks_holds_and_order_of_work(second):
    assert second.totals == TOTALS
    assert "On the email." in second.feedback(EMAILED)
    for source in ("first.zip", "second.zip", "email", "first.zip"):
        second.run(Path(source))
        assert second.totals == TOTALS
    assert "On the first try." in second.command("history", RESENT)
    second.mark(RESENT)
    assert second.totals == TOTALS | {RESENT: 81}


def test_what_it_had_sent_to_the_lms_can_be_replaced(second):
    second.command("export")
    second.mark(EMAILED, 1)
    sheet = (
        Path("sheet.csv").read_text().replace("mails@example.org,-,", "mails@example.org,-,94.00")
    )
    assert second.export(sheet)[12] == 91


@pytest.mark.parametrize(("day", "total"), [(4, "unclear-time"), (6, 26)], ids=["stale", "fresh"])
def test_a_resubmission_at_the_first_run_after_it_needs_a_new_time(second, term, day, total):
    second.file("sheet.csv", moodle_sheet((13,), times={13: f"2026-12-0{day} 16:30"}))
    second.run({moodle_file(13): scoring(37)}, day=1)
    second.mark(OVERRULED, {list(TASKS)[-1]: None})
    assert second.totals[OVERRULED] == total


def test_a_folder_of_format_2_opens_whole_and_can_be_marked_by_rubric(tmp_path, monkeypatch):
    term = unpacked("term-0.4.0", tmp_path, monkeypatch)
    totals = {RESENT: "changed-since-marked", EMAILED: 97.5, OVERRULED: 5.5, ABSENT: 0}
    assert term.totals == totals
    assert COMMENT in term.command("history", RESENT)
    tab = Tab(term.out, "first-marker")
    assert tab.work(RESENT)["changes"]["html"].endswith("again</ins>")
    tab.mark(EMAILED, ticks=[0, 1], overrule=True)
    assert term.totals == totals | {EMAILED: 96}


def test_a_migration_that_is_killed_at_any_step_loses_nothing(second):
    def start_again():
        shutil.rmtree("run")
        shutil.copytree("stored", "run")

    for _ in killed_at_each_step(lambda: second.command("history"), start_again, every=2):
        assert second.totals == TOTALS
        assert files(second.out / "backup/format-1") == files(Path("stored"))


@pytest.mark.parametrize(
    "name",
    [
        f"records/{OVERRULED}.json",
        f"autograded/{OVERRULED}/{A}/{MODULE}",
        "gradebook.db",
        f"source/{A}/{A}.ipynb",
    ],
)
def test_a_file_that_was_cut_before_the_migration_gives_no_wrong_total(second, name):
    (second.out / name).write_bytes((second.out / name).read_bytes()[:200])
    second.command("regrade")
    rows = second.rows
    wrong = [s for s, row in rows.items() if not row["hold"] and float(row["total"]) != TOTALS[s]]
    assert wrong == [] and rows.keys() == TOTALS.keys()
    assert name.startswith("source") or rows[OVERRULED]["hold"]


@pytest.fixture
def changed_course(first, tmp_path, monkeypatch):
    """Makes a course whose first written question and answer have been edited. No code is run."""
    outcomes = {found.module: found.outcome for found in contents_of(first.out).values()}
    monkeypatch.setattr(pools, "grade_module", lambda _, module, __: outcomes[module])

    def make(change):
        course = Course.find()
        course = replace(course, solutions=shutil.copytree(course.solutions, tmp_path / "new"))
        notebook = json.loads(Path(f"stored/source/{A}/{A}.ipynb").read_bytes())
        at = next(i for i, cell in enumerate(notebook["cells"]) if answer_id(cell))
        change(notebook["cells"], at)
        course.source_notebook(A).write_text(json.dumps(notebook))
        return course

    return make


def regrade(term, course, new_questions=False):
    with commands.opened(term.out, course) as update:
        return commands.regrade(update, Machines(), new_questions)


def test_it_keeps_a_question_that_has_been_reworded_until_told_otherwise(first, changed_course):
    def reword(cells, at):
        cells[at - 1]["source"] = "Another question altogether."
        cells[at]["source"] = "### BEGIN SOLUTION\nAnother rubric altogether.\n### END SOLUTION"

    course = changed_course(reword)
    assert any(notice.startswith("Reworded") for notice in regrade(first, course).notices)
    assert "altogether" not in markers_page(first, "reference")
    regrade(first, course, new_questions=True)
    assert "Another rubric" in markers_page(first, "reference")


def test_a_mark_keeps_its_share_of_a_question_that_is_reweighed(first, changed_course):
    def dearer(cells, at):
        cells[at]["metadata"]["nbgrader"]["points"] = 10

    before = contents_of(first.out)["reference"].grade
    name, points = next(iter(before.spec.questions.items()))
    after = regrade(first, changed_course(dearer)).grades.by_id["reference"]
    assert after.scores[name] == before.scores[name] * 10 / points > 0


def test_a_question_can_be_dropped_and_put_back_with_its_marks(first, changed_course):
    def drop(cells, at):
        del cells[at - 1 : at + 1]

    before = first.totals["reference"]
    assert regrade(first, changed_course(drop)).grades.by_id["reference"].total < before
    assert first.totals["reference"] == before
