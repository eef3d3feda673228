"""A game's rules, worked out exactly for each small case as it first comes up, and kept by number.

The simulation draws from these tables and the exact solver sums over them. `model` explains health, readiness and
summaries. Id 0 always stands for nothing, or nobody.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, NoReturn, TypeVar

import numpy as np
from msgspec.structs import replace

from rollkeeper.core.creature import C, changed
from rollkeeper.core.effects import Boundary, Effect, Timer
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.timers import count_down
from rollkeeper.core.turns import close_fight, pass_time
from rollkeeper.dice.branching import Explorer, OverBudget
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.sampler import Sampler
from rollkeeper.forecast.battle import LONGEST_AFTERMATH
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.plan import NEGLIGIBLE
from rollkeeper.forecast.tables.lookup import Chances, Column, Ids, Lookup
from rollkeeper.forecast.tables.model import NO_LOG, THIS_TURN, ActionOutcome, HealthChange, TableModel, in_turn_of
from rollkeeper.forecast.tables.spans import Spans
from rollkeeper.forecast.tactics import Intent

T = TypeVar("T")

RUNS_FOR_A_CELL = 50_000

PHASES = START, END, ROUND, ENTER = 1, 2, 3, 4
"""The start and the end of a turn, the end of a round, and entering a fight. Each is also the id of its change."""
ROLES = DEAD, DOWN, NEEDY, STANDING = range(4)
IDLE, AT_FOE, AT_ALLY, AT_SELF = range(4)
UNTIMED, TIMED, NEWLY_TIMED = range(3)
"""Whether a creature has a timer, and whether one of them still names `THIS_TURN`."""
_AIMS = {"foe": AT_FOE, "ally": AT_ALLY, "self": AT_SELF}


class _Rolled(Exception):
    """A rule asked for a die."""


def _refuse(count: int, sides: int) -> NoReturn:
    raise _Rolled


_NO_DICE = Sampler(_refuse)


class Tables(Generic[C, R]):
    """A `Column` gives a number for each id, and a `Lookup` the chances of an id for each pair of ids.

    An *action* is an intent with its actor's key.
    """

    def __init__(self, model: TableModel[C, R]) -> None:
        self.model = model
        self._explorer = Explorer()
        self._does = dict.fromkeys(PHASES, (False, False))
        self._deaths: dict[int, float] = {}
        self._deaths_as_it_ends: dict[int, float] = {}
        game = model.game
        self._hooks = {START: game.start_turn, END: game.end_turn, ROUND: game.end_round, ENTER: game.enter_fight}
        self.has_timers = self.changes_actors = False
        """Whether any timer, and any action that changes its actor's health, has come up so far."""

        healths = self.healths = Ids[C]()
        self.spans = Spans(healths, self._without_dice)
        readinesses = self.readinesses = Ids[C]()
        summaries = self._summaries = Ids[C]()
        keys = self._target_keys = Ids[C]()
        actions = self._actions = Ids[tuple[Intent, C]]()
        points = self._points = Ids[Hashable]()
        outcomes = self._outcomes = Ids[ActionOutcome[C]]()
        changes = self.changes = Ids[HealthChange[C]]()
        for phase in PHASES:
            changes(HealthChange(self._phase, (phase,)))

        self.summary = Column(healths, lambda health: summaries(model.summary_of(health)))
        self.hp = Column(healths, lambda health: max(0, health.hp))
        self.is_affected = {phase: Column(healths, partial(self._is_affected, phase)) for phase in PHASES}
        self.role = Column(readinesses, self._role)
        self.stands = Column(readinesses, lambda readiness: int(self.role[readinesses(readiness)] == STANDING))
        self.timers = Column(readinesses, self._timers)
        self.action = Column(readinesses, partial(self._action, partial(model.next_intent, ally_down=False)))
        self.action_with_ally_down = Column(
            readinesses, partial(self._action, partial(model.next_intent, ally_down=True))
        )
        self.interruption = Column(readinesses, partial(self._action, model.interruption))
        self.target_key = Column(readinesses, lambda readiness: keys(model.target_key(readiness)))
        self.after_phase = {phase: Column(readinesses, partial(self._after_phase, phase)) for phase in PHASES}
        self.aim = Column(actions, lambda action: _AIMS[action[0].aim])
        self.points = Column(outcomes, lambda each: points(each.points))
        self.to_target = Column(outcomes, lambda each: changes(each.to_target) if each.to_target else 0)
        self.to_owner = Column(
            outcomes, lambda each: changes(model.in_own_turn(each.to_target)) if each.to_target else 0
        )
        """It stands for `to_target` where the target is the owner of the turn."""
        self.to_actor = Column(outcomes, lambda each: changes(each.to_actor) if each.to_actor else 0)

        self.outcome = Lookup(actions, keys, self._outcome)
        self.change = Lookup(healths, changes, self._rolled_change, self.spans)
        self.with_summary = Lookup(readinesses, summaries, self._with_summary)
        self.target_after = Lookup(readinesses, points, self._target_after)
        self.actor_after = Lookup(readinesses, points, partial(self._actor_after, kill=False))
        self.killer_after = Lookup(readinesses, points, partial(self._actor_after, kill=True))

    @property
    def size(self) -> int:
        """The memory that they take, in units of about 150 bytes."""
        return len(self.change) + len(self.actor_after) + 4 * (len(self.healths) + len(self.readinesses))

    def enter(self, lineup: Lineup[C, R]) -> tuple[list[int], list[int]]:
        """The health and readiness of each place. Whoever no effect names loses their name, so that equals merge."""
        named = {effect.source for creature in lineup.creatures for effect in creature.effects}

        def timed(effect: Effect) -> Effect:
            timer = effect.timer
            self.has_timers |= timer is not None
            return replace(effect, timer=Timer(timer.rounds)) if timer and timer.who not in lineup.places else effect

        healths, readinesses = [], []
        for creature in lineup.creatures:
            name = creature.name if creature.name in named else "--foe" if creature.foe else "--player"
            creature = changed(creature, name=name, hidden=False, effects=tuple(map(timed, creature.effects)))
            if lineup.state.fight is None:
                creature = self._phase(creature, ENTER, NO_LOG)
            healths.append(self._health(creature))
            summary = self._summaries[self.summary[healths[-1]]]
            readinesses.append(self.readinesses(self.model.with_points(summary, creature)))
        return healths, readinesses

    def may_have_timers(self) -> bool:
        """Reading the latest readiness brings `has_timers` up to date."""
        return bool(self.timers[len(self.readinesses) - 1]) or self.has_timers

    def does_anything(self, phase: int) -> tuple[bool, bool]:
        """Whether a phase may change the points, and the health, of anyone who has come up so far."""
        points, health = self._does[phase]
        if not points:
            after = self.after_phase[phase].whole
            points = bool(np.count_nonzero(after != np.arange(len(after))))
        does = self._does[phase] = points, health or bool(np.count_nonzero(self.is_affected[phase].whole))
        return does

    def interrupters(self, lineup: Lineup[C, R]) -> list[int]:
        """The places of those who may act as another's turn ends, in the order in which they do."""
        return [lineup.places[name] for name, each in lineup.state.creatures.items() if self.model.may_interrupt(each)]

    def countdown(self, name: str, boundary: Boundary) -> int:
        """The change that counts down the timers of one creature's turn."""
        return self.changes(HealthChange(self._count_down, (name, boundary)))

    def tying_timers_to(self, name: str) -> int:
        """The change that ties new timers to the turn of this creature."""
        return self.changes(HealthChange(in_turn_of, (name,)))

    def death(self, health: int) -> float:
        """The chance that one who is down as the fight ends dies of it, left alone."""
        if (status := self.healths[health].status) in ("up", "dead"):
            return float(status == "dead")
        if health not in self._deaths_as_it_ends:
            ending = self.change.chances(health, self.changes(HealthChange(self._as_fight_ends)))
            self._deaths_as_it_ends[health] = sum(chance * self._death_afterwards(after) for after, chance in ending)
        return self._deaths_as_it_ends[health]

    def _death_afterwards(self, health: int) -> float:
        if health not in self._deaths:
            unsettled, dead = {health: 1.0}, 0.0
            a_round = self.changes(HealthChange(self._round_alone))
            for _ in range(LONGEST_AFTERMATH):
                before, unsettled = unsettled, defaultdict(float)
                for each, weight in before.items():
                    if (status := self.healths[each].status) == "dead":
                        dead += weight
                    elif each in self._deaths:
                        dead += weight * self._deaths[each]
                    elif status != "up":
                        for after, chance in self.change.chances(each, a_round):
                            unsettled[after] += weight * chance
                if unsettled == before:
                    break
            self._deaths[health] = dead
        return self._deaths[health]

    def _explore(self, number: Callable[[T], int], rule: Callable[..., T], *args: object) -> Chances:
        self._explorer.runs_left = RUNS_FOR_A_CELL
        weights = self._explorer.explore(rule, *args)
        listed = sum(weights.outcomes.values())
        if listed != weights.total and weights.beyond > NEGLIGIBLE:
            raise OverBudget("Some of its dice have no highest roll.")
        merged: dict[int, int] = {}
        for outcome, weight in weights.outcomes.items():
            id = number(outcome)
            merged[id] = merged.get(id, 0) + weight
        return [(id, weight / listed) for id, weight in merged.items()]

    def _health(self, creature: C) -> int:
        """Most results are a known health already, and need no simplifying."""
        return self.healths.find(creature) or self.healths(self.model.health_of(creature))

    def _role(self, readiness: C) -> int:
        if readiness.status == "dead":
            return DEAD
        tactics = self.model.tactics
        return STANDING if tactics.is_standing(readiness) else NEEDY if tactics.needs_aid(readiness) else DOWN

    def _timers(self, readiness: C) -> int:
        turns = [effect.timer.who for effect in readiness.effects if effect.timer]
        self.has_timers |= bool(turns)
        return NEWLY_TIMED if THIS_TURN in turns else TIMED if turns else UNTIMED

    def _action(self, choose: Callable[[C], Intent | None], readiness: C) -> int:
        intent = choose(readiness)
        return self._actions((intent, self.model.actor_key(readiness))) if intent else 0

    def _outcome(self, action: int, key: int) -> Chances:
        (intent, actor), target = self._actions[action], self._target_keys[key]

        def number(outcome: ActionOutcome[C]) -> int:
            self.changes_actors |= outcome.to_actor is not None
            return self._outcomes(outcome)

        return self._explore(
            number, self.model.rule_of(intent, actor, target, self.model.assess(intent, actor, target))
        )

    def _rolled_change(self, health: int, change: int) -> Chances:
        how = self.changes.values[change]
        return self._explore(self._health, how.rule, self.healths.values[health], *how.args)

    def _without_dice(self, health: C, change: int) -> C | None:
        """None if it rolls. Most changes do not, and finding that out is quicker than exploring them."""
        how = self.changes.values[change]
        try:
            return health if health.status == "dead" else self.model.health_of(how.rule(health, *how.args, _NO_DICE))
        except _Rolled:
            return None

    def _with_summary(self, readiness: int, summary: int) -> Chances:
        return [(self.readinesses(self.model.with_points(self._summaries[summary], self.readinesses[readiness])), 1)]

    def _after_phase(self, phase: int, readiness: C) -> int:
        """Only the points are kept, and no roll of a phase bears on them."""
        if readiness.status == "dead":
            return self.readinesses(readiness)
        return self.readinesses(self.model.with_points(readiness, self._hook(readiness, phase, NO_LOG)))

    def _is_affected(self, phase: int, health: C) -> bool:
        """Whether a phase may change this health. It stops at the first roll, so as to bring up no new states."""
        return not self.spans.leaves_alone(self.healths(health), phase)

    def _target_after(self, readiness: int, points: int) -> Chances:
        after = self.model.target_after(self.readinesses[readiness], self._points[points])
        return [(self.readinesses(self.model.simplified(after)), 1)]

    def _actor_after(self, readiness: int, points: int, *, kill: bool) -> Chances:
        after = self.model.actor_after(self.readinesses[readiness], self._points[points], kill=kill)
        return [(self.readinesses(self.model.simplified(after)), 1)]

    def _hook(self, creature: C, phase: int, dice: Dice) -> C:
        return self._hooks[phase](self.model.scene_of(creature, dice), creature)

    def _phase(self, creature: C, phase: int, dice: Dice) -> C:
        creature = self._hook(creature, phase, dice)
        if phase == ROUND and any(effect.timer for effect in creature.effects):
            return self._count_down(creature, None, "start", dice)
        return creature

    def _count_down(self, health: C, name: str | None, boundary: Boundary, dice: Dice) -> C:
        scene = self.model.scene_of(health, dice)
        return count_down(scene, health, lambda timer: timer.who == name and timer.at == boundary)

    def _as_fight_ends(self, health: C, dice: Dice) -> C:
        scene = self.model.scene_of(health, dice)
        close_fight(scene)
        return scene[health.name]

    def _round_alone(self, health: C, dice: Dice) -> C:
        scene = Scene(self.model.game, State(self.model.rules, {health.name: health}), dice)
        pass_time(scene)
        return scene[health.name]
