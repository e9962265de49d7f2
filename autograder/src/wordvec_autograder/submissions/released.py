"""What was handed out, by which a student's files are known whatever they are called."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wordvec.checks.tasks import load_assignment
from wordvec.workspace import MODULES, notebook_file
from wordvec_autograder.course import Course
from wordvec_autograder.submissions.cells import Cell, read_cells

# Dask workers and the student-side plugins import this package, and need no nbgrader for it.
lazy from wordvec_autograder.course.release.checkout import student_files

_CALL = re.compile(r"""\b(?:check|module|ready)\(["'](a\d)["']""")
_IN_NAME = re.compile(r"(?<![a-z0-9])(?:a|assignment[ _-]?)(\d)(?![a-z0-9])", re.I)


@dataclass(frozen=True)
class Release:
    assignment: str
    tasks: tuple[str, ...]
    """The names of the functions to write."""
    cells: list[Cell]

    def after(self, earlier: Sequence[Cell]) -> Release:
        """With the cells of earlier versions, so that one since dropped is not the student's own.

        A question has only today's wording, so that any other is noticed.
        """
        questions = {a.id: a for a, b in pairwise(self.cells) if b.answer_id}
        return replace(self, cells=[*(questions.get(c.id, c) for c in earlier), *self.cells])


@functools.cache
def release_of(assignment: str) -> Release:
    tasks = load_assignment(assignment).tasks.values()
    notebook = student_files(Course.find(), assignment)[notebook_file(assignment)]
    names = tuple(task.name for task in tasks if not task.trains)
    return Release(assignment, names, read_cells(notebook.encode())[0])


def defined_functions(source: bytes) -> set[str]:
    """The names of the top-level functions, even where the file does not compile."""
    lines = b"\n" + source.removeprefix(b"\xef\xbb\xbf")
    return {name.decode() for name in re.findall(rb"[\r\n]def +(\w+)", lines)}


def assignments_named(name: str) -> set[str]:
    """The assignments that the name of a file or a folder mentions."""
    return {f"a{number}" for number in _IN_NAME.findall(name)} & MODULES.keys()


def assignment_of_module(functions: set[str]) -> str:
    """The assignment most of whose functions these are, or ""."""
    shares = {name: len(functions & own) / len(own) for name, own in _functions().items()}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.5 else ""


def assignments_of_notebook(cells: list[Cell]) -> set[str]:
    """The assignments that the most cells point to. More than one is a tie."""
    owners = _cell_owners()
    votes: Counter[str] = Counter()
    for cell in cells:
        votes.update({owners[mark] for mark in _marks(cell) if mark in owners})
        if cell.kind == "code" and (call := _CALL.search(cell.text[:500])) and call[1] in MODULES:
            votes[call[1]] += 1
    return {name for name in votes if votes[name] == max(votes.values())}


def _marks(cell: Cell) -> set[str]:
    return {cell.id, cell.grade_id, cell.text} - {""}


@functools.cache
def _functions() -> dict[str, set[str]]:
    course = Course.find()
    return {
        name: defined_functions(course.reference(name).read_bytes())
        for name in course.assignments()
    }


@functools.cache
def _cell_owners() -> dict[str, str]:
    """The assignment of each id and text that only one of the notebooks has."""
    course = Course.find()
    owners: dict[str, set[str]] = {}
    for name in course.assignments():
        for cell in read_cells(course.source_notebook(name).read_bytes())[0]:
            for mark in _marks(cell):
                owners.setdefault(mark, set()).add(name)
    return {mark: names.pop() for mark, names in owners.items() if len(names) == 1}
