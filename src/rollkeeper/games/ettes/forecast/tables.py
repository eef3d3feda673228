"""The plain actions of Ettes Eternal, in pieces for the forecast's tables."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.amounts import Damage
from rollkeeper.core.claims import Price
from rollkeeper.core.creature import without
from rollkeeper.core.legality import Assessment, added
from rollkeeper.dice.protocol import Dice
from rollkeeper.forecast.action_tactics import WAITING
from rollkeeper.forecast.tables.model import NO_LOG, ActionOutcome, HealthChange, TableModel
from rollkeeper.forecast.tactics import AID, Intent
from rollkeeper.games.ettes import attacks, recovery, turns
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Strike
from rollkeeper.games.ettes.character import Character, DeathSaves
from rollkeeper.games.ettes.damage import land
from rollkeeper.games.ettes.exchange import after_won_reaction
from rollkeeper.games.ettes.forecast.coverage import COVERAGE
from rollkeeper.games.ettes.forecast.tactics import (
    FIRST_AID,
    LEGENDARY_ATTACK,
    POWER_STRIKE,
    STAND_UP,
    as_dead,
    usual_abilities,
)
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.points import ACTIONS, gain_flow
from rollkeeper.games.ettes.reactions import Clash, Reaction, Readiness, clash
from rollkeeper.games.ettes.skill_checks import Situation, ask_skill


class _Points(Struct, frozen=True):
    """What an action does to both sides' points. `won` is the target's reaction, if that avoided the attack."""

    price: Price
    flow: int = 0
    flow_for_a_kill: int = 0
    reaction_price: Price = ()
    won: Reaction | None = None


def _hit(health: Character, parts: Damage, rules: HouseRules, dice: Dice) -> Character:
    return land(health, parts, None, False, rules, dice)


def _hit_in_own_turn(health: Character, parts: Damage, rules: HouseRules, dice: Dice) -> Character:
    return land(health, parts, None, True, rules, dice)


def _stood(health: Character, dice: Dice) -> Character:
    return without(health, "prone")


class EttesTables(TableModel[Character, HouseRules]):
    coverage = COVERAGE
    points = {"ap": 0, "rp": 0, "flow": 0, "used": (), "reacted": False, "legendary_actions": 0}  # noqa: RUF012
    draws_lots = has_reactions = True
    out_of_turn = (LEGENDARY_ATTACK.action,)

    def abilities_used(self) -> list[str]:
        return [*usual_abilities(), "power_strike", LEGENDARY_ATTACK.action]

    def initiative(self, creature: Character) -> Mapping[tuple[int, ...], int]:
        totals = turns.initiative_roll(creature).weights().outcomes
        return {turns.initiative_rank(creature, total): weight for total, weight in totals.items()}

    def as_patient(self, creature: Character) -> Character:
        return replace(creature, hp=0, status="dying", first_aided=False)

    def simplified(self, creature: Character) -> Character:
        if creature.status == "dead":
            return as_dead(creature)
        chosen = self.tactics.chosen.of(creature.foe)
        if creature.status != "up" and not creature.effects and AID not in chosen:
            return replace(creature, **self.points)
        if creature.legendary_actions and not self.may_interrupt(creature):
            creature = replace(creature, legendary_actions=0)
        if POWER_STRIKE in chosen:
            used = ("flow_state",) if "flow_state" in creature.used else ()
            return replace(creature, used=used)
        return replace(creature, flow=0, reacted=False, used=())

    def summary_of(self, health: Character) -> Character:
        return replace(health, hp=min(health.hp, 1), temp_hp=0, persistent=(), saves=DeathSaves(), saved=False)

    def actor_key(self, readiness: Character) -> Character:
        return replace(readiness, **self.points)

    def target_key(self, readiness: Character) -> Character:
        dearest = max(LIBRARY[key].cost.get("rp", 0) for key in usual_abilities())
        rp = 0 if readiness.sheet.reaction == "none" else min(readiness.rp, dearest)
        return replace(self.actor_key(readiness), rp=rp)

    def rule_of(
        self, intent: Intent, actor: Character, target: Character, assessment: Assessment
    ) -> Callable[[Dice], ActionOutcome[Character]]:
        paid = _Points(assessment.price)
        situation = Situation(tags=assessment.tags, other=target, extras=assessment.extras)
        if intent == STAND_UP:
            return lambda dice: ActionOutcome(paid, HealthChange(_stood))
        if intent == FIRST_AID:
            medicine = ask_skill(actor, "medicine", self.rules, situation)
            return lambda dice: ActionOutcome(paid, HealthChange(recovery.first_aid, (dice.read(*medicine),)))
        strike, ready = Strike(attacks.first_weapon(actor), situation), Readiness(target.sheet.reaction, WAITING)

        def contest(dice: Dice) -> tuple[Clash, _Points]:
            outcome = clash(actor, target, strike, ready, self.rules, dice)
            return replace(outcome, reaction=None, refund=False), _after_clash(paid, actor, strike, outcome)

        def attack(dice: Dice) -> ActionOutcome[Character]:
            outcome, points = dice.settle(contest)
            if not outcome.hit:
                return ActionOutcome(points)
            parts = dice.settle(attacks.roll_damage, actor, strike, outcome.level, outcome.multiplier)
            return ActionOutcome(points, HealthChange(_hit, (parts, self.rules)))

        return attack

    def rewards_kills(self) -> bool:
        return POWER_STRIKE in self.tactics.chosen.party | self.tactics.chosen.foes

    def in_own_turn(self, change: HealthChange[Character]) -> HealthChange[Character]:
        return HealthChange(_hit_in_own_turn, change.args) if change.rule is _hit else change

    def target_after(self, readiness: Character, points: Hashable) -> Character:
        assert isinstance(points, _Points)
        target = ACTIONS.spend(readiness, points.reaction_price, "", self.rules, NO_LOG)
        return after_won_reaction(target, points.won, NO_LOG) if points.won else target

    def actor_after(self, readiness: Character, points: Hashable, *, kill: bool) -> Character:
        assert isinstance(points, _Points)
        actor = ACTIONS.spend(readiness, points.price, "", self.rules, NO_LOG)
        return gain_flow(actor, points.flow_for_a_kill if kill else points.flow, "", NO_LOG)


def _after_clash(points: _Points, attacker: Character, strike: Strike, outcome: Clash) -> _Points:
    if reaction := outcome.reaction:
        price = added(reaction.assessment.price, (("rp", -1),)) if outcome.refund else reaction.assessment.price
        points = replace(points, reaction_price=price, won=None if outcome.hit else reaction)
    if not outcome.hit:
        return points
    flow = partial(attacks.flow_for_hit, attacker, strike, outcome.level)
    return replace(points, flow=flow(kill=False), flow_for_a_kill=flow(kill=True))
