"""Let a module call the reference's version of a function that it has wrong.

The module gets a stand-in that passes its arguments out and the result back. The reference's
source stays in another process.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from wordvec.backend import array_module, to_host
from wordvec.checks.calls import Message, Server, map_leaves

type Lender = Callable[[Message], Message]
"""Answers {"borrowed": name, "args": args} as `Server` answers a call."""


def answer(server: Server, request: Message, lender: Lender) -> Message:
    """`server(request)`, with the functions that its "borrow" names answered by `lender`."""
    names = request.get("borrow", ())
    if not names or server.module is None:
        return server(request)
    namespace = vars(server.module)
    own = {name: namespace.get(name) for name in names}
    namespace |= {name: partial(_borrowed, name, own[name], lender) for name in names}
    try:
        return server(request)
    finally:
        namespace |= own


def _borrowed(name: str, own: Any, lender: Lender, /, *args: Any, **keywords: Any) -> Any:
    if keywords:
        args = inspect.signature(own).bind(*args, **keywords).args
    xp: Any = np

    def fetch(leaf: Any) -> Any:
        nonlocal xp
        if array_module(leaf) is np:
            return leaf
        xp = array_module(leaf)
        return to_host(leaf)

    reply = lender({"borrowed": name, "args": map_leaves(fetch, args)})
    if "fault" in reply:
        raise ValueError(f"{name} cannot work with the arguments that it gets here")
    place = partial(map_leaves, lambda leaf: xp.array(leaf) if type(leaf) is np.ndarray else leaf)
    for position, after in reply["changed"]:
        args[position][...] = place(after)
    return place(reply["value"])
