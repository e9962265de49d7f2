"""Validate the replies of a confined process, and clean their text."""

from typing import Any

from wordvec.checks.calls import FAULTS, Message
from wordvec_autograder.grading.confinement.wire import BadMessage

_MAX_TEXT = 400


def checked_reply(reply: Any, request: Message) -> Message:
    """`reply` as `wordvec.checks.calls` describes one, with its text made fit to show."""
    match reply:
        case {"fault": str(fault), "message": str(message), "line": str(line)} if fault in FAULTS:
            return {"fault": fault, "message": one_line(message), "line": one_line(line)}
        case {"value": value, "changed": list(changed), "lines": int(lines)} if all(
            _is_change(change, len(request["args"])) for change in changed
        ):
            return {"value": value, "changed": changed, "lines": lines}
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
