"""Read a student's Python file without running it: its text, and the other files it imports."""

import ast
import codecs
import re
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from importlib.util import decode_source
from typing import NamedTuple

_WIDE_ENCODINGS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),  # first: UTF-16's mark is a prefix
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_CODING_LINE = re.compile(r"(?m)^([ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
_LIBRARIES = {"numpy", "scipy", "cupy", "wordvec"}
_RESERVED = {*sys.stdlib_module_names, *_LIBRARIES, "sitecustomize", "usercustomize"}
_HOMEMADE_NAME = re.compile(r"my_\w+|(my|\w+_)?(helpers?|utils?|functions)|common|a\d(_\w+)?")
_EXERCISES = "wordvec.exercises."


class Import(NamedTuple):
    file: str
    own: bool
    """It cannot be a library, only a file of the student's."""
    conditional: bool


def compilable(source: bytes) -> bytes:
    """`source` itself if Python can decode it, and otherwise its text as UTF-8."""
    wide = [name for name, marks in _WIDE_ENCODINGS.items() if source.startswith(marks)]
    try:
        if not wide:
            decode_source(source)
            return source
    except (SyntaxError, ValueError, LookupError):
        pass
    lines = source.decode(wide[0] if wide else "utf-8-sig", errors="replace").split("\n", 2)
    lines[:2] = [_CODING_LINE.sub(r"\1utf-8", line) for line in lines[:2]]
    return "\n".join(lines).encode()


def parse(source: bytes | str) -> ast.Module | None:
    """The syntax tree, or None if `source` is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: deep nesting
        return None


def statements(tree: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Every statement, and whether it is under an `if` or a `try`."""
    pending = [(tree, False)]
    while pending:
        node, conditional = pending.pop()
        yield node, conditional
        conditional = conditional or isinstance(node, ast.If | ast.Try | ast.TryStar)
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending += [(child, conditional) for child in getattr(node, field, ())]


def imported_files(statement: ast.AST) -> dict[str, bool]:
    """The file names that an import may mean, and whether each can only be the student's own."""
    if isinstance(statement, ast.Import):
        names = [alias.name for alias in statement.names]
    elif isinstance(statement, ast.ImportFrom) and statement.level <= 1:
        package = _EXERCISES * statement.level + (statement.module or "")
        if package.rstrip(".") == _EXERCISES.rstrip("."):
            names = [_EXERCISES + alias.name for alias in statement.names]
        else:
            names = [package]
    else:
        return {}
    return {
        f"{stem}.py": stem != name or bool(_HOMEMADE_NAME.fullmatch(stem))
        for name in names
        if (stem := name.removeprefix(_EXERCISES)).isidentifier()
        and stem not in _RESERVED
        and not stem.startswith("__")
    }


def imports_of(tree: ast.Module | None) -> list[Import]:
    """The imports that may be of the student's own files."""
    found = {
        Import(file, own, conditional)
        for statement, conditional in (statements(tree) if tree else ())
        for file, own in imported_files(statement).items()
    }
    return sorted(found)


def find_helpers(
    name: str, imports: list[Import], read: Callable[[str], bytes | None]
) -> list[str]:
    """Call `read` once for each file that the module `name` imports, directly or through another.

    `read` gives a file's content from its name, or None. Returns the names of the files that it
    could not give, though they are the student's own and are always imported.
    """
    pending, asked, found, needed = deque(imports), {name}, {name}, set()
    while pending:
        file, own, conditional = pending.popleft()
        if own and not conditional:
            needed.add(file)
        if file not in asked and (source := read(file)) is not None:
            found.add(file)
            further = imports_of(parse(compilable(source)))
            pending += [i._replace(conditional=conditional or i.conditional) for i in further]
        asked.add(file)
    return sorted(needed - found)
