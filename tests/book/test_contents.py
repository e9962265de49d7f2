"""What the built pages hold: figures, exercises, links, and the sections that tasks cite."""

import re
from functools import cache
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from pybtex.database import parse_file

from support.book import CHAPTERS, PAGES
from wordvec.checks.tasks import load_assignment
from wordvec.workspace import MODULES


def test_every_picture_is_a_captioned_figure_with_alt_text(articles):
    for page, article in articles.items():
        for image in article.select("img"):
            figure = image.find_parent("figure")
            assert figure, f"{page} has a picture with no caption"
            assert len(figure.select_one(".caption-text").get_text().split()) >= 5, page
            assert len(image["alt"].split()) >= 5, f"{page}#{figure['id']} needs alt text"
        for figure in article.select("figure"):
            assert figure.select("img, .wv, table"), f"{page}#{figure['id']} shows nothing"
    assert sum(len(articles[page].select("figure img")) for page in CHAPTERS) >= 50


def test_every_exercise_has_its_solution_in_a_dropdown(articles):
    for page, article in articles.items():
        exercises = [f"#{exercise['id']}" for exercise in article.select("div.exercise")]
        solved = [a["href"] for a in article.select("div.solution.dropdown > .admonition-title a")]
        assert sorted(solved) == sorted(exercises), page
    assert sum(len(articles[page].select("div.exercise")) for page in CHAPTERS) >= 50


@pytest.mark.parametrize("assignment", MODULES)
def test_every_section_that_a_task_or_stub_cites_exists(articles, reference, assignment):
    headings = [
        f"Chapter {number}, {heading.get_text().rstrip('#').partition(' ')[2]}"
        for number, page in enumerate(CHAPTERS, start=1)
        for heading in articles[page].select("h2")
    ]
    for task in load_assignment(assignment).tasks.values():
        assert task.section in headings, task.name
    source = " ".join((reference / f"{MODULES[assignment]}.py").read_text().split())
    for citation in re.finditer(r"Chapter \d+, [A-Z]", source):
        cited = source[citation.start() : citation.start() + 80]
        assert cited.startswith(tuple(headings))


def test_no_link_is_dead(site):
    @cache
    def soup(file):
        return BeautifulSoup(file.read_bytes(), "html.parser")

    @cache
    def anchors(file):
        return {element["id"] for element in soup(file).select("[id]")}

    dead = []
    for file in (site / f"{page}.html" for page in PAGES):
        for element in soup(file).select("[href], [src]"):
            link = urlsplit(element.get("href") or element.get("src") or "")
            if link.scheme:
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            found = target.is_relative_to(site) and target.is_file()
            if not found or (link.fragment and unquote(link.fragment) not in anchors(target)):
                dead.append(f"{file.name}: {link.geturl()}")
    assert not dead


def test_the_references_are_in_the_order_of_their_first_authors(articles, repo):
    entries = parse_file(repo / "book" / "references.bib").entries.values()
    authors = [entry.persons["author"][0] for entry in entries]
    surnames = [" ".join(who.prelast_names + who.last_names).strip("{}") for who in authors]
    surnames.sort(key=lambda name: normalize("NFKD", name).encode("ascii", "ignore").lower())
    listed = [entry.get_text() for entry in articles["book/references"].select("div.citation p")]
    for surname, entry in zip(surnames, listed, strict=True):
        assert surname in " ".join(entry.split())[:40]


def test_no_markup_shows_through(articles):
    for page, article in articles.items():
        prose = "".join(
            text
            for text in article.find_all(string=True)
            if not text.find_parent(["pre", "code"]) and not text.find_parent(class_="math")
        )
        assert not re.findall(r".{0,30}(?:\$|:::|```|\*\*|\\[a-z]{3}|\]\().{0,30}", prose), page


def test_no_formula_can_be_parted_from_its_punctuation(articles):
    for page, article in articles.items():
        for formula in article.select("span.math"):
            if str(formula.next_sibling).startswith((".", ",")):
                assert "unbroken" in formula.parent.get_attribute_list("class"), (page, formula)
