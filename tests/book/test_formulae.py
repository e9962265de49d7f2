"""MathJax in Chromium. The `tab` fixture also fails on console errors and outside requests."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

# Presses each switch in these parts of the menu that a reader could, and returns their ids.
PRESS_EVERY_OPTION = """async (parts) => {
    const { menu } = MathJax.startup.document;
    const pressed = [];
    async function press(item) {
        item.press();
        await menu.loadingPromise;
        await MathJax.startup.document.whenReady(() => {});
        pressed.push(item.id);
    }
    async function visit(item) {
        // Some submenus are filled only when the menu opens on a formula.
        [menu.menu.mathItem] = MathJax.startup.document.math;
        const [fill] = menu.menu.constructor.DynamicSubmenus.get(item.id) ?? [];
        await fill?.(menu.menu, item, (submenu) => {
            item.submenu = submenu;
            item.enable();
        });
        if (item.disabled || item.isHidden()) return;
        for (const child of item.submenu?.items ?? []) await visit(child);
        if (["radio", "checkbox"].includes(item.type)) await press(item);
        // Left on, so that what depends on it is within reach.
        if (item.type === "checkbox" && !item.variable.getValue()) await press(item);
    }
    for (const part of parts) await visit(menu.menu.findID(part));
    return pressed;
}"""


@pytest.fixture(params=["disk", "server"])
def address(request, site, sub_path):
    return f"{site.as_uri()}/" if request.param == "disk" else sub_path


def typeset(tab, url):
    """MathJax waits for ever for a file that does not load, and so would `evaluate`."""
    tab.goto(url)
    tab.wait_for_function("MathJax.startup.promise.then(() => true)")


def draw(tab, tex):
    """Add a formula at the end of the page."""
    tab.evaluate("tex => document.querySelector('article').append(`\\\\(${tex}\\\\)`)", tex)
    tab.wait_for_function("MathJax.typesetPromise().then(() => true)")
    return tab.locator("mjx-math").last


def press_every_option(tab, *parts):
    return set(tab.wait_for_function(PRESS_EVERY_OPTION, arg=list(parts)).json_value())


def test_formulae_are_drawn_in_the_sites_own_font(tab, address):
    typeset(tab, f"{address}book/maths.html")
    fonts = tab.evaluate(
        "document.fonts.ready.then(all => [...all].map(font => [font.family, font.status]))"
    )
    states = {state for family, state in fonts if family.startswith("MJX")}
    assert states - {"unloaded"} == {"loaded"}


def test_a_screen_reader_gets_each_formula_once_as_mathml(tab, address):
    typeset(tab, f"{address}book/notation.html")
    tree = tab.context.new_cdp_session(tab).send("Accessibility.getFullAXTree")["nodes"]
    heard = [node for node in tree if not node["ignored"]]
    roles = [node["role"]["value"] for node in heard]
    assert roles.count("MathMLMath") == tab.locator(".math").count() > 40
    assert tab.locator("mjx-math:not([aria-hidden=true])").count() == 0


def test_a_reader_can_turn_on_speech_and_braille(tab, sub_path):
    typeset(tab, f"{sub_path}book/maths.html")
    tab.locator("mjx-container").first.click(button="right")
    tab.get_by_role("menuitem", name="Options").hover()
    tab.get_by_role("menuitemcheckbox", name="Semantic Enrichment").click()
    spoken = tab.locator("div.math mjx-speech").first
    expect(spoken).to_have_accessible_name(
        "u times v equals the sum from i equals 1 to d of u sub i v sub i period, math",
        timeout=60_000,
    )
    assert spoken.get_attribute("aria-braillelabel").startswith("⠥")


def test_every_option_in_the_menu_works(tab, address):
    typeset(tab, f"{address}book/glossary.html")
    pressed = press_every_option(tab, "Options", "Speech", "Braille", "Explorer")
    assert ({"Enrich", "Collapsible", "euro"} <= pressed) == address.startswith("http")
    assert "SVG" in press_every_option(tab, "Settings")
    for _ in ("at once", "remembered"):
        expect(tab.locator(".math mjx-container > svg").first).to_be_visible()
        tab.reload()


def test_an_inline_formula_stays_on_one_line(site, tab):
    tab.set_viewport_size({"width": 360, "height": 800})
    typeset(tab, (site / "book/maths.html").as_uri())
    formula = tab.locator("p > span.math", has=tab.locator("mo", has_text="=")).first
    height = formula.bounding_box()["height"]
    formula.evaluate("box => box.parentElement.style.width = '2em'")
    assert formula.bounding_box()["height"] == height


def test_a_small_formula_does_not_push_lines_apart(site, tab):
    typeset(tab, (site / "book/maths.html").as_uri())
    paragraph = tab.locator("p", has_text="A vector is a list of")
    height = paragraph.bounding_box()["height"]
    paragraph.locator("span.math").evaluate("formula => formula.replaceWith('d')")
    assert paragraph.bounding_box()["height"] == pytest.approx(height, abs=1)


def test_each_size_of_bracket_is_taller_than_the_last(site, tab):
    typeset(tab, (site / "book/glossary.html").as_uri())
    sizes = ("(", r"\bigl(", r"\Bigl(")
    plain, big, bigger = (draw(tab, tex).bounding_box()["height"] for tex in sizes)
    assert plain < big < bigger


@pytest.mark.parametrize("command", ["nosuch", "boldsymbol", "require"])
def test_an_unknown_command_is_red_and_loads_nothing(site, tab, command):
    """Red is what the test of each page looks for."""
    typeset(tab, (site / "book/glossary.html").as_uri())
    draw(tab, rf"\{command}{{color}}")
    assert tab.locator("mjx-mtext[style*=red]").all_text_contents() == [rf"\{command}"]


def test_a_widget_works_beside_the_formulae_of_its_caption(tab, address):
    typeset(tab, f"{address}book/chapters/05_cbow.html")
    figure = tab.locator("figure", has=tab.locator("wv-cbow"))
    before = figure.get_by_role("status").text_content()
    figure.get_by_role("button", name="Step", exact=True).click()
    expect(figure.get_by_role("status")).not_to_have_text(before)
    expect(figure.locator("figcaption mjx-math")).to_have_text(["𝑑=2", "𝑚=1"])
