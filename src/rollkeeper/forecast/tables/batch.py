"""Many fights played in step. Every step works on an array of a `Crowd`'s fighters."""

from collections.abc import Iterator
from typing import Generic

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.effects import Boundary
from rollkeeper.core.state import R
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.plan import MOST_ROUNDS
from rollkeeper.forecast.tables.cache import (
    AT_ALLY,
    AT_FOE,
    DEAD,
    END,
    ENTER,
    NEEDY,
    NEWLY_TIMED,
    ROUND,
    STANDING,
    START,
    Tables,
)
from rollkeeper.forecast.tables.crowd import Crowd, Fights
from rollkeeper.forecast.tables.lookup import Ints
from rollkeeper.forecast.tables.order import Turn, order_of
from rollkeeper.forecast.tactics import AID, FOCUS, STAND
from rollkeeper.forecast.tally import Tally

_SPOTS_AT_ONCE = 15_000
"""Fights are tallied a few at a time, in arrays that are small enough to be used again."""


class Batch(Generic[C, R]):
    def __init__(
        self,
        tables: Tables[C, R],
        lineup: Lineup[C, R],
        fights: Fights,
        round: int,
        rng: np.random.Generator,
        tally: Tally,
    ) -> None:
        """The fights have played `round` rounds so far."""
        self._tables, self._lineup, self._rng, self._tally = tables, lineup, rng, tally
        self._crowd = crowd = Crowd(tables, lineup, fights, rng)
        self.round = round
        tactics = tables.model.tactics.chosen
        self._focuses = np.array([FOCUS in tactics.of(foe) for foe in (False, True)])
        self._only_attacks = not {AID, STAND} & (tactics.party | tactics.foes)
        self._interrupters = tables.interrupters(lineup)
        names = list(lineup.places)
        self._timer_ties = np.array([tables.tying_timers_to(name) for name in names])
        boundaries: tuple[Boundary, ...] = ("start", "end")
        self._countdowns = {
            boundary: np.array([tables.countdown(name, boundary) for name in names]) for boundary in boundaries
        }
        marks = {effect.timer.who for creature in lineup.creatures for effect in creature.effects if effect.timer}
        self._is_awaited = np.array([name in marks or round > 0 for name in names]).take(fights.orders.T).ravel()
        """Whether a timer may be waiting for this fighter's turn."""

    def play(self, leave: float) -> Iterator[None]:
        """Play whole rounds until no more than `leave` fights go on. It pauses after each action and turn."""
        lineup, crowd, order = self._lineup, self._crowd, order_of(self._lineup)
        rolled = [Turn(row) for row in range(lineup.size)]
        self._retire()
        while self.round < MOST_ROUNDS and np.count_nonzero(crowd.going) > leave:
            self.round += 1
            for row, begun in (order.present_round if self.round == 1 else order.later_rounds) or rolled:
                yield from self._turn(row, begun)
            if any(self._tables.does_anything(ROUND)):
                self._phase(np.tile(crowd.going, lineup.size).nonzero()[0], ROUND)
            for row in order.surprised if self.round == 1 else ():
                self._phase(crowd.row(row), ENTER)
            self._retire()

    def finish(self) -> Fights:
        """Tally the fights that are over or endless, and give the others."""
        crowd, tables = self._crowd, self._tables
        goes_on = crowd.going & (self.round < MOST_ROUNDS)
        over, at_once = (~goes_on).nonzero()[0], max(1, _SPOTS_AT_ONCE // self._lineup.size)
        for first in range(0, len(over), at_once):
            some = over[first : first + at_once]
            self._tally.add(crowd.as_fights(some).endings(tables), np.ones(len(some)))
        return crowd.as_fights(goes_on.nonzero()[0])

    def _retire(self) -> None:
        if over := self._crowd.retire():
            self._tally.ended(self.round, over)

    def _turn(self, number: int, begun: bool) -> Iterator[None]:
        """The turn of one who is dead as it starts is passed over, so nobody interrupts it."""
        tables, crowd = self._tables, self._crowd
        actors = owners = crowd.row(number)
        if not begun:
            self._count_down(actors, "start")
            if self._interrupters:
                owners = actors[tables.role(crowd.readiness[actors]) != DEAD]
            self._phase(actors, START)
            self._retire()
        while len(actors := self._act(actors)):
            self._retire()
            yield
        for place in self._interrupters:
            others = crowd.fighters[owners[crowd.place[owners] != place] - number * crowd.fights, place]
            self._act(others, interrupted=number)
            self._retire()
        self._phase(row := crowd.row(number), END)
        self._count_down(row, "end")
        self._retire()
        yield

    def _act(self, fighters: Ints, interrupted: int | None = None) -> Ints:
        """Each of these fighters takes an action, if it has one and its fight goes on. Gives those who did.

        If it is not their own turn, `interrupted` is the row whose turn it is.
        """
        tables, crowd = self._tables, self._crowd
        readinesses = crowd.readiness[fighters]
        actions = (tables.action if interrupted is None else tables.interruption)(readinesses)
        if NEEDY in crowd.firsts and interrupted is None:
            is_needed = crowd.firsts[NEEDY][crowd.side[fighters]] >= 0
            actions = np.where(is_needed, tables.action_with_ally_down(readinesses), actions)
        if not np.count_nonzero(can_act := actions != 0):
            return fighters[:0]
        sides = crowd.side[fighters]
        can_act &= crowd.side_goes_on.take(sides)
        if len(able := can_act.nonzero()[0]) < len(fighters):
            fighters, actions, sides = fighters.take(able), actions.take(able), sides.take(able)
        if len(fighters):
            self._resolve(fighters, actions, self._targets(fighters, sides, actions), interrupted)
        return fighters

    def _resolve(self, actors: Ints, actions: Ints, targets: Ints, interrupted: int | None) -> None:
        tables, crowd, rng = self._tables, self._crowd, self._rng
        defending = crowd.readiness[targets]
        outcomes = tables.outcome(actions, tables.target_key(defending), rng)
        points, changes = tables.points(outcomes), tables.to_target(outcomes)
        if interrupted is not None:
            changes = np.where(targets // crowd.fights == interrupted, tables.to_owner(outcomes), changes)
        if tables.model.has_reactions:
            crowd.readiness[targets] = tables.target_after(defending, points, rng)
        landed = (changes != 0).nonzero()[0]
        moved = landed.take(crowd.change(targets.take(landed), changes.take(landed)))
        readinesses = crowd.readiness[actors]
        crowd.readiness[actors] = tables.actor_after(readinesses, points, rng)
        if len(moved):
            after = crowd.readiness[targets.take(moved)]
            if len(kills := moved[tables.role(after) == DEAD]):
                killers = tables.killer_after(readinesses.take(kills), points.take(kills), rng)
                crowd.readiness[actors.take(kills)] = killers
            if len(timed := moved[tables.timers(after) == NEWLY_TIMED]):
                self._is_awaited[actors[timed]] = True
                crowd.change(targets[timed], self._timer_ties[crowd.place[actors[timed]]])
        if tables.changes_actors:
            crowd.change(actors, tables.to_actor(outcomes))

    def _targets(self, actors: Ints, sides: Ints, actions: Ints) -> Ints:
        """A fighter for each action to be aimed at."""
        crowd, enemies = self._crowd, sides ^ 1
        targets = crowd.any_standing(enemies)
        if STANDING in crowd.firsts:
            targets = np.where(self._focuses[sides & 1], crowd.firsts[STANDING][enemies], targets)
        if not self._only_attacks:
            aims = self._tables.aim(actions)
            targets = np.where(aims == AT_FOE, targets, actors)
            if NEEDY in crowd.firsts:
                targets = np.where(aims == AT_ALLY, crowd.firsts[NEEDY][sides], targets)
        return targets

    def _phase(self, fighters: Ints, phase: int) -> None:
        tables, crowd = self._tables, self._crowd
        changes_points, changes_health = tables.does_anything(phase)
        if changes_points:
            crowd.readiness[fighters] = tables.after_phase[phase](crowd.readiness[fighters])
        if changes_health and len(affected := (tables.is_affected[phase](crowd.health[fighters]) != 0).nonzero()[0]):
            crowd.change(fighters.take(affected), phase, together=phase == ROUND)

    def _count_down(self, row: Ints, boundary: Boundary) -> None:
        crowd = self._crowd
        if not self._tables.has_timers or not len(fighters := row[self._is_awaited[row]]):
            return
        everyone = crowd.fighters[crowd.side[fighters] >> 1]
        timed = self._tables.timers(crowd.readiness[everyone]) > 0
        self._is_awaited[fighters] = timed.any(axis=1)
        crowd.change(everyone[timed], self._countdowns[boundary][crowd.place[fighters[timed.nonzero()[0]]]], together=True)
