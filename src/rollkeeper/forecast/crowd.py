"""The creatures of many fights at once, and who among them is still standing.

Each has a *spot* in a few flat arrays, which hold one *row* of all the fights for each position in the order. The
*sides* of fight `n` are `2n` for the party and `2n + 1` for the foes.
"""

import numpy as np

from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.lookup import Bools, Ints
from rollkeeper.forecast.tables import NEEDY, STANDING, Tables
from rollkeeper.forecast.tally import Endings


class Crowd:
    """A fight that ends is copied aside and then filled with nobodies, on whom no step has any effect."""

    def __init__(self, tables: Tables, lineup: Lineup, orders: Ints, rng: np.random.Generator) -> None:
        """`orders` has the places of each fight's creatures, in the order of their rows."""
        self._tables, self._lineup, self._rng = tables, lineup, rng
        self.fights = fights = len(orders)
        self.place = orders.T.ravel()
        self.body, self.stance = (np.array(ids)[self.place] for ids in tables.enter(lineup))
        self.side = (np.arange(0, 2 * fights, 2) + (lineup.players <= orders.T)).ravel()
        self.spots: Ints = np.empty_like(orders)
        """The spot of each place in each fight."""
        self.spots[self.side >> 1, self.place] = np.arange(orders.size)
        self.going = np.ones(fights, bool)
        self._last = np.zeros((2, *orders.shape), np.intp)
        self._dropped = np.zeros(orders.size, bool)
        self._beaten: list[Ints] = []

        # Each side has a stretch of `ranks` that begins at its `start`, with the `count` who are standing first.
        self.ranks = self.spots.flatten()
        self.start = np.add.outer(np.arange(fights) * lineup.size, [0, lineup.players]).ravel()
        self.count = np.tile([lineup.players, lineup.size - lineup.players], fights)
        self._rank = self.start[self.side & ~1] + self.place
        self._claims = np.zeros(2 * fights, np.intp)

        tactics = tables.model.tactics
        self.firsts = {
            role: np.zeros(2 * fights, np.intp)
            for role, tactic in ((STANDING, "focus"), (NEEDY, "aid"))
            if tactic in tactics.party | tactics.foes
        }
        """For the roles that a tactic looks for, each side's first such creature in the lineup, or -1."""
        self._find_firsts(np.arange(2 * fights))
        down = (tables.role(self.stance) != STANDING).nonzero()[0]
        self._shift(down, np.ones(len(down), bool))

    def row(self, number: int) -> slice:
        return slice(number * self.fights, (number + 1) * self.fights)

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
        """Put aside the fights in which a side has fallen, and give their number."""
        if not self._beaten:
            return 0
        sides, self._beaten = np.concatenate(self._beaten), []
        over = np.zeros(self.fights, bool)
        over[sides[self.count[sides] == 0] >> 1] = True
        return self._put_aside(over.nonzero()[0])

    def endings(self) -> Endings:
        self._put_aside(self.going.nonzero()[0])
        tables, (bodies, stances) = self._tables, self._last
        deaths = np.zeros(len(tables.bodies))
        for body in np.bincount(bodies.ravel()).nonzero()[0].tolist():
            deaths[body] = tables.death(body)
        return Endings(tables.role(stances) == STANDING, self._dropped[self.spots], deaths[bodies], tables.hp(bodies))

    def _put_aside(self, fights: Ints) -> int:
        self.going[fights] = False
        spots = self.spots.take(fights, axis=0)
        for last, live in zip(self._last, (self.body, self.stance), strict=True):
            last[fights], live[spots] = live[spots], 0
        return len(fights)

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
        staying = self.count[sides] - falls
        line, rank = self.start[sides] + staying, self._rank[spots]
        others = self.ranks[rank] = self.ranks[line]
        self._rank[others] = rank
        self.ranks[line], self._rank[spots] = spots, line
        counts = self.count[sides] = staying + ~falls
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
