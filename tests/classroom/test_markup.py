"""Markdown as students type it in Jupyter: links, tables, pictures, and text that is hostile."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from support.uploads import (
    PNG_ADDRESS,
)
from wordvec_autograder.reports import markup
from wordvec_autograder.reports.documents import shown_document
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


def assert_inert(element):
    assert element.name not in ("script", "img", "style", "svg", "iframe", "form", "meta")
    assert not [name for name in element.attrs if re.match("on|src|id$", name)]
    assert not re.search("url|position|margin|color:", element.get("style", ""))
    if "href" in element.attrs:
        assert element.name == "a" and re.match("https?://|mailto:", element["href"])
        assert (element["target"], element["rel"]) == ("_blank", ["noopener", "noreferrer"])


def outline(text):
    """The page's text, with each formula between ⟦ and ⟧."""
    page = soup(text)
    for formula in page.find_all("math"):
        formula.replace_with(f"⟦{formula.get_text()}⟧")
    return " ".join(page.get_text().split())


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("It costs $5 and then $10.", "It costs $5 and then $10."),
        ("From $5-$10.", "From $5-$10."),
        ("Or 5$ and 10$, so $x$ wins.", "Or 5$ and 10$, so ⟦x⟧ wins."),
        (r"It costs $5, so $x$ is \$3.", "It costs $5, so ⟦x⟧ is $3."),
        (r"$ y + 1 $, $2 x $ too, $10$ or 2$\times$3", "⟦y+1⟧, ⟦2x⟧ too, ⟦10⟧ or 2⟦×⟧3"),
        ("$a\n\nb$", "$a b$"),
        ("$x_i$ and $y_j$, **$z$ bold**", "⟦xi⟧ and ⟦yj⟧, ⟦z⟧ bold"),
        (r"\\(a\\) \(b\) \[1\] \[ c \] \\[d\\]", "⟦a⟧ ⟦b⟧ [1] ⟦c⟧ ⟦d⟧"),
        ("$$a$$$$b$$ $c$$d$ lone $ sign", "⟦a⟧⟦b⟧ ⟦c⟧⟦d⟧ lone $ sign"),
        ("$$\na\n=\nb\n- c\n$$", "⟦a=b−c⟧"),
        ("$$\r\na\r\n$$", "⟦a⟧"),
        ("> $$\n> a = b\n> $$", "⟦a=b⟧"),
        ("So\n\\begin{align}\na &= b \\\\\n\n- c &= d\n\\end{align}", "So ⟦a=b−c=d⟧"),
        ("`$x` and ``a ` $y$`` and $z$", "$x and a ` $y$ and ⟦z⟧"),
        ("```python\nif a<b: # $y\n\npass\n```\n$x$", "if a<b: # $y pass ⟦x⟧"),
        ("    indented $a<b$ code", "indented $a<b$ code"),
        ("2*m*d and x**2 + y**2, but *this*", "2*m*d and x**2 + y**2, but this"),
        ("a<b and c>d", "a<b and c>d"),
        ("<s> the <unk> </s>, <u, v>, <a> <b>", "<s> the <unk> </s>, <u, v>, <a> <b>"),
        ("[1]: Mikolov", "[1]: Mikolov"),
        ("[notes](a1.py) [x](javascript:x)", "[notes](a1.py) [x](javascript:x)"),
        ("然后$x$是**向量**，共$2$个。", "然后⟦x⟧是向量，共⟦2⟧个。"),
        ("half a pair \ud83d $x$", "half a pair \ufffd ⟦x⟧"),
    ],
    ids=ascii,
)
def test_prose_keeps_its_meaning(typed, shown):
    assert outline(typed) == shown


def test_a_table_keeps_its_columns_and_their_alignment():
    page = soup("Text:\n| P | norm |\n|:-:|--:|\n| $P(o|c)$ | $\\|x\\|$ |\n| a \\| b | 1 |")
    assert [cell.get_text() for cell in page("td")] == ["P(o|c)", "‖x‖", "a | b", "1"]
    assert [cell["align"] for cell in page("td")] == ["center", "right"] * 2


def test_a_table_that_would_lose_a_cell_is_shown_as_typed():
    typed = "| P | v |\n|-|-|\n| P(o|c) | $x$ |"
    assert soup(f"{typed}\n\n*after*").pre.get_text() == typed


@pytest.mark.parametrize(
    ("typed", "selector"),
    [
        ("a<br>b", "p > br"),
        ("x<SUB>i</SUB><sup>2</sup>", "sub + sup"),
        ("<font color=red><b>$x$</b></font>", "p > b > math"),
        ('<table>\n    <tr><td colspan="2">$x$</td></tr>\n</table>', "td[colspan='2'] > math"),
        ("3. third\n4. fourth\n   - inner", "ol[start='3'] > li + li > ul"),
        ("k | score\n--|--\n100 | 0.5", "tbody td + td"),
        ("~~wrong~~", "del"),
        ("# Heading", "p > strong"),
        ("$$x$$", "math[display=block]"),
    ],
)
def test_structure_is_kept(typed, selector):
    assert soup(typed).select(selector)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("See {}.", "https://example.org/a_b_c?x=$1&y=$2"),
        ("(see {})", "https://example.org/wiki/A_(b)"),
        ("见{}。然后", "https://example.org/a"),
        ("**{}**", "http://example.org"),
        ("[$x$]({})", "https://example.org/$a$"),
        ("[{0}]({0})", "https://example.org/a"),
        ("<{}>", "mailto:course@example.org"),
        ('<a href="{}" target="_self">here</a>', "https://example.org/a"),
        ("![plot]({})", "https://example.org/a.png"),
    ],
)
def test_a_link_opens_in_a_new_tab(typed, address):
    [link] = soup(typed.format(address))("a")
    assert link["href"] == address
    assert_inert(link)


HOSTILE = ["$", "$$", "\n\n", "`", "```", "[a](", "![a](", "javascript:x)", "https://a", "//a", ")"]
HOSTILE += [r"\text{", r"\href{", r"\color{red}", "}", "{", r"\begin{a}", r"\end{a}", "<", ">", '"']
HOSTILE += ['<a href="', '<a href="javascript:x">', '<a href="/a">', "</a>", "<style>", "<math>"]
HOSTILE += [
    '<img src=x onerror="a">',
    '<td onclick="a" style="color:red">',
    "<table>",
    "&#x100000;",
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(HOSTILE), max_size=10).map("".join))
def test_no_markdown_can_run_or_fetch(text):
    for element in soup(text).find_all():
        assert_inert(element)


def test_a_python_file_is_not_read_as_markdown():
    assert shown_document("a.py", b"# a\nb < __c__") == "<pre># a\nb &lt; __c__</pre>"


def test_a_picture_is_shown_in_its_place():
    [paragraph] = soup(f"Before {PICTURE} after").find_all("p")
    assert paragraph.img.attrs == {"src": PNG_ADDRESS, "alt": 'a" onload="b'}
    assert paragraph.contents[::2] == ["Before ", " after"]


@pytest.mark.parametrize("address", ["a.png", "//example.org/a.png", "data:text/html;base64,AA"])
def test_no_other_picture_is_shown(address):
    assert soup(f"![a]({address})").img is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_each_picture_is_shown_once_and_nothing_runs_or_fetches(text):
    page = soup(text)
    assert len(page.find_all("img")) == text.count(PICTURE)
    for element in page.find_all():
        if element.name == "img":
            assert element.attrs == {"src": PNG_ADDRESS, "alt": 'a" onload="b'}
        else:
            assert_inert(element)


SLOW = ["x" * 30_000, r"\\[" * 1_000, "# a" + " " * 1_000, "|" * 999 + "\na" * 999]


@pytest.mark.parametrize("text", SLOW, ids=len)
def test_text_that_is_slow_to_parse_is_shown_as_typed(text):
    page = soup(f"*a* {text}{PICTURE}")
    assert page.em is None and page.pre.img


def test_the_cache_holds_neither_long_texts_nor_pictures():
    markup._cached_html.cache_clear()
    rendered("x" * 5_000)
    for size in (4, 400_000):
        rendered(f"![](data:image/png;base64,{'A' * size})")
    assert markup._cached_html.cache_info().currsize == 1
