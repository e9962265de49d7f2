"""Find a student's module among their files, and the other files of theirs that it imports."""

import re
from dataclasses import dataclass, field

from wordvec.sources import Import, compilable, find_helpers, imports_of, parse
from wordvec.workspace import MODULES, module_file
from wordvec_autograder.submissions.faults import Unusable
from wordvec_autograder.submissions.file_choice import (
    Order,
    choose,
    shared_folders,
    without_counter,
)
from wordvec_autograder.submissions.progress import worked_tasks
from wordvec_autograder.submissions.released import (
    Release,
    assignment_of_module,
    defined_functions,
)
from wordvec_autograder.submissions.remarks import Remarks
from wordvec_autograder.submissions.uploads import MB, File

MAX_MODULE = 1 * MB
MAX_VERSIONS = 20
MAX_HELPERS = 20
_MAX_PARSED = 3 * MB
"""For all the versions, and again for all the helpers: parsing can take a second for 1 MB."""
_MAX_SEARCHED = 50 * MB
_PAST_LIMIT = "is past the limit on a student's code, and was not read"


@dataclass(frozen=True)
class Version:
    source: bytes
    imports: list[Import]
    worked: set[str]
    """The tasks that have work in them."""


@dataclass
class Modules:
    """An upload's Python files, sorted by their content."""

    versions: dict[File, Version] = field(default_factory=dict)
    """Those that could be this assignment's module. Stubs are here only if nothing else is."""
    other_assignments: list[str] = field(default_factory=list)


def is_python(file: File) -> bool:
    """Whether it is Python, and not part of the given code."""
    given = re.search(r"/src/wordvec/(?!exercises/)", "/".join(file.path))
    return file.name.lower().endswith((".py", ".py.txt")) and not given


def sort_modules(files: list[File], release: Release, remarks: Remarks) -> Modules:
    stem, found = MODULES[release.assignment], Modules()
    parsed: dict[bytes, Version] = {}
    searched = 0
    # Likely names come first, so that no limit is used up before they are reached.
    for file in sorted(filter(is_python, files), key=lambda file: stem not in file.name.lower()):
        name = file.name.lower()
        if file.size > MAX_MODULE and stem in name:
            raise Unusable("refused", f"{file.shown} is over {MAX_MODULE // MB} MB.")
        if (searched := searched + min(file.size, MAX_MODULE)) > _MAX_SEARCHED:
            remarks.not_read(file, _PAST_LIMIT)
            continue
        if (data := remarks.read(file, MAX_MODULE)) is None:
            continue
        source = compilable(data)
        defined = defined_functions(source)
        share = len(defined.intersection(release.tasks)) / len(release.tasks)
        owner = assignment_of_module(defined)
        named_for_another = stem not in name and any(other in name for other in MODULES.values())
        if owner not in ("", release.assignment) and share <= 0.5:
            found.other_assignments.append(owner)
        elif named_for_another or not (
            name == f"{stem}.py" or share > 0.5 or (share and stem in name)
        ):
            continue
        elif source in parsed:
            found.versions[file] = parsed[source]
        elif sum(map(len, parsed)) + len(source) > _MAX_PARSED:
            remarks.not_read(file, _PAST_LIMIT)
        else:
            found.versions[file] = parsed[source] = _version(source, release)
    worked = {file: version for file, version in found.versions.items() if version.worked}
    found.versions = worked or found.versions
    return found


def _version(source: bytes, release: Release) -> Version:
    tree = parse(source)  # not kept: a tree can be hundreds of times the size of its text
    return Version(source, imports_of(tree), worked_tasks(tree, release.tasks))


def choose_module(
    versions: dict[File, Version], assignment: str, order: Order, remarks: Remarks
) -> File | None:
    """The version to grade. None if there is none, or if there is no telling which."""
    if not versions:
        return None
    usual_name = module_file(assignment)
    chosen = choose(list(versions), usual_name, order)
    distinct = {version.source for version in versions.values() if version.worked}
    if len(distinct) <= 1:
        chosen = chosen or next(iter(versions))
    elif chosen:
        remarks.notes.append(
            f"Of {len(versions)} versions of the module, {chosen.shown} was graded."
        )
    if chosen and chosen.name != usual_name:
        remarks.notes.append(f"{chosen.shown} was taken for {usual_name}.")
    return chosen


def distinct_versions(versions: dict[File, Version], chosen: File | None) -> dict[str, File]:
    """One file for each different text, by a name of its own. The chosen one comes first."""
    by_source: dict[bytes, File] = {}
    for file in ([chosen] if chosen else []) + [f for f in versions if versions[f].worked]:
        by_source.setdefault(versions[file].source, file)
    named: dict[str, File] = {}
    for number, file in enumerate(list(by_source.values())[:MAX_VERSIONS], 1):
        # An archive can hold one path twice.
        named[f"{file.shown} ({number})" if file.shown in named else file.shown] = file
    return named


class Helpers:
    """Gathers the student's own files that their module imports."""

    def __init__(self, files: list[File], order: Order, remarks: Remarks) -> None:
        self.order, self.remarks = order, remarks
        self.by_name: dict[str, list[File]] = {}
        for file in filter(is_python, files):
            # An LMS or a browser numbers a file that it has had before.
            for name in {file.name, without_counter(file.name).removesuffix(".txt")}:
                self.by_name.setdefault(name, []).append(file)
        self.sources: dict[str, bytes] = {}
        self.used: list[File] = []

    def gather(self, module: File, version: Version, assignment: str) -> list[str]:
        """Add those of one version. Returns the names of the ones that it needs and lacks."""
        name = module_file(assignment)
        return find_helpers(name, version.imports, lambda name: self._read(name, module))

    def gather_any(self) -> None:
        """Add the Python files at the top of an upload with no module: a file may be sent alone."""
        for name, files in self.by_name.items():
            plain = name == without_counter(name) and name.endswith(".py")
            if plain and len(self.sources) < MAX_HELPERS and len(files[-1].path) <= 3:
                source = self.remarks.read(files[-1], _MAX_PARSED // MAX_HELPERS)
                self.sources |= {name: compilable(source)} if source else {}

    def _read(self, name: str, module: File) -> bytes | None:
        files = [file for file in self.by_name.get(name, []) if file != module]
        if not files:
            return None
        nearest = max(shared_folders(file, module) for file in files)
        files = [file for file in files if shared_folders(file, module) == nearest]
        beside = [file for file in files if file.path[:-1] == module.path[:-1]]
        # A numbered name beats the exact one only where the LMS says that it came later.
        exact = [file for file in beside if file.name == name and not self.order]
        file = choose(exact or beside or files, name, self.order) or (beside or files)[0]
        size = file.size + sum(used.size for used in self.used)
        full = name not in self.sources and len(self.sources) == MAX_HELPERS
        if full or size > _MAX_PARSED:
            self.remarks.not_read(file, _PAST_LIMIT)
            return None
        if (data := self.remarks.read(file, MAX_MODULE)) is None:
            return None
        self.used.append(file)
        return self.sources.setdefault(name, compilable(data))
