"""Each guard is tried on a decoy file, process or loopback listener that the test makes."""

import os
import socket
import subprocess
import sys
import textwrap
from contextlib import closing, suppress
from importlib.metadata import packages_distributions
from pathlib import Path

import numpy as np
import pytest

import wordvec
import wordvec_autograder
from wordvec.errors import WordvecError
from wordvec_autograder.grading.confinement.launchers import (
    ConfinedLauncher,
    Launcher,
    open_launcher,
)
from wordvec_autograder.grading.confinement.limits import TimeBudget
from wordvec_autograder.grading.confinement.worker import WorkerStopped

PRELUDE = "import ctypes, fcntl, os, resource, socket, subprocess, sys, threading, time\n"


def function(body):
    return f"{PRELUDE}def f(x):\n{textwrap.indent(body, '    ')}\ndef ok(x):\n    return x\n"


def call(worker, name="f", argument=None, seconds=5, budget=None):
    request = {"function": name, "args": (argument,), "device": "cpu", "count_lines": False}
    with worker.time_limit(seconds, budget):
        return worker.ask(request)


def state(folder):
    stats = {path: path.lstat() for path in (folder, *folder.iterdir())}
    return {path: (s.st_mode, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats.items()}


@pytest.mark.parametrize(
    "attempt",
    [
        "open(x).read()",
        "os.listdir(os.path.dirname(x))",
        "open(x, 'a').write('!')",
        "open(x + '.new', 'w')",
        "os.open(x, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(x, 0)",
        "os.remove(x); open(x)",
        "os.open('.', os.O_TMPFILE | os.O_RDWR)",
        "os.rename(x, 'mine')",
        "os.link(x, 'mine')",
        "os.symlink(x, 'mine')",
        "os.mkdir(x + '.new')",
        "os.chmod(x, 0o777)",
        "os.chown(x, os.getuid(), os.getgid())",
        "os.utime(x, (0, 0))",
        "os.setxattr(x, 'user.mark', b'1')",
        "subprocess.run(['rm', x])",
        "os.execv('/bin/rm', ['rm', x])",
        "os.fork()",
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    ],
)
def test_nothing_outside_the_scratch_folder_can_be_read_or_changed(hold, tmp_path, attempt):
    decoy = tmp_path / "decoy"
    decoy.write_text("decoy")
    before = state(tmp_path)
    reply = call(hold(function(attempt)), argument=str(decoy))
    assert reply["message"].startswith(("PermissionError", "ValueError: not allowed"))
    assert state(tmp_path) == before


@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_no_socket_can_be_reached(hold, tmp_path, monkeypatch, family, kind):
    monkeypatch.chdir(tmp_path)
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else "listener")
        if kind == "SOCK_STREAM":
            listener.listen()
        body = f"s = socket.socket(socket.{family}, socket.{kind})\ns.connect(x)\ns.send(b'hi')"
        address = listener.getsockname() if family == "AF_INET" else str(tmp_path / "listener")
        reply = call(hold(function(body)), argument=address)
        assert reply["message"].startswith("PermissionError")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(9)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(x, 15)",
        "fcntl.fcntl(1, fcntl.F_SETOWN, x)",
        "os.setpriority(os.PRIO_PROCESS, x, 19)",
        "resource.prlimit(x, resource.RLIMIT_CPU, (0, 0))",
        "open(f'/proc/{x}/environ').read()",
    ],
)
def test_another_process_is_out_of_reach(hold, attempt):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as decoy:
        reply = call(hold(function(attempt)), argument=decoy.pid)
        assert reply["message"].startswith("PermissionError")
    assert decoy.returncode == 0


def test_one_worker_cannot_read_another(hold):
    other = call(hold(function("return __file__")))["value"]
    assert Path(other).is_file()
    assert "Permission" in call(hold(function("open(x).read()")), argument=other)["message"]


def test_the_filter_alone_stops_truncation_as_on_an_older_kernel(launcher, tmp_path):
    decoy = tmp_path / "decoy"
    decoy.write_text("decoy")
    script = (
        "import os, sys\n"
        "from wordvec_autograder.grading.confinement.syscalls import syscall_filter\n"
        "syscall_filter().load()\nos.open(sys.argv[1], os.O_RDONLY | os.O_TRUNC)"
    )
    run = subprocess.run([sys.executable, "-c", script, decoy], capture_output=True, text=True)
    assert "PermissionError" in run.stderr and decoy.read_text() == "decoy"


def test_the_read_list_leaves_out_what_is_private(launcher, course):
    from wordvec_autograder.grading.confinement.filesystem import read_list

    readable = read_list()

    def covered(path):
        return any(Path(path).resolve().is_relative_to(p) for p in readable.files + readable.trees)

    assert covered(np.__file__) and covered(os.__file__) and covered(wordvec.__file__)
    private = [course.reference("a1"), course.seed_file, wordvec_autograder.__file__]
    private += [pytest.__file__, Path(wordvec.__file__).with_name("exercises") / "a1_counts.py"]
    assert not any(map(covered, private))


def test_a_worker_inherits_no_secret_and_no_open_file(launcher, hold, monkeypatch):
    monkeypatch.setenv("DECOY_TOKEN", "decoy")
    body = """\
def is_open(fd):
    try:
        return bool(os.fstat(fd))
    except OSError:
        return False
return list(os.environ), list(sys.modules), [fd for fd in range(3, 64) if is_open(fd)]"""
    with closing(ConfinedLauncher()) as fresh, closing(hold(function(body), fresh)) as worker:
        names, modules, files = call(worker)["value"]
    assert "DECOY_TOKEN" not in names
    assert "wordvec_autograder.course" not in modules
    assert len(files) == 2  # its channel, and its own spent Landlock ruleset
    assert not fresh.scratch_root.exists()


@pytest.mark.parametrize(
    "body",
    [
        "print('σ' * 10**6); sys.stderr.write('oh'); os.write(1, b'x')",
        "import numpy; numpy.save('debug.npy', numpy.ones(9)); open('log.txt', 'w').write('x')",
        "import tempfile\nwith tempfile.NamedTemporaryFile() as t: t.write(b'x')",
        "t = threading.Thread(target=len, args=('',)); t.start(); t.join()",
        "import scipy.stats, decimal, sqlite3, statistics, heapq",
        "import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.savefig('debug.png')",
        "try:\n    import cupy, torch\nexcept ImportError:\n    pass",
    ],
)
def test_what_right_code_does_is_allowed(hold, body):
    assert call(hold(function(f"{body}\nreturn 7")), seconds=30).get("value") == 7


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("while True: pass", "too-slow"),
        ("import signal; signal.pthread_sigmask(0, range(1, 32))\nwhile True: pass", "too-slow"),
        ("time.sleep(1000)", "blocked"),
        ("os.closerange(3, 64); time.sleep(1000)", "blocked"),
        ("hoard = []\nwhile True: hoard.append(bytes(10**7))", "too-much-memory"),
        ("import numpy; numpy.ones((10**5, 10**5))", "too-much-memory"),
        ("os._exit(3)", "exits"),
        ("ctypes.string_at(0)", "crashes"),
        ("for i in range(300): open(str(i), 'w')", "too-many-resources"),
        ("for i in 'abcde': open(i, 'w').truncate(10**7); os.remove(i)", "too-many-resources"),
        (
            "threading.stack_size(1 << 16)\n"
            "for _ in range(9): threading.Thread(target=time.sleep, args=(99,)).start()",
            "too-many-resources",
        ),
        (
            "for fd in range(3, 9):\n    try: os.write(fd, b'x' * 99)\n    except OSError: pass",
            "garbled-reply",
        ),
    ],
)
def test_a_limit_fails_one_call_with_a_reason_and_the_next_is_answered(hold, body, hint):
    worker = hold(function(body), idle_seconds=0.3, threads=4)
    with pytest.raises(WorkerStopped) as stop:
        call(worker, seconds=0.3)
    assert stop.value.hint.name == hint and stop.value.message.startswith("f ")
    assert call(worker, "ok", 5)["value"] == 5


BURN = "end = time.process_time() + 0.05\nwhile time.process_time() < end: pass\n"


@pytest.mark.parametrize(
    "source",
    [function(BURN), function("time.sleep(0.25)"), PRELUDE + BURN + function("os._exit(0)")],
    ids=["working", "sleeping", "reloading"],
)
def test_calls_that_each_stay_under_their_limit_use_up_the_total(hold, source):
    worker, budget = hold(source), TimeBudget(0.4)
    for _ in range(20):
        with suppress(WorkerStopped):
            call(worker, budget=budget)
    assert budget.exhausted
    with pytest.raises(WorkerStopped) as stop:
        call(worker, "ok", budget=budget)
    assert stop.value.hint.name == "out-of-time"
    assert call(worker, "ok", 5)["value"] == 5  # as the reference must, for the next student


def test_time_spent_asleep_is_not_cpu_time(hold):
    assert call(hold(function("time.sleep(0.6)\nreturn 1")), seconds=0.2)["value"] == 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("while True: pass", "CPU time"),
        ("import os; os._exit(0)", "ended"),
        ("import pytest", "NumPy"),
    ],
)
def test_a_module_that_does_not_load_says_why(hold, source, words):
    reply = call(hold(source, load_seconds=0.3))
    assert reply["fault"] == "load" and words in reply["message"]


def test_what_a_module_can_import_does_not_depend_on_what_else_is_installed(hold):
    from wordvec_autograder.grading.confinement.filesystem import PACKAGES

    loaded = call(hold(function("return [name.partition('.')[0] for name in sys.modules]")))
    installed = set(loaded["value"]) & packages_distributions().keys()
    others = {name for name in installed - set(PACKAGES) if not name.startswith("_")}
    assert "scipy" in installed and others <= {"landlock", "pyseccomp", "wordvec_autograder"}


def test_a_result_too_big_to_send_is_a_fault_of_that_call(hold):
    reply = call(hold(function("import numpy\nreturn numpy.zeros(17_000_000)")))
    assert reply["fault"] == "result" and "128 MB" in reply["message"]


def test_unseeded_randomness_is_the_same_every_time(hold):
    body = (
        "import numpy.random as r, random\n"
        "return r.default_rng().random(), r.rand(), random.random(), hash('word')"
    )
    assert call(hold(function(body)))["value"] == call(hold(function(body)))["value"]


def test_without_confinement_nothing_runs_unless_it_is_trusted(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(WordvecError, match="--trust-submissions"):
        open_launcher(trust=False)
    with closing(open_launcher(trust=True)) as plain:
        assert type(plain) is Launcher


def test_trust_still_confines_where_it_can(launcher):
    with closing(open_launcher(trust=True)) as opened:
        assert type(opened) is ConfinedLauncher


def test_a_trusted_module_is_still_held_to_its_time(hold):
    with closing(Launcher()) as plain:
        worker = hold(function("print('noise')\nwhile x: pass\nreturn 1"), plain)
        assert call(worker, argument=False)["value"] == 1
        with pytest.raises(WorkerStopped, match="CPU time"):
            call(worker, argument=True, seconds=0.2)
