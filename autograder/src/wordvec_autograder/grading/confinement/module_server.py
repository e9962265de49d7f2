"""The request loop of the process that runs a student's module.

Run as a program, with the module's path, it serves on its standard streams with no confinement.
"""

import os
import random
import sys
import tempfile
from pathlib import Path
from typing import IO, NoReturn

import numpy as np

from wordvec.checks.calls import Message, Server
from wordvec_autograder.grading.confinement import reference_fallback, wire


def enter_scratch_folder(scratch: Path) -> None:
    """Make `scratch` the working, home and temporary folder, and discard all output."""
    os.chdir(scratch)
    tempfile.tempdir = str(scratch)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), str(scratch)))
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    os.close(null)


def _fix_randomness() -> None:
    """Seed the global generators, so that unseeded code (SciPy's `svds`) gives one score."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def serve(module: Path, requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    _fix_randomness()
    server = Server(module)

    def call_reference(call: Message) -> Message:
        wire.send(replies, call)
        return wire.receive(requests)

    try:
        wire.send(replies, os.getpid())  # on Windows, not that of the process that was started
        while True:
            reply = reference_fallback.answer(server, wire.receive(requests), call_reference)
            try:
                wire.send(replies, reply)
            except wire.BadMessage as error:
                wire.send(replies, {"fault": "result", "message": f"returned {error}", "line": ""})
    finally:
        os._exit(1)  # none of the module's exit handlers or threads may hold this up


if __name__ == "__main__":
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        enter_scratch_folder(Path(sys.argv[1]).parent)
        serve(Path(sys.argv[1]), requests, replies)
