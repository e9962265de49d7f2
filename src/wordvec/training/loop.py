"""The training loop: read a stretch of text, update on its batches, lower the rate."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import numpy as np

from wordvec.backend import Array, device_module
from wordvec.errors import WordvecError
from wordvec.student_errors import describe, student_errors
from wordvec.training.settings import Settings
from wordvec.training.step import Step, Tables
from wordvec.training.text import read_stretch, survival

_SHORTEST_STRETCH = 2**12


class Diverged(WordvecError):
    """The loss or a table stopped being finite."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "Training diverged: the loss or the vectors are no longer finite, so no vectors "
            "were kept. Run `wordvec check` on your gradients; if they pass, lower the rate."
        )


@dataclass(frozen=True)
class Schedule:
    """The order in which a run reads the corpus: each turn is one stretch for one worker."""

    ids: Array
    starts: Array
    counts: Array
    settings: Settings
    stretch: int

    @property
    def stretches(self) -> int:
        """The number of stretches in an epoch.

        A small corpus is cut finer, so that no worker begins with a late epoch's large steps.
        """
        needed = math.ceil(len(self.ids) / max(self.stretch, 4 * (self.settings.batch or 0)))
        return max(needed, min(self.settings.workers, len(self.ids) // _SHORTEST_STRETCH))

    @property
    def turns(self) -> int:
        return self.stretches * self.settings.epochs

    def span(self, turn: int) -> tuple[int, int]:
        """The corpus positions read in a turn. Each epoch takes its stretches in a new order."""
        epoch, place = divmod(turn, self.stretches)
        order = np.random.default_rng([self.settings.seed, 0, epoch]).permutation(self.stretches)
        begin, end = (len(self.ids) * (int(order[place]) + i) // self.stretches for i in (0, 1))
        return begin, end

    def read_before(self, turn: int) -> int:
        """Return how many corpus words each worker has read when this turn begins.

        Steps grow with this. The workers step at once, so their steps add up to one large one.
        """
        return turn // self.settings.workers * len(self.ids) // self.stretches


def _one_blas_thread() -> AbstractContextManager[object]:
    """Limit BLAS to one thread. The products are small, so more only slow them down."""
    try:
        from threadpoolctl import threadpool_limits
    except ImportError:  # the GPU command runs from a bare checkout, and sets the limit itself
        return nullcontext()
    return threadpool_limits(1)


@contextmanager
def _reporting_bad_results(path: Path) -> Iterator[None]:
    """Like `student_errors`, but also catch our own code failing on a student's result."""
    try:
        with student_errors(path):
            yield
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise WordvecError(
            f"Training could not use a result from {path.name} ({describe(error)}). It may have "
            f"the wrong shape, or be missing. Run `wordvec check {path.name.partition('_')[0]}`."
        ) from error


def _reuse_memory() -> None:
    """Have glibc keep a step's freed arrays, rather than fetch fresh pages for every step.

    It keeps blocks up to the size of the largest that it has seen freed, and at most 32 MB.
    """
    np.empty(31 << 20, dtype=np.uint8)


def run_loop(
    schedule: Schedule,
    work: ModuleType,
    step: Step,
    tables: Tables,
    turns: Iterable[int],
    report: Callable[[int, float], None],
) -> None:
    """Train `tables` in place, and report each turn's mean loss (NaN if it had no example)."""
    settings = schedule.settings
    xp = device_module(settings.device)
    ids, starts = xp.asarray(schedule.ids), xp.asarray(schedule.starts)
    keep = survival(schedule.counts, settings.sample) if step.keep is None else step.keep
    keep = xp.asarray(keep).astype(xp.float32)
    first_rate = settings.rate or step.rate
    _reuse_memory()
    with (
        _one_blas_thread(),
        np.errstate(all="ignore"),
        _reporting_bad_results(Path(work.__file__ or "")),
    ):
        for turn in turns:
            seed = np.random.SeedSequence([settings.seed, 1, turn]).generate_state(1)
            rng = xp.random.default_rng(int(seed[0]))
            stretch = read_stretch(ids, starts, *schedule.span(turn), keep, rng)
            stretch = stretch._replace(read=schedule.read_before(turn))
            batches = step.batches(stretch, rng) if len(stretch.ids) > 1 else ()
            losses = []
            for number, batch in enumerate(batches):
                done = (turn + number / len(batches)) / schedule.turns
                loss = step.update(tables, batch, first_rate * (1 - done))
                if loss is not None:
                    losses.append(loss)
            mean = float(sum(losses)) / len(losses) if losses else math.nan
            if losses and not math.isfinite(mean):
                raise Diverged
            report(turn, mean)
