"""An instructor edits their clone after marking has begun, and runs on the same download again."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from support.classroom import FULL, Term
from support.review import Tab
from support.sheets import moodle_file, moodle_id
from support.uploads import MODULE, NOTEBOOK, A, notebook, pack, questions, stubs, zipped
from wordvec_autograder.submissions.answers import answer_id

SOLVED, OVERRULED = moodle_id(11), moodle_id(12)
FIRST, SECOND, THIRD = questions()
TASK = "singular_value_share"


class Clone:
    def __init__(self, top, repo):
        self.path, self.term = top / "clone", Term(top)
        for part in ("src", "autograder/src", "solutions"):
            shutil.copytree(repo / part, self.path / part)
        self.source = self.path / "solutions/notebooks" / A / NOTEBOOK
        self.original = self.source.read_bytes()

    def edit_notebook(self, name, change):
        """`change` gets the cells, and the place of the one with this grade id."""
        book = nbformat.read(self.source, 4)
        ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in book.cells]
        change(book.cells, ids.index(name))
        nbformat.write(book, self.source)

    def edit_tasks(self, code):
        with (self.path / f"src/wordvec/checks/{A}/__init__.py").open("a") as file:
            file.write(f"\n{code}\n")

    def run(self):
        """Each student's total and holds. What was printed is in `said`."""
        both = os.pathsep.join(str(self.path / part) for part in ("src", "autograder/src"))
        command = [
            sys.executable,
            "-m",
            "wordvec_autograder",
            "run",
            A,
            "download-1",
            "--out",
            "out",
        ]
        done = subprocess.run(
            command,
            cwd=self.term.top,
            env=os.environ | {"PYTHONPATH": both},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.said = done.stdout
        rows = self.term.rows
        return [(float(rows[s]["total"] or "nan"), rows[s]["hold"]) for s in (SOLVED, OVERRULED)]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """One has full automatic marks and 2 + 3 + 4. The other has 1 + 0 + 0, and 3 for a task."""

    def one_answer(cells):
        next(filter(answer_id, cells))["source"] = "Only this one."

    term = Term(tmp_path_factory.mktemp("marked"))
    partial = zipped({MODULE: stubs(), NOTEBOOK: notebook("YOUR ANSWER HERE", one_answer)})
    term.run({moodle_file(11): pack("solved"), moodle_file(12): partial})
    first = Tab(term.out, "first", FIRST)
    first.mark(SOLVED, ticks=[0, 1])
    first.mark(OVERRULED, ticks=[0], typed=-0.5, extra_credit=0.5)
    Tab(term.out, "first", SECOND).mark(SOLVED, typed=3)
    Tab(term.out, "first", THIRD).mark(SOLVED, typed=4)
    Tab(term.out, "first", TASK).mark(OVERRULED, typed=3)
    return term


@pytest.fixture
def clone(marked, tmp_path, repo):
    shutil.copytree(marked.top, tmp_path, dirs_exist_ok=True)
    return Clone(tmp_path, repo)


def worth(points):
    def change(cells, at):
        cells[at].metadata.nbgrader.points = points
        cells[at - 1].source = cells[at - 1].source.replace("(4 points)", f"({points} points)")

    return change


def drop(before):
    def change(cells, at):
        del cells[at - before : at + 1]

    return change


def test_marks_keep_their_share_of_a_reweighed_question_and_task(clone):
    clone.edit_notebook(FIRST, worth(10))
    clone.edit_notebook(SECOND, worth(0))
    clone.edit_tasks(f"ASSIGNMENT.tasks[{TASK!r}].points = 6")
    assert clone.run() == [(FULL + 2 + 5 + 4, ""), (1.25 + 0.5 + 4.5, "")]
    assert f"{FIRST} is now out of 10, not 4" in clone.said


def test_a_dropped_question_and_task_change_no_other_mark_and_can_come_back(clone):
    clone.edit_notebook(FIRST, drop(before=1))
    clone.edit_notebook(TASK, drop(before=0))
    clone.edit_tasks(f"DROPPED = ASSIGNMENT.tasks.pop({TASK!r})")
    assert clone.run() == [(FULL - 4 + 7, ""), (0, "")]
    clone.source.write_bytes(clone.original)
    clone.edit_tasks(f"ASSIGNMENT.tasks[{TASK!r}] = DROPPED")
    assert clone.run() == [(FULL + 9, ""), (4, "")]


def test_an_added_question_needs_a_mark_and_changes_no_other(clone):
    def add(cells, at):
        metadata = {"nbgrader": cells[at].metadata.nbgrader | {"grade_id": "written_style"}}
        cells.append(nbformat.v4.new_markdown_cell("### Style (4 points)"))
        cells.append(nbformat.v4.new_markdown_cell(cells[at].source, metadata=metadata))

    clone.edit_notebook(FIRST, add)
    assert clone.run() == [(FULL + 9, "unmarked"), (4, "unmarked")]
