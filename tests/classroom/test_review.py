"""`wordvec-grade review`, in a real browser."""

import sqlite3
import urllib.error
import urllib.request
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from support.classroom import FULL, TASKS, Term, make_run, student
from support.review import Marker, Server, Tab
from support.uploads import PNG, PNG_ADDRESS, questions, solution

pytestmark = pytest.mark.browser

Q = next(iter(questions()))
SCRIPT = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">'
RICH = (
    "Since $a < b$, see [this](https://example.org/x) and [that](javascript:window.ran=1).\n\n"
    f"| k | score |\n|---|---|\n| 1 | 2 |\n\n![plot]({PNG_ADDRESS})\n\n</div>{SCRIPT}"
)
PLAIN = [
    "typed",
    "ticked",
    "contested",
    "resent",
    "locked-out",
    "commented",
    "reused",
    "taken",
    "slow",
    "clicked",
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One class for all these tests. Each has students of its own."""
    top = tmp_path_factory.mktemp("review") / "term #2?"
    files = {
        "rich-answer.png": PNG,
        "rich-answer.pdf": b"%PDF-1.4\n",
        "rich-answer.html": SCRIPT.encode(),
    }
    make_run(
        top / "out",
        student(
            "rich", name=f"Rich {SCRIPT}", answer=RICH, documents=files, module=solution(SCRIPT)
        ),
        student("no-module", status="no-module"),
        *(student(name, answer=f"The answer of {name}.") for name in PLAIN),
        *(student(f"same-{n}", answer="Alike.") for n in range(3)),
    )
    with Server(top / "out", "first") as server:
        yield Term(top), server


@pytest.fixture
def term(served):
    return served[0]


@pytest.fixture
def page(served, browser):
    with closing(Marker(browser, served[1].url)) as marker:
        yield marker


def mark_of(term, name, cell=Q):
    row = Tab(term.out, "onlooker", cell).rows[name]
    return row["doubt"] or (row["mark"] and row["mark"]["points"])


def status(url, data=None):
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, data).status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_it_listens_on_loopback_alone_and_needs_its_token(served):
    term, server = served
    origin, _, token = server.url.partition("?")
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    for path in ("", "api/start", "api/version"):
        assert [status(f"{origin}{path}?{t}") for t in (token, "", token[:-1], "token=%C3%A9")] == [
            200,
            403,
            403,
            403,
        ]
    assert status(f"{origin}api/mark", b"{}") == 403
    assert status(f"{origin}api/mark?{token}", b"{}") == 400
    stored = (file.read_bytes() for file in term.out.rglob("*") if file.is_file())
    assert not any(token.removeprefix("token=").encode() in data for data in stored)


def test_the_work_is_shown_whole_and_runs_nothing(page):
    page.find("rich")
    answer = page["shown"].locator(".answer").first
    assert [answer.locator(tag).count() for tag in ("math", "table", "a[href]")] == [1, 1, 1]
    assert page["shown"].locator("img[src^=data]").count() == 2
    expect(page["shown"].locator("iframe")).to_be_visible()
    expect(page["who"]).to_contain_text(SCRIPT)
    expect(page["code"]).to_contain_text(SCRIPT)
    expect(page["model"]).to_contain_text("Rubric")
    assert page.tab.evaluate("window.ran") is None
    page.press("h")
    assert "rich" not in page.tab.inner_text("body").lower()
    assert "None" not in page.tab.inner_text("nav")


def test_a_score_is_what_was_typed_or_is_not_saved(page, term):
    page.find("typed")
    page.type("s", "2,5")
    page["score"].hover()
    page.tab.mouse.wheel(0, 300)
    expect(page["status"]).to_have_text("Not saved yet")
    page.press("Tab")
    page.saved()
    assert mark_of(term, "typed") == 2.5
    for box, slip in (("score", "41"), ("score", "-1"), ("score", "2.5.1"), ("extra", "1000")):
        page[box].fill(slip)
        page.press("Enter")
        page.click("Next answer")
        expect(page["invalid"]).to_contain_text("from 0 to 4")
        expect(page["who"]).to_have_text("typed")
        page[box].press("Escape")
    page.saved()
    assert term.totals["typed"] == FULL + 2.5


def test_items_are_ticked_by_key_and_edited_for_everyone(page, term):
    page.find("ticked")
    page.press("f", "2", "4")
    expect(page["score"]).to_have_value("2")
    page.click("Edit the rubric")
    page.tab.get_by_placeholder("Points").last.fill("-0,5")
    page.tab.get_by_placeholder("A new item").last.fill("Has no units.")
    page.click("Add")
    expect(page["editor-items"].locator("form")).to_have_count(6)
    page["editor-title"].click()
    page.press("0")
    page.click("Close")
    page.press("5")
    page.saved()
    assert mark_of(term, "ticked") == 1.5
    Tab(term.out, "second").edit(4, points=-1)
    expect(page["score"]).to_have_value("1")


def test_identical_answers_are_marked_once_and_a_later_one_is_offered_that_mark(page, term):
    page.find("same-0")
    page["members"].select_option("")
    page.ready()
    page.press("1", "2")
    page.find("same-2")
    page.press("3")
    page.saved()
    assert [mark_of(term, f"same-{n}") for n in range(3)] == [2, 2, 3]
    make_run(term.out, student("same-3", answer="Alike."))
    expect(page["students"].locator("[value=same-3]")).to_have_count(1)
    page.find("same-3")
    page.press("a")
    page.saved()
    assert mark_of(term, "same-3") == 2


def test_a_comment_is_found_by_a_word_and_reused(page, term):
    page.find("commented")
    page.type("c", "Say why 1 holds.")
    page.press("Control+Enter")
    page.find("reused")
    page.type("c", "why")
    expect(page["comments"]).to_have_text("Say why 1 holds.")
    page.press("Tab", "Enter")
    page.saved()
    assert Tab(term.out, "onlooker").rows["reused"]["mark"]["comment"] == "Say why 1 holds."
    assert "“why”" not in term.command("history", "reused")


def test_no_key_erases_another_markers_mark(page, term):
    page.find("contested")
    page.stop_listening()
    Tab(term.out, "second").mark("contested", typed=3, comment="Nearly.")
    page.press("1")
    page.saved()
    page.listen()
    expect(page["others"]).to_contain_text("second: 3 of 4")
    expect(page["others"]).to_contain_text("first: 1 of 4")
    page.press("0", "f", "2", "a")
    assert mark_of(term, "contested") == "marks-differ"
    page.click("Use this mark")
    page.saved()
    assert mark_of(term, "contested") == 3

    Tab(term.out, "second").mark("contested", typed=2, overrule=True)
    expect(page["others"]).to_contain_text("second: 2 of 4")
    page.press("0", "f", "1")
    assert mark_of(term, "contested") == 2
    page.click("Change this mark")
    page.press("f", "1")
    page.saved()
    assert mark_of(term, "contested") == 3


def test_a_mark_in_a_stale_tab_does_not_land_on_the_new_answer(page, term):
    page.find("resent")
    make_run(term.out, student("resent", answer="The better answer of resent."))
    expect(page["outdated"]).to_be_visible()
    page.press("1", "2")
    page.saved()
    assert mark_of(term, "resent") == "changed-since-marked"
    page.click("Show the new work")
    expect(page["shown"].locator("ins")).to_have_text("better")
    page.press("a")
    page.saved()
    assert mark_of(term, "resent") == 2


def test_a_failed_save_shows_and_outlasts_the_tab(page, term):
    page.find("locked-out")
    with closing(sqlite3.connect(term.out / "record.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        page.press("1", "2", "3")
        expect(page["status"]).to_have_text("Not saved: 3")
        page.tab.on("dialog", lambda dialog: dialog.accept())
        page.tab.reload()
        expect(page["problems"]).to_contain_text("locked")
    page.saved()
    assert mark_of(term, "locked-out") == 3


def test_work_with_no_module_is_scored_task_by_task(page, term):
    page["cell"].select_option(next(iter(TASKS)))
    expect(page["who"]).to_have_text("no-module")
    for _ in TASKS:
        page.press("f", "q")
    page.saved()
    assert term.totals["no-module"] == FULL


def test_a_comment_that_cannot_be_typed_does_not_run_as_shortcuts(page, term):
    Tab(term.out, "second").mark("taken", typed=3)
    page.find("taken")
    expect(page["others"]).to_contain_text("second")
    page.tab.keyboard.type("cequation 2 is off")
    expect(page["ignored"]).to_be_visible()
    expect(page["cell"]).to_have_value(Q)
    assert [mark_of(term, "taken", cell) for cell in questions()] == [3, None, None]


def test_keys_before_the_answer_is_shown_give_no_part_of_a_mark(page, term):
    page.find("slow")
    held = []
    page.tab.route("**/api/work*", lambda route: held.append(route))
    with page.tab.expect_request("**/api/work*"):
        page.tab.keyboard.type("q1")
    expect(page["ignored"]).to_be_visible()
    page.tab.unroute("**/api/work*")
    page.ready()
    page.saved()
    assert [mark_of(term, "slow", cell) for cell in questions()] == [None] * 3


def test_a_click_leaves_no_focus_on_an_item_and_can_be_undone(page, term):
    page.find("clicked")
    page["rubric"].locator("label").first.click()
    page.press("f", "u", "q", "Space")
    page.saved()
    assert [mark_of(term, "clicked", cell) for cell in questions()] == [1, None, None]


def test_a_name_typed_on_anothers_server_is_kept_in_a_new_tab(page):
    page["marker"].fill("visitor")
    page.press("Enter")
    other = page.tab.context.new_page()
    other.goto(page.tab.url)
    expect(other.locator("#marker")).to_have_value("visitor")


def test_the_arrows_can_go_through_the_answers_with_one_item(page, term):
    tab = Tab(term.out, "first", last := [*questions()][-1])
    for name in ("typed", "reused"):
        tab.mark(name, ticks=[3])
    page["cell"].select_option(last)
    expect(page["progress"]).to_contain_text("3 of")
    page["filter"].select_option(label="With item 4")
    seen = []
    for _ in range(3):
        page.press("ArrowRight")
        seen.append(page["who"].inner_text())
    assert set(seen) == {"typed", "reused"}
