"""Ability checks."""

from typing import TYPE_CHECKING

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.command import Result
from rollkeeper.core.deferred import defer
from rollkeeper.dice.protocol import Purpose
from rollkeeper.dice.readings import summed
from rollkeeper.games.cphera import d20
from rollkeeper.games.cphera.action_points import agility
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.play import Play
from rollkeeper.games.cphera.sublethal import action_penalty

if TYPE_CHECKING:
    from rollkeeper.core import bearing
else:
    defer(globals(), "rollkeeper.core", "bearing")


def check_bonus(now: Circumstances[Character], ability: str, mod: int = 0) -> d20.Bonus:
    """The ability, less the penalty for sublethal damage."""
    score = agility(now.me) if ability == "agility" else now.me.ability(ability)
    return d20.bonus_of(now, {ability.capitalize(): score, "": mod, "for sublethal over HP": -action_penalty(now.me)})


def roll_check(scene: Play, name: str, ability: str, dc: int | None, mod: int = 0) -> Result:
    now = Circumstances(scene[name], tags=d20.check_tags(ability))
    bonus, veiled = d20.with_secrecy(lambda known: check_bonus(known, ability, mod), now)
    if any(list(bonus.terms.values())[1:]):
        scene.dice.say(f"{name}'s bonus: {summed(bonus.terms)}.", *d20.about(now.me, veiled))
    purpose = Purpose("check", f"{ability.capitalize()} check", veiled)
    result: Result
    if dc is None:
        result = {"total": scene.dice.read(d20.Total(bonus.total, bonus.edge), now.me, purpose)}
        scene.withheld |= {"total"} if veiled else set()
    else:
        result = {"passed": scene.dice.read(d20.Meets(bonus.total, bonus.edge, dc), now.me, purpose)}
    bearing.use_up(scene, now, (ability, *d20.ROLL_STATS))
    return result
