"""Assertions for checks. They accept anything a student might return, and raise CheckFailed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from wordvec.checks.tasks import CheckFailed, Hint

NO_RETURN = Hint("returns-none", "The function ends without `return`.")
WRONG_SHAPE = Hint("wrong-shape", "Print the shape after each step and compare with the docstring.")
WRONG_DTYPE = Hint("wrong-dtype", "The docstring gives the dtype to return.")
NOT_FINITE = Hint("not-finite", "Look for exp of a large number, log of 0, or a division by 0.")
WRONG_SIGN = Hint("wrong-sign", "Every value has the right size and the wrong sign.")

_KINDS = {"f": "floats", "iu": "integers", "b": "booleans", "biuf": "numbers"}
_SHOWN_VALUES = 24


def show(value: Any) -> str:
    """Format a value on one line: in full when it is small, else as its shape."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _SHOWN_VALUES:
            return f"<{value.dtype} array of shape {value.shape}>"
        return show(value.tolist())
    if isinstance(value, list | tuple):
        if len(value) > _SHOWN_VALUES:
            return f"<{type(value).__name__} of {len(value)} items>"
        items = ", ".join(map(show, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return f"{value:.5g}" if isinstance(value, float) else repr(value)[:200]


def show_call(name: str, args: tuple[Any, ...]) -> str:
    """Format a call as source code, or return "" if it is too long to read."""
    text = f"{name}({', '.join(map(show, args))})"
    return text if len(text) <= 600 else ""


def expect(condition: Any, message: str, hint: Hint | None = None) -> None:
    """Raise CheckFailed unless `condition` is true."""
    if not condition:
        raise CheckFailed(message, hint)


@contextmanager
def default_hint(hint: Hint, raised: type[Exception] | None = None) -> Iterator[None]:
    """Give `hint` to any failure in this block that has no hint, such as an exception.

    With `raised`, only an exception of that type gets it. Use that around a check's first call,
    where unrelated mistakes show up too.
    """
    try:
        yield
    except CheckFailed as failure:
        if raised is None or failure.error_type == raised.__name__:
            failure.hint = failure.hint or hint
        raise


def expect_tuple(got: Any, *names: str) -> tuple[Any, ...]:
    """Check that `got` has one item for each name, and return it as a tuple."""
    wanted = f"Expected {len(names)} results ({', '.join(names)})"
    expect(got is not None, f"{wanted}, got None.", NO_RETURN)
    expect(isinstance(got, tuple | list), f"{wanted}, got one.")
    expect(len(got) == len(names), f"{wanted}, got {len(got)}.")
    return tuple(got)


def expect_array(
    got: Any,
    what: str,
    shape: tuple[int | None, ...],
    kind: str = "biuf",
    *,
    shape_hint: Hint = WRONG_SHAPE,
    nan_hint: Hint | None = NOT_FINITE,
) -> np.ndarray[Any, Any]:
    """Check and return a finite array of this shape (None: any length; (): a number).

    `kind` is "f", "iu", "b" or any number. With `nan_hint=None`, infinities and NaN pass.
    """
    expect(got is not None, f"Expected {what}, got None.", NO_RETURN)
    is_array = isinstance(got, np.ndarray | np.generic | int | float)
    wanted = "an array" if shape else "a number"
    expect(is_array, f"Expected {what} to be {wanted}, got {type(got).__name__}.", WRONG_DTYPE)
    array = np.asarray(got)
    fits = array.ndim == len(shape) and all(
        n in (None, m) for n, m in zip(shape, array.shape, strict=True)
    )
    wanted = f"have shape {shape}".replace("None", "any") if shape else "be one number"
    expect(fits, f"Expected {what} to {wanted}, got shape {array.shape}.", shape_hint)
    message = f"Expected {what} to hold {_KINDS[kind]}, got {array.dtype}."
    expect(array.dtype.kind in kind, message, WRONG_DTYPE)
    if nan_hint and not np.isfinite(array).all():
        raise CheckFailed(f"Expected {what} to be finite, got {show(array)}.", nan_hint)
    return array


def close(got: Any, want: Any, rtol: float = 1e-5, atol: float = 1e-7) -> bool:
    """Whether two arrays have one shape and nearly the same values."""
    return np.shape(got) == np.shape(want) and bool(np.allclose(got, want, rtol, atol))


def expect_close(
    got: Any,
    want: Any,
    what: str,
    mistakes: Mapping[Hint, Any] | None = None,
    *,
    hint: Hint | None = None,
    rtol: float = 1e-5,
    atol: float = 1e-7,
    **array_options: Any,
) -> None:
    """Raise CheckFailed unless `got` is close to `want`.

    `mistakes` maps a hint to the value that its mistake gives. If none matches, a sign or a
    constant factor is named; failing that, `hint`.
    """
    want = np.asarray(want)
    array = expect_array(got, what, want.shape, **array_options)
    if close(array, want, rtol, atol):
        return
    matches = (h for h, value in (mistakes or {}).items() if close(array, value, 1e-4, 1e-6))
    cause = next(matches, None) or _scaling_hint(array, want) or hint
    raise CheckFailed(_describe_difference(array, want, what), cause)


def _describe_difference(got: np.ndarray[Any, Any], want: np.ndarray[Any, Any], what: str) -> str:
    if want.size <= _SHOWN_VALUES and show(want) != show(got):
        return f"Expected {what} to be {show(want)}, got {show(got)}."
    worst = np.unravel_index(np.argmax(np.abs(got.astype(float) - want)), want.shape)
    at = f" at {[int(i) for i in worst]}" if worst else ""
    return f"Expected {what}{at} to be {want[worst]:.9g}, got {got[worst]:.9g}."


def _scaling_hint(got: np.ndarray[Any, Any], want: np.ndarray[Any, Any]) -> Hint | None:
    """Return a hint if `got` is `want` with the wrong sign, or times a constant."""
    got, want = got.astype(float), want.astype(float)
    if close(got, -want, 1e-4):
        return WRONG_SIGN
    if len(np.unique(want[want != 0])) < 2:
        return None  # any one number is some multiple of any other
    factor = float(np.vdot(got, want) / np.vdot(want, want))
    if factor == 0 or abs(factor - 1) < 1e-3 or not close(got, factor * want, 1e-4):
        return None
    return Hint(
        "constant-factor",
        f"Every value is {factor:.4g} times what it should be: a factor is missing or extra.",
    )
