"""A run of a6 that version 0.2.0 wrote keeps its grades. Never make the sample again.

It was written on Python 3.11 with NumPy 2.4, from `sample-class` and the tests' seed. a6's checks
read the default corpus and the similarity sets, so they also show that this data is the same.
"""

import tarfile
from itertools import takewhile
from pathlib import Path

import pytest

from support.classroom import publish, read_csv
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.commands import grade_class


@pytest.fixture
def grades(tmp_path, monkeypatch):
    """The rows of the grades.csv that 0.2.0 wrote. Its run is in the working directory."""
    with tarfile.open(Path(__file__).with_name("run-0.2.0.tar.xz")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return old_columns()


def old_columns():
    rows = read_csv(Path("run/grades.csv"), "student").values()
    return [dict(takewhile(lambda cell: cell[0] != "hold", row.items())) for row in rows]


def grade():
    return grade_class(Course.find(), "a6", Path("submissions"), Path("run"))


def test_opening_it_and_grading_it_again_both_give_the_same_grades(grades):
    Path("run/grades.csv").unlink()
    publish(Path("run"))
    assert old_columns() == grades
    assert grade().graded_now == 3
    assert old_columns() == grades
    totals = {
        name: row["total"] for name, row in read_csv(Path("run/grades.csv"), "student").items()
    }
    assert totals == {
        "mistake-divides-by-2m": "79",
        "mistake-stale-squares": "72.5",
        "reference": "90",
    }


def test_data_that_cannot_be_fetched_stops_the_run_and_changes_no_grade(grades, monkeypatch):
    def files(folder):
        return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}

    before = files(Path("run"))
    monkeypatch.setenv("WORDVEC_CACHE", str(Path("empty").resolve()))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(WordvecError, match="could not be fetched"):
        grade()
    assert files(Path("run")) == before
