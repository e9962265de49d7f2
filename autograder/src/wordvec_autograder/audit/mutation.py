"""Generate mutants: copies of a reference solution with one small change each."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_OPPOSITES = [
    ("sum", "mean"),
    ("max", "min"),
    ("maximum", "minimum"),
    ("argmax", "argmin"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("any", "all"),
    ("exp", "exp2"),
    ("log", "log2"),
    ("sqrt", "square"),
]
_OPPOSITE_NAMES = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}


@dataclass(frozen=True)
class Mutant:
    """A module's source with one change in one function."""

    function: str
    change: str
    """The statement as it now reads. With `function`, it names the mutant."""
    source: str

    @property
    def name(self) -> str:
        return f"{self.function}: {self.change}"


def _copy_with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in _OPERATORS.get(type(node), ()))
    match node:
        case ast.Constant(value=bool() as value):
            yield ast.Constant(not value)
        case ast.Constant(value=int() | float() as value):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.UnaryOp(operand=operand) | ast.Attribute(value=operand, attr="T" | "mT"):
            yield operand
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.Attribute(attr=name) if name in _OPPOSITE_NAMES:
            yield _copy_with(node, attr=_OPPOSITE_NAMES[name])
        case ast.AugAssign() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.Call(func=ast.Attribute(value=array, attr="astype" | "copy")):
            yield array
        case ast.Call(keywords=keywords):
            for keyword in keywords:
                yield _copy_with(
                    node, keywords=[other for other in keywords if other is not keyword]
                )


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    """Copies of `node` with one change, in it or anywhere below it."""
    yield from _replacements(node)
    for name, value in ast.iter_fields(node):
        if name in ("annotation", "returns"):
            continue
        if isinstance(value, ast.AST):
            yield from (_copy_with(node, **{name: new}) for new in _variants(value))
        for i, item in enumerate(value if isinstance(value, list) else ()):
            for new in _variants(item) if isinstance(item, ast.AST) else ():
                yield _copy_with(node, **{name: [*value[:i], new, *value[i + 1 :]]})


def _describe_change(before: ast.AST, after: ast.AST) -> str:
    pairs = zip(ast.unparse(before).splitlines(), ast.unparse(after).splitlines(), strict=False)
    old, new = next(((a.strip(), b.strip()) for a, b in pairs if a != b), ("", ""))
    return f"without {old}" if new == "pass" else new


def mutants(source: str) -> list[Mutant]:
    """The distinct mutants of the module's top-level functions."""
    tree = ast.parse(source)
    found = {}
    for i, function in enumerate(tree.body):
        if not isinstance(function, ast.FunctionDef):
            continue
        for variant in _variants(function):
            text = ast.unparse(
                _copy_with(tree, body=[*tree.body[:i], variant, *tree.body[i + 1 :]])
            )
            if change := _describe_change(function, variant):
                found[text] = Mutant(function.name, change, text)
    return list(found.values())
