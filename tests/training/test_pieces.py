"""The given code under the steps: stretches, noise, tiles and the tree."""

import heapq
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.topics import MODES
from wordvec.backend import device_module
from wordvec.training import (
    Settings,
    Stretch,
    build_tree,
    example_batches,
    noise_sampler,
    window_offsets,
)
from wordvec.training.loop import Schedule
from wordvec.training.steps import a6
from wordvec.training.text import read_stretch, survival
from wordvec.training.tiles import step_slices, window_tiles
from wordvec.training.tree_tiles import leaf_order, tree_tiles
from wordvec.training.tuning import Tuning

quick = settings(derandomize=True, max_examples=40, deadline=None)
all_counts = st.lists(st.integers(1, 5) | st.integers(1, 10**9), min_size=2, max_size=40)
lengths = st.lists(st.integers(1, 9), min_size=2, max_size=12)
tree_parts = st.lists(st.tuples(st.integers(1, 12), st.integers(1, 5)), min_size=1, max_size=4)


def numbered(lengths):
    """A stretch in which each word's id is its place."""
    passages = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return Stretch(np.arange(len(passages), dtype=np.int32), passages)


def true_pairs(stretch, window):
    return sorted(
        (a, b)
        for a in stretch.ids
        for b in stretch.ids
        if 0 < abs(a - b) <= window and stretch.passages[a] == stretch.passages[b]
    )


@quick
@given(st.integers(1, 300), st.integers(1, 50))
def test_an_epoch_reads_every_position_once(tokens, stretch):
    schedule = Schedule(np.zeros(tokens), None, None, Settings(epochs=2), stretch)
    spans = [schedule.span(turn) for turn in range(schedule.stretches, schedule.turns)]
    assert sorted(at for span in spans for at in range(*span)) == list(range(tokens))


def test_subsampling_keeps_each_word_at_its_rate_and_in_its_passage():
    ids = np.tile(np.array([0, 0, 0, 1], np.int32), 10_000)
    keep = survival(np.bincount(ids), 0.25)
    np.testing.assert_allclose(keep, [1 / 3 + 3**-0.5, 1])
    starts = np.arange(0, len(ids) + 1, 4)
    stretch = read_stretch(ids, starts, 0, len(ids), keep, np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(stretch.ids), keep * [30_000, 10_000], rtol=0.01)
    assert np.array_equal(np.diff(stretch.passages) == 1, stretch.ids[:-1] == 1)


def test_noise_follows_the_three_quarter_power():
    draws = noise_sampler(np.array([256, 81, 16, 1]))(np.random.default_rng(0), (500, 400))
    np.testing.assert_allclose(np.bincount(draws.ravel()) / 2000, [64, 27, 8, 1], rtol=0.05)


@quick
@given(lengths, st.integers(1, 4))
def test_examples_hold_every_pair_once(lengths, window):
    stretch = numbered(lengths)
    pairs = [
        (center, context)
        for batch in example_batches(stretch, window_offsets(window), 5, np.random.default_rng(0))
        for center, contexts, mask in zip(*batch, strict=True)
        for context in contexts[mask]
    ]
    assert sorted(pairs) == true_pairs(stretch, window)


@quick
@given(lengths, st.integers(1, 4), st.integers(1, 6))
def test_tiles_hold_every_pair_once(lengths, window, centers):
    stretch = numbered(lengths)
    ids, passages, _ = window_tiles(stretch, centers, window, np.random.default_rng(0))
    pairs = [
        (ids[tile, at], ids[tile, at + offset])
        for tile in range(len(ids))
        for at in range(window, window + centers)
        for offset in window_offsets(window)
        if passages[tile, at] == passages[tile, at + offset]
    ]
    assert sorted(pairs) == true_pairs(stretch, window)


@quick
@given(st.integers(0, 3000), st.integers(0, 10**7), st.integers(1, 5000))
def test_steps_share_out_every_tile_and_keep_to_their_size(tiles, read, largest):
    steps = [range(tiles)[part] for part in step_slices(tiles, read, Tuning(1, 1, 1, largest))]
    assert [tile for step in steps for tile in step] == list(range(tiles))
    assert all(0 < len(step) <= largest / 16 + 2 for step in steps)


def test_every_worker_warms_up_by_its_own_reading():
    schedule = Schedule(np.zeros(120_000), None, None, Settings(epochs=2, workers=3), 30_000)
    assert [schedule.read_before(turn) for turn in range(7)] == [0] * 3 + [30_000] * 3 + [60_000]


def test_steps_start_small():
    sizes = [
        16 * (part.stop - part.start) for part in step_slices(10**6, 0, Tuning(1, 1, 1, 2**15))
    ]
    assert sizes[0] == 64 and sizes[-1] > 32_000


@quick
@given(all_counts)
def test_the_tree_is_as_short_as_huffman_s_and_sums_to_one(counts):
    heap, shortest = sorted(counts), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        shortest += merged
        heapq.heappush(heap, merged)
    nodes, signs = build_tree(np.array(counts))
    assert (signs != 0).sum(axis=1) @ counts == shortest
    left = np.random.default_rng(0).random(len(counts) - 1)[nodes]
    chances = np.select([signs > 0, signs < 0], [left, 1 - left], 1)
    assert chances.prod(axis=1).sum() == pytest.approx(1)


@quick
@given(all_counts, tree_parts, st.integers(1, 8), st.integers(0, 7))
def test_a_tree_tile_has_the_nodes_above_its_leaves_once_each(counts, parts, size, short):
    rng, tree = np.random.default_rng(0), leaf_order(np.array(counts))
    ends = np.cumsum([tiles * size for tiles, _ in parts])
    leaves = rng.integers(len(counts), size=ends[-1] - short % size)
    made = tree_tiles(tree, leaves, size, parts, rng)
    for part, groups, examples in zip(parts, made, np.split(leaves, ends[:-1]), strict=True):
        assert len(groups) == min(part)
        seen = []
        for members, own, nodes in (tile for group in groups for tile in zip(*group, strict=True)):
            seen += list(members[own >= 0])
            assert np.array_equal(examples[members][own >= 0], own[own >= 0])
            assert sorted(nodes[nodes >= 0]) == sorted({*tree.paths[own[own >= 0]].ravel()} - {-1})
        assert sorted(seen) == list(range(len(examples)))


@pytest.mark.parametrize("device", ["cpu", "standin"])
@pytest.mark.parametrize(("model", "loss"), MODES)
def test_every_mode_does_word2vec_s_amount_of_work(work, model, loss, device):
    """Four equally common words in one passage: a radius of 1 to 3 gives 4 contexts on average."""
    ids = np.tile(np.arange(4, dtype=np.int32), 5000)
    asked = Settings(model, loss, window=3, sample=0, device=device)
    xp, step, said = device_module(device), a6.make_step(work, np.bincount(ids), asked), Counter()
    stretch = Stretch(xp.asarray(ids), xp.zeros(len(ids), np.int32))
    for _, make in step.batches(stretch, xp.random.default_rng(0)):
        for targets in make().targets:
            said.update(yes=float(targets.positive.sum()), no=float(targets.negative.sum()))
    predictions = len(ids) * (4 if model == "skipgram" else 1)
    wanted = (1, 5) if loss == "negative" else (1, 1)  # two turns a word, half of them left
    np.testing.assert_allclose(np.divide([said["yes"], said["no"]], predictions), wanted, rtol=0.02)
