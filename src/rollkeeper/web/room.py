"""One open campaign, with its seats and the latest snapshot of it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from rollkeeper.campaign import open_table
from rollkeeper.core.game import Game
from rollkeeper.core.request import Seat
from rollkeeper.core.state import State
from rollkeeper.store.journal import Journal, Row
from rollkeeper.table.entries import Pending, entry_in
from rollkeeper.table.permissions import public_groups
from rollkeeper.table.table import Table
from rollkeeper.web.seats import Seating, change_seating, digest, matches, read_seating

LOG_ENTRIES = 40
VIEWER = Seat("viewer")


class Snapshot(Struct, frozen=True):
    """Everything that any screen shows, as it stood at one moment. `undo` and `redo` name what each would do.

    `slip` is a waiting command that is the GM's latest act. The Undo button takes that back, and no older entry.
    """

    game: Game[Any, Any]
    state: State[Any, Any]
    head: int
    log: list[Row]
    public_log: list[list[str]]
    pending: dict[int, Pending]
    undo: str | None
    redo: str | None
    slip: int | None


class Room:
    def __init__(self, table: Table, name: str) -> None:
        self.table = table
        self.name = name
        self.id = digest(table.journal.name)[:12]
        self.seating = read_seating(table) or change_seating(table, lambda seating: seating)
        self.forecast: tuple[State[Any, Any], dict[str, Any]] | None = None
        self._version: tuple[int, int] | None = None
        self._snapshot: Snapshot | None = None

    @classmethod
    def open(cls, path: Path) -> "Room":
        table = open_table(path)
        try:
            return cls(table, path.stem)
        except BaseException:
            table.journal.close()
            raise

    def seat_of(self, token: str) -> Seat | None:
        if character := self.seating.players.get(digest(token)):
            return Seat("player", character)
        return VIEWER if matches(token, self.seating.screen) else None

    def reseat(self, change: Callable[[Seating], Seating]) -> None:
        with self.table.transaction(write=True):
            self.seating = change_seating(self.table, change)

    def snapshot(self) -> Snapshot:
        """The same object until someone writes to the file."""
        with self.table.transaction() as journal:
            state = self.table.state()
            version = journal.version()
            if self._snapshot is not None and version == self._version:
                return self._snapshot
            before, now = self._snapshot, self._read(journal, state)
            self._snapshot, self._version = now, version
            self.seating = read_seating(self.table) or self.seating
        if before is not None and (names := _renamed(before, now)).keys() & set(self.seating.players.values()):
            self.reseat(lambda seating: seating.renamed(names))
        return now

    def _read(self, journal: Journal, state: State[Any, Any]) -> Snapshot:
        head = journal.head()
        undo, redo = (_subject(journal, id) for id in (head.undo, head.redo))
        pending = pending_in(journal)
        slip = max((id for id, each in pending.items() if each.seat.is_gm and each.after == head.id), default=None)
        return Snapshot(
            self.table.game,
            state,
            head.id,
            journal.latest(LOG_ENTRIES),
            _public_log(journal),
            pending,
            pending[slip].command if slip else undo,
            redo,
            slip,
        )


def pending_in(journal: Journal) -> dict[int, Pending]:
    return {id: msgspec.json.decode(body, type=Pending) for id, body in journal.waiting().items()}


def _public_log(journal: Journal) -> list[list[str]]:
    entries = map(entry_in, journal.latest(LOG_ENTRIES, public=True))
    return [group for entry in entries for group in public_groups(entry)][-LOG_ENTRIES:]


def _renamed(before: Snapshot, now: Snapshot) -> dict[str, str]:
    """One entry that puts a new name in an old one's place is a change of name, or the undoing of one."""
    old, new = before.state.creatures, now.state.creatures
    if now.head != before.head + 1 or len(old) != len(new):
        return {}
    return {was: name for was, name in zip(old, new, strict=True) if was not in new and name not in old}


def _subject(journal: Journal, id: int | None) -> str | None:
    return None if id is None else entry_in(journal.entry(journal.entry(id).subject)).command
