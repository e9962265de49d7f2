"""Modules, answers, documents and outcomes, each in a file that is named by its digest."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wordvec.files import atomic_write
from wordvec_autograder.digests import digest


@dataclass(frozen=True)
class Blobs:
    folder: Path

    def put(self, content: bytes | str) -> str:
        """Store it, over a damaged copy if there is one, and return its digest."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        if self.get(name := digest(data)) is None:
            atomic_write(self._path(name), data)
        return name

    def put_each[T: (bytes, str)](self, contents: dict[str, T]) -> dict[str, str]:
        return {name: self.put(content) for name, content in contents.items()}

    def get(self, name: str) -> bytes | None:
        """None if it is missing or damaged."""
        with suppress(FileNotFoundError):
            data = self._path(name).read_bytes()
            return data if digest(data) == name else None
        return None

    def text(self, name: str) -> str:
        return (name and (self.get(name) or b"").decode()) or ""

    def __contains__(self, name: object) -> bool:
        return self.get(str(name)) is not None

    def _path(self, name: str) -> Path:
        return self.folder / name[:2] / name[2:]
