"""Cheap ways to hide a copy, for similarity.py and the tests. Each rewrites a syntax tree."""

import ast
import copy
import random
from collections.abc import Callable, Iterable

METHODS = {"sum", "max", "mean", "reshape", "swapaxes", "ravel", "take"}
OPERATORS = {ast.MatMult: "matmul", ast.Mult: "multiply", ast.Div: "divide"}
SIMPLE = ast.Assign | ast.Return | ast.AugAssign | ast.Expr
SCOPES = ast.ListComp | ast.GeneratorExp | ast.DictComp | ast.SetComp | ast.Lambda | ast.IfExp


def functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def names(node: ast.AST, context: type = ast.expr_context) -> list[ast.Name]:
    return [n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def rewrite(tree: ast.AST, change: Callable[[ast.AST], ast.AST | None]) -> None:
    class Rewriter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return change(self.generic_visit(node)) or node

    Rewriter().visit(tree)


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def reformat(tree: ast.Module, rng: random.Random) -> None:
    """Writing the tree out again drops the comments and the layout. This changes the docstrings."""
    for function in functions(tree):
        if ast.get_docstring(function):
            function.body[0] = ast.Expr(ast.Constant(f"Version {rng.random()}."))


def rename(tree: ast.Module, rng: random.Random) -> None:
    for function in functions(tree):
        parameters = [node for node in ast.walk(function) if isinstance(node, ast.arg)]
        own = [n.id for n in names(function, ast.Store)] + [p.arg for p in parameters]
        new = {name: f"v{rng.randrange(10**6)}" for name in own}
        for node in names(function):
            node.id = new.get(node.id, node.id)
        for parameter in parameters:
            parameter.arg = new[parameter.arg]
    by_name = {function.name for function in functions(tree)}
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in by_name:
            call.args, call.keywords = call.args + [k.value for k in call.keywords], []


def reorder(tree: ast.Module, rng: random.Random) -> None:
    own = functions(tree)
    tree.body = [node for node in tree.body if node not in own] + rng.sample(own, len(own))
    for body in (function.body for function in own):
        for n in rng.choices(range(len(body)), k=3 * len(body)):
            match body[n : n + 2]:
                case [ast.Assign([ast.Name(x)]) as a, ast.Assign([ast.Name(y)]) as b]:
                    if x not in {m.id for m in names(b)} and y not in {m.id for m in names(a)}:
                        body[n : n + 2] = b, a


def add_temporaries(tree: ast.Module, rng: random.Random) -> None:
    def lift(node: ast.AST) -> ast.AST | None:
        if isinstance(node, ast.BinOp | ast.Call) and rng.random() < 0.5:
            name = f"part{len(body)}"
            body.append(ast.Assign([ast.Name(name, ast.Store())], node))
            return ast.Name(name)
        return None

    for function in functions(tree):
        body: list[ast.stmt] = []
        for statement in function.body:
            has_scope = any(isinstance(node, SCOPES) for node in ast.walk(statement))
            if isinstance(statement, ast.Assign | ast.Return) and not has_scope:
                rewrite(statement, lift)
            body.append(statement)
        function.body = body


def inline_temporaries(tree: ast.Module, rng: random.Random) -> None:
    for function in functions(tree):
        for statement, following in zip(function.body[:], function.body[1:], strict=False):
            match statement:
                case ast.Assign([ast.Name(name)], value) if isinstance(
                    following, ast.Assign | ast.Return
                ):
                    uses = [n for n in names(function) if n.id == name]
                    if len(uses) == 2 and uses[1] in names(following.value or following):
                        rewrite(following, {uses[1]: value}.get)
                        function.body.remove(statement)


def add_dead_code(tree: ast.Module, rng: random.Random) -> None:
    for function in functions(tree):
        x = function.args.args[0].arg if function.args.args else "0"
        lines = [
            f"unused = [len(str({x})) * {rng.randrange(99)}, type({x})]",
            f"assert {x} is not None",
            f"if {x} is None:\n    raise ValueError('no input')",
            f"if False:\n    {x} = {x} * 2 + 1",
            f"print(type({x}), end='')",
        ]
        for line in rng.sample(lines, 3):
            function.body.insert(rng.randrange(len(function.body)), ast.parse(line).body[0])
    tree.body += ast.parse("def spare(a, b):\n    return (a @ b).sum(axis=0) / len(b)").body


def respell(tree: ast.Module, rng: random.Random) -> None:
    """Methods and operators become NumPy's functions, `xp` becomes `np`, and operands swap."""

    def change(node: ast.AST) -> ast.AST | None:
        match node:
            case ast.Call(ast.Attribute(owner, name), args, keywords) if name in METHODS:
                if getattr(owner, "id", "") in ("xp", "np"):
                    return None
                args = [ast.Tuple(args)] if name == "reshape" and args[1:] else args
                return ast.Call(expression(f"np.{name}"), [owner, *args], keywords)
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if name in arrays:
                return expression(f"{name}.shape[0]")
            case ast.Attribute(ast.Name("xp"), name):
                return expression(f"np.{name}")
            case ast.Attribute(owner, "T"):
                return ast.Call(expression("np.transpose"), [owner])
            case ast.BinOp(left, ast.Add() | ast.BitAnd() as operator, right):
                return ast.BinOp(right, operator, left)
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return ast.Call(expression(f"np.{OPERATORS[type(operator)]}"), [left, right])
            case ast.Compare(left, [ast.Gt()], [right]):
                return ast.Compare(right, [ast.Lt()], [left])
        return None

    for function in functions(tree):
        arrays = {a.arg for a in function.args.args if getattr(a.annotation, "id", "") == "Array"}
        rewrite(function, change)
    tree.body.insert(0, ast.Import([ast.alias("numpy", "np")]))


def edit_a_little(tree: ast.Module, rng: random.Random) -> None:
    """A real change, as a mistake would be, at one place in each of three functions."""
    for function in rng.sample(functions(tree), 3):
        if sums := [node for node in ast.walk(function) if isinstance(node, ast.BinOp)]:
            node = rng.choice(sums)
            node.right = ast.BinOp(node.right, ast.Add(), ast.Constant(1e-12))


def move_to_helper(tree: ast.Module) -> ast.Module:
    """Returns helper.py, which now does all the work under other names."""
    helper = copy.deepcopy(tree)
    for own, moved in zip(functions(tree), functions(helper), strict=True):
        moved.name = f"do_{own.name}"
        call = f"helper.{moved.name}({', '.join(a.arg for a in own.args.args)})"
        own.body = [ast.Return(expression(call))]
    for node in names(helper):
        if any(node.id == function.name for function in functions(tree)):
            node.id = f"do_{node.id}"
    tree.body.insert(0, ast.Import([ast.alias("helper")]))
    return helper


REWRITES = {
    change.__name__.replace("_", " "): change
    for change in (
        reformat,
        respell,
        rename,
        reorder,
        inline_temporaries,
        add_temporaries,
        add_dead_code,
        edit_a_little,
    )
}
HELPER = "move to helper"
DISGUISES = [*REWRITES, HELPER]


def disguised(source: bytes, disguises: Iterable[str], rng: random.Random) -> dict[str, bytes]:
    """The files by name. The module itself is ""."""
    trees, wanted = {"": ast.parse(source)}, set(disguises)
    for name, change in REWRITES.items():
        if name in wanted:
            change(trees[""], rng)
    if HELPER in wanted:
        trees["helper.py"] = move_to_helper(trees[""])
    return {name: ast.unparse(ast.fix_missing_locations(t)).encode() for name, t in trees.items()}


def with_functions_of(own: bytes, other: bytes, copied: Iterable[str]) -> bytes:
    """`own`, with these functions pasted in from `other` as they stand, and any helpers."""
    theirs, lines = functions(ast.parse(other)), other.splitlines()
    mine, wanted = {function.name for function in functions(ast.parse(own))}, set(copied)
    kept = own.splitlines()
    for function in reversed(functions(ast.parse(own))):
        if function.name in wanted:
            del kept[function.lineno - 1 : function.end_lineno]
    for function in theirs:
        if function.name in wanted or function.name not in mine:
            kept += lines[function.lineno - 1 : function.end_lineno]
    return b"\n".join(kept)
