"""Everything that any screen shows, read at one moment."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.command import Command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import AnyGame
from rollkeeper.core.state import AnyState
from rollkeeper.dice.live import Waiting
from rollkeeper.dice.protocol import DiceError
from rollkeeper.store.journal import Journal, Row
from rollkeeper.table.entries import Pending, entry_in, pending_in, subject_of
from rollkeeper.table.permissions import public_paragraphs
from rollkeeper.table.pointer import Pointer, pointer_in
from rollkeeper.table.reply import Line
from rollkeeper.table.running import Run, no_dice
from rollkeeper.table.table import Table

LOG_ENTRIES = 40


class Snapshot(Struct, frozen=True):
    """`undo` and `redo` name what the buttons would do.

    `just_begun` is a waiting command that is the GM's latest act. The Undo button cancels that, and no older entry.
    A `pending` command whose rolls events have made needless has none due here.
    """

    game: AnyGame
    commands: Mapping[str, Command]
    state: AnyState
    head: int
    log: list[Row]
    public_log: list[list[Line]]
    pending: dict[int, Pending]
    undo: str | None
    redo: str | None
    just_begun: int | None
    pointer: Pointer


class Snapshots:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._version: tuple[int, int] | None = None
        self._latest: Snapshot | None = None

    def latest(self) -> Snapshot:
        """The same object until someone writes to the file."""
        with self.table.transaction() as journal:
            state, version = self.table.state(), journal.version()
            if self._latest is None or version != self._version:
                self._latest, self._version = _read(self.table, journal, state), version
            return self._latest


def _read(table: Table, journal: Journal, state: AnyState) -> Snapshot:
    head, stored = journal.head(), pending_in(journal)
    pending = {id: _as_it_stands(table, state, stored, id) for id in stored}
    undo, redo = (_subject(journal, id) for id in (head.undo, head.redo))
    if (begun := _just_begun(journal, pending)) is not None:
        undo = pending[begun].command
    entries = map(entry_in, journal.latest(LOG_ENTRIES, public=True))
    public_log = [paragraph for entry in entries for paragraph in public_paragraphs(entry)][-LOG_ENTRIES:]
    log, pointer = journal.latest(LOG_ENTRIES), pointer_in(journal)
    return Snapshot(table.game, table.commands, state, head.id, log, public_log, pending, undo, redo, begun, pointer)


def _as_it_stands(table: Table, state: AnyState, waiting: Mapping[int, Pending], id: int) -> Pending:
    """The file keeps a needless roll as due, so that a script which goes on to answer it is not refused."""
    pending, others = waiting[id], [each for other, each in waiting.items() if other != id]
    dice = no_dice(pending, pending.tape)
    try:
        Run(table.game, table.commands, state, pending, others, table.last_record_of, is_new=False).play(dice)
    except (Waiting, Refusal, DiceError):
        return pending
    return replace(pending, due=[], events=dice.events)


def _just_begun(journal: Journal, pending: dict[int, Pending]) -> int | None:
    """The entry that keeps a cancelled command's rolls is no act, so the one that waited before it comes next."""
    given = {id: each.after for id, each in pending.items() if each.seat.is_gm and each.after is not None}
    if not given:
        return None
    newest, last = max(given), journal.head().undo
    if (series := pending[newest].series) and last is not None and subject_of(journal, last).series == series.id:
        return None
    since = range(journal.head().id, given[newest], -1)
    return newest if all(entry_in(journal.entry(id)).unfinished for id in since) else None


def _subject(journal: Journal, id: int | None) -> str | None:
    if id is None:
        return None
    entry = subject_of(journal, id)
    return "autoplay" if entry.series else entry.command
