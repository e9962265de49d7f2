"""Run a whole training: create the tables, run the loop, and return the result."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

from wordvec.backend import Array, device_module, to_host
from wordvec.errors import WordvecError
from wordvec.student_errors import student_errors
from wordvec.training.loop import Diverged, Schedule, run_loop
from wordvec.training.progress import progress_bar
from wordvec.training.settings import Settings
from wordvec.training.step import MakeStep, Tables

if TYPE_CHECKING:
    from wordvec.corpus import Corpus


@dataclass(frozen=True)
class Trained:
    """The result of a run, as NumPy arrays."""

    tables: Tables
    losses: Array
    """The mean loss of an example in each turn, in order. An epoch is one turn or more."""

    @property
    def input_vectors(self) -> Array:
        return self.tables["input_vectors"]

    @property
    def output_vectors(self) -> Array:
        return self.tables["output_vectors"]


def train(
    corpus: "Corpus",
    make_step: MakeStep,
    work: ModuleType,
    settings: Settings,
    progress: bool = False,
) -> Trained:
    """Train on `corpus` with the step that `make_step` builds from the exercise module `work`."""
    if len(corpus.counts) < 2:
        raise WordvecError(
            "Training needs at least two different words. Give more text, or lower --min-count."
        )
    xp = device_module(settings.device)
    path = Path(work.__file__ or "")
    with student_errors(path):
        step = make_step(work, corpus.counts, settings)
        tables = step.start(np.random.default_rng(settings.seed))
    schedule = Schedule(corpus.ids, corpus.starts, corpus.counts, settings, step.stretch)
    tables = {name: xp.asarray(table) for name, table in tables.items()}
    losses = np.full(schedule.turns, np.nan)
    if settings.workers == 1:
        workers: AbstractContextManager[Iterable[int]] = nullcontext(range(schedule.turns))
    else:
        from wordvec.training.workers import start_workers, to_shared

        shared_losses = to_shared(losses)
        losses = shared_losses.array
        workers = start_workers(schedule, make_step, path, tables, shared_losses)
    with progress_bar(schedule.turns, len(schedule.ids) * settings.epochs, progress) as show:

        def report(turn: int, loss: float) -> None:
            losses[turn] = loss
            show(turn, loss)

        with workers as turns:
            run_loop(schedule, work, step, tables, turns, report)
        losses = losses[~np.isnan(losses)]
        if not len(losses):
            raise WordvecError(
                "There was nothing to learn from: no two words were left in the same passage. "
                "Give longer passages, lower --min-count, or turn subsampling off with --sample 0."
            )
        show(schedule.turns, losses[-1])
    tables = {name: to_host(table) for name, table in tables.items()}
    if not all(np.isfinite([table.min(), table.max()]).all() for table in tables.values()):
        raise Diverged
    return Trained(tables, losses)
