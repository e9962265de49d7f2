"""From one student's files to their `Work`."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import mode

from wordvec.workspace import module_file
from wordvec_autograder.submissions.cells import Cell
from wordvec_autograder.submissions.documents import (
    closing_comments,
    read_documents,
    written_as_code,
)
from wordvec_autograder.submissions.faults import UPLOAD_ERRNOS, Unusable
from wordvec_autograder.submissions.file_choice import Order
from wordvec_autograder.submissions.modules import (
    Helpers,
    Modules,
    choose_module,
    distinct_versions,
    sort_modules,
)
from wordvec_autograder.submissions.notebooks import Notebook, read_written, sort_notebooks
from wordvec_autograder.submissions.pictures import Pictures
from wordvec_autograder.submissions.progress import tasks_in_cells
from wordvec_autograder.submissions.released import Release, release_of
from wordvec_autograder.submissions.remarks import Remarks, listed
from wordvec_autograder.submissions.times import parse_time
from wordvec_autograder.submissions.unpacking import unpack
from wordvec_autograder.submissions.uploads import File, disk_files
from wordvec_autograder.submissions.work import Problem, Work

MAX_REMARKS = 50
_FIRST_REAL_YEAR = 2002
"""Archivers that keep no dates write 1970, 1980, 1985, 2000 or 2001."""


def read_folder(folder: Path, assignment: str) -> Work:
    """One student's work from their folder. It has no timestamp: the folder may be all theirs."""
    return read_work(disk_files(folder), assignment, {})


def read_work(
    files: Iterable[File], assignment: str, order: Order, earlier: Sequence[Cell] = ()
) -> Work:
    """What is in one student's files. A fault of the machine raises WordvecError or OSError.

    `earlier` has the cells of the notebook as it was before the instructor changed it.
    """
    release, remarks = release_of(assignment).after(earlier), Remarks()
    try:
        with ExitStack() as stack:
            work = _read(unpack(files, stack, remarks), release, order, remarks)
    except Unusable as error:
        work = Work(problem=error.problem, reason=error.reason)
    except OSError as error:
        if error.errno not in UPLOAD_ERRNOS:
            raise
        work = Work(problem="refused", reason=f"A file could not be read: {error.strerror}.")
    notes, unread = list(dict.fromkeys(remarks.notes)), list(dict.fromkeys(remarks.unread))
    if more := notes[MAX_REMARKS:]:
        notes[MAX_REMARKS:] = [f"There are {len(more):,} more notes like these."]
    return replace(work, notes=tuple(notes), unread=tuple(unread[:MAX_REMARKS]))


def _read(files: list[File], release: Release, order: Order, remarks: Remarks) -> Work:
    if not files and not remarks.unread:
        raise Unusable("missing", "Nothing was submitted.")
    assignment = release.assignment
    stamps = _timestamps(files, remarks.notes)
    order = {**stamps, **order}  # only now is `order` complete: `files` may have been filling it

    refusal = ""
    try:
        modules = sort_modules(files, release, remarks)
    except Unusable as error:  # the written answers can still be marked
        modules, refusal = Modules(), error.reason
    module = choose_module(modules.versions, assignment, order, remarks)
    versions = distinct_versions(modules.versions, module)
    graded = [module] if module else list(versions.values())
    helpers = Helpers(files, order, remarks)
    missing = [n for f in graded for n in helpers.gather(f, modules.versions[f], assignment)]

    if not versions:
        helpers.gather_any()

    notebooks = sort_notebooks(files, module, release, remarks)
    pictures = Pictures(files, remarks)
    written = read_written(notebooks, module, release, order, pictures)
    main = [*graded, *(notebook.file for notebook in written.notebooks)]
    others = modules.other_assignments + notebooks.other_assignments
    documents = read_documents(files, next(iter(main), None), assignment, set(others), pictures)

    documents |= written_as_code(files, [*modules.versions, *helpers.used], remarks)
    comments = closing_comments(modules.versions[module].source) if module else ""

    worked = {task for file in graded for task in modules.versions[file].worked}
    in_notebook = _tasks_in(written.notebooks, release, worked)
    holds_this_one = refusal or versions or notebooks.own or in_notebook
    other = mode(others) if others and not holds_this_one else ""
    name = module_file(assignment)
    problem: Problem | None = "no-module"
    if refusal:
        problem, reason = "refused", refusal
    elif in_notebook and not worked:
        reason = (
            f"The code is written in the notebook, and only {name} is graded. Copy the "
            f"functions into {name}, run `wordvec pack {assignment}`, and send the new zip."
        )
    elif other:
        reason = f"These files are for {other}, not {assignment}. Send {assignment}.zip."
    elif not versions:
        reason = _no_module(name, files, remarks)
    elif not module:
        problem = "ambiguous"
        reason = f"Several files could be the module, and they differ: {listed([*versions])}."
    elif missing and worked:
        reason = (
            f"{module.shown} imports {listed(missing)}, which did not come with it. Put that "
            f"beside {name}, run `wordvec pack {assignment}`, and send the new zip."
        )
    else:
        problem, reason = None, ""
    if in_notebook and worked:
        remarks.notes.append(
            f"Written in the notebook but not in {name}, and so not graded: "
            f"{', '.join(in_notebook)}."
        )

    times = [
        t for top, t in stamps.items() if any(f.path[: len(top)] == top for f in main or documents)
    ]
    return Work(
        modules={path: modules.versions[file].source for path, file in versions.items()},
        chosen="" if problem else next(iter(versions)),
        helpers=dict(sorted(helpers.sources.items())),
        lacks=tuple(missing) if module and worked and not refusal else (),
        untouched=not problem and not worked,
        problem=problem,
        reason=reason,
        answers=written.answers,
        loose_text="\n\n".join(filter(None, [written.loose_text, comments])),
        documents={file.shown: data for file, data in documents.items()},
        other_assignment=other,
        timestamp=max(times, default=None),
        saved=_latest_date([*main, *helpers.used, *pictures.used, *documents]),
    )


def _tasks_in(notebooks: list[Notebook], release: Release, worked: set[str]) -> list[str]:
    """The tasks that are written in the notebooks, apart from those in `worked`."""
    if not (tasks := [task for task in release.tasks if task not in worked]):
        return []
    found = tasks_in_cells((text for n in notebooks for text in n.writing.code), tasks)
    return [task for task in tasks if task in found]


def _no_module(name: str, files: list[File], remarks: Remarks) -> str:
    reason = f"No file is {name} or defines its functions."
    if readable := [file.shown for file in files if file.shown not in remarks.unread[:MAX_REMARKS]]:
        reason += f" The upload holds {listed(readable)}."
    if remarks.unread:
        reason += f" {listed(list(dict.fromkeys(remarks.unread)))} could not be read."
    return reason


def _latest_date(files: list[File]) -> str:
    dates = []
    for file in files:
        with suppress(ValueError):  # no date, or one such as day 0
            year, month, day, hour, minute, second = file.saved
            if year >= _FIRST_REAL_YEAR:
                dates.append(datetime(year, month, day, hour, minute, second).isoformat())
    return max(dates, default="")


def _timestamps(files: list[File], notes: list[str]) -> dict[tuple[str, ...], datetime]:
    """The times that `nbgrader collect` or the instructor left, by folder. None from an archive."""
    stamps = {}
    for file in files:
        if file.name.lower() == "timestamp.txt" and file.trusted and len(file.path) <= 3:
            try:
                time = parse_time(file.head[:100].decode("utf-8-sig").strip())
                stamps[file.path[:-1]] = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
            except ValueError, OverflowError:
                notes.append(f"{file.shown} holds no clear date and time, and was ignored.")
    return stamps
