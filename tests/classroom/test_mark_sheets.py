"""`marks export` and `marks import`."""

import csv
import random
from datetime import datetime

import openpyxl
import pytest
from msgspec import structs
from typer.testing import CliRunner

from support.classroom import make_run, student
from support.sheets import canvas_sheet
from support.spreadsheets import as_csv, as_opened, as_saved, workbook
from support.uploads import PNG_ADDRESS, pack, questions
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.cli import app
from wordvec_autograder.gradebook.facts import Mark, RubricItem
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.gradebook.run_folder import RunFolder
from wordvec_autograder.gradebook.sheets import cells
from wordvec_autograder.gradebook.sheets.rows import SheetReader
from wordvec_autograder.reports.marks_sheet import sheet_rows
from wordvec_autograder.submissions.tables import read_table, write_table

Q, OTHER = list(questions())[:2]
DIFFER, CHANGED = "marks-differ", "changed-since-marked"


class Marking:
    def __init__(self, top):
        self.top, self.out = top, top / "out"

    def command(self, name, *arguments):
        words = map(str, ["marks", name, self.out, *arguments])
        result = CliRunner().invoke(app, list(words), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def export(self, *options, name="blank.csv"):
        self.command("export", "-o", self.top / name, *options)
        with (self.top / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def save(self, rows, name="marks.csv", **typed):
        """The exported rows, with points, or points and a comment, typed in for question Q."""
        rows = [dict(row) for row in rows]
        for row in rows:
            if row["question"] == Q and (value := typed.get(row["student"])) is not None:
                row |= zip(("points", "comment"), str(value).split(" ", 1), strict=False)
        return self.file(name, as_csv([rows[0], *(row.values() for row in rows)]))

    def file(self, name, content):
        (path := self.top / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, *arguments):
        return self.command("import", *arguments)

    @property
    def run(self):
        return RunFolder(self.out, Record(self.out))

    @property
    def grades(self):
        return self.run.grades(Course.find(), None, ())

    @property
    def marks(self):
        return self.run.facts.of(Mark)

    @property
    def scores(self):
        """For question Q: each student's points, or why they do not count."""
        shown = {name: grade.marks.get(Q) for name, grade in self.grades.by_id.items()}
        return {name: cell.doubt or cell.mark.points for name, cell in shown.items() if cell}

    def on_page(self, name, points, comment="", marker="page", **fields):
        grade = self.grades.by_id[name]
        seen = tuple(m.number for m in self.marks if (m.sender, m.cell) == (name, Q))
        mark = Mark(name, Q, grade.subjects[Q], points, None, comment, marker, seen)
        self.run.record.append(structs.replace(mark, **fields))


@pytest.fixture
def empty(tmp_path):
    return Marking(tmp_path)


@pytest.fixture
def marking(empty):
    answers = {"one": "Same.", "three": "=1+1", "two": "Same.", "blank": None}
    make_run(empty.out, *(student(name, answer=text) for name, text in answers.items()))
    return empty


def resubmit(marking, name="one"):
    make_run(marking.out, student(name, answer="Better."))


def test_the_sheet(marking):
    marking.on_page("two", 1.5, "- too short")
    rows = marking.export()
    content = (marking.top / "blank.csv").read_bytes()
    assert content.startswith(
        b"\xef\xbb\xbfstudent,question,points,comment,max_points,answer,digest"
    )
    assert len(rows) == 3 * len(questions())
    own = {row["student"]: row for row in marking.export("--question", "1")}
    assert {row["question"] for row in own.values()} == {Q} and [*own][1] != "three"
    assert own["one"]["digest"] == own["two"]["digest"] != own["three"]["digest"]
    assert (own["two"]["points"], own["two"]["comment"]) == ("1.5", "'- too short")
    assert own["three"]["answer"] == "'=1+1"


def test_answers_that_a_cell_cannot_hold(empty):
    make_run(
        empty.out,
        student("drawn", answer=f"See ![plot]({PNG_ADDRESS})"),
        student("long", answer="😀 " * 20_000),
        student("scanned", documents={"answers.pdf": b"%PDF-1.4"}),
    )
    rows = {row["student"]: row for row in empty.export("--question", Q)}
    assert rows["drawn"]["answer"] == "See ![plot](picture)" and "picture" in rows["drawn"]["note"]
    assert len(rows["long"]["answer"].encode("utf-16-le")) < 2 * 32_767
    assert "cut short" in rows["long"]["note"] and "answers.pdf" in rows["scanned"]["note"]


def test_parts_are_disjoint_whole_and_even(empty):
    run = make_run(empty.out, *(student(f"s{n}", answer=f"Answer {n % 4}") for n in range(11)))
    grades = empty.grades

    def part(*share):
        return [row["key"] for row in sheet_rows(grades, run.blobs, list(questions()), *share)]

    for count in (2, 3, 5, 40):
        parts = [part(n, count) for n in range(1, count + 1)]
        assert sorted(key for keys in parts for key in keys) == sorted(part())
        assert max(map(len, parts)) - min(map(len, parts)) <= 1
    assert [row["key"] for row in empty.export("--part", "2/3")] == part(2, 3)
    words = ["marks", "export", str(empty.out), "-o", "unwritten.csv", "--part", "4/3"]
    assert CliRunner().invoke(app, words).exit_code == 2


def test_import_reaches_the_views_and_says_what_it_did(marking):
    said = marking.load(marking.save(marking.export(), one="2,5 Well argued", two=0, three=" Why?"))
    assert marking.scores == {"one": 2.5, "two": 0}
    assert "2 new marks" in said and "a comment but no points: row" in said
    assert "Well argued" in marking.run.feedback_file("one").read_text()


def test_export_writes_over_no_work(marking):
    rows = marking.export()
    for typed in ({"one": " Only a comment"}, {"one": "many"}, {"one": 2}):
        before = (path := marking.save(rows, **typed)).read_bytes()
        with pytest.raises(WordvecError, match="not imported"):
            marking.export(name="marks.csv")
        assert path.read_bytes() == before
    marking.load(path, "--marker", "first")
    assert "2" in [row["points"] for row in marking.export(name="marks.csv")]
    with pytest.raises(WordvecError, match="not a sheet of marks"):
        marking.export(name="out/grades.csv")


def test_a_sheet_means_the_same_however_excel_saves_it(empty):
    names = ["007", "7", "202101000001", "202101000002", "123456789012345678", "12e3", "3-2", "zoë"]
    names += ["组长"]
    make_run(empty.out, *(student(n, answer=f'{n}; "x",\n=2\t≤') for n in names))
    empty.on_page("zoë", 1.5, "σ ≤ 1;=x\nTwo lines 😀")
    empty.on_page("7", 1, "1/2")
    exported, reader = empty.export(), SheetReader(empty.run.facts, empty.grades)
    draw = random.Random(13)
    for _ in range(60):
        rows, wanted = [], {}
        for row in draw.sample(exported, draw.randint(1, len(exported))):
            if draw.random() < 0.5:
                typed = draw.choice([0, 0.25, 2, 2.5]), draw.choice(["", "Gut; schön", 'a, "b"\nc'])
                row = row | {"points": str(typed[0]), "comment": typed[1]}
                wanted[row["student"], row["question"]] = typed
            rows.append(row)
        dropped = draw.sample(["max_points", "answer", "digest", "note"], draw.randint(0, 4))
        header = [name for name in draw.sample([*rows[0]], len(rows[0])) if name not in dropped]
        table = [*draw.choice([[], [["Marks"], []]]), header]
        table += [[as_opened(row[name]) for name in header] for row in rows]
        delimiter, encoding = draw.choice(",;\t"), draw.choice(["utf-8-sig", "cp1252", "utf-16"])
        saved = [[as_saved(cell, draw.choice(".,")) for cell in row] for row in table]
        for content in (as_csv(saved, delimiter, encoding), workbook(marks=table)):
            sheet = reader.read(empty.file("saved", content))
            marks = [row.mark for row in sheet.rows if row.mark]
            assert not sheet.errors and not sheet.unscored
            assert {(m.sender, m.cell): (m.points, m.comment) for m in marks} == wanted


def test_any_comment_comes_back_as_it_was_exported(tmp_path):
    draw, path = random.Random(13), tmp_path / "sheet.csv"
    for _ in range(300):
        comment = "".join(draw.choices('=+-@;,"\n\t a1/é', k=draw.randint(1, 6))).strip()
        write_table(path, [["student", "comment"], ["one", cells.guarded(comment)]])
        assert cells.read_comment(read_table(path, bool, "").rows[0][1]) == comment


def test_a_workbook_goes_out_and_comes_back(marking):
    marking.on_page("two", 1.5)
    marking.command("export", "-o", path := marking.top / "marks.xlsx", "--question", Q)
    book = openpyxl.load_workbook(path)
    rows = {row[0].value: row for row in book.active}
    assert (rows["three"][5].value, rows["three"][5].data_type) == ("=1+1", "s")
    rows["one"][2].value = 2.5
    rows["two"][2].value = datetime(2027, 5, 1)  # what German Excel makes of 1.5
    book.save(path)
    assert "1 new mark, 1 unchanged, 1 blank" in marking.load(path)
    assert marking.scores == {"one": 2.5, "two": 1.5}


@pytest.mark.parametrize("options", [(), ("--marker", "page")])
def test_importing_again_changes_nothing_even_after_a_change(marking, options):
    rows = marking.export()
    marking.load(path := marking.save(rows, one=1, two="2 Good"), *options)
    marking.on_page("one", 3)
    before = marking.marks
    marking.load(path, *options)
    marking.load(marking.save(rows, "renamed.csv", one=1, two="2 Good"))
    assert marking.marks == before
    marking.load(marking.save(rows, one=1, two="2 Good", three=1), *options)
    assert marking.scores == {"one": 3, "two": 2, "three": 1}


@pytest.mark.parametrize("deleted", [(), ("key",), ("key", "digest"), ("comment",)])
def test_an_untouched_row_changes_nothing(marking, deleted):
    marking.on_page("one", 1, "Thin")
    rows = [{k: v for k, v in row.items() if k not in deleted} for row in marking.export()]
    marking.on_page("one", 3)
    marking.load(marking.save(rows))
    assert len(marking.marks) == 2


def test_a_changed_row_replaces_only_what_it_showed(marking):
    for name in ("one", "two"):
        marking.on_page(name, 1, extra_credit=1)
    rows = marking.export()
    marking.on_page("two", 3)
    marking.load(marking.save(rows, one=2, two=2))
    assert marking.scores == {"one": 2, "two": DIFFER}
    assert marking.grades.by_id["one"].extra_credit == 1


def test_a_new_comment_keeps_the_rubric_items(marking):
    marking.run.record.append(RubricItem(Q, "1", "Argues", 2, questions()[Q]))
    marking.on_page("one", None, items=("1",))
    marking.load(path := marking.save(marking.export(), one="2 Good"))
    marking.load(path)
    assert [(m.items, m.comment) for m in marking.marks] == [(("1",), ""), (("1",), "Good")]


def test_a_marker_corrects_their_own_sheet(marking):
    rows = marking.export()
    named = "--marker", "first"
    for points in (1, 2, 1):
        said = marking.load(marking.save(rows, one=points, two=3), *named)
        assert marking.scores == {"one": points, "two": 3}
    assert "2 is now 1" in said
    assert "stays" in marking.load(marking.save(rows, two=3), *named)
    for name, points in (("v1.csv", 1), ("v2.csv", 2), ("v1.csv", 1)):
        marking.load(marking.save(rows, name, three=points), "--marker", "second")
    assert marking.scores["three"] == 2


@pytest.mark.parametrize("how", ["together", "in turn", "named", "saved over"])
def test_two_markers_who_differ_make_a_hold(marking, how):
    rows = marking.export()
    first = marking.save(rows, "first/marks.csv", one=1, two=1, three=3)
    if how != "together":
        marking.load(first, *["--marker", "first"] * (how == "named"))
    name = "first/marks.csv" if how in ("named", "saved over") else "second/marks.csv"
    second = marking.save(rows, name, one=2, two=1, three=3)
    more = {"together": [first], "named": ["--marker", "second"]}.get(how, [])
    assert f"one, {Q}: " in marking.load(second, *more)
    assert marking.scores == {"one": DIFFER, "two": 1, "three": 3}

    rows = marking.export()
    assert not any(row["points"] for row in rows if "differ" in row["note"])
    marking.load(marking.save(rows, "settled.csv", one=1, two=2))
    marking.load(second, *more)
    assert marking.scores == {"one": 1, "two": 2, "three": 3}


def test_a_correction_does_not_overrule_a_marker_who_agreed(marking):
    rows = marking.export()
    for name, points in (("first", 3), ("second", 3), ("first", 2)):
        marking.load(marking.save(rows, one=points), "--marker", name)
    assert marking.scores == {"one": DIFFER}


def test_a_mark_for_an_older_answer_makes_a_hold(marking):
    rows = marking.export()
    resubmit(marking)
    assert "older answer" in marking.load(marking.save(rows, one=1, two=2))
    assert marking.scores == {"one": CHANGED, "two": 2}
    marking.load(marking.save(marking.export(), one=1))
    assert marking.scores == {"one": 1, "two": 2}


def test_a_typed_sheet_is_for_the_only_answer(marking):
    resubmit(marking, "two")
    path = marking.file("typed.csv", f"Student;Question;Points\none;Q1;2,5\ntwo;{Q};1\nTotal;;3,5")
    assert "several answers" in marking.load(path)
    assert marking.scores == {"one": 2.5, "two": CHANGED}
    resubmit(marking, "one")
    marking.on_page("two", 3)
    marking.load(path)
    assert marking.scores == {"one": CHANGED, "two": 3}


def test_a_group_shares_one_mark(term):
    roster = canvas_sheet([11, 12], groups={11: "Red", 12: "Red"})
    term.run({"red_11_1_a1.zip": pack()}, roster)
    marking = Marking(term.top)
    rows = marking.export("--question", Q, "--part", "1/2")
    first, second = (row["student"] for row in rows)
    with pytest.raises(WordvecError, match="share one mark"):
        marking.load(marking.save(rows, **{first: 1, second: 2}))
    marking.load(marking.save(rows, **{first: 2, second: "2 Good"}))
    assert marking.scores == {first: 2, second: 2} and len(marking.marks) == 1


def test_a_bad_row_is_named_and_nothing_is_imported(marking):
    rows = {(row["student"], row["question"]): row for row in marking.export()}
    good, one, three = marking.save(rows.values(), two=1), rows["one", Q], rows["three", Q]
    faults = [
        ({"points": "99"}, "not from 0 to"),
        ({"points": "-1"}, "not from 0 to"),
        ({"points": "nan"}, "Write a number"),
        ({"points": "50%"}, "Write a number"),
        ({"points": "02. Mai"}, "a date"),
        ({"points": "2027-05-02"}, "a date"),
        ({"comment": "#NAME?"}, "formula"),
        ({"student": "nobody"}, "No one student"),
        ({"student": "2.02101E+11", "key": ""}, "Excel has rounded"),
        ({"student": "three"}, "only some columns"),
        ({"question": OTHER}, "only some columns"),
        ({"question": "other"}, "no question"),
        ({"digest": three["digest"]}, "filled down"),
        ({"digest": three["digest"], "key": ""}, "not that of any answer"),
        ({"key": one["key"][:-1]}, "key has been changed"),
    ]
    bad = marking.save([one | {"points": "1"} | change for change, _ in faults], "bad.csv")
    typed = marking.file("typed.csv", f"student,question,points\none,{Q},2,5\n")
    with pytest.raises(WordvecError) as caught:
        marking.load(good, bad, typed)
    *lines, split = str(caught.value).splitlines()[1:]
    for number, (line, (_, words)) in enumerate(zip(lines, faults, strict=True), 2):
        assert line.startswith(f"{bad}, row {number}: ") and words in line
    assert "split a cell" in split and not marking.marks


def test_settling_a_dispute_sends_neither_markers_comment_unasked(marking):
    for points, comment in ((3, "Neat."), (1, "All wrong.")):
        marking.load(
            marking.file(
                f"{points}.csv", f"student,question,points,comment\none,{Q},{points},{comment}"
            )
        )
    [row] = (row for row in marking.export() if (row["student"], row["question"]) == ("one", Q))
    assert row["comment"] == "" and "Neat." in row["note"] and "All wrong." in row["note"]
    marking.load(marking.save([row], one=3))
    assert marking.scores == {"one": 3}
    assert marking.grades.by_id["one"].marks[Q].mark.comment == ""


def test_a_short_name_that_is_also_a_tasks_overrules_nothing(marking):
    with pytest.raises(WordvecError, match="written_ppmi"):
        marking.load(marking.file("typed.csv", "student,question,points\none,ppmi,3"))
    assert marking.scores == {}
