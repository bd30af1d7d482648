"""The study file. docs/file-format.md describes it."""

import json
import sqlite3
import weakref
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from polar.errors import AnswerError, FileError

Data = dict[str, Any]  # plain enough for JSON

FORMAT = 1
_APPLICATION = int.from_bytes(b"POLR")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
    """CREATE TABLE events (id INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL,
                            data TEXT NOT NULL, checksum INTEGER NOT NULL)""",
    "CREATE TABLE media (event INTEGER PRIMARY KEY, content BLOB NOT NULL, checksum INTEGER NOT NULL)",
)
_DAMAGED = "is damaged or cut short; restore it from a copy"
_CAUSES = {
    "SQLITE_NOTADB": "is not a POLAR study",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_ERROR": _DAMAGED,  # the statements here are fixed, so it is the tables that are wrong
    "SQLITE_READONLY_DBMOVED": "was moved or deleted while it was open, so nothing was stored",
    "SQLITE_READONLY": "or its folder is read-only, so nothing was stored",
    "SQLITE_CANTOPEN": "cannot be opened or written; check the permissions of the file and its folder",
    "SQLITE_FULL": "cannot grow because the disk is full, so nothing was stored",
    "SQLITE_IOERR": "could not be read or written (is the disk full or unplugged?), so nothing was stored",
    "SQLITE_BUSY": "is locked by another program, so nothing was stored; try again",
}


@dataclass(frozen=True)
class Event:
    id: int
    time: datetime
    kind: str
    data: Data


def now() -> datetime:
    return datetime.now(UTC)


class Log:
    """Events in order. What `append` adds is on disk when the enclosing `writing` ends."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        with self._explained():
            address = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
            self._db = sqlite3.connect(
                address, timeout=60, isolation_level=None, check_same_thread=False, uri=True
            )
            self.close = weakref.finalize(self, self._db.close)
            # The rollback journal stays: with WAL, a copy of the file alone would lack committed answers.
            self._db.execute("PRAGMA synchronous = EXTRA")
            self._db.execute("PRAGMA fullfsync = ON")

    @staticmethod
    def create(path: Path | None, data: Data) -> "Log":
        """A new log, whose first event holds `data`. Never overwrites a file."""
        with _new_file(path) if path else nullcontext():
            log = Log(path)
            with log.writing():
                for statement in _SCHEMA:
                    log._db.execute(statement)
                log.append("create", data)
        return log

    @staticmethod
    def open(path: Path) -> "Log":
        try:
            if not path.is_file():
                raise FileError(f"{path} {'is a folder, not a study' if path.is_dir() else 'does not exist'}")
        except OSError as error:
            raise FileError(f"cannot read {path}: {error.strerror}") from None
        log = Log(path)
        with log._transaction("DEFERRED"):
            (application,), (version,) = (
                log._db.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
            )
            if application != _APPLICATION:
                raise FileError(f"{path} is not a POLAR study")
            if version > FORMAT:
                raise FileError(f"{path} has the newer format {version}; upgrade POLAR, which reads {FORMAT}")
            # SQLite reads a last page that was cut short as zeros, without complaint.
            (page,) = log._db.execute("PRAGMA page_size").fetchone()
            if path.stat().st_size % page or log._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise log.damaged()
        return log

    def damaged(self) -> FileError:
        return FileError(f"{self.path} {_DAMAGED}")

    def writing(self) -> AbstractContextManager[None]:
        """Shuts out other writers. All that is appended inside is stored, or none of it."""
        return self._transaction("IMMEDIATE")

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[None]:
        with self._explained():
            try:
                self._db.execute(f"BEGIN {mode}")
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def append(self, kind: str, data: Data, media: bytes | None = None) -> int | None:
        """Returns the event's id."""
        time, text = now().isoformat(), json.dumps(data, allow_nan=False, ensure_ascii=False)
        try:
            row = (time, kind, text, _checksum(time, kind, text))
        except UnicodeEncodeError as error:
            raise AnswerError(f"{error.object[error.start : error.end]!a} is not valid text") from None
        added = self._db.execute("INSERT INTO events (time, kind, data, checksum) VALUES (?, ?, ?, ?)", row)
        if media is not None:
            self._db.execute(
                "INSERT INTO media VALUES (?, ?, ?)", (added.lastrowid, media, zlib.crc32(media))
            )
        return added.lastrowid

    def read(self, after: int = 0) -> list[Event]:
        with self._explained():
            rows = self._db.execute("SELECT * FROM events WHERE id > ? ORDER BY id", (after,)).fetchall()
        for expected, (number, *content, checksum) in enumerate(rows, after + 1):
            if number != expected or checksum != _checksum(*content):
                raise self.damaged()
        return [
            Event(n, datetime.fromisoformat(time), kind, json.loads(text)) for n, time, kind, text, _ in rows
        ]

    def media(self, event: int) -> bytes:
        with self._explained():
            row = self._db.execute("SELECT content, checksum FROM media WHERE event = ?", (event,)).fetchone()
        if not row or not isinstance(row[0], bytes) or zlib.crc32(row[0]) != row[1]:
            raise self.damaged()
        return row[0]

    def backup(self, path: Path) -> None:
        """A whole copy, safe while others write."""
        with _new_file(path):
            copy = Log(path)
            with copy._explained():
                self._db.backup(copy._db)
            copy.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if isinstance(error, sqlite3.ProgrammingError):
                raise FileError(f"{self.path or 'the study'} was closed; open it again") from None
            name = getattr(error, "sqlite_errorname", None) or "SQLITE_CORRUPT"  # text that does not decode
            cause = next((text for code, text in _CAUSES.items() if name.startswith(code)), None)
            raise FileError(f"{self.path or 'the study'} {cause or f'cannot be used: {error}'}") from None


@contextmanager
def _new_file(path: Path) -> Iterator[None]:
    """Claims the name, and gives it back if the file cannot be filled."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise FileError(f"{path} already exists; open it, or choose another name") from None
    except OSError as error:
        raise FileError(f"cannot create {path}: {error.strerror}") from None
    try:
        yield
    except BaseException:
        path.unlink()
        raise


def _checksum(*parts: object) -> int:
    return zlib.crc32("\n".join(map(str, parts)).encode())
