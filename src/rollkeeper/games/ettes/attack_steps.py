"""The steps that make an attack of their own, or that deal a weapon's damage."""

import re
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from rollkeeper.core import actions
from rollkeeper.core.abilities import routines
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.triggers import after_harm, circumstances, credit, deeper
from rollkeeper.core.amounts import Damage
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import key_of
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import attacks
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Declaration, Strike
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.damage import take_hit
from rollkeeper.games.ettes.exchange import modified
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skill_checks import PLAIN, Situation
from rollkeeper.games.ettes.weapon_categories import NO_CATEGORY

_DICE = re.compile(r"(\d*)d(\d+)(?: ?\+ ?(\d+))?|(\d+)")


def _in_use(character: Character, work: Resolution) -> Weapon:
    """The weapon of the creature's own attack that is under way, or else its first."""
    names = (tag.removeprefix("using:") for tag in work.tags if tag.startswith("using:"))
    return attacks.weapon_called(character, next(names, None) if character.name == work.me else None)


def strike(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """An attack of its own, for nothing unless it is tagged paid. It lapses if the rules forbid it."""
    name, target = work.who(step.source or "me"), work.who("other" if step.to == "me" and not step.source else step.to)
    work.tags -= {"passed"}
    if name not in scene.creatures or target not in scene.creatures or scene[target].status == "dead":
        return
    title, entry = (
        routines.title_of(scene, work),
        LIBRARY.of(scene[work.me]).entry_of(scene[work.me], work.effect.label),
    )
    attempt = Attempt(
        name,
        step.action or "attack",
        target,
        price=None if "paid" in step.tags else (),
        tags=step.tags.union(("extra", f"with:{entry.key if entry else key_of(work.effect.label)}")) - {"ranged"},
        details=_declared(scene, work, step, scene[name], title),
    )
    if objections := actions.assess(scene, attempt).objections:
        scene.dice.say(f"{title} gives no attack. {objections[0].reason}", GM_ONLY)
        return
    scene.dice.announce(f"{name} attacks {target}, by {title}.", scene[name], scene[target], kind=Happening.ACTION)
    with deeper(scene, work.effect.label):
        done = actions.resolve(scene, attempt)
    work.tags |= done.tags & {"passed"}
    work.result = work.result or done.result


def _declared(scene: Play, work: Resolution, step: Step[Character], attacker: Character, title: str) -> Declaration:
    situation = modified(scene, work, step, PLAIN)
    skill = max(step.rolls, key=attacker.skill, default="")
    if step.amount is None:
        is_reaction = step.action == "reaction_attack"
        weapon = attacks.melee_weapon(attacker) if is_reaction else _in_use(attacker, work)
        return Declaration(weapon, situation, skill=skill)
    text = str(step.amount.at(circumstances(scene, work), work.effect))
    if (dice := _DICE.fullmatch(text)) is None:
        raise Refusal(f"{title} attacks for {text}, but a weapon has one kind of die, such as 2d8 + 1. Correct it.")
    weapon = Weapon(title.lower(), int(dice[2] or 0), 0 if dice[4] else None, int(dice[3] or dice[4] or 0))
    kind = "ranged" if "ranged" in step.tags else "spell" if "spell" in step.tags else "melee"
    weapon = replace(weapon, kind=kind, type=routines.picked(work, step.type), category=NO_CATEGORY)
    return Declaration(weapon, situation, skill=skill, count=0 if dice[4] else int(dice[1] or 1))


def weapon_damage(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: with no amount it is that of a normal success, with none of what only an attack gains."""
    victim = routines.subject(scene, work, replace(step, to="other") if step.to == "me" else step)
    if victim is None:
        return
    dealer, dice = scene[work.me], scene.dice
    weapon = _in_use(dealer, work)
    kind = next((tag.removeprefix("type:") for tag in sorted(work.tags) if tag.startswith("type:")), weapon.type)
    dice.announce(f"{dealer.name}'s {routines.title_of(scene, work)} hurts {victim.name}.", dealer, victim)
    parts: Damage
    if step.amount:
        parts = ((kind, routines.amount_of(scene, work, step)),)
    else:
        situation = Situation(tags=frozenset(attacks.weapon_tags(dealer, weapon)), other=victim)
        whole = dice.settle(attacks.roll_damage, dealer, Strike(weapon, situation), Level.NORMAL, 1)
        parts = tuple((each, routines.scaled(scene, work, step, amount)) for each, amount in whole)
        if parts != whole:
            dice.say(f"{victim.name} takes {'half' if parts < whole else 'twice'} that.", victim)
    scene.put(take_hit(victim, parts, scene.rules, dice, attack=True, own_turn=scene.turn == victim.name))
    credit(scene, dealer.name, victim)
    after_harm(scene, dealer, [victim], frozenset([f"type:{kind}"]))


STEPS: Mapping[str, Callable[[Play, Resolution, Step[Character]], None]] = {
    "strike": strike,
    "weapon_damage": weapon_damage,
}
