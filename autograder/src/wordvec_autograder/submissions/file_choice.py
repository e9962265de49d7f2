"""Of several files that could be the one, tell which is meant, or say that it cannot be told."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

from wordvec_autograder.submissions.uploads import File

type Order = Mapping[tuple[str, ...], int | datetime]
"""When a file or folder was handed in, where an LMS or a timestamp.txt says so."""

_COUNTER = re.compile(r"([ _-]*(v|version|attempt|try)[ _-]*\d+|\s*\(\d+\)|[ _-]\d+)$", re.I)


def choose(files: Sequence[File], usual_name: str, order: Order) -> File | None:
    """Follow the paths down; where they fork, take the branch that the evidence points to."""
    depth = 0
    while len(files) > 1:
        branches: dict[str, list[File]] = {}
        for file in files:
            branches.setdefault("".join(file.path[depth : depth + 1]), []).append(file)
        if "" in branches:  # a zip can hold one path twice
            return None
        if len(branches) > 1:
            name = _branch(branches, depth, usual_name, order)
            if name is None:
                return None
            files = branches[name]
        depth += 1
    return files[0]


def shared_folders(file: File, other: File | None) -> int:
    """How many folders, from the top, the two files have in common."""
    pairs = zip(file.path[:-1], other.path[:-1] if other else (), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def without_counter(name: str) -> str:
    """`a4.zip` for `a4 (2).zip` or `a4-1.zip`."""
    stem, dot, suffixes = name.partition(".")
    return _COUNTER.sub("", stem) + dot + suffixes


def _branch(
    branches: dict[str, list[File]], depth: int, usual_name: str, order: Order
) -> str | None:
    def handed_in(name: str) -> Any:
        return order.get(branches[name][0].path[: depth + 1])

    def in_workspace(name: str) -> Any:
        below = [file.path[depth:] for file in branches[name]]
        homes = (("src", "wordvec", "exercises"), ("assignments", usual_name.partition(".")[0]))
        beside_workspace = branches[name][0].path[:depth][-2:] == ("wordvec", "exercises")
        return any((*home, usual_name) in below for home in homes) or (
            beside_workspace and name == usual_name
        )

    def numbered(name: str) -> Any:
        if len({_series(other) for other in branches}) == 1:
            return [int(number) for number in re.findall(r"\d{1,20}", name)]

    def saved(name: str) -> Any:
        if depth in branches[name][0].archives:
            return max(file.saved for file in branches[name]) or None

    def named(name: str) -> Any:
        if all(len(file.path) == depth + 1 for group in branches.values() for file in group):
            return name == usual_name

    for evidence in (handed_in, in_workspace, numbered, saved, named):
        if (name := _only_best(list(branches), evidence)) is not None:
            return name
    return None


def _only_best(names: list[str], key: Callable[[str], Any]) -> str | None:
    keys = [key(name) for name in names]
    if None in keys or len({type(k) for k in keys}) > 1 or keys.count(max(keys)) > 1:
        return None
    return names[keys.index(max(keys))]


def _series(name: str) -> str:
    """What `a4.zip` shares with `a4 (2).zip`, and `attempt9` with `attempt10`."""
    path = PurePosixPath(re.sub(r"\.tar\.\w+$", ".tar", name))
    return re.sub(r"\d+", "#", _COUNTER.sub("", path.stem)).casefold() + path.suffix
