"""A result can be made to send a check round in circles. Give the check itself a time limit."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class OutOfPatience(Exception):
    pass


def _give_up(*_: Any) -> None:
    raise OutOfPatience


@contextmanager
def patience(cpu_seconds: float) -> Iterator[None]:
    """Raise OutOfPatience after so much of this process's CPU time, where signals allow it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
