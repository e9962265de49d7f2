"""Let a module call the reference's version of a function that it has wrong.

The function is replaced by a proxy, which sends its arguments to the grader and returns the
reply. The reference's source stays in another process.
"""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from wordvec.backend import array_module, to_host
from wordvec.checks.calls import Message, Server, map_leaves
from wordvec.helper_imports import PACKAGE

type ReferenceCaller = Callable[[Message], Message]
"""Answers {"reference_function": name, "args": args} as `Server` answers a call."""


def answer(server: Server, request: Message, call_reference: ReferenceCaller) -> Message:
    """Answer `request`, using the reference's version of each function in its "fallback"."""
    names = request.get("fallback", ())
    if not names or server.module is None:
        return server(request)
    # A helper may define or import the function too, and call it under its own global name.
    modules = [module for name, module in sys.modules.items() if name.startswith(f"{PACKAGE}.")]
    own = {name: vars(server.module).get(name) for name in names}
    replaced = [
        (vars(module), name)
        for module in modules
        for name in names
        if vars(module).get(name) is own[name]
    ]
    for namespace, name in replaced:
        namespace[name] = partial(_call_reference_version, name, own[name], call_reference)
    try:
        return server(request)
    finally:
        for namespace, name in replaced:
            namespace[name] = own[name]


def _call_reference_version(
    name: str, own: Any, call_reference: ReferenceCaller, /, *args: Any, **keywords: Any
) -> Any:
    if keywords:
        args = inspect.signature(own).bind(*args, **keywords).args
    xp: Any = np

    def fetch(leaf: Any) -> Any:
        nonlocal xp
        if array_module(leaf) is np:
            return leaf
        xp = array_module(leaf)
        return to_host(leaf)

    reply = call_reference({"reference_function": name, "args": map_leaves(fetch, args)})
    if "fault" in reply:
        raise ValueError(f"{name} cannot work with the arguments that it gets here")
    place = partial(map_leaves, lambda leaf: xp.array(leaf) if type(leaf) is np.ndarray else leaf)
    for position, after in reply["changed"]:
        args[position][...] = place(after)
    return place(reply["value"])
