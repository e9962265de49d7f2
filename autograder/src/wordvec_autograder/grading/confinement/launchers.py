"""Start the process that runs a module, confined or (with --trust-submissions) unconfined."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from wordvec.errors import WordvecError
from wordvec_autograder.grading.confinement import wire
from wordvec_autograder.grading.confinement.files import has_room
from wordvec_autograder.grading.confinement.limits import Limits

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}


class GraderFault(Exception):
    """A failure of the grader or its machine. It must never become a score."""


class NoConfinement(WordvecError):
    """This machine cannot confine a process."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Submissions cannot be confined here ({cause}), so none was run. Grade on Linux "
            "5.13 or later with Landlock and libseccomp2, in a container or WSL2 if need be. "
            "--trust-submissions runs them unconfined, with all your rights."
        )


class NoRoom(WordvecError):
    """The temporary folder is too full to grade in."""

    def __init__(self) -> None:
        super().__init__(
            f"The temporary folder cannot be written to, or has under {Limits().disk_bytes >> 20} "
            "MB free, so nobody was graded. Make room there, or name another in TMPDIR."
        )


@dataclass(frozen=True)
class Child:
    """A started process: its two streams, and a function that kills it and waits for it."""

    replies: IO[bytes]
    requests: IO[bytes]
    reap: Callable[[], int]

    def await_ready(self) -> int:
        """Wait until the process is confined, and return its pid. No student code has run yet."""
        try:
            return int(wire.receive(self.replies))
        except EOFError as error:
            raise GraderFault(f"a worker did not start (exit code {self.stop()})") from error

    def stop(self) -> int:
        """Kill it if it still runs. Returns its exit code, or minus the signal that ended it."""
        try:
            return self.reap()
        finally:
            for stream in (self.requests, self.replies):
                with suppress(OSError):
                    stream.close()


def python_command(module: str, *args: str) -> list[str]:
    """The command that runs `module` with this interpreter."""
    # -P keeps the working directory, which may hold a student's `numpy.py`, off the path.
    return [sys.executable, "-P", "-m", module, *args]


def _clean_environment() -> dict[str, str]:
    needed = ("LD_LIBRARY_PATH", "SYSTEMROOT", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE")
    return {name: os.environ[name] for name in needed if name in os.environ} | {
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
        "MPLBACKEND": "agg",
        "MALLOC_ARENA_MAX": "1",  # else each thread reserves 64 MB of the memory limit
        **ONE_THREAD,
    }


class Launcher:
    """Starts a plain interpreter for each module. It has the instructor's rights."""

    def __init__(self) -> None:
        try:
            self._root = tempfile.TemporaryDirectory(prefix="wordvec-", ignore_cleanup_errors=True)
        except OSError as error:
            raise NoRoom from error
        self.scratch_root = Path(self._root.name).resolve()
        if not has_room(self.scratch_root, Limits()):
            self._root.cleanup()
            raise NoRoom

    def start(self, module: Path, limits: Limits) -> Child:
        command = python_command(
            "wordvec_autograder.grading.confinement.module_server", str(module)
        )
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=_clean_environment())
        assert process.stdin and process.stdout

        def reap() -> int:
            process.kill()
            return process.wait()

        return Child(process.stdout, process.stdin, reap)

    def close(self) -> None:
        self._root.cleanup()


class ConfinedLauncher(Launcher):
    """Has the fork server start each module. `preload` names modules for it to import first."""

    def __init__(self, preload: Sequence[str] = ()) -> None:
        if sys.platform != "linux":
            raise NoConfinement("this is not Linux")
        super().__init__()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        server = "wordvec_autograder.grading.confinement.forkserver"
        with theirs:
            self._server = subprocess.Popen(
                python_command(server, str(self.scratch_root), *preload),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=_clean_environment(),
                process_group=0,  # it outlives a Ctrl-C by long enough to clean up
            )
        try:
            if cause := json.loads(self._control.recv(1 << 16) or '"no fork server started"'):
                raise GraderFault(cause)
            trial = self.start(self.scratch_root / "nothing.py", Limits())
            trial.await_ready()
            trial.stop()
        except GraderFault as fault:
            self.close()
            raise NoConfinement(str(fault)) from fault

    def start(self, module: Path, limits: Limits) -> Child:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = self._send_command(
                {"start": str(module), "limits": asdict(limits)}, theirs.fileno()
            )
            streams = ours.makefile("rb"), ours.makefile("wb")
        return Child(*streams, lambda: self._send_command({"stop": pid}))

    def _send_command(self, command: dict[str, Any], *channels: int) -> int:
        try:
            socket.send_fds(self._control, [json.dumps(command).encode()], channels)
            return int(self._control.recv(64))
        except (OSError, ValueError) as error:
            raise GraderFault("the fork server has died") from error

    def close(self) -> None:
        self._control.close()
        self._server.wait()
        super().close()


def open_launcher(trust: bool, preload: Sequence[str] = ()) -> Launcher:
    """Return a confined launcher if possible, else a plain one if `trust` allows it."""
    try:
        return ConfinedLauncher(preload)
    except NoConfinement:
        if not trust:
            raise
        return Launcher()
