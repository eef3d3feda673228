"""Ability checks and Fortitude saves that the GM calls for."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeAlias

from rollkeeper.core.command import Arg, Names, Result, command
from rollkeeper.dice.readings import summed
from rollkeeper.games.cphera import d20
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.display import abilities
from rollkeeper.games.cphera.fields import ability_named
from rollkeeper.games.cphera.gear import Play
from rollkeeper.games.cphera.sublethal import action_penalty

TOPIC = "Rolls"

Mod: TypeAlias = Annotated[int, Arg("A bonus or a penalty to the roll.", low=-1000, high=1000)]


@command(
    "check",
    "check Finn agility --dc 15",
    TOPIC,
    headline=("passed", "total"),
    players=("names", "ability", "mod", "dc"),
    public=("total", "passed"),
)
def check(
    scene: Play,
    names: Names,
    ability: Annotated[str, Arg("An ability.", words="ability")],
    *,
    dc: Annotated[int | None, Arg("The number to meet.", low=-1000, high=1000)] = None,
    mod: Mod = 0,
) -> Result:
    """Roll d20 + an ability, less the penalty for sublethal damage. A skill's own bonus goes in --mod."""
    ability = ability_named(ability)

    def roll(who: Character) -> Result:
        terms = {ability.capitalize(): abilities(who)[ability], "": mod, "for sublethal over HP": -action_penalty(who)}
        if mod or action_penalty(who):
            scene.dice.say(f"{who.name}'s bonus: {summed(terms)}.", who)
        numbers, why = (sum(terms.values()), d20.edge_of(who, "checks")), f"{ability.capitalize()} check"
        if dc is None:
            return {"total": scene.dice.read(d20.Total(*numbers), who, why)}
        return {"passed": scene.dice.read(d20.Meets(*numbers, dc), who, why)}

    return _for_each(scene, names, roll)


@command("save", "save Kara 18", TOPIC, headline=("passed",), players=("names", "dc"), public=("passed",))
def save(scene: Play, names: Names, dc: Annotated[int, Arg("The number to meet.", low=-1000, high=1000)]) -> Result:
    """Roll a Fortitude save. Those that damage calls for are rolled by themselves."""
    return _for_each(scene, names, lambda who: {"passed": d20.save(who, dc, "Fortitude save", scene.rules, scene.dice)})


def _for_each(scene: Play, names: Sequence[str], roll: Callable[[Character], Result]) -> Result:
    return roll(scene[names[0]]) if len(names) == 1 else {"checks": scene.dice.each([scene[n] for n in names], roll)}
