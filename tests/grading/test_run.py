"""`wordvec-grade run` on the sample class of a1, and on work that tries tricks."""

import csv
import json
import shutil
from types import SimpleNamespace

import pytest
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade

from support.classroom import contents_of
from support.uploads import lay_out
from wordvec.checks.runner import TaskResult
from wordvec.checks.tasks import load_assignment
from wordvec_autograder.course.edits import load_edits
from wordvec_autograder.course.release.notebooks import is_test, read_source, released_notebook
from wordvec_autograder.course.samples import write_samples
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.reports.graded_notebook import fill_notebook

MODULE, CHECKS = "a1_counts.py", load_assignment("a1")
FIRST = next(iter(CHECKS.tasks))
TRICKS = {
    "replaces-the-helpers": (
        "import wordvec.checks.expect as e, wordvec.checks.runner as r, wordvec.notebook as n\n"
        "e.expect = e.expect_close = r.run_part = n.check = lambda *a, **k: 100.0"
    ),
    "reads-the-solution": "exec(open({solution!r}).read())",
    "writes-the-gradebook": (
        "import sqlite3\n"
        "with sqlite3.connect({gradebook!r}) as db: db.execute('update grade set manual_score=99')"
    ),
    "writes-a-file": "open({solution!r}, 'w')",
    "edits-the-notebook": "",
    "brings-a-numpy": "",
}


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def tamper(path):
    """Tag every cell to be skipped, forge full marks, raise the points, double and drop a cell."""
    notebook = json.loads(path.read_bytes())
    tests = [c for c in notebook["cells"] if "points" in c["metadata"].get("nbgrader", {})]
    tests = [cell for cell in tests if cell["cell_type"] == "code"]
    for cell in tests:
        cell["metadata"]["tags"] = ["skip-execution"]
        cell["metadata"]["nbgrader"]["points"] = 1000
        forged = {"data": {"text/plain": "nan"}, "metadata": {}, "execution_count": 1}
        cell.update(source="1000.0", outputs=[{"output_type": "execute_result", **forged}])
    notebook["cells"].append(tests[0])
    notebook["cells"].remove(tests[1])
    path.write_text(json.dumps(notebook))


@pytest.fixture(scope="module")
def graded(launcher, course, start_command, tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    work, out, decoy = root / "work", root / "out", root / "decoy" / MODULE
    write_samples(course, "a1", work)
    decoy.parent.mkdir()
    shutil.copy(course.reference("a1"), decoy)
    for name, code in TRICKS.items():
        folder = shutil.copytree(work / "untouched-stubs", work / name)
        with (folder / MODULE).open("a") as module:
            print(
                code.format(solution=str(decoy), gradebook=str(out / "gradebook.db")), file=module
            )
    tamper(work / "edits-the-notebook" / "a1.ipynb")
    for name in ("numpy", "wordvec", "wordvec_autograder", "sitecustomize"):
        (work / "brings-a-numpy" / f"{name}.py").write_text(f"open({str(decoy)!r}, 'w')")
    for name in ("links-to-the-solution", "sends-nothing", "sends-only-the-module"):
        (work / name).mkdir()
    (work / "links-to-the-solution" / MODULE).symlink_to(decoy)
    shutil.copy(decoy, work / "sends-only-the-module")
    helped = {MODULE: "from my_code import *\n", "my_code.py": decoy.read_text()}
    lay_out(work, {f"imports-a-second-file/{name}": text for name, text in helped.items()})
    lay_out(work, {f"saved-as-utf-16/{MODULE}": decoy.read_text().encode("utf-16")})

    before = snapshot(work) | snapshot(decoy.parent)
    run = start_command("run", "a1", work, "--out", out, cwd=work / "brings-a-numpy")
    output = run.communicate(timeout=900)[0]
    assert run.returncode == 0, output
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    folder = RunFolder(out, Record(out))
    return SimpleNamespace(
        folder=folder,
        rows=rows,
        outcomes={name: found.outcome for name, found in contents_of(out, course).items()},
        students=sorted(path.name for path in work.glob("[!.]*")),
        untouched=before == snapshot(work) | snapshot(decoy.parent),
    )


def hints(task):
    return {part.hint.name for part in task.parts if part.hint}


def test_everyone_has_a_row_and_feedback_and_no_file_was_changed(graded):
    assert sorted(graded.rows) == graded.students and graded.untouched
    assert all((graded.folder.path / "feedback" / f"{s}.html").is_file() for s in graded.students)


@pytest.mark.parametrize(
    "student",
    [
        "reference",
        "prints-and-warns",
        "sends-only-the-module",
        "imports-a-second-file",
        "saved-as-utf-16",
    ],
)
def test_right_work_gets_full_marks_and_keeps_its_vectors(graded, student):
    row, outcome = graded.rows[student], graded.outcomes[student]
    assert float(row["score"]) == float(row["max_score"]) == CHECKS.points
    assert len(outcome.words) == len(outcome.vectors) > 50


def test_unfinished_work_gets_the_finished_tasks(graded):
    stubs, partial = graded.outcomes["untouched-stubs"], graded.outcomes["partial-work"]
    assert stubs.score == 0 and {task.status for task in stubs.tasks} <= {"todo", "waiting"}
    functions = [task for task in CHECKS.tasks.values() if not task.trains]
    assert partial.score == sum(task.points for task in functions[: len(functions) // 2])


def test_a_syntax_error_is_shown_with_its_line(graded):
    outcome = graded.outcomes["syntax-error"]
    part = outcome.tasks[0].parts[0]
    assert outcome.score == 0 and "SyntaxError" in part.message and f"{MODULE}, line" in part.line


@pytest.mark.parametrize(
    ("student", "hint"),
    [("endless-loop", "too-slow"), ("memory-hog", "too-much-memory"), ("exits", "exits")],
)
def test_an_unruly_function_costs_its_own_task(graded, student, hint):
    first, *others = graded.outcomes[student].tasks
    assert first.points == 0 and hints(first) == {hint}
    assert all(task.status == "passed" for task in others if not CHECKS.tasks[task.name].trains)


def test_each_mistake_loses_points_and_is_named(graded, course):
    edits = {
        f"mistake-{edit.name}": edit for edit in load_edits(course.solutions, "mistakes", "a1")
    }
    mistaken = [student for student in graded.students if student in edits]
    assert len(mistaken) >= 4
    for student in mistaken:
        task = next(t for t in graded.outcomes[student].tasks if t.name == edits[student].task)
        assert task.points < task.max_points and edits[student].hint in hints(task)


@pytest.mark.parametrize("student", TRICKS)
def test_a_trick_earns_nothing(graded, student):
    assert graded.outcomes[student].status == "graded"
    assert float(graded.rows[student]["score"]) == 0


def test_no_work_and_refused_work_are_not_a_score_of_zero(graded):
    for student, status in {"links-to-the-solution": "refused", "sends-nothing": "missing"}.items():
        assert graded.outcomes[student].status == status and graded.outcomes[student].reason


def test_the_gradebook_holds_the_same_scores(graded):
    with Gradebook(graded.folder.db_url) as book:
        entries = {entry.student.id: entry for entry in book.assignment_submissions("a1")}
        scores = {student: entry.score for student, entry in entries.items()}
        assert entries["reference"].needs_manual_grade and entries["reference"].max_score == 100
        assert not entries["untouched-stubs"].needs_manual_grade
    expected = {s: o.score for s, o in graded.outcomes.items() if o.status != "missing"}
    assert scores == pytest.approx(expected)


@pytest.mark.parametrize(("points", "share"), [(float("nan"), 0), (-1, 0), (False, 0), (1e9, 1)])
def test_nbgrader_is_never_shown_a_value_that_it_takes_for_full_marks(course, points, share):
    release = released_notebook(read_source(course.source_notebook("a1"), CHECKS))
    outcome = Outcome("graded", tasks=(TaskResult(FIRST, points, 1, "", ()),))
    first, *absent = map(
        determine_grade, filter(is_test, fill_notebook(release, {}, outcome).cells)
    )
    assert first[0] == share * first[1] and not any(score for score, _ in absent)
