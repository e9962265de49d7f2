"""Build one page of the book, whatever state the others are in, and take screenshots of it."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SHOT_HEIGHT = 1800


def build(page: str, out: Path) -> int:
    """Build `page` with the book's own settings, beside the references that it may cite."""
    others = [name for name in ["book/references"] if name != page]
    config = yaml.safe_load((ROOT / "_config.yml").read_text())
    config["sphinx"]["local_extensions"] = {"wordbook": str(Path(__file__).resolve().parent)}
    config["sphinx"]["config"] |= {
        "include_patterns": [f"{name}.md" for name in (page, *others)],
        "suppress_warnings": ["myst.domains", "myst.xref_missing", "ref.doc"],
    }
    toc = {"format": "jb-book", "root": page, "chapters": [{"file": name} for name in others]}
    if not others:
        del toc["chapters"]
    out.mkdir(parents=True, exist_ok=True)
    (out / "config.yml").write_text(yaml.safe_dump(config))
    (out / "toc.yml").write_text(yaml.safe_dump(toc))
    command: list[str | Path] = [
        Path(sys.executable).with_name("jupyter-book"),
        "build",
        ROOT,
        "-q",
    ]
    command += ["--config", out / "config.yml", "--toc", out / "toc.yml", "--path-output", out]
    shutil.rmtree(out / "_build" / ".doctrees", ignore_errors=True)
    return subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode


def photograph(html: Path, stem: Path, phone: bool, dark: bool) -> None:
    """Save the page from top to bottom, drop-downs open, as `stem-01.png` and so on."""
    width = 390 if phone else 940
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(
            viewport={"width": width, "height": 900}, color_scheme="dark" if dark else "light"
        )
        tab.on("pageerror", lambda error: print("script error:", error))
        tab.goto(html.as_uri(), timeout=120_000)
        tab.wait_for_function("window.MathJax?.startup.promise.then(() => true) ?? true")
        tab.add_style_tag(content="* { transition: none !important }")
        tab.evaluate(
            "document.querySelectorAll('.toggle-hidden')"
            ".forEach(box => box.classList.remove('toggle-hidden'))"
        )
        for formula in tab.locator("mjx-merror").all():
            print("broken formula:", formula.get_attribute("data-mjx-error"))
        height = tab.evaluate("document.documentElement.scrollHeight")
        for old in stem.parent.glob(f"{stem.name}-[0-9][0-9].png"):
            old.unlink()
        for number, top in enumerate(range(0, height, SHOT_HEIGHT), start=1):
            path = f"{stem}-{number:02}.png"
            size = min(SHOT_HEIGHT, height - top)
            clip = {"x": 0, "y": top, "width": width, "height": size}
            tab.screenshot(path=path, clip=clip, full_page=True, timeout=120_000)  # type: ignore[arg-type]
            print(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="a Markdown file under book/")
    parser.add_argument("out", type=Path, help="the folder for the page and its screenshots")
    parser.add_argument("--phone", action="store_true", help="at a phone's width")
    parser.add_argument("--dark", action="store_true", help="in dark mode")
    parser.add_argument("--no-shots", action="store_true", help="only build")
    options = parser.parse_args()
    source, out = options.page.resolve(), options.out.resolve()
    if not (source.is_file() and source.is_relative_to(ROOT / "book")):
        parser.error(f"{options.page} is not a page. Name a Markdown file under book/.")

    page = source.relative_to(ROOT).with_suffix("").as_posix()
    if failed := build(page, out):
        return failed
    html = out / "_build" / "html" / f"{page}.html"
    print(html)
    if not options.no_shots:
        name = source.stem + "-phone" * options.phone + "-dark" * options.dark
        photograph(html, out / name, options.phone, options.dark)
    return 0


if __name__ == "__main__":
    sys.exit(main())
