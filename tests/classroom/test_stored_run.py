"""A run that version 0.1.0 wrote, in format 1, still opens whole. Never make the sample again.

It holds submissions made by `sample-class`, a Canvas sheet, a deadlines file, and the run of
those on the tests' seed, with marks and comments. The path to the deadlines was made relative.
"""

import json
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from support.classroom import A, read_csv
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.review.marker_view import MarkerView
from wordvec_autograder.grading import pools
from wordvec_autograder.reports import paper_of, publish, standings
from wordvec_autograder.reports.export import Choices, export
from wordvec_autograder.run.command import Options, grade_class
from wordvec_autograder.run_folder import RunFolder
from wordvec_autograder.submissions.answers import answer_id

UPLOAD = f"upload/{A}-canvas-grades.csv"
COMMENT = "Say why it holds."
ANSWER = "A sample answer"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The stored run. `stored/` is a copy to compare it with."""
    with tarfile.open(Path(__file__).with_name("run-format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    shutil.copytree("run", "stored")
    for output in ("grades.csv", "report.html", UPLOAD, "feedback/two-days-late.html"):
        Path("run", output).unlink()
    return RunFolder.open(Path("run"))


def rerun(course):
    options = Options(roster=Path("canvas.csv"), workers=1)
    return grade_class(course, A, Path("submissions"), Path("run"), options)


def marking(run):
    return {s.submission.student: (s.submission.answers, s.marks) for s in standings(run)}


def markers_page(run, student):
    notebook = run.graded_notebook(student)
    resources = {"assignment_id": A, "metadata": {"path": str(notebook.parent)}}
    view = MarkerView(source_directory=str(run.path / "source"))
    shown, _ = view.preprocess(nbformat.read(notebook, 4), resources)
    return "\n".join(cell.source for cell in shown.cells)


def assert_whole(run):
    publish(run.path)
    export(run, Path("canvas.csv"), Choices())
    for table in ("grades.csv", UPLOAD):
        assert (run.path / table).read_bytes() == Path("stored", table).read_bytes()
    late = read_csv(run.path / "grades.csv", "student")["two-days-late"]
    assert (late["manual_points"], late["late_penalty"], late["total"]) == ("11.5", "20", "79.5")
    assert marking(run) == marking(RunFolder.open(Path("stored")))
    assert paper_of(run) == paper_of(RunFolder.open(Path("stored")))

    feedback = (run.path / "feedback/two-days-late.html").read_text()
    assert COMMENT in feedback and ANSWER in feedback and "<svg" in feedback
    report = (run.path / "report.html").read_text()
    assert "20 points off" in report and all(name in report for name in run.students())
    page = markers_page(run, "two-days-late")
    assert ANSWER in page and "one_hot" in page and "Model answer" in page
    with Gradebook(run.db_url) as gradebook:
        assert gradebook.find_submission(A, "two-days-late").score == 99.5


@pytest.fixture
def changed_course(run, tmp_path, monkeypatch):
    """Makes a course whose first written question and answer have been edited. No code is run."""
    outcomes = {record.submission.module: record.outcome for record in run.records()}
    monkeypatch.setattr(pools, "grade_module", lambda _, module, __: outcomes[module])

    def make(change):
        course = Course.find()
        course = replace(course, solutions=shutil.copytree(course.solutions, tmp_path / "new"))
        notebook = json.loads(run.notebook("source").read_bytes())
        at = next(i for i, cell in enumerate(notebook["cells"]) if answer_id(cell))
        change(*notebook["cells"][at - 1 : at + 1])
        course.source_notebook(A).write_text(json.dumps(notebook))
        return course

    return make


def test_its_grades_marks_and_pages_are_all_there(run):
    assert_whole(run)


def test_grading_it_again_with_todays_checks_changes_nothing(run):
    tally = rerun(Course.find())
    assert tally.graded_now == 4
    assert [r.submission.notes for r in run.records()] == [
        r.submission.notes for r in RunFolder.open(Path("stored")).records()
    ]
    assert_whole(run)


def reword(question, answer):
    question["source"] = "Another question altogether."
    answer["source"] = "### BEGIN SOLUTION\nAnother rubric altogether.\n### END SOLUTION"


def test_it_keeps_a_question_that_has_been_reworded_since(run, changed_course):
    course = changed_course(reword)
    for _ in range(2):
        [notice] = rerun(course).notices
        assert notice.startswith("Reworded")
        assert "altogether" not in markers_page(run, "reference")
    assert_whole(run)


def test_the_marker_is_told_of_an_answer_to_another_wording(run, changed_course):
    course = changed_course(reword)
    run.notebook("source").unlink()
    assert rerun(course).notices == []
    page = markers_page(run, "reference")
    assert "Another rubric" in page and "question 1 is worded differently" in page
    assert marking(run) == marking(RunFolder.open(Path("stored")))


def test_a_mark_out_of_other_points_is_to_be_looked_at_again(run, changed_course):
    def dearer(question, answer):
        question["source"] = "".join(question["source"]).replace("(4 points)", "(9 points)")
        answer["metadata"]["nbgrader"]["points"] = 9

    assert rerun(changed_course(dearer)).notices == []
    name, points = next(iter(paper_of(run).questions.items()))
    assert (points, marking(run)["reference"][1].to_recheck) == (9, [name])
