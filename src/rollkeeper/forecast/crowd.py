"""The creatures of many fights at once, and who among them is still standing.

Each has a *spot* in a few flat arrays, which hold one *row* of all the fights for each position in the order. The
*sides* of fight `n` are `2n` for the party and `2n + 1` for the foes.
"""

from typing import NamedTuple

import numpy as np

from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.lookup import Bools, Ints
from rollkeeper.forecast.tables import NEEDY, STANDING, Tables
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
    bodies: Ints
    stances: Ints
    dropped: Bools

    @classmethod
    def begun(cls, tables: Tables, lineup: Lineup, orders: Ints) -> "Fights":
        bodies, stances = (np.broadcast_to(ids, orders.shape) for ids in tables.enter(lineup))
        return cls(orders, bodies, stances, np.zeros(orders.shape, bool))

    def endings(self, tables: Tables) -> Endings:
        deaths = np.zeros(len(tables.bodies))
        for body in np.bincount(self.bodies.ravel()).nonzero()[0].tolist():
            deaths[body] = tables.death(body)
        return Endings(tables.role(self.stances) == STANDING, self.dropped, deaths[self.bodies], tables.hp(self.bodies))


class Crowd:
    """A fight that ends is left as it is: no step may touch one that is not `going`."""

    def __init__(self, tables: Tables, lineup: Lineup, start: Fights, rng: np.random.Generator) -> None:
        self._tables, self._lineup, self._rng = tables, lineup, rng
        self._orders = orders = start.orders
        self.fights = fights = len(orders)
        self.place = orders.T.ravel()
        cells = (orders.T + np.arange(0, orders.size, lineup.size)).ravel()
        self.body, self.stance = (Packed(ids.ravel()[cells], _MOST_IDS) for ids in (start.bodies, start.stances))
        sides = (np.arange(0, 2 * fights, 2) + (lineup.players <= orders.T)).ravel()
        self.side = Packed(sides, 2 * fights)
        self.spots: Ints = np.empty(orders.shape, np.intp)
        """The spot of each place in each fight."""
        self.spots.ravel()[cells] = np.arange(orders.size)
        self.going = np.ones(fights, bool)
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

        tactics = tables.model.tactics
        self.firsts = {
            role: np.zeros(2 * fights, np.intp)
            for role, tactic in ((STANDING, "focus"), (NEEDY, "aid"))
            if tactic in tactics.party | tactics.foes
        }
        """For the roles that a tactic looks for, each side's first such creature in the lineup, or -1."""
        self._find_firsts(np.arange(2 * fights))
        down = (tables.role(start.stances.take(cells)) != STANDING).nonzero()[0]
        self._shift(down, np.ones(len(down), bool))

    def row(self, number: int) -> Ints:
        """Its spots in the fights that are going."""
        return self.going.nonzero()[0] + number * self.fights

    def any_standing(self, sides: Ints) -> Ints:
        """The spot of one at random from each of these sides."""
        points = self._rng.random(len(sides))
        points *= self._count[sides]
        ranks = points.astype(np.intp)
        ranks += sides * self._stretch
        spots = self._ranks[ranks]
        spots *= self.fights
        spots += sides >> 1
        return spots

    def change(self, spots: Ints, changes: Ints | int) -> Ints:
        """Change bodies, and bring all else into line. Gives the indexes of the spots whose look has changed."""
        tables = self._tables
        before = self.body[spots]
        after = self.body[spots] = tables.change(before, changes, self._rng)
        looks = tables.look(after)
        moved: Ints = (looks != tables.look(before)).nonzero()[0]
        if len(moved):
            spots = spots[moved]
            was = self.stance[spots]
            now = self.stance[spots] = tables.restance(was, looks[moved], self._rng)
            stood = tables.role(was) == STANDING
            shifted = (stood != (tables.role(now) == STANDING)).nonzero()[0]
            self._shift(spots[shifted], stood[shifted])
            if self.firsts:
                self._find_firsts(self.side[spots])
        return moved

    def retire(self) -> int:
        """End the fights in which a side has fallen, and give their number."""
        if not self._beaten:
            return 0
        sides, self._beaten = np.concatenate(self._beaten), []
        before = np.count_nonzero(self.going)
        self.going[sides[self._count[sides] == 0] >> 1] = False
        return int(before - np.count_nonzero(self.going))

    def as_fights(self) -> Fights:
        return Fights(self._orders, self.body[self.spots], self.stance[self.spots], self._dropped[self.spots])

    def _shift(self, spots: Ints, falls: Bools) -> None:
        """Swap each across the line between the standing and the others, one of a side at a time."""
        self._dropped[spots] = True
        while len(spots):
            sides = self.side[spots]
            self._claims[sides] = spots
            later = self._claims[sides] != spots
            now = (~later).nonzero()[0]
            self._swap(spots[now], sides[now], falls[now])
            spots, falls = spots[later], falls[later]

    def _swap(self, spots: Ints, sides: Ints, falls: Bools) -> None:
        staying = self._count[sides] - falls
        line, rank = sides * self._stretch + staying, self._rank[spots]
        own, other = self._ranks[rank], self._ranks[line]
        self._ranks[rank], self._rank[other * self.fights + (sides >> 1)] = other, rank
        self._ranks[line], self._rank[spots] = own, line
        counts = self._count[sides] = staying + ~falls
        if not counts.all():
            self._beaten.append(sides[counts == 0])

    def _find_firsts(self, sides: Ints) -> None:
        for foe in (False, True) if self.firsts else ():
            some, places = sides[sides & 1 == foe], self._lineup.side(foe)
            spots = self.spots[some >> 1, places.start : places.stop]
            roles = self._tables.role(self.stance[spots])
            for role, firsts in self.firsts.items():
                chosen = spots[np.arange(len(some)), (roles == role).argmax(axis=1)]
                firsts[some] = np.where(self._tables.role(self.stance[chosen]) == role, chosen, -1)
