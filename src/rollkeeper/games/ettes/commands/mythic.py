"""Awarding Mythic Perks, ending their quest, and suppressing them."""

from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.finding import by_name_only, find_key, names_of
from rollkeeper.core.command import Arg, Name, command
from rollkeeper.core.commands.roster import TOPIC
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed
from rollkeeper.games.ettes.character import Sheet
from rollkeeper.games.ettes.features import mythic
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.mythic import MythicFacts

MythicPerk: TypeAlias = Annotated[str, Arg("A Mythic Perk: one of the book's samples, or the campaign's own.")]


@command("mythic award", 'mythic award "hearts of living flame"', TOPIC)
def award(scene: Play, perk: MythicPerk) -> None:
    """Give every player character a Mythic Perk: its Permanent Effect, and its Ephemeral Effect for the next quest."""
    if scene.rules.mythic_perks == "off":
        raise Refusal(
            "Mythic Perks are an optional rule, which is off. Change the house rule Mythic perks to on.",
            typed="Use rule mythic_perks on.",
        )
    title, effects = _effects_of(scene, perk)
    if not (heroes := [each for each in scene.party() if not set(effects.values()) <= set(each.sheet.abilities)]):
        raise Refusal(f"There is no player character who lacks {title}. Add one, or award another.")
    scene.dice.announce(f"The Mythic Perk {title} goes to {listed(each.name for each in heroes)}.", *heroes)
    for each in heroes:
        _change(scene, each.name, mythic.awarded(each.sheet, effects.values()))


@command("mythic end", 'mythic end "hearts of living flame"', TOPIC)
def end(scene: Play, perk: MythicPerk) -> None:
    """End a Mythic Perk's Ephemeral Effect, now that its quest is over. The Permanent Effect stays."""
    title, effects = _effects_of(scene, perk)
    key = effects.get("ephemeral", "")
    if not (heroes := [each for each in scene.creatures.values() if key in each.sheet.abilities]):
        raise Refusal(f"Nobody has the Ephemeral Effect of {title}. Name a Mythic Perk whose quest is under way.")
    for each in heroes:
        scene.dice.announce(f"The Ephemeral Effect of {title} ends for {each.name}.", each)
        _change(scene, each.name, mythic.without(each.sheet, key))


@command(
    "mythic suppress",
    'mythic suppress Kara "hearts of living flame" ephemeral',
    TOPIC,
    players=("name", "perk", "which"),
)
def suppress(
    scene: Play,
    name: Name,
    perk: MythicPerk,
    which: Annotated[
        Literal["both", "permanent", "ephemeral", "neither"], Arg("The effects that are off from now on.")
    ] = "both",
) -> None:
    """Switch a Mythic Perk's effects off or on again, which a hero may do at any time and for nothing."""
    title, effects = _effects_of(scene, perk)
    sheet = scene[name].sheet
    own = {half: key for half, key in effects.items() if key in sheet.abilities}
    if not own or which in {"permanent", "ephemeral"} - own.keys():
        lacked = f"the {which.capitalize()} Effect of {title}" if own else title
        raise Refusal(f"{name} does not have {lacked}. Name one that they have.")
    off = [key for half, key in own.items() if which in ("both", half)]
    states = (f"{half.capitalize()} Effect {'suppressed' if key in off else 'at work'}" for half, key in own.items())
    scene.dice.say(f"{name}'s {title}: {listed(states)}.", scene[name])
    _change(scene, name, mythic.suppressing(sheet, own.values(), off))


def _effects_of(scene: Play, word: str) -> tuple[str, dict[str, str]]:
    """The perk's name, and the keys of its permanent and any ephemeral effect."""
    edition = scene.edition
    if not (names := names_of(edition, edition.book.keys_of("mythic_perk"))):
        raise by_name_only("That")
    key = find_key(word, names, "Mythic Perk")
    ephemeral = (facts_of(edition, key, MythicFacts) or MythicFacts()).ephemeral
    if ephemeral and ephemeral not in edition.book:
        raise Refusal(f"{names[key]} has the Ephemeral Effect {ephemeral}, which is no entry. Correct it.")
    return names[key], {"permanent": key} | ({"ephemeral": ephemeral} if ephemeral else {})


def _change(scene: Play, name: str, sheet: Sheet) -> None:
    scene.put(scene.game.recompute(scene, scene[name], replace(scene[name], sheet=sheet)))
