"""The names of abilities and spells, so that one of several words needs no quotes."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from rollkeeper.core.creature import Creature
from rollkeeper.core.game import AnyGame
from rollkeeper.core.names import starting_with
from rollkeeper.core.request import Seat

Titles: TypeAlias = Callable[[str], Iterator[str]]
"""From an actor's name, as it was typed, to the names of what it might be told to use."""


def titles_for(game: AnyGame, creatures: Mapping[str, Creature], seat: Seat) -> Titles:
    """How a line is read must not tell a player what a foe can do."""

    def titles(actor: str) -> Iterator[str]:
        for name in starting_with(actor, creatures):
            if seat.is_gm or not creatures[name].foe:
                yield from (each.name for each in game.library.of(creatures[name]).book.headings.values())
                for each in game.library.open_to(creatures[name], "action"):
                    yield from (each.name, each.key)

    return titles
