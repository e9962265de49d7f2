"""What one submission may use. Times are CPU seconds, so a busy machine changes no score."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    load_seconds: float = 10
    part_seconds: float = 5
    """For all the calls that one part of a task makes. The reference takes milliseconds."""
    training_seconds: float = 120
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
