"""Start a process to hold a module: confined where the system allows it, else only on trust."""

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
from wordvec_autograder.grading.confinement.limits import Limits

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}


class GraderFault(Exception):
    """Something went wrong that no submission can have caused."""


class NoConfinement(WordvecError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Submissions cannot be confined here ({cause}), so none was run. Grade on Linux "
            "5.13 or later with Landlock and libseccomp2, in a container or WSL2 if need be. "
            "--trust-submissions runs them unconfined, with all your rights."
        )


@dataclass(frozen=True)
class Child:
    replies: IO[bytes]
    requests: IO[bytes]
    reap: Callable[[], int]

    def await_ready(self) -> int:
        """Its pid, which it sends once it is confined and before any of the module has run."""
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
    """-P keeps the working directory, which may hold a student's `numpy.py`, off the path."""
    return [sys.executable, "-P", "-m", module, *args]


def _clean_environment() -> dict[str, str]:
    needed = ("LD_LIBRARY_PATH", "SYSTEMROOT", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE")
    return {name: os.environ[name] for name in needed if name in os.environ} | {
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
        "MPLBACKEND": "agg",
        **ONE_THREAD,
    }


class Launcher:
    """Starts a plain interpreter for each module. It has the instructor's rights."""

    def __init__(self) -> None:
        self._root = tempfile.TemporaryDirectory(prefix="wordvec-", ignore_cleanup_errors=True)
        self.scratch_root = Path(self._root.name).resolve()

    def start(self, module: Path, limits: Limits) -> Child:
        command = python_command("wordvec_autograder.grading.confinement.inside", str(module))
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
            pid = self._order({"start": str(module), "limits": asdict(limits)}, theirs.fileno())
            streams = ours.makefile("rb"), ours.makefile("wb")
        return Child(*streams, lambda: self._order({"stop": pid}))

    def _order(self, order: dict[str, Any], *channels: int) -> int:
        try:
            socket.send_fds(self._control, [json.dumps(order).encode()], channels)
            return int(self._control.recv(64))
        except (OSError, ValueError) as error:
            raise GraderFault("the fork server has died") from error

    def close(self) -> None:
        self._control.close()
        self._server.wait()
        super().close()


def open_launcher(trust: bool, preload: Sequence[str] = ()) -> Launcher:
    """Confinement wherever it can be had. Without it, refuse, unless `trust` is given."""
    try:
        return ConfinedLauncher(preload)
    except NoConfinement:
        if not trust:
            raise
        return Launcher()
