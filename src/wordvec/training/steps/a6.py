"""Assignment 6's functions as the step that `wordvec train` runs.

The model decides how hidden vectors come from the input table. The loss decides which columns
they meet, and with what weights. Everything else is the same for all four pairings.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from wordvec.backend import Array, device_module
from wordvec.training.noise import noise_sampler
from wordvec.training.settings import Settings
from wordvec.training.step import Step, Tables, word2vec_tables
from wordvec.training.text import Stretch, survival
from wordvec.training.tiles import distinct_rows, step_slices, window_tiles
from wordvec.training.tree_tiles import LeafOrder, TreeTiles, leaf_order, tree_tiles
from wordvec.training.tuning import Tuning, tuning_for

_LOSS_STRIDE = 128  # the loss is only for show, so it is taken on one tile in so many


class Targets(NamedTuple):
    """The output side of some tiles."""

    columns: Array
    positive: Array
    negative: Array
    members: Array | None = None
    """Which hidden vectors make up these tiles, where they are not the input side's own."""


class Batch(NamedTuple):
    """The tiles of one update."""

    inputs: Array
    """(T, W) ids in the input table."""
    band: Array | None
    """(T, B, W) weights with which CBOW averages them. Skip-gram takes them as they are."""
    targets: Iterable[Targets]


type Layout = Callable[[Stretch, Any], list[Callable[[], Batch]]]
"""(stretch, rng) -> a function for each step, so that weights are made only when needed."""


def make_step(work: ModuleType, counts: Array, settings: Settings) -> Step:
    """The tile step for `settings.model` and `settings.loss`, "negative" or "hierarchical"."""
    tuning = tuning_for(settings, int(counts.sum()))
    layout = _negative_sampling_layout if settings.loss == "negative" else _hierarchical_layout
    outputs = len(counts) - (settings.loss == "hierarchical")

    def start(rng: np.random.Generator) -> Tables:
        return word2vec_tables(len(counts), outputs, settings.dim, rng) | {
            "input_squares": np.full(len(counts), tuning.input_squares, np.float32),
            "output_squares": np.full(outputs, tuning.output_squares, np.float32),
        }

    steps = layout(work, counts, settings, tuning)

    def batches(stretch: Stretch, rng: Any) -> list[tuple[int, Callable[[], Batch]]]:
        return list(enumerate(steps(stretch, rng)))

    return Step(start, batches, partial(_update, work, tuning), tuning.rate, stretch=tuning.stretch)


def _update(
    work: ModuleType,
    tuning: Tuning,
    tables: Tables,
    batch: tuple[int, Callable[[], Batch]],
    rate: float,
) -> Array | None:
    number, make = batch
    inputs, band, sets = make()
    targets = enumerate(sets, number)
    table = tables["input_vectors"]
    hidden = table.take(inputs, axis=0)
    if band is None:
        loss, gradients = _output_side(work, tuning, tables, hidden, targets, rate)
    else:
        hidden, shares = work.cbow_hidden(band, hidden)
        loss, grad_hidden = _output_side(work, tuning, tables, hidden, targets, rate)
        gradients = work.cbow_gradients(band if tuning.undivided else shares, grad_hidden)
    rows, slots = distinct_rows(inputs.ravel(), len(table))
    sums = work.sum_repeated(gradients.reshape(inputs.size, -1), slots, len(rows))
    block = max(1, tuning.block // table.shape[1])
    for part in (slice(first, first + block) for first in range(0, len(rows), block)):
        work.adagrad_update(table, tables["input_squares"], rows[part], sums[part], rate)
    return loss


def _output_side(
    work: ModuleType,
    tuning: Tuning,
    tables: Tables,
    hidden: Array,
    targets: Iterable[tuple[int, Targets]],
    rate: float,
) -> tuple[Array | None, Array]:
    """The mean loss of a yes-or-no decision, if it was taken, and the gradient for `hidden`."""
    table, squares = tables["output_vectors"], tables["output_squares"]
    flat = hidden.reshape(-1, hidden.shape[-1])
    grad_hidden = flat  # each row is read once, and its place is then still in the cache
    losses, decisions = [], 1e-9
    for number, (columns, positive, negative, members) in targets:
        own = hidden if members is None else flat.take(members, axis=0)
        if number % tuning.loss_every == 0:
            stride = _LOSS_STRIDE // tuning.loss_every
            few = [array[::stride] for array in (own, columns, positive, negative)]
            losses.append(work.tile_loss(few[0], table.take(few[1], axis=0), few[2], few[3]))
            decisions += (few[2] + few[3]).sum()
        rows, slots = distinct_rows(columns, len(table))
        gradients = work.output_step(own, table, squares, rows, slots, positive, negative, rate)
        if members is None:
            grad_hidden = gradients
        else:
            grad_hidden[members] = gradients
    return sum(losses) / decisions if losses else None, grad_hidden.reshape(hidden.shape)


def _random_windows(band: Array, rng: Any) -> Array:
    """Draw a radius for each centre, as word2vec does. `band` holds each word's chance."""
    return band > rng.random((*band.shape[:2], 1), dtype=np.float32)


def _precomputed_slices(
    make: Callable[[Stretch], tuple[Array, ...]],
    tiles: Stretch,
    steps: list[slice],
    tuning: Tuning,
) -> list[Callable[[], list[Array]]]:
    """Return a function for each step that gives its slice of the arrays from `make`.

    One call of `make` serves as many steps as `tuning.ahead` allows, which saves a GPU's launches.
    """

    @lru_cache(maxsize=1)
    def compute_once(begin: int, end: int) -> tuple[Array, ...]:
        return make(Stretch(tiles.ids[begin:end], tiles.passages[begin:end]))

    def step_arrays(begin: int, end: int, step: slice) -> list[Array]:
        return [array[step.start - begin : step.stop - begin] for array in compute_once(begin, end)]

    runs: list[list[slice]] = []
    for step in steps:
        if not runs or (step.stop - runs[-1][0].start) * tuning.centers > tuning.ahead:
            runs.append([])
        runs[-1].append(step)
    return [partial(step_arrays, run[0].start, run[-1].stop, step) for run in runs for step in run]


def _negative_sampling_layout(
    work: ModuleType, counts: Array, settings: Settings, tuning: Tuning
) -> Layout:
    xp, window = device_module(settings.device), settings.window
    draw = noise_sampler(counts, settings.device)

    @lru_cache(maxsize=2)
    def cbow_weights(tiles: int) -> tuple[Array, Array]:
        """Each centre is the true word of its own row, so they are the same in every step."""
        pairs = xp.tile(xp.eye(tuning.centers, dtype=xp.float32), (tiles, 1, 1))
        return work.noise_weights(pairs, tuning.shared, settings.negative)

    def arrays(rng: Any, tiles: Stretch) -> tuple[Array, ...]:
        band = work.band_weights(tiles.passages, window)
        centers = tiles.ids[:, window:-window]
        if settings.model == "skipgram":
            inputs, predicted = centers, tiles.ids
            positive, negative = work.noise_weights(band, tuning.shared, settings.negative)
        else:
            inputs, predicted = tiles.ids, centers
            band = _random_windows(band, rng).astype(xp.float32)
            positive, negative = cbow_weights(len(band))
        draws = draw(rng, (-(-len(band) // tuning.reuse), tuning.shared))
        noise = xp.repeat(draws, tuning.reuse, axis=0)[: len(band)]
        columns = xp.concatenate([predicted, noise], axis=1)
        return xp.ascontiguousarray(inputs), band, columns, positive, negative

    def batch(step_arrays: Callable[[], list[Array]]) -> Batch:
        inputs, band, *targets = step_arrays()
        return Batch(inputs, band if settings.model == "cbow" else None, [Targets(*targets)])

    def layout(stretch: Stretch, rng: Any) -> list[Callable[[], Batch]]:
        tiles = window_tiles(stretch, tuning.centers, window, rng)
        steps = step_slices(len(tiles.ids), stretch.read, tuning)
        getters = _precomputed_slices(partial(arrays, rng), tiles, steps, tuning)
        return [partial(batch, step_arrays) for step_arrays in getters]

    return layout


def _hierarchical_layout(
    work: ModuleType, counts: Array, settings: Settings, tuning: Tuning
) -> Layout:
    xp, window = device_module(settings.device), settings.window
    # Paths are shortest for the text as it is after subsampling.
    kept = np.ceil(counts * survival(counts, settings.sample))
    tree = LeafOrder(*map(xp.asarray, leaf_order(kept)))

    def targets(tiles: TreeTiles, members: Array | None = None) -> Targets:
        weights = work.tree_weights(tiles.leaves, *tree.spans.take(tiles.nodes, axis=1))
        return Targets(xp.maximum(tiles.nodes, 0), weights[0], weights[1], members)

    def skipgram_batch(contexts: Array, tiles: TreeTiles) -> Batch:
        return Batch(contexts.take(tiles.members), None, [targets(tiles)])

    def skipgram(stretch: Stretch, rng: Any) -> list[Callable[[], Batch]]:
        """Each word of a window predicts its centre, which makes the same pairs as the reverse."""
        ids, passages, _ = window_tiles(stretch, tuning.centers, window, rng)
        if not len(ids):
            return []
        pairs = xp.flatnonzero(_random_windows(work.band_weights(passages, window), rng))
        center = pairs // ids.shape[1]
        contexts = ids.take(pairs - (center - center // tuning.centers) * ids.shape[1])
        leaves = tree.leaf_of.take(ids[:, window:-window]).take(center)
        part = -(-len(leaves) // tuning.examples), len(step_slices(len(ids), stretch.read, tuning))
        (groups,) = tree_tiles(tree, leaves, tuning.examples, [part], rng)
        return [partial(skipgram_batch, contexts, tiles) for tiles in groups]

    def cbow_arrays(rng: Any, tiles: Stretch) -> tuple[Array, Array]:
        band = work.band_weights(tiles.passages, window)
        return tiles.ids, _random_windows(band, rng).astype(xp.float32)

    def cbow_batch(step_arrays: Callable[[], list[Array]], groups: list[TreeTiles]) -> Batch:
        inputs, band = step_arrays()
        return Batch(inputs, band, (targets(group, group.members) for group in groups))

    def cbow(stretch: Stretch, rng: Any) -> list[Callable[[], Batch]]:
        tiles = window_tiles(stretch, tuning.centers, window, rng)
        steps = step_slices(len(tiles.ids), stretch.read, tuning)
        if not steps:
            return []
        real = tiles.passages[:, window:-window] >= 0
        leaves = xp.where(real, tree.leaf_of.take(tiles.ids[:, window:-window]), -1).ravel()
        sizes = [(step.stop - step.start) * tuning.centers for step in steps]
        parts = [(size // tuning.examples, -(-size // tuning.group)) for size in sizes]
        groups = tree_tiles(tree, leaves, tuning.examples, parts, rng)
        getters = _precomputed_slices(partial(cbow_arrays, rng), tiles, steps, tuning)
        return [partial(cbow_batch, *step) for step in zip(getters, groups, strict=True)]

    return skipgram if settings.model == "skipgram" else cbow
