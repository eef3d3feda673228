"""The journal: entries, and the versions of records that each wrote.

The state is the newest version of each record. Undo and redo append entries that write older versions again.
Each entry points to the entry that an undo would revert next, and to the one that a redo would, so both take the
same time however long the history is.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from rollkeeper.store.file import copy_to, damaged, explained, new_in_memory, open_file

Changes: TypeAlias = Mapping[str, str | None]
"""Records by key, as JSON. None removes one."""

REQUESTS_KEPT = 2_000


class Row(NamedTuple):
    """An entry. `subject` is the entry that an undo or a redo is about, and otherwise its own id."""

    id: int
    kind: Literal["start", "do", "undo", "redo"]
    subject: int
    undone: bool
    public: bool
    undo: int | None
    redo: int | None
    body: str


class Journal:
    def __init__(self, db: sqlite3.Connection, path: Path | None) -> None:
        self._db = db
        self.path = path
        self.name = str(path or "The campaign")

    @classmethod
    def open(cls, path: Path) -> "Journal":
        return cls(open_file(path), path)

    @classmethod
    def in_memory(cls, game: str, records: Changes, body: str) -> "Journal":
        """A new journal whose first entry, which cannot be undone, writes these records."""
        journal = cls(new_in_memory(), None)
        journal.set_meta("game", game)
        journal.insert(Row(0, "start", 0, False, False, None, None, body), records)
        return journal

    def copy_to(self, path: Path) -> None:
        copy_to(self._db, path)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        """A writer locks before it reads, or two of them would decide on the same state. Inner calls join the outer."""
        if self._db.in_transaction:
            yield
            return
        with explained(self.name):
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def version(self) -> tuple[int, int]:
        """Differs after any write, by this connection or another."""
        return self._db.execute("PRAGMA data_version").fetchone()[0], self._db.total_changes

    def meta(self, key: str) -> str | None:
        """Something kept in the file that is no part of its history."""
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def set_meta(self, key: str, value: str) -> None:
        self._db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))

    def records(self) -> Changes:
        return dict(self._db.execute("SELECT key, value FROM heads CROSS JOIN versions USING (entry, key)"))

    def changes(self, first: int, last: int) -> Changes:
        """What the entries from `first` to `last` wrote, taken together."""
        query = "SELECT key, value FROM versions WHERE entry BETWEEN ? AND ? ORDER BY entry"
        return dict(self._db.execute(query, (first, last)))

    def head(self) -> Row:
        return self._row("ORDER BY id DESC LIMIT 1")

    def entry(self, id: int) -> Row:
        return self._row("WHERE id = ?", id)

    def latest(self, count: int, *, public: bool = False) -> list[Row]:
        """The last entries, oldest first. Those that are `public` leave out the undone."""
        where = "WHERE public AND NOT undone" if public else "WHERE id > 0"
        rows = self._db.execute(f"SELECT * FROM entries {where} ORDER BY id DESC LIMIT ?", (count,))
        return [Row(*row) for row in rows][::-1]

    def append(self, body: str, changes: Changes, *, public: bool) -> None:
        id = self.head().id + 1
        self.insert(Row(id, "do", id, False, public, id, None, body), changes)

    def revert(self, reverted: Row, kind: Literal["undo", "redo"], body: str) -> None:
        """Write again what stood before an entry. A redo reverts an undo."""
        id, before = self.head().id + 1, self.entry(reverted.id - 1)
        query = """SELECT key, (
            SELECT value FROM versions AS older WHERE older.key = this.key AND older.entry < this.entry
            ORDER BY older.entry DESC LIMIT 1) FROM versions AS this WHERE entry = ?"""
        changes = dict(self._db.execute(query, (reverted.id,)))
        undo, redo = (before.undo, id) if kind == "undo" else (id, before.redo)
        self.insert(Row(id, kind, reverted.subject, False, False, undo, redo, body), changes)
        self._db.execute("UPDATE entries SET undone = ? WHERE id = ?", (kind == "undo", reverted.subject))

    def insert(self, row: Row, changes: Changes) -> None:
        self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._db.executemany("INSERT INTO versions VALUES (?, ?, ?)", [(row.id, *item) for item in changes.items()])
        self._db.executemany("REPLACE INTO heads VALUES (?, ?)", [(key, row.id) for key in changes])

    def waiting(self) -> dict[int, str]:
        """The commands that wait for a roll, oldest first."""
        return dict(self._db.execute("SELECT id, body FROM waiting ORDER BY id"))

    def keep_waiting(self, id: int | None, body: str) -> int:
        return self._db.execute("REPLACE INTO waiting VALUES (?, ?)", (id, body)).lastrowid or 0

    def drop_waiting(self, id: int) -> None:
        self._db.execute("DELETE FROM waiting WHERE id = ?", (id,))

    def reply_to(self, request: str) -> str | None:
        row = self._db.execute("SELECT reply FROM requests WHERE request = ?", (request,)).fetchone()
        return row[0] if row else None

    def keep_reply(self, request: str, reply: str) -> None:
        self._db.execute("INSERT INTO requests (request, reply) VALUES (?, ?)", (request, reply))
        self._db.execute("DELETE FROM requests WHERE id <= last_insert_rowid() - ?", (REQUESTS_KEPT,))

    def _row(self, clause: str, *values: int) -> Row:
        row = self._db.execute(f"SELECT * FROM entries {clause}", values).fetchone()
        if row is None:
            raise damaged(self.name)
        return Row(*row)
