"""The rubrics under the model answers in the course's own notebooks."""

import pytest

from wordvec.workspace import MODULES
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import notebook_text
from wordvec_autograder.gradebook.rubrics import notebook_items
from wordvec_autograder.gradebook.spec import course_notebook, read_spec


@pytest.fixture(scope="module", params=MODULES)
def spec(request):
    return read_spec(request.param, notebook_text(course_notebook(Course.find(), request.param)))


def test_each_questions_items_add_up_to_its_points(spec):
    assert spec.questions
    for name, points in spec.questions.items():
        assert sum(item.points for item in notebook_items(spec, name)) == points, name


def test_no_rubric_is_in_the_released_notebook(spec):
    released = " ".join(word for cell in spec.release.cells for word in cell.source.split())
    assert "Rubric." not in released
    for name in spec.questions:
        assert not [item.text for item in notebook_items(spec, name) if item.text in released]
