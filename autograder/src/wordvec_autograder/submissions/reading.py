"""From one student's files to their module and their written answers."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from wordvec.workspace import MODULES, module_file
from wordvec_autograder.submissions.answers import (
    MAX_ANSWER,
    Cell,
    read_cells,
    worded_otherwise,
    written_answers,
)
from wordvec_autograder.submissions.attempts import Order, choose
from wordvec_autograder.submissions.submission import Submission, Unusable
from wordvec_autograder.submissions.times import parse_time
from wordvec_autograder.submissions.uploads import DAMAGED, MB, File, unpack

MAX_MODULE = 1 * MB
MAX_NOTEBOOK = 50 * MB
NO_ANSWERS = "so there are no written answers."


@dataclass(frozen=True)
class Wanted:
    """What was released, by which a student's files are known whatever they are called."""

    assignment: str
    functions: tuple[str, ...]
    stub: bytes
    cells: list[Cell]

    @property
    def module(self) -> str:
        return module_file(self.assignment)


def read_work(who: Submission, files: Iterable[File], wanted: Wanted, order: Order) -> Submission:
    """`who` with their work filled in, or with the reason why there is none."""
    notes = list(who.notes)
    with ExitStack() as stack:
        try:
            found = unpack(files, stack, notes)
            if not found and len(notes) == len(who.notes):
                raise Unusable("missing", "Nothing was submitted.")
            stamps = _timestamps(found, notes)
            order = {**stamps, **order}  # only now is `order` complete
            try:
                module = _find_module(found, wanted, order, notes)
                who = replace(who, module=module.read())
            except Unusable as error:  # the written answers can still be marked
                module, who = None, replace(who, problem=error.problem, reason=error.reason)
            notebook, answers = _find_answers(found, module, wanted, order, notes)
            used = [file.path for file in (module, notebook) if file]
            times = [t for top, t in stamps.items() if any(p[: len(top)] == top for p in used)]
            who = replace(who, answers=answers, timestamp=max(times, default=None))
        except Unusable as error:
            who = replace(who, module=None, problem=error.problem, reason=error.reason)
        except OSError as error:
            reason = f"A file could not be read: {error.strerror or error}."
            who = replace(who, module=None, problem="refused", reason=reason)
    return replace(who, notes=tuple(dict.fromkeys(notes)))


def _timestamps(files: list[File], notes: list[str]) -> dict[tuple[str, ...], datetime]:
    """The times that `nbgrader collect` or the instructor left, by folder. None from a zip."""
    stamps = {}
    for file in files:
        if file.name.lower() == "timestamp.txt" and file.trusted and len(file.path) <= 3:
            try:
                time = parse_time(file.read()[:100].decode("utf-8-sig").strip())
                stamps[file.path[:-1]] = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
            except DAMAGED:  # which includes all that a bad date raises
                notes.append(f"{file.shown} holds no clear date and time, and was ignored.")
    return stamps


def _content(file: File, limit: int, notes: list[str]) -> bytes | None:
    if file.size > limit:
        notes.append(f"{file.shown} is over {limit // MB} MB, and was not read.")
        return None
    try:
        return file.read()
    except DAMAGED:
        notes.append(f"{file.shown} is damaged or encrypted.")
        return None


def _find_module(files: list[File], wanted: Wanted, order: Order, notes: list[str]) -> File:
    stem = MODULES[wanted.assignment]
    others = [name for name in MODULES.values() if name != stem]
    candidates: dict[File, bytes] = {}
    for file in files:
        name = file.name.lower()
        given_code = re.search(r"/src/wordvec/(?!exercises/)", "/".join(file.path))
        if not name.endswith((".py", ".py.txt")) or given_code:
            continue
        if stem not in name and any(other in name for other in others):
            continue
        if file.size > MAX_MODULE and stem in name:
            raise Unusable("refused", f"{file.shown} is over {MAX_MODULE // MB} MB.")
        if (source := _content(file, MAX_MODULE, notes)) is not None:
            defined = set(re.findall(r"(?m)^def +(\w+)", source.decode(errors="replace")))
            share = len(defined.intersection(wanted.functions)) / len(wanted.functions)
            if name == wanted.module or share > 0.5 or (share and stem in name):
                blank = source.split() in ([], wanted.stub.split())
                candidates[file] = b"" if blank else hashlib.sha256(source).digest()
    if not candidates:
        names = ", ".join(file.shown for file in files[:5]) + (" and more" if files[5:] else "")
        reason = f"No file is {wanted.module} or defines its functions."
        raise Unusable("no-module", f"{reason} The upload holds {names or 'nothing readable'}.")

    worked = {file: digest for file, digest in candidates.items() if digest} or candidates
    chosen = choose(list(worked), wanted.module, order)
    if len(set(worked.values())) == 1:  # the same text throughout, so any of them will do
        chosen = chosen or next(iter(worked))
    elif chosen:
        notes.append(f"Of {len(worked)} versions of the module, {chosen.shown} was graded.")
    else:
        names = ", ".join(file.shown for file in list(worked)[:5])
        raise Unusable("ambiguous", f"Several files could be the module, and they differ: {names}.")
    if chosen.name != wanted.module:
        notes.append(f"{chosen.shown} was taken for {wanted.module}.")
    return chosen


def _find_answers(
    files: list[File], module: File | None, wanted: Wanted, order: Order, notes: list[str]
) -> tuple[File | None, dict[str, str]]:
    usual = f"{wanted.assignment}.ipynb"
    answers: dict[File, dict[str, str]] = {}
    damaged, reworded = set(), {}
    for file in files:
        data = _content(file, MAX_NOTEBOOK, notes) if ".ipynb" in file.name.lower() else None
        if data is not None:
            cells, whole = read_cells(data)
            own = re.search(rb"check\(\\[\"']%b\\[\"']" % wanted.assignment.encode(), data)
            found = written_answers(cells, wanted.cells)
            if own or found or file.name.lower().startswith(wanted.assignment):
                answers[file], reworded[file] = found, worded_otherwise(cells, wanted.cells)
                damaged |= set() if whole else {file}
    if not answers:
        notes.append(f"There is no {usual}, {NO_ANSWERS}")
        return None, {}

    def standing(file: File) -> tuple[bool, bool, int]:
        home = module.path if module else ()
        shared = sum(file.path[:end] == home[:end] for end in range(len(home)))
        return bool(answers[file]), file not in damaged, shared

    top = max(map(standing, answers))
    best = [file for file in answers if standing(file) == top]
    chosen = choose(best, usual, order)
    if chosen is None:
        chosen = best[0]
        if any(answers[file] != answers[chosen] for file in best):
            notes.append("Several notebooks could be the one, so the marker sees them all.")
            answers[chosen] = _side_by_side({file: answers[file] for file in best[:5]})
    elif any(found and found != answers[chosen] for found in answers.values()):
        notes.append(f"The written answers are those of {chosen.shown}.")
    for file in sorted(damaged, key=lambda file: file.path):
        saved = f": {len(answers[file])} written answers were recovered" if file is chosen else ""
        notes.append(f"{file.shown} is damaged{saved}.")
    notes += [
        f"Written question {number} is worded differently in the submitted notebook."
        for number in reworded[chosen]
    ]
    if any(len(text) > MAX_ANSWER for text in answers[chosen].values()):
        notes.append(f"An answer was cut to its first {MAX_ANSWER:,} characters.")
    return chosen, {name: text[:MAX_ANSWER] for name, text in answers[chosen].items()}


def _side_by_side(versions: dict[File, dict[str, str]]) -> dict[str, str]:
    joined: dict[str, list[str]] = {}
    for file, answers in versions.items():
        for name, text in answers.items():
            joined.setdefault(name, []).append(f"From {file.shown}:\n\n{text}")
    return {name: "\n\n".join(texts) for name, texts in joined.items()}
