"""The book's pages, as `_toc.yml` lists them."""

from pathlib import Path

import yaml

_TOC = yaml.safe_load((Path(__file__).parents[2] / "_toc.yml").read_text())
PAGES = [_TOC["root"], *(entry["file"] for part in _TOC["parts"] for entry in part["chapters"])]
CHAPTERS = [page for page in PAGES if page.startswith("book/chapters/")]
