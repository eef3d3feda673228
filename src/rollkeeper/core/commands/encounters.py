"""Encounters that are saved ahead and started in one step. Players learn nothing of one until it starts."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import structs

from rollkeeper.core.board.board import board_of
from rollkeeper.core.board.hexes import name_of
from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.commands import deploying, fights, roster, staging
from rollkeeper.core.creature import C, changed
from rollkeeper.core.encounters import FOES, MOST_FIGHTERS, NO_POST, PARTY, Encounter, encounters_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.followers import owner_of
from rollkeeper.core.names import find_names
from rollkeeper.core.report import Report
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_enemy, is_friend, is_member, side_of
from rollkeeper.core.state import R
from rollkeeper.core.veiling import in_fog, reveal, without_veil
from rollkeeper.core.words import counted, key_of, listed, plain_text, quoted
from rollkeeper.dice.protocol import GM_ONLY

TOPIC = "Forecasts and encounters"
MOST_ENCOUNTERS = 1_000
LONGEST_LABEL = 60

Label: TypeAlias = Annotated[str, Arg("The encounter, in double quotes if it has spaces.", words="encounter")]
FoeName: TypeAlias = Annotated[str, Arg("A template, a foe on the table, or a new name.", words="template")]
Template: TypeAlias = Annotated[
    str | None, Arg("The template or foe to copy; by default, the one of that name.", words="template")
]


@command("encounter save", "encounter save Ambush", TOPIC)
def save(
    scene: Scene[C, R],
    label: Label,
    names: Annotated[
        tuple[str, ...], Arg("The foes, and any others who come with them. Without it, all living foes.", "names")
    ] = (),
    *,
    keep: Annotated[bool, Arg("Leave them on the table too.")] = False,
    replace: Annotated[bool, Arg("Write over an encounter of that name.")] = False,
) -> Result:
    """Move foes from the table into a saved encounter, as they are now but for timed effects.

    If they are on the map, it keeps that map, their places and the party's.
    """
    label, saved = opened(scene, label)
    if saved.foes and not replace:
        raise Refusal(
            f"The encounter {label} is saved already. Pick another name, or choose to replace it.",
            typed="That is --replace.",
        )
    foes = [scene[name] for name in names] or [
        c for c in scene.creatures.values() if is_enemy(c) and c.status != "dead"
    ]
    if not foes:
        raise Refusal(
            "No living foe is on the table. Add some there, or to the encounter.", typed="Use foe or encounter add."
        )
    check_guests(foes)
    untimed = (changed(c, effects=tuple(effect for effect in c.effects if not effect.timer)) for c in foes)
    foes = [scene.game.leave_fight(scene, without_veil(scene, creature)) for creature in untimed]
    result = shelve(scene, label, structs.replace(deploying.as_they_stand(scene, foes), tactics=saved.tactics))
    if not keep:
        leaving = [creature.name for creature in foes]
        deploying.give_back_numbers(scene, leaving)
        roster.remove.invoke(scene, {"names": leaving})
    return result


@command("encounter start", "encounter start Ambush", TOPIC)
def start(
    scene: Scene[C, R],
    label: Label,
    *,
    surprise: Annotated[Literal["party", "foes"] | None, Arg("The side that has the first round to itself.")] = None,
) -> Result:
    """Put a saved encounter's foes on the table, and roll initiative against the party and its allies. It stays saved.

    Its map is laid out, with everyone in their places. If a fight is on, it keeps its map, and the foes join it, last
    in the order.
    """
    label, encounter = staging.find_encounter(scene, label)
    if scene.fight is not None and surprise:
        raise Refusal("A fight is on, so nobody can be surprised. Leave out the surprise, or end the fight first.")
    scene.dice.say(f"The encounter {label} starts.", GM_ONLY)
    added = deploying.bring_on_unseen(scene, encounter)
    renamed = [f"{foe.name} as {name}" for foe, name in zip(encounter.foes, added, strict=True) if foe.name != name]
    if renamed:
        scene.dice.say(f"No name is shared and no number used twice, so it brings on {listed(renamed)}.", GM_ONLY)
    deploying.deploy(scene, encounter, added)
    reveal(scene, scene.atlas.veiled.intersection(added) - in_fog(board_of(scene)))
    if scene.fight is None:
        friends = (c.name for c in scene.creatures.values() if is_friend(c) and c.status != "dead")
        sides = {
            PARTY: [name for name in friends if not scene.owner_of(name)],
            FOES: [name for name in added if is_enemy(scene[name])],
        }
        names = (*sides[PARTY], *sides[FOES])
        fights.start.invoke(scene, {"names": names, "roll": True, "surprise": sides.get(surprise or "", ())})
    return {"added": added, "round": scene.fight and scene.fight.round, "turn": scene.turn}


@command("encounter list", "encounter list", TOPIC, reads=True)
def listing(scene: Scene[C, R]) -> Result:
    """List the saved encounters, with their foes, their maps and their tactics."""
    saved = scene.shelf(encounters_of(scene.game))
    rows = [
        (
            label,
            _described(each.foes),
            str(sum(c.hp for c in each.foes if is_enemy(c))),
            each.map or "",
            tactics_in_words(each),
        )
        for label, each in saved.items()
    ]
    note = "" if rows else "None yet. Add foes to one, or save those on the table."
    scene.reports.append(Report("Saved encounters", ("Encounter", "Foes", "Their HP", "Map", "Tactics"), rows, note))
    sheets = {label: [_sheet(scene, each, foe) for foe in each.foes] for label, each in saved.items()}
    return {
        "encounters": sheets,
        "maps": {label: each.map for label, each in saved.items() if each.map},
        "tactics": {label: saved_tactics(each) for label, each in saved.items() if each.tactics},
    }


@command("encounter remove", "encounter remove Ambush", TOPIC)
def remove(
    scene: Scene[C, R],
    label: Label,
    names: Annotated[str | None, Arg("Only these of its foes, joined by commas, or Bandit*.", rest=True)] = None,
) -> Result:
    """Drop a saved encounter, or some of its foes."""
    label, encounter = staging.find_encounter(scene, label)
    foes = {creature.name: creature for creature in encounter.foes}
    gone = foes if names is None else {name for word in names.split(",") for name in find_names(word.strip(), foes)}
    kept = tuple(creature for name, creature in foes.items() if name not in gone)
    return shelve(scene, label, structs.replace(encounter, foes=kept))


def saved_tactics(encounter: Encounter[C]) -> Result:
    return {side: list(encounter.tactics.get(side, ())) for side in (PARTY, FOES)}


def tactics_in_words(encounter: Encounter[C]) -> str:
    return "; ".join(f"{listed(names)} for the {side}" for side, names in saved_tactics(encounter).items() if names)


def check_guests(creatures: Sequence[C]) -> None:
    if ours := [each.name for each in creatures if is_member(each) or (owner_of(each) and not each.foe)]:
        raise Refusal(
            f"An encounter holds only foes, and allies or bystanders who come with them. Leave out {listed(ours)}."
        )


def _sheet(scene: Scene[C, R], encounter: Encounter[C], foe: C) -> Result:
    hex = encounter.post_of(foe.name).hex
    return {"hex": None if hex is None else name_of(hex), **scene.game.sheet(foe, scene.rules)}


def opened(scene: Scene[C, R], word: str) -> tuple[str, Encounter[C]]:
    """The label as it is kept, and the encounter so far. Only the whole label matches, since it may be a new one."""
    label = plain_text(word, "An encounter's name", LONGEST_LABEL)
    if not key_of(label).strip("_") or '"' in label:
        raise Refusal(f"{quoted(label)} cannot name an encounter. Give a word or a few, with no quotes in them.")
    saved = scene.shelf(encounters_of(scene.game))
    for known, encounter in saved.items():
        if key_of(known) == key_of(label):
            return known, encounter
    if len(saved) >= MOST_ENCOUNTERS:
        raise Refusal(f"A campaign saves at most {MOST_ENCOUNTERS:,} encounters. Remove some first.")
    return label, Encounter()


def shelve(scene: Scene[C, R], label: str, encounter: Encounter[C]) -> Result:
    if len(foes := encounter.foes) > MOST_FIGHTERS:
        raise Refusal(f"An encounter holds at most {MOST_FIGHTERS} foes. Give fewer.")
    posts = {foe.name: post for foe in foes if (post := encounter.post_of(foe.name)) != NO_POST}
    scene.shelve(encounters_of(scene.game), label, structs.replace(encounter, posts=posts) if foes else None)
    where = f" on the map {encounter.map}" if encounter.map else ""
    if enemies := sum(map(is_enemy, foes)):
        told = f"has {counted(enemies, 'foe')}{where}: {_described(foes)}"
    else:
        told = f"has no foes yet{where}, only {_described(foes)}" if foes else "is no longer saved"
    scene.dice.say(f"The encounter {label} {told}.", GM_ONLY)
    return {"encounter": label, "foes": [creature.name for creature in foes]}


def _described(foes: Sequence[C]) -> str:
    others = {side: [each for each in foes if side_of(each) == side] for side in ("ally", "bystander")}
    beside = [f"{staging.by_kind(some)} ({side})" for side, some in others.items() if some]
    return "; ".join(filter(None, [staging.by_kind(filter(is_enemy, foes)), *beside]))
