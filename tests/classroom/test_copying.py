"""similar.csv, the report's pairs and `run --earlier`, as an instructor meets them."""

import csv
import shutil
import tarfile
import tomllib
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from support.classroom import Term
from support.uploads import MODULE, solution
from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.frontends.updating import new_setup
from wordvec_autograder.gradebook.record import Record
from wordvec_autograder.reports.similarity.fingerprints import Fingerprinter

OWN = tomllib.loads(Path(__file__).with_name("independent.toml").read_text())["a1"]
PUBLISHED = "published solution"
MARKUP = '</mark><img src=x onerror="document.title=1"><script>document.title=1</script>'


def work(**modules):
    return {f"{student}/{MODULE}": module for student, module in modules.items()}


def rows(term):
    with (term.out / "similar.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def listed(term):
    return sorted((row["student"], row["other"]) for row in rows(term))


def report(term):
    return BeautifulSoup((term.out / "report.html").read_text(), "html.parser")


def snapshot(folder):
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in folder.rglob("*")}


@pytest.fixture
def copied(term):
    marked_up = OWN["plain"].replace(":\n", f":\n    # {MARKUP}\n", 1)
    students = work(author=OWN["plain"], copy=marked_up, honest=OWN["tidy"], lifted=solution())
    term.said = term.run(students)
    return term


@pytest.fixture
def last_term(term, tmp_path):
    (tmp_path / "last").mkdir()
    earlier = Term(tmp_path / "last", "a1 #1?")
    earlier.run(work(graduate=OWN["plain"], repeater=OWN["einsum"]))
    return earlier.out


def test_a_run_lists_the_pairs_and_shows_them_to_staff_alone(copied):
    assert listed(copied) == [("author", "copy"), ("lifted", PUBLISHED)]
    sources = [(row["other_source"], row["same_steps_percent"]) for row in rows(copied)]
    assert sources == [("this class", "100"), (f"solutions/exercises/{MODULE}", "100")]
    assert "similar.csv (2 pairs)" in copied.said
    page = report(copied)
    assert len(page.select(".pair")) == 2 and page.select(".pair .sides mark")
    assert MARKUP in page.get_text() and not page.select("script, img")
    assert len(set(copied.totals.values())) == 1
    told = [BeautifulSoup(copied.feedback(s), "html.parser").text for s in ("lifted", "honest")]
    assert told[0].replace("lifted", "honest") == told[1]


def test_it_is_a_view_that_is_made_again_without_parsing(copied, monkeypatch):
    before = rows(copied)
    (copied.out / ".fingerprints").write_bytes(b"damaged")
    copied.command("export")
    (copied.out / "similar.csv").unlink()
    read, parsed = Fingerprinter.read, []
    monkeypatch.setattr(Fingerprinter, "read", lambda s, f: parsed.append(f) or read(s, f))
    copied.command("export")
    assert rows(copied) == before
    assert len(parsed) == 1  # the stub
    copied.command("withdraw", "copy", *copied.uploads("copy"))
    assert listed(copied) == [("lifted", PUBLISHED)]


def test_ones_own_attempts_are_no_pair(term):
    term.run(work(alone=OWN["plain"]))
    term.run(work(alone=OWN["plain"] + "# again"))
    assert rows(term) == []
    assert "No pair" in report(term).select_one(".similar").get_text()


def test_a_group_is_no_pair_and_each_member_is_named_with_its_copy(term):
    roster = "login,group\nfirst,Red\nsecond,Red\nthird,Blue\nfourth,Blue\n"
    term.run(work(first=OWN["plain"], second=OWN["plain"], third=solution()), roster)
    assert listed(term) == [("fourth", PUBLISHED), ("third", PUBLISHED)]


def test_members_of_a_tutorial_group_are_a_pair(term):
    roster = "login,group\nfirst,Red\nsecond,Red\n"
    term.run(work(first=OWN["plain"], second=OWN["plain"] + "# mine"), roster)
    assert listed(term) == [("first", "second")]


def test_an_earlier_term_is_remembered_only_read_and_can_go(term, last_term):
    (last_term / "record.db").write_bytes(b"damaged, and not ours to restore")
    before, option = snapshot(last_term), ["--earlier", last_term]
    students = work(heir=OWN["plain"], repeater=OWN["einsum"])
    term.run(students, options=option * 2)
    totals = term.totals
    assert listed(term) == [("heir", "graduate")]
    assert rows(term)[0]["other_source"] == str(last_term)
    assert snapshot(last_term) == before

    shutil.rmtree(last_term)
    said = term.run(students, options=option)
    assert said.count(f"{last_term} is not there") == 1
    assert "is not there" in report(term).get_text()
    assert (listed(term), term.totals) == ([], totals)
    term.command("undo", said.partition(f"undo {term.out} ")[2].partition("`")[0])
    assert "is not there" not in term.command("export")


def test_an_earlier_term_of_format_1_is_not_migrated(term, tmp_path):
    with tarfile.open(Path(__file__).with_name("run-format-1.tar.xz")) as archive:
        archive.extractall(tmp_path / "old")
    old = tmp_path / "old/run"
    (old / "autograded/two-days-late/a1" / MODULE).write_text(OWN["plain"])
    before = snapshot(old)
    term.run(work(heir=OWN["plain"]), options=["--earlier", old])
    assert listed(term) == [("heir", "two-days-late")]
    assert snapshot(old) == before


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("nowhere", "is not there"),
        ("download-1", "is not the --out of a grading run"),
        ("a2", "is of a2, and not of a1"),
        ("damaged", "damaged or unreadable"),
        ("out", "another term's run"),
    ],
)
def test_a_wrong_earlier_folder_is_refused_before_anything_is_written(term, name, complaint):
    Record.create(term.top / "a2", [new_setup(Course.find(), "a2")])
    term.file("damaged/record.db", b"no database")
    with pytest.raises(WordvecError, match=complaint):
        term.run(work(heir=OWN["plain"]), options=["--earlier", term.top / name])
    assert not term.out.exists()


@pytest.mark.browser
@pytest.mark.parametrize("width", [375, 1400])
def test_a_pair_is_side_by_side_where_there_is_room(copied, browser, width):
    tab = browser.new_page(viewport={"width": width, "height": 700})
    tab.goto((copied.out / "report.html").as_uri())
    tab.locator(".pair summary").first.click()
    left, right = (tab.locator(".sides > div").nth(n).bounding_box() for n in (0, 1))
    assert (left["y"] == right["y"]) == (width > 375)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    tab.close()
