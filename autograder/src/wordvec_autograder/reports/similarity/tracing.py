"""Follow the values through a student's functions, from their syntax trees. Nothing is run.

A variable stands for the step that made its value, and a helper for its body. So names,
temporaries and the order of independent statements leave no trace. Both sides of an `if`, and the
body of a loop, are followed once.
"""

import ast
from collections import ChainMap
from collections.abc import Iterable
from contextlib import suppress

from wordvec_autograder.reports.similarity.steps import Place, Step, constant, make_step

type Names = ChainMap[str, Step]

_MAX_NODES = 5000
"""For one task, helpers included. An honest function takes a few hundred."""
_IN_PLACE = {"at", "append", "extend", "insert", "pop", "popleft", "sort", "reverse", "fill"}
_IN_PLACE |= {"update", "put", "copyto", "fill_diagonal", "heapify", "heappush", "heappop"}
_LEAVING = ast.Return | ast.Continue | ast.Break


class TooLong(Exception):
    pass


class Library(Step):
    """NumPy, CuPy, `xp` or any other: which of them a function came from makes no difference."""


class Namespace(Step):
    """A file or a class of the student's."""

    def __init__(self) -> None:
        super().__init__("namespace")
        self.names: Names = ChainMap()


class Function(Step):
    def __init__(self, node: ast.FunctionDef | ast.Lambda, names: Names, file: str) -> None:
        super().__init__("function")
        self.node, self.names, self.file = node, names, file
        self.parameters = [a.arg for a in (*node.args.posonlyargs, *node.args.args)]


class Tracer:
    def __init__(self, trees: dict[str, ast.Module], tasks: Iterable[str]) -> None:
        """`trees` are by file name, and the module itself is ""."""
        self._trees, self._files = trees, dict[str, Namespace]()
        self._tasks: dict[Step, str] = {}
        self._delegates: dict[Step, str] = {}
        self._task = ""
        self._start()
        self._names = self._load("").names
        for name in tasks:
            if isinstance(function := self._names.get(name), Function):
                self._tasks[function] = name
                with suppress(TooLong, RecursionError):
                    self._note_delegate(function, name)

    def trace(self, task: str) -> tuple[list[Step], list[Function]]:
        """What the task returns, changes or decides by, and the functions that do it."""
        if not isinstance(function := self._names.get(task), Function):
            return [], []
        self._start()
        self._task = task
        arguments = [Step(f"argument {n}") for n in range(len(function.parameters))]
        returned = self._inline(function, arguments, {})
        return [returned, *(a.latest for a in arguments), *self._conditions], self._visited

    def _note_delegate(self, task: Function, name: str) -> None:
        """A helper to which a task hands all its arguments is that task, to those who call it."""
        match task.node:
            case ast.FunctionDef(
                body=[*_, ast.Return(ast.Call() as c) | ast.Expr(ast.Call() as c)]
            ):
                if [getattr(argument, "id", "") for argument in c.args] == task.parameters:
                    self._delegates.setdefault(self._value(c.func, task.names), name)

    def _start(self) -> None:
        self._left, self._place, self._changes = _MAX_NODES, Place("", 0, 0), 0
        self._conditions: list[Step] = []
        self._returns: list[Step] = []
        self._visited: list[Function] = []
        self._calling: list[Function] = []

    def _spend(self, nodes: int = 1) -> None:
        self._left -= nodes
        if self._left < 0:
            raise TooLong

    def _step(self, operation: str, *inputs: Step) -> Step:
        self._spend(len(inputs) // 8)
        return make_step(operation, list(inputs), self._place)

    def _load(self, file: str) -> Namespace:
        if file not in self._files:
            self._files[file], place = Namespace(), self._place
            for statement in self._trees[file].body:
                self._place = Place(file, 0, 0)
                with suppress(TooLong, RecursionError):
                    self._statement(statement, self._files[file].names)
            self._place = place
        return self._files[file]

    def _import(self, dotted: str) -> Step:
        file = f"{dotted.rpartition('.')[2]}.py"
        return self._load(file) if file in self._trees else Library("library")

    def _block(self, statements: list[ast.stmt], names: Names) -> None:
        for statement in statements:
            self._spend()
            self._statement(statement, names)
            if isinstance(statement, _LEAVING | ast.Raise):
                break

    def _statement(self, node: ast.stmt, names: Names) -> None:
        is_compound = hasattr(node, "body") or isinstance(node, ast.Match)
        last = node.lineno if is_compound else node.end_lineno or node.lineno
        self._place = Place(self._place.file, node.lineno, last)
        match node:
            case ast.Assign(targets, value):
                result = self._value(value, names)
                for target in targets:
                    self._assign(target, result, names)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._value(value, names), names)
            case ast.AugAssign(target, operator, value):
                old = self._value(target, names)
                new = self._step(type(operator).__name__, old, self._value(value, names))
                if isinstance(target, ast.Name) and old.operation.startswith("argument"):
                    self._change(old, new)
                self._assign(target, new, names)
            case ast.Return(ast.expr() as value):
                self._returns.append(self._value(value, names))
            case ast.Expr(value):
                result = self._value(value, names)
                if result.operation.startswith("task") and result.inputs:  # called for its effect
                    self._change(result.inputs[0], result)
            case ast.If():
                self._branch(node, names)
            case ast.For(target, items, body):
                self._assign(target, self._step("each", self._value(items, names)), names)
                self._block(body, names)
            case ast.While(test, body):
                if _truth(condition := self._value(test, names)) is not False:
                    self._conditions.append(condition)
                    self._block(body, names)
            case ast.Match(subject, cases):
                self._conditions.append(self._value(subject, names))
                for case in cases:
                    self._block(case.body, names)
            case ast.With(body=body):
                self._block(body, names)
            case ast.Try(body, _, orelse, finalbody):
                self._block([*body, *orelse, *finalbody], names)
            case ast.FunctionDef(name):
                names[name] = Function(node, names, self._place.file)
            case ast.ClassDef(name, body=body):
                names[name] = members = Namespace()
                members.names = names.new_child()
                self._block(body, members.names)
            case ast.Import(aliases):
                for alias in aliases:
                    names[alias.asname or alias.name.partition(".")[0]] = self._import(alias.name)
            case ast.ImportFrom(module, aliases):
                self._import_from(self._import(module or ""), aliases, names)

    def _import_from(self, source: Step, aliases: list[ast.alias], names: Names) -> None:
        for alias in aliases:
            if isinstance(source, Namespace) and alias.name == "*":
                self._spend(len(source.names) // 8)
                names.update(source.names)
            elif isinstance(source, Namespace) or f"{alias.name}.py" not in self._trees:
                names[alias.asname or alias.name] = self._attribute(source, alias.name)
            else:
                names[alias.asname or alias.name] = self._import(alias.name)

    def _branch(self, node: ast.If, names: Names) -> None:
        condition, place = self._value(node.test, names), self._place
        truth = _truth(condition)
        if isinstance(node.body[-1], ast.Raise):  # a check of the arguments
            truth = False
        elif node.orelse and isinstance(node.orelse[-1], ast.Raise):
            truth = True
        if truth is not None:
            return self._block(node.body if truth else node.orelse, names)
        changes, yes, no = self._changes, names.new_child(), names.new_child()
        self._block(node.body, yes)
        self._block(node.orelse, no)
        self._place = place
        if changes != self._changes or isinstance(node.body[-1], _LEAVING):
            self._conditions.append(condition)
        for name in {**yes.maps[0], **no.maps[0]}:
            values = [side[name] for side in (yes, no) if name in side]
            names[name] = self._step("if", condition, *values) if values[1:] else values[0]

    def _assign(self, target: ast.expr, value: Step, names: Names) -> None:
        match target:
            case ast.Name(name):
                names[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                self._spend(len(parts))
                for n, part in enumerate(parts):
                    self._assign(part, self._step("index", value, constant(n)), names)
            case ast.Starred(inner):
                self._assign(inner, value, names)
            case ast.Subscript(container, index):
                old = self._value(container, names)
                self._change(old, self._step("store", old, self._value(index, names), value))

    def _change(self, old: Step, new: Step) -> None:
        if old.latest is not new.latest and type(old) is Step:
            old.latest.changed_to = new
            self._changes += 1

    def _value(self, node: ast.AST | None, names: Names) -> Step:
        self._spend()
        match node:
            case ast.Name(name):
                return names[name].latest if name in names else Library(name)
            case ast.Constant(value):
                return constant(value)
            case None:
                return constant(None)
            case ast.Call():
                return self._call(node, names)
            case ast.Attribute(owner, name):
                return self._attribute(self._value(owner, names), name)
            case ast.Subscript(container, index):
                return self._apply("index", names, container, index)
            case ast.BinOp(left, operator, right):
                return self._apply(type(operator).__name__, names, left, right)
            case ast.Tuple(parts) | ast.List(parts):
                return self._apply("tuple", names, *parts)
            case ast.Slice(lower, upper, stride):
                from_start = isinstance(lower, ast.Constant) and lower.value == 0
                return self._apply("slice", names, None if from_start else lower, upper, stride)
            case ast.UnaryOp(unary, operand):
                return self._apply(type(unary).__name__, names, operand)
            case ast.Compare(left, comparisons, others):
                return self._apply(type(comparisons[0]).__name__, names, left, *others)
            case ast.BoolOp(logical, parts):
                return self._apply(type(logical).__name__, names, *parts)
            case ast.IfExp(test, yes, no):
                return self._apply("if", names, test, yes, no)
            case ast.NamedExpr(target, inner):
                self._assign(target, result := self._value(inner, names), names)
                return result
            case ast.Lambda():
                return Function(node, names, self._place.file)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                return self._comprehension([node.elt], node.generators, names.new_child())
            case ast.DictComp(key, item, loops):
                return self._comprehension([key, item], loops, names.new_child())
        children = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
        return self._apply(type(node).__name__, names, *children)

    def _apply(self, operation: str, names: Names, *inputs: ast.AST | None) -> Step:
        return self._step(operation, *[self._value(node, names) for node in inputs])

    def _comprehension(
        self, results: list[ast.expr | None], loops: list[ast.comprehension], names: Names
    ) -> Step:
        match results, loops:  # over a list that is written out, it is that list written out
            case [result], [ast.comprehension(target, ast.Tuple(parts) | ast.List(parts), [])]:
                items = []
                for value in [self._value(part, names) for part in parts]:
                    self._assign(target, value, names)
                    items.append(self._value(result, names))
                return self._step("tuple", *items)
        for loop in loops:
            self._assign(loop.target, self._apply("each", names, loop.iter), names)
        return self._apply("all", names, *results, *(test for loop in loops for test in loop.ifs))

    def _attribute(self, owner: Step, name: str) -> Step:
        if isinstance(owner, Namespace):
            return owner.names.get(name) or Library(name)
        if isinstance(owner, Library):
            return constant(None) if name == "newaxis" else Library(name)
        return self._step(name, owner)

    def _call(self, node: ast.Call, names: Names) -> Step:
        arguments: list[Step] = []
        if not isinstance(node.func, ast.Attribute):
            callee = self._value(node.func, names)
        elif isinstance(owner := self._value(node.func.value, names), Library | Namespace):
            callee = self._attribute(owner, node.func.attr)
        else:  # `x.sum()` is `xp.sum(x)`
            callee, arguments = Library(node.func.attr), [owner]
        for argument in node.args:
            value = self._value(argument, names)
            is_spread = isinstance(argument, ast.Starred) and value.inputs[0].operation == "tuple"
            arguments += value.inputs[0].inputs if is_spread else [value]
        keywords = {k.arg or "": self._value(k.value, names) for k in node.keywords}

        if isinstance(callee, Function):
            task = self._tasks.get(callee) or self._delegates.get(callee, self._task)
            if task == self._task and callee not in self._calling:
                return self._inline(callee, arguments, keywords)
            arguments += [keywords[name] for name in callee.parameters if name in keywords]
            return self._step(f"task {task}", *arguments)
        out = keywords.pop("out", None)
        arguments += [keywords[name] for name in sorted(keywords)]
        if not isinstance(callee, Library):
            return self._step("call", callee, *arguments)
        if callee.operation in ("array_module", "get_array_module"):
            return Library("library")
        result = self._step(callee.operation, *arguments)
        if out or (callee.operation in _IN_PLACE and arguments):
            self._change(out or arguments[0], result)
        return result

    def _inline(self, function: Function, arguments: list[Step], keywords: dict[str, Step]) -> Step:
        node, outside = function.node, (self._place, self._returns)
        names = function.names.new_child()
        for name, default in zip(function.parameters[::-1], node.args.defaults[::-1], strict=False):
            names[name] = self._value(default, function.names)
        names.update(dict(zip(function.parameters, arguments, strict=False)) | keywords)
        if function not in self._visited:
            self._visited.append(function)
        self._calling.append(function)
        self._place, self._returns = Place(function.file, node.lineno, node.lineno), []
        if isinstance(node, ast.Lambda):
            self._returns.append(self._value(node.body, names))
        else:
            self._block(node.body, names)
        returns = self._returns or [constant(None)]
        self._calling.pop()
        self._place, self._returns = outside
        return Step("either", tuple(returns)) if returns[1:] else returns[0]


def _truth(condition: Step) -> bool | None:
    return {"True": True, "1": True, "False": False, "0": False}.get(condition.operation)
