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
from wordvec.training.loop import Schedule, run_loop
from wordvec.training.step import MakeStep, Tables
from wordvec.workspace import load_module


@dataclass(frozen=True)
class SharedArray:
    """An array in memory that a child process can map. It has no name, so it cannot leak."""

    memory: Any
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    @property
    def array(self) -> Array:
        return np.frombuffer(self.memory, self.dtype, math.prod(self.shape)).reshape(self.shape)


def to_shared(array: Array) -> SharedArray:
    """Copy an array into shared memory."""
    shared = SharedArray(
        multiprocessing.RawArray(ctypes.c_byte, array.nbytes), array.dtype, array.shape
    )
    shared.array[...] = array
    return shared


def _multiprocessing_context() -> Any:
    """Use the program's start method if it has set one, else fork where that is safe.

    A fork is instant, and does not run a script's top level again as the other methods do.
    """
    method = multiprocessing.get_start_method(allow_none=True)
    if method is None:
        safe = sys.platform == "linux" and len(sys._current_frames()) == 1  # a single thread
        method = "fork" if safe else multiprocessing.get_all_start_methods()[0]
    if method == "forkserver":  # load the libraries once, not in every worker of every run
        multiprocessing.set_forkserver_preload(["__main__", __name__, "scipy.sparse"])
    return multiprocessing.get_context(method)


def _claim_turns(counter: Any, turns: int, keep_going: Callable[[], bool]) -> Iterator[int]:
    """Yield the next turn from a counter that all the workers share, until none is left."""
    while keep_going():
        with counter.get_lock():
            turn = counter.value
            counter.value += 1
        if turn >= turns:
            return
        yield turn


def _worker_main(
    schedule: Schedule,
    make_step: MakeStep,
    path: Path,
    tables: dict[str, SharedArray],
    losses: SharedArray,
    counter: Any,
    errors: Connection,
) -> None:
    """Train in a child process, and send any WordvecError to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us
    parent = multiprocessing.parent_process()
    assert parent is not None
    schedule = replace(
        schedule, ids=schedule.ids.array, starts=schedule.starts.array, counts=schedule.counts.array
    )
    try:
        work = load_module(path)
        step = make_step(work, schedule.counts, schedule.settings)
        arrays = {name: table.array for name, table in tables.items()}
        turns = _claim_turns(counter, schedule.turns, parent.is_alive)
        run_loop(schedule, work, step, arrays, turns, losses.array.__setitem__)
    except WordvecError as error:
        errors.send(error)


@contextmanager
def start_workers(
    schedule: Schedule, make_step: MakeStep, path: Path, tables: Tables, losses: SharedArray
) -> Iterator[Iterator[int]]:
    """Start the child processes, and yield the turns that this process claims.

    `tables` is changed to hold the shared arrays. No worker outlives the `with` block.
    """
    shared = {}
    for name in tables:
        shared[name] = to_shared(tables[name])
        tables[name] = shared[name].array
    context = _multiprocessing_context()
    counter = context.Value(ctypes.c_int64, 0)
    inbox, errors = context.Pipe(duplex=False)
    # With large arguments, each `start` would wait until that worker had loaded NumPy.
    shared_schedule = replace(
        schedule,
        ids=to_shared(schedule.ids),
        starts=to_shared(schedule.starts),
        counts=to_shared(schedule.counts),
    )
    arguments = (shared_schedule, make_step, path, shared, losses, counter, errors)
    workers = [
        context.Process(target=_worker_main, args=arguments, daemon=True)
        for _ in range(min(schedule.settings.workers, schedule.turns) - 1)
    ]

    def check_workers() -> bool:
        if inbox.poll():
            raise inbox.recv()
        if status := next((worker.exitcode for worker in workers if worker.exitcode), None):
            raise WordvecError(
                f"A worker stopped with status {status}. If memory is short, use fewer --workers. "
                'In a script, train under `if __name__ == "__main__":`.'
            )
        return True

    try:
        for worker in workers:
            worker.start()
        yield _claim_turns(counter, schedule.turns, check_workers)
        for worker in workers:
            worker.join()
        check_workers()
    finally:
        for worker in workers:
            if worker.pid is not None:
                worker.kill()
                worker.join()
