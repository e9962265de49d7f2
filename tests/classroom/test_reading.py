"""One student's upload, in the forms that students really send."""

import json
import os
import stat
import zipfile
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.uploads import (
    HOME,
    MODULE,
    NOTEBOOK,
    A,
    answers,
    lay_out,
    notebook,
    pack,
    questions,
    read,
    solution,
    stubs,
    zipped,
)
from wordvec.workspace import MODULES, module_file, notebook_file
from wordvec_autograder.course import Course
from wordvec_autograder.submissions import modules, spool, unpacking, uploads
from wordvec_autograder.submissions.answers import answer_id
from wordvec_autograder.submissions.pictures import MAX_ANSWER
from wordvec_autograder.submissions.reading import read_folder, read_work

REPO = Course.find().solutions.parent
STEM = MODULE.removesuffix(".py")


def read_trusted(folder, files):
    """As the instructor's own folder for a student is read."""
    found = uploads.disk_files(lay_out(folder, files))
    return read_work((replace(file, trusted=True) for file in found), A, {})


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_a_pack_needs_no_remark():
    work = read({f"{A}.zip": pack("x")})
    assert (work.module, work.answers, work.notes) == (solution("x"), answers("Answer x"), ())


def test_a_bare_module_is_graded_without_answers():
    work = read({MODULE: solution()})
    assert (work.module, work.answers) == (solution(), {})
    assert "No notebook" in work.notes[0]


def test_a_whole_workspace_with_its_clutter():
    decoy = solution("decoy")
    upload = {
        f"课程/{HOME}": solution("mine"),
        f"课程/assignments/{A}/{NOTEBOOK}": notebook("mine"),
        f"课程/assignments/{A}/.ipynb_checkpoints/{A}-checkpoint.ipynb": notebook("old"),
        f"课程/src/wordvec/exercises/.ipynb_checkpoints/{STEM}-checkpoint.py": decoy,
        f"课程/src/wordvec/exercises/{STEM} (1).py": decoy,
        "课程/src/wordvec/exercises/a2_language_models.py": decoy,
        f"课程/corrections/{MODULE}": decoy,
        f"课程/{A}.zip": pack("packed last week"),
        f"__MACOSX/课程/src/wordvec/exercises/._{MODULE}": b"\0\5\x16\7",
        f"课程/.venv/lib/python3.12/site-packages/wordvec/exercises/{MODULE}": decoy,
        "课程/my-env/pyvenv.cfg": b"",
        link("课程/my-env/bin/python"): b"/usr/bin/python3",
    }
    work = read({"Archive.zip": zipped(upload)})
    assert (work.module, work.answers) == (solution("mine"), answers("mine"))


def test_a_virtual_environment_on_disk_may_hold_links(tmp_path):
    lay_out(tmp_path, {"student/env/pyvenv.cfg": ""})
    (tmp_path / "student/env/python").symlink_to("nowhere")
    assert read_folder(lay_out(tmp_path / "student", {HOME: solution()}), A).module == solution()


@pytest.mark.parametrize(
    "name", ["homework.py", "作业一.py", f"{MODULE}.txt", f"{STEM.upper()}.PY"]
)
def test_renamed_files_are_known_by_their_content(name):
    work = read({name: solution(), "scratch.py": "x = 1", "Untitled3.ipynb": notebook("é")})
    assert (work.module, work.answers) == (solution(), answers("é"))
    assert name in work.notes[0]


def test_work_in_a_copy_beats_the_untouched_stubs():
    assert read({HOME: stubs().replace("\n", "\r\n"), "mine.py": solution()}).module == solution()


@pytest.mark.parametrize(
    ("first", "last"),
    [
        (f"{A}.zip", f"{A} (1).zip"),
        (f"{A}-9.zip", f"{A}-10.zip"),
        (f"{A}.zip", f"{A}_v2.zip"),
        (f"attempt1/{A}.zip", f"attempt2/{A}.zip"),
        (f"2027-01-31/{A}.zip", f"2027-02-01/{A}.zip"),
    ],
)
def test_the_latest_attempt_counts(first, last):
    work = read({first: pack("first"), last: pack("last")})
    assert (work.module, work.answers) == (solution("last"), answers("Answer last"))
    assert last in work.notes[0]


def test_zips_with_unrelated_names_go_by_the_dates_in_them():
    files = {"final.zip": pack("old"), "really.zip": pack("new", date=(2027, 1, 2, 0, 0, 0))}
    assert read(files).module == solution("new")


def test_a_broken_last_attempt_gives_way_to_the_last_whole_one():
    files = {f"{A}-{n}.zip": pack(n) for n in (1, 2)} | {f"{A}-3.zip": pack(3)[:500]}
    work = read(files)
    assert (work.module, work.answers) == (solution(2), answers("Answer 2"))
    assert f"{A}-3.zip is damaged" in work.notes[0]


def test_the_time_is_that_of_the_attempt_that_counts(tmp_path):
    files = {
        f"early/{MODULE}": solution("early"),
        "early/timestamp.txt": "2027-03-01 10:00:00 UTC",
        f"after/{MODULE}": solution("after"),
        "after/timestamp.txt": "2027-03-02 10:00:00+01:00",
    }
    work = read_trusted(tmp_path, files)
    assert (work.module, work.timestamp) == (solution("after"), datetime(2027, 3, 2, 9, tzinfo=UTC))


def test_a_timestamp_is_known_in_capitals(tmp_path):
    work = read_trusted(
        tmp_path, {MODULE: solution(), "timestamp.TXT": "2027-03-01 10:00:00.5 UTC"}
    )
    assert work.timestamp == datetime(2027, 3, 1, 10, 0, 0, 500_000, UTC)


@pytest.mark.parametrize(
    "text",
    ["2027-03-01 10:00 +99:00", "0001-01-01 00:00 +05:00", "soon", "03/04/2027 10:00", "10:00"],
)
def test_a_time_that_cannot_be_or_is_unclear_is_ignored(tmp_path, text):
    work = read_trusted(tmp_path, {MODULE: solution(), "timestamp.txt": text})
    assert work.timestamp is None and "ignored" in work.notes[0]


def test_a_time_inside_an_upload_is_not_believed(tmp_path):
    upload = zipped({MODULE: solution(), "timestamp.txt": "2000-01-01 00:00:00 UTC"})
    assert read_trusted(tmp_path, {"up.zip": upload}).timestamp is None


def test_it_says_when_it_cannot_tell():
    work = read({"final.py": solution(1), "new.py": solution(2), NOTEBOOK: notebook("a")})
    assert work.problem == "ambiguous"
    assert "final.py, new.py" in work.reason
    assert work.answers == answers("a")


def test_identical_copies_are_no_doubt():
    assert read({"final.py": solution(), "new.py": solution()}).module == solution()


def test_nothing_and_the_wrong_thing_are_different():
    assert read({".DS_Store": ""}).problem == "missing"
    wrong = read({"essay.pdf": "%PDF", "a2_language_models.py": solution()})
    assert wrong.problem == "no-module"
    assert "essay.pdf" in wrong.reason


def test_a_cut_off_notebook_gives_up_its_whole_answers():
    whole = notebook("kept")
    work = read({MODULE: solution(), NOTEBOOK: whole[: whole.rindex(b"kept")]})
    assert work.module == solution()
    assert list(work.answers) == list(questions())[:-1]
    assert "damaged" in work.notes[0]


def test_answers_survive_an_editor_that_drops_metadata_and_ids():
    def strip(cells):
        for cell in cells:
            cell["metadata"] = {}
            del cell["id"]

    assert read({NOTEBOOK: notebook("bare", strip)}).answers == answers("bare")


def test_a_copied_answer_cell_and_one_added_below_are_both_read():
    def add(cells):
        at = next(i for i, cell in enumerate(cells) if answer_id(cell))
        below = {"cell_type": "markdown", "metadata": {}, "source": ["three"]}
        cells[at + 1 : at + 1] = [cells[at] | {"source": "two"}, below]

    work = read({NOTEBOOK: notebook("one", add)})
    assert next(iter(work.answers.values())) == "one\n\ntwo\n\nthree"


def test_the_placeholder_is_no_answer_and_a_huge_one_is_cut():
    assert read({NOTEBOOK: notebook("YOUR ANSWER HERE")}).answers == {}
    work = read({NOTEBOOK: notebook("x" * (MAX_ANSWER + 1))})
    assert work.answers == answers("x" * MAX_ANSWER)


@pytest.mark.parametrize(
    "entry", ["../up.py", "a/../../up.py", "/abs.py", "C:\\abs.py", "..\\up.py", link(MODULE)]
)
def test_links_and_escaping_paths_in_a_zip_are_refused(entry):
    work = read({"up.zip": zipped({HOME: solution(), entry: b"x"})})
    assert work.problem == "refused"


@pytest.mark.parametrize("kind", ["file", "folder", "pipe"])
def test_links_and_pipes_on_disk_are_refused(tmp_path, kind):
    decoy = lay_out(tmp_path / "decoy", {MODULE: solution()})
    (folder := tmp_path / "class" / "student").mkdir(parents=True)
    if kind == "pipe":
        os.mkfifo(folder / MODULE)
    else:
        (folder / MODULE).symlink_to(decoy / MODULE if kind == "file" else decoy)
    assert read_folder(folder, A).problem == "refused"


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_UPLOAD", uploads.MB, "1 MB"),
        ("MAX_FILES", 5, "5 files"),
        ("MAX_ZIP_INDEX", 300, "lists"),
    ],
)
def test_an_archive_past_a_limit_is_refused_unread(monkeypatch, limit, value, words):
    monkeypatch.setattr(spool if limit == "MAX_ZIP_INDEX" else unpacking, limit, value)
    bomb = zipped({MODULE: solution()} | {f"zeros{i}": bytes(200_000) for i in range(9)})
    work = read({"up.zip": bomb})
    assert work.problem == "refused"
    assert words in work.reason


def test_compression_that_could_hide_its_size_is_refused(tmp_path):
    (tmp_path / "student").mkdir()
    with zipfile.ZipFile(tmp_path / "student/up.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr(MODULE, solution())
    assert read_folder(tmp_path / "student", A).problem == "refused"


def test_endless_folders_are_refused():
    assert read({"a/" * 150 + MODULE: solution()}).problem == "refused"


def test_a_huge_module_and_endless_nesting_are_refused():
    assert read({MODULE: b"#" * (modules.MAX_MODULE + 1)}).problem == "refused"
    nested = pack()
    for _ in range(unpacking.MAX_DEPTH):
        nested = zipped({"inner.zip": nested})
    assert read({"up.zip": nested}).problem == "refused"


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(-400, 60), st.integers(0, 255)), min_size=1, max_size=4))
def test_no_corruption_of_a_zip_stops_the_class_or_alters_the_module(flips):
    data = bytearray(pack("x"))
    for position, byte in flips:
        data[position] = byte
    assert read({"up.zip": bytes(data)}).module in (None, solution("x"))


@settings(derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["metadata", "source", "id", "cell_type"]), st.from_type(list[int] | str | None)
)
def test_no_odd_field_in_a_notebook_costs_the_module(field, value):
    def spoil(cells):
        for cell in cells:
            cell[field] = value

    assert read({MODULE: solution(), NOTEBOOK: notebook("a", spoil)}).module == solution()


def released(assignment, answer):
    data = json.loads((REPO / notebook_file(assignment)).read_bytes())
    for cell in filter(answer_id, data["cells"]):
        cell["source"] = answer
    return json.dumps(data).encode()


@pytest.mark.parametrize("other", [name for name in MODULES if name != A])
@pytest.mark.parametrize("renamed", [False, True])
def test_another_assignments_pack_supplies_nothing(other, renamed):
    names = (MODULE, NOTEBOOK) if renamed else (module_file(other), f"{other}.ipynb")
    contents = Course.find().reference(other).read_bytes(), released(other, "theirs")
    work = read({"up.zip": zipped(dict(zip(names, contents, strict=True)))})
    assert (work.problem, work.other_assignment) == ("no-module", other)
    assert (work.answers, work.loose_text, work.modules) == ({}, "", {})


@pytest.mark.parametrize("assignment", MODULES)
def test_a_workspace_gives_each_assignment_its_own_answers(solved_workspace, assignment):
    lay_out(solved_workspace, {notebook_file(name): released(name, name) for name in MODULES})
    work = read_folder(solved_workspace, assignment)
    assert set(work.answers.values()) == {assignment}
    assert (work.problem, work.untouched, work.notes) == (None, False, ())
    assert (work.loose_text, work.documents, work.other_assignment) == ("", {}, "")


def test_blank_answers_are_not_filled_from_another_assignment():
    others = {f"{name}.ipynb": released(name, name) for name in MODULES}
    assert read(others | {NOTEBOOK: notebook("YOUR ANSWER HERE")}).answers == {}


@pytest.mark.parametrize("name", ["a3.ipynb", "answers.json", "answers.txt", "answers"])
def test_a_notebook_is_known_whatever_its_name(name):
    work = read({name: notebook("mine")})
    assert (work.answers, work.documents, work.other_assignment) == (answers("mine"), {}, "")


def test_every_version_is_kept_for_the_instructor():
    unclear = read({"final.py": solution(1), "new.py": solution(2), "same.py": solution(2)})
    assert unclear.modules == {"final.py": solution(1), "new.py": solution(2)}
    many = read({f"attempt{n}/{MODULE}": solution(n) for n in range(30)})
    assert (len(many.modules), many.chosen) == (20, f"attempt29/{MODULE}")


@pytest.mark.parametrize(
    ("date", "saved"),
    [
        ((2027, 3, 5, 17, 0, 0), "2027-03-05T17:00:00"),
        ((1980, 1, 1, 0, 0, 0), ""),
        ((2027, 0, 0, 0, 0, 0), ""),
    ],
)
def test_saved_is_the_latest_real_date_of_the_files_used(date, saved):
    unused = zipfile.ZipInfo("scratch.py", (2030, 1, 1, 0, 0, 0))
    assert read({"up.zip": zipped({MODULE: solution(), unused: ""}, date)}).saved == saved
    assert read({MODULE: solution()}).saved == ""
