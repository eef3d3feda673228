"""What surrounds an effect as it begins: labels that spell out a rule, bounds, and the count of conditions."""

import re

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import WHEN
from rollkeeper.core.creature import has, with_effect, without
from rollkeeper.core.effects import Effect
from rollkeeper.dice.protocol import GM_ONLY, Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage import armor_of
from rollkeeper.games.ettes.damage_types import type_named
from rollkeeper.games.ettes.immunity import counted_as
from rollkeeper.games.ettes.skills import SKILLS

_SPELLED_OUT = {"regeneration": '"regeneration 5"', "resist": '"resist 3 fire"'}
_INURED = Effect("diminishing returns", until="fight")


def as_condition(effect: Effect, dice: Dice) -> Effect:
    """Read labels that spell out a rule, such as "regeneration 5" and "resist 3 fire"."""
    kind_of_rule = effect.label.partition(" ")[0]
    if effect.changes or kind_of_rule not in _SPELLED_OUT:
        return effect
    if match := re.fullmatch(r"regeneration (\d{1,6})", effect.label):
        return replace(effect, changes=(("regeneration", int(match[1])),))
    if match := re.fullmatch(r"resist (?:(\d{1,6}) ([a-z]+)|([a-z]+) (\d{1,6}))", effect.label):
        kind = type_named(match[2] or match[3])
        if kind:
            return replace(effect, changes=((f"resist_{kind}", int(match[1] or match[4])),))
    dice.say(f"That is only a label. For the rule, spell it out as in {_SPELLED_OUT[kind_of_rule]}.", GM_ONLY)
    return effect


def remark_on_bounds(character: Character, effect: Effect, dice: Dice) -> None:
    """Tell the GM where the changes of an effect that has just begun stop at a bound, and so do less than they say."""
    name, before = character.name, without(character, effect.label)
    asked = dict(effect.changes)
    if WHEN in asked or LIBRARY.of(character).borne(effect.label):
        return
    for key, change in asked.items():
        if key == "dr" and int(change) < 0 and (lost := armor_of(before) - armor_of(character)) < -int(change):
            remark = f"Armor and Damage Reduction stop at 0, so {name} loses {lost}, not {-int(change)}."
            dice.say(f"{remark} For a weakness, give a resistance below 0, such as {change} against slashing.", GM_ONLY)
        elif key in SKILLS and (was := before.skill(key)) + int(change) != (now := character.skill(key)):
            remark = f"{name}'s {key.capitalize()} goes from {was} to {now}: effects keep a skill within 10 to 90."
            dice.say(f"{remark} For a change without bounds, change its target.", GM_ONLY)


def suffered(character: Character, effect_label: str, dice: Dice) -> Character:
    """Count a harmful condition in a fight. Ruling: the table reminds the GM, and never refuses their effect for it."""
    if not (label := counted_as(character, effect_label)):
        return character
    if times := character.suffered.count(label):
        rule = "is immune to it" if times > 1 else "resists it with Advantage, and it lasts half as long"
        before = "once" if times == 1 else "twice or more"
        dice.say(f"Diminishing returns: {character.name} has been {label} {before} in this fight, and {rule}.", GM_ONLY)
    if LIBRARY.of(character).with_book and not has(character, _INURED.label):
        character = with_effect(character, _INURED)
    return character if times > 1 else replace(character, suffered=(*character.suffered, label))
