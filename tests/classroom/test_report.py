"""The class report, as a reader sees it."""

import re

import pytest
from bs4 import BeautifulSoup

from support.classroom import (
    HINT,
    MARKUP,
    TASKS,
    make_run,
    mark,
    outcome,
    publish,
    student,
)
from support.uploads import (
    A,
    questions,
)
from wordvec.checks.runner import PartResult
from wordvec.checks.tasks import Hint
from wordvec_autograder.reports.class_report import NOT_TOPICS

FIRST, SECOND = list(TASKS.values())[:2]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    stopped = PartResult("loads", "failed", "It does not load.", Hint("does-not-load", "Fix it."))
    hostile = PartResult("part", "failed", MARKUP, Hint("odd", MARKUP), MARKUP, MARKUP)
    run = make_run(
        tmp_path_factory.mktemp("run"),
        student("right", answer="As $x^2$ shows."),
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


def page(run):
    return BeautifulSoup((run.path / "report.html").read_text(), "html.parser")


def words(element):
    return " ".join(element.get_text(" ").split())


def test_the_report_counts_scores_tasks_and_mistakes(run):
    report = page(run)
    bars = [
        int(bar.contents[0].strip() or 0) if bar.contents[0].name is None else 0
        for bar in report.select(".histogram > div")
    ]
    assert (sum(bars), bars[0]) == (6, 1)
    row = next(row for row in report.select("tr") if words(row).startswith(SECOND.name))
    assert "33%" in words(row)
    commonest = words(report.select_one("section"))
    assert commonest.startswith("Counted twice 3 students")
    assert HINT.name == "counted-twice" and f"Teach again: {SECOND.section}" in commonest


def failing_with(name, hint):
    return student(name, result=outcome([FIRST.name], PartResult("part", "failed", "No.", hint)))


def test_every_mistake_is_listed_with_everyone_who_made_it(tmp_path):
    rare = [failing_with(f"rare-{n}", Hint(f"slip-{n}", "Look.")) for n in range(11)]
    common = [failing_with(f"common-{n}", HINT) for n in range(5)]
    mistakes = page(make_run(tmp_path, *rare, *common)).select("#mistakes section")
    assert [len(mistake.select("a")) for mistake in mistakes] == [5] + [1] * 11


def test_code_that_gave_no_answer_is_counted_but_is_no_topic(tmp_path):
    stopped = [failing_with(name, Hint(name, "Look.")) for name in NOT_TOPICS]
    report = page(make_run(tmp_path, *stopped, failing_with("raises", None)))
    assert "Teach again:" not in words(report) and not report.select("#mistakes section")
    assert {words(link) for link in report.select("#breakdowns a")} == {*NOT_TOPICS, "raises"}


def test_each_hint_of_the_confinement_is_no_topic(repo):
    def hints(pattern):
        text = "".join(file.read_text() for file in repo.glob(pattern))
        return set(re.findall(r'Hint\(\s*"([\w-]+)"', text))

    everywhere = hints("autograder/src/**/*.py") | hints("src/wordvec/checks/*.py")
    assert set() < hints("autograder/src/*/grading/confinement/*.py") < NOT_TOPICS < everywhere


def test_the_report_says_who_needs_attention(run):
    groups = {
        words(group.summary).rsplit(" ", 1)[0]: [words(link) for link in group.select("a")]
        for group in page(run).select("details")
    }
    assert groups["The grader failed"] == ["failed"]
    assert groups["Nothing submitted"] == ["nothing"]
    assert groups["Under half of the automatic points"] == ["stopped"]


def test_students_text_stays_text(run):
    assert not page(run).select("script, img")
    assert MARKUP in words(page(run))


@pytest.mark.browser
def test_the_report_stands_alone_and_fits_a_phone(run, browser):
    tab, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
    tab.on("request", requests.append)
    tab.goto((run.path / "report.html").as_uri())
    assert len(requests) == 1
    assert tab.title().startswith(A)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    tab.close()
