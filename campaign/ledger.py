"""The campaign file: an SQLite table of entries. None is ever deleted; one that is taken back is struck."""

import json
import sqlite3
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..engine.inputs import InputError

FORMAT_VERSION = 1
Access = Literal["read", "write", "rehearse", "create"]  # a rehearsal's changes are thrown away

_APPLICATION_ID = int.from_bytes(b"StSt")
_PATIENCE = 60  # seconds to wait for another command
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, turn INTEGER NOT NULL, seat TEXT NOT NULL,
        struck INTEGER NOT NULL, checksum INTEGER NOT NULL, content BLOB NOT NULL)""",
    "CREATE INDEX entries_by_turn ON entries (kind, struck, turn)",
)
_DAMAGED = "is damaged, and was left as it is; restore it from a copy"
_FOREIGN = "is not a Starseat campaign, or is damaged"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_BUSY: "is in use by another command; nothing was changed, so try again",
    sqlite3.SQLITE_FULL: "cannot be written, as the disk is full; nothing was changed",
    sqlite3.SQLITE_IOERR: "cannot be written or read (is the disk full?); nothing was changed",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is; nothing was changed",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
}


class Entry(NamedTuple):
    id: int
    turn: int
    seat: str
    struck: bool
    packed: bytes

    def content(self) -> Any:
        return json.loads(zlib.decompress(self.packed))


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, kind: str, turn: int, content: Any, seat: str = "") -> None:
        packed = zlib.compress(json.dumps(content, separators=(",", ":")).encode())
        self._database.execute(
            "INSERT INTO entries VALUES (NULL, ?1, ?2, ?3, 0, checksum(?1, ?2, ?3, 0, ?4), ?4)",
            (kind, turn, seat, packed),
        )

    def strike(self, entry: Entry) -> None:
        self._database.execute(
            "UPDATE entries SET struck = 1, checksum = checksum(kind, turn, seat, 1, content) WHERE id = ?",
            (entry.id,),
        )

    def newest_first(
        self, kind: str, first: int = 0, last: int = 2**31, seat: str | None = None, struck: bool = False
    ) -> Iterator[Entry]:
        """The entries of some turns, read only as far as they are wanted."""
        rows = self._database.execute(
            """SELECT id, turn, seat, struck, content FROM entries
            WHERE kind = ? AND struck = ? AND turn BETWEEN ? AND ? AND seat = coalesce(?, seat)
            ORDER BY turn DESC, id DESC""",
            (kind, struck, first, last, seat),
        )
        return (Entry(*row) for row in rows)


@contextmanager
def open_ledger(path: Path, access: Access) -> Generator[Ledger]:
    """One transaction: whatever happens, the file has all of its changes or none."""
    if access == "create":
        _make_private_file(path)
    elif not path.is_file():
        raise InputError(f"{path}: there is no such campaign; `starseat campaign new` starts one")
    try:
        address = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)) as database:
            database.create_function("checksum", 5, _checksum)
            database.execute("PRAGMA trusted_schema = OFF")
            # A writer takes its lock before it reads, so that two commands cannot both play one turn.
            database.execute("BEGIN" if access == "read" else "BEGIN IMMEDIATE")
            if fault := _lay_out(database) if access == "create" else _fault_of(database):
                raise InputError(f"{path}: {fault}")
            try:
                yield Ledger(database)
                if access in ("write", "create"):
                    database.commit()
            finally:
                database.rollback()
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise InputError(f"{path}: {_CAUSES.get(code, _DAMAGED)}") from None


def _make_private_file(path: Path) -> None:
    """Only its owner may read it, as it holds every secret. An empty file is a campaign never begun."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        if path.stat().st_size and not Path(f"{path}-journal").exists():
            raise InputError(f"{path}: exists already; choose another name")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _lay_out(database: sqlite3.Connection) -> str | None:
    if database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return "exists already; choose another name"
    for statement in _SCHEMA:
        database.execute(statement)
    return None


def _fault_of(database: sqlite3.Connection) -> str | None:
    def ask(query: str) -> Any:
        return database.execute(query).fetchone()[0]

    if ask("PRAGMA application_id") != _APPLICATION_ID:
        return _FOREIGN
    if (version := ask("PRAGMA user_version")) > FORMAT_VERSION:
        return f"has format version {version}, and this Starseat reads up to {FORMAT_VERSION}; upgrade it"
    # SQLite checks its own pages, but not what they hold.
    whole = """SELECT min(checksum IS checksum(kind, turn, seat, struck, content)) AND max(id) = count(*)
        FROM entries"""
    try:
        return None if ask("PRAGMA integrity_check(1)") == "ok" and ask(whole) else _DAMAGED
    except UnicodeDecodeError:  # SQLite's complaint quoted the damage
        return _DAMAGED


def _checksum(kind: Any, turn: Any, seat: Any, struck: Any, content: Any) -> int:
    return zlib.crc32(content, zlib.crc32(json.dumps([kind, turn, seat, struck]).encode()))
