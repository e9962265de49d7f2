"""Answer a check's request by calling the student's module.

Requests and replies hold only NumPy arrays, NumPy scalars, None, bool, int, float, str, and
lists, tuples and dicts of those, so that the grader can run this end in a confined process.

A request has `function` (a name in the module) or `job` ("package.module:function", given code
that takes the module first), `args`, `device` and `count_lines`. A reply has either `value`,
`changed` (pairs of position and new value, for arguments that the call altered) and `lines`,
or `fault` (a key of FAULTS), `message` and `line`. The message of a "todo" is the stub's name,
and that of an "exception" is its type's name, then a colon if any text follows.
"""

import copy
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from wordvec.backend import array_module, device_module
from wordvec.helper_imports import module_and_helpers
from wordvec.student_errors import describe, student_line, unwritten_function
from wordvec.workspace import load_module

type Message = dict[str, Any]

FAULTS = ("todo", "load", "missing", "signature", "exception", "result", "host")
_PLAIN = (type(None), bool, int, float, str, np.number, np.bool_)


class _CallFailed(Exception):
    """A call that cannot be made or returned. Its arguments are a key of FAULTS and a message."""


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    """Apply `function` to everything inside nested lists, tuples and dicts."""
    if isinstance(value, dict):
        return {map_leaves(function, k): map_leaves(function, v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        items = [map_leaves(function, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return function(value)


def _to_device(xp: Any, leaf: Any) -> Any:
    return xp.array(leaf) if isinstance(leaf, np.ndarray) else leaf


def _from_device(xp: Any, leaf: Any) -> Any:
    if array_module(leaf) is not np:
        return leaf.get()
    if isinstance(leaf, np.ndarray) and leaf.dtype.kind in "biuf":
        if xp is not np and leaf.ndim:
            raise _CallFailed("host", "was given device arrays and returned a NumPy array")
        return np.array(leaf)
    if isinstance(leaf, _PLAIN):
        return leaf
    kind = f"an array of {leaf.dtype}" if isinstance(leaf, np.ndarray) else type(leaf).__name__
    raise _CallFailed("result", f"returned {kind}, where its docstring asks for something else")


def _unchanged(before: Any, after: Any) -> bool:
    if type(before) in (int, float, str) and type(after) is type(before) and before == after:
        return True
    arrays = isinstance(before, np.ndarray) and isinstance(after, np.ndarray)
    if arrays and np.array_equal(before, after):  # the usual case, at a twentieth of the cost
        return True
    try:
        np.testing.assert_equal(before, after)
    except (AssertionError, ValueError):
        return False
    return True


@contextmanager
def _counting_lines(path: Path, count: list[int]) -> Iterator[None]:
    files = module_and_helpers(path)

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename not in files:
            return None
        count[0] += 1
        return trace

    debugger = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(debugger)


class Server:
    """Answers requests by calling the module at `path`, which it loads on the first request."""

    def __init__(self, path: Path, on_error: Callable[[BaseException], None] | None = None):
        self.path = path
        self.module: ModuleType | None = None
        self._on_error = on_error

    def __call__(self, request: Message) -> Message:
        try:
            return self._answer(request)
        except _CallFailed as fault:
            return {"fault": fault.args[0], "message": fault.args[1], "line": ""}
        except (Exception, SystemExit) as error:
            if stub := unwritten_function(error, self.path):
                return {"fault": "todo", "message": stub, "line": ""}
            if self._on_error:
                self._on_error(error)
            return {
                "fault": "exception" if self.module else "load",
                "message": describe(error),
                "line": student_line(error, self.path),
            }

    def _answer(self, request: Message) -> Message:
        self.module = self.module or load_module(self.path)
        xp = device_module(request["device"])
        args = map_leaves(partial(_to_device, xp), copy.deepcopy(request["args"]))
        given: list[Any] = []
        map_leaves(given.append, args)
        fetch = partial(map_leaves, partial(_from_device, array_module(*given)))
        if "job" in request:
            value = pkgutil.resolve_name(request["job"])(self.module, *args)
            return {"value": fetch(value), "changed": [], "lines": 0}

        function = self._function(request["function"], args)
        lines = [0]
        with _counting_lines(self.path, lines) if request["count_lines"] else nullcontext():
            value = function(*args)
        pairs = enumerate(zip(request["args"], fetch(args), strict=True))
        changed = [(i, after) for i, (before, after) in pairs if not _unchanged(before, after)]
        return {"value": fetch(value), "changed": changed, "lines": lines[0]}

    def _function(self, name: str, args: tuple[Any, ...]) -> Callable[..., Any]:
        function = getattr(self.module, name, None)
        if not callable(function):
            raise _CallFailed("missing", f"is not defined in {self.path.name}")
        try:
            inspect.signature(function).bind(*args)
        except TypeError as error:
            raise _CallFailed(
                "signature", f"cannot take its {len(args)} arguments: {error}"
            ) from error
        return function  # type: ignore[no-any-return, unused-ignore]
