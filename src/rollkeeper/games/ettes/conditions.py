"""The conditions, and what they do as they begin and as turns pass."""

import re

from msgspec.structs import replace

from rollkeeper.core.creature import has, with_effect, without
from rollkeeper.core.effects import Effect, bonus, texts
from rollkeeper.dice.protocol import GM_ONLY, Dice
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.damage import type_named
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skill_checks import skill_check

HELPLESS = ("paralyzed", "asleep")
HELD = ("stunned", "restrained")
OF_THE_MIND = ("charmed", "confused", "frightened")
HARMFUL = ("prone", *HELD, *HELPLESS, "slowed", "blind", "deafened", *OF_THE_MIND)
CONDITIONS = (*HARMFUL, "invisible", "grappled", "regeneration")
SYNONYMS = {"blinded": "blind", "deaf": "deafened", "paralysed": "paralyzed", "sleeping": "asleep", "stun": "stunned"}
_MENDS = {"regeneration": '"regeneration 5"', "resist": '"resist 3 fire"'}


def as_condition(effect: Effect, dice: Dice) -> Effect:
    """Read labels that spell out a rule, such as "regeneration 5" and "resist 3 fire"."""
    if effect.changes:
        return effect
    if match := re.fullmatch(r"regeneration (\d{1,6})", effect.label):
        return replace(effect, changes=(("regeneration", int(match[1])),))
    if match := re.fullmatch(r"resist (?:(\d{1,6}) ([a-z]+)|([a-z]+) (\d{1,6}))", effect.label):
        kind = type_named(match[2] or match[3])
        if kind:
            return replace(effect, changes=((f"resist_{kind}", int(match[1] or match[4])),))
    if mend := _MENDS.get(effect.label.partition(" ")[0]):
        dice.say(f"That is only a label. For the rule, spell it out as in {mend}.", GM_ONLY)
    return effect


def begin(character: Character, effect: Effect, dice: Dice, *, fighting: bool) -> Character:
    character = with_effect(character, effect)
    if effect.label in (*HELD, *HELPLESS):
        character = replace(character, rp=0, flow=0)
    if effect.label in HELPLESS:
        dice.announce(f"{character.name} falls prone.", character)
        character = with_effect(replace(character, ap=0), Effect("prone"))
    if fighting and effect.label in HARMFUL:
        _tell_diminishing_returns(character, effect.label, dice)
        character = replace(character, suffered=(*character.suffered, effect.label))
    return character


def _tell_diminishing_returns(character: Character, label: str, dice: Dice) -> None:
    """Ruling: the table counts and reminds, and never refuses the GM's effect for it."""
    if times := character.suffered.count(label):
        rule = "is immune to it" if times > 1 else "resists it with Advantage, and it lasts half as long"
        before = "once" if times == 1 else "twice or more"
        dice.say(f"Diminishing returns: {character.name} has been {label} {before} in this fight, and {rule}.", GM_ONLY)


def shake_the_mind(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """A Willpower check at each turn's end ends Charmed, Confused and Frightened."""
    for label in [effect.label for effect in character.effects if effect.label in OF_THE_MIND]:
        why = f"Willpower check against being {label}"
        if dice.read(skill_check(character, "willpower", rules), character, why) >= Level.NORMAL:
            dice.announce(f"{character.name} is no longer {label}.", character)
            character = without(character, label)
    return character


def move_speed(character: Character) -> int:
    """Hexes in one move."""
    if has(character, *HELPLESS):
        return 0
    return 1 if has(character, *HELD) else max(0, character.sheet.speed + bonus(character.effects, "speed"))


def why_not_target(attacker: Character, target: Character) -> str | None:
    if any(effect.label == "charmed" and effect.source == target.name for effect in attacker.effects):
        return f"{attacker.name} is charmed by {target.name}, and cannot attack them."
    if has(target, "invisible") and attacker.name not in texts(target.effects, "found_by"):
        return f"{target.name} is invisible, and cannot be targeted until found with seek."
    return None


def found_by(target: Character, seeker: str) -> Character:
    """Ruling: an invisible creature is found for the seeker alone."""
    [unseen] = [effect for effect in target.effects if effect.label == "invisible"]
    return with_effect(target, replace(unseen, changes=(*unseen.changes, ("found_by", seeker))))


def after_hostile_act(character: Character, dice: Dice) -> Character:
    if not has(character, "invisible"):
        return character
    dice.announce(f"{character.name} is no longer invisible.", character)
    return without(character, "invisible")
