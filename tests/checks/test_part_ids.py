"""A part's inputs and score depend on its id, and never on the name that students see."""

import hashlib
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from wordvec.checks.calls import Server
from wordvec.checks.runner import generator, run_tasks
from wordvec.checks.student import Student
from wordvec.checks.tasks import Assignment, Task, load_assignment
from wordvec.workspace import MODULES, exercise_path


def reworded(assignment):
    """A copy in which every part has the same new name."""
    tasks = {
        name: replace(task, parts=[replace(part, name="ein Teil") for part in task.parts])
        for name, task in assignment.tasks.items()
    }
    return replace(assignment, tasks=tasks)


def inputs_and_scores(assignment, module):
    server, inputs = Server(module), []

    def send(request):
        inputs.append(hashlib.sha256(pickle.dumps(request["args"])).digest())
        return server(request)

    functions = [name for name, task in assignment.tasks.items() if not task.trains]
    results = run_tasks(Student(assignment, send), functions)
    return inputs, [(task.points, [part.status for part in task.parts]) for task in results]


def first_draws(assignment):
    return [
        f"{assignment.name} {task.name} {part.id} {generator(0, task, part).integers(10**6)}"
        for task in assignment.tasks.values()
        for part in task.parts
    ]


@pytest.mark.parametrize("name", MODULES)
def test_rewording_every_part_changes_no_input_and_no_score(name, reference):
    checks, module = load_assignment(name), exercise_path(name, reference)
    assert first_draws(reworded(checks)) == first_draws(checks)
    assert inputs_and_scores(reworded(checks), module) == inputs_and_scores(checks, module)


def test_released_parts_keep_their_draws():
    """Renaming a check function changes its id. Pass the old one as `id=`, or grades may move."""
    released = Path(__file__).with_name("first_draws.txt").read_text().splitlines()
    now = {line for name in MODULES for line in first_draws(load_assignment(name))}
    assert set(released) - now == set()


def _worked_example(student, rng):
    pass


def test_an_id_is_given_or_is_the_functions_name_or_the_position():
    task = Task("double", 1, "")
    task.part("an example")(_worked_example)
    task.part("an example", id="again")(_worked_example)
    task.part("an example")(lambda student, rng: None)
    assert [part.id for part in task.parts] == ["worked_example", "again", "part_3"]


def test_an_id_is_unique_in_its_task():
    task = Task("double", 1, "")
    task.part("one")(_worked_example)
    with pytest.raises(ValueError, match="already has a part with the id 'worked_example'"):
        task.part("two")(_worked_example)


@pytest.mark.parametrize("option", ["after", "after_any"])
def test_a_part_waits_for_an_id_and_shows_the_name(option, tmp_path):
    toy = Assignment("a1", "Toy")
    task = toy.task("double", 1, "")
    task.part("an example", id="first")(lambda student, rng: student.double(1))
    with pytest.raises(ValueError, match=r"The ids so far are \['first'\]"):
        task.part("later", **{option: ("an example",)})(_worked_example)
    task.part("later", **{option: ("first",)})(_worked_example)
    (path := tmp_path / "a1_counts.py").write_text("")
    (result,) = run_tasks(Student(toy, Server(path)))
    assert result.parts[1].message == "Waits for an example."
