"""One whole attack among the creatures of a scene: the roll, the reaction, the damage, the Flow and what follows."""

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.triggers import after_harm, credit, fire
from rollkeeper.core.actions import assess, take, uphold
from rollkeeper.core.bearing import use_up
from rollkeeper.core.creature import bears
from rollkeeper.core.errors import Refusal
from rollkeeper.core.legality import added
from rollkeeper.core.paying import commit, pay, table_facts
from rollkeeper.core.riders import pay_for_riders
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes import attacks
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Declaration, Strike
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage import take_hit
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS, gain_flow
from rollkeeper.games.ettes.reactions import STANDING_ORDERS, Clash, Reaction, Readiness, assess_reaction, clash
from rollkeeper.games.ettes.skill_checks import CHECK_STATS, tell_target


def attack(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `attack`. It leaves the tag `passed` on a hit. The attack's own price has been paid."""
    name, target, attempt, dice = work.me, work.other, work.attempt, scene.dice
    if attempt is None or target is None:
        raise Refusal(
            f"{scene.edition.name_of(work.effect.label)} attacks, but it is no action with a target. Correct it."
        )
    declared = attacks.declaration_of(attempt)
    attacker, defender = scene[name], declared.ally or target
    situation = replace(declared.situation, tags=work.tags, other=scene[target], extras=work.extras)
    strike = Strike(attacks.weapon_of(attacker, attempt), situation)
    ready = _readiness(scene, attacker, defender, strike, declared)

    tell_target(attacker, strike.skill, scene.rules, situation, dice)
    outcome = dice.settle(clash, attacker, scene[defender], strike, ready, scene.rules)
    use_up(scene, situation.of(attacker, strike.skill), (strike.skill, *CHECK_STATS))
    if situation.extras.riders:
        riders = pay_for_riders(scene, name, situation.extras.riders, outcome.raised_by)
        strike = Strike(strike.weapon, replace(situation, extras=replace(situation.extras, riders=riders)))

    reaction = outcome.reaction
    won = reaction if reaction and not outcome.hit else None
    _tell_verdict(scene, name, target, defender, outcome)
    if reaction:
        _pay_for_reaction(scene, defender, reaction, outcome)
    victim = target if outcome.hit else _stand_in(scene, defender, won, declared) if won else None
    dealt = _land(scene, name, victim, strike, outcome) if victim else 0
    if won and "counter" in won.assessment.tags:
        _counter(scene, target, name)

    work.tags |= attacks.LEVEL_TAGS[outcome.level] | {"passed"} if outcome.hit else frozenset()
    kind = reaction.key if reaction else "none"
    work.result = {"hit": outcome.hit, "level": outcome.level.key, "reaction": kind, "damage": dealt}


def _readiness(scene: Play, attacker: Character, name: str, strike: Strike, declared: Declaration) -> Readiness:
    """A reaction that was asked for and is impossible is refused before any roll. A standing order just lapses."""
    defender, table, order = scene[name], table_facts(scene, name), declared.react
    if order is not None and order not in STANDING_ORDERS:
        uphold(scene, name, *assess_reaction(defender, attacker, strike, order, declared.riders, table).objections)
        return Readiness(order, table, declared.riders, forced=scene.forced or scene.is_under_way)
    for rider in map(LIBRARY.__getitem__, declared.riders):
        price = ACTIONS.payable(tuple(rider.cost.items()), fighting=scene.in_fight(name))
        uphold(scene, name, ACTIONS.shortfall(defender, price, table, rider.name))
    return Readiness(order or defender.sheet.reaction, table, declared.riders)


def _tell_verdict(scene: Play, name: str, target: str, defender: str, outcome: Clash) -> None:
    if not scene.dice.logs:
        return
    if outcome.reaction and not outcome.hit:
        line = f"{defender}'s {LIBRARY[outcome.reaction.key].name} wins."
        scene.dice.announce(line, scene[defender], outcome="wins")
    else:
        verb = "hits" if outcome.hit else "misses"
        scene.dice.announce(f"{name} {verb} {target}.", scene[name], scene[target], outcome=verb)


def _pay_for_reaction(scene: Play, name: str, reaction: Reaction, outcome: Clash) -> None:
    price = reaction.assessment.price
    if reaction.unrolled is None:
        use_up(scene, reaction.situation.of(scene[name], reaction.skill), (reaction.skill, *CHECK_STATS))
    if outcome.refund and dict(price).get("rp"):
        scene.dice.say(f"{name}'s critical against a lesser attack refunds 1 RP.", scene[name])
        price = added(price, (("rp", -1),))
    pay(scene, name, commit(scene, name, reaction.key, price)[0], reaction.assessment.title)
    if not outcome.hit and scene.in_fight(name):
        defender = scene[name]
        scene.put(after_won_reaction(defender, reaction, scene.dice))
        if defender.effects and not defender.reacted:
            use_up(scene, reaction.situation.of(defender, reaction.skill), ("flow_earned",), rolls=False)


def after_won_reaction(defender: Character, reaction: Reaction, dice: Dice) -> Character:
    """The round's first reaction that succeeds earns Flow."""
    if defender.reacted:
        return defender
    flow = LIBRARY.total("flow_earned", attacks.FLOW_FOR_REACTION, reaction.situation.of(defender, reaction.skill))
    if flow.value <= 0:
        return defender
    return gain_flow(replace(defender, reacted=True), flow.value, "the round's first reaction", dice)


def _stand_in(scene: Play, defender: str, won: Reaction, declared: Declaration) -> str | None:
    """Who takes the damage of an attack that was avoided: the ally who intercepted it, or whom it is deflected to."""
    if declared.deflect is None or not (term := LIBRARY.why("deflects", won.situation.of(scene[defender], won.skill))):
        return declared.ally
    pay_for_riders(scene, defender, won.assessment.extras.riders, (term.label,))
    return declared.deflect


def _land(scene: Play, name: str, victim: str, strike: Strike, outcome: Clash) -> int:
    """Gives the damage before armor."""
    dice, attacker, before, dealt = scene.dice, scene[name], scene[victim], 0
    if "harmless" not in strike.situation.tags:
        parts = dice.settle(attacks.roll_damage, attacker, strike, outcome.level, outcome.multiplier)
        scene.put(take_hit(before, parts, scene.rules, dice, attack=True, own_turn=scene.turn == victim))
        credit(scene, name, before)
        dealt = sum([amount for _, amount in parts])
    if outcome.hit and "fighting" in strike.situation.tags:
        kill = scene[victim].status == "dead"
        flow = attacks.flow_for_hit(attacker, strike, outcome.level, kill=kill)
        scene.put(gain_flow(scene[name], flow, "the kill" if kill else "the hit", dice))
    if bears(attacker) or bears(before):
        now = attacks.on_hit(attacker, strike, outcome.level)
        if dealt:
            use_up(scene, now, attacks.DAMAGE_STATS)
        if outcome.hit and "fighting" in now.tags:
            use_up(scene, now, ("flow_earned",), rolls=False)
        after_harm(scene, attacker, [before], now.tags | {f"type:{strike.weapon.type}"}, now.extras)
        fire(scene, "hits", name, victim, now.tags, dealt, extras=now.extras)
        fire(scene, "is_hit", victim, name, now.tags, dealt)
    return dealt


def _counter(scene: Play, name: str, target: str) -> None:
    """A Riposte's Reaction Attack, which its price has paid for. It lapses if the rules forbid it."""
    melee = next((weapon for weapon in scene[name].sheet.weapons if weapon.kind == "melee"), attacks.BARE_HANDS)
    attempt = Attempt(name, "reaction_attack", target, price=(), details=Declaration(melee))
    if not assess(scene, attempt).objections:
        scene.dice.announce(f"{name} strikes back.", scene[name], kind=Happening.ACTION)
        take(scene, attempt)
