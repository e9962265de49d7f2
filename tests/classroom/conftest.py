import pytest

from support.classroom import Term, stand_in_grader
from wordvec_autograder.course import SEED_VARIABLE
from wordvec_autograder.grading import pools


@pytest.fixture(scope="module", autouse=True)
def seed_file(tmp_path_factory):
    """A seed of the tests' own, so that they never make or read the instructor's."""
    path = tmp_path_factory.mktemp("seed") / "seed"
    path.write_text("5eed" * 8)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(SEED_VARIABLE, str(path))
        patch.setenv("XDG_STATE_HOME", str(path.parent))  # for the marking page's tokens
        yield path


@pytest.fixture
def term(tmp_path, monkeypatch):
    """The commands on an empty run folder. No student's code is run."""
    monkeypatch.setattr(pools, "grade_module", stand_in_grader)
    return Term(tmp_path)
