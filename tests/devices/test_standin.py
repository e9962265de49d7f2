"""The stand-in accepts and refuses what CuPy does. With a GPU, each case also runs on CuPy."""

import numpy as np
import pytest
from scipy import special

from wordvec import standin
from wordvec.backend import array_module, device_module, sparse_module, to_host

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


def values_from_the_host(xp, table):
    out, rows = table.copy(), np.array([2, 0])
    out[rows] = HOST[:2]
    xp.add.at(out, rows, HOST[1:])
    xp.put(out, rows, HOST[2])
    return out


def masked_copy(xp, table):
    out = xp.zeros_like(table)
    xp.copyto(out, table, where=table > 2)
    return out


def sparse_sum(xp, table):
    entries = (xp.ones(3, table.dtype), (xp.array([0, 0, 1]), xp.arange(3)))
    return sparse_module(table).csr_matrix(entries, shape=(2, 3)) @ table


@pytest.mark.parametrize(
    "compute",
    [
        scatter,
        in_place,
        values_from_the_host,
        masked_copy,
        sparse_sum,
        lambda xp, a: a.take(np.array([2, 0]), axis=0) + xp.take(a, np.array([1]), axis=0),
        lambda xp, a: xp.c_[a, xp.r_[a[0, 0], a[1]]],
        lambda xp, a: xp.apply_along_axis(lambda row: xp.cumsum(row), 1, a),
        lambda xp, a: xp.einsum("ij,kj->ik", a, a) - a @ a.T,
        lambda xp, a: np.exp(a) + np.sum(a, axis=0),
        lambda xp, a: xp.linalg.svd(a, full_matrices=False)[1],
        lambda xp, a: special.expit(a) + special.log_expit(-a) + special.xlogy(a, a),
        lambda xp, a: xp.zeros_like(HOST) + xp.ones_like(HOST) * xp.full_like(HOST, 2),
        lambda xp, a: xp.logaddexp(0, -a).mean(),
        lambda xp, a: a[np.array([2, 0])][:, None],
        lambda xp, a: xp.concatenate([a, xp.asarray(HOST)]),
        lambda xp, a: xp.stack([row.sum() for row in a]),
        lambda xp, a: xp.lib.stride_tricks.sliding_window_view(a.ravel(), 3),
        lambda xp, a: np.float32(2) * a[: a.argmax() // 2],
    ],
)
def test_portable_code_gives_numpys_result(device, compute):
    xp = device_module(device)
    result = compute(xp, xp.array(HOST))
    assert array_module(result) is xp
    np.testing.assert_allclose(to_host(result), compute(np, HOST), rtol=1e-5, strict=True)


@pytest.mark.parametrize(
    "compute",
    [
        lambda xp, a: np.asarray(a),
        lambda xp, a: a + np.ones(2),
        lambda xp, a: np.ones(2) * a,
        lambda xp, a: a + [1, 2],  # noqa: RUF005
        lambda xp, a: HOST @ a.T,
        lambda xp, a: HOST[a.argmax(axis=1)],
        lambda xp, a: np.add.at(np.zeros((3, 2)), np.arange(3), a),
        lambda xp, a: xp.concatenate([a, HOST]),
        lambda xp, a: xp.exp(HOST),
        lambda xp, a: xp.logaddexp.reduce(a),
        lambda xp, a: xp.divide(a, a, where=a > 0),
        lambda xp, a: np.vecdot(a, a),
        lambda xp, a: xp.errstate(divide="ignore"),
        lambda xp, a: xp.take(HOST, a.argmax()),
        lambda xp, a: xp.r_[0:3],
        lambda xp, a: a.__setitem__(0, HOST[0]),
        lambda xp, a: range(a.argmax()),
        lambda xp, a: {a[0, 0]: 1},
        lambda xp, a: xp.random.default_rng(0).choice(3),
        lambda xp, a: sparse_module(a).csr_matrix(a.astype(int)),
    ],
)
def test_what_cupy_refuses_is_refused(device, compute):
    xp = device_module(device)
    with pytest.raises((TypeError, AttributeError, ValueError, NotImplementedError)):
        compute(xp, xp.array(HOST))


def test_a_transfer_copies():
    host = HOST.copy()
    standin.asarray(host)[0] = 9
    np.testing.assert_array_equal(host, HOST)


def test_waits_for_the_device_are_counted():
    a = standin.array(HOST)
    standin.waits.clear()
    standin.where(a > 1, a, 0).sum()
    assert not standin.waits
    float(a.sum()), a[a > 1], standin.unique(a)
    assert standin.waits.total() == 3
