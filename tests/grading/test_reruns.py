"""Running again, being interrupted, and being refused: nothing is lost."""

import errno
import os
import re
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest
from nbgrader.api import Gradebook

from support.classroom import contents_of
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.course.samples import write_samples
from wordvec_autograder.frontends.commands import grade_class
from wordvec_autograder.frontends.updating import Machines
from wordvec_autograder.gradebook import blobs
from wordvec_autograder.gradebook.facts import Result
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.run_folder import gradebook_url, locked
from wordvec_autograder.grading import pools, processes
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.outcome import Outcome

MODULE = "a1_counts.py"
STUDENTS = ("partial-work", "reference", "untouched-stubs")


@pytest.fixture(scope="module")
def first_run(launcher, course, tmp_path_factory):
    root = tmp_path_factory.mktemp("first")
    write_samples(course, "a1", root / "samples")
    for student in STUDENTS:
        shutil.copytree(root / "samples" / student, root / "work" / student)
    grade_class(course, "a1", root / "work", root / "out", machines=Machines(workers=1))
    return root


@pytest.fixture
def root(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "again")


@pytest.fixture
def rerun(root, course, monkeypatch):
    """Runs again, with the first run's outcomes in place of grader processes."""
    known = {c.module: c.outcome for c in contents_of(root / "out", course).values()}
    failure = Outcome("grader-failed", "It broke.")
    monkeypatch.setattr(pools, "grade_module", lambda _, module, __: known.get(module, failure))
    return lambda course=course, name="a1", out="out": grade_class(
        course, name, root / "work", root / out
    )


def scores(out):
    with Gradebook(gradebook_url(out)) as book:
        return {entry.student.id: entry.score for entry in book.assignment_submissions("a1")}


def private_course(course, root):
    return replace(course, solutions=shutil.copytree(course.solutions, root / "solutions"))


def test_only_changed_content_is_graded_again(root, rerun):
    for path in (root / "work").rglob("*.py"):
        path.touch()
    assert rerun().graded_now == 0
    shutil.copy2(root / "work/reference" / MODULE, root / "work/partial-work")
    assert rerun().graded_now == 0  # as that module has a result
    assert scores(root / "out")["partial-work"] == scores(root / "out")["reference"]


def test_a_changed_reference_grades_everyone_again_and_a_reworded_notebook_nobody(
    root, rerun, course
):
    course = private_course(course, root)
    notebook = course.source_notebook("a1")
    notebook.write_bytes(notebook.read_bytes().replace(b'"# ', b'"# Reworded ', 1))
    assert rerun(course).graded_now == 0
    assert b"Reworded" in (root / "out/autograded/reference/a1/a1.ipynb").read_bytes()
    course.reference("a1").write_bytes(course.reference("a1").read_bytes() + b"# Changed.\n")
    assert rerun(course).graded_now == len(STUDENTS)


def test_manual_marks_survive_and_only_a_changed_answer_is_flagged(root, rerun):
    def written(book):
        notebook = book.find_submission_notebook("a1", "a1", "partial-work")
        grade = next(g for g in notebook.grades if g.name.startswith("written"))
        return grade, book.find_comment(grade.name, "a1", "a1", "partial-work")

    def marks():
        with Gradebook(url) as book:
            grade, comment = written(book)
            return grade.manual_score, comment.manual_comment, grade.needs_manual_grade

    url, folder = gradebook_url(root / "out"), root / "work/partial-work"
    with Gradebook(url) as book:
        grade, comment = written(book)
        grade.manual_score, grade.needs_manual_grade, comment.manual_comment = 1.5, False, "Good."
        book.db.commit()
    shutil.copy(root / "work/reference" / MODULE, folder)
    assert rerun().graded_now == 0 and marks() == (1.5, "Good.", False)
    notebook = folder / "a1.ipynb"
    notebook.write_bytes(notebook.read_bytes().replace(b"A sample answer", b"A better answer"))
    assert rerun().graded_now == 0 and marks() == (1.5, "Good.", True)


def test_a_later_batch_takes_no_grade_away(root, rerun):
    before = scores(root / "out")
    shutil.rmtree(root / "work/reference")
    rerun()
    assert scores(root / "out") == before


def test_a_failure_of_the_grader_is_no_zero_and_is_tried_again(root, rerun):
    (root / "work/reference" / MODULE).write_text("def one_hot(): return 'unknown to the stand-in'")
    assert rerun().grades.by_id["reference"].status == "grader-failed"
    assert re.search(r"^reference,,", (root / "out/grades.csv").read_text("utf-8-sig"), re.M)
    assert rerun().graded_now == 1


def test_a_lost_gradebook_is_rebuilt_from_the_records(root, rerun):
    before = scores(root / "out")
    (root / "out/gradebook.db").unlink()
    assert rerun().graded_now == 0 and scores(root / "out") == before


def test_a_full_disk_is_named_and_leaves_no_half_entry(root, rerun, monkeypatch):
    def no_room(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = scores(root / "out")
    shutil.copy(root / "work/reference" / MODULE, root / "work/partial-work")
    (root / "work/partial-work/answers.txt").write_text("New.")
    with monkeypatch.context() as patch:
        patch.setattr(blobs, "atomic_write", no_room)
        with pytest.raises(WordvecError, match="is full"):
            rerun()
    assert scores(root / "out") == before
    rerun()
    assert scores(root / "out")["partial-work"] == before["reference"]


def test_runs_that_could_lose_something_are_refused(root, rerun, course):
    with locked(root / "out"), pytest.raises(WordvecError, match="Another run"):
        rerun()
    with pytest.raises(WordvecError, match="another secret seed"):
        rerun(Course(course.solutions, root / "new-seed"))
    with pytest.raises(WordvecError, match="inside the submissions"):
        rerun(out="work/out")
    with pytest.raises(WordvecError, match="not a grading run"):
        rerun(out="samples")
    with pytest.raises(WordvecError, match="grades of a1"):
        rerun(name="a2")
    with pytest.raises(WordvecError, match="no assignment 'a9'"):
        rerun(name="a9")


def test_a_reference_that_fails_its_checks_grades_nobody(launcher, course, tmp_path):
    course = private_course(course, tmp_path)
    course.reference("a1").write_text("")
    with pytest.raises(WordvecError, match="reference"):
        Grader(course, "a1")


def test_a_worker_with_other_checks_is_refused():
    job = processes.Job("a1", 1, "another digest", trust=False)
    try:
        with pytest.raises(WordvecError, match="other checks"):
            processes.grade_module(job, b"")
    finally:
        processes.close_processes(job)


def copies(root, count):
    """Replace the class by distinct copies of it. Returns the score that each should get."""
    before, expected = scores(root / "out"), {}
    for number in range(count):
        original, student = STUDENTS[number % len(STUDENTS)], f"copy-{number:02}"
        folder = shutil.copytree(root / "work" / original, root / "copies" / student)
        (folder / MODULE).write_bytes((folder / MODULE).read_bytes() + b"# %d\n" % number)
        expected[student] = before[original]
    return expected


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def results_in(out):
    if not (out / "record.db").exists():
        return 0
    with closing(sqlite3.connect(out / "record.db", timeout=60)) as database:
        return database.execute(
            "select count(*) from facts where body ->> 'type' = 'Result'"
        ).fetchone()[0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_leaves_nothing_behind_and_the_next_one_finishes(root, start_command, course):
    expected, out, scratch = copies(root, 9), root / "killed", root / "scratch"
    scratch.mkdir()
    arguments = ("run", "a1", root / "copies", "--out", out, "--workers", 1)
    with start_command(*arguments, env={"TMPDIR": str(scratch)}) as run:
        wait_until(lambda: results_in(out) >= 2 or run.poll() is not None)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    wait_until(lambda: all(map(has_ended, family)))
    assert family and not list(scratch.iterdir())
    tally = grade_class(course, "a1", root / "copies", out, machines=Machines(workers=1))
    assert 0 < tally.graded_now < len(expected) and scores(out) == expected


def test_a_cluster_gives_the_same_scores_though_a_worker_is_killed(root, start_command):
    distributed = pytest.importorskip("distributed")
    expected, out = copies(root, 12), root / "cluster"
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": root / "dask"}
    with (
        distributed.LocalCluster(2, threads_per_worker=1, **options) as cluster,
        start_command(
            "run", "a1", root / "copies", "--out", out, "--scheduler", cluster.scheduler_address
        ) as run,
    ):
        wait_until(lambda: results_in(out) >= 3 or run.poll() is not None)
        busy = next(w for w in cluster.scheduler.workers.values() if w.processing)
        psutil.Process(cluster.workers[busy.name].pid).kill()
        output = run.communicate(timeout=600)[0]
    assert run.returncode == 0, output
    assert scores(out) == expected


def test_where_nothing_can_be_confined_a_run_needs_trust(root, course, monkeypatch):
    (root / "no-seccomp").mkdir()
    (root / "no-seccomp/pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.setenv("PYTHONPATH", str(root / "no-seccomp"), prepend=os.pathsep)
    arguments = (course, "a1", root / "work", root / "trusted")
    with pytest.raises(WordvecError, match=r"find libseccomp.*--trust-submissions"):
        grade_class(*arguments, machines=Machines(workers=1))
    assert not Record(root / "trusted").facts.of(Result)
    grade_class(*arguments, machines=Machines(workers=1, trust=True))
    assert scores(root / "trusted") == scores(root / "out")


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(pools, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with (
            pytest.raises(WordvecError, match=f"No Dask scheduler answers at {address}"),
            pools.cluster_pool(processes.Job("a1", 1, "", trust=False), address),
        ):
            pass
