"""A clean process that has imported the libraries, and forks a confined child on demand.

It is a new interpreter with a bare environment, and never reads a solution, the seed or a
submission, so a child inherits none of them. Its standard input is a socket of JSON packets:

    {"start": module path, "limits": ...} with a socket for the child  ->  the child's pid
    {"stop": pid}                                                      ->  its exit code
"""

import ctypes
import gc
import importlib
import json
import os
import resource
import shutil
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from wordvec_autograder.grading.confinement import module_server
from wordvec_autograder.grading.confinement.limits import Limits

_PRELOAD = ("scipy.sparse.linalg", "scipy.special", "wordvec.standin", "wordvec.training")
_PR_SET_PDEATHSIG = 1


def _prepare(preload: list[str]) -> Callable[[Path, Limits], None]:
    """Do once all that can be done before a fork. Returns what confines a child."""
    from landlock import landlock_abi_version

    from wordvec_autograder.grading.confinement import filesystem, syscalls

    landlock_abi_version()
    filesystem.refuse_unlisted_imports()
    for name in (*_PRELOAD, *preload):
        importlib.import_module(name)
    readable, calls = filesystem.read_list(), syscalls.syscall_filter()
    libc = ctypes.CDLL(None)

    def confine(scratch: Path, limits: Limits) -> None:
        libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        with suppress(OSError):  # short of memory, the kernel then kills this and not the grader
            Path("/proc/self/oom_score_adj").write_text("1000")
        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _limit(resource.RLIMIT_AS, mapped + limits.memory_bytes)
        _limit(resource.RLIMIT_FSIZE, limits.disk_bytes)
        _limit(resource.RLIMIT_NOFILE, limits.open_files)
        _limit(resource.RLIMIT_CORE, 0)
        filesystem.restrict(readable, scratch)
        calls.load()

    gc.freeze()  # a child's collector would otherwise copy every page that it visits
    return confine


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _run_child(command: dict[str, Any], channel: int, confine: Callable[..., None]) -> NoReturn:
    try:
        module = Path(command["start"])
        confine(module.parent, Limits(**command["limits"]))
        module_server.enter_scratch_folder(module.parent)  # this also closes the control socket
        with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:
            module_server.serve(module, requests, replies)
    except Exception as error:  # no module has been loaded, and the launcher hears no pid
        print(f"A process could not be confined: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(1)


def _stop(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)  # a pid stays ours until it is waited for
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(scratch_root: str, *preload: str) -> None:
    control = socket.socket(fileno=0)
    children: set[int] = set()
    try:
        try:
            confine = _prepare(list(preload))
        except Exception as error:
            control.send(json.dumps(f"{type(error).__name__}: {error}"[:1000]).encode())
            return
        control.send(b"null")
        while (received := socket.recv_fds(control, 1 << 16, 1))[0]:
            command, channels = json.loads(received[0]), received[1]
            if "stop" in command:
                children.remove(command["stop"])
                result = _stop(command["stop"])
            else:
                result = os.fork() or _run_child(command, channels[0], confine)
                children.add(result)
                os.close(channels[0])
            control.send(json.dumps(result).encode())
    finally:  # also when the grader has been killed
        for pid in children:
            _stop(pid)
        shutil.rmtree(scratch_root, ignore_errors=True)


if __name__ == "__main__":
    with suppress(ConnectionError):
        main(*sys.argv[1:])
