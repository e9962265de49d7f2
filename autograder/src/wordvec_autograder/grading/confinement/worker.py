"""Send requests to a module in another process. If that dies, one part fails and it restarts."""

import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordvec.checks.calls import Message
from wordvec.checks.tasks import CheckFailed, Hint
from wordvec_autograder.grading.confinement import wire
from wordvec_autograder.grading.confinement.launchers import Child, GraderFault, Launcher
from wordvec_autograder.grading.confinement.limits import Limits
from wordvec_autograder.grading.confinement.reference_fallback import ReferenceCaller
from wordvec_autograder.grading.confinement.replies import checked_reply
from wordvec_autograder.grading.confinement.watchdog import TOO_MUCH_MEMORY, Watchdog

EXITS = Hint("exits", "Return the result. Do not call `exit`, `quit` or `os._exit`.")
CRASHES = Hint("crashes", "Look for runaway recursion, or for `ctypes` or `as_strided`.")
GARBLED_REPLY = Hint("garbled-reply", "Return the result, and leave the grader's own files alone.")

LOAD: Message = {"job": "builtins:bool", "args": (), "device": "cpu"}
"""A request that does nothing but have the module loaded."""


class WorkerStopped(CheckFailed):
    """The process ended, or was ended, in the middle of a call."""


class Worker:
    """Holds `source` as `file_name` in a scratch folder of its own, from the first request on."""

    def __init__(self, launcher: Launcher, file_name: str, source: bytes, limits: Limits) -> None:
        self._launcher, self._limits = launcher, limits
        self._file_name, self._source = file_name, source
        self._running: tuple[Child, Watchdog, Path] | None = None
        self._load_fault: Message | None = None
        self._stopped: WorkerStopped | None = None
        self._seconds = limits.part_seconds
        self._caller = ""

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        """So many CPU seconds for all the requests inside. After a stop, the rest fail at once."""
        self._seconds, self._stopped = seconds, None
        if self._running:
            self._running[1].allow(seconds)
            if self._running[1].violation:
                self.close()
        try:
            yield
        finally:
            # Look now, so that the violation does not depend on when the watchdog last woke.
            if self._running:
                self._running[1].inspect()
                if violation := self._running[1].violation:
                    self._stop(self._caller, violation)
            if self._stopped:
                raise self._stopped

    def ask(self, request: Message, call_reference: ReferenceCaller | None = None) -> Message:
        """The module's reply. Raises WorkerStopped if there is none."""
        if self._stopped:
            raise self._stopped
        if not self._running and not self._load_fault:
            self._start()
        if self._load_fault:
            return self._load_fault
        self._caller = request.get("function", "Training")
        reply = self._exchange(request, call_reference)
        if reply.get("fault") == "exception" and "MemoryError" in reply["message"][:20]:
            message = f"asked for over {self._limits.memory_bytes >> 20} MB of memory"
            raise self._stop(self._caller, CheckFailed(message, TOO_MUCH_MEMORY, reply["line"]))
        return reply

    def close(self) -> int:
        """End the process, delete its scratch folder, and return its exit code."""
        if not self._running:
            return 0
        (child, watchdog, scratch), self._running = self._running, None
        watchdog.close()
        try:
            return child.stop()
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _start(self) -> None:
        scratch = Path(tempfile.mkdtemp(dir=self._launcher.scratch_root))
        (scratch / self._file_name).write_bytes(self._source)
        child = self._launcher.start(scratch / self._file_name, self._limits)
        watchdog = Watchdog(child.await_ready(), scratch, self._limits)
        self._running, self._caller = (child, watchdog, scratch), "the code outside your functions"
        try:
            reply = self._exchange(LOAD, None)
        except WorkerStopped as stop:
            self._stopped = None
            reply = {"fault": "load", "message": stop.message, "line": ""}
        if "fault" in reply:
            self._load_fault = reply
            self.close()
        else:
            watchdog.allow(self._seconds)

    def _exchange(self, request: Message, call_reference: ReferenceCaller | None) -> Message:
        assert self._running
        child, watchdog, _ = self._running
        try:
            frame = wire.encode(request)
        except wire.BadMessage as error:
            raise TypeError(f"A check cannot send {error}") from error
        try:
            while True:
                watchdog.reply_due = True
                child.requests.write(frame)
                child.requests.flush()
                reply = wire.receive(child.replies)
                watchdog.reply_due = False
                match reply:
                    case {"reference_function": str(name), "args": tuple(args)} if call_reference:
                        frame = wire.encode(
                            call_reference({"reference_function": name, "args": args})
                        )
                    case _:
                        return checked_reply(reply, request)
        except wire.BadMessage:
            garbled = CheckFailed("sent the grader something that is not a result", GARBLED_REPLY)
            raise self._stop(self._caller, garbled) from None
        except (EOFError, ConnectionError):
            watchdog.await_end()
            raise self._stop(self._caller, watchdog.violation) from None
        except BaseException:
            self.close()  # its next reply would be taken for that of another request
            raise

    def _stop(self, caller: str, violation: CheckFailed | None) -> WorkerStopped:
        code = self.close()
        violation = violation or _exit_failure(code)
        self._stopped = WorkerStopped(
            f"{caller} {violation.message}.", violation.hint, violation.line
        )
        return self._stopped


def _exit_failure(code: int) -> CheckFailed:
    if code >= 0:
        return CheckFailed(f"ended the process, with exit status {code}", EXITS)
    if -code in (signal.SIGKILL, signal.SIGTERM):  # a confined process can send no signal
        raise GraderFault("a worker was killed from outside; is the machine short of memory?")
    return CheckFailed(f"crashed the process ({signal.strsignal(-code)})", CRASHES)
