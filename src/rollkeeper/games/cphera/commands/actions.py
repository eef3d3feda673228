"""Attacks and other actions."""

from typing import Annotated, Literal

from rollkeeper.core.command import Arg, Cost, Name, Result, command
from rollkeeper.core.creature import has, without
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import key_of, listed, pick, plain_text
from rollkeeper.games.cphera import attacks, gear
from rollkeeper.games.cphera.armor import type_named
from rollkeeper.games.cphera.attacks import Strike
from rollkeeper.games.cphera.character import Character, Weapon
from rollkeeper.games.cphera.commands.checks import Mod
from rollkeeper.games.cphera.commands.paying import action
from rollkeeper.games.cphera.damage import take_hit
from rollkeeper.games.cphera.facts import FACTS
from rollkeeper.games.cphera.gear import Play

TOPIC = "Fighting"

Named = Literal["move", "draw", "stand", "feint", "bash", "trip", "disarm", "grapple", "spell", "charge"]


@command(
    "attack",
    "attack Kara Ogre --sublethal",
    TOPIC,
    forcible=True,
    harms=True,
    dealer="attacker",
    headline=("hit",),
    players=("attacker", "target", "with", "sublethal", "type", "mod", "charge"),
    public=("hit", "critical", "damage"),
)
def attack(
    scene: Play,
    attacker: Name,
    target: Name,
    *,
    weapon: Annotated[str | None, Arg("A weapon that it carries, or any other.", flag="with", words="weapon")] = None,
    sublethal: Annotated[bool, Arg("Deal sublethal damage with a lethal melee weapon, at -4.")] = False,
    type: Annotated[str | None, Arg("Another of the weapon's damage types.", words="type")] = None,
    mod: Mod = 0,
    charge: Annotated[bool, Arg("The attack is part of a charge, and costs what that does.")] = False,
    cost: Cost = None,
) -> Result:
    """Attack: the roll, any critical, damage, armor and the saves that follow."""
    if attacker == target:
        raise Refusal(f"{attacker} cannot be their own target. Name another, or use damage.")
    if scene[target].dead:
        raise Refusal(f"{target} is dead already. Name another target.")
    used = _weapon(scene, scene[attacker], weapon)
    strike = Strike(used, sublethal, None if type is None else type_named(type), mod)
    if sublethal and used.ranged and not used.sublethal:
        scene.forbid(f"Only a melee weapon can be made to deal sublethal damage, and {used.name} is ranged.")
    if strike.type is not None and used.types and strike.type not in used.types:
        scene.forbid(f"The weapon ({used.name}) deals {listed(used.types, 'or')} damage.")
    dealt = 0
    with action(scene, attacker, FACTS.actions["charge"] if charge else strike.ap, "the attack", cost):
        blow = scene.dice.settle(attacks.swing_at, scene[attacker], scene[target], strike)
        if blow.hit:
            parts = attacks.roll_damage(scene[attacker], strike, blow, scene.dice)
            scene.put(
                take_hit(scene[target], parts, scene.rules, scene.dice, sublethal=strike.is_sublethal, turn=scene.turn)
            )
            dealt = sum(amount for _, amount in parts)
    return {"hit": blow.hit, "critical": blow.critical, "damage": dealt}


def _weapon(scene: Play, attacker: Character, word: str | None) -> Weapon:
    carried = {weapon.name: weapon for weapon in attacker.sheet.weapons}
    if word is None:
        return gear.first_weapon(attacker)
    if word and any(key_of(name).startswith(key_of(word)) for name in carried):
        return carried[pick(word, carried, "weapon")]
    try:
        return gear.read_weapon(scene, word)
    except Refusal as refusal:
        raise Refusal(f"{attacker.name} carries {listed(carried) or 'no weapon'}. {refusal}") from None


@command("act", "act Kara move", TOPIC, forcible=True, harms=True, players=("name", "action"))
def act(
    scene: Play, name: Name, deed: Annotated[Named, Arg("The action.", flag="action")], *, cost: Cost = None
) -> None:
    """Take a named action at its cost in AP. Beyond standing up, what comes of it is for the GM to say."""
    if deed == "stand" and not has(scene[name], "prone"):
        raise Refusal(f"{name} is not prone, so there is nothing to stand up from.")
    with action(scene, name, FACTS.actions[deed], deed.capitalize(), cost):
        scene.dice.announce(f"{name} stands up." if deed == "stand" else f"{name} acts: {deed}.", scene[name])
        if deed == "stand":
            scene.put(without(scene[name], "prone"))


@command("stand", "stand Kara", TOPIC, forcible=True, harms=True, players=("name",))
def stand(scene: Play, name: Name, *, cost: Cost = None) -> None:
    """Stand up, for 2 AP."""
    act.run(scene, name, "stand", cost=cost)


@command("spend", 'spend Kara 3 --for "Shield wall"', TOPIC, forcible=True, harms=True, players=("name", "ap", "for"))
def spend(
    scene: Play,
    name: Name,
    ap: Annotated[int, Arg("Action Points, before any doubling at 0 HP.", low=1, high=100)],
    *,
    what: Annotated[str, Arg("What it is for.", flag="for")] = "an action",
    cost: Cost = None,
) -> None:
    """Pay for any other action, with the strain of going past one's Speed."""
    what = plain_text(what, "--for", 80) or "an action"
    with action(scene, name, ap, what, cost):
        if not scene.in_fight(name):
            scene.dice.say(f"{name} is in no fight, so {what} costs no points.", scene[name])
