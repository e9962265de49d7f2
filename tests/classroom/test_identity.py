"""Whose work an upload is: groups, odd names and the instructor's matches."""

import zipfile

import pytest

from support.classroom import TASKS, scoring
from support.sheets import canvas_file, canvas_id, canvas_sheet, moodle_file, moodle_sheet
from support.uploads import questions
from wordvec.errors import WordvecError

EVERYONE = (11, 12, 13, 14)
TEAMS = {11: "Team A", 12: "Team A", 13: "Team B", 14: "Team B"}
SHARED = {11: 10, 12: 10, 13: 20, 14: 20}
MOODLE_TEAMS = {
    "Team A_3_assignsubmission_file/a1.zip": scoring(10),
    "Team B_11_assignsubmission_file/a1.zip": scoring(20),
}


def feedback_names(term):
    with zipfile.ZipFile(next(term.out.glob("upload/*.zip"))) as archive:
        return [name.split("_assign")[0] for name in archive.namelist()]


@pytest.mark.parametrize("roster", [True, False], ids=["roster", "only-at-export"])
def test_a_moodle_groups_number_is_no_participants(term, roster):
    sheet = moodle_sheet(EVERYONE, groups=TEAMS)
    term.run(MOODLE_TEAMS, roster and sheet, day=1)
    assert term.export(sheet) == SHARED
    assert feedback_names(term) == ["Team A_3", "Team B_11"]


def test_a_moodle_group_with_no_group_column_gives_nobody_its_grade_or_a_zero(term):
    term.run(MOODLE_TEAMS, moodle_sheet(EVERYONE), day=1)
    with pytest.raises(WordvecError, match="No grade could be filled in"):
        term.export(moodle_sheet(EVERYONE), "--missing-as-zero")
    term.command("match", "Team A_3", "early", "mails")
    term.command("match", "Team B_11", "quiet", "other")
    assert term.export(moodle_sheet(EVERYONE)) == SHARED


def test_older_moodles_copy_for_each_member_and_the_default_group(term):
    groups = TEAMS | dict.fromkeys((13, 14), "Default group")
    files = {f"Team A-{moodle_file(n)}": scoring(10) for n in (11, 12)}
    term.run(files | {"Default group_assignsubmission_file/a1.zip": scoring(20)}, day=1)
    assert term.export(moodle_sheet(EVERYONE, groups=groups)) == SHARED
    assert feedback_names(term) == ["Team A-Sends Early_11", "Team A-Mails Work_12"]


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (("teama_11_1_a1.zip", "teamb_14_2_a1.zip"), TEAMS),
        ((canvas_file(11, 1), canvas_file(14, 2)), TEAMS),
        (("team_1_11_1_a1.zip", "team_2_14_2_a1.zip"), {n: f"Team_{(n - 9) // 2}" for n in TEAMS}),
    ],
    ids=["group-name", "member-name", "numbered"],
)
def test_a_canvas_group_shares_its_work_and_its_marks(term, names, groups):
    files = dict(zip(names, (scoring(10, "Ours."), scoring(20)), strict=True))
    term.run(files, canvas_sheet(EVERYONE, groups=groups))
    term.mark(canvas_id(12))
    marked = 10 + len(questions())
    assert term.export(canvas_sheet(EVERYONE)) == SHARED | {11: marked, 12: marked}
    assert feedback_names(term) == list(names)


def test_groups_can_come_from_canvass_own_export_of_them(term):
    rows = "".join(f"N{n},{n},x{n},A,{team}\n" for n, team in TEAMS.items())
    groups = term.file("groups.csv", f"name,canvas_user_id,login_id,sections,group_name\n{rows}")
    files = {"teama_11_1_a1.zip": scoring(10), "teamb_14_2_a1.zip": scoring(20)}
    term.run(files, canvas_sheet(EVERYONE), options=["--roster", groups])
    assert term.export(canvas_sheet(EVERYONE)) == SHARED


def test_no_zero_is_given_where_a_canvas_group_is_suspected(term):
    term.run({"teama_11_1_a1.zip": scoring(10)})
    assert term.export(canvas_sheet(), "--missing-as-zero") == {11: 10}
    assert "looks like group work" in term.said and "`group` column" in term.said


def test_tutorial_groups_share_nothing(term):
    sheet = canvas_sheet(EVERYONE, groups=dict.fromkeys(EVERYONE, "Tuesday"))
    term.run({canvas_file(n, n): scoring(n) for n in (11, 12)}, sheet)
    assert term.export(sheet, "--missing-as-zero") == {11: 11, 12: 12, 13: 0, 14: 0}


def test_another_assignments_worksheet_fills_in_nobody(term):
    term.run({moodle_file(11): scoring(10)}, day=1)
    other = moodle_sheet([12]).replace("Participant 12", "Participant 11")
    with pytest.raises(WordvecError, match="No grade could be filled in"):
        term.export(other, "--missing-as-zero")
    assert term.export(moodle_sheet(), "--missing-as-zero") == {11: 10, 12: 0}


NUMBERED = "student,name\n2021001,王芳\n2021002,李明\n"


@pytest.mark.parametrize(
    "name", ["2021001_王芳", "王芳-2021001", "2021001王芳", "a1 2021001", "2021001+王芳+a1"]
)
def test_a_student_number_is_found_in_a_files_name(term, name):
    term.run({f"{name}.zip": scoring(10)}, NUMBERED)
    assert term.totals == {"2021001": 10, "2021002": 0}


@pytest.mark.parametrize("name", ["2021002_王芳", "2021001_2021002", "2021002王芳"])
def test_a_name_that_points_at_two_people_is_given_to_neither(term, name):
    term.run({f"{name}.zip": scoring(10)}, NUMBERED)
    assert term.totals == {name: 10, "2021001": "unclear-owner", "2021002": "unclear-owner"}
    term.command("match", name, "2021001")
    assert term.totals == {"2021001": 10, "2021002": 0}


def test_a_match_is_remembered_carries_the_marks_and_can_be_undone(term):
    term.run({"misspelt/a1.zip": scoring(10, "Mine.")}, canvas_sheet([11]))
    term.mark("misspelt")
    said = term.command("match", "misspelt", "early")
    term.run({"misspelt/a1.zip": scoring(20, "Mine.")})
    assert term.export(canvas_sheet([11])) == {11: 20 + len(questions())}
    term.command("undo", said.split("`undo` ")[1].split()[0])
    assert term.totals == {canvas_id(11): 0, "misspelt": 20 + len(questions())}


def test_a_newcomer_with_a_like_name_replaces_nobodys_work(term):
    roster = "student,email\nfirst,shared@one.example\nshared,shared@two.example\n"
    term.run({"first/a1.zip": scoring(1), "wei_li/a1.zip": scoring(2)})
    term.run({"shared/a1.zip": scoring(3), "li_wei/a1.zip": scoring(4)}, roster)
    assert term.totals == {"first": 1, "wei_li": 2, "shared": 3, "li_wei": 4}


def test_a_name_alone_matches_only_someone_with_no_other_work_and_no_namesake(term):
    roster = "student,name\none,Same Name\ntwo,Same Name\nthree,Has Work\nfour,Only One\n"
    folders = ("Same Name", "three", "Has Work", "Only One")
    term.run({f"{name}/a1.zip": scoring(10) for name in folders}, roster)
    held = {name for name, total in term.totals.items() if total == "unclear-owner"}
    assert held == {"one", "two", "three"} and "four" not in term.rows


def test_names_that_differ_in_case_alone_stay_apart(term):
    term.run({"same/a1.zip": scoring(1), "Same/a1.zip": scoring(2)}, day=1)
    assert len({name.casefold() for name in term.totals}) == 2


@pytest.mark.parametrize(
    "roster",
    [
        "student,name\n007,Has Zoë\nabsent,Sent Nothing\n",
        "\ufeffList;\r\n;\r\nStudent ID;Name;\r\n7;Has Zoë;\r\n;;\r\n absent ;Sent Nothing;\r\n",
        "sep=\t\nFirst name\tLast name\tUsername\nHas\tZoë\t007\nSent\tNothing\tabsent\n",
    ],
)
def test_everyone_on_a_roster_has_a_row_however_it_was_saved(term, roster):
    term.run({"007/a1.zip": scoring(1), "guest.zip": scoring(2)}, roster)
    assert term.totals == {"007": 1, "absent": 0, "guest": 2}
    assert "Has Zoë" in term.feedback("007") and "Not on the roster." in term.feedback("guest")


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "CSV UTF-8"),
        ("student\none\nOne\n", "2 times"),
        ("colour\nred\n", "no header"),
        ("student\n", "no students"),
        ("Student,ID,Section\nRounded,1.2E+11,A\n", "rounded"),
    ],
)
def test_a_bad_roster_is_explained_and_nothing_is_made(term, roster, words):
    with pytest.raises(WordvecError, match=words):
        term.run({"one/a1.zip": scoring(1)}, roster)
    assert not term.out.exists()


def test_namesakes_on_two_rosters_stay_apart(term):
    for login, points in (("wli1", 10), ("wli2", 50)):
        roster = term.file(
            f"{login}.csv", f"student,name,email\n{login},Wei Li,{login}@example.org\n"
        )
        term.run({f"{login}/a1.zip": scoring(points)}, options=["--roster", roster])
    assert term.totals == {"wli1": 10, "wli2": 50}


def test_the_latest_match_counts(term):
    term.run({"who/a1.zip": scoring(10)}, canvas_sheet())
    term.export(canvas_sheet(), "--match", "who=early")
    term.export(canvas_sheet(), "--match", "who=mails")
    assert term.export(canvas_sheet(), "--match", "who=early") == {11: 10}


def test_matching_one_suspected_group_releases_no_other(term):
    sheet = canvas_sheet([11, 12, 13, 14])
    term.run({"teamred_11_1_a1.zip": scoring(10), "teamtan_12_2_a1.zip": scoring(20)}, sheet)
    assert term.totals[canvas_id(13)] == "group-suspected"
    term.command("match", "teamtan_12", "mails", "other")
    assert 13 not in term.export(sheet, "--missing-as-zero")


def test_one_matched_upload_brings_no_marks_of_the_senders_other_work(term):
    term.run({canvas_file(11, 1): scoring(10, "Mine.")}, canvas_sheet())
    term.mark(canvas_id(11), {list(TASKS)[-1]: 2})
    term.run({canvas_file(11, 2): scoring(20, "The friend's.")})
    term.command("match", term.uploads(canvas_id(11))[1], "mails")
    assert term.totals == {canvas_id(11): 12, canvas_id(12): 20}


def test_feedback_on_matched_work_does_not_go_to_its_sender(term):
    term.run({canvas_file(11, 1): scoring(20)}, canvas_sheet())
    term.command("match", canvas_id(11), "mails")
    assert term.export(canvas_sheet()) == {12: 20}
    names = zipfile.ZipFile(term.out / "upload/a1-canvas-feedback.zip").namelist()
    assert not [n for n in names if "_11_" in n]


def test_match_to_one_member_is_to_that_member(term):
    ids = [11, 12, 13, 14]
    sheet = canvas_sheet(ids, groups={11: "Red", 12: "Red", 13: "Tan", 14: "Tan"})
    term.run({"red_11_1_a1.zip": scoring(10), "tan_13_2_a1.zip": scoring(30)}, sheet)
    term.run({"solo/a1.zip": scoring(50)})
    term.command("match", "solo", "mails")
    by_id = {k.rpartition("_")[2]: v for k, v in term.totals.items()}
    assert (by_id["11"], by_id["12"]) == (10, 50)


def test_a_student_keeps_their_id_when_matched_by_number(term):
    term.run({"2021001_王芳.zip": scoring(10)})
    [before] = term.totals
    term.run({"2021001_王芳.zip": scoring(10)}, "student,name\n2021001,王芳\n")
    assert list(term.totals) == [before]


def test_groups_that_may_be_tutorial_groups_share_nothing_unasked(term):
    sheet = canvas_sheet([11, 12, 13, 14], groups={11: "Mon", 12: "Mon", 13: "Tue", 14: "Tue"})
    term.run({canvas_file(n, n): scoring(n) for n in (11, 12, 13)}, sheet)
    assert term.export(sheet).get(14) is None


def test_a_group_that_is_renamed_keeps_its_marks(term):
    for name in ("Group 1", "Red"):
        sheet = moodle_sheet(groups={11: name, 12: name})
        term.run({f"{name}_7_assignsubmission_file/a1.zip": scoring(10, "Ours.")}, sheet, day=1)
        if name != "Red":
            term.mark("Sends Early_11")
    assert list(term.totals.values()) == [10 + len(questions())] * 2


def test_emailed_group_work_does_not_follow_its_sender_to_another_group(term):
    term.run(MOODLE_TEAMS, moodle_sheet(EVERYONE, groups=TEAMS), day=1)
    term.run({"mails/a1.zip": scoring(50)})
    term.run(MOODLE_TEAMS, moodle_sheet(EVERYONE, groups=TEAMS | {12: "Team B"}), day=1)
    assert set(term.totals.values()) == {"unclear-owner"}
    term.command("match", "mails", "early")
    assert sorted(term.totals.values()) == [20, 20, 20, 50]


def test_a_name_inside_a_files_name_keeps_its_bearer_from_a_zero(term):
    assert "Not on the roster" in term.run({"李明-作业1.zip": scoring(10)}, NUMBERED)
    assert term.totals["2021002"] == "unclear-owner"
