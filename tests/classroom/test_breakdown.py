"""Every point is accounted for: in the feedback, in grades.csv and in `history`."""

import codecs
import json
from dataclasses import replace
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from support.classroom import FULL, TASKS, make_run, outcome, read_csv, student
from support.uploads import questions
from wordvec_autograder.course import Course
from wordvec_autograder.gradebook.facts import Facts, Mark, RubricItem
from wordvec_autograder.gradebook.grades import compute_grades
from wordvec_autograder.gradebook.rubrics import notebook_items
from wordvec_autograder.gradebook.run_folder import results_version
from wordvec_autograder.reports import grades_csv
from wordvec_autograder.reports.contents import read_contents
from wordvec_autograder.reports.feedback import feedback_page, write_feedback
from wordvec_autograder.reports.feedback_files import as_file_named
from wordvec_autograder.reports.history import student_history

TASK, QUESTION, OTHER = next(iter(TASKS)), *list(questions())[:2]
MOST = TASKS[TASK].points
ITEMS = [
    RubricItem(QUESTION, "1", "Finds $x^2$.", 1, 4),
    RubricItem(QUESTION, "2", "Gives the reason.", 2, 4),
    RubricItem(QUESTION, "3", "Drops a sign.", -0.5, 4),
    RubricItem(QUESTION, "4", "Does a third.", 1, 3),
    RubricItem(QUESTION, "5", "Does another third.", 1, 3),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return make_run(
        tmp_path_factory.mktemp("run"),
        student("graded", answer="An answer.", result=outcome([TASK])),
        student("by-hand", "no-module", answer="An answer."),
        student("007", name="词向量 Ü"),
        student("2021010112345678", "refused", name="=1+1"),
        student("nothing", "missing"),
    )


def graded(run, name, *added):
    """The facts with these added, and the grade. A mark is for the work as it is at that point."""
    version = results_version(Course.find(), run.assignment, "another seed")
    facts = [*run.facts.by_number.values()]

    def grade():
        return compute_grades(Facts(facts), version, None, run.blobs).by_id[name]

    subjects = grade().subjects
    for fact in added:
        if isinstance(fact, Mark):
            fact = structs.replace(fact, sender=name, subject=fact.subject or subjects[fact.cell])
        facts.append(structs.replace(fact, number=len(facts) + 1, at=facts[0].at))
    return Facts(facts), grade()


def mark(cell, points=None, subject="", **fields):
    return Mark("", cell, subject, points, **fields)


def page(run, name, *added, **changes):
    grade = replace(graded(run, name, *added)[1], **changes)
    return BeautifulSoup(feedback_page(read_contents(grade, run.blobs)), "html.parser")


def history(run, *added, **changes):
    facts, grade = graded(run, "graded", *added)
    return " ".join(" ".join(student_history(facts, replace(grade, **changes), run.path)).split())


def words(element):
    return " ".join(element.get_text(" ").split())


def figures(element, selector):
    """The points on these lines, and 0 for those that have none yet."""
    texts = (words(cell).split()[0].replace("−", "-") for cell in element.select(selector))
    return [Decimal(text) if text[-1].isdigit() else 0 for text in texts]


POINTS = st.none() | st.sampled_from([0, 0.125, 1 / 3, 1, 2.5, 4, 15, -1])
TICKS = st.lists(st.sampled_from("12345"), unique=True).map(tuple)
MARKS = st.builds(
    mark,
    st.sampled_from([*list(TASKS)[:2], QUESTION, OTHER]),
    POINTS,
    st.sampled_from(["", "", "", "", "", "other work"]),
    extra_credit=POINTS,
) | st.builds(mark, st.just(QUESTION), POINTS, items=TICKS)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(["graded", "by-hand"]),
    st.lists(MARKS, max_size=4, unique_by=lambda mark: mark.cell),
    st.sampled_from([0, 10, 100 / 3, 500]),
)
def test_the_lines_add_up(run, name, marks, penalty):
    if name == "by-hand":
        marks = [*marks, *(mark(t, 1.005) for t in TASKS.keys() - {m.cell for m in marks})]
    grade = replace(graded(run, name, *ITEMS, *marks)[1], penalty=penalty, seconds_late=penalty)
    shown = BeautifulSoup(feedback_page(read_contents(grade, run.blobs)), "html.parser")
    *lines, total = figures(shown, ".summary .points")
    assert float(total) == (grade.total or 0)
    assert grade.total is None or sum(lines) == total
    for group, subtotal in zip(("#tasks", "#written"), lines, strict=False):
        assert sum(figures(shown, f"{group} > section > .head .points")) == subtotal
    for section in shown.select("#tasks > section, #written > section"):
        [points], items = figures(section, ":scope > .head .points"), figures(section, "dd .points")
        assert points <= grade.spec.points[section["id"]]
        assert not items or sum(items) == points
    for line in shown.select(".head"):
        assert not words(line).startswith("Rounding") or abs(*figures(line, ".points")) < 0.1


def test_an_overruled_task_counts_among_the_tasks(run):
    marks = [mark(TASK, MOST - 1, comment="Nearly."), *(mark(name, 4) for name in questions())]
    shown = page(run, "graded", *marks)
    assert [words(line) for line in shown.select(".summary > *")] == [
        f"Tasks {FULL - 1:g} / {FULL:g}",
        "Written answers 12 / 12",
        "Total 99 / 100",
    ]
    for expected in (f"{MOST - 1:g} / {MOST:g}", "The checks gave 0", "Nearly.", "Got 2, not 1."):
        assert expected in words(shown.find(id=TASK))


def test_work_scored_by_hand_is_shown_task_by_task(run):
    shown = page(run, "by-hand", *(mark(name, 2) for name in TASKS))
    assert figures(shown, "#tasks .points") == [2] * len(TASKS)
    assert "scored your tasks by hand" in words(shown) and "Ask your" not in words(shown)
    assert f"{len(TASKS) - 1} not yet scored" in words(page(run, "by-hand", mark(TASK, 2)))


def test_extra_credit_the_penalty_and_the_floor_have_lines(run):
    late = {"seconds_late": 2.5 * 86400, "days_late": 3, "penalty": 100}
    late |= {"late_days_used": 2, "late_days_left": 0}
    days = "counts as 3 days; 2 late days used, 0 left"
    shown = page(run, "graded", mark(TASK, extra_credit=2), **late)
    earned = FULL - MOST + 2
    assert [words(line) for line in shown.select(".summary > *")][1:] == [
        "Written answers (3 not yet marked) – / 12",
        f"Extra credit ({TASK}) +2",
        f"2 days 12 hours late ({days}) −100",
        f"A total is never below 0 +{100 - earned:g}",
        "Total so far 0 / 100",
    ]
    assert f"-100 Late by 2 days 12 hours: {days}" in history(run, **late)
    assert "1 late day left." in words(page(run, "graded", late_days_left=1))


def test_only_the_items_that_were_given_are_shown(run):
    shown = page(run, "graded", *ITEMS, mark(QUESTION, 0.25, items=("1", "3")))
    assert [words(line) for line in shown.select(".items .head")] == [
        "Finds x 2 . +1",
        "Drops a sign. −0.5",
        "The marker's adjustment +0.25",
    ]
    spec = graded(run, "graded")[1].spec
    others = [ITEMS[1], *notebook_items(spec, QUESTION)]
    assert not [item for item in others if item.text in words(shown)]
    assert "# Drops a sign.  −0.5\n" in as_file_named("a.py", str(shown)).decode()


@pytest.mark.parametrize("doubt", [{"subject": "other work"}, {}])
def test_a_mark_in_doubt_is_not_shown(run, doubt):
    marks = [mark(QUESTION, items=(key,), comment="Doubted.", **doubt) for key in "12"]
    shown = page(run, "graded", *ITEMS, *marks)
    assert "to be marked again / 4" in words(shown.find(id=QUESTION))
    assert not shown.select(".items") and "Doubted." not in words(shown)
    assert words(shown.select_one(".total")) == "Total – / 100"


def test_a_stored_page_follows_an_edit_of_a_rubric_item(run, tmp_path):
    for text in ("Finds it.", "Finds it again."):
        added = structs.replace(ITEMS[0], text=text), mark(QUESTION, items=("1",))
        grade = graded(run, "graded", *added)[1]
        write_feedback(tmp_path / "page.html", read_contents(grade, run.blobs))
        assert text in (tmp_path / "page.html").read_text()


@pytest.mark.browser
def test_a_marked_page_fits_a_phone(run, browser):
    wide = f"${'+x' * 60}$"
    item = structs.replace(ITEMS[0], text=wide)
    marks = mark(QUESTION, items=("1",), comment=f"${wide}$"), mark(TASK, 1, comment=wide)
    tab = browser.new_page(viewport={"width": 360, "height": 700})
    tab.set_content(str(page(run, "graded", item, *marks)))
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.locator(".items .points").bounding_box()["x"] < 340
    tab.close()


def test_grades_csv_opens_in_excel(run):
    assert (run.path / "grades.csv").read_bytes().startswith(codecs.BOM_UTF8)
    rows = read_csv(run.path / "grades.csv", "student")
    assert list(rows["007"])[7 + len(TASKS) :] == [
        "hold",
        "name",
        *questions(),
        "days_late",
        "feedback",
    ]
    assert (rows["007"]["name"], rows["2021010112345678"]["name"]) == ("词向量 Ü", "'=1+1")
    assert all(run.path / row["feedback"] == run.feedback_file(s) for s, row in rows.items())


@pytest.mark.parametrize(
    ("name", "marks", "cell"),
    [
        ("graded", [mark(QUESTION, 0.5, items=("2",))], "2.5"),
        ("graded", [], ""),
        ("graded", [mark(QUESTION, 1), mark(QUESTION, 2)], ""),
        ("007", [], "0"),
        ("nothing", [], "0"),
        ("2021010112345678", [], ""),
    ],
    ids=["marked", "unmarked", "in doubt", "blank", "missing", "unread"],
)
def test_a_questions_column_tells_zero_from_unknown(run, name, marks, cell):
    grade = graded(run, name, *ITEMS, *marks)[1]
    assert dict(zip(*grades_csv.table(grade.spec, [grade]), strict=True))[QUESTION] == cell


def test_history_shows_items_their_edits_and_todays_value(run):
    edits = [structs.replace(item, points=3, marker="editor") for item in ITEMS[:2]]
    said = history(run, *ITEMS, mark(QUESTION, 0.5, items=("1",)), *edits)
    assert f"{QUESTION}: 0.5 and rubric items, worth 3.5 today, counts +1 Finds $x^2$." in said
    assert "+1 of 4 “Finds $x^2$.”, became +3 of 4 “Finds $x^2$.”, by editor" in said
    assert ITEMS[1].text not in said


def test_history_says_that_a_mark_was_scaled(run):
    notebook = json.loads(run.facts.setup.source_notebook)
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == QUESTION:
            cell["metadata"]["nbgrader"]["points"] = 8
    setup = structs.replace(run.facts.setup, source_notebook=json.dumps(notebook))
    said = history(run, mark(QUESTION, 3), setup)
    assert "3, scaled because its points were changed from 4 to 8, worth 6 today, counts" in said


def test_history_tells_replaced_marks_from_those_in_doubt(run):
    first = len(run.facts.by_number) + 1
    said = history(run, mark(OTHER, 1), mark(OTHER, 2, replaces=(first,)), mark(OTHER, 3))
    assert all(f"{OTHER}: {end}" in said for end in ("1, replaced", "2, in doubt", "3, in doubt"))
