"""The built site, and a browser tab that fails its test on any error or outside request."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from filelock import FileLock

from support.book import PAGES


@pytest.fixture(scope="session")
def site(repo, tmp_path_factory):
    """`make book`'s output, rebuilt once in a test run however many workers it has."""
    run = tmp_path_factory.getbasetemp()
    run = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
    failure = run / "book-failure.txt"
    with FileLock(run / "book.lock"):
        if not failure.exists():
            command = [Path(sys.executable).with_name("jupyter-book"), "build", repo, "-q"]
            built = subprocess.run(
                [*command, "-W", "--keep-going", "-n"], capture_output=True, text=True
            )
            failure.write_text(built.stderr + built.stdout if built.returncode else "")
    if message := failure.read_text():
        pytest.fail(f"The book does not build:\n{message}", pytrace=False)
    return repo / "_build" / "html"


@pytest.fixture(scope="session")
def articles(site):
    """Each page's content, without the theme around it."""
    return {
        page: BeautifulSoup((site / f"{page}.html").read_bytes(), "html.parser").article
        for page in PAGES
    }


@pytest.fixture
def sub_path(site):
    """The site's address on a server whose root is the folder above it."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture
def tab(browser):
    context = browser.new_context(
        viewport={"width": 1280, "height": 900}, has_touch=True, reduced_motion="reduce"
    )
    page, faults = context.new_page(), []
    page.set_default_timeout(60_000)

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith(("file:", "http://127.0.0.1:")), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda note: note.type in ("error", "warning") and faults.append(note.text))
    # A worker's request can fail without a word on the console.
    context.on("response", lambda reply: reply.status >= 400 and faults.append(f"no {reply.url}"))
    yield page
    context.close()
    assert not faults
