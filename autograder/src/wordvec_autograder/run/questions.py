"""A run keeps the written questions with which it began: its answers and marks belong to those."""

import copy
from itertools import pairwise

import nbformat
from nbformat import NotebookNode

from wordvec_autograder.run_folder import RunFolder
from wordvec_autograder.submissions.answers import answer_id, wording


def as_first_set(source: NotebookNode, folder: RunFolder) -> tuple[NotebookNode, list[str]]:
    """`source` with the run's own version of each reworded question, and a notice if any is."""
    stored = folder.notebook("source")
    if not stored.exists():
        return source, []
    first = {answer_id(b): (a, b) for a, b in pairwise(nbformat.read(stored, as_version=4).cells)}
    notebook, kept = copy.deepcopy(source), []
    for position, (question, answer) in enumerate(pairwise(source.cells)):
        name = answer_id(answer)
        if name and name in first and wording(first[name][0]) != wording(question):
            notebook.cells[position : position + 2] = first[name]
            kept.append(name)
    notice = (
        f"Reworded since this run began: {', '.join(kept)}. The run keeps the question, rubric and "
        f"points that it had. To use the new ones, delete {stored} and run again."
    )
    return notebook, [notice] if kept else []
