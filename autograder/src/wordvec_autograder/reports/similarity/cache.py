"""What the last comparison worked out, so that the next is quick. Losing it costs only time."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from wordvec.errors import WordvecError
from wordvec.files import atomic_write
from wordvec_autograder.digests import digest
from wordvec_autograder.reports.similarity.fingerprints import Fingerprint, Fingerprinter
from wordvec_autograder.reports.similarity.matching import Match
from wordvec_autograder.reports.similarity.modules import Module


class Stored(msgspec.Struct):
    version: str
    fingerprints: dict[str, Fingerprint] = {}
    """By the digest of the code."""
    matches: dict[str, list[Match]] = {}
    """By a digest of everything that was compared."""


class Cache:
    def __init__(self, file: Path, fingerprinter: Fingerprinter) -> None:
        self._file, self._fingerprinter = file, fingerprinter
        method = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
        version = digest(fingerprinter.version, *method)
        self._old, self._new = Stored(version), Stored(version)
        with suppress(OSError, zlib.error, msgspec.DecodeError):
            content = zlib.decompress(file.read_bytes())  # which also checks it for damage
            if (stored := msgspec.msgpack.decode(content, type=Stored)).version == version:
                self._old = stored

    def fingerprint(self, module: Module) -> Fingerprint:
        found = self._new.fingerprints.get(module.code) or self._old.fingerprints.get(module.code)
        if not found:
            found = self._fingerprinter.read(files := module.read())
            if not all(files.values()):  # a damaged file may yet be mended
                return found
        return self._new.fingerprints.setdefault(module.code, found)

    def matches(self, parts: list[list[Module]], find: Callable[[], list[Match]]) -> list[Match]:
        """Call this once the modules have their fingerprints."""
        kept = self._new.fingerprints
        inputs = [[(m.code, m.code in kept, sorted(m.identities)) for m in part] for part in parts]
        key = digest(ascii(inputs))
        self._new.matches = {key: self._old.matches[key] if key in self._old.matches else find()}
        return self._new.matches[key]

    def save(self) -> None:
        if self._new.matches.keys() != self._old.matches.keys():
            with suppress(OSError, WordvecError):
                atomic_write(self._file, zlib.compress(msgspec.msgpack.encode(self._new), 1))
