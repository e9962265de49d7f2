import shutil

import pytest

from support.classroom import mark
from support.semester import Semester, deadlines, grader, work
from support.uploads import lay_out, questions, zipped
from wordvec.errors import WordvecError
from wordvec_autograder.grading import pools

from .test_stock import nbgrader

BOTH = "a1", "a4"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "grade_module", grader)
    return Semester(tmp_path)


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file"


def worksheet(*people):
    rows = (f"Participant {n},{name},{login}@example.org,-,,100.00\n" for n, name, login in people)
    return "Identifier,Full name,Email address,Status,Grade,Maximum grade\n" + "".join(rows)


def test_with_no_settings_assignments_weigh_alike_and_missing_work_is_zero(course):
    course.run("a1", {"steady": 60, "skips": 40, "交作业": 50})
    course.run("a4", {"steady": 30, "交作业": 50})
    rows = course.sheet("a4", "a1", "a4/../a4")
    assert [*rows["steady"].items()][2:5] == [("a1", "60"), ("a4", "30"), ("total", "45")]
    assert [rows["skips"][key] for key in ("a4", "total", "missing")] == ["0", "20", "a4"]
    assert (course.top / "term.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,name,")
    assert "a1 50%, a4 50%" in course.said and len(rows) == 3


def test_moodles_numbers_are_no_evidence_and_addresses_are(course):
    first = [(1, "Same Name", "one"), (2, "Same Name", "two"), (3, "Before Marriage", "weds")]
    second = [(2, "Same Name", "one"), (1, "Same Name", "two"), (9, "Wholly Renamed", "weds")]
    for name, people in (("a1", first), ("a4", second)):
        points = {"one": 10, "two": 30, "weds": 50}
        course.run(name, {moodle(who, n): points[a] for n, who, a in people}, worksheet(*people))
    found = {row["email"]: (row["a1"], row["a4"]) for row in course.sheet(*BOTH).values()}
    assert found == {f"{a}@example.org": (str(n), str(n)) for a, n in points.items()}


def test_with_no_worksheet_only_a_name_that_nobody_shares_joins(course):
    course.run(
        "a1", {moodle("Only One", 1): 10, moodle("Same Name", 2): 20, moodle("Same Name", 3): 40}
    )
    course.run(
        "a4", {moodle("Only One", 2): 30, moodle("Same Name", 3): 20, moodle("Same Name", 1): 40}
    )
    totals = course.term_totals(*BOTH)
    assert totals.pop("Only One_1") == 20 and "by name alone: 1" in course.said
    assert sorted(totals.values()) == ["a1:unclear-person"] * 2 + ["a4:unclear-person"] * 2
    assert {"a1:Same Name_3", "a4:Same Name_3"} < totals.keys()
    settled = """[people]
    same = [["a1:Same Name_2", "a4:Same Name_3"], ["a1:Same Name_3", "a4:Same Name_1"]]"""
    assert sorted(course.term_totals(*BOTH, settings=settled).values()) == [20, 20, 40]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (moodle("Old Name", 1), moodle("Quite Other", 1)),
        (moodle("Works Alone", 1), moodle("Team 1", 7)),
        ("a-login", moodle("Full Name", 1)),
        ("a-login", "2021001"),
        ("a-login", "A_Login"),
    ],
)
def test_two_who_never_appear_together_are_held_until_told_apart(course, before, after):
    course.run("a1", {before: 20})
    course.run("a4", {after: 40})
    rows = course.sheet(*BOTH)
    assert [row["total"] for row in rows.values()] == ["", ""]
    pair = course.said.split("same = ")[1].split(" or ")[0]
    assert [*course.term_totals(*BOTH, settings=f"[people]\nsame = {pair}").values()] == [30]
    apart = course.term_totals(*BOTH, settings=f"[people]\ndifferent = {pair}")
    assert sorted(apart.values()) == [10, 20]


def test_canvas_moodle_and_folders_in_one_term(course):
    gradebook = 'Student,ID,SIS User ID,SIS Login ID,Section\n"Source, Every",71,2021001,every,A\n'
    course.run("a1", {"sourceevery_71_5_": 10}, gradebook)
    course.run("a2", {"renamed_71_6_": 20})
    course.run("a3", {moodle("Every Source", 4): 30}, worksheet((4, "Every Source", "every")))
    course.run("a4", {"2021001_作业": 40})
    course.run("a5", {moodle("Every Source", 71): 50})
    assert course.term_totals("a1", "a2", "a3", "a4", "a5") == {"sourceevery_71": 30}


def test_a_row_number_in_two_lists_joins_nobody(course):
    course.run("a1", {"1": 10, "2": 30}, "id,name\n1,Listed First\n2,Comes Second\n")
    course.run("a4", {"1": 30, "2": 10}, "id,name\n1,Comes Second\n2,Listed First\n")
    assert all("unclear-person" in hold for hold in course.term_totals(*BOTH).values())


def test_group_work_counts_for_each_member(course):
    course.run("a1", {"sends": 20, "shares": 40})
    course.run("a4", {"sends": 60}, "student,group\nsends,Team\nshares,Team\n")
    assert course.term_totals(*BOTH) == {"sends": 40, "shares": 50}


def test_a_canvas_group_with_no_roster_gives_nobody_a_zero(course):
    course.run("a1", {"sends_1_5_": 20, "shares_2_6_": 40})
    course.run("a4", {"team_1_7_": 60})
    assert course.term_totals(*BOTH) == {"sends_1": 40, "shares_2": "a4:group-suspected"}


def test_joiners_leavers_and_strays(course):
    course.run("a1", {"stays": 20, "leaves": 40}, "student\nstays\nleaves\nidle\n")
    course.run("a4", {"stays": 40, "joins": 60}, "student\nstays\njoins\nidle\n")
    expected = {"stays": 30, "idle": 0, "joins": "a1:not-enrolled", "leaves": "a4:not-enrolled"}
    assert course.term_totals(*BOTH) == expected
    settings = '[a1]\nexcused = ["joins"]\n[a4]\nzero = ["a1:leaves"]'
    expected |= {"joins": 60, "leaves": 20}
    assert course.term_totals(*BOTH, settings=settings) == expected
    course.run("a4", {"idel": 50})
    assert course.term_totals(*BOTH, settings=settings)["idle"] == "a4:unclear-person"
    course.command("match", course.top / "a4", "idel", "idle")
    assert course.term_totals(*BOTH, settings=settings) == expected | {"idle": 25}


def test_unmarked_work_is_no_number_even_if_it_might_be_dropped(course):
    course.run("a1", {"writes": (20, -1, "An answer.")})
    course.run("a4", {"writes": 60})
    row = course.sheet(*BOTH, settings="drop_lowest = 1")["writes"]
    assert (row["a1"], row["total"], row["hold"]) == ("held", "", "a1:unmarked")
    assert course.term_totals(*BOTH, settings='[a1]\nexcused = "writes"') == {"writes": 60}
    mark(f"sqlite:///{course.top}/a1/gradebook.db", "writes", dict.fromkeys(questions(), 2))
    assert course.term_totals(*BOTH) == {"writes": 40 + len(questions())}
    assert "written again" in course.said


def test_the_drop_is_the_one_that_helps_most(course):
    course.file.write_text(
        deadlines(
            "drop_lowest = 1", "a1", "a2", "a4", a1="weight = 1", a2="weight = 10", a4="weight = 1"
        )
    )
    for name, points in (("a1", 10), ("a2", 20), ("a4", 70)):
        course.run(name, {"uneven": points})
    row = course.sheet("a1", "a2", "a4")["uneven"]
    assert (row["total"], row["dropped"]) == ("40", "a2")
    course.file.write_text(course.file.read_text().replace("= 10", "= 10\nnever_drop = true"))
    assert course.term_totals("a1", "a2", "a4") == {"uneven": round(270 / 11, 2)}
    assert course.term_totals("a1") == {"uneven": 10} and "leaves out a2, a4" in course.said


def test_mistakes_are_named_and_nothing_is_lost(course):
    course.run("a1", {"steady": 20})
    course.run("a4", {"steady": 40})
    for settings, words in [
        ("drop_lowset = 1", "did you mean `drop_lowest`"),
        ("drop_lowest = 1.5", "whole number"),
        ("[a1]\ndrop_lowest = 1", "at the top"),
        ("weight = 1", "under an assignment"),
        ("[a1]\nweight = 1", "a4 none"),
        ("[a1]\nweight = -1", "from 0"),
        ("[a1]\nweight = nan", "from 0"),
        ("[a1]\nweight = 0\n[a4]\nweight = 0", "is 0"),
        ("[A1]\nweight = 1", "not one of a1"),
        ("[weights]\na1 = 1", r"\[weights\] is not"),
        ('[a1]\nexcused = ["stedy"]', "'stedy' matches no student"),
        ('[people]\nsame = ["a1:steady", "a4:steady"]', "lists of names"),
        ("late_days = 3", "no run has it"),
    ]:
        with pytest.raises(WordvecError, match=words):
            course.sheet(*BOTH, settings=settings)
    shutil.copytree(course.top / "a1", course.top / "copy")
    for other, words in (("copy", "both hold a1"), ("downloads", "not the output")):
        with pytest.raises(WordvecError, match=words):
            course.sheet("a1", other)
    for name in ("a1/grades.csv", "a1/record.db", "a1", "term.toml", "new.xlsx"):
        with pytest.raises(WordvecError, match="term sheet"):
            course.command("term", course.top / "a1", "-o", course.top / name)
    assert not (course.top / "term.csv").exists()
    assert course.totals("a1") == {"steady": 20}


def test_nbgraders_own_cycle_gives_what_its_export_does(course, repo):
    config = (repo / "nbgrader_config.py").read_text()
    lay_out(
        course.top,
        {"nbgrader_config.py": f"{config}c.LateSubmissionPlugin.penalty_method = 'zero'"},
    )
    for name, folder, *given in [
        ("a1", "writes", 20, -1, "An answer."),
        ("a1", "late", 20, 30),
        ("a4", "writes", 40, -1, "YOUR ANSWER HERE"),
        ("a4", "late", 40, 30),
    ]:
        lay_out(course.top, work(name, f"submitted/{folder}/{name}", *given))
    assert (
        nbgrader(course.top, "db", "assignment", "add", "a1", "--duedate", "2026-01-01 12:00 UTC")
        == 0
    )
    assert [nbgrader(course.top, "autograde", name) for name in BOTH] == [0, 0]
    mark(f"sqlite:///{course.top}/gradebook.db", "writes", dict.fromkeys(questions(), 2))
    records, writes = ("records/a1", "records/a4"), 30 + len(questions())
    assert course.term_totals(*records) == {"writes": writes, "late": 20}
    course.file.write_text(deadlines("late_days = 3\npenalty_per_day = 10", *BOTH))
    assert course.term_totals(*records) == {"writes": writes, "late": 25}


def test_moodle_ids_that_nbgraders_gradebook_keeps_make_no_extra_rows(course, repo):
    lay_out(course.top, {"nbgrader_config.py": (repo / "nbgrader_config.py").read_text()})
    for name, first, second in (("a1", 1, 2), ("a4", 2, 3)):
        files = work(name, moodle("Does Well", first), 60) | work(name, moodle("Tries", second), 20)
        lay_out(course.top, {f"downloaded/{name}/archive/all.zip": zipped(files)})
        assert [nbgrader(course.top, step, name) for step in ("zip_collect", "autograde")] == [0, 0]
    assert course.term_totals("records/a1", "records/a4") == {"Does Well_1": 60, "Tries_2": 20}
