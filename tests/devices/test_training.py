"""The same source on a device: CuPy where there is a GPU, and its strict stand-in everywhere."""

from dataclasses import replace

import numpy as np
import pytest

from support.topics import MODES, purity
from wordvec import standin
from wordvec.backend import array_module, device_module, to_host
from wordvec.training import Settings, train
from wordvec.training.steps import a6
from wordvec.training.tiles import distinct_rows


@pytest.mark.parametrize(("model", "loss"), MODES)
def test_it_learns_with_everything_on_the_device(device, topics, work, model, loss):
    xp, waits, losses = device_module(device), [], []

    def watched(*arguments):
        step = a6.make_step(*arguments)

        def update(tables, batch, rate):
            before = standin.waits.total()
            loss = step.update(tables, batch, rate)
            waits.append(standin.waits.total() - before)
            assert all(array_module(array) is xp for array in tables.values())
            losses.append(loss)
            return loss

        return replace(step, update=update)

    settings = Settings(model, loss, dim=16, epochs=1, sample=0, device=device)
    trained = train(topics, watched, work, settings)
    assert trained.input_vectors.dtype == np.float32
    assert purity(topics.words, trained.input_vectors) > 0.95
    assert {array_module(loss) for loss in losses if loss is not None} == {xp}
    assert set(waits) == {0}  # only the stand-in can count these


@pytest.mark.parametrize("words", [7, 500, 100_000])
def test_a_step_matches_numpy(device, work, words):
    rng = np.random.default_rng(0)
    hidden, table = rng.random((6, 4, 8), np.float32), rng.random((words, 8), np.float32)
    positive, negative = rng.random((2, 6, 4, 5), np.float32)
    arrays = hidden, table, np.ones(words, np.float32), rng.integers(words, size=(6, 5))
    results = []
    for xp in (np, device_module(device)):
        own, vectors, squares, columns, *weights = map(xp.array, (*arrays, positive, negative))
        rows, slots = distinct_rows(columns, words)
        gradient = work.output_step(own, vectors, squares, rows, slots, *weights, 0.5)
        results.append([to_host(array) for array in (gradient, vectors, squares)])
    for on_host, on_device in zip(*results, strict=True):
        np.testing.assert_allclose(on_device, on_host, rtol=1e-4, atol=1e-5)
