"""The files of a submission, and the scratch folder that they are written to."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from wordvec_autograder.grading.confinement.limits import Limits

_MAX_NAME_BYTES = 255


@dataclass(frozen=True)
class ModuleFiles:
    """An exercise module, and the student's other files that it may import."""

    name: str
    source: bytes
    helpers: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def contents(self) -> dict[str, bytes]:
        """Each file by name, less any helper that no import statement could name."""
        helpers = {
            name: source
            for name, source in self.helpers.items()
            if _is_importable(name) and name.casefold() != self.name.casefold()
        }
        return helpers | {self.name: self.source}

    def write(self, folder: Path) -> Path:
        """Write every file into `folder`, and return the module's path."""
        for name, source in self.contents.items():
            (folder / name).write_bytes(source)
        return folder / self.name

    def quote(self, location: tuple[str, int] | None) -> str:
        """The line at a file name and line number, as feedback shows it; "" if there is none."""
        name, number = location or ("", 0)
        lines = self.contents.get(name, b"").splitlines()
        if not 0 < number <= len(lines):
            return ""
        return f"{name}, line {number}: {lines[number - 1].decode('utf-8-sig', 'replace').strip()}"


def _is_importable(name: str) -> bool:
    stem = name.removesuffix(".py")
    return stem != name and stem.isidentifier() and len(name.encode()) <= _MAX_NAME_BYTES


def has_room(folder: Path, limits: Limits) -> bool:
    """Whether a module could write all that it is allowed to in `folder`."""
    try:
        # The count of free bytes does not show a quota, or a lack of inodes.
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(bytes(4096))
        return shutil.disk_usage(folder).free >= limits.disk_bytes
    except OSError:
        return False
