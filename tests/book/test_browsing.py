"""The site in Chromium. The `tab` fixture also fails on console errors and outside requests."""

import pytest

from support.book import PAGES

pytestmark = pytest.mark.browser

# What sticks out of the article, unless it is inside a box that scrolls.
OVERFLOWING = """() => {
    const article = document.querySelector("article.bd-article");
    const edge = Math.min(article.getBoundingClientRect().right, innerWidth) + 1;
    const search = (element) => {
        if (element.getBoundingClientRect().right > edge) return [element.outerHTML.slice(0, 200)];
        const overflow = getComputedStyle(element).overflowX;
        const cutOff = overflow === "hidden" && element.scrollWidth > element.clientWidth + 8;
        if (cutOff && element.matches(".math")) return [element.textContent];
        if (overflow !== "visible") return [];
        return element.matches("mjx-math, svg") ? [] : [...element.children].flatMap(search);
    };
    return [...article.children].flatMap(search);
}"""

# Only code may need scrolling sideways. A formula is named by its letters, as MathJax reads it out.
SCROLLING = """() => [...document.querySelectorAll("article.bd-article *")]
    .filter(box => box.scrollWidth > box.clientWidth + 1)
    .filter(box => ["auto", "scroll"].includes(getComputedStyle(box).overflowX))
    .filter(box => !box.closest(".highlight, .cell_output"))
    .map(box => `${box.scrollWidth} px in ${box.clientWidth}: ${box.textContent.slice(0, 200)}`)"""


@pytest.mark.parametrize("page", PAGES)
def test_a_page_renders_from_disk_at_desktop_and_phone_width(site, tab, page):
    tab.goto((site / f"{page}.html").as_uri())
    tab.wait_for_function("window.MathJax?.startup.promise.then(() => true) ?? true")
    # Each formula is drawn, and is there as MathML for a screen reader.
    assert tab.locator(".math:not(:has(mjx-math + mjx-assistive-mml > math))").count() == 0
    # MathJax draws an unknown command in red, without calling it an error.
    assert tab.locator("mjx-merror, mjx-mtext[style*=red]").all_text_contents() == []
    # A character that MathJax's font lacks is taken from whatever font the reader has.
    assert tab.locator("mjx-utext").all_text_contents() == []

    tab.add_style_tag(content="* { transition: none !important }")
    tab.eval_on_selector_all(
        ".toggle-hidden", "all => all.forEach(e => e.classList.remove('toggle-hidden'))"
    )
    for width in (1280, 360):
        tab.set_viewport_size({"width": width, "height": 800})
        assert tab.evaluate(OVERFLOWING) == [], width
        assert tab.evaluate(SCROLLING) == [], width
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_the_site_works_under_a_sub_path(tab, sub_path):
    tab.goto(sub_path)
    tab.locator("wv-map table").wait_for()
    tab.get_by_role("link", name="Start reading").click()
    tab.locator("mjx-container").first.wait_for()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download as a notebook").click()
    assert download.value.suggested_filename == "01_words_as_vectors.ipynb"
    assert download.value.failure() is None


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("Huffman tree", "08_hierarchical_softmax"),
        ("perplexity", "03_language_models"),
        ("词向量", "glossary"),
        ("负采样", "glossary"),
        ("采样", "glossary"),
        ("层次 softmax", "glossary"),
        ("层次softmax", "glossary"),
    ],
)
def test_search_finds(site, tab, query, page):
    tab.goto(f"{(site / 'search.html').as_uri()}?q={query}")
    tab.locator(f"#search-results a[href*='{page}']").first.wait_for(timeout=20_000)


def test_a_solution_opens_from_the_keyboard(site, tab):
    tab.goto((site / "book/maths.html").as_uri())
    solution = tab.locator("div.solution").first
    assert "toggle-hidden" in solution.get_attribute("class")
    solution.get_by_role("button").first.press("Enter")
    assert "toggle-hidden" not in solution.get_attribute("class")


def test_the_menu_and_search_open_on_a_phone(site, tab):
    tab.set_viewport_size({"width": 360, "height": 800})
    tab.goto((site / "book/credits.html").as_uri())
    tab.locator(".primary-toggle:visible").tap()
    tab.get_by_role("link", name="Notation").tap(timeout=20_000)
    tab.wait_for_url("**/notation.html")
    tab.locator(".search-button__button:visible").last.tap()
    field = tab.locator("input[type=search]:visible")
    field.fill("哈夫曼")
    field.press("Enter")
    tab.locator("#search-results a[href*='glossary']").first.wait_for()
