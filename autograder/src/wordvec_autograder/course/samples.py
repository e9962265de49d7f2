"""Sample submissions to try the grader on, made from the reference and named for what they do."""

import ast
from pathlib import Path

from nbgrader import utils

from wordvec.checks.tasks import Assignment, load_assignment
from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.edits import load_edits
from wordvec_autograder.course.release.notebooks import (
    notebook_text,
    read_source,
    released_notebook,
)
from wordvec_autograder.course.release.stubs import stub_source

_MARKER = ".sample-class"
_MISTAKE_COUNT = 6
_MISBEHAVIOURS = {
    "endless-loop": "while True:\n    pass",
    "memory-hog": "hoard = []\nwhile True:\n    hoard.append(bytes(200_000_000))",
    "exits": "import os\nos._exit(0)",
}
_PRINT_AND_WARN = 'import warnings\nprint("got here")\nwarnings.warn("check this later")'


def with_prelude(source: str, function: str, code: str) -> str:
    """`source` with `code` as the first thing that one of its functions does."""
    node = next(n for n in ast.parse(source).body if getattr(n, "name", "") == function)
    assert isinstance(node, ast.FunctionDef)
    lines = source.splitlines(keepends=True)
    lines.insert(node.body[0].end_lineno or 0, "".join(f"    {s}\n" for s in code.splitlines()))
    return "".join(lines)


def function_tasks(checks: Assignment) -> list[str]:
    """The tasks that are functions to write, as opposed to training runs."""
    return [name for name, task in checks.tasks.items() if not task.trains]


def sample_modules(course: Course, assignment: str) -> dict[str, str]:
    """The source of each sample. Those that misbehave do so in the first task alone."""
    reference = course.reference(assignment).read_text()
    functions = function_tasks(load_assignment(assignment))
    partial = noisy = reference
    for name in functions:
        noisy = with_prelude(noisy, name, _PRINT_AND_WARN)
    for name in functions[len(functions) // 2 :]:
        partial = with_prelude(partial, name, "raise NotImplementedError")
    modules = {
        "reference": reference,
        "untouched-stubs": stub_source(course.reference(assignment)),
        "partial-work": partial,
        "syntax-error": reference.replace(f"def {functions[-1]}(", f"def {functions[-1]}((", 1),
        "prints-and-warns": noisy,
    }
    modules |= {
        name: with_prelude(reference, functions[0], code) for name, code in _MISBEHAVIOURS.items()
    }
    mistakes = load_edits(course.solutions, "mistakes", assignment)
    spread = mistakes[:: max(1, len(mistakes) // _MISTAKE_COUNT)][:_MISTAKE_COUNT]
    return modules | {f"mistake-{edit.name}": edit.apply(reference) for edit in spread}


def write_samples(course: Course, assignment: str, folder: Path) -> list[str]:
    """A sub-folder for each sample, with its module and notebook. Returns their names."""
    modules = sample_modules(course, assignment)
    if any(folder.glob("*")) and not (folder / _MARKER).exists():
        raise WordvecError(f"{folder} is not empty. Name a new folder for the sample class.")
    atomic_write(folder / _MARKER, b"")
    notebook = released_notebook(
        read_source(course.source_notebook(assignment), load_assignment(assignment))
    )
    blank = notebook_text(notebook)
    for cell in filter(utils.is_solution, notebook.cells):
        cell.source = "A sample answer, here to be marked with `wordvec-grade review`."
    answered = notebook_text(notebook)
    for name, source in modules.items():
        text = blank if name == "untouched-stubs" else answered
        atomic_write(folder / name / module_file(assignment), source.encode())
        atomic_write(folder / name / f"{assignment}.ipynb", text.encode())
    return list(modules)
