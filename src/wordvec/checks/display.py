"""Format a task's result as text for a terminal, a notebook or pytest."""

import textwrap
from collections.abc import Iterator, Sequence

from wordvec.checks.runner import PartResult, TaskResult
from wordvec.checks.student import DOES_NOT_LOAD

_WIDTH = 100
_MARKS = {
    "passed": ("pass", 32),
    "failed": ("FAIL", 31),
    "todo": ("todo", 33),
    "waiting": ("wait", 36),
}


def _field(label: str, text: str) -> str:
    start = f"        {label:<6}"
    return textwrap.fill(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))


def _failure(part: PartResult) -> Iterator[str]:
    yield f"      {part.name}"
    hint = part.hint.text if part.hint else ""
    fields = {"Call": part.call, "Found": part.message, "At": part.line, "Hint": hint}
    yield from (_field(label, text) for label, text in fields.items() if text)


def distinct_failures(result: TaskResult) -> list[PartResult]:
    """Return one failed part for each cause, since one mistake often fails several parts."""
    causes: dict[object, PartResult] = {}
    for part in result.parts:
        if part.status == "failed":
            causes.setdefault(part.hint or part.line or part.message, part)
    return list(causes.values())


def describe_task(result: TaskResult, colour: bool = False) -> str:
    """Format a result: one line, and for a failure also its input, hint and book section."""
    mark, code = _MARKS[result.status]
    mark = f"\x1b[1;{code}m{mark}\x1b[0m" if colour else mark
    head = f"{mark}  {result.name:<30} {result.points:>5g}/{result.max_points:<3g}"
    if result.status == "passed":
        return head.rstrip()
    if result.status != "failed":
        part = next(part for part in result.parts if part.status == result.status)
        own_stub = part.stub == result.name
        return f"{head}  {f'Read {result.section}.' if own_stub else part.message}"

    lines = [head.rstrip()]
    if result.root_causes and result.parts[0].hint != DOES_NOT_LOAD:
        lines.append(f"      Put {', '.join(result.root_causes)} right first: this builds on it.")
    for part in distinct_failures(result):
        lines += _failure(part)
    return "\n".join([*lines, _field("Read", result.section)])


def summarise(results: Sequence[TaskResult]) -> str:
    """Format the total score and the name of the next task to work on."""
    earned, most = (sum(r.points for r in results), sum(r.max_points for r in results))
    total = f"{earned:g} of {most:g} automatic points."
    left = [result.name for result in results if result.status != "passed"]
    return f"{total} Next: {left[0]}." if left else f"{total} All pass."
