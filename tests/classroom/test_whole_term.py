"""Two markers mark one class at once, through a resubmission and a restart, to the term sheet."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.review import Marker, Server
from support.semester import Semester, deadlines, grader
from support.sheets import LOGINS, NAMES, moodle_file, moodle_sheet
from wordvec_autograder.grading import pools

pytestmark = pytest.mark.browser

# By login: automatic points in a1, hours late, the answer to each question, and points in a4.
CLASS = {
    "early": (80, -1, "Deserves 1 2 3.", 60),
    "mails": (70, 30, "Deserves 2.", 88),
    "quiet": (50, -1, "Deserves 2.", 40),
    "other": (88, -1, "Deserves 4.", 70),
}
RULES = 'penalty_per_day = "10%"\nlate_days = 1'


def mark_next(marker):
    """Ticks the items that the answer names, and moves on."""
    text = marker["shown"].locator(".answer").first.inner_text()
    marker.press(*filter(str.isdigit, text), "Enter")


def test_two_markers_and_a_term(tmp_path, monkeypatch, browser):
    monkeypatch.setattr(pools, "grade_module", grader)
    term = Semester(tmp_path)
    term.file.write_text(deadlines(RULES, "a1", "a4", a1="weight = 1", a4="weight = 3"))
    term.run("a1", {login: given[:3] for login, given in CLASS.items()})
    ids = {login: n for n, login in LOGINS.items()}
    sent = {moodle_file(ids[login], "")[:-1]: given[3] for login, given in CLASS.items()}
    term.run("a4", sent, moodle_sheet(NAMES))

    with (
        Server(tmp_path / "a1", "first") as one,
        Server(tmp_path / "a1", "second") as two,
        closing(Marker(browser, one.url)) as first,
        closing(Marker(browser, two.url)) as second,
    ):
        second["cell"].select_option(index=1)
        expect(second["wording"]).to_contain_text("Written 2")
        second.ready()
        for _ in range(2):
            mark_next(first)
            mark_next(second)

        # The first's server dies. What they mark meanwhile is sent when it is back.
        first.saved()
        one.kill()
        first.press(*filter(str.isdigit, first["shown"].locator(".answer").inner_text()))
        expect(first["status"]).to_contain_text("Not saved")
        mark_next(second)
        one.start()
        first.saved()

        # Both come to the third question, and differ on an answer before either hears of the other.
        for marker in (first, second):
            marker["cell"].select_option(index=2)
            expect(marker["wording"]).to_contain_text("Written 3")
            marker.ready()
            marker.find("other")
            marker.stop_listening()
        first.press("4")
        second.press("f")
        for marker in (first, second):
            marker.saved()
            marker.listen()
            expect(marker["others"]).to_contain_text("These marks differ")
        assert term.term_totals("a1", "a4")["other"] == "a1:marks-differ"
        second["others"].locator("p", has_text="first").get_by_role("button").click()
        second.press("Enter")
        for _ in range(2):
            mark_next(second)
        second.saved()

        first.find("early")
        term.run("a1", {"early": (85, -0.5, "Deserves 1 2 3 4.")})
        assert term.term_totals("a1", "a4")["early"] == "a1:changed-since-marked"
        first.click("Show the new work")
        expect(first["shown"].locator("ins")).to_contain_text("4")
        for _ in range(3):
            mark_next(first)
        expect(first["shown"]).to_contain_text("Everything is marked")
        first.saved()

        second.click("Edit the rubric")
        second.tab.get_by_placeholder("Points").nth(1).fill("0,5")
        second.press("Enter")
        expect(second["editor-status"]).to_have_text("Saved.")
        assert "Left to mark: 0" in one.stop() and "Left to mark: 0" in two.stop()

    # Item 2 of the third question is now worth half. Of two days late, one is a late day.
    a1 = {"early": 85 + 11.5, "mails": (70 + 2.5) * 0.9, "quiet": 50 + 2.5, "other": 88 + 3}
    expected = {login: (a1[login] + 3 * CLASS[login][3]) / 4 for login in CLASS}
    assert term.term_totals("a1", "a4") == pytest.approx(expected, abs=0.006)
