"""Run the same code on NumPy and CuPy: find the array module, and move arrays to the host."""

import importlib
import sys
from types import ModuleType
from typing import Any

import numpy as np

from wordvec.errors import WordvecError

type Array = Any
"""A NumPy or a CuPy array. Docstrings give the shape and dtype."""

_DEVICE_MODULES = {"cuda": "cupy", "standin": "wordvec.standin"}


def array_module(*arrays: Array) -> Any:
    """`cupy` if any of the arrays is on the GPU, else `numpy`. By custom it is named `xp`."""
    for array in arrays:
        name = type(array).__module__
        if name in _DEVICE_MODULES.values():
            return sys.modules[name]
    return np


def sparse_module(array: Array) -> Any:
    """`cupyx.scipy.sparse` for an array on the GPU, else `scipy.sparse`."""
    name = array_module(array).__name__
    sparse = {"numpy": "scipy.sparse", "cupy": "cupyx.scipy.sparse"}
    return importlib.import_module(sparse.get(name, f"{name}.sparse"))


def device_module(device: str) -> ModuleType:
    """The array module for "cpu", "cuda", or "standin" (CuPy's rules, enforced on the CPU)."""
    if device == "cpu":
        return np
    if device not in _DEVICE_MODULES:
        raise WordvecError(f"There is no device {device!r}. Use cpu or cuda.")
    try:
        xp = importlib.import_module(_DEVICE_MODULES[device])
    except ImportError as error:
        raise WordvecError(
            "--device cuda needs an NVIDIA GPU and CuPy, and CuPy is not installed. Run "
            "`pip install cupy-cuda12x` (cupy-cuda13x for CUDA 13), or use --device cpu."
        ) from error
    try:
        xp.zeros(1)
    except RuntimeError as error:
        raise WordvecError(
            f"CuPy found no usable GPU ({error}). Check `nvidia-smi`, or use --device cpu."
        ) from error
    return xp


def to_host(array: Array) -> Array:
    """The same values as a NumPy array. On a GPU this waits for the device."""
    return np.asarray(array) if array_module(array) is np else array.get()
