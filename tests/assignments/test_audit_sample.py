"""A quick sample of `make audit`: all mistakes, some mutants, some right work and one seed."""

import random

import pytest

from wordvec.checks.local import run_checks
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import MODULES, module_file
from wordvec_autograder.audit import mutants, seeds, work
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
    with Grader(COURSE, request.param, trust=True, seed=work.SEED) as grader:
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
    assert work.misjudged(mistake, outcome) == ""


def test_right_work_loses_nothing(graded):
    assignment, grade = graded
    solutions = dict(work.right_work(COURSE, assignment))
    separate = [name for name in solutions if name.startswith("model-written")]
    for name in [*separate, next(iter(solutions))]:
        assert work.losses(grade(solutions[name])) == [], name


def test_mutants_lose_points(graded):
    assignment, grade = graded
    every, harmless = mutate(reference_source(assignment)), mutants.equivalents(COURSE, assignment)
    assert harmless.keys() <= {mutant.name for mutant in every}
    for mutant in random.Random(0).sample([m for m in every if m.name not in harmless], 10):
        caught = mutants.fails_own_checks(assignment, mutant) or work.losses(grade(mutant.source))
        assert caught, mutant.name


def test_an_untouched_module_scores_nothing(graded, repo):
    assignment, grade = graded
    stubs = repo / "src/wordvec/exercises" / module_file(assignment)
    outcome = grade(stubs.read_text())
    assert (outcome.status, outcome.score) == ("graded", 0)


@pytest.mark.parametrize("assignment", MODULES)
def test_only_learnt_vectors_pass(assignment):
    assert any(task.trains for task in load_assignment(assignment).tasks.values())
    assert seeds.margins(COURSE, assignment, seeds=1).faults == []


def test_a_mutant_differs_from_its_source_in_one_place():
    names = {mutant.name for mutant in mutate("def f(x):\n    return x.sum(axis=0) < 2")}
    assert names >= {
        "f: return x.mean(axis=0) < 2",
        "f: return x.sum() < 2",
        "f: return x.sum(axis=1) < 2",
        "f: return x.sum(axis=0) <= 2",
    }
