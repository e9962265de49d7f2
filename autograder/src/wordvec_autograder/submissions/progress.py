"""Tell from the syntax tree which tasks a student has worked on."""

import ast
import re
from collections.abc import Collection, Iterable

from wordvec.sources import imported_files, parse, statements

_MAX_CELLS = 50
_IPYTHON_LINE = re.compile(r"(?m)^[ \t]*+[%!].*")


def worked_tasks(tree: ast.Module | None, tasks: Collection[str]) -> set[str]:
    """The tasks that are defined by anything but a stub. All of them, if there is no telling."""
    if tree is None:
        return set(tasks)
    no_stubs = not any(isinstance(n, ast.FunctionDef) and n.name in tasks for n in tree.body)
    names: set[str] = set()
    for node, _ in statements(tree):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() if not all(map(_is_filler, node.body)):
                names.add(node.name)
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                if any(imported_files(node).values()) or (imported_files(node) and no_stubs):
                    names.update(tasks)
            case ast.ImportFrom():
                names.update(alias.asname or alias.name for alias in node.names)
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names.update(n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))
    return names.intersection(tasks)


def tasks_in_cells(cells: Iterable[str], tasks: Collection[str]) -> set[str]:
    """The tasks whose functions are written in these code cells."""
    definition = re.compile(rf"(?m)^def +({'|'.join(tasks)})\b")
    found: set[str] = set()
    for text in [text for text in cells if definition.search(text)][:_MAX_CELLS]:
        found |= worked_tasks(parse(_IPYTHON_LINE.sub("", text)), definition.findall(text))
    return found


def _is_filler(statement: ast.stmt) -> bool:
    """A docstring, `...`, `pass` or the stub's `raise`."""
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Call(ast.Name(name)) | ast.Name(name)):
            return name == "NotImplementedError"
    return False
