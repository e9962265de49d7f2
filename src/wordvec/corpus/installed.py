"""Data files inside installed packages, read without importing those packages."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from wordvec.errors import WordvecError


@dataclass(frozen=True)
class InstalledFiles:
    """The files of an installed package that match a glob pattern."""

    requirement: str
    pattern: str
    sha256: str
    """Of the files' bytes, joined in order of name."""

    def contents(self) -> list[bytes]:
        """Read the files, and verify their checksum."""
        contents = [path.read_bytes() for path in self._paths()]
        if not contents:
            raise WordvecError(
                f"{self.pattern} is not installed. It comes from `pip install {self.requirement}`."
            )
        if hashlib.sha256(b"".join(contents)).hexdigest() != self.sha256:
            raise WordvecError(
                f"{self.pattern} is not the text that this course was built on: its checksum "
                f"differs. Run `pip install --force-reinstall --no-deps {self.requirement}`."
            )
        return contents

    def _paths(self) -> list[Path]:
        from importlib import metadata

        try:
            distribution = metadata.distribution(self.requirement.partition("==")[0])
        except metadata.PackageNotFoundError:
            return []
        return sorted(Path(str(distribution.locate_file(""))).glob(self.pattern), key=str)
