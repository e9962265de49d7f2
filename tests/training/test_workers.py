"""Workers: however they are started and however the run ends, none is left behind."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support.topics import purity
from wordvec.corpus import load_corpus
from wordvec.errors import WordvecError
from wordvec.training import Settings
from wordvec.training.command import load_work, train_tables
from wordvec.vectors import Vectors, evaluate

LINE = "    totals = squares.take(rows)"


def in_child(statement):
    return f"    import multiprocessing, os\n    if multiprocessing.parent_process(): {statement}\n"


@pytest.fixture(params=multiprocessing.get_all_start_methods())
def start_method(request):
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(request.param, force=True)
    yield
    multiprocessing.set_start_method(before, force=True)


@pytest.mark.filterwarnings("ignore:.*use of fork")  # asked for here, though pytest has threads
@pytest.mark.usefixtures("start_method")
def test_what_a_worker_learns_reaches_the_result(topics, edited):
    """The parent learns nothing here, and waits in its first turn until the child is done."""
    idle = (
        "    import multiprocessing\n"
        "    if not multiprocessing.parent_process():\n"
        "        return [child.join() for child in multiprocessing.active_children()]\n"
    )
    settings = Settings(dim=16, epochs=2, sample=0, workers=2)
    trained = train_tables(topics, load_work(settings, edited(LINE, idle + LINE)), settings)
    assert purity(topics.words, trained.input_vectors) > 0.95
    assert len(trained.losses) == 4


def test_many_workers_learn_as_well_as_one(work):
    """CBOW with the tree is the first to suffer from large early steps. One worker scores .36."""
    corpus = load_corpus()
    trained = train_tables(corpus, work, Settings("cbow", "hierarchical", workers=8))
    scores = evaluate(Vectors(corpus.words, trained.input_vectors), analogies=False)
    assert scores["SimLex-999"].value > 0.33


@pytest.mark.parametrize(
    ("statement", "message"),
    [("1 / 0", "ZeroDivisionError.*\n.*a6_scale.py, line"), ("os._exit(9)", "status 9")],
)
def test_a_worker_s_failure_ends_the_run(topics, edited, statement, message):
    settings = Settings(dim=8, epochs=100_000, workers=3)
    work = load_work(settings, edited(LINE, in_child(statement) + LINE))
    with pytest.raises(WordvecError, match=message):
        train_tables(topics, work, settings)
    assert not multiprocessing.active_children()


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_stopping_the_command_leaves_nothing(text, reference, tmp_path, how):
    output = tmp_path / "vectors.txt"
    output.write_text("earlier")
    command = [sys.executable, "-m", "wordvec", "train", text, "-o", output, "--workers=3"]
    with subprocess.Popen(
        [*command, "--epochs=100000", "--exercises", reference],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert b"%" in parent.stderr.readline()
        workers = psutil.Process(parent.pid).children(recursive=True)
        if how == "ctrl-c":
            os.killpg(parent.pid, signal.SIGINT)  # a terminal signals the whole group
        else:
            parent.kill()
        _, errors = parent.communicate(timeout=60)
    deadline = time.monotonic() + 60
    while any(map(alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(workers) >= 2 and not any(map(alive, workers))
    assert parent.returncode and b"Traceback" not in errors
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "earlier"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a script needs its main guard")
def test_a_script_needs_no_main_guard(text, reference, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""
from wordvec.corpus import load_corpus
from wordvec.training import Settings
from wordvec.training.command import load_work, train_tables
print("top level", flush=True)
settings = Settings(dim=8, epochs=2, workers=2)
for _ in range(2):
    train_tables(load_corpus({str(text)!r}), load_work(settings, {str(reference)!r}), settings)
""")
    done = subprocess.run([sys.executable, "-Werror", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "top level\n", "")


def test_workers_run_from_a_notebook(text, reference):
    import nbformat
    from nbclient import NotebookClient

    cell = f"""
import multiprocessing
from wordvec.corpus import load_corpus
from wordvec.training import Settings
from wordvec.training.command import load_work, train_tables
settings = Settings(dim=8, epochs=2, workers=2)
corpus, work = load_corpus({str(text)!r}), load_work(settings, {str(reference)!r})
for method in (None, "spawn"):
    multiprocessing.set_start_method(method, force=True)
    train_tables(corpus, work, settings, progress=True)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
    outputs = NotebookClient(notebook, timeout=300).execute().cells[0].outputs
    assert {output.name for output in outputs} == {"stdout"}
    assert "".join(output.text for output in outputs).count("100%") == 2
