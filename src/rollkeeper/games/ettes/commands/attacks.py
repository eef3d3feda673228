"""Attacks, and the reactions declared against them."""

from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.command import Arg, Cost, Name, Result, command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import key_of, listed, pick
from rollkeeper.games.ettes import attacks, gear
from rollkeeper.games.ettes.attacks import Strike
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.commands.actions import use_legendary
from rollkeeper.games.ettes.commands.arguments import Adv, Dis, Mod, situation_of
from rollkeeper.games.ettes.commands.paying import charge, forbid, take_action
from rollkeeper.games.ettes.conditions import why_not_target
from rollkeeper.games.ettes.exchange import DEFLECTION, GUARANTEED_CRITICAL, Play, exchange, standing_guard
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.points import Price, why_not_pay
from rollkeeper.games.ettes.reactions import PARRIES, Clash, Guard, Reaction, why_not_react

TOPIC = "Fighting"

React: TypeAlias = Annotated[
    Literal["none", "dodge", "parry", "block", "riposte", "best", "ask"] | None,
    Arg("The target's reaction, in place of its standing order."),
]
_DECLARED = ("with", "spell", "range", "ganging_up", "off_hand", "unproficient", "mod", "adv", "dis")


@command(
    "attack",
    "attack Kara Ogre --power-strike",
    TOPIC,
    forcible=True,
    harms=True,
    dealer="attacker",
    headline=("hit",),
    players=("attacker", "target", *_DECLARED, "power_strike", "guaranteed_critical"),
    public=("hit", "level", "reaction", "damage"),
)
def attack(
    scene: Play,
    attacker: Name,
    target: Name,
    *,
    weapon: Annotated[str | None, Arg("A weapon that it carries, or any other.", flag="with", words="weapon")] = None,
    spell: Annotated[bool, Arg("A spell attack: it rolls Spellcasting, and earns no Flow.")] = False,
    hexes: Annotated[int | None, Arg("The distance in hexes.", flag="range", low=1, high=10_000)] = None,
    ganging_up: Annotated[bool, Arg("+10 to a melee attack.")] = False,
    off_hand: Annotated[bool, Arg("-10.")] = False,
    unproficient: Annotated[bool, Arg("-20.")] = False,
    mod: Mod = 0,
    adv: Adv = False,
    dis: Dis = False,
    power_strike: Annotated[bool, Arg("2 Flow for one more damage die.")] = False,
    guaranteed_critical: Annotated[bool, Arg("5 Flow, paid after a success, to make it a critical.")] = False,
    react: React = None,
    perfect_defense: Annotated[bool, Arg("The target pays 2 Flow, and its reaction is a normal success.")] = False,
    deflect: Annotated[str | None, Arg("After a won Parry, 2 Flow send the damage to this creature.", "name")] = None,
    intercept: Annotated[str | None, Arg("This ally reacts instead, and on a win takes the damage.", "name")] = None,
    reaction: Annotated[bool, Arg("A Reaction Attack, for 1 RP on anyone's turn.")] = False,
    legendary: Annotated[bool, Arg("A boss pays with a legendary action.")] = False,
    cost: Cost = None,
) -> Result:
    """Attack: the roll, the target's reaction, damage, armor and Flow."""
    check_target(scene, attacker, target)
    used = _weapon(scene, scene[attacker], weapon, spell=spell)
    if ganging_up and used.kind != "melee":
        scene.forbid("Ganging up helps only a melee attack.")
    if hexes and hexes > 1 and not used.range:
        raise Refusal(f"The weapon ({used.name}) has no range. Leave out --range, or attack --with one that has.")
    situation = situation_of("normal", mod, adv, dis).plus(
        ("ganging up", attacks.GANGING_UP * ganging_up),
        ("off hand", attacks.OFF_HAND * off_hand),
        ("no proficiency", attacks.UNPROFICIENT * unproficient),
        ("range", attacks.range_change(used.range, hexes) if hexes and used.range else 0),
    )
    strike = Strike(used, situation, power_strike, guaranteed_critical)
    if intercept in (attacker, target) or deflect == target or (intercept and (react or deflect)):
        raise Refusal("One reaction answers an attack: give --intercept or --react. Each names a third creature.")
    order = "intercept" if intercept else react or ("parry" if deflect else None)
    guard = _guard(
        scene, attacker, intercept or target, strike, order, perfect=perfect_defense, may_riposte=not reaction
    )
    if deflect:
        _check_deflection(scene, target, guard)
    flow, later = FACTS.flow_actions["power_strike"] * power_strike, GUARANTEED_CRITICAL.flow * guaranteed_critical
    if reaction:
        rp = FACTS.reactions["reaction_attack"] if cost is None else cost
        charge(scene, attacker, Price(rp=rp, flow=flow), "a Reaction Attack", later=later)
    elif legendary:
        use_legendary(scene, attacker, "action")
        charge(scene, attacker, Price(flow=flow), "the attack", later=later)
    else:
        take_action(scene, attacker, "spell" if used.kind == "spell" else "attack", cost, flow=flow, later=later)
    return _result(*exchange(scene, attacker, target, strike, guard, ally=intercept, deflect=deflect))


@command(
    "disarm",
    "disarm Kara Bandit",
    TOPIC,
    forcible=True,
    harms=True,
    headline=("hit",),
    players=("attacker", "target"),
    public=("hit", "level", "reaction"),
)
def disarm(
    scene: Play, attacker: Name, target: Name, *, react: React = None, mod: Mod = 0, adv: Adv = False, cost: Cost = None
) -> Result:
    """Disarm a target no larger than oneself: an attack at Disadvantage, with no damage."""
    check_target(scene, attacker, target)
    forbid(scene, attacker, why_too_large(scene, "Disarm", attacker, target))
    strike = Strike(attacks.first_weapon(scene[attacker]), situation_of("normal", mod, adv), disarm=True)
    guard = _guard(scene, attacker, target, strike, react)
    take_action(scene, attacker, "disarm", cost)
    return _result(*exchange(scene, attacker, target, strike, guard))


def why_too_large(scene: Play, what: str, name: str, target: str) -> str | None:
    if scene[target].size > scene[name].size:
        return f"{what} needs a target no larger than {name}, and {target} is {scene[target].sheet.size}."
    return None


def check_target(scene: Play, name: str, target: str) -> None:
    if name == target:
        raise Refusal(f"{name} cannot be their own target. Name another, or use damage.")
    if scene[target].status == "dead":
        raise Refusal(f"{target} is dead already. Name another target.")
    forbid(scene, name, why_not_target(scene[name], scene[target]))


def _weapon(scene: Play, attacker: Character, word: str | None, *, spell: bool) -> Weapon:
    carried = {weapon.name: weapon for weapon in attacker.sheet.weapons}
    if word is None:
        spells = (weapon for weapon in carried.values() if spell and weapon.kind == "spell")
        weapon = next(spells, attacks.first_weapon(attacker))
    elif word and any(key_of(name).startswith(key_of(word)) for name in carried):
        weapon = carried[pick(word, carried, "weapon")]
    else:
        try:
            weapon = gear.read_weapon(scene, word)
        except Refusal as refusal:
            raise Refusal(f"{attacker.name} carries {listed(carried) or 'no weapon'}. {refusal}") from None
    return replace(weapon, kind="spell") if spell else weapon


def _guard(
    scene: Play,
    attacker: str,
    defender: str,
    strike: Strike,
    order: str | None,
    *,
    perfect: bool = False,
    may_riposte: bool = True,
) -> Guard:
    """A reaction that was asked for and is impossible is refused before any roll. A standing order just lapses."""
    guard = replace(standing_guard(scene, defender, may_riposte=may_riposte), perfect=perfect)
    if perfect and guard.pays:
        price = Price(flow=FACTS.flow_actions["perfect_defense"])
        forbid(scene, defender, why_not_pay(scene[defender], price, "Perfect Defense"))
    if order is None or order in ("none", "best", "ask"):
        return replace(guard, order=order or guard.order)
    forbid(scene, defender, why_not_react(scene[defender], scene[attacker], strike, Reaction(order, perfect), guard))
    return replace(guard, order=order, forced=scene.forced)


def _check_deflection(scene: Play, target: str, guard: Guard) -> None:
    if guard.order not in PARRIES:
        raise Refusal("Deflection follows a Parry. Give --react parry.")
    if guard.pays:
        price = Price(flow=DEFLECTION.flow + Reaction(guard.order, guard.perfect).price.flow)
        forbid(scene, target, why_not_pay(scene[target], price, "Deflection"))


def _result(outcome: Clash, damage: int) -> Result:
    reaction = outcome.reaction.kind if outcome.reaction else "none"
    return {"hit": outcome.hit, "level": outcome.level.key, "reaction": reaction, "damage": damage}
