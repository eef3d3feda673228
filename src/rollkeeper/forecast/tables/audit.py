"""A check of the tables against the engine, on the very fight that is being forecast.

The engine plays the fight. Each of its actions is then worked again from the tables' pieces, with the same dice. They
must choose the same action, ask for the same rolls, and leave everyone the same.
"""

from contextlib import suppress
from itertools import count
from random import Random

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.battle import Battle
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.played import play_out
from rollkeeper.forecast.tables.model import HealthChange, TableModel, in_turn_of
from rollkeeper.forecast.tactics import Intent
from rollkeeper.odds.tape import Mismatch, TapeDice

STEPS_FOR_EACH, USUAL_STEPS, MOST_STEPS = 2, 30, 60
"""An audit takes so many steps for each creature, up to the usual number. It goes on until each side has hit."""


class _Enough(Exception):
    """The audit has taken all its steps."""


def agrees_with_the_engine(model: TableModel[C, R], lineup: Lineup[C, R], seed: int, steps: int = 0) -> bool:
    """It takes at least so many `steps`, in as many fights as they need."""
    steps = max(steps, min(USUAL_STEPS, STEPS_FOR_EACH * lineup.size))
    dice, sides_that_hit, taken = TapeDice(Random(seed)), set[bool](), count()

    def count_step() -> None:
        if next(taken) >= (steps if len(sides_that_hit) == 2 else max(steps, MOST_STEPS)):
            raise _Enough

    try:
        with suppress(_Enough):
            while play_out(_AuditedBattle(model, lineup, dice, sides_that_hit), count_step):
                pass
    except Mismatch:
        return False
    return True


class _AuditedBattle(Battle[C, R]):
    def __init__(
        self, model: TableModel[C, R], lineup: Lineup[C, R], dice: TapeDice, sides_that_hit: set[bool]
    ) -> None:
        super().__init__(model.tactics, lineup, lineup.state, dice)
        self._model, self._dice, self._sides_that_hit = model, dice, sides_that_hit

    def carry_out(self, intent: Intent, actor: C, target: C) -> None:
        dice, expected, turn = self._dice, dict(self.creatures), self.turn
        dice.tape.clear()
        super().carry_out(intent, actor, target)
        dice.replays = True
        expected |= self._by_the_tables(intent, actor, target, turn)
        dice.replays = False
        if dice.tape or expected.keys() != self.creatures.keys():
            raise Mismatch
        simplified = self._model.simplified
        for name, creature in self.creatures.items():
            if creature is not expected[name] and simplified(creature) != simplified(expected[name]):
                raise Mismatch

    def _by_the_tables(self, intent: Intent, actor: C, target: C, turn: str | None) -> dict[str, C]:
        """The actor and the target after an action, as the tables' solver and simulation put the pieces together."""
        model = self._model
        health = {each.name: model.health_of(each) for each in (actor, target)}
        ready = {each.name: model.with_points(model.summary_of(health[each.name]), each) for each in (actor, target)}
        if actor.name == turn:
            chosen = model.next_intent(ready[actor.name], ally_down=intent.aim == "ally")
        else:
            chosen = model.interruption(ready[actor.name])
        if chosen != intent:
            raise Mismatch
        keys = model.actor_key(ready[actor.name]), model.target_key(ready[target.name])
        outcome = model.rule_of(intent, *keys, model.assess(intent, *keys))(self._dice)
        if outcome.to_target and intent.aim == "foe":
            self._sides_that_hit.add(actor.foe)
        ready[target.name] = model.target_after(ready[target.name], outcome.points)
        change = (
            model.in_own_turn(outcome.to_target) if outcome.to_target and target.name == turn else outcome.to_target
        )
        hurt = health[target.name] = self._changed(health[target.name], change, actor.name)
        ready[actor.name] = model.actor_after(
            ready[actor.name], outcome.points, kill=hurt.status == "dead" and model.rewards_kills()
        )
        health[actor.name] = self._changed(health[actor.name], outcome.to_actor, actor.name)
        return {name: model.with_points(health[name], ready[name]) for name in health}

    def _changed(self, health: C, change: HealthChange[C] | None, turn: str) -> C:
        return in_turn_of(change.rule(health, *change.args, self._dice), turn, self._dice) if change else health
