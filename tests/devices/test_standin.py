import numpy as np
import pytest

from wordvec import standin as xp
from wordvec.backend import array_module, sparse_module, to_host

HOST = np.arange(6, dtype=np.float32).reshape(3, 2)


def scatter(xp, table):
    out = xp.zeros_like(table)
    xp.add.at(out, xp.array([0, 0, 2]), table)
    return out


def in_place(xp, table):
    out = table.copy()
    out[1:] += 1
    out[out > 4] = 0
    out *= 2
    return out


def sparse_sum(xp, table):
    entries = (xp.ones(3, table.dtype), (xp.array([0, 0, 1]), xp.arange(3)))
    return sparse_module(table).csr_matrix(entries, shape=(2, 3)) @ table


@pytest.mark.parametrize(
    "compute",
    [
        scatter,
        in_place,
        sparse_sum,
        lambda xp, a: xp.einsum("ij,kj->ik", a, a) - a @ a.T,
        lambda xp, a: np.exp(a) + np.sum(a, axis=0),
        lambda xp, a: xp.linalg.svd(a, full_matrices=False).S,
        lambda xp, a: xp.logaddexp(0, -a).mean(),
        lambda xp, a: a[np.array([2, 0])][:, None],
        lambda xp, a: xp.concatenate([a, xp.asarray(HOST)]),
        lambda xp, a: xp.stack([row.sum() for row in a]),
        lambda xp, a: xp.lib.stride_tricks.sliding_window_view(a.ravel(), 3),
        lambda xp, a: np.float32(2) * a[: a.argmax() // 2],
    ],
)
def test_portable_code_gives_numpys_result(compute):
    result = compute(xp, xp.array(HOST))
    assert array_module(result) is xp
    np.testing.assert_array_equal(to_host(result), compute(np, HOST), strict=True)


@pytest.mark.parametrize(
    "compute",
    [
        lambda a: np.asarray(a),
        lambda a: a + np.ones(2),
        lambda a: np.ones(2) * a,
        lambda a: a + [1, 2],  # noqa: RUF005
        lambda a: HOST @ a.T,
        lambda a: HOST[a.argmax(axis=1)],
        lambda a: np.add.at(np.zeros((3, 2)), np.arange(3), a),
        lambda a: xp.concatenate([a, HOST]),
        lambda a: xp.exp(HOST),
        lambda a: xp.logaddexp.reduce(a),
        lambda a: xp.divide(a, a, where=a > 0),
        lambda a: np.vecdot(a, a),
        lambda a: xp.errstate(divide="ignore"),
        lambda a: range(a.argmax()),
        lambda a: {a[0, 0]: 1},
        lambda a: xp.random.default_rng(0).choice(3),
        lambda a: sparse_module(a).csr_matrix(a.astype(int)),
    ],
)
def test_what_cupy_refuses_is_refused(compute):
    with pytest.raises((TypeError, AttributeError, ValueError)):
        compute(xp.array(HOST))


def test_a_transfer_copies():
    host = HOST.copy()
    xp.asarray(host)[0] = 9
    np.testing.assert_array_equal(host, HOST)


def test_waits_for_the_device_are_counted():
    a = xp.array(HOST)
    xp.waits.clear()
    xp.where(a > 1, a, 0).sum()
    assert not xp.waits
    float(a.sum()), a[a > 1], xp.unique(a)
    assert xp.waits.total() == 3
