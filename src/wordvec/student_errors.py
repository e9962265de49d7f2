"""Report an exception from an exercise module as a short message and the student's own line."""

import linecache
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordvec.errors import WordvecError
from wordvec.helper_imports import module_and_helpers


def _frames_in(path: Path, error: BaseException) -> list[traceback.FrameSummary]:
    files = module_and_helpers(path)
    return [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]


def student_line(error: BaseException, path: Path) -> str:
    """Return the last line of `path` or a helper that ran before `error`; "" if none did."""
    if isinstance(error, SyntaxError) and error.filename in module_and_helpers(path):
        path, number = Path(error.filename or ""), error.lineno
    elif frames := _frames_in(path, error):
        path, number = Path(frames[-1].filename), frames[-1].lineno
    else:
        return ""
    return f"{path.name}, line {number}: {linecache.getline(str(path), number or 0).strip()}"


def unwritten_function(error: BaseException, path: Path) -> str:
    """The name of the stub in `path` that raised `error`; "" if it was not a stub."""
    frames = _frames_in(path, error)
    return frames[-1].name if frames and isinstance(error, NotImplementedError) else ""


def describe(error: BaseException) -> str:
    """Format an exception as "Type: message", the form that a check's reply promises."""
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {message}".removesuffix(": ")


@contextmanager
def student_errors(path: Path) -> Iterator[None]:
    """Turn an exception that passes through the module at `path` into a WordvecError."""
    try:
        yield
    except WordvecError:
        raise
    except Exception as error:
        line = student_line(error, path)
        if not line:
            raise
        check = f"`wordvec check {path.name.partition('_')[0]}`"
        if function := unwritten_function(error, path):
            raise WordvecError(
                f"Task {function} is still to do. Write it first, in {path}; {check} shows "
                "what is left."
            ) from error
        raise WordvecError(
            f"Your code raised {describe(error)}\n  at {line}\nRun {check} for a hint."
        ) from error
