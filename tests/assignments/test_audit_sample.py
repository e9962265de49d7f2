"""A quick sample of `make audit`: all mistakes, some mutants, some right work and one seed."""

import random

import pytest

from wordvec.checks.local import run_checks
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import MODULES, module_file
from wordvec_autograder.audit import known_solutions, mutants, seeds
from wordvec_autograder.audit.mutation import mutants as mutate
from wordvec_autograder.course import Course
from wordvec_autograder.course.edits import load_edits
from wordvec_autograder.grading.grader import Grader
from wordvec_autograder.grading.outcome import Outcome

COURSE = Course.find()


def reference_source(assignment):
    return COURSE.reference(assignment).read_text()


@pytest.fixture(scope="module", params=MODULES)
def graded(request):
    with Grader(COURSE, request.param, trust=True, seed=known_solutions.SEED) as grader:
        yield request.param, lambda source: grader.grade(source.encode())


@pytest.mark.parametrize(
    ("assignment", "mistake"),
    [
        pytest.param(name, edit, id=f"{name}-{edit.name}")
        for name in MODULES
        for edit in load_edits(COURSE.solutions, "mistakes", name)
    ],
)
def test_the_visible_checks_name_each_mistake(assignment, mistake, tmp_path):
    source = mistake.apply(reference_source(assignment))
    (tmp_path / module_file(assignment)).write_text(source)
    outcome = Outcome("graded", tasks=tuple(run_checks(assignment, [mistake.task], tmp_path)))
    assert known_solutions.grading_error(mistake, outcome) == ""


def test_right_work_loses_nothing(graded):
    assignment, grade = graded
    solutions = dict(known_solutions.right_solutions(COURSE, assignment))
    separate = [name for name in solutions if name.startswith("model-written")]
    for name in [*separate, next(iter(solutions))]:
        assert known_solutions.failed_parts(grade(solutions[name])) == [], name


def test_mutants_lose_points(graded):
    assignment, grade = graded
    every, harmless = (
        mutate(reference_source(assignment)),
        mutants.equivalent_mutants(COURSE, assignment),
    )
    assert harmless.keys() <= {mutant.name for mutant in every}
    for mutant in random.Random(0).sample([m for m in every if m.name not in harmless], 10):
        caught = mutants.fails_visible_checks(assignment, mutant) or known_solutions.failed_parts(
            grade(mutant.source)
        )
        assert caught, mutant.name


def test_an_untouched_module_scores_nothing(graded, repo):
    assignment, grade = graded
    stubs = repo / "src/wordvec/exercises" / module_file(assignment)
    outcome = grade(stubs.read_text())
    assert (outcome.status, outcome.score) == ("graded", 0)


@pytest.mark.parametrize("assignment", MODULES)
def test_only_learnt_vectors_pass(assignment):
    assert any(task.trains for task in load_assignment(assignment).tasks.values())
    assert seeds.audit_seeds(COURSE, assignment, seeds=1).failures == []


def test_a_mutant_differs_from_its_source_in_one_place():
    names = {mutant.name for mutant in mutate("def f(x):\n    return x.sum(axis=0) < 2")}
    assert names >= {
        "f: return x.mean(axis=0) < 2",
        "f: return x.sum() < 2",
        "f: return x.sum(axis=1) < 2",
        "f: return x.sum(axis=0) <= 2",
    }
