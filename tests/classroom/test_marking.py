"""What the marking page sends to the record, with no browser."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from support.classroom import FULL, TASKS, Term, make_run, student
from support.review import Tab
from support.uploads import PNG, questions
from wordvec.errors import WordvecError
from wordvec_autograder.frontends.review.changes import changed_lines, changed_words
from wordvec_autograder.frontends.review.marking import RefusedError
from wordvec_autograder.gradebook.facts import Mark

Q = next(iter(questions()))
MOST = questions()[Q]


@pytest.fixture
def term(tmp_path):
    answers = {"own": "My own.", "same-1": "Alike.", "same-2": "Alike.", "blank": None}
    make_run(tmp_path / "out", *(student(name, answer=text) for name, text in answers.items()))
    return Term(tmp_path)


def written(term):
    return {
        name: total if isinstance(total, str) else total - FULL
        for name, total in term.totals.items()
    }


def test_changing_an_items_points_changes_everyone_who_has_it(term):
    tab = Tab(term.out, "first")
    tab.mark("own", ticks=[0, 1])
    tab.mark("same-1", ticks=[1], typed=0.5)
    tab.mark("same-2", ticks=[0])
    Tab(term.out, "second").edit(1, points=1.5)
    assert written(term) == {"own": 2.5, "same-1": 2, "same-2": 1, "blank": 0}
    tab.load()
    tab.edit(1, points=MOST)
    assert written(term)["own"] == MOST
    tab.edit(1, points=-MOST)
    assert written(term)["own"] == 0


def test_an_item_is_not_changed_from_a_stale_page_nor_removed_while_it_is_given(term):
    tab, stale = Tab(term.out, "first"), Tab(term.out, "second")
    tab.mark("own", ticks=[0])
    tab.edit(0, points=2)
    with pytest.raises(RefusedError, match="just changed"):
        stale.edit(0, text="Reworded.")
    with pytest.raises(RefusedError, match="Some answers have"):
        tab.edit(0, removed=True)
    tab.edit(1, removed=True)
    with pytest.raises(RefusedError, match="removed"):
        stale.mark("same-1", ticks=[1])
    assert written(term)["own"] == 2


def test_only_identical_work_is_stacked(term):
    make_run(
        term.out,
        student("with-picture", answer="Alike.", documents={"a.png": PNG}),
        student("with-more", answer="Alike.", loose_text="And more."),
        student("blank-too"),
        *(student(f"unread-{n}", unread=("a.rar",)) for n in (1, 2)),
        *(student(f"no-module-{n}", status="no-module") for n in (1, 2)),
    )
    stacks = Tab(term.out, "first").stacks()
    assert [s for s in stacks if s[1:]] == [
        ["same-1", "same-2"],
        ["blank", "blank-too", "no-module-1", "no-module-2"],
    ]
    assert all(len(stack) == 1 for stack in Tab(term.out, "first", next(iter(TASKS))).stacks())


def test_another_markers_mark_is_replaced_only_by_one_who_saw_it_and_chose_to(term):
    unaware = Tab(term.out, "second")
    Tab(term.out, "first").mark("own", typed=3)
    unaware.mark("own", typed=1, overrule=True)
    assert written(term)["own"] == "marks-differ"
    Tab(term.out, "third").mark("own", typed=2)
    assert written(term)["own"] == "marks-differ"
    Tab(term.out, "third").mark("own", typed=2, overrule=True)
    assert written(term)["own"] == 2


def test_a_mark_from_a_stale_tab_stays_with_the_answer_that_it_showed(term):
    stale = Tab(term.out, "first")
    make_run(term.out, student("own", answer="My new one."))
    stale.mark("own", typed=3)
    assert written(term)["own"] == "changed-since-marked"
    assert stale.work("own")["changes"]["html"] == "My <del>own</del><ins>new one</ins>."
    term.command("withdraw", "own", term.uploads("own")[-1])
    assert written(term)["own"] == 3


@pytest.mark.parametrize(
    "mark",
    [
        {"typed": -1},
        {"typed": MOST + 0.01},
        {"extra_credit": MOST + 1},
        {"extra_credit": -1},
        {"typed": 1, "subject": "0" * 32},
    ],
    ids=str,
)
def test_a_mark_out_of_range_is_refused(term, mark):
    tab = Tab(term.out, "first")
    with pytest.raises(RefusedError):
        tab.mark("own", **mark)
    assert not tab.marking.run.facts.of(Mark)


def test_a_mark_that_is_sent_again_adds_nothing(term):
    tab, again = Tab(term.out, "first"), Tab(term.out, "first")
    assert tab.mark("same-1", "same-2", ticks=[0]) == again.mark("same-1", "same-2", ticks=[0])
    assert len(again.marking.run.facts.of(Mark)) == 2


def test_a_locked_record_fails_one_save_and_not_the_next(term):
    tab = Tab(term.out, "first")
    with closing(sqlite3.connect(term.out / "record.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError):
            tab.mark("own", typed=3)
    tab.mark("own", typed=3)
    assert written(term)["own"] == 3


def test_nothing_is_appended_to_an_older_record_that_was_put_in_its_place(term, tmp_path):
    shutil.copy(term.out / "record.db", tmp_path)
    tab = Tab(term.out, "first")
    tab.mark("own", typed=3)
    shutil.copy(tmp_path / "record.db", term.out)
    with pytest.raises(WordvecError, match="replaced"):
        tab.mark("same-1", typed=1)
    assert written(term)["own"] == 3


def test_nbgraders_gradebook_keeps_the_items_until_it_is_edited(term):
    tab = Tab(term.out, "first")
    tab.mark("same-1", "same-2", ticks=[0])
    term.command("export")
    term.mark("same-2", {Q: 3})
    tab.edit(0, points=2)
    assert written(term) == {"own": 0, "same-1": 2, "same-2": 3, "blank": 0}


@pytest.mark.parametrize("seed", range(3))
def test_markers_in_any_order_give_what_a_simple_model_gives(term, seed):
    rng, names = random.Random(seed), ["own", "same-1", "same-2"]
    tabs, worth = [Tab(term.out, marker) for marker in ("first", "second")], [1] * 4
    standing, seen = {name: [] for name in names}, {}
    for step in range(40):
        tab, name = rng.choice(tabs), rng.choice(names)
        if tab not in seen or rng.random() < 0.7:
            tab.load()
            seen[tab] = {who: [*marks] for who, marks in standing.items()}
            if rng.random() < 0.3:
                worth[item := rng.randrange(4)] = rng.choice([-1, 0, 0.5, 2])
                tab.edit(item, points=worth[item])
        ticks, overrule = sorted(rng.sample(range(4), rng.randint(1, 3))), rng.random() < 0.6
        tab.mark(name, ticks=ticks, overrule=overrule, comment=str(step))
        gone = [mark for mark in seen[tab][name] if overrule or mark[0] is tab]
        standing[name] = [
            *(mark for mark in standing[name] if mark not in gone),
            (tab, step, ticks),
        ]
        seen[tab] = {who: [*marks] for who, marks in standing.items()}
    totals = written(term)
    for name, marks in standing.items():
        scores = {min(MOST, max(0, sum(worth[i] for i in ticks))) for *_, ticks in marks}
        assert totals[name] == (scores.pop() if len(scores) == 1 else "marks-differ")


def test_a_difference_is_text_and_shows_what_changed():
    assert changed_words("a <b> c", "a <i> c") == "a &lt;<del>b</del><ins>i</ins>&gt; c"
    assert changed_words("词向量", "词矩阵") == "词<del>向量</del><ins>矩阵</ins>"
    assert changed_words("Same.", "Same.") == changed_lines("x\r\n", "x\n") == ""
    lines = [f"line {n}\n" for n in range(50)]
    shown = changed_lines("".join(lines), "".join([*lines[:25], "new\n", *lines[25:]]))
    assert "line 24\n<ins>new\n</ins>line 25" in shown and "line 10" not in shown


def test_comments_that_are_written_at_the_same_time_both_reach_the_student(term):
    first, second = Tab(term.out, "first"), Tab(term.out, "second")
    second.mark("own", comment="Name the theorem.")
    first.mark("own", typed=3, comment="Nearly there.")
    assert written(term)["own"] == 3
    assert "Name the theorem." in term.feedback("own") and "Nearly there." in term.feedback("own")
