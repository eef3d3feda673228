"""One campaign that the server has open."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rollkeeper.campaign import open_and_tell
from rollkeeper.core.command import Result
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import AnyState
from rollkeeper.core.words import printable
from rollkeeper.store.naming import name_in
from rollkeeper.table.hosting import Host
from rollkeeper.table.table import Table
from rollkeeper.web.library import id_of
from rollkeeper.web.tactics import Chosen


class Fought(NamedTuple):
    """All that the running forecast depends on."""

    state: AnyState
    chosen: Chosen


class KeptForecast(NamedTuple):
    fought: Fought
    result: Result
    is_final: bool


class Room(Host):
    """Pages send its `id` back, so that one drawn for another campaign changes nothing here."""

    def __init__(self, table: Table, path: Path) -> None:
        super().__init__(table)
        with table.transaction() as journal:
            self.name = printable(name_in(journal))
        self.id = id_of(path)
        self.forecast: KeptForecast | None = None

    @classmethod
    def open(cls, path: Path) -> "Room":
        table = open_and_tell(path)
        try:
            return cls(table, path)
        except BaseException:
            table.journal.close()
            raise

    def close(self) -> None:
        """Later requests are refused. Asking for the state only waits for the one that is at work."""
        self.table.journal.retire(f"{self.name} has been closed. Reload the page.")
        with suppress(Refusal):
            self.table.state()
        self.table.journal.close()
