"""`wordvec check --device cuda` gives right solutions the full marks that they get on the CPU."""

import pytest

from wordvec.checks.display import describe_task
from wordvec.checks.local import run_checks


@pytest.mark.parametrize("folder", ["exercises", "model_written/vectorised"])
@pytest.mark.parametrize("assignment", ["a1", "a2", "a3", "a4", "a5", "a6"])
def test_a_right_solution_passes_on_the_device(repo, assignment, folder, device):
    results = list(run_checks(assignment, exercises=repo / "solutions" / folder, device=device))
    assert results
    assert not "\n".join(describe_task(each) for each in results if each.status != "passed")
