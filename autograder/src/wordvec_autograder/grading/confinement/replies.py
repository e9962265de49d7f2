"""Validate the replies of a confined process, and clean their text."""

import os
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from wordvec.checks.calls import FAULTS, Message
from wordvec_autograder.grading.confinement.wire import BadMessage

_MAX_TEXT = 400
_PATH_STEP = r"(?:/|\\{1,2})[\w.+@~-]+"


def checked_reply(reply: Any, request: Message) -> Message:
    """`reply` as `wordvec.checks.calls` describes one, with its text made fit to show.

    A fault also has `error_types`, the names of its exception's classes, and `location`, a file
    name and line number or None. It has no `line`: the worker quotes that from its own copy.
    """
    match reply:
        case {"fault": str(fault), "message": str(message)} if fault in FAULTS:
            message = one_line(without_paths(message[: 10 * _MAX_TEXT]))
            return {"fault": fault, "message": message} | _error_details(reply)
        case {"value": value, "changed": list(changed), "lines": int(lines)} if all(
            _is_change(change, len(request["args"])) for change in changed
        ):
            return {"value": value, "changed": changed, "lines": lines}
    raise BadMessage("something that is not a reply")


def _error_details(fault: Message) -> Message:
    match fault.get("error_types", []), fault.get("location"):
        case list(names), (None | tuple((str(), int()))) as location if all(
            isinstance(name, str) for name in names
        ):
            return {"error_types": names, "location": location}
    raise BadMessage("something that is not a reply")


def _is_change(change: Any, arguments: int) -> bool:
    match change:
        case tuple((int(position), _)):
            return 0 <= position < arguments
    return False


def one_line(text: str, limit: int = _MAX_TEXT) -> str:
    """`text` cut to `limit` characters, with unprintable ones replaced by spaces."""
    kept = "".join(c if c.isprintable() else " " for c in text[:limit])
    return kept if len(text) <= limit else f"{kept}…"


def without_paths(text: str) -> str:
    """`text` with each absolute path cut down to its last name, such as "…/data.txt"."""

    def shorten(path: re.Match[str]) -> str:
        steps = re.findall(_PATH_STEP, path["rest"])
        return f"…{steps[-1]}" if steps else "…"

    return _path_pattern().sub(shorten, text)


@cache
def _path_pattern() -> re.Pattern[str]:
    """Matches a path from a folder of this installation, which may hold spaces, or from a root."""
    places = (*sys.path, sys.executable, __file__, tempfile.tempdir or os.curdir)
    paths = {form for place in map(Path, places) for form in (place.absolute(), place.resolve())}
    folders = {str(folder) for path in paths for folder in (path, *path.parents) if folder.name}
    folders |= {repr(folder)[1:-1] for folder in folders}
    known = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
    start = rf"(?:{known})(?![\w.+@~-])|[A-Za-z]:(?=\\)|(?=/[\w.+@~-]+/[\w.])"
    return re.compile(rf"(?<![\w.)\]}}/\\…])(?:{start})(?P<rest>(?:{_PATH_STEP})*)")
