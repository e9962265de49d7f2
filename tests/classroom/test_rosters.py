"""Rosters and other tables, as offices send them."""

import csv
import io
import random
import zipfile
from datetime import date, datetime

import pytest

from support.classroom import scoring
from support.sheets import canvas_file, canvas_sheet, moodle_file, moodle_sheet
from support.spreadsheets import as_csv, as_opened, workbook
from support.uploads import zipped
from wordvec.errors import WordvecError
from wordvec_autograder.gradebook.rosters import read_rosters
from wordvec_autograder.submissions import workbooks
from wordvec_autograder.submissions.roster import read_class_table

WESTERN = ["Prüfer", "Élève", "Größe", "Señal", "Sökande", "Inscrição", "L’Absent", "Læser"]
CHINESE = ["学生甲", "缺席者", "组长", "旁听", "迟交", "助教", "重修生", "班长"]


@pytest.fixture
def people(tmp_path):
    def read(content, id_column=None):
        path = tmp_path / "roster"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rosters([path], id_column)[0].people

    return read


def test_a_roster_reads_the_same_however_it_is_saved(people):
    draw = random.Random(13)
    for _ in range(150):
        names, encodings = draw.choice([(WESTERN, ["cp1252"]), (CHINESE, ["gbk"])])
        names = draw.sample(names, draw.randint(1, 3)) + ["Plain Name"] * draw.choice([0, 5, 60])
        listed = [(str(202101000001 + n), name) for n, name in enumerate(names)]
        title = draw.choice([[], [["Class list"], []]])
        rows = [*title, [draw.choice(["Student Number", "Matrikelnr."]), "Name"], *listed]
        saved = [
            as_csv(rows, draw.choice(",;\t"), encoding)
            for encoding in [*encodings, "utf-8", "utf-8-sig", "utf-16", "utf-16-le"]
        ]
        for content in saved:
            assert [(p.student, p.name) for p in people(content)] == listed


def test_a_title_is_passed_even_if_commas_would_leave_a_quote_open(people):
    assert people('List\nstudent;name\none;"Ends With,"\n')[0].name == "Ends With,"


def test_valid_utf8_is_always_read_as_utf8(people):
    draw = random.Random(13)
    blocks = [(0xC0, 0x17F), (0x410, 0x44F), (0x4E00, 0x9FA5), (0xAC00, 0xD7A3), (0x1F600, 0x1F640)]
    for _ in range(300):
        name = "".join(chr(draw.randint(*draw.choice(blocks))) for _ in range(draw.randint(1, 3)))
        assert people(f"student,name\none,{name}")[0].name == name


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("序号,学号,姓名,邮箱,小组", "1,2021001,Sends Work,a@example.org,Red"),
        ("学号 (Student ID),姓名/Name,电子邮件,组号", "2021001,Sends Work,a@example.org,Red"),
        ("Nr.;Name;Vorname;Matrikelnummer;E-Mail;Gruppe", "1;Work;Sends;2021001;a@example.org;Red"),
        ("NOM,PRENOM,Numéro étudiant,Courriel,Groupe", "Work,Sends,2021001,a@example.org,Red"),
        ("Nombre,Apellidos,Matrícula,Correo,Grupo", "Sends,Work,'2021001,a@example.org,Red"),
        ("#,Student No.,Student Name,E-mail,Team", '1,="2021001",Sends Work,a@example.org,Red'),
    ],
)
def test_headings_in_other_languages(people, header, row):
    [person] = people(f"{header}\n{row}\n")
    assert (person.student, person.name, person.group) == ("2021001", "Sends Work", "Red")
    assert "a@example.org" in person.aliases


@pytest.mark.parametrize(
    ("header", "rows", "ids"),
    [
        ("ID,Student Number", "1,2021001\n2,2021002", ["1", "2"]),
        ("No.,Student Number", "1,2021001\n2,2021002", ["2021001", "2021002"]),
        ("Login,Matrikelnummer", "one,2021001\ntwo,2021002", ["one", "two"]),
    ],
)
def test_work_is_matched_by_either_id(term, header, rows, ids):
    files = {f"{rows.split(',')[0]}/a1.zip": scoring(1), "2021002_a1.zip": scoring(2)}
    term.run(files, f"{header}\n{rows}\n")
    assert sorted(term.totals.values()) == [1, 2]
    assert [p.student for p in read_rosters([term.top / "roster.csv"])[0].people] == ids


@pytest.mark.parametrize("running", ["ID", "No."])
def test_two_rosters_that_both_count_from_one_stay_apart(term, running):
    for number, points in ((2021001, 10), (2021002, 20)):
        roster = term.file(f"{number}.csv", f"{running},Student Number\n1,{number}\n")
        term.run({f"{number}/a1.zip": scoring(points)}, options=["--roster", roster])
    assert sorted(term.totals.values()) == [10, 20]


def test_a_column_named_by_the_flag(term, people):
    roster = "Seat,ID,Exam code\n1,5,x1\n2,6,x2\n"
    term.run({"x1/a1.zip": scoring(1)}, roster, options=["--id-column", "exam CODE"])
    assert term.totals == {"x1": 1, "x2": 0}
    assert people("Kennung\nx1\n", "Kennung")[0].student == "x1"
    [first, _] = people(canvas_sheet(), "SIS Login ID")
    assert (first.student, first.lms_ids) == ("early", {"canvas": "11"})
    with pytest.raises(WordvecError, match=r"'Code'.*has: Seat, ID, Exam code"):
        people(roster, "Code")


def test_a_workbook_with_a_cover_a_title_and_a_sheet_for_each_section(people):
    header = [None, "学号", "姓名"]
    content = workbook(
        cover=[["Printed", date(2027, 1, 5)]],
        first=[["名单"], [], header, [None, 202101000001, "组长"], [None, (7, "0000"), "旁听"]],
        second=[header, [None, 2.02101000002e11, "班长"], [None, 202101000001, "组长"]],
        hidden=[["student"], ["dropped"]],
    )
    assert [person.student for person in people(content)] == [
        "202101000001",
        "0007",
        "202101000002",
    ]


@pytest.mark.parametrize("lms", ["canvas", "moodle"])
def test_an_lms_sheet_saved_as_a_workbook(term, lms):
    sheet = canvas_sheet() if lms == "canvas" else moodle_sheet()
    content = workbook(grades=[map(as_opened, row) for row in csv.reader(io.StringIO(sheet))])
    term.run({canvas_file(11, 1) if lms == "canvas" else moodle_file(11): scoring(9)}, content)
    assert term.export(content) == {11: 9}


def test_dates_in_a_workbook(term):
    times = [datetime(2027, 3, 5, 16, 59, 59, 999000), datetime(2027, 3, 6), date(2027, 3, 7)]
    path = term.file("times.xlsx", workbook(s=[["student", "submitted"], *enumerate(times)]))
    cells = [row[1] for row in read_class_table(path).rows]
    assert cells == ["2027-03-05 17:00:00", "2027-03-06 00:00:00", "2027-03-07"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("学号\n2021001\n2.02101E+11\n", r"row 3, 学号: 2.02101E\+11 is an id that Excel"),
        ("Login;Matrikelnummer\none;2,02101E+11\n", "Excel has rounded"),
        ("Student,ID,SIS User ID,Section\nOne,11,2E+11,A\n", "SIS User ID"),
        ("Identifier,Full name,ID number,Grade\nParticipant 1,One,2.1e+11,\n", "ID number"),
        (workbook(s=[["student"], [2.02101123456789e17]]), "Excel has rounded"),
        (workbook(a=[["student"], ["one"]], b=[["login"], ["two"]]), "sheets a, b"),
        (workbook(s=[["student"], ["one"]])[:-200], "damaged"),
        (zipped({"mimetype": "another kind of file"}), "not an Excel workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Save it as .xlsx"),
        ('student,name\none,"Open Quote\ntwo,Lost\n', "never closed"),
        (b"", "no header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_refused_with_the_cause(people, content, words):
    with pytest.raises(WordvecError, match=words):
        people(content)


def test_tables_past_the_limits_are_refused(people):
    with zipfile.ZipFile(io.BytesIO(workbook(s=[["student"], ["one"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with pytest.raises(WordvecError, match="unpacks to over 50 MB"):
        people(zipped(parts | {"xl/sharedStrings.xml": bytes(workbooks.MAX_UNPACKED_BYTES)}))
    sheet = "xl/worksheets/sheet1.xml"
    with pytest.raises(WordvecError, match="too many cells"):
        people(zipped(parts | {sheet: parts[sheet].replace(b'<row r="2"', b'<row r="999999999"')}))
    with pytest.raises(WordvecError, match="too many cells"):
        people("student," + "x," * 5000 + "\n" + "one\n" * 5000)
    with pytest.raises(WordvecError, match="too many cells"):
        people(zipped(parts | {sheet: b"<c/>" * workbooks.MAX_CELLS}))


def test_the_first_to_hand_in_does_not_lend_their_work_to_a_tutorial_group(term):
    roster = "Matrikelnummer;Gruppe\n" + "".join(f"20210{n:02};Di 10\n" for n in range(12))
    term.run({"2021000/a1.zip": scoring(50)}, roster)
    assert sorted(map(str, term.totals.values())) == ["50.0", *["group-suspected"] * 11]


def test_a_row_of_totals_is_nobody_and_a_name_with_no_id_is_somebody(term):
    term.run(
        {"2021000/a1.zip": scoring(50)},
        "Student Number,Name\n2021000,Has Id\n,Lacks Id\nTotal: 2,\n,Sum",
    )
    assert term.totals == {"2021000": 50, "Lacks Id": 0}
