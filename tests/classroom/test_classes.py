"""A whole class: LMS downloads and odd names."""

import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.uploads import (
    MODULE,
    NOTEBOOK,
    A,
    lay_out,
    notebook,
    pack,
    solution,
    zipped,
)
from wordvec.errors import WordvecError
from wordvec_autograder.submissions.classes import Sender, open_class
from wordvec_autograder.submissions.person import student_id


def submissions(source):
    with open_class(source, A) as senders:
        return {s.download.person.student: s for s in map(Sender.read, senders)}


def by_id(source):
    return {name: submission.work for name, submission in submissions(source).items()}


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
    found = submissions(download(files))
    assert {name: sent.work.module for name, sent in found.items()} == {
        "packed_11": solution("packed"),
        "twofiles_12": solution("two"),
        "resubmits_13": solution("new"),
        "词向量_14": solution("chinese"),
        "anon_x7Kp2": solution("anonymous"),
        "typed_15": None,
    }
    assert set(found["twofiles_12"].work.answers.values()) == {"two"}
    assert "late" in found["twofiles_12"].download.note
    assert found["resubmits_13"].reply_to == "resubmits_13_100_a.zip"


def test_moodle(download):
    files = {
        f"Néw Style_21_assignsubmission_file/{A}.zip": pack("new"),
        f"Old Style_22_assignsubmission_file_/{MODULE}": solution("old"),
        "Old Style_22_assignsubmission_file_/timestamp.txt": "2000-01-01",
        "Old Style_22_assignsubmission_onlinetext_/onlinetext.html": "Hello",
        f"Flat Style_23_assignsubmission_file_{MODULE}": solution("flat"),
        f"Flat Style_23_assignsubmission_file_{NOTEBOOK}": notebook("flat"),
    }
    found = [(s.download.person, s.work) for s in submissions(download(files)).values()]
    assert [(p.name, p.lms_ids["moodle"], w.module, w.timestamp) for p, w in found] == [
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
        by_id(lay_out(tmp_path, files))


def test_a_cut_off_download_is_refused(tmp_path):
    with pytest.raises(WordvecError, match="download it again"):
        by_id(lay_out(tmp_path, {"class.zip": pack()[:99]}) / "class.zip")


def test_only_names_are_held_in_memory(tmp_path):
    padded = solution("x" * 100_000)
    files = {f"s{i}_{i}_{i}_{MODULE}": padded for i in range(100)}
    with open_class(lay_out(tmp_path, {"class.zip": zipped(files)}) / "class.zip", A) as senders:
        senders[0].read()
        tracemalloc.start()
        total = sum(len(sender.read().work.module) for sender in senders)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < total / 5
