"""Run in a page's kernel before its first cell: figure style, removed cells, files used."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from IPython import get_ipython
from matplotlib_inline.backend_inline import set_matplotlib_formats

from wordvec.palette import use_style

ABSENT = object()


class RemovedCells:
    """Keeps what removed cells define from the visible ones, which must run without them."""

    def __init__(self, namespace: dict[str, Any], marker: str) -> None:
        self.namespace, self.marker = namespace, marker
        self.visible: dict[str, Any] | None = None
        self.hidden: dict[str, tuple[Any, Any]] = {}  # name: its value, and the one it covers

    def enter(self, info: Any) -> None:
        if info.raw_cell.endswith(self.marker):
            self.visible = dict(self.namespace)
            for name, (value, covered) in self.hidden.items():
                if self.visible.get(name, ABSENT) is covered:
                    self.namespace[name] = value

    def leave(self, _: Any) -> None:
        if (visible := self.visible) is not None:
            self.hidden = {
                name: (value, visible.get(name, ABSENT))
                for name, value in self.namespace.items()
                if value is not visible.get(name, ABSENT)
            }
            self.namespace.clear()
            self.namespace.update(visible)
            self.visible = None


def start(book: str, marker: str, report: str) -> None:
    """After each cell, `report` lists the files that the page has opened or imported."""
    shell = get_ipython()
    shell.run_line_magic("matplotlib", "inline")
    set_matplotlib_formats("retina")
    use_style()
    sys.path.append(book)

    removed = RemovedCells(shell.user_ns, marker)
    shell.events.register("pre_run_cell", removed.enter)
    shell.events.register("post_run_cell", removed.leave)

    opened: set[str] = set()

    def note_open(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            opened.add(os.fsdecode(arguments[0]))

    def write_report(_: Any) -> None:
        modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        imported = {file for names in modules if isinstance(file := names.get("__file__"), str)}
        Path(report).write_text(json.dumps(sorted(opened | imported)))

    sys.addaudithook(note_open)
    shell.events.register("post_run_cell", write_report)
