"""Several processes that update the same tables without locks, as word2vec's threads do."""

import ctypes
import math
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from wordvec.backend import Array
from wordvec.errors import WordvecError
from wordvec.training.loop import Plan, take_turns
from wordvec.training.step import MakeStep, Tables
from wordvec.workspace import load_module


@dataclass(frozen=True)
class Shared:
    """An array in memory that a child process can map. It has no name, so it cannot leak."""

    memory: Any
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    @property
    def array(self) -> Array:
        return np.frombuffer(self.memory, self.dtype, math.prod(self.shape)).reshape(self.shape)


def share(array: Array) -> Shared:
    shared = Shared(multiprocessing.RawArray(ctypes.c_byte, array.nbytes), array.dtype, array.shape)
    shared.array[...] = array
    return shared


def _context() -> Any:
    """How to start workers: as the program has chosen, else by fork where that is safe.

    A fork is instant, and does not run a script's top level again as the other methods do.
    """
    method = multiprocessing.get_start_method(allow_none=True)
    if method is None:
        safe = sys.platform == "linux" and len(sys._current_frames()) == 1  # a single thread
        method = "fork" if safe else multiprocessing.get_all_start_methods()[0]
    if method == "forkserver":  # load the libraries once, not in every worker of every run
        multiprocessing.set_forkserver_preload(["__main__", __name__, "scipy.sparse"])
    return multiprocessing.get_context(method)


def _claim(counter: Any, turns: int, carry_on: Callable[[], bool]) -> Iterator[int]:
    while carry_on():
        with counter.get_lock():
            turn = counter.value
            counter.value += 1
        if turn >= turns:
            return
        yield turn


def _help(
    plan: Plan,
    make_step: MakeStep,
    path: Path,
    tables: dict[str, Shared],
    losses: Shared,
    counter: Any,
    errors: Connection,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us
    parent = multiprocessing.parent_process()
    assert parent is not None
    plan = replace(plan, ids=plan.ids.array, starts=plan.starts.array, counts=plan.counts.array)
    try:
        work = load_module(path)
        step = make_step(work, plan.counts, plan.settings)
        arrays = {name: table.array for name, table in tables.items()}
        turns = _claim(counter, plan.turns, parent.is_alive)
        take_turns(plan, work, step, arrays, turns, losses.array.__setitem__)
    except WordvecError as error:
        errors.send(error)


@contextmanager
def team(
    plan: Plan, make_step: MakeStep, path: Path, tables: Tables, losses: Shared
) -> Iterator[Iterator[int]]:
    """Start the other workers, and yield the turns that fall to this process.

    `tables` is changed to hold the shared arrays. No worker outlives the `with` block.
    """
    shared = {}
    for name in tables:
        shared[name] = share(tables[name])
        tables[name] = shared[name].array
    context = _context()
    counter = context.Value(ctypes.c_int64, 0)
    inbox, errors = context.Pipe(duplex=False)
    # With large arguments, each `start` would wait until that worker had loaded NumPy.
    portable = replace(
        plan, ids=share(plan.ids), starts=share(plan.starts), counts=share(plan.counts)
    )
    arguments = (portable, make_step, path, shared, losses, counter, errors)
    others = [
        context.Process(target=_help, args=arguments, daemon=True)
        for _ in range(min(plan.settings.workers, plan.turns) - 1)
    ]

    def all_well() -> bool:
        if inbox.poll():
            raise inbox.recv()
        if status := next((other.exitcode for other in others if other.exitcode), None):
            raise WordvecError(
                f"A worker stopped with status {status}. If memory is short, use fewer --workers. "
                'In a script, train under `if __name__ == "__main__":`.'
            )
        return True

    try:
        for other in others:
            other.start()
        yield _claim(counter, plan.turns, all_well)
        for other in others:
            other.join()
        all_well()
    finally:
        for other in others:
            if other.pid is not None:
                other.kill()
                other.join()
