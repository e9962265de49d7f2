"""The sizes and rates of the tile steps, found by trial on the default corpus."""

from dataclasses import dataclass, replace

from wordvec.training.settings import Settings


@dataclass(frozen=True)
class Tuning:
    """The learning rate and the sizes that a6's step uses for one model, loss and device."""

    rate: float
    input_squares: float
    """Where AdaGrad's sums start. A rare word learns as plain SGD would at rate / √squares."""
    output_squares: float
    batch: int
    """Centres in a step."""
    first_batch: int = 64
    """Centres in the first steps."""
    warm_up: int = 128
    """Later, a step has one centre for so many corpus words read before it, up to `batch`."""
    ahead: int = 0
    """Weights are made for several steps at once, as long as these have at most so many centres."""
    stretch: int = 2**15
    """Corpus words laid out at a time."""
    centers: int = 16
    """B, the centres in a tile of the text."""
    shared: int = 26
    """S, the noise words of a tile. Fewer cost quality, and past 1,200 scores in a tile, OpenBLAS
    leaves its quick path for small matrices."""
    reuse: int = 1
    """So many tiles take the same noise words, which leaves fewer rows to update."""
    examples: int = 16
    """The rows in a tile of the tree. For CBOW it must divide `centers`."""
    group: int = 1024
    """CBOW walks the tree with so many of a step's centres at a time."""
    block: int = 2**16
    """The input table is updated so many numbers at a time, which stay in the cache."""
    loss_every: int = 8
    """The loss is taken on one set of tiles in so many. The tree's sets are less alike."""
    undivided: bool = False
    """Each of CBOW's context words takes the whole gradient, as in word2vec, not its share."""


_CPU = {
    ("skipgram", "negative"): Tuning(6, 3000, 3000, batch=756, centers=21, reuse=3),
    ("cbow", "negative"): Tuning(6, 50, 1500, batch=1152, centers=24, reuse=8),
    ("skipgram", "hierarchical"): Tuning(
        5, 3000, 3000, batch=1024, stretch=2**18, examples=48, loss_every=2
    ),
    ("cbow", "hierarchical"): Tuning(
        12, 34_000, 30_000, batch=40_000, stretch=2**16, loss_every=2, undivided=True
    ),
}


def _for_gpu(tuning: Tuning, settings: Settings, tokens: int) -> Tuning:
    """Switch to few, large steps, but keep enough of them for a short run to learn."""
    run = tokens * settings.epochs
    return replace(
        tuning,
        batch=min(2**15, run // 512),
        first_batch=min(1024, max(tuning.first_batch, run // 2**14)),
        warm_up=256 if tuning.undivided else 32,  # whole gradients overshoot, even at 128
        ahead=2**18,
        stretch=2**20,
        reuse=1,  # costs nothing there, and wins back what CBOW loses to large steps
        group=2**15,
        block=2**31,
        loss_every=16,
    )


def tuning_for(settings: Settings, tokens: int = 2**31) -> Tuning:
    """Choose the tuning for these settings and a corpus of `tokens` words.

    A CPU needs steps that fit its cache, and a GPU enough work to hide the cost of a launch.
    """
    tuning = _CPU[settings.model, settings.loss]
    if settings.device != "cpu":
        tuning = _for_gpu(tuning, settings, tokens)
    elif settings.dim > 100:  # fewer rows fit
        tuning = replace(tuning, group=tuning.group * 100 // settings.dim)
        if settings.loss == "negative":
            tuning = replace(tuning, batch=tuning.batch * 100 // settings.dim)
    # Wider windows and longer vectors would take that much more memory.
    wider = max(1, settings.window / 5) * max(1, settings.dim / 300)
    batch = settings.batch or max(64, round(tuning.batch / wider))
    stretch = max(2**12, round(tuning.stretch / wider))
    return replace(tuning, batch=batch, stretch=stretch, ahead=round(tuning.ahead / wider))
