"""The parts that every task of assignment 6 ends with: the code must suit a GPU."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.random import Generator

from wordvec.checks.common.portability import add_no_loop_part, add_portability_part
from wordvec.checks.expect import expect, show
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint, Task

WAITS = Hint(
    "waits-for-device",
    "`float(x)`, `if x:`, `unique`, `nonzero` and indexing with a mask stop until the GPU has "
    "caught up. Multiply by the mask, or use `xp.where(mask, a, b)`.",
)


def list_waits(work: ModuleType, name: str, args: tuple[Any, ...]) -> list[str]:
    """List the operations in one call that would make the host wait for a real GPU."""
    from wordvec import standin

    xp: Any = standin
    on_device = [xp.array(x) if isinstance(x, np.ndarray) else x for x in args]
    standin.waits.clear()
    getattr(work, name)(*on_device)
    return sorted(standin.waits)


def add_gpu_parts(task: Task, batch: Callable[[Generator, int], tuple[Any, ...]]) -> None:
    """Add three parts, of weights 2, 1 and 1. `batch(rng, n)` draws arguments for n tiles."""
    add_no_loop_part(task, batch, weight=2)
    add_portability_part(task, lambda rng: [batch(rng, 3)])

    @task.part("never waits for the GPU", after=(task.parts[-1].id,), blocks_training=False)
    def never_waits_for_the_gpu(student: Student, rng: Generator) -> None:
        found = student.run(list_waits, task.name, batch(rng, 3))
        expect(isinstance(found, list) and not found, f"It would wait at {show(found)}.", WAITS)
