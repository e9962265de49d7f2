"""The request loop of the process that runs a student's module.

Run as a program, with the module's path, it serves on its standard streams with no confinement.
"""

import os
import random
import sys
import tempfile
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np

import wordvec
from wordvec.checks.calls import Message, Server
from wordvec.errors import WordvecError
from wordvec.helper_imports import PACKAGE, module_and_helpers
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


class _MissingFileFinder:
    """The last import finder. It names the file that a student has not handed in."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> None:
        package, _, stem = name.rpartition(".")
        if package == PACKAGE:
            # Under its full name, `from . import stem` would swallow this error.
            raise ModuleNotFoundError(
                f"{stem}.py is not among the files that you handed in. Hand it in with your module",
                name=stem,
            )


def _isolate_imports(scratch: Path) -> None:
    """Make the student's files the only contents of `wordvec.exercises`."""
    package = module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
    sys.modules[PACKAGE] = vars(wordvec)["exercises"] = package
    sys.meta_path.append(_MissingFileFinder)
    # A module that puts its own folder on `sys.path` must not hide a library with a helper.
    sys.path_importer_cache |= dict.fromkeys((str(scratch), os.curdir))


def _error_details(error: BaseException, module: Path) -> Message:
    """The names of an error's classes, and the student's file and line number where it arose."""
    while isinstance(error, WordvecError) and error.__cause__:  # the training loop wraps errors
        error = error.__cause__
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    files = module_and_helpers(module)
    own = [(Path(file).name, line) for file, line in places if file in files]
    return {
        "error_types": [kind.__name__ for kind in type(error).__mro__],
        "location": own[-1] if own else None,
    }


def serve(module: Path, requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    """Answer requests until the grader closes the stream."""
    _fix_randomness()
    _isolate_imports(module.parent)
    details: Message = {}
    server = Server(module, lambda error: details.update(_error_details(error, module)))

    def call_reference(call: Message) -> Message:
        wire.send(replies, call)
        return wire.receive(requests)

    try:
        wire.send(replies, os.getpid())  # on Windows, not that of the process that was started
        while True:
            details.clear()
            reply = reference_fallback.answer(server, wire.receive(requests), call_reference)
            try:
                wire.send(replies, reply | details)
            except wire.BadMessage as error:
                wire.send(replies, {"fault": "result", "message": f"returned {error}", "line": ""})
    finally:
        os._exit(1)  # none of the module's exit handlers or threads may hold this up


if __name__ == "__main__":
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        enter_scratch_folder(Path(sys.argv[1]).parent)
        serve(Path(sys.argv[1]), requests, replies)
