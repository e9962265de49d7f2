"""The modules in another term's run folder.

It is only read: opening it as a run folder would lock it, and might migrate or repair it.
"""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from wordvec.errors import WordvecError
from wordvec.workspace import module_file
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import AnyFact, Facts, Setup
from wordvec_autograder.gradebook.identity import Class
from wordvec_autograder.gradebook.record import COPY, FILE, FORMAT, Record, too_new
from wordvec_autograder.gradebook.resubmissions import counted_work
from wordvec_autograder.gradebook.run_folder import blobs_in
from wordvec_autograder.reports.similarity.modules import Module, identities, stored_modules
from wordvec_autograder.submissions.person import Person


def earlier_modules(folder: Path, assignment: str) -> list[Module]:
    """Raises WordvecError if it is not a run of this assignment that can be read."""
    try:
        if Record.exists(folder):
            return _from_record(folder, assignment)
        if (folder / "run.json").exists():
            return _from_format_1(folder, assignment)
        problem = "is not the --out of a grading run" if folder.exists() else "is not there"
    except OSError as error:
        problem = f"cannot be read ({error.strerror})"
    raise WordvecError(f"The earlier run {folder} {problem}.")


def _expect_assignment(folder: Path, found: str, assignment: str) -> None:
    if found != assignment:
        raise WordvecError(f"The earlier run {folder} is of {found}, and not of {assignment}.")


def _from_record(folder: Path, assignment: str) -> list[Module]:
    if not (facts := read_facts(folder)):
        raise WordvecError(f"The earlier run {folder} has a damaged or unreadable record.")
    _expect_assignment(folder, facts.setup.assignment, assignment)
    works = [(s, counted_work(s.id, s.attempts, [])) for s in Class(facts).students]
    return stored_modules(works, blobs_in(folder), str(folder))


def read_facts(folder: Path) -> Facts | None:
    """From the record or else its second copy. None if neither is whole."""
    return _facts_in(folder / FILE) or _facts_in(folder / COPY)


def _facts_in(file: Path) -> Facts | None:
    address, decoder = f"{file.resolve().as_uri()}?mode=ro", msgspec.json.Decoder(AnyFact)
    with (
        suppress(sqlite3.Error, msgspec.DecodeError),
        closing(sqlite3.connect(address, uri=True)) as db,
    ):
        if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise too_new(file)
        rows = db.execute("SELECT body, digest FROM facts").fetchall()
        if all(isinstance(body, str) and digest(body) == stored for body, stored in rows):
            facts = Facts(decoder.decode(body) for body, _ in rows)
            return facts if facts.of(Setup) else None
    return None


def _from_format_1(folder: Path, assignment: str) -> list[Module]:
    try:
        about = json.loads((folder / "run.json").read_bytes())
        found, is_first_format = about["assignment"], about["format"] == 1
    except ValueError, LookupError, TypeError:
        is_first_format = False
    if not is_first_format:
        raise WordvecError(f"The earlier run {folder} has a damaged or unreadable record.")
    _expect_assignment(folder, found, assignment)
    modules = []
    for file in sorted(folder.glob(f"autograded/*/{assignment}/{module_file(assignment)}")):
        person = Person(student := file.parents[1].name)
        with suppress(OSError, ValueError, LookupError, TypeError):
            about = json.loads((folder / "records" / f"{student}.json").read_bytes())["submission"]
            person = Person(student, about["name"], about["lms_ids"], (*about.get("aliases", ()),))
        files = {"": file.read_bytes()}
        module = Module([person], digest(files[""]), files.copy, str(folder), identities(person))
        modules.append(module)
    return modules
