import os
import subprocess
import sys
import textwrap
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from wordvec_autograder.course import SEED_VARIABLE, Course
from wordvec_autograder.grading.confinement.files import ModuleFiles
from wordvec_autograder.grading.confinement.launchers import ConfinedLauncher, NoConfinement
from wordvec_autograder.grading.confinement.limits import Limits
from wordvec_autograder.grading.confinement.worker import Worker


@pytest.fixture(scope="session")
def course(repo, tmp_path_factory):
    """The real solutions, with a seed that is the same in every test run."""
    seed_file = tmp_path_factory.mktemp("secret") / "seed"
    seed_file.write_text("0123456789abcdef" * 2)
    return Course(repo / "solutions", seed_file)


@pytest.fixture(scope="session")
def launcher():
    try:
        confined = ConfinedLauncher()
    except NoConfinement as refusal:
        pytest.skip(str(refusal))
    with closing(confined):
        yield confined


@pytest.fixture
def hold(launcher):
    """Makes a Worker for some source. Keywords change its limits."""
    with ExitStack() as stack:

        def make(source, launcher=launcher, helpers=frozendict(), **limits):
            helpers = {name: text.encode() for name, text in helpers.items()}
            files = ModuleFiles("toy.py", textwrap.dedent(source).encode(), helpers)
            worker = Worker(launcher, files, replace(Limits(), **limits))
            return stack.enter_context(closing(worker))

        yield make


@pytest.fixture(scope="session")
def start_command(course):
    """Starts `wordvec-grade` with some arguments, and returns the process."""

    def start(*args, cwd=None, env=(), **options):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "wordvec_autograder", *map(str, args)],
            cwd=cwd,
            env={**os.environ, SEED_VARIABLE: str(course.seed_file), **dict(env)},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **options,
        )

    return start
