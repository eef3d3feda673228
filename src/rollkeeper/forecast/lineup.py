"""Who fights, and from what moment."""

from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.creature import C
from rollkeeper.core.encounters import MOST_FIGHTERS
from rollkeeper.core.errors import Refusal
from rollkeeper.core.followers import fighters, owner_of
from rollkeeper.core.sides import is_bystander, is_member
from rollkeeper.core.state import R, State


class NoForecast(Refusal):
    """This fight has none, though another setting of a sweep may."""


class Lineup(Generic[C, R]):
    """Those in the fight's order or, outside a fight, everyone living, but for bystanders.

    `state` is the table with nobody else on it. In `creatures` the party and its allies come first, and each side is in
    the order in which focus fire would take it: fewest HP first. A creature's *place* is its index there.
    """

    def __init__(self, table: State[C, R]) -> None:
        fight = table.fight
        living = (name for name, c in table.creatures.items() if c.status != "dead")
        present = set(fighters(fight, table.creatures.values()) if fight else living)
        self.bystanders = [name for name, c in table.creatures.items() if is_bystander(c) and c.status != "dead"]
        for name in [name for name in present if is_bystander(table.creatures[name])]:
            present.remove(name)
            fight = fight and replace(fight.without(name), turn=None if fight.turn == name else fight.turn)
        present -= {name for name in present if owner_of(table.creatures[name]) not in (None, *present)}
        fighting = {name: c for name, c in table.creatures.items() if name in present}
        self.state = replace(table, creatures=fighting, fight=fight)
        absent = (c for c in table.creatures.values() if c.name not in present and c.status != "dead")
        self.absent = [c.name for c in absent if not is_bystander(c)]
        self.creatures = sorted(self.state.creatures.values(), key=lambda creature: (creature.foe, creature.hp))
        self.places = {creature.name: place for place, creature in enumerate(self.creatures)}
        self.size = len(self.creatures)
        self.players = sum(not creature.foe for creature in self.creatures)
        self.party = [place for place in range(self.players) if is_member(self.creatures[place])]
        """The places of the player characters, without their allies and followers."""
        self._check()

    def side(self, foe: bool) -> range:
        return range(self.players, self.size) if foe else range(self.players)

    def _check(self) -> None:
        where, or_join = ("is in the fight", ", or have one join the fight") if self.state.fight else ("is living", "")
        if not self.party:
            raise NoForecast(f"A forecast needs two sides, and no player character {where}. Add one{or_join}.")
        if self.players == self.size:
            raise NoForecast(f"A forecast needs two sides, and no foe {where}. Add one{or_join}.")
        if self.size > MOST_FIGHTERS:
            raise NoForecast(f"A forecast takes at most {MOST_FIGHTERS} creatures, not {self.size:,}. Remove some.")
