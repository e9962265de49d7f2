"""Pictures in rendered Markdown, and text that is long or hostile."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from support.uploads import (
    PNG_ADDRESS,
)
from wordvec_autograder.reports import markup
from wordvec_autograder.reports.markup import rendered

PICTURE = f'![a" onload="b]({PNG_ADDRESS})'
PIECES = [PICTURE, "$", "`", "\n\n", "[a](", "![", ")", "<img src=x>", "&#x10F000;", "\U0010f000"]
PIECES += [
    r"$\genfrac{}{}{",
    "}{}{a}{b}$",
    r"\text{",
    "}",
    '"',
    "![](data:image/svg+xml;base64,AA)",
]


def soup(text):
    return BeautifulSoup(rendered(text), "html.parser")


def test_a_picture_is_shown_in_its_place():
    [paragraph] = soup(f"Before {PICTURE} after").find_all("p")
    assert paragraph.img.attrs == {"src": PNG_ADDRESS, "alt": 'a" onload="b'}
    assert paragraph.contents[::2] == ["Before ", " after"]


@pytest.mark.parametrize("address", ["a.png", "//example.org/a.png", "data:text/html;base64,AA"])
def test_no_other_picture_is_shown(address):
    assert soup(f"![a]({address})").img is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_each_picture_is_shown_once_and_nothing_runs_links_or_fetches(text):
    page = soup(text)
    assert len(page.find_all("img")) == text.count(PICTURE)
    for element in page.find_all():
        if element.name == "img":
            assert element.attrs == {"src": PNG_ADDRESS, "alt": 'a" onload="b'}
        else:
            assert not [name for name in element.attrs if re.match("on|href|src|style", name)]


@pytest.mark.parametrize("text", ["x" * 30_000, r"\\[" * 1_000, "# a" + " " * 1_000], ids=len)
def test_text_that_is_slow_to_parse_is_shown_as_typed(text):
    page = soup(f"*a* {text}{PICTURE}")
    assert page.em is None and page.pre.img


def test_the_cache_holds_neither_long_texts_nor_pictures():
    markup._cached_html.cache_clear()
    rendered("x" * 5_000)
    for size in (4, 400_000):
        rendered(f"![](data:image/png;base64,{'A' * size})")
    assert markup._cached_html.cache_info().currsize == 1
