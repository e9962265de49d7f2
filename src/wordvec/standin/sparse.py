"""The stand-in for `cupyx.scipy.sparse`: sparse matrices that hold floats or booleans."""

from collections.abc import Callable
from functools import partial
from typing import Any

import scipy.sparse

from wordvec.standin.arrays import unwrap, wrap


def _unwrap_sparse(value: Any) -> Any:
    return value._matrix if isinstance(value, spmatrix) else unwrap(value)


def _wrap_sparse(value: Any) -> Any:
    return spmatrix(value) if scipy.sparse.issparse(value) else wrap(value)


def _call(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    return _wrap_sparse(function(*map(_unwrap_sparse, args), **options))


class spmatrix:
    __module__ = "wordvec.standin"
    __array_ufunc__ = None

    def __init__(self, matrix: Any) -> None:
        if matrix.dtype.kind not in "bfc":
            raise ValueError(f"CuPy's sparse matrices hold floats, not {matrix.dtype}.")
        self._matrix = matrix

    def get(self) -> Any:
        return self._matrix.copy()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        member = getattr(self._matrix, name)
        return partial(_call, member) if callable(member) else _wrap_sparse(member)

    def __matmul__(self, other: Any) -> Any:
        return _call(self._matrix.__matmul__, other)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return partial(_call, getattr(scipy.sparse, name))
