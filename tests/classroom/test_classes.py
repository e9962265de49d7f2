"""A whole class: LMS downloads, odd names and rosters."""

import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.classroom import MODULE, NOTEBOOK, A, lay_out, notebook, pack, solution, zipped
from wordvec.errors import WordvecError
from wordvec_autograder.submissions import intake
from wordvec_autograder.submissions.lms.records import Person, student_id
from wordvec_autograder.submissions.roster import match


def by_id(source, roster=None):
    submissions = intake(source, A, roster)
    found = {work.student: work for work in submissions}
    assert submissions.count() == len(found)
    return found


@pytest.fixture(params=["zip", "unzipped"])
def download(request, tmp_path):
    def make(files):
        if request.param == "unzipped":
            return lay_out(tmp_path / "class", files)
        return lay_out(tmp_path, {"class.zip": zipped(files)}) / "class.zip"

    return make


def test_canvas(download):
    files = {
        f"packed_11_501_{A}.zip": pack("packed"),
        f"twofiles_LATE_12_502_{MODULE}": solution("two"),
        f"twofiles_LATE_12_503_{A}-1.ipynb": notebook("two"),
        "resubmits_13_99_z.zip": pack("old"),
        "resubmits_13_100_a.zip": pack("new"),
        f"词向量_14_506_{MODULE}": solution("chinese"),
        f"LATE_anon_x7Kp2_507_{MODULE}": solution("anonymous"),
        "typed_15_text.html": "<p>See my email.</p>",
    }
    found = by_id(download(files))
    assert {name: work.module for name, work in found.items()} == {
        "packed_11": solution("packed"),
        "twofiles_12": solution("two"),
        "resubmits_13": solution("new"),
        "词向量_14": solution("chinese"),
        "anon_x7Kp2": solution("anonymous"),
        "typed_15": None,
    }
    assert set(found["twofiles_12"].answers.values()) == {"two"}
    assert "late" in found["twofiles_12"].notes[0]
    assert found["resubmits_13"].lms_ids == {"canvas": "13", "canvas_prefix": "resubmits_13_100_"}


def test_moodle(download):
    files = {
        f"Néw Style_21_assignsubmission_file/{A}.zip": pack("new"),
        f"Old Style_22_assignsubmission_file_/{MODULE}": solution("old"),
        "Old Style_22_assignsubmission_file_/timestamp.txt": "2000-01-01",
        "Old Style_22_assignsubmission_onlinetext_/onlinetext.html": "Hello",
        f"Flat Style_23_assignsubmission_file_{MODULE}": solution("flat"),
        f"Flat Style_23_assignsubmission_file_{NOTEBOOK}": notebook("flat"),
    }
    found = by_id(download(files)).values()
    assert [(w.name, w.lms_ids["moodle"], w.module, w.timestamp) for w in found] == [
        ("Flat Style", "23", solution("flat"), None),
        ("Néw Style", "21", solution("new"), None),
        ("Old Style", "22", solution("old"), None),
    ]


def test_a_zipped_folder_of_folders_and_loose_files(tmp_path):
    files = {f"class/one/{MODULE}": solution(1), "class/two.py": solution(2), "class/notes.txt": ""}
    lay_out(tmp_path, {"class.zip": zipped(files | {"__MACOSX/class/._one": ""})})
    found = by_id(tmp_path / "class.zip")
    assert {name: work.module for name, work in found.items()} == {
        "one": solution(1),
        "two": solution(2),
    }


def test_an_escaping_path_in_the_class_zip_refuses_that_student_alone(tmp_path):
    files = {f"one/{MODULE}": solution(), f"two/{MODULE}": solution(), "two/../../x.py": ""}
    found = by_id(lay_out(tmp_path, {"class.zip": zipped(files)}) / "class.zip")
    assert {name: work.problem for name, work in found.items()} == {"one": None, "two": "refused"}


def test_names_that_differ_in_case_alone_stay_apart(tmp_path):
    files = {f"same/{MODULE}": solution(1), f"Same/{MODULE}": solution(2)}
    found = by_id(lay_out(tmp_path, {"class.zip": zipped(files)}) / "class.zip")
    assert len({name.casefold() for name in found}) == 2


@settings(derandomize=True)
@given(st.text())
def test_any_name_gives_a_safe_id(name):
    safe = student_id(name)
    assert re.fullmatch(r"""[^./\\=+@-][^/\\*?\[\]<>":|&+\x00-\x1f]*""", safe)
    assert len(safe.encode()) < 220


@pytest.mark.parametrize(
    ("files", "words"),
    [({"readme.txt": ""}, "holds no submissions"), ({MODULE: ""}, "one student's work")],
)
def test_a_source_that_is_no_class_is_refused(tmp_path, files, words):
    with pytest.raises(WordvecError, match=words):
        intake(lay_out(tmp_path, files), A)


def test_a_cut_off_download_is_refused(tmp_path):
    with pytest.raises(WordvecError, match="download it again"):
        intake(lay_out(tmp_path, {"class.zip": pack()[:99]}) / "class.zip", A)


@pytest.mark.parametrize(
    "roster",
    [
        "student,name\n007,Has Zoë\nabsent,Sent Nothing\n",
        "\ufeffList;\r\n;\r\nStudent ID;Name;\r\n7;Has Zoë;\r\n;;\r\n absent ;Sent Nothing;\r\n",
        "sep=\t\nFirst name\tLast name\tUsername\nHas\tZoë\t007\nSent\tNothing\tabsent\n",
    ],
)
def test_everyone_on_a_roster_has_a_row_however_it_was_saved(tmp_path, roster):
    lay_out(
        tmp_path, {f"class/007/{MODULE}": solution(), "class/guest.py": solution(), "r": roster}
    )
    found = by_id(tmp_path / "class", tmp_path / "r")
    assert {name: (work.name, work.problem) for name, work in found.items()} == {
        "007": ("Has Zoë", None),
        "absent": ("Sent Nothing", "missing"),
        "guest": ("", None),
    }
    assert "Not on the roster." in found["guest"].notes


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        ("student\nzoë\n".encode("cp1252"), "CSV UTF-8"),
        ("student\none\nOne\n", "2 times"),
        ("colour\nred\n", "no header"),
        ("student\n", "no students"),
        ("Student,ID,Section\nRounded,1.2E+11,A\n", "rounded"),
    ],
)
def test_a_bad_roster_is_explained(tmp_path, roster, words):
    lay_out(tmp_path, {"class/one.py": solution(), "roster.csv": roster})
    with pytest.raises(WordvecError, match=words):
        intake(tmp_path / "class", A, tmp_path / "roster.csv")


def test_a_shared_name_or_another_lms_id_is_never_a_match():
    twins = [Person("a", "Same Name", {"moodle": "1"}), Person("b", "Same Name", {"moodle": "2"})]
    assert match([Person("Same Name")], twins) == {}
    assert match([Person("c", "Same Name", {"moodle": "3"})], twins[:1]) == {}
    assert match([Person("c", "Other", {"moodle": "2"})], twins) == {0: 1}


def test_only_names_are_held_in_memory(tmp_path):
    padded = solution("x" * 100_000)
    files = {f"s{i}_{i}_{i}_{MODULE}": padded for i in range(100)}
    submissions = intake(lay_out(tmp_path, {"class.zip": zipped(files)}) / "class.zip", A)
    tracemalloc.start()
    total = sum(len(work.module) for work in submissions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < total / 5
