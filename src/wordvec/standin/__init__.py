"""A stand-in for the `cupy` module that computes on the CPU and enforces CuPy's main rules.

It lets the checks find code that would fail on a GPU, on a machine that has none. It proves
nothing about speed, and is never reported as a GPU run. The rules follow CuPy 14.
"""

from typing import Any

import numpy as np

from wordvec.standin import arrays, random
from wordvec.standin.arrays import ndarray, waits

__all__ = ["asnumpy", "ndarray", "random", "waits"]


def asnumpy(array: Any) -> Any:
    return array.get() if isinstance(array, ndarray) else np.asarray(array)


def apply_along_axis(function: Any, axis: int, array: Any, *args: Any, **options: Any) -> Any:
    def on_row(row: Any) -> Any:
        return arrays.unwrap(function(arrays.wrap(row), *args, **options), host_allowed=True)

    return arrays.wrap(np.apply_along_axis(on_row, axis, arrays.unwrap(array)))


def __getattr__(name: str) -> Any:
    if name == "sparse":  # so that `import` looks for the submodule
        raise AttributeError(name)
    return arrays.cupy_equivalent(np, name)
