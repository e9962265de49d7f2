"""Enforce a process's limits from outside, where its code cannot switch them off."""

import itertools
import os
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import psutil

from wordvec.checks.tasks import CheckFailed, Hint
from wordvec_autograder.grading.confinement.limits import Limits, TimeBudget

TOO_SLOW = Hint(
    "too-slow", "Look for a loop that never ends, or one that array operations could replace."
)
OUT_OF_TIME = Hint(
    "out-of-time", "Find the slowest functions with `wordvec check`, and make them quicker."
)
BLOCKED = Hint("blocked", "Remove any `sleep`, and anything that waits for input or a lock.")
TOO_MUCH_MEMORY = Hint(
    "too-much-memory", "Look for a list that keeps growing, or a broadcast to a huge shape."
)
TOO_MANY_RESOURCES = Hint("too-many-resources", "No task needs files, threads or other processes.")

_TICK = 0.1
_WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Watchdog:
    """Kills the process when it passes a limit, and leaves the reason in `violation`."""

    def __init__(
        self,
        pid: int,
        scratch: Path,
        limits: Limits,
        own_files: Collection[bytes],
        budget: TimeBudget | None,
    ) -> None:
        self.violation: CheckFailed | None = None
        self.reply_due = False
        self._process, self._scratch, self._limits = psutil.Process(pid), scratch, limits
        self._memory_at_start = self._process.memory_info().rss
        # The files that the student handed in do not count as written.
        self._max_files = limits.disk_files + len(own_files)
        self._max_bytes = limits.disk_bytes + sum(map(len, own_files))
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._budget, self._cpu_charged = budget, 0.0
        self.allow(limits.load_seconds, budget)
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def allow(self, seconds: float, budget: TimeBudget | None) -> None:
        """Give the process so many CPU seconds from now, and charge what it uses to `budget`."""
        with self._lock, suppress(psutil.Error):
            self._charge()
            self._budget = budget
            self._seconds, self._idle, self._waited = seconds, 0.0, 0.0
            self._cpu_at_start = self._cpu_seen = self._cpu()

    def inspect(self, elapsed: float = 0) -> None:
        """Check every limit now. `elapsed` is the time since the last regular check."""
        # A process that has gone is at no limit.
        with self._lock, suppress(psutil.Error), self._process.oneshot():
            if not self.violation and (
                violation := self._time_violation(elapsed) or self._resource_violation()
            ):
                self.violation = violation
                for process in (*self._process.children(recursive=True), self._process):
                    process.kill()

    def await_end(self) -> None:
        """Wait until the process has ended, by itself or for passing a limit."""
        with suppress(psutil.Error):
            while not self.violation and self._process.status() != psutil.STATUS_ZOMBIE:
                self._closed.wait(0.002)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        with suppress(psutil.Error):
            self._charge()  # a process that has ended keeps its times until it is waited for

    def _watch(self) -> None:
        while not self._closed.wait(_TICK):
            self.inspect(_TICK)  # ticks, not the clock: a suspended laptop uses up nothing

    def _cpu(self) -> float:
        times = self._process.cpu_times()
        return float(times.user + times.system)

    def _charge(self, asleep: float = 0) -> None:
        """Charge the CPU time used since the last charge, or the time `asleep` if that is more."""
        cpu = self._cpu()
        if self._budget:
            self._budget.spend(max(cpu - self._cpu_charged, asleep))
        self._cpu_charged = cpu

    def _time_violation(self, elapsed: float) -> CheckFailed | None:
        cpu, limits = self._cpu(), self._limits
        # A process that is only waiting its turn on a busy machine counts as running.
        asleep = self.reply_due and self._process.status() not in _WORKING
        self._charge(elapsed if asleep else 0)
        if self.reply_due:
            self._waited += elapsed
            if asleep and cpu == self._cpu_seen:
                self._idle += elapsed
        self._cpu_seen = cpu
        if cpu - self._cpu_at_start > self._seconds:
            return CheckFailed(f"was stopped after {self._seconds:g} s of CPU time", TOO_SLOW)
        if self._idle > limits.idle_seconds or self._waited > self._seconds * limits.wall_factor:
            return CheckFailed("was stopped, as it sat waiting and gave no result", BLOCKED)
        if self._budget and self._budget.exhausted:
            return CheckFailed("was stopped, as the submission had used all its time", OUT_OF_TIME)
        return None

    def _resource_violation(self) -> CheckFailed | None:
        limits = self._limits
        # Under confinement the kernel refuses the memory well before this.
        if self._process.memory_info().rss - self._memory_at_start > 1.5 * limits.memory_bytes:
            message = f"was stopped for using over {limits.memory_bytes >> 20} MB of memory"
            return CheckFailed(message, TOO_MUCH_MEMORY)
        if self._process.num_threads() > limits.threads:
            return CheckFailed(
                f"was stopped for starting over {limits.threads} threads", TOO_MANY_RESOURCES
            )
        with suppress(FileNotFoundError), os.scandir(self._scratch) as entries:
            files = itertools.islice(entries, self._max_files + 1)
            sizes = [file.stat(follow_symlinks=False).st_size for file in files]
            if len(sizes) > self._max_files or sum(sizes) > self._max_bytes:
                allowed = f"{limits.disk_files} files or {limits.disk_bytes >> 20} MB"
                return CheckFailed(f"was stopped for writing over {allowed}", TOO_MANY_RESOURCES)
        return None
