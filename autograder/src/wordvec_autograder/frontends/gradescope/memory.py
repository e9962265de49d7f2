"""Fit the memory limit to the container, so that the kernel never has to kill the grader."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from wordvec.errors import WordvecError
from wordvec_autograder.grading.confinement.limits import Limits

DEFAULT_CONTAINER_BYTES = 768 << 20
_GRADER_BYTES = 320 << 20
"""For the checks, the fork server and the reference. docs/confinement.md has the measurements."""
_COPIES = 2
"""A submission runs in two processes, and both can reach the limit at once."""
_MIN_LIMIT_BYTES = 192 << 20
"""With less, right work could lose points."""


def container_limits(container_bytes: int) -> Limits:
    """The default limits, with as much of their memory as a container of this size can spare."""
    share = (container_bytes - _GRADER_BYTES) // _COPIES
    if share < _MIN_LIMIT_BYTES:
        raise WordvecError(
            f"This container has {container_bytes >> 20} MB of memory, which is too little to "
            f"grade in. Give it {DEFAULT_CONTAINER_BYTES >> 20} MB or more in the assignment's "
            "settings."
        )
    return Limits(memory_bytes=min(share, Limits().memory_bytes))


def container_memory(root: Path = Path("/")) -> int:
    """The container's memory in bytes, or Gradescope's default if no cgroup shows a limit."""
    # cgroup v1 writes "no limit" as a huge number.
    limits = [limit for limit in _cgroup_limits(root) if limit < 1 << 60]
    return min(*(limits or [DEFAULT_CONTAINER_BYTES]), psutil.virtual_memory().total)


def _cgroup_limits(root: Path) -> Iterator[int]:
    """The memory limits of this process's cgroup and those above it, in cgroup v2 or v1."""
    groups = {Path()}
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                group = Path(path.lstrip("/"))
                groups |= {group, *group.parents}
    mount = root / "sys/fs/cgroup"
    for group in groups:
        for file in (
            mount / group / "memory.max",
            mount / "memory" / group / "memory.limit_in_bytes",
        ):
            with suppress(OSError, ValueError):  # v2 writes "no limit" as "max"
                yield int(file.read_text())
