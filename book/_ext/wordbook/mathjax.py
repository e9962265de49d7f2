"""Serve MathJax from the site itself, so that reading needs no other host."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from wordbook.paths import NODE_MODULES

# For each npm package: its folder in the site's copy, and the files that go there.
PACKAGES = {
    "mathjax": (
        ".",
        [
            "LICENSE",
            "tex-chtml-nofont.js",
            "a11y/assistive-mml.js",
            # The rest is loaded only when a reader asks for it in a formula's menu.
            "a11y/complexity.js",
            "output/svg.js",
            "sre/speech-worker.js",
            *(f"sre/mathmaps/{rules}.json" for rules in ("base", "en", "euro", "nemeth")),
        ],
    ),
    "@mathjax/mathjax-tex-font": (
        "fonts/mathjax-tex-font",
        ["chtml.js", "chtml/woff2/*.woff2", "svg.js"],
    ),
}


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _copy)
    app.connect("html-page-context", _add_settings)


def _copy(app: Sphinx) -> None:
    """Replace the site's copy, so that no file of another release stays behind."""
    copies = {
        Path(folder, file.relative_to(NODE_MODULES / package)): file
        for package, (folder, patterns) in PACKAGES.items()
        for pattern in patterns
        for file in _installed(f"{package}/{pattern}")
    }
    target = Path(app.outdir, "_static", "mathjax")
    shutil.rmtree(target, ignore_errors=True)
    for name, file in copies.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        file.copy(target / name)


def _installed(pattern: str) -> list[Path]:
    if files := list(NODE_MODULES.glob(pattern)):
        return files
    raise ExtensionError(
        f"The book needs MathJax, and node_modules/{pattern} is missing. "
        f"Run `npm ci` in {NODE_MODULES.parent}, with Node.js 26 or later."
    )


def _add_settings(app: Sphinx, page: str, *_: Any) -> None:
    """On the pages to which Sphinx adds MathJax, and ahead of it."""
    if app.env.domains["math"].has_equations(page):
        app.add_js_file("mathjax-config.js", priority=400, loading_method="defer")
