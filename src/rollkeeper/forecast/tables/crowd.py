"""The creatures of many fights at once, and who among them is still standing.

A *fighter* is one creature in one fight, as an index into a few flat arrays. These hold one *row* of all the fights for
each position in the order. The *sides* of fight `n` are `2n` for the party and `2n + 1` for the foes.
"""

from typing import Generic, NamedTuple

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.tables.cache import NEEDY, STANDING, Tables
from rollkeeper.forecast.tables.lookup import Bools, Ints
from rollkeeper.forecast.tactics import AID, FOCUS
from rollkeeper.forecast.tally import Endings

_MOST_IDS = 2**32 - 1


class Packed:
    """Whole numbers kept narrow, so that a crowd fits the processor's cache, and read wide, as numpy wants indexes."""

    def __init__(self, values: Ints, most: int) -> None:
        self._values = values.astype(np.min_scalar_type(most))

    def __getitem__(self, at: Ints) -> Ints:
        return self._values.take(at).astype(np.intp)

    def __setitem__(self, at: Ints, values: Ints) -> None:
        self._values[at] = values.astype(self._values.dtype)


class Fights(NamedTuple):
    """A row for each fight. `orders` has its places in the order of their turns, and the others a column a place."""

    orders: Ints
    healths: Ints
    readinesses: Ints
    dropped: Bools

    @classmethod
    def begun(cls, tables: Tables[C, R], lineup: Lineup[C, R], orders: Ints) -> "Fights":
        healths, readinesses = (np.broadcast_to(ids, orders.shape) for ids in tables.enter(lineup))
        return cls(orders, healths, readinesses, np.zeros(orders.shape, bool))

    def endings(self, tables: Tables[C, R]) -> Endings:
        deaths = np.zeros(len(tables.healths))
        for health in np.bincount(self.healths.ravel()).nonzero()[0].tolist():
            deaths[health] = tables.death(health)
        return Endings(
            tables.role(self.readinesses) == STANDING, self.dropped, deaths[self.healths], tables.hp(self.healths)
        )


class Crowd(Generic[C, R]):
    """A fight that ends is left as it is: no step may touch one that is not `going`."""

    def __init__(self, tables: Tables[C, R], lineup: Lineup[C, R], start: Fights, rng: np.random.Generator) -> None:
        self._tables, self._lineup, self._rng = tables, lineup, rng
        self._orders = orders = start.orders
        self.fights = fights = len(orders)
        self.place = orders.T.ravel()
        cells = (orders.T + np.arange(0, orders.size, lineup.size)).ravel()
        self.health, self.readiness = (
            Packed(ids.ravel()[cells], _MOST_IDS) for ids in (start.healths, start.readinesses)
        )
        sides = (np.arange(0, 2 * fights, 2) + (lineup.players <= orders.T)).ravel()
        self.side = Packed(sides, 2 * fights)
        self.fighters: Ints = np.empty(orders.shape, np.intp)
        """The fighter of each place in each fight."""
        self.fighters.ravel()[cells] = np.arange(orders.size)
        self.going, self.side_goes_on = np.ones(fights, bool), np.ones(2 * fights, bool)
        self._dropped = start.dropped.ravel()[cells]
        self._beaten: list[Ints] = []

        # Each side has a stretch of `_ranks`, with the rows of the `_count` who are standing first.
        sizes = [lineup.players, lineup.size - lineup.players]
        self._stretch = max(sizes)
        rank = sides * self._stretch + self.place - (sides & 1) * lineup.players
        self._rank = Packed(rank, 2 * fights * self._stretch)
        self._ranks = Packed(np.zeros(2 * fights * self._stretch, np.intp), lineup.size)
        self._ranks[rank] = np.arange(lineup.size).repeat(fights)
        self._count = Packed(np.tile(sizes, fights), lineup.size)
        self._claims = np.zeros(2 * fights, np.intp)

        tactics = tables.model.tactics.chosen
        self.firsts = {
            role: np.zeros(2 * fights, np.intp)
            for role, tactic in ((STANDING, FOCUS), (NEEDY, AID))
            if tactic in tactics.party | tactics.foes
        }
        """For the roles that a tactic summaries for, each side's first such creature in the lineup, or -1."""
        self._find_firsts(np.arange(2 * fights))
        down = (tables.role(start.readinesses.take(cells)) != STANDING).nonzero()[0]
        self._shift(down, np.ones(len(down), bool))

    def row(self, number: int) -> Ints:
        """The fighters at one position of the order, in the fights that are going."""
        return self.going.nonzero()[0] + number * self.fights

    def any_standing(self, sides: Ints) -> Ints:
        """A standing fighter, drawn at random, for each of these sides."""
        points = self._rng.random(len(sides))
        points *= self._count[sides]
        ranks = points.astype(np.intp)
        ranks += sides * self._stretch
        fighters = self._ranks[ranks]
        fighters *= self.fights
        fighters += sides >> 1
        return fighters

    def change(self, fighters: Ints, changes: Ints | int) -> Ints:
        """Change some fighters' health, and all that follows it. Gives the indexes of those with a new summary."""
        tables = self._tables
        before = self.health[fighters]
        after = self.health[fighters] = tables.change(before, changes, self._rng)
        summaries = tables.summary(after)
        moved: Ints = (summaries != tables.summary(before)).nonzero()[0]
        if len(moved):
            fighters = fighters[moved]
            was = self.readiness[fighters]
            now = self.readiness[fighters] = tables.with_summary(was, summaries[moved], self._rng)
            stood = tables.role(was) == STANDING
            shifted = (stood != (tables.role(now) == STANDING)).nonzero()[0]
            self._shift(fighters[shifted], stood[shifted])
            if self.firsts:
                self._find_firsts(self.side[fighters])
        return moved

    def retire(self) -> int:
        """End the fights in which a side has fallen, and give their number."""
        if not self._beaten:
            return 0
        sides, self._beaten = np.concatenate(self._beaten), []
        before = np.count_nonzero(self.going)
        sides = sides[self._count[sides] == 0]
        self.going[sides >> 1] = self.side_goes_on[sides] = self.side_goes_on[sides ^ 1] = False
        return int(before - np.count_nonzero(self.going))

    def as_fights(self) -> Fights:
        return Fights(
            self._orders, self.health[self.fighters], self.readiness[self.fighters], self._dropped[self.fighters]
        )

    def _shift(self, fighters: Ints, falls: Bools) -> None:
        """Swap each across the line between the standing and the others, one of a side at a time."""
        self._dropped[fighters] = True
        while len(fighters):
            sides = self.side[fighters]
            self._claims[sides] = fighters
            later = self._claims[sides] != fighters
            now = (~later).nonzero()[0]
            self._swap(fighters[now], sides[now], falls[now])
            fighters, falls = fighters[later], falls[later]

    def _swap(self, fighters: Ints, sides: Ints, falls: Bools) -> None:
        staying = self._count[sides] - falls
        line, rank = sides * self._stretch + staying, self._rank[fighters]
        own, other = self._ranks[rank], self._ranks[line]
        self._ranks[rank], self._rank[other * self.fights + (sides >> 1)] = other, rank
        self._ranks[line], self._rank[fighters] = own, line
        counts = self._count[sides] = staying + ~falls
        if not counts.all():
            self._beaten.append(sides[counts == 0])

    def _find_firsts(self, sides: Ints) -> None:
        for foe in (False, True) if self.firsts else ():
            some, places = sides[sides & 1 == foe], self._lineup.side(foe)
            fighters = self.fighters[some >> 1, places.start : places.stop]
            roles = self._tables.role(self.readiness[fighters])
            for role, firsts in self.firsts.items():
                chosen = fighters[np.arange(len(some)), (roles == role).argmax(axis=1)]
                firsts[some] = np.where(self._tables.role(self.readiness[chosen]) == role, chosen, -1)
