"""What one submission may use. Times are CPU seconds, so a busy machine changes no score."""

import threading
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The limits of one submission. All but `total_seconds` hold for each of its processes."""

    load_seconds: float = 10
    part_seconds: float = 5
    """For all the calls that one part of a task makes. The reference takes milliseconds."""
    training_seconds: float = 120
    total_seconds: float = 300
    """For the whole submission. It leaves room to go on after two training runs that never end."""
    idle_seconds: float = 10
    """Spent asleep or blocked, while a reply is due."""
    wall_factor: float = 100
    """The backstop: so many times the CPU limit, by the clock."""
    memory_bytes: int = 1 << 30
    """Beyond what Python, NumPy and SciPy have taken."""
    threads: int = 32
    open_files: int = 64
    disk_bytes: int = 32 << 20
    disk_files: int = 200


class TimeBudget:
    """What is left of a submission's `total_seconds`. Several threads draw on it."""

    def __init__(self, seconds: float) -> None:
        self.remaining = seconds
        self._lock = threading.Lock()

    def spend(self, seconds: float) -> None:
        with self._lock:
            self.remaining -= seconds

    @property
    def exhausted(self) -> bool:
        return self.remaining <= 0
