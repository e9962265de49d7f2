"""Parts that most array tasks share: keep float32, run on CuPy, and do not loop over the batch."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from wordvec.checks.calls import map_leaves
from wordvec.checks.expect import WRONG_DTYPE, close, expect
from wordvec.checks.student import Student
from wordvec.checks.tasks import Cases, CheckFailed, Hint, NotWritten, Task

FLOAT64 = Hint(
    "silent-float64",
    "`zeros`, `ones` and `eye` make float64 unless given `dtype=`, and float32 mixed with an "
    "int64 or float64 array becomes float64. Use the input's dtype, or `.astype` it.",
)
NOT_PORTABLE = Hint(
    "not-portable",
    "CuPy would refuse this line. Take `xp = array_module(...)` from an input, and use `xp.` "
    "where you wrote `np.`.",
)
PYTHON_LOOP = Hint(
    "python-loop", "This task forbids a loop over the batch: use whole-array operations."
)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _is_float_array(leaf: Any) -> bool:
    return isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f" and leaf.ndim > 0


def add_portability_part(
    task: Task,
    cases: Cases,
    weight: float = 1,
    after_any: tuple[str, ...] = (),
    signed: bool = True,
    floats: bool = False,
) -> None:
    """Add the part "float32 and CuPy", tried once the first part (or one of `after_any`) passes.

    With float arguments cast to float32, every float array returned must be float32, and the
    stand-in for CuPy must give the same result as NumPy: up to signs, unless `signed`.
    With `floats`, whole-number results such as counts must be float32 too.
    """
    earned = after_any or (task.parts[0].id,)

    @task.part("float32 and CuPy", weight=weight, after_any=earned, blocks_training=False)
    def float32_and_cupy(student: Student, rng: np.random.Generator) -> None:
        for case in cases(rng):
            args = map_leaves(lambda x: x.astype(np.float32) if _is_float_array(x) else x, case)
            on_host = list(_leaves(student.call(task.name, *args, device="cpu")))
            arrays = (x for x in on_host if isinstance(x, np.ndarray))
            for array in arrays if floats else filter(_is_float_array, arrays):
                message = f"Expected a float32 result, got {array.dtype}."
                expect(array.dtype.kind == "f", message, WRONG_DTYPE)
                expect(array.dtype == np.float32, message, FLOAT64)
            on_device = list(_leaves(_call_on_device(student, task.name, args)))
            for array in filter(_is_float_array, on_device):
                message = f"Expected a float32 result from device arrays, got {array.dtype}."
                expect(array.dtype == np.float32, message, FLOAT64)
            if not signed:
                on_host, on_device = map_leaves(_unsigned, (on_host, on_device))
            same = len(on_host) == len(on_device) and all(map(_agree, on_host, on_device))
            expect(same, "The result on device arrays differs from that on NumPy.", NOT_PORTABLE)


def _unsigned(leaf: Any) -> Any:
    return np.abs(leaf) if _is_float_array(leaf) else leaf


def _agree(first: Any, second: Any) -> bool:
    numbers = (np.ndarray, np.number, int, float)
    if isinstance(first, numbers) and isinstance(second, numbers):
        return close(first, second, rtol=1e-3, atol=1e-4)
    return type(first) is type(second) and (isinstance(first, dict) or bool(first == second))


def _call_on_device(student: Student, name: str, args: tuple[Any, ...]) -> Any:
    if student.device != "cpu":
        return student.call(name, *args)
    try:
        return student.call(name, *args, device="standin")
    except NotWritten:
        raise
    except CheckFailed as failure:
        message = f"On the CPU, with stand-ins for CuPy's arrays: {failure.message}"
        raise CheckFailed(message, failure.hint or NOT_PORTABLE, failure.line) from failure


def add_no_loop_part(
    task: Task,
    batch: Callable[[np.random.Generator, int], tuple[Any, ...]],
    weight: float = 1,
    after_any: tuple[str, ...] = (),
) -> None:
    """Add the part "no loop over the batch". `batch(rng, n)` draws arguments for n examples.

    It counts the lines that run, not seconds, so a busy machine changes nothing. It is tried
    when `add_portability_part`'s part is.
    """
    earned = after_any or (task.parts[0].id,)

    @task.part("no loop over the batch", weight=weight, after_any=earned)
    def no_loop_over_the_batch(student: Student, rng: np.random.Generator) -> None:
        few, many = (student.lines_run(task.name, *batch(rng, n)) for n in (4, 68))
        message = f"A batch of 4 ran {few} of your lines, and a batch of 68 ran {many}."
        expect(many - few < 32, message, PYTHON_LOOP)
