"""One whole attack among the creatures of a scene: the roll, the reaction, the damage, the Flow and what follows."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.control import company
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.triggers import after_harm, circumstances, credit, fire
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import assess, take
from rollkeeper.core.bearing import use_up
from rollkeeper.core.creature import bears
from rollkeeper.core.errors import Refusal
from rollkeeper.core.riders import pay_for_riders
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY, Dice
from rollkeeper.games.ettes import aiming, attack_roll, attacks, defence, neighbours, targeting
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attack_roll import at_moment
from rollkeeper.games.ettes.attacks import Declaration, Strike
from rollkeeper.games.ettes.causes import tell_cause
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import OUTCOME_TAGS, Level, outcome_tags
from rollkeeper.games.ettes.damage import take_hit
from rollkeeper.games.ettes.defence import after_won_reaction
from rollkeeper.games.ettes.harm import IGNORING, land_on
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.opposed import Side, side_of
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS, gain_flow
from rollkeeper.games.ettes.pooled_damage import roll_for
from rollkeeper.games.ettes.reactions import Clash, Reaction, Readiness, clash, verdict
from rollkeeper.games.ettes.skill_checks import CHECK_STATS, Situation, tell_target

__all__ = ["after_won_reaction", "attack", "counter", "modified"]

_OF_A_HIT = OUTCOME_TAGS | {"killed"}


class Exchange(Struct, frozen=True):
    """How an attack came out. `dealt` is its damage before armor, and `strike` has the riders that came into play."""

    level: Level
    hit: bool
    reaction: str
    dealt: int
    strike: Strike


def attack(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """It leaves the tag `passed` on a hit. With `among`, one roll serves for all of them, and each reacts alone."""
    name, attempt = work.me, work.attempt
    if attempt is None or work.other is None:
        raise Refusal(
            f"{scene.edition.name_of(work.effect.label)} attacks, but it is no action with a target. Correct it."
        )
    declared, level, tags = attacks.declaration_of(attempt), None, work.tags - _OF_A_HIT
    tags = frozenset(tag for tag in tags if "=" not in tag) if scene[name].kit else tags
    given = modified(scene, work, step, declared.situation) if step.modifier else declared.situation
    work.tags = tags
    for target in company(scene, work, step) if step.among else [work.other]:
        gap = ACTIONS.gap_for(scene, attempt, target)
        own = tags if gap is None else (tags - targeting.OF_PLACES) | gap.tags | (attempt.tags & targeting.OF_PLACES)
        situation = replace(given, tags=own, other=scene[target], extras=work.extras)
        weapon, hexes = attacks.weapon_of(scene[name], attempt), gap.hexes if gap else declared.hexes
        strike = Strike(weapon, situation, declared.skill, declared.count, level, hexes)
        if gap and scene.dice.logs:
            targeting.tell_places(scene, name, target, strike, gap)
        done = _exchange(scene, name, target, strike, declared)
        level = done.level
        if scene[name].kit and not step.among:
            work.tags |= set(attacks.noted(name, target, declared))
        if done.hit:
            work.tags |= attacks.LEVEL_TAGS[level] | {"passed"} | (done.strike.situation.tags & {"killed"})
        work.result = {"hit": done.hit, "level": level.key, "reaction": done.reaction, "damage": done.dealt}
        if level < Level.NORMAL:
            return


def modified(scene: Play, work: Resolution, step: Step[Character], situation: Situation) -> Situation:
    """With the change to the target and the Advantage that a step gives."""
    change = step.modifier.number(circumstances(scene, work), work.effect) if step.modifier else 0
    return situation.plus((work.effect.label, change), advantage="advantage" in step.tags)


def _exchange(scene: Play, name: str, target: str, strike: Strike, declared: Declaration) -> Exchange:
    """The attack's own price has been paid. Only creatures with kits have moments and occasions."""
    has_kit = scene[name].kit is not None
    met = (
        scene.stretch(_meet, name, target, strike, declared)
        if has_kit
        else _meet(scene, name, target, strike, declared)
    )
    if met is None:
        return Exchange(Level.FAILURE, False, "none", 0, strike)
    strike, outcome, won, victim = met
    dealt, hit, reaction = 0, outcome.hit, outcome.reaction
    if victim:
        strike, dealt = _land(scene, name, victim, strike, outcome)
    if has_kit and not hit:
        strike = at_moment(scene, name, target, strike, "missed")
        fire(scene, "misses", name, target, strike.situation.tags, extras=strike.situation.extras)
        fire(scene, "is_missed", target, name, strike.situation.tags)
    if won and "counter" in won.assessment.tags:
        counter(scene, target, name, declared.hexes)
    if has_kit:
        strike = at_moment(scene, name, target, strike, "attacked", dealt)
    return Exchange(outcome.level, hit, reaction.key if reaction else "none", dealt, strike)


class _Meeting(NamedTuple):
    """An attack up to its damage. `won` is the reaction that beat it, and `victim` whom it lands on, if anyone."""

    strike: Strike
    outcome: Clash
    won: Reaction | None
    victim: str | None


def _meet(scene: Play, name: str, target: str, strike: Strike, declared: Declaration) -> _Meeting | None:
    """None if what comes before the roll has killed the target or felled the attacker."""
    dice, defender, has_kit = scene.dice, declared.ally or target, scene[name].kit is not None
    if has_kit:
        was_up = scene[name].status == "up"
        strike = _before_the_roll(scene, name, target, _tagged(strike, attacks.noted(name, target, declared)))
        if scene[target].status == "dead" or (was_up and scene[name].status != "up"):
            return None
    # Odds replay a command for each outcome. What is settled is worked out once, though it rolls nothing.
    strike = (
        dice.settle(aiming.aimed, scene[name], strike, strike.hexes)
        if has_kit
        else aiming.aimed(scene[name], strike, strike.hexes, dice)
    )
    ready = defence.readiness(scene, scene[name], defender, strike, declared)
    strike, outcome = (_eventful_clash if has_kit else _plain_clash)(scene, name, defender, strike, ready)
    reaction = outcome.reaction
    if outcome.guard:
        defender, declared = outcome.guard, replace(declared, ally=outcome.guard)
    if reaction and declared.ally:
        defence.step_in(scene, declared.ally, name, strike)
    if has_kit and outcome.hit and _is_averted(scene, name, target, strike):
        hit, won = False, None
    else:
        hit, won = outcome.hit, reaction if reaction and not outcome.hit else None
    if won:
        defence.tell_win(scene, defender, won)
    elif dice.logs:
        verb = "hits" if hit else "misses"
        dice.announce(f"{name} {verb} {target}.", scene[name], scene[target], outcome=verb)
    if reaction:
        defence.pay_for_reaction(scene, defender, reaction, outcome)

    victim = target if hit else defence.stand_in(scene, defender, won, declared) if won else None
    if hit and has_kit:
        strike = at_moment(scene, name, target, _tagged(strike, ["passed"]), "hit")
        strike = dice.settle(aiming.described, scene[name], strike, outcome.level)
    return _Meeting(strike, outcome if hit == outcome.hit else replace(outcome, hit=hit), won, victim)


def _tagged(strike: Strike, tags: Iterable[str]) -> Strike:
    return replace(strike, situation=strike.situation.tagged(*tags))


def _before_the_roll(scene: Play, name: str, target: str, strike: Strike) -> Strike:
    if scene.fight and (scene.owner_of(target) or target) in scene.fight.surprised:
        strike = _tagged(strike, ["unaware"])
    strike = _tagged(strike, neighbours.tags_for(scene, name, target, strike.situation.extras))
    tags, extras = strike.situation.tags, strike.situation.extras
    fire(scene, "attacks", name, target, tags, extras=extras)
    fire(scene, "is_attacked", target, name, tags)
    return replace(strike, situation=replace(strike.situation, other=scene[target]))


def _plain_clash(scene: Play, name: str, defender: str, strike: Strike, ready: Readiness) -> tuple[Strike, Clash]:
    """Odds and forecasts take the two rolls as one die. The strike has the riders that are now in play."""
    attacker, situation = scene[name], strike.situation
    tell_target(attacker, strike.skill, scene.rules, situation, scene.dice)
    outcome = scene.dice.settle(clash, attacker, scene[defender], strike, ready, scene.rules)
    use_up(scene, situation.of(attacker, strike.skill), (strike.skill, *CHECK_STATS))
    if situation.extras.riders:
        riders = pay_for_riders(scene, name, situation.extras.riders, outcome.raised_by)
        strike = replace(strike, situation=replace(situation, extras=replace(situation.extras, riders=riders)))
    return strike, outcome


def _eventful_clash(scene: Play, name: str, defender: str, strike: Strike, ready: Readiness) -> tuple[Strike, Clash]:
    """The strike has the riders that are now in play, and the tags of the result."""
    attacker, strike, level = attack_roll.roll(scene, name, strike)
    if level < Level.NORMAL:
        outcome = verdict(level)
    else:
        attack = scene.dice.settle(_attacking, attacker, strike, scene.rules)
        outcome = defence.respond(scene, attack, level, attacker, defender, strike, ready)
    use_up(scene, strike.situation.of(scene[name], strike.skill), aiming.AIMING_STATS, rolls=False)
    tags = outcome_tags(level, level >= Level.NORMAL) - {"passed"}
    if outcome.multiplier > attacks.CRITICAL_MULTIPLIER:
        tags |= {"tripled"}
    if outcome.reaction:
        tags |= {f"reaction:{outcome.reaction.key}"} | (set() if outcome.hit else {"avoided"})
    return _tagged(strike, tags), outcome


def _attacking(attacker: Character, strike: Strike, rules: HouseRules, _dice: Dice) -> Side:
    return side_of(attacker, strike.skill, rules, strike.situation, "attack", "{} attack")


def _is_averted(scene: Play, name: str, target: str, strike: Strike) -> bool:
    fire(scene, "would_be_hit", target, name, strike.situation.tags)
    now = Circumstances(scene[name], scene[target], strike.situation.tags, strike.situation.extras)
    if (term := LIBRARY.why("averted", now)) is None:
        return False
    tell_cause(f"{name}'s attack comes to nothing", term, [now.me, scene[target]], scene.dice)
    use_up(scene, now, ("averted",), rolls=False)
    return True


def _land(scene: Play, name: str, victim: str, strike: Strike, outcome: Clash) -> tuple[Strike, int]:
    """Gives the damage before armor. A blow that another takes in the target's place brings in no riders."""
    dice, dealt, has_moments = scene.dice, 0, outcome.hit and scene[name].kit is not None
    attacker, before = scene[name], scene[victim]
    now = attacks.on_hit(attacker, strike, outcome.level)
    if is_harmful := "harmless" not in now.tags and not (attacker.kit and LIBRARY.why("no_damage", now)):
        parts = roll_for(
            before, attacker, dice, attacks.roll_damage, attacker, strike, outcome.level, outcome.multiplier
        )
        if attacker.kit:
            land_on(scene, victim, parts, now)
        else:
            scene.put(take_hit(before, parts, scene.rules, dice, attack=True, own_turn=scene.turn == victim))
        credit(scene, name, before)
        dealt = sum([amount for _, amount in parts])
    if has_moments:
        strike = _tagged(strike, ["killed"]) if scene[victim].status == "dead" else strike
        strike = at_moment(scene, name, victim, strike, "dealt", dealt) if is_harmful else strike
    if outcome.hit and "fighting" in strike.situation.tags:
        kill = scene[victim].status == "dead"
        flow = attacks.flow_for_hit(attacker, strike, outcome.level, kill=kill)
        scene.put(gain_flow(scene[name], flow, "the kill" if kill else "the hit", dice))
    if bears(attacker) or bears(before):
        if dealt:
            use_up(scene, now, (*attacks.DAMAGE_STATS, *IGNORING))
        elif attacker.kit:
            use_up(scene, now, ("no_damage",), rolls=False)
        if outcome.hit and "fighting" in now.tags:
            use_up(scene, now, ("flow_earned",), rolls=False)
        tags, extras = now.tags | strike.situation.tags, strike.situation.extras
        after_harm(scene, attacker, [before], tags | {f"type:{strike.weapon.type}"}, extras)
        fire(scene, "hits", name, victim, tags, dealt, extras=extras)
        fire(scene, "is_hit", victim, name, tags, dealt)
    return strike, dealt


def counter(scene: Play, name: str, target: str, hexes: int = 0) -> None:
    """A Riposte's Reaction Attack, which its price has paid for. It lapses if the rules forbid it.

    A distance that the GM gave for the first attack holds for this one too.
    """
    declared = Declaration(attacks.melee_weapon(scene[name]), hexes=hexes)
    attempt = Attempt(name, "reaction_attack", target, price=(), details=declared)
    if not (objections := assess(scene, attempt).objections):
        scene.dice.announce(f"{name} strikes back.", scene[name], kind=Happening.ACTION)
        take(scene, attempt)
    elif ACTIONS.gap_for(scene, attempt, target):
        scene.dice.say(f"{name} cannot strike back. {objections[0].reason}", GM_ONLY)
