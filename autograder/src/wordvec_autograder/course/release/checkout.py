"""Regenerate a checkout's stubs and notebooks, without overwriting anyone's work.

`solutions/released/aN.json` holds a digest of each file as it was last generated. A file that
matches neither that digest nor its new content has been worked in.
"""

import hashlib
import json
from pathlib import Path

from wordvec.checks.tasks import load_assignment
from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec.workspace import EXERCISES, module_file, notebook_file
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.notebooks import (
    notebook_text,
    read_source,
    released_notebook,
)
from wordvec_autograder.course.release.stubs import stub_source


def find_checkout() -> Path:
    """The nearest folder, from here upwards, that holds `solutions/exercises`."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "solutions" / "exercises").is_dir():
            return folder
    raise WordvecError(
        f"{here} is not inside a checkout of the course: there is no solutions/exercises. Run "
        "`release` there, or use `wordvec-grade student-edition DIR` to write a hand-out."
    )


def student_files(course: Course, assignment: str) -> dict[Path, str]:
    """The text of an assignment's stubs and notebook, by their paths in a workspace."""
    stubs = stub_source(course.reference(assignment))
    source = read_source(course.source_notebook(assignment), load_assignment(assignment))
    return {
        EXERCISES / module_file(assignment): stubs,
        notebook_file(assignment): notebook_text(released_notebook(source)),
    }


def stale_files(checkout: Path, assignments: list[str]) -> dict[Path, str]:
    """What `release` would write: the new text of each file that differs from it."""
    course = Course(checkout / "solutions", checkout / ".secret-seed")
    wanted: dict[Path, str] = {}
    worked_in: list[str] = []
    for name in assignments or course.assignments():
        files = student_files(course, name)
        digest_file = course.solutions / "released" / f"{name}.json"
        before = json.loads(_text(digest_file) or "{}")
        now = {path.as_posix(): _digest(path, text) for path, text in files.items()}
        for path in now:
            text = _text(checkout / path)
            if text and _digest(Path(path), text) not in (before.get(path), now[path]):
                worked_in.append(path)
        source = course.source_notebook(name)
        # Stock nbgrader takes the points from the source notebook.
        wanted[source] = notebook_text(read_source(source, load_assignment(name)))
        wanted |= {checkout / path: text for path, text in files.items()}
        wanted[digest_file] = json.dumps(now, indent=1) + "\n"
    if worked_in:
        raise WordvecError(
            f"Someone has worked in {', '.join(worked_in)} since the last release, so nothing "
            "was written. Move that work elsewhere, and run `release` again. Changes meant for "
            "students belong in solutions/."
        )
    return {path: text for path, text in wanted.items() if text != _text(path)}


def release_into(checkout: Path, assignments: list[str]) -> list[Path]:
    """Regenerate the named assignments, or all. Returns the files that changed."""
    stale = stale_files(checkout, assignments)
    for path, text in stale.items():
        atomic_write(path, text.encode())
    return list(stale)


def _text(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def _digest(path: Path, text: str) -> str:
    if path.suffix == ".ipynb":  # opening or running a notebook rewrites it, but is not work
        try:
            text = json.dumps(["".join(cell["source"]) for cell in json.loads(text)["cells"]])
        except ValueError, LookupError, TypeError:
            return "damaged"
    return hashlib.sha256(text.encode()).hexdigest()[:16]
