"""Fixtures for every test. Only NumPy, SciPy and pytest may be needed to import this file."""

import shutil
from pathlib import Path

import pytest

from support.topics import topic_corpus
from wordvec.handout import init_workspace
from wordvec.workspace import EXERCISES, load_module


@pytest.fixture(scope="session")
def repo():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def reference(repo):
    return repo / "solutions" / "exercises"


@pytest.fixture
def work(reference):
    return load_module(reference / "a6_scale.py")


@pytest.fixture(scope="session")
def topics():
    return topic_corpus()


@pytest.fixture
def workspace(tmp_path):
    """What `wordvec init` makes."""
    init_workspace(tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def solved_workspace(workspace, reference):
    for module in reference.glob("a?_*.py"):
        shutil.copy(module, workspace / EXERCISES)
    return workspace


@pytest.fixture(scope="module")
def browser():
    """Chromium from the PATH. Module scope, because Playwright keeps an event loop running."""
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = next(filter(None, found), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()
