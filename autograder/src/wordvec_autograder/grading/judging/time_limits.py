"""A CPU time limit for the checks themselves, which a malformed result could keep looping."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class CheckTimeout(Exception):
    """A check has used up its CPU time."""


def _raise_timeout(*_: Any) -> None:
    raise CheckTimeout


@contextmanager
def cpu_time_limit(cpu_seconds: float) -> Iterator[None]:
    """Raise CheckTimeout after so much of this process's CPU time, where signals allow it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGPROF, _raise_timeout)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
