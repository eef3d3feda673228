"""One whole attack among the creatures of a scene: the roll, the reaction, the damage and the points."""

from typing import TypeAlias

from msgspec.structs import replace

from rollkeeper.core.creature import with_effect, without
from rollkeeper.core.effects import Effect
from rollkeeper.core.scene import Scene
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes import attacks
from rollkeeper.games.ettes.attacks import Strike
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.conditions import after_hostile_act, why_not_target
from rollkeeper.games.ettes.damage import take_hit
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.points import Price, gain_flow, pay
from rollkeeper.games.ettes.reactions import PARRIES, Clash, Guard, clash
from rollkeeper.games.ettes.skill_checks import tell_target

Play: TypeAlias = Scene[Character, HouseRules]

GUARANTEED_CRITICAL = Price(flow=FACTS.flow_actions["guaranteed_critical"])
DEFLECTION = Price(flow=FACTS.flow_actions["deflection"])


def standing_guard(scene: Play, name: str, *, may_riposte: bool = True) -> Guard:
    return Guard(scene[name].sheet.reaction, scene.in_fight(name), may_riposte=may_riposte)


def after_reaction(defender: Character, outcome: Clash, dice: Dice) -> Character:
    """Pay for it, less a refund. The round's first that succeeds earns Flow, unless by Perfect Defense."""
    reaction = outcome.reaction
    if reaction is None:
        return defender
    price = reaction.price
    if outcome.refund:
        dice.say(f"{defender.name}'s critical against a lesser attack refunds 1 RP.", defender)
        price = price._replace(rp=price.rp - 1)
    defender = pay(defender, price, reaction.kind.capitalize(), dice)
    if outcome.hit or defender.reacted or reaction.perfect:
        return defender
    return gain_flow(replace(defender, reacted=True), attacks.FLOW_FOR_REACTION, "the round's first reaction", dice)


def exchange(
    scene: Play,
    name: str,
    target: str,
    strike: Strike,
    guard: Guard,
    *,
    ally: str | None = None,
    deflect: str | None = None,
) -> tuple[Clash, int]:
    """Gives how it went, and the damage before armor. The attack's own cost has been paid.

    An `ally` intercepts in place of the target's own reaction. A won Parry sends the damage on to `deflect`.
    """
    dice, attacker, defender = scene.dice, scene[name], ally or target
    tell_target(attacker, strike.skill, attacks.attack_situation(attacker, scene[target], strike), dice)
    outcome = dice.settle(clash, attacker, scene[target], scene[defender], strike, guard, scene.rules)
    if attacks.has_feinted(attacker, scene[target]):
        attacker = without(attacker, attacks.FEINTING)
    if outcome.guaranteed and scene.in_fight(name):
        attacker = pay(attacker, GUARANTEED_CRITICAL, "Guaranteed Critical", dice)
    scene.put(after_hostile_act(attacker, dice))
    reaction = outcome.reaction
    won = reaction.kind if reaction and not outcome.hit else None
    if won:
        dice.announce(f"{defender}'s {won.capitalize()} wins.", scene[defender])
    else:
        dice.announce(f"{name} {'hits' if outcome.hit else 'misses'} {target}.", attacker, scene[target])
    if guard.pays:
        scene.put(after_reaction(scene[defender], outcome, dice))
    victim = target if outcome.hit else ally if won == "intercept" else None
    if won in PARRIES and deflect:
        victim = deflect
        if guard.pays:
            scene.put(pay(scene[target], DEFLECTION, "Deflection", dice))
    dealt = _land(scene, name, victim, strike, outcome) if victim else 0
    if won == "riposte" and scene[name].status != "dead" and not why_not_target(scene[target], scene[name]):
        melee = next((weapon for weapon in scene[target].sheet.weapons if weapon.kind == "melee"), attacks.BARE_HANDS)
        exchange(scene, target, name, Strike(melee), standing_guard(scene, name, may_riposte=False))
    return outcome, dealt


def _land(scene: Play, name: str, victim: str, strike: Strike, outcome: Clash) -> int:
    dice, dealt = scene.dice, 0
    if strike.disarm:
        dice.announce(f"{victim} is disarmed.", scene[victim])
        scene.put(with_effect(scene[victim], Effect("disarmed")))
    else:
        parts = attacks.roll_damage(scene[name], strike, outcome.level, outcome.multiplier, dice)
        scene.put(take_hit(scene[victim], parts, scene.rules, dice, attack=True, own_turn=scene.turn == victim))
        dealt = sum(amount for _, amount in parts)
    if outcome.hit and scene.in_fight(name):
        kill = scene[victim].status == "dead"
        flow = attacks.flow_for_hit(strike, outcome.level, guaranteed=outcome.guaranteed, kill=kill)
        scene.put(gain_flow(scene[name], flow, "the kill" if kill else "the hit", dice))
    return dealt
