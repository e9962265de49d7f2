"""The facts on disk: a SQLite table that is only appended to, and a second copy of it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from wordvec.errors import WordvecError
from wordvec.files import replacing
from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.facts import UNDATED, AnyFact, Fact, Facts, Result

FORMAT = 2
FILE, COPY = Path("record.db"), Path("backup", "record.db")

_SCHEMA = f"""
CREATE TABLE facts (number INTEGER PRIMARY KEY, body TEXT NOT NULL, digest TEXT NOT NULL);
CREATE TRIGGER no_update BEFORE UPDATE ON facts BEGIN SELECT raise(ABORT, 'append only'); END;
CREATE TRIGGER no_delete BEFORE DELETE ON facts BEGIN SELECT raise(ABORT, 'append only'); END;
PRAGMA user_version = {FORMAT};
"""
_DECODER = msgspec.json.Decoder(AnyFact)
_WAIT_SECONDS = 60


class Record:
    """Several processes may append at once. Each sees the others' facts at its next append."""

    def __init__(self, folder: Path) -> None:
        self._file, self._copy = folder / FILE, folder / COPY
        self.notices: list[str] = []
        self.wait_seconds: float = _WAIT_SECONDS
        """For another program's lock."""
        self._restore_if_damaged()
        self._facts: list[Fact] = []
        self._index: Facts | None = None
        self.refreshed()

    @classmethod
    def create(cls, folder: Path, facts: list[Fact]) -> Record:
        """A record of these facts, numbered from 1. It appears whole or not at all."""
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / FILE) as scratch:
            scratch.write_bytes(b"")
            with closing(_connect(scratch)) as db:
                db.executescript(_SCHEMA)
                db.execute("BEGIN")
                for number, fact in enumerate(facts, 1):
                    _insert(db, fact, number)
                db.execute("COMMIT")
        return cls(folder)

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / FILE).exists() or (folder / COPY).exists()

    @property
    def facts(self) -> Facts:
        self._index = self._index or Facts(self._facts)
        return self._index

    def refreshed(self) -> Facts:
        """With those that other processes have appended."""
        with closing(_connect(self._file, self.wait_seconds)) as db:
            self._catch_up(db)
        return self.facts

    def append(self, *facts: Fact) -> list[int]:
        """All of them or none. Returns their numbers."""
        with self.transaction() as add:
            return [add(fact) for fact in facts]

    @contextmanager
    def transaction(self) -> Iterator[Callable[[Fact], int]]:
        """Yields a function that appends a fact and gives its number."""
        added: list[Fact] = []

        def add(fact: Fact) -> int:
            added.append(_insert(db, fact, len(self._facts) + len(added) + 1))
            return added[-1].number

        with closing(_connect(self._file, self.wait_seconds)) as db:
            db.execute("BEGIN IMMEDIATE")
            self._catch_up(db)
            yield add
            db.execute("COMMIT")
        if added:
            self._facts += added
            self._index = None
        if not all(isinstance(fact, Result) for fact in added):  # those can be worked out again
            self.back_up()

    def back_up(self) -> None:
        _copy(self._file, self._copy)

    def _catch_up(self, db: sqlite3.Connection) -> None:
        newer = "SELECT body FROM facts WHERE number >= ? ORDER BY number"
        rows = db.execute(newer, [len(self._facts)])
        if self._facts and [_DECODER.decode(b).at for (b,) in rows.fetchmany(1)] != [
            self._facts[-1].at
        ]:
            raise WordvecError(f"{self._file} was replaced while it was open. Start again.")
        for (body,) in rows:
            try:
                self._facts.append(_DECODER.decode(body))
            except msgspec.ValidationError as error:
                raise too_new(self._file) from error
            self._index = None

    def _restore_if_damaged(self) -> None:
        # The copy is read first, so that another process's append cannot make it look the longer.
        copy, own = _verified(self._copy), _verified(self._file)
        if not own and not copy:
            raise WordvecError(
                f"{self._file} is missing or damaged, and so is {self._copy}, so no grade can be "
                "given. Restore either from your own backup, or grade into a new --out."
            )
        if own[: len(copy)] != copy[: len(own)]:
            raise WordvecError(
                f"{self._file} and {self._copy} have different histories: one was copied from "
                "elsewhere. Move away the one that does not belong here."
            )
        if len(own) < len(copy):
            Path(f"{self._file}-journal").unlink(missing_ok=True)
            if self._file.exists():
                self._file.replace(self._copy.with_name("record-replaced.db"))
            _copy(self._copy, self._file)
            self.notices.append(f"{FILE} was missing, damaged or old, and is restored from {COPY}.")
        elif len(own) > len(copy):
            self.back_up()


def _connect(file: Path, wait_seconds: float = _WAIT_SECONDS) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=wait_seconds, autocommit=True)


def _insert(db: sqlite3.Connection, fact: Fact, number: int) -> Fact:
    at = datetime.now(UTC) if fact.at == UNDATED else fact.at
    fact = msgspec.structs.replace(fact, number=number, at=at)
    body = msgspec.json.encode(fact)
    db.execute("INSERT INTO facts VALUES (?, ?, ?)", [number, body.decode(), digest(body)])
    return fact


def _verified(file: Path) -> list[str]:
    """The digest of each fact, if all are there and intact; else nothing."""
    if not file.is_file():
        return []
    digests: list[str] = []
    try:
        with closing(_connect(file)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise too_new(file)
            db.text_factory = bytes
            for number, body, stored in db.execute("SELECT * FROM facts ORDER BY number"):
                digests.append(digest(body) if isinstance(body, bytes) else "")
                if (number, stored) != (len(digests), digests[-1].encode()):
                    return []
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return []
    return digests


def is_damage(error: BaseException | None) -> bool:
    """Whether SQLite blames the file's content, and not a lock, a full disk or permissions."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    with replacing(target) as scratch:
        scratch.write_bytes(b"")
        with closing(_connect(source)) as original, closing(_connect(scratch)) as copy:
            original.backup(copy)


def too_new(file: Path) -> WordvecError:
    return WordvecError(f"{file} was written by a later version of the grader. Upgrade this one.")
