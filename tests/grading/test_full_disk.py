"""A full temporary folder is the grader's failure, and never a student's score."""

import errno
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from wordvec.errors import WordvecError
from wordvec_autograder.grading.grader import Grader

NO_SPACE = f"raise OSError({errno.ENOSPC}, 'No space left on device')"


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device", "/srv/scratch/file")


@pytest.fixture(scope="module")
def grader(launcher, course):
    with Grader(course, "a1") as grader:
        yield grader


@pytest.fixture(params=["no folder", "no file", "quota", "little room"])
def full_disk(request, monkeypatch):
    match request.param:
        case "no folder":
            monkeypatch.setattr(tempfile, "mkdtemp", no_space)
        case "no file":
            monkeypatch.setattr(Path, "write_bytes", no_space)
        case "quota":
            monkeypatch.setattr(tempfile, "TemporaryFile", no_space)
        case "little room":
            monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))


def test_no_grader_starts(launcher, course, full_disk):
    with pytest.raises(WordvecError, match="temporary folder"):
        Grader(course, "a1")


@pytest.mark.parametrize(
    "module",
    [NO_SPACE, "import os; os._exit(1)", f"def __getattr__(name): {NO_SPACE}", ""],
    ids=["in loading", "exit", "in a call", "no error"],
)
def test_nobody_gets_a_score(grader, full_disk, module):
    outcome = grader.grade(module.encode())
    assert (outcome.status, outcome.tasks) == ("grader-failed", ())
    assert "/srv" not in outcome.reason


def test_a_module_that_only_claims_a_full_disk_is_graded(grader):
    assert grader.grade(NO_SPACE.encode()).status == "graded"
