"""The object through which checks call the student's module, in this process or a confined one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from wordvec.checks.calls import Message
from wordvec.checks.tasks import Assignment, CheckFailed, Hint, NotWritten

_KEEP_SIGNATURE = "Keep the stub's name and parameters as they were released."
DOES_NOT_LOAD = Hint("does-not-load", "No task can run until this line is put right.")
_FAULTS = {
    "load": ("The module does not load: {message}", DOES_NOT_LOAD),
    "missing": ("{name} {message}.", Hint("missing-function", _KEEP_SIGNATURE)),
    "signature": ("{name} {message}.", Hint("changed-signature", _KEEP_SIGNATURE)),
    "exception": ("{name} raised {message}", None),
    "result": ("{name} {message}.", Hint("wrong-type", "See the docstring's Returns.")),
    "host": (
        "{name} {message}.",
        Hint("host-array", "Take `xp = array_module(...)` from an input and make arrays with it."),
    ),
}
INPUT_CHANGED = Hint(
    "input-changed",
    "`x += ...`, `x *= ...` and `x[...] = ...` write into the caller's array. "
    "Build a new one: `x = x + ...`, or work on `x.copy()`.",
)


@dataclass
class Student:
    """A proxy for the student's module: `student.log_sigmoid(x)` calls it on a copy of `x`.

    Arguments go by position, and arrays come back as NumPy arrays whatever the device. A stub,
    an exception, or a change to an argument that the task does not list as `in_place` raises
    CheckFailed. The result is whatever the student returned: pass it through `expect`.
    """

    assignment: Assignment
    send: Callable[[Message], Message]
    device: str = "cpu"
    last_call: tuple[str, tuple[Any, ...]] | None = field(default=None, init=False)
    vectors: tuple[Sequence[str], Any] | None = field(default=None, init=False)
    """The words, commonest first, and the table that the latest training check made."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args: self.call(name, *args)

    def call(self, name: str, *args: Any, device: str | None = None) -> Any:
        """Call a function and return its result; for an `in_place` task, those arguments."""
        reply = self._call(name, args, device, count_lines=False)
        changed = dict(reply["changed"])
        task = self.assignment.tasks.get(name)
        in_place = task.in_place if task else ()
        if others := sorted(set(changed) - set(in_place)):
            raise CheckFailed(f"{name} changed its argument number {others[0] + 1}.", INPUT_CHANGED)
        return tuple(changed.get(i, args[i]) for i in in_place) if in_place else reply["value"]

    def returned(self, name: str, *args: Any) -> Any:
        """Call an `in_place` function and return its return value, which `call` leaves out."""
        return self._call(name, args, None, count_lines=False)["value"]

    def lines_run(self, name: str, *args: Any) -> int:
        """Count the student's lines that one call runs, including each pass of a loop."""
        return int(self._call(name, args, None, count_lines=True)["lines"])

    def run(self, job: Callable[..., Any], *args: Any) -> Any:
        """Run `job(module, *args)` in the module's process, for code that calls it many times.

        `job` is a top-level function of `wordvec`. Its arrays stay on the host, so pass
        `student.device` to a job that should use it.
        """
        self.last_call = None
        request = {"job": f"{job.__module__}:{job.__name__}", "args": args, "device": "cpu"}
        return self._send_or_raise("Training", request)["value"]

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        """Keep the calls in this block out of a later failure, which shows the call before them."""
        shown = self.last_call
        yield
        self.last_call = shown

    def _call(
        self, name: str, args: tuple[Any, ...], device: str | None, count_lines: bool
    ) -> Message:
        self.last_call = (name, args)
        request = {"function": name, "args": args, "device": device or self.device}
        return self._send_or_raise(name, request | {"count_lines": count_lines})

    def _send_or_raise(self, name: str, request: Message) -> Message:
        reply = self.send(request)
        if "fault" not in reply:
            return reply
        if reply["fault"] == "todo":
            raise NotWritten(reply["message"])
        if reply["fault"] in ("load", "missing"):
            self.last_call = None  # the input had nothing to do with it
        template, hint = _FAULTS[reply["fault"]]
        message = template.format(name=name, message=reply["message"])
        failure = CheckFailed(message, hint, reply["line"])
        if reply["fault"] == "exception":
            failure.error_type = reply["message"].partition(":")[0]
        raise failure
