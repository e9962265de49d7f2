"""A run folder that is damaged, moved or out of date gives the right grade, or holds it."""

import errno
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace

import pytest

import wordvec
from support.classroom import FULL, TASKS, Term, scoring
from support.sheets import canvas_file, canvas_id, canvas_sheet
from support.uploads import MODULE, A, questions, solution, zipped
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.grading import pools
from wordvec_autograder.grading.versions import checks_digest

EARLY, MAILS, WRITTEN = canvas_id(11), canvas_id(12), len(questions())
RIGHT = {11: 10 + WRITTEN + 2, 12: 20 + 2 * WRITTEN}


@pytest.fixture
def marked(term):
    term.source = term.download(
        {canvas_file(11, 1): scoring(10, "One."), canvas_file(12, 2): scoring(20, "Two.")}
    )
    term.run(term.source, canvas_sheet())
    term.mark(EARLY, dict.fromkeys(questions(), 1) | {list(TASKS)[-1]: 2})
    term.mark(MAILS, 2, "A comment.")
    assert term.export(canvas_sheet()) == RIGHT
    return term


@pytest.mark.parametrize("damage", ["deleted", "emptied", "halved", "flipped"])
def test_no_one_file_can_change_a_grade(marked, damage):
    whole = shutil.copytree(marked.out, marked.top / "whole")
    names = [file.relative_to(whole) for file in whole.rglob("[!.]*") if file.is_file()]
    held = []
    for name in names:
        shutil.rmtree(marked.out)
        file = shutil.copytree(whole, marked.out) / name
        data = file.read_bytes()
        flipped = data.replace(b"10", b"99").replace(b"2.0", b"4.0")
        file.write_bytes({"halved": data[: len(data) // 2], "flipped": flipped}.get(damage, b""))
        if damage == "deleted":
            file.unlink()
        if damage == "flipped" and name.name == "gradebook.db":  # which is how marks are entered
            continue
        sent = marked.export(canvas_sheet())
        assert sent.items() <= RIGHT.items(), name
        if sent != RIGHT:
            held.append(name.parts[0])
            assert "stored copy of the work is damaged" in marked.said
            marked.run(marked.source)
            assert marked.export(canvas_sheet()) == RIGHT
        assert "A comment." in marked.feedback(MAILS)
    assert set(held) == {"blobs"}


def test_every_view_can_be_deleted_at_once(marked):
    before = marked.feedback(MAILS), marked.rows
    for view in marked.out.iterdir():
        if view.name not in ("record.db", "blobs"):
            shutil.rmtree(view) if view.is_dir() else view.unlink()
    assert marked.export(canvas_sheet()) == RIGHT
    assert (marked.feedback(MAILS), marked.rows) == before


@pytest.mark.parametrize("name", ["gradebook.db", "record.db"])
def test_an_older_copy_of_a_database_brings_back_no_old_mark(marked, name):
    older = (marked.out / name).read_bytes()
    marked.mark(MAILS, 3)
    assert marked.totals[MAILS] == 20 + 3 * WRITTEN
    (marked.out / name).write_bytes(older)
    assert marked.totals[MAILS] == 20 + 3 * WRITTEN


def test_marks_from_a_second_copy_of_the_gradebook_are_added_and_a_difference_is_held(marked):
    copy = (marked.out / "gradebook.db").read_bytes()
    marked.mark(MAILS, 3)
    marked.command("export")
    (marked.out / "gradebook.db").write_bytes(copy)
    marked.mark(EARLY, 0)
    marked.mark(MAILS, 1)
    assert marked.totals == {EARLY: 12, MAILS: "marks-differ"}
    marked.mark(MAILS, 1)
    assert marked.totals[MAILS] == 20 + WRITTEN


def test_a_record_with_no_whole_copy_gives_no_grade(marked):
    for name in ("record.db", "backup/record.db"):
        (marked.out / name).write_bytes((marked.out / name).read_bytes()[:5000])
    for command in (lambda: marked.command("export"), lambda: marked.run(marked.source)):
        with pytest.raises(WordvecError, match="missing or damaged"):
            command()


def test_the_record_refuses_changes_and_a_later_format(marked):
    with closing(sqlite3.connect(marked.out / "record.db")) as database:
        for change in ("DELETE FROM facts", "UPDATE facts SET body = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append only"):
                database.execute(change)
        database.executescript("PRAGMA user_version = 3")
    with pytest.raises(WordvecError, match="later version"):
        marked.command("export")


@pytest.mark.parametrize("out", ["term #2?/a%31", "[x] {y}/*", "第一次/it's"])
def test_a_run_folder_can_have_any_name_and_be_moved(term, out):
    odd = Term(term.top, out)
    odd.run({"one/a1.zip": scoring(10, "So.")})
    odd.mark("one")
    assert {path.name for path in term.top.iterdir()} == {"download-1", out.split("/")[0]}
    shutil.move(odd.out, term.out)
    assert term.totals == {"one": 10 + WRITTEN}


def test_a_full_temporary_folder_refuses_nobody_and_removes_nothing(marked, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    large = zipped({MODULE: solution(), "data.bin": bytes(range(256)) * 400_000})
    source = marked.download({canvas_file(11, 3): zipped({"inner.zip": large, "more.zip": large})})
    with monkeypatch.context() as patch:
        patch.setattr("wordvec_autograder.submissions.spool.IN_MEMORY", 1)
        patch.setattr(tempfile, "TemporaryFile", full)
        with pytest.raises(WordvecError, match=r"is full|no room|space"):
            marked.run(source)
    assert set(marked.totals.values()) == {"unfinished-run"}
    marked.run(source)
    assert marked.rows[EARLY]["score"] == f"{FULL:g}" and marked.totals[MAILS] == RIGHT[12]


@pytest.fixture
def changed_checks(marked, monkeypatch):
    course = Course.find()
    course = replace(course, solutions=shutil.copytree(course.solutions, marked.top / "changed"))
    course.reference(A).write_bytes(solution("changed"))
    monkeypatch.setattr(Course, "find", lambda: course)
    grade = pools.grade_module
    monkeypatch.setattr(pools, "grade_module", lambda job, *_: grade(job, b"# scores 30", {}))
    return course


def test_export_grades_again_after_a_check_has_changed(marked, changed_checks):
    assert marked.export(canvas_sheet()) == {11: 32 + WRITTEN, 12: 30 + 2 * WRITTEN}
    assert "Graded 2 with today's checks" in marked.said


def test_where_it_cannot_grade_again_it_holds(marked, changed_checks, monkeypatch):
    monkeypatch.setattr(
        Course, "find", lambda: replace(changed_checks, seed_file=marked.top / "no")
    )
    with pytest.raises(WordvecError, match=r"(?s)Not yet graded.*wordvec-grade regrade.*seed"):
        marked.export(canvas_sheet())
    assert not (marked.top / "no").exists()


def test_a_change_to_one_assignments_checks_regrades_no_other(tmp_path, monkeypatch):
    copy = shutil.copytree(wordvec.__path__[0], tmp_path / "wordvec")
    monkeypatch.setattr(wordvec, "__path__", [str(copy)])

    def versions():
        return {name: checks_digest(Course.find(), name) for name in Course.find().assignments()}

    before = versions()
    with (copy / "checks/a3/points.py").open("a") as file:
        file.write("# Changed.\n")
    assert [name for name, version in versions().items() if version != before[name]] == ["a3"]


def test_a_second_markers_gradebook_brings_their_marks(term):
    term.run({"one/a1.zip": scoring(10, "Mine.")})
    shutil.copytree(term.out, term.top / "copy")
    second = Term(term.top, "copy")
    second.mark("one")
    second.command("export")  # what `review` does on Ctrl-C; each save does the same take_marks
    term.command("export")
    shutil.copy(second.out / "gradebook.db", term.out / "gradebook.db")
    assert term.totals == {"one": 10 + len(questions())}
