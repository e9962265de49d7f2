"""One step of a computation, in the same form however it was spelled."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

_SYNONYMS = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mult",
    "divide": "Div",
    "true_divide": "Div",
    "matmul": "MatMult",
    "dot": "MatMult",
    "power": "Pow",
    "pow": "Pow",
    "negative": "USub",
    "equal": "Eq",
    "not_equal": "NotEq",
    "less": "Lt",
    "less_equal": "LtE",
    "greater": "Gt",
    "greater_equal": "GtE",
    "logical_and": "BitAnd",
    "logical_or": "BitOr",
    "logical_not": "Invert",
    "transpose": "T",
    "absolute": "abs",
    "amax": "max",
    "amin": "min",
    "flatten": "ravel",
    "concat": "concatenate",
}
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_ANY_ORDER = {"Add", "Mult", "Eq", "NotEq", "BitAnd", "BitOr", "And", "Or"}
_ANY_ORDER |= {"maximum", "minimum", "logaddexp"}
_CHANGES_NOTHING = {"float", "int", "copy", "asarray", "UAdd"}
_NAMED = re.compile(r"[-+]?inf|nan|bool|(float|u?int)\d*")
_ALONG_AN_AXIS = {"sum", "mean", "max", "min", "norm", "argmax", "argsort", "cumsum", "prod"}
_NEUTRAL = {"Add": "0", "Sub": "0", "Mult": "1", "Div": "1", "Pow": "1"}


class Place(NamedTuple):
    """Lines `first` to `last` of a file. The module itself is the file ""."""

    file: str
    first: int
    last: int


class Step:
    """An operation on the results of other steps. With no inputs, it is a constant or a name."""

    __slots__ = ("changed_to", "hash", "inputs", "operation", "place")

    def __init__(
        self, operation: str, inputs: tuple[Step, ...] = (), place: Place | None = None
    ) -> None:
        self.operation, self.inputs, self.place = operation, inputs, place
        self.changed_to: Step | None = None
        below = [step.hash for step in inputs]
        if operation in _ANY_ORDER:
            below.sort()
        # Unlike that of text, the hash of a tuple of integers is the same in every process.
        self.hash: int = hash((zlib.crc32(operation.encode(errors="replace")), *below))

    @property
    def latest(self) -> Step:
        """What the same array or list holds after the changes made to it in place."""
        step = self
        while step.changed_to:
            step = step.changed_to
        return step


_ALL = Step("slice", (Step("None"),) * 3).hash
"""Of `:`, which changes nothing at the end of an index."""


def constant(value: object) -> Step:
    if isinstance(value, str) and _NAMED.fullmatch(value):  # "float32" is `xp.float32`
        name = Step(value.lstrip("+-"))
        return make_step("USub", [name], None) if value[0] == "-" else name
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_huge = isinstance(value, int) and value.bit_length() > 64  # `repr` refuses the longest
    return Step("huge" if is_huge else repr(value)[:100])


def make_step(operation: str, inputs: list[Step], place: Place | None) -> Step:
    operation = _SYNONYMS.get(operation, operation)
    if operation in _MIRRORED:
        operation, inputs = _MIRRORED[operation], inputs[::-1]
    names = [step.operation for step in inputs]
    match operation, names:
        case _, [_] if operation in _CHANGES_NOTHING:
            return inputs[0]
        case _, [_, last] if last == _NEUTRAL.get(operation):
            return inputs[0]
        case "Add" | "Mult", [first, _] if first == _NEUTRAL[operation]:
            return inputs[1]
        case "USub", [number] if number[0].isdigit() or number == "inf":
            return Step(f"-{number}")
        case "index", ["shape", "0"] if inputs[0].inputs:
            return Step("len", inputs[0].inputs, place)
        case "index", ["tuple", index] if index.isdigit() and int(index) < len(inputs[0].inputs):
            return inputs[0].inputs[int(index)].latest
        case _, [_, "-1", *_] if operation in _ALONG_AN_AXIS:  # the last of two
            inputs = [inputs[0], Step("1"), *inputs[2:]]
        case "index", [_, "tuple"] if inputs[1].inputs[1:] and inputs[1].inputs[-1].hash == _ALL:
            *kept, _ = inputs[1].inputs
            shorter = make_step("tuple", kept, inputs[1].place) if kept[1:] else kept[0]
            return make_step("index", [inputs[0], shorter], place)
        case "reshape", [_, "tuple"]:
            inputs = [inputs[0], *inputs[1].inputs]
        case "range" | "arange", ["0", _]:
            inputs = inputs[1:]
        case "if", ["Not", _, _] if inputs[0].inputs:
            inputs = [inputs[0].inputs[0], inputs[2], inputs[1]]
        case "slice" | "tuple", _ if not any(step.inputs for step in inputs):
            # `[:, None]` is one small choice, so it must not count as several steps.
            return Step(operation, tuple(inputs))
    return Step(operation, tuple(inputs), place)


def steps_behind(results: list[Step]) -> Iterator[tuple[Step, Place]]:
    """Each step that these depend on. So dead code is left out."""
    pending, seen = list(results), set[Step]()
    while pending:
        if (step := pending.pop()) not in seen:
            seen.add(step)
            pending += step.inputs
            if step.place:
                yield step, step.place
