"""Remove a module's own text from its errors, in which it could spell out hidden inputs."""

import builtins

from wordvec.checks.calls import Message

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


def redact_fault(reply: Message) -> Message:
    """`reply`, with a fault's message replaced by fixed text or the name of a known error."""
    if "fault" not in reply:
        return reply
    known = (_ERRORS[name] for name in reply["error_types"] if name in _ERRORS)
    return reply | {"message": _FIXED_MESSAGES.get(reply["fault"]) or next(known, "an exception")}
