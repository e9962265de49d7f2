"""Grader processes, kept between submissions. A thread here or on a Dask worker drives each.

Run as a program, this is one of them: it reads a Job, then modules, and writes their outcomes.
It ends when its input does, so a killed run leaves none behind.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, Any
lazy import resource

import numpy as np

from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.grading.confinement import wire
from wordvec_autograder.grading.confinement.launchers import ONE_THREAD, python_command
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.grading.versions import checks_digest
lazy from wordvec_autograder.grading.grader import Grader

_ATTEMPTS = 2
_MEMORY_BYTES = 4 << 30


@dataclass(frozen=True)
class Job:
    """What a grader process needs to know to start."""

    assignment: str
    seed: int = field(repr=False)
    checks_digest: str
    trust: bool
    solutions: str | None = None
    """None on a cluster, where each machine uses those installed with its own grader."""


class _Process:
    def __init__(self, job: Job) -> None:
        self.job, self.busy = job, True
        command, pipe = python_command("wordvec_autograder.grading.processes"), subprocess.PIPE
        self._popen = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD
        )
        self._unsent_job: list[Any] = [asdict(job)]

    def grade(self, module: bytes, helpers: Mapping[str, bytes]) -> Outcome:
        assert self._popen.stdin and self._popen.stdout
        arrays = {name: np.frombuffer(source, np.uint8) for name, source in helpers.items()}
        for message in (*self._unsent_job, (np.frombuffer(module, np.uint8), arrays)):
            wire.send(self._popen.stdin, message)
            reply = wire.receive(self._popen.stdout)
            if isinstance(reply, str):
                raise WordvecError(reply)
        self._unsent_job = []
        return Outcome.from_json(reply)

    def close(self) -> None:
        if self.busy:
            self._popen.kill()
            self._popen.wait()
        else:
            self._popen.communicate()


_processes: list[_Process] = []
_lock = threading.Lock()


def grade_module(job: Job, module: bytes, helpers: Mapping[str, bytes] = frozendict()) -> Outcome:
    """Grade in an idle process, or a new one. A failure of the grader gets one fresh try."""
    for _ in range(_ATTEMPTS):
        with _lock:
            process = next((p for p in _processes if p.job == job and not p.busy), None)
            if process is None:
                _processes.append(process := _Process(job))
            process.busy = True
        try:
            outcome = process.grade(module, helpers)
        except EOFError, ConnectionError, wire.BadMessage:
            outcome = Outcome("grader-failed", "The grader's process died. Run it again.")
        if outcome.status == "graded":
            process.busy = False
            break
        with _lock:
            if process not in _processes:  # the run is over
                break
            _processes.remove(process)
        process.close()
    return outcome


def close_processes(job: Job) -> None:
    """End the grader processes that were started for `job`."""
    with _lock:
        ours = [process for process in _processes if process.job == job]
        _processes[:] = [process for process in _processes if process.job != job]
    for process in ours:
        process.close()


def _limit_memory() -> None:
    """Cap this process's memory, so that a huge result fails one check and not the machine."""
    if sys.platform == "linux":
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def _serve(requests: IO[bytes], outcomes: IO[bytes]) -> None:
    job, course = Job(**wire.receive(requests)), Course.find()
    if job.solutions:
        course = replace(course, solutions=Path(job.solutions))
    try:
        if checks_digest(course, job.assignment) != job.checks_digest:
            raise WordvecError(
                "A worker has other checks or solutions than this run began with. Install the "
                "same wordvec and wordvec-autograder on every machine, and run it again."
            )
        grader = Grader(course, job.assignment, job.trust, job.seed)
    except WordvecError as error:
        return wire.send(outcomes, str(error))
    except OSError as error:
        return wire.send(outcomes, f"The grader could not start ({error}). Nobody was graded.")
    with grader:
        wire.send(outcomes, None)
        while True:
            module, arrays = wire.receive(requests)
            helpers = {name: array.tobytes() for name, array in arrays.items()}
            wire.send(outcomes, grader.grade(module.tobytes(), helpers).to_json())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the run, which ends this process
    _limit_memory()
    with suppress(EOFError, ConnectionError), os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)  # a check that prints must not garble the channel
        _serve(sys.stdin.buffer, channel)
