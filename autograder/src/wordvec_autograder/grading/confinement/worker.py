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
from wordvec_autograder.grading.confinement.files import ModuleFiles, has_room
from wordvec_autograder.grading.confinement.launchers import Child, GraderFault, Launcher
from wordvec_autograder.grading.confinement.limits import Limits, TimeBudget
from wordvec_autograder.grading.confinement.reference_fallback import ReferenceCaller
from wordvec_autograder.grading.confinement.replies import checked_reply, one_line
from wordvec_autograder.grading.confinement.watchdog import OUT_OF_TIME, TOO_MUCH_MEMORY, Watchdog

EXITS = Hint("exits", "Return the result. Do not call `exit`, `quit` or `os._exit`.")
CRASHES = Hint("crashes", "Look for runaway recursion, or for `ctypes` or `as_strided`.")
GARBLED_REPLY = Hint("garbled-reply", "Return the result, and leave the grader's own files alone.")

LOAD: Message = {"job": "builtins:bool", "args": (), "device": "cpu"}
"""A request that does nothing but have the module loaded."""


class WorkerStopped(CheckFailed):
    """The process ended, or was ended, in the middle of a call."""


class Worker:
    """Runs a module in a process and a scratch folder of its own, from the first request on."""

    def __init__(self, launcher: Launcher, files: ModuleFiles, limits: Limits) -> None:
        self._launcher, self._files, self._limits = launcher, files, limits
        self._running: tuple[Child, Watchdog, Path] | None = None
        self._load_fault: Message | None = None
        self._stopped: WorkerStopped | None = None
        self._seconds = limits.part_seconds
        self._budget: TimeBudget | None = None
        self._caller = ""

    @contextmanager
    def time_limit(self, seconds: float, budget: TimeBudget | None = None) -> Iterator[None]:
        """Allow so many CPU seconds for all the requests inside, and charge them to `budget`.

        After the process has been stopped, the remaining requests fail at once.
        """
        self._seconds, self._budget, self._stopped = seconds, budget, None
        if self._running:
            self._running[1].allow(seconds, budget)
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
                self._require_room()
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
        if reply.get("fault") == "exception" and "MemoryError" in reply["error_types"]:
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
        try:
            child = self._launcher.start(self._files.write(scratch), self._limits)
            pid = child.await_ready()
        except BaseException:
            shutil.rmtree(scratch, ignore_errors=True)
            raise
        watchdog = Watchdog(pid, scratch, self._limits, self._files.contents.values(), self._budget)
        self._running, self._caller = (child, watchdog, scratch), "the code outside your functions"
        try:
            reply = self._exchange(LOAD, None)
        except WorkerStopped as stop:
            if stop.hint == OUT_OF_TIME:  # nothing is wrong with the loading itself
                raise
            self._stopped = None
            reply = {"fault": "load", "message": stop.message, "line": "", "error_types": []}
        if "fault" in reply:
            self._require_room()
            self._load_fault = reply
            self.close()
        else:
            watchdog.allow(self._seconds, self._budget)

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
                        return self._checked(reply, request)
        except wire.BadMessage:
            garbled = CheckFailed("sent the grader something that is not a result", GARBLED_REPLY)
            raise self._stop(self._caller, garbled) from None
        except (EOFError, ConnectionError):
            watchdog.await_end()
            raise self._stop(self._caller, watchdog.violation) from None
        except BaseException:
            self.close()  # its next reply would be taken for that of another request
            raise

    def _checked(self, reply: object, request: Message) -> Message:
        checked = checked_reply(reply, request)
        if "fault" in checked:
            checked["line"] = one_line(self._files.quote(checked.pop("location")))
        return checked

    def _require_room(self) -> None:
        """Raise GraderFault if the disk is full, as the module may have failed for that alone.

        The disk is asked, and not the module, which may have caught the error or made one up.
        """
        if self._running and not has_room(self._launcher.scratch_root, self._limits):
            watchdog = self._running[1]
            watchdog.inspect()
            if not watchdog.violation:  # else the module is at fault, and may have filled it
                self.close()
                raise GraderFault("the temporary folder is full")

    def _stop(self, caller: str, violation: CheckFailed | None) -> WorkerStopped:
        self._require_room()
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
