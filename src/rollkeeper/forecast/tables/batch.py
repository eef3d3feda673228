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
        self._crowd = Crowd(tables, lineup, fights, rng)
        self.round = round
        tactics = tables.model.tactics.chosen
        self._focuses = np.array([FOCUS in tactics.of(foe) for foe in (False, True)])
        self._only_attacks = not {AID, STAND} & (tactics.party | tactics.foes)
        self._interrupters, self._rewards_kills = tables.interrupters(lineup), tables.model.rewards_kills()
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
        while self.round < MOST_ROUNDS and crowd.still_going > leave:
            self.round += 1
            for row, begun in (order.present_round if self.round == 1 else order.later_rounds) or rolled:
                yield from self._turn(row, begun)
            self._phase(slice(0, lineup.size * crowd.fights), ROUND)
            for row in order.surprised if self.round == 1 else ():
                self._phase(crowd.whole_row(row), ENTER)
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
        row, is_played = crowd.whole_row(number), crowd.going
        if not begun:
            self._count_down(number, "start")
            if self._interrupters:
                # The role of the dead is 0.
                is_played = crowd.readiness.where(tables.role, row)
            self._phase(row, START)
            self._retire()
        while len(fights := self._able(row)):
            self._act(fights, fights + row.start)
            yield
        for place in self._interrupters:
            fights = (crowd.going & is_played & (crowd.fighters[:, place] // crowd.fights != number)).nonzero()[0]
            if len(fights := fights[tables.interruption(crowd.readiness[crowd.fighters[fights, place]]) != 0]):
                self._act(fights, crowd.fighters[fights, place], interrupted=number)
        self._phase(row, END)
        self._count_down(number, "end")
        self._retire()
        yield

    def _able(self, row: slice) -> Ints:
        """The fights that go on, and in which the fighter of this row has an action to take."""
        tables, crowd = self._tables, self._crowd
        can_act = crowd.readiness.where(tables.action, row)
        if NEEDY in crowd.firsts:
            is_needed = crowd.firsts[NEEDY][crowd.side[np.arange(row.start, row.stop)]] >= 0
            can_act = np.where(is_needed, crowd.readiness.where(tables.action_with_ally_down, row), can_act)
        can_act &= crowd.going
        return can_act.nonzero()[0]

    def _act(self, fights: Ints, actors: Ints, interrupted: int | None = None) -> None:
        """One fighter acts in each of these fights. Out of their turn, `interrupted` is the row whose turn it is."""
        tables, crowd, rng = self._tables, self._crowd, self._rng
        readinesses, sides = crowd.readiness[actors], crowd.side[actors]
        actions = (tables.action if interrupted is None else tables.interruption)(readinesses)
        if NEEDY in crowd.firsts and interrupted is None:
            actions = np.where(crowd.firsts[NEEDY][sides] >= 0, tables.action_with_ally_down(readinesses), actions)
        targets = self._targets(fights, actors, sides, actions)
        defending = crowd.readiness[targets]
        outcomes = tables.outcome(actions, tables.target_key(defending), rng)
        points, changes = tables.points(outcomes), tables.to_target(outcomes)
        if interrupted is not None:
            changes = np.where(targets // crowd.fights == interrupted, tables.to_owner(outcomes), changes)
        if tables.model.has_reactions:
            crowd.readiness[targets] = tables.target_after(defending, points, rng)
        landed = (changes != 0).nonzero()[0]
        moved = crowd.change(targets.take(landed), changes.take(landed))
        if not self._only_attacks:
            # The actor may have been its own target.
            readinesses = crowd.readiness[actors]
        crowd.readiness[actors] = tables.actor_after(readinesses, points, rng)
        if len(moved) and (self._rewards_kills or tables.may_have_timers()):
            moved = landed.take(moved)
            after = crowd.readiness[targets.take(moved)]
            if len(kills := moved[tables.role(after) == DEAD]):
                killers = tables.killer_after(readinesses.take(kills), points.take(kills), rng)
                crowd.readiness[actors.take(kills)] = killers
            if len(timed := moved[tables.timers(after) == NEWLY_TIMED]):
                self._is_awaited[actors[timed]] = True
                crowd.change(targets[timed], self._timer_ties[crowd.place[actors[timed]]])
        if tables.changes_actors:
            crowd.change(actors, tables.to_actor(outcomes))
        self._retire()

    def _targets(self, fights: Ints, actors: Ints, sides: Ints, actions: Ints) -> Ints:
        """A fighter for each action to be aimed at."""
        crowd, enemies = self._crowd, sides ^ 1
        targets = crowd.any_standing(fights, enemies)
        if STANDING in crowd.firsts:
            targets = np.where(self._focuses[sides & 1], crowd.firsts[STANDING][enemies], targets)
        if not self._only_attacks:
            aims = self._tables.aim(actions)
            targets = np.where(aims == AT_FOE, targets, actors)
            if NEEDY in crowd.firsts:
                targets = np.where(aims == AT_ALLY, crowd.firsts[NEEDY][sides], targets)
        return targets

    def _phase(self, rows: slice, phase: int) -> None:
        tables, crowd = self._tables, self._crowd
        changes_points, changes_health = tables.does_anything(phase)
        if changes_points:
            crowd.readiness.replace(tables.after_phase[phase], rows)
        if changes_health:
            is_affected = crowd.health.where(tables.is_affected[phase], rows).reshape(-1, crowd.fights) & crowd.going
            if len(affected := is_affected.ravel().nonzero()[0]):
                crowd.change(affected + rows.start, phase, together=len(is_affected) > 1)

    def _count_down(self, number: int, boundary: Boundary) -> None:
        crowd = self._crowd
        if not self._tables.has_timers or not len(fighters := (row := crowd.row(number))[self._is_awaited[row]]):
            return
        everyone = crowd.fighters[crowd.side[fighters] >> 1]
        timed = self._tables.timers(crowd.readiness[everyone]) > 0
        self._is_awaited[fighters] = timed.any(axis=1)
        crowd.change(
            everyone[timed], self._countdowns[boundary][crowd.place[fighters[timed.nonzero()[0]]]], together=True
        )
