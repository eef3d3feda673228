"""Opening, creating and copying the SQLite file, and what to say when that fails."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"Roll")
FORMAT = 1
PATIENCE = 30.0
"""Seconds to wait for another writer."""

_SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject INTEGER NOT NULL, undone INTEGER NOT NULL,
        public INTEGER NOT NULL, undo INTEGER, redo INTEGER, body TEXT NOT NULL)""",
    "CREATE INDEX public_entries ON entries (id) WHERE public AND NOT undone",
    "CREATE TABLE versions (entry INTEGER NOT NULL, key TEXT NOT NULL, value TEXT, PRIMARY KEY (entry, key))",
    "CREATE INDEX versions_by_key ON versions (key, entry)",
    "CREATE TABLE heads (key TEXT PRIMARY KEY, entry INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE waiting (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL)",
    "CREATE TABLE requests (id INTEGER PRIMARY KEY, request TEXT NOT NULL UNIQUE, reply TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class StoreError(Exception):
    """The file cannot be used, and is as it was. The message is written for the user."""


def damaged(name: str) -> StoreError:
    return StoreError(f"{name} is damaged, and was left as it is. Restore a backup of it.")


def foreign(name: str) -> StoreError:
    return StoreError(f"{name} is not a Rollkeeper campaign, and was left as it is. Name another file.")


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn SQLite's and the system's errors into messages."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"{name} cannot be used: {error.strerror}. Name another file.") from error
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.Error as error:
        messages = {
            sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again.",
            sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Nothing changed. Free some space and try again.",
            sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing. Nothing changed. Check it.",
            sqlite3.SQLITE_READONLY: "is read-only. Nothing changed. Allow writing to it and its folder, or copy it.",
            sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and is not read-only.",
        }
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in messages:
            raise StoreError(f"{name} {messages[code]}") from error
        raise (foreign if code == sqlite3.SQLITE_NOTADB else damaged)(name) from error


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    # The default rollback journal stays: people back up by copying the file, and a copy would miss a WAL's rows.
    uri = "file::memory:" if path is None else f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=PATIENCE, isolation_level=None, check_same_thread=False)


def open_file(path: Path) -> sqlite3.Connection:
    with explained(str(path)):
        if not path.is_file():
            raise StoreError(f"There is no campaign at {path}. Make one with: rollkeeper new FILE --game GAME")
        db = _connect(path, "rw")
        try:
            _check(db, str(path))
        except BaseException:
            db.close()
            raise
        return db


def _check(db: sqlite3.Connection, name: str) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise foreign(name)
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise StoreError(
            f"{name} is from a newer Rollkeeper (format {found}; this one reads {FORMAT}). Upgrade to open it."
        )
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(name)


def new_in_memory() -> sqlite3.Connection:
    db = _connect(None, "memory")
    for statement in _SCHEMA:
        db.execute(statement)
    return db


def copy_to(db: sqlite3.Connection, path: Path) -> None:
    """Write a whole copy to a new file, in one transaction."""
    with explained(str(path)):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise StoreError(f"{path} exists already, and was left as it is. Name a new file.") from None
        try:
            with closing(_connect(path, "rw")) as copy:
                db.backup(copy)
        except BaseException:
            path.unlink()
            raise
