"""Where the instructor's material is: the solutions, and the secret seed."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

lazy from platformdirs import user_config_path

from wordvec.errors import WordvecError
from wordvec.workspace import MODULES, module_file

SEED_VARIABLE = "WORDVEC_SEED_FILE"
_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Course:
    """The paths of the solutions folder and the secret seed."""

    solutions: Path
    seed_file: Path

    @classmethod
    def find(cls) -> Course:
        """The material that came with this package: the wheel's own, or the checkout's.

        The working directory plays no part. The reference is trusted code, and a submission
        can hold a `solutions/` folder of its own.
        """
        if (_PACKAGE / "solutions").is_dir():
            solutions, seed_file = _PACKAGE / "solutions", user_config_path("wordvec") / "seed"
        else:
            checkout = _PACKAGE.parents[2]
            solutions, seed_file = checkout / "solutions", checkout / ".secret-seed"
        return cls(solutions, Path(os.environ.get(SEED_VARIABLE) or seed_file).resolve())

    def reference(self, assignment: str) -> Path:
        return self.solutions / "exercises" / module_file(assignment)

    def source_notebook(self, assignment: str) -> Path:
        return self.solutions / "notebooks" / assignment / f"{assignment}.ipynb"

    def assignments(self) -> list[str]:
        """The assignments that have both a reference and a notebook."""
        return [
            name
            for name in MODULES
            if self.reference(name).is_file() and self.source_notebook(name).is_file()
        ]

    def secret_seed(self) -> int:
        """The seed of the hidden inputs, made on first use."""
        if not self.seed_file.exists():
            _make_seed(self.seed_file)
        text = self.seed_file.read_bytes().strip()
        if not re.fullmatch(rb"[0-9a-f]{32}", text):
            raise WordvecError(
                f"{self.seed_file} does not hold a seed (32 hexadecimal digits). Restore it from "
                "your copy, or delete it to have a new one made."
            )
        return int(text, 16)


def _make_seed(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        scratch.touch(mode=0o600)
        scratch.write_text(secrets.token_hex(16) + "\n", encoding="ascii")
        with suppress(FileExistsError):  # of two first runs at once, both use the winner's
            os.link(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def fingerprint(seed: int) -> str:
    """A short hash that identifies a seed without revealing it, to store with the grades."""
    return hashlib.sha256(f"fingerprint {seed}".encode()).hexdigest()[:16]


def assignment_seed(seed: int, assignment: str) -> int:
    """Derive an assignment's seed. It reveals nothing about those of the others."""
    return int(hashlib.sha256(f"{assignment} {seed}".encode()).hexdigest()[:32], 16)
