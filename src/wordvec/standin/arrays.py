"""The stand-in array, and the wrapper that makes a NumPy function behave as CuPy's does."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from wordvec.standin import rules

waits: Counter[str] = Counter()
"""How often each operation that makes the host wait for a real device has run."""

_HOST_ONLY = "Implicit conversion of a device array to a NumPy array is not allowed."
_MIXED = "A NumPy array cannot be mixed with device arrays."


def unwrap(value: Any, host_allowed: bool = False) -> Any:
    """Replace each stand-in array in `value` with its NumPy data."""
    if isinstance(value, ndarray):
        return value._data
    if isinstance(value, np.ndarray) and not host_allowed:
        raise TypeError(_MIXED)
    if type(value) in (list, tuple):
        return type(value)(unwrap(item, host_allowed) for item in value)
    if isinstance(value, slice):
        ends = (value.start, value.stop, value.step)
        return slice(*(None if end is None else int(end) for end in ends))
    return value


def wrap(value: Any) -> Any:
    """Replace each NumPy array in `value` with a stand-in. Scalars become 0-d, as in CuPy."""
    if isinstance(value, np.ndarray | np.generic):
        return ndarray(np.asarray(value))
    if isinstance(value, list | tuple):
        items = map(wrap, value)
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    return value


def on_device(function: Callable[..., Any], name: str, *args: Any, **options: Any) -> Any:
    """Call a NumPy function by CuPy's rules."""
    if name not in rules.HAS_WHERE and (missing := rules.MISSING_KEYWORDS & options.keys()):
        raise TypeError(f"CuPy's {name} has no `{min(missing)}` argument.")
    if name in rules.WAITING or (name == "where" and len(args) == 1):
        waits[name] += 1
    host_allowed = name in rules.TRANSFERS
    if host_allowed and args and isinstance(args[0], np.ndarray):
        args = (args[0].copy(), *args[1:])  # a transfer never shares memory with the host
    if name in rules.INDEXING:
        args, host_allowed = (*unwrap(args[:1]), *args[1:]), True
    options = {key: unwrap(value, host_allowed) for key, value in options.items()}
    with np.errstate(all="ignore"):
        return wrap(function(*unwrap(args, host_allowed), **options))


class _Ufunc:
    def __init__(self, ufunc: np.ufunc) -> None:
        self._ufunc = ufunc

    def __call__(self, *args: Any, **options: Any) -> Any:
        if any(isinstance(arg, list | tuple) for arg in args):
            raise TypeError(f"CuPy's {self._ufunc.__name__} takes arrays and numbers, not lists.")
        return on_device(self._ufunc, self._ufunc.__name__, *args, **options)

    def __getattr__(self, method: str) -> Any:
        name = self._ufunc.__name__
        if name not in rules.UFUNC_METHODS.get(method, {name}):
            raise TypeError(f"CuPy has no {name}.{method}.")
        return partial(on_device, getattr(self._ufunc, method), method)


def cupy_equivalent(module: ModuleType, name: str) -> Any:
    """Return an attribute of `numpy` or `numpy.linalg`, wrapped to behave as CuPy's does."""
    if name.startswith("_") or name in rules.MISSING.get(module.__name__, ()):
        raise AttributeError(f"CuPy has no {name}.")
    original = getattr(module, name)
    if isinstance(original, np.ufunc):
        return _Ufunc(original)
    if original is np.r_ or original is np.c_:
        return _Concatenator(original)
    if isinstance(original, ModuleType):
        return _Submodule(original)
    if callable(original) and not isinstance(original, type):
        return partial(on_device, original, name)
    return original


class _Submodule:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return cupy_equivalent(self._module, name)


class _Concatenator:
    def __init__(self, original: Any) -> None:
        self._original = original

    def __getitem__(self, pieces: Any) -> Any:
        if any(isinstance(piece, slice | str) for piece in _parts(pieces)):
            raise TypeError("CuPy's r_ and c_ take arrays and numbers only.")
        return wrap(self._original[unwrap(pieces, host_allowed=True)])


def _parts(index: Any) -> tuple[Any, ...]:
    return index if isinstance(index, tuple) else (index,)


def _is_mask(index: Any) -> bool:
    return any(isinstance(part, np.ndarray) and part.dtype == bool for part in _parts(index))


class ndarray(NDArrayOperatorsMixin):
    """Acts as `cupy.ndarray`. Unlike CuPy, which wraps around, it refuses an index out of range."""

    __module__ = "wordvec.standin"  # how `array_module` finds the module
    __slots__ = ("_data",)

    def __init__(self, data: np.ndarray[Any, Any]) -> None:
        self._data = data

    def get(self) -> np.ndarray[Any, Any]:
        waits["get"] += 1
        return self._data.copy()

    def __array__(self, *args: Any, **options: Any) -> Any:
        raise TypeError(_HOST_ONLY)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **options: Any) -> Any:
        (out,) = options.get("out", (None,))[:1]
        # CuPy also takes over the ufuncs of `scipy.special`, such as `expit`.
        own = cupy_equivalent(np, ufunc.__name__) if hasattr(np, ufunc.__name__) else _Ufunc(ufunc)
        result = getattr(own, method)(*args, **options)
        return result if out is None else out

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        return cupy_equivalent(sys.modules[function.__module__], function.__name__)(
            *args, **options
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        member = getattr(self._data, name)
        if callable(member):
            return partial(on_device, getattr(np.ndarray, name), name, self)
        return wrap(member)

    def __getitem__(self, index: Any) -> Any:
        index = unwrap(index, host_allowed=True)
        if _is_mask(index):
            waits["mask"] += 1
        return wrap(self._data[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        index = unwrap(index, host_allowed=True)
        scatters = any(np.ndim(part) for part in _parts(index))  # then CuPy transfers the values
        self._data[index] = unwrap(value, host_allowed=scatters)

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[Any]:
        return map(wrap, self._data)

    def __bool__(self) -> bool:
        return bool(self.get())

    def __int__(self) -> int:
        return int(self.get())

    def __float__(self) -> float:
        return float(self.get())

    def __format__(self, spec: str) -> str:
        return format(self.get(), spec)

    def __repr__(self) -> str:
        return repr(self._data)
