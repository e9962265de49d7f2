import itertools
import math
import random
import re
import shutil

import pytest

from support.classroom import mark, read_csv
from support.semester import Semester, deadlines, grader
from support.uploads import questions
from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.deadlines import read_deadline
from wordvec_autograder.grading import pools

THREE_DAYS = "late_days = 3\npenalty_per_day = 10"
BEST = 'attempt = "best"\npenalty_per_day = 10'
HELD = "unclear-late-days"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "grade_module", grader)
    return Semester(tmp_path)


def test_every_output_has_the_same_days_and_follows_an_earlier_extension(course):
    course.file.write_text(deadlines(THREE_DAYS, "a1", "a4"))
    course.run("a1", {"spends": (50, 30), "saves": 50})
    course.run("a4", {"spends": (50, 30), "saves": (50, 30)})
    assert course.totals("a1") == {"spends": 50, "saves": 50}
    assert course.totals("a4") == {"spends": 40, "saves": 50}
    history = course.command("history", course.top / "a4", "spends")
    for shown in (history, (course.top / "a4/feedback/spends.html").read_text()):
        assert "1 late day used, 0 left" in shown
    assert course.sheet("a1", "a4")["spends"]["late_days_used"] == "3"

    course.file.write_text(deadlines(THREE_DAYS, "a1", "a4", a1='extensions = {spends = "1 day"}'))
    assert "also count in a4" in course.command("export", course.top / "a1")
    assert course.term_totals("a1", "a4") == {"spends": 50, "saves": 50}
    assert read_csv(course.top / "a4/grades.csv", "student")["spends"]["total"] == "50"


def test_a_lost_record_holds_only_those_whom_it_could_affect(course):
    course.file.write_text(deadlines(THREE_DAYS, "a1", "a4", a1="max_late_days = 2"))
    course.run("a1", {"very-late": (50, 60)}, out="elsewhere/a1")
    said = course.run("a4", {"on-time": 50, "bit-late": (50, 5), "very-late": (50, 30)})
    assert course.totals("a4") == {"on-time": 50, "bit-late": 50, "very-late": HELD}
    assert 'folder = "PATH" under [a1]' in said
    course.file.write_text(course.file.read_text().replace("[a1]", '[a1]\nfolder = "elsewhere/a1"'))
    assert course.totals("a4") == {"on-time": 50, "bit-late": 50, "very-late": 40}
    shutil.copytree(course.top / "elsewhere/a1", course.top / "a1")
    with pytest.raises(WordvecError, match="counts late days from"):
        course.sheet("a1", "a4")


def test_two_copies_or_two_files_are_a_doubt(course):
    course.file.write_text(deadlines(THREE_DAYS, "a1", "a4"))
    course.run("a1", {"late": (50, 60)})
    shutil.copytree(course.top / "a1", course.top / "copy")
    assert "both hold a1" in course.run("a4", {"late": (50, 5)})
    shutil.rmtree(course.top / "copy")
    assert course.totals("a4") == {"late": 40}
    (own := course.top / "a4.toml").write_text(deadlines(THREE_DAYS, "a4"))
    assert "in one file" in course.command("export", course.top / "a4", "--deadlines", own)
    assert course.totals("a4") == {"late": HELD}
    with pytest.raises(WordvecError, match="spent twice"):
        course.sheet("a1", "a4")


def test_doubt_about_earlier_lateness_or_identity_is_carried_forward(course):
    settings = deadlines(THREE_DAYS, "a1", "a4", a1='extensions = {typo = "2 days"}')
    course.file.write_text(settings)
    course.run("a1", {"was-late": (50, 60), "was-early": 50, "2021001": (50, 60)})
    course.run("a4", dict.fromkeys(["was-late", "was-early", "renamed"], (50, 5)))
    assert course.totals("a4") == {"was-late": HELD, "was-early": 50, "renamed": HELD}
    same = '[people]\nsame = [["2021001", "renamed"]]'
    course.file.write_text(settings.replace("typo", "was-late") + same)
    assert course.totals("a4") == {"was-late": 50, "was-early": 50, "renamed": 40}


def test_late_days_follow_a_person_through_moodles_worksheets(course):
    def worksheet(name, times):
        head = "Identifier,Full name,Email address,Grade,Maximum grade,Last modified (submission)\n"
        rows = (f"Participant {n},Same Name,{who}@example.org,,100,{at}\n" for n, who, at in times)
        (course.top / f"{name}-times.csv").write_text(head + "".join(rows))

    tables = {name: f'submitted = "{name}-times.csv"' for name in ("a1", "a4")}
    course.file.write_text(deadlines(THREE_DAYS, *tables, **tables))
    worksheet("a1", [(1, "spends", "2026-01-04 09:00"), (2, "saves", "2026-01-01 09:00")])
    worksheet("a4", [(2, "spends", "2026-04-02 09:00"), (1, "saves", "2026-04-02 09:00")])
    for name in tables:
        course.run(name, {f"Same Name_{n}_assignsubmission_file": 50 for n in (1, 2)})
    assert course.totals("a4") == {"Same Name_1": 50, "Same Name_2": 40}
    # A newer worksheet, which no command on a1 has seen, shows work that may be later still.
    worksheet("a1", [(1, "spends", "2026-01-04 09:00"), (2, "saves", "2026-01-09 09:00")])
    assert course.totals("a4") == {"Same Name_1": HELD, "Same Name_2": 40}
    assert course.sheet(*tables)["Same Name_2"]["a1"] == "held"


def test_no_day_is_spent_that_does_not_help(course):
    rules = f"{THREE_DAYS}\nzero_after_days = 1"
    course.file.write_text(deadlines(rules, "a1", "a4"))
    course.run("a1", {"hopeless": (50, 24 * 5), "rescued": (50, 24 * 4)})
    course.run("a4", {"hopeless": (50, 70), "rescued": (50, 5)})
    assert course.totals("a1") == {"hopeless": 0, "rescued": 40}
    assert course.totals("a4") == {"hopeless": 50, "rescued": 40}


def test_the_best_attempt_bears_its_own_penalty_and_choose_wins(course):
    course.file.write_text(deadlines(BEST, "a1"))
    course.run("a1", {"worsens": (60, -9), "improves": (30, -9), "too-late": (50, -9)})
    course.run("a1", {"worsens": 40, "improves": (60, 5), "too-late": (55, 5)})
    assert course.totals("a1") == {"worsens": 60, "improves": 50, "too-late": 50}
    assert "number 1 of 2" in (course.top / "a1/feedback/worsens.html").read_text()
    uploads = re.findall(
        r"Upload (\d+) from", course.command("history", course.top / "a1", "worsens")
    )
    course.command("choose", course.top / "a1", "worsens", uploads[1])
    assert course.totals("a1")["worsens"] == 40
    course.run("a1", {"worsens": (20, 1)})
    assert course.totals("a1")["worsens"] == 40


def test_attempts_that_arrived_before_the_rule_are_graded(course):
    course.file.write_text(deadlines("", "a1"))
    course.run("a1", {"worsens": (40, -1)})
    course.run("a1", {"worsens": (60, -9)})  # older, so it is not graded
    assert course.totals("a1") == {"worsens": 40}
    course.file.write_text(deadlines(BEST, "a1"))
    assert course.totals("a1") == {"worsens": 60}


def test_answers_are_marked_until_the_best_is_known_and_no_mark_is_lost(course):
    def marked(student, points):
        mark(f"sqlite:///{course.top}/a1/gradebook.db", student, dict.fromkeys(questions(), points))
        return course.totals("a1")[student]

    course.file.write_text(deadlines(BEST, "a1"))
    course.run("a1", {"rewrites": (50, -9, "First."), "keeps": (60, -9, "Same."), "adds": (50, -9)})
    course.run(
        "a1", {"rewrites": (50, -1, "Next."), "keeps": (50, -1, "Same."), "adds": (50, 5, "New.")}
    )
    assert course.rows("a1")["keeps"]["hold"] == "unmarked"
    assert marked("keeps", 1) == 60 + len(questions())
    assert course.totals("a1")["adds"] == "unclear-best unmarked"
    assert marked("adds", 1) == 50
    assert "unclear-best" in marked("rewrites", 2)
    assert marked("rewrites", 1) == 50 + 2 * len(questions())


@pytest.mark.parametrize(
    ("top", "own", "words"),
    [
        ('penalty_per_day = "110%"', "", "a percentage"),
        ('attempt = "highest"', "", '"latest" or "best"'),
        ("late_days = 1.5", "", "whole number"),
        ("", "late_days = 2", "at the top"),
        ("", "[a4.extensions]\nlate_days = 2", "at the top"),
        ("late_days = 2", "[a4]\ndeu = 2026-04-01", "did you mean `due`"),
    ],
)
def test_a_mistake_in_the_rules_is_named(course, top, own, words):
    course.file.write_text(deadlines(top, "a1", a1=own))
    with pytest.raises(WordvecError, match=words):
        read_deadline(course.file, "a1")


@pytest.mark.parametrize("seed", range(4))
def test_a_random_term_equals_one_worked_out_by_hand(course, seed):
    rng, names = random.Random(seed), ("a1", "a2", "a4")
    in_percent, is_best = seed % 2, seed // 2
    allowance, drop = rng.randint(2, 4), rng.randint(0, 1)
    students = [f"student-{n}" for n in range(8)]
    weights = {name: rng.randint(1, 4) for name in names}
    limits = {name: rng.randint(1, 3) for name in names}
    excused = {name: rng.choice(students[i::3]) for i, name in enumerate(names)}
    rules = f"late_days = {allowance}\ndrop_lowest = {drop}\ngrace_minutes = 60\n"
    rules += f"penalty_per_day = {'"15%"' if in_percent else 7}\n" + 'attempt = "best"' * is_best
    own = {
        n: f'weight = {weights[n]}\nmax_late_days = {limits[n]}\nexcused = ["{excused[n]}"]'
        for n in names
    }
    course.file.write_text(deadlines(rules, *names, **own))
    sent = {
        (name, student): [
            (rng.randint(10, 70), hours)
            for hours in sorted(rng.sample(range(-30, 100), rng.choice([0, 1, 2, 2])))
        ]
        for name in names
        for student in students
    }
    for name, turn in rng.sample([*itertools.product(names, (0, 1))], 6):
        if uploads := {s: sent[name, s][turn] for s in students if sent[name, s][turn:]}:
            course.run(name, uploads, "\n".join(["student", *students]))

    rows = course.sheet(*names)
    for student in students:
        left, totals = allowance, {}
        for name in names:
            options = []
            for points, hours in sent[name, student][0 if is_best else -1 :]:
                days = max(0, math.ceil((hours - 1) / 24)) * (student != excused[name])
                free = min(days, left, limits[name])
                cost = (days - free) * (0.15 * points if in_percent else 7)
                options.append((round(max(0, points - cost), 2), -free))
            total, change = max(options, default=(0, 0))
            left += change
            assert (
                float(read_csv(course.top / name / "grades.csv", "student")[student]["total"])
                == total
            )
            if student != excused[name]:
                totals[name] = total
        means = (
            sum(weights[n] * totals[n] for n in kept) / sum(weights[n] for n in kept)
            for kept in itertools.combinations(totals, len(totals) - drop)
        )
        assert float(rows[student]["total"]) == pytest.approx(max(means), abs=0.0051)
        assert int(rows[student]["late_days_used"]) == allowance - left


def test_no_late_day_goes_on_excused_work(course):
    course.file.write_text(deadlines(THREE_DAYS, "a1", "a4", a1='excused = ["was-ill"]'))
    course.run("a1", {"was-ill": (50, 70)})
    course.run("a4", {"was-ill": (80, 30)})
    assert course.term_totals("a1", "a4") == {"was-ill": 80}


def test_further_settings_keep_the_weights_of_the_deadlines_file(course):
    course.file.write_text(deadlines("", "a1", "a4", a1="weight = 1", a4="weight = 3"))
    course.run("a1", {"steady": 80, "was-ill": 10})
    course.run("a4", {"steady": 40, "was-ill": 40})
    totals = course.term_totals("a1", "a4", settings='[a1]\nexcused = ["was-ill"]')
    assert totals == {"steady": 50, "was-ill": 40}
