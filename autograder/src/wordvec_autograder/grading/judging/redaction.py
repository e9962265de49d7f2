"""A module that has seen hidden inputs could spell them out in an error. Keep what is safe."""

import builtins
import re

from wordvec.checks.calls import Message
from wordvec_autograder.grading.confinement.replies import one_line

_FIXED_MESSAGES = {
    "todo": "the function that is still a stub",
    "load": "it failed on a second try",
    "missing": "is not defined",
    "signature": "cannot take its arguments",
    "result": "returned something that its docstring does not ask for",
    "host": "was given device arrays and returned a NumPy array",
}
_ERRORS = {name: name for name in dir(builtins) if name.endswith("Error")} | {
    "Diverged": "Diverged: the loss or the vectors became infinite or NaN"
}


def redact_fault(reply: Message, source: bytes) -> Message:
    """A fault with none of the module's own words: an exception's type, and a line of `source`."""
    if "fault" not in reply:
        return reply
    # The training loop wraps the module's error, and then its type and line are in the message.
    named = (_ERRORS[word] for word in re.findall(r"\w+", reply["message"]) if word in _ERRORS)
    message = _FIXED_MESSAGES.get(reply["fault"]) or next(named, "an exception")
    line = own_line(reply["line"] or reply["message"], source)
    return {"fault": reply["fault"], "message": message, "line": line}


def own_line(claimed: str, source: bytes) -> str:
    """The line of `source` whose number `claimed` gives."""
    number, lines = re.search(r", line ([0-9]{1,6}):", claimed), source.splitlines()
    if not number or not 0 < int(number[1]) <= len(lines):
        return ""
    text = lines[int(number[1]) - 1].decode(errors="replace").strip()
    return one_line(f"line {number[1]}: {text}")
