"""Feedback, as a student sees it."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

from support.classroom import (
    MARKUP,
    TASKS,
    contents_of,
    make_run,
    mark,
    outcome,
    publish,
    student,
)
from support.uploads import (
    A,
    questions,
    source,
)
from wordvec.checks.runner import PartResult
from wordvec.checks.tasks import Hint
from wordvec_autograder.reports.word_map import HEIGHT, WIDTH, word_map
from wordvec_autograder.submissions.answers import answer_id

FIRST, SECOND = list(TASKS.values())[:2]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    table = np.random.default_rng(0).normal(size=(40, 8))
    table[1] = table[0]
    picture = {"words": ("orange", "apple", *map(str, range(38))), "vectors": table.tolist()}
    stopped = PartResult("loads", "failed", "It does not load.", Hint("does-not-load", "Fix it."))
    hostile = PartResult("part", "failed", MARKUP, Hint("odd", MARKUP), MARKUP, MARKUP)
    run = make_run(
        tmp_path_factory.mktemp("run"),
        student("right", answer="As $x^2$ shows.", result=outcome(**picture)),
        student("one-wrong", result=outcome([SECOND.name])),
        student("two-wrong", result=outcome([SECOND.name, FIRST.name])),
        student("also-wrong", result=outcome([SECOND.name])),
        student("stopped", result=outcome(TASKS, stopped)),
        student("markup", answer=MARKUP, result=outcome([FIRST.name], hostile), notes=(MARKUP,)),
        student("failed", "grader-failed"),
        student("nothing", "missing"),
    )
    mark(run.db_url, "right", dict.fromkeys(questions(), 1), "Say why.")
    mark(run.db_url, "markup", dict.fromkeys(questions(), 0), MARKUP)
    publish(run.path)
    return run


def page(run, name):
    return BeautifulSoup(run.feedback_file(name).read_text(), "html.parser")


def words(element):
    return " ".join(element.get_text(" ").split())


def test_a_failed_task_shows_points_cause_line_hint_and_section(run):
    task = words(page(run, "one-wrong").find(id=SECOND.name))
    for expected in (f"0 / {SECOND.points:g}", "Got 2, not 1.", "x = 2", "counted", SECOND.section):
        assert expected in task


def test_code_in_a_hint_is_set_as_code(run):
    assert page(run, "one-wrong").select_one(".hint code").string == "twice"


def test_one_cause_for_everything_is_told_once(run):
    assert words(page(run, "stopped")).count("It does not load.") == 1


def test_marks_comments_maths_and_the_picture_are_there(run):
    right = page(run, "right")
    assert "Say why." in words(right)
    assert right.select(".answer math msup")
    assert len(right.select("svg circle")) == 40
    assert words(right.select_one(".pairs")).startswith("orange – apple 1.00")


def test_a_failure_of_the_grader_is_not_shown_as_a_zero(run):
    assert words(page(run, "failed").select_one(".total")) == "Total – / 100"


def test_no_model_answer_is_in_any_feedback(run):
    asked = " ".join(cell.source for cell in source().cells if not answer_id(cell))
    models = " ".join(cell.source for cell in source().cells if answer_id(cell))
    phrases = [p for p in re.findall(r"[a-z]+(?: [a-z]+){5}", models) if p not in asked]
    assert phrases
    for name in contents_of(run.path):
        text = words(page(run, name))
        assert not [phrase for phrase in phrases if phrase in text]


def test_students_text_stays_text(run):
    assert not page(run, "markup").select("script, img")
    assert MARKUP in words(page(run, "markup"))


@pytest.mark.browser
@pytest.mark.parametrize("name", ["feedback/right.html", "feedback/markup.html"])
def test_pages_stand_alone_and_fit_a_phone(run, browser, name):
    tab, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
    tab.on("request", requests.append)
    tab.goto((run.path / name).as_uri())
    assert len(requests) == 1
    assert tab.title().startswith(A)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    tab.close()


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_the_picture_fits_its_frame_at_any_scale(scale):
    table = np.random.default_rng(1).normal(size=(30, 5)) * scale
    table[3] = 0
    dots = word_map(["same"] * 30, table.tolist()).dots
    assert all(0 < dot.x < WIDTH and 0 < dot.y < HEIGHT for dot in dots)


def test_vectors_with_nothing_to_show_get_no_picture():
    assert word_map([], []) is None
    assert word_map(list("abcd"), np.ones((4, 5)).tolist()) is None
