"""The creatures of many fights at once, and who among them is still standing.

A *fighter* is one creature in one fight, as an index into a few flat arrays. These hold one *row* of all the fights for
each position in the order. The *sides* of fight `n` are `2n` for the party and `2n + 1` for the foes.
"""

from typing import Generic, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.tables.cache import NEEDY, STANDING, Tables
from rollkeeper.forecast.tables.lookup import UNCHECKED, Bools, Column, Ints
from rollkeeper.forecast.tactics import AID, FOCUS
from rollkeeper.forecast.tally import Endings

_MOST_IDS = 2**32 - 1


class Packed:
    """Whole numbers kept narrow, so that a crowd fits the processor's cache, and read wide, as numpy wants indexes."""

    def __init__(self, size: int, most: int) -> None:
        self._values = np.zeros(size, np.min_scalar_type(most))

    def __getitem__(self, at: Ints) -> Ints:
        return self._values.take(at, mode=UNCHECKED).astype(np.intp)

    def __setitem__(self, at: Ints | slice, values: Ints) -> None:
        self._values[at] = values.astype(self._values.dtype)

    def narrow(self, at: Ints) -> NDArray[np.unsignedinteger]:
        """For arithmetic that widens them anyway."""
        return self._values.take(at, mode=UNCHECKED)

    def where(self, column: Column[C], rows: slice) -> Bools:
        """Whether a column is other than 0, for each of a stretch of these ids."""
        return cast(Bools, column.narrow(np.bool_).take(self._values[rows], mode=UNCHECKED))

    def replace(self, column: Column[C], rows: slice) -> None:
        self._values[rows] = column.narrow(self._values.dtype.type).take(self._values[rows], mode=UNCHECKED)


class Fights(NamedTuple):
    """A row for each fight. `orders` has its places in the order of their turns, and the others a column a place."""

    orders: Ints
    healths: Ints
    readinesses: Ints
    dropped: Bools

    @classmethod
    def begun(cls, tables: Tables[C, R], lineup: Lineup[C, R], orders: Ints) -> "Fights":
        entered = tables.enter(lineup)
        for health in entered[0]:
            tables.spans.expect(health)
        healths, readinesses = (np.tile(np.array(ids, np.int32), (len(orders), 1)) for ids in entered)
        return cls(orders, cast(Ints, healths), cast(Ints, readinesses), np.zeros(orders.shape, bool))

    def endings(self, tables: Tables[C, R]) -> Endings:
        healths, deaths = self.healths.T, np.zeros(len(tables.healths))
        for health in np.bincount(healths.ravel()).nonzero()[0].tolist():
            deaths[health] = tables.death(health)
        standing = tables.role(self.readinesses.T) == STANDING
        return Endings(standing.T, self.dropped, deaths.take(healths).T, tables.hp(healths).T)


class Crowd(Generic[C, R]):
    """A fight that ends is left as it is: a step may change nothing but points in one that is not `going`."""

    def __init__(self, tables: Tables[C, R], lineup: Lineup[C, R], start: Fights, rng: np.random.Generator) -> None:
        self._tables, self._lineup, self._rng = tables, lineup, rng
        self._orders = orders = start.orders
        self.fights = fights = len(orders)
        sizes, numbers = [lineup.players, lineup.size - lineup.players], np.arange(fights)
        spots, self._stretch = orders.size, max(sizes)
        self.place, self.side = Packed(spots, lineup.size), Packed(spots, 2 * fights)
        self.health, self.readiness = Packed(spots, _MOST_IDS), Packed(spots, _MOST_IDS)
        self.fighters: Ints = np.empty(orders.shape, np.intp)
        """The fighter of each place in each fight."""
        self.going, self.still_going = np.ones(fights, bool), fights
        self._dropped = np.empty(spots, bool)
        self._beaten: list[Ints] = []

        # Each side has a stretch of `_ranks`, with the rows of the `_count` who are standing first.
        self._rank = Packed(spots, 2 * fights * self._stretch)
        self._ranks = Packed(2 * fights * self._stretch, lineup.size)
        self._count = Packed(2 * fights, lineup.size)
        self._count[:] = np.tile(sizes, fights)
        # A row at a time, since fresh memory for arrays of everyone costs more than the work on them.
        healths, readinesses, dropped, down = *(each.ravel() for each in start[1:]), []
        for number, places in enumerate(orders.T):
            row, cells = self.whole_row(number), numbers * lineup.size + places
            are_foes, fighters = places >= lineup.players, numbers + row.start
            sides = self.side[row] = 2 * numbers + are_foes
            ranks = self._rank[row] = sides * self._stretch + places - are_foes * lineup.players
            self._ranks[ranks] = np.full(fights, number)
            self.place[row], self.fighters.ravel()[cells] = places, fighters
            self.health[row], self._dropped[row] = healths.take(cells), dropped.take(cells)
            ready = self.readiness[row] = readinesses.take(cells)
            down.append(fighters[tables.role(ready) != STANDING])
        self._claims = np.zeros(2 * fights, np.intp)

        tactics = tables.model.tactics.chosen
        self.firsts = {
            role: np.zeros(2 * fights, np.intp)
            for role, tactic in ((STANDING, FOCUS), (NEEDY, AID))
            if tactic in tactics.party | tactics.foes
        }
        """For the roles that a tactic summaries for, each side's first such creature in the lineup, or -1."""
        self._find_firsts(np.arange(2 * fights))
        self._shift(fallen := np.concatenate(down), np.ones(len(fallen), np.intp))

    def row(self, number: int) -> Ints:
        """The fighters at one position of the order, in the fights that are going."""
        return self.going.nonzero()[0] + number * self.fights

    def whole_row(self, number: int) -> slice:
        """The same in all fights. It is quicker to read than to pick from."""
        return slice(number * self.fights, (number + 1) * self.fights)

    def any_standing(self, fights: Ints, sides: Ints) -> Ints:
        """A standing fighter, drawn at random, for each of these sides of these fights."""
        points = self._rng.random(len(sides))
        points *= self._count.narrow(sides)
        ranks = points.astype(np.intp)
        ranks += sides * self._stretch
        fighters = self._ranks[ranks]
        fighters *= self.fights
        fighters += fights
        return fighters

    def change(self, fighters: Ints, changes: Ints | int, *, together: bool = False) -> Ints:
        """Change some fighters' health, and all that follows it. Gives the indexes of those with a new summary.

        Unless they are `together`, no two are in one fight.
        """
        tables = self._tables
        before = self.health[fighters]
        after = self.health[fighters] = tables.change(before, changes, self._rng)
        summaries = tables.summary(after)
        moved: Ints = (summaries != tables.summary(before)).nonzero()[0]
        if len(moved):
            fighters = fighters.take(moved)
            was = self.readiness[fighters]
            now = self.readiness[fighters] = tables.with_summary(was, summaries.take(moved), self._rng)
            stood = tables.stands(was)
            if len(shifted := (stood != tables.stands(now)).nonzero()[0]):
                (self._shift if together else self._swap)(fighters.take(shifted), stood.take(shifted))
            if self.firsts:
                self._find_firsts(self.side[fighters])
        return moved

    def retire(self) -> int:
        """End the fights in which a side has fallen, and give their number."""
        if not self._beaten:
            return 0
        for sides in self._beaten:
            self.going[sides[self._count[sides] == 0] >> 1] = False
        before, self.still_going, self._beaten = self.still_going, int(np.count_nonzero(self.going)), []
        return before - self.still_going

    def as_fights(self, some: Ints) -> Fights:
        """Each place's column lies together in memory, since a tally reads them so."""
        fighters = self.fighters.take(some, axis=0).T.copy()
        healths, readinesses = self.health[fighters].T, self.readiness[fighters].T
        return Fights(self._orders.take(some, axis=0), healths, readinesses, self._dropped.take(fighters).T)

    def _shift(self, fighters: Ints, falls: Ints) -> None:
        """Swap each across the line between the standing and the others, one of a side at a time. `falls` is 1 or 0."""
        while len(fighters):
            sides = self.side[fighters]
            self._claims[sides] = fighters
            later = self._claims[sides] != fighters
            now = (~later).nonzero()[0]
            self._swap(fighters[now], falls[now])
            fighters, falls = fighters[later], falls[later]

    def _swap(self, fighters: Ints, falls: Ints) -> None:
        self._dropped[fighters], sides = True, self.side[fighters]
        staying = self._count[sides] - falls
        line, rank = sides * self._stretch + staying, self._rank[fighters]
        own, other = self._ranks[rank], self._ranks[line]
        self._ranks[rank], self._rank[other * self.fights + (sides >> 1)] = other, rank
        self._ranks[line], self._rank[fighters] = own, line
        counts = self._count[sides] = staying + (falls ^ 1)
        if np.count_nonzero(counts) < len(counts):
            self._beaten.append(sides[counts == 0])

    def _find_firsts(self, sides: Ints) -> None:
        for foe in (False, True) if self.firsts else ():
            some, places = sides[sides & 1 == foe], self._lineup.side(foe)
            fighters = self.fighters[some >> 1, places.start : places.stop]
            roles = self._tables.role(self.readiness[fighters])
            for role, firsts in self.firsts.items():
                chosen = fighters[np.arange(len(some)), (roles == role).argmax(axis=1)]
                firsts[some] = np.where(self._tables.role(self.readiness[chosen]) == role, chosen, -1)
