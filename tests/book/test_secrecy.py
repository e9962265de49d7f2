"""Nothing from solutions/ or autograder/ is published."""

import ast
import json
import re

from bs4 import BeautifulSoup

from support.book import PAGES

REGION = re.compile(r"### BEGIN SOLUTION\n(.*?)(?:### END SOLUTION|\Z)", re.DOTALL)


def squeezed(text):
    return "".join(text.split())


def published_text(site):
    """All that a reader could copy, less white space and highlighting."""
    texts = []
    for file in site.rglob("*"):
        if file.suffix == ".html":
            texts.append(BeautifulSoup(file.read_bytes(), "html.parser").get_text())
        elif file.suffix == ".ipynb":
            texts += ["".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"]]
        elif file.suffix in (".js", ".txt", ".json"):
            texts.append(file.read_text())
    return squeezed("".join(texts))


def solution_statements(reference):
    """For each graded function, the statements between its solution marks."""
    for module in reference.glob("a?_*.py"):
        source = module.read_text()
        for function in ast.parse(source).body:
            if regions := REGION.findall(ast.get_source_segment(source, function)):
                lines = [squeezed(line.split("#")[0]) for line in "".join(regions).splitlines()]
                yield f"{module.stem}.{function.name}", [line for line in lines if len(line) > 20]


def test_only_the_listed_pages_and_their_assets_are_published(site):
    folders = {path.name for path in site.iterdir() if path.is_dir()}
    assert folders - {"_sphinx_design_static"} == {"book", "notebooks", "_images", "_static"}
    pages = {file.relative_to(site).as_posix() for file in (site / "book").rglob("*.*")}
    assert pages == {f"{page}.html" for page in PAGES}
    assert not [file for file in site.rglob("*") if file.suffix in (".py", ".md", ".toml", ".db")]


def test_no_solution_is_in_the_site(site, repo, reference):
    text = published_text(site)
    assert squeezed("BEGIN SOLUTION") not in text
    assert "wordvec_autograder" not in text

    functions = dict(solution_statements(reference))
    assert len(functions) > 40
    # A chapter may share a line with a solution, as both follow one formula, but not most of them.
    given_away = {
        name: found
        for name, lines in functions.items()
        if len(found := [line for line in lines if line in text]) > len(lines) / 2
    }
    assert not given_away

    answers = [
        answer
        for notebook in (repo / "solutions" / "notebooks").glob("a?/a?.ipynb")
        for cell in json.loads(notebook.read_bytes())["cells"]
        for answer in REGION.findall("".join(cell["source"]))
    ]
    assert len(answers) >= 6
    sentences = [squeezed(part) for answer in answers for part in re.split(r"\. |\n", answer)]
    assert not [sentence for sentence in sentences if len(sentence) > 60 and sentence in text]
