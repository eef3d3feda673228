"""The tactics that the GM has chosen for the table's own fight: its running forecast, its rankings and played turns."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Struct

from rollkeeper.core.command import Args
from rollkeeper.core.commands.staging import find_encounter
from rollkeeper.core.encounters import FOES, PARTY
from rollkeeper.core.game import AnyGame
from rollkeeper.core.scene import Scene
from rollkeeper.dice.live import LiveDice
from rollkeeper.forecast.tactics import DEFAULT, read_tactics, tactics_of
from rollkeeper.table.table import Table

_KEY = "tactics"


class Chosen(Struct, frozen=True):
    """Each side's names, joined by commas as the commands take them."""

    tactics: str = ""
    foe_tactics: str = ""

    @property
    def args(self) -> Args:
        return {key: names for key, names in msgspec.structs.asdict(self).items() if names}

    @property
    def for_a_turn(self) -> Args:
        """Both sides' if either has any, so that autoplay does not take one side's alone for a slip."""
        return self.args and {key: names or DEFAULT for key, names in msgspec.structs.asdict(self).items()}


class Tactic(NamedTuple):
    name: str
    title: str
    meaning: str


def on_offer(game: AnyGame) -> list[Tactic]:
    return [Tactic(*each) for each in tactics_of(game).explained()]


def chosen_at(table: Table) -> Chosen:
    with table.transaction() as journal:
        return msgspec.json.decode(journal.meta(_KEY) or "{}", type=Chosen)


def choose(table: Table, chosen: Chosen) -> None:
    """They are kept in the file, but are no part of its history, so no undo spends itself on them."""
    checked = Chosen(*(_joined(read_tactics(table.game, names)) for names in msgspec.structs.astuple(chosen)))
    if checked != chosen_at(table):
        with table.transaction(write=True) as journal:
            journal.set_meta(_KEY, msgspec.json.encode(checked).decode())


def follow_encounter(table: Table, label: str) -> None:
    """Its fight goes on as it was forecast. The party keeps its own tactics, unless the encounter has some for it."""
    saved = find_encounter(Scene(table.game, table.state(), LiveDice()), label)[1].tactics
    choose(table, Chosen(_joined(saved.get(PARTY, ())) or chosen_at(table).tactics, _joined(saved.get(FOES, ()))))


def _joined(names: Iterable[str]) -> str:
    return ",".join(sorted(names))
