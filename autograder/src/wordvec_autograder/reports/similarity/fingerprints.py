"""A module as numbers: for each task, its steps, its wording and its comments."""

import ast
import re
import sys
import zlib
from collections.abc import Iterator
from importlib.util import decode_source
from itertools import pairwise

import msgspec

from wordvec.sources import compilable, parse
from wordvec_autograder.digests import digest
from wordvec_autograder.reports.similarity.steps import Place, steps_behind
from wordvec_autograder.reports.similarity.tracing import Function, TooLong, Tracer

type Files = dict[str, bytes]
"""By name. The module itself is "", and the rest are the helpers that it imports."""

_MAX_LINES = 300
_MAX_WIDTH = 300
_TOP_LEVEL = re.compile(r"(def|class|import|from) ")
_COMMENT = re.compile(r"#(?!.*(?:BEGIN|END) SOLUTION)(.*)")
_LAYOUT = re.compile(r"""#.*|[\s,()'"\\]""")


class Text(msgspec.Struct, frozen=True, array_like=True):
    hash: int
    length: int


class TaskPrint(msgspec.Struct, array_like=True):
    steps: dict[int, Place]
    """By a hash of the step, of all that led to it, and of the task's name."""
    wording: Text
    """Its code without comments or layout, and so with its names. The length is in characters."""
    comments: Text
    """The length is in words."""
    places: list[Place]
    """Its lines and those of its helpers, without docstrings."""


class Fingerprint(msgspec.Struct, array_like=True):
    tasks: dict[str, TaskPrint]
    """Those that are written."""
    is_partial: bool = False
    """Some of the code is not Python, or is too long or too deeply nested to follow."""

    @property
    def steps(self) -> list[int]:
        return [step for task in self.tasks.values() for step in task.steps]


def lines_of(source: bytes) -> list[str]:
    """Numbered as Python numbers them, from 0 here."""
    try:
        return decode_source(compilable(source)).split("\n")
    except SyntaxError, ValueError, LookupError:
        return source.decode(errors="replace").split("\n")


def numbered(places: list[Place], files: dict[str, list[str]]) -> Iterator[tuple[str, int, str]]:
    """The file, number and text of each line that is not blank. Huge code is cut short."""
    left = _MAX_LINES
    for file, first, last in places:
        lines = files.get(file, [])[first - 1 : min(last, first - 1 + left)]
        left -= len(lines)
        for number, line in enumerate(lines, first):
            if line.strip():
                yield file, number, line[:_MAX_WIDTH]


class Fingerprinter:
    def __init__(self, reference: bytes, stub: bytes) -> None:
        functions = _parse(lines_of(reference))[0].body
        self.tasks = [node.name for node in functions if isinstance(node, ast.FunctionDef)]
        self._given_lines = {line.strip() for line in lines_of(stub)}
        self._given_steps: set[int] = set()
        self._given_steps.update(self.read({"": stub}).steps)
        self.version = digest(stub, *self.tasks, sys.version)

    def read(self, files: Files) -> Fingerprint:
        lines = {name: lines_of(source) for name, source in files.items()}
        parsed = {name: _parse(text) for name, text in lines.items()}
        tracer = Tracer({name: tree for name, (tree, _) in parsed.items()}, self.tasks)
        found = Fingerprint({}, is_partial=not all(whole for _, whole in parsed.values()))
        for task in self.tasks:
            try:
                results, functions = tracer.trace(task)
            except TooLong, RecursionError:
                found.is_partial = True
                continue
            name = zlib.crc32(task.encode())
            steps = {hash((name, s.hash)): place for s, place in steps_behind(results)}
            if steps := {h: place for h, place in steps.items() if h not in self._given_steps}:
                places = list(_places(functions))
                found.tasks[task] = TaskPrint(steps, *self._texts(places, lines), places)
        return found

    def _texts(self, places: list[Place], lines: dict[str, list[str]]) -> tuple[Text, Text]:
        own = [line for *_, line in numbered(places, lines)]
        text = "\n".join(line for line in own if line.strip() not in self._given_lines)
        code = _LAYOUT.sub("", text)
        words = re.findall(r"\w+", " ".join(_COMMENT.findall(text)).casefold())
        return Text(_hash(code), len(code)), Text(_hash(" ".join(words)), len(words))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _parse(lines: list[str]) -> tuple[ast.Module, bool]:
    """The tree, and whether it is whole. A syntax error costs only the function that has it."""
    if tree := parse("\n".join(lines)):
        return tree, True
    starts = [number for number, line in enumerate(lines) if _TOP_LEVEL.match(line)]
    body = []
    for start, end in pairwise([*starts[:_MAX_LINES], len(lines)]):
        if part := parse("\n".join(lines[start:end])):
            body += ast.increment_lineno(part, start).body
    return ast.Module(body, []), False


def _places(functions: list[Function]) -> Iterator[Place]:
    whole: list[Place] = []
    for function in functions[:_MAX_LINES]:
        node, file = function.node, function.file
        first, last = node.lineno, node.end_lineno or node.lineno
        if any(file == p.file and p.first <= first and last <= p.last for p in whole):
            continue
        whole.append(Place(file, first, last))
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node, clean=False):
            yield Place(file, first, node.body[0].lineno - 1)
            first = (node.body[0].end_lineno or 0) + 1
        yield Place(file, first, last)
