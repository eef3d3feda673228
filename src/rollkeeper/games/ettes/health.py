"""Basics, "Health" and "Changes to Endurance"."""

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import without_secrets
from rollkeeper.core.effects import Effect
from rollkeeper.dice.protocol import GM_DETAIL, Dice, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, shifted
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skills import modifier

BASE_HP = 10


def max_hp(hit_dice: int, endurance: int, level: int) -> int:
    """`hit_dice` is what the hit dice of all levels come to.

    >>> max_hp(12 * 5, endurance=65, level=5)
    100
    """
    return BASE_HP + hit_dice + modifier(endurance) * level


def lasting_endurance(character: Character) -> int:
    """Ruling: a worn item counts for HP, and a temporary effect does not."""
    lasting = tuple([effect for effect in character.effects if effect.lasting])
    # Unhurt, since a maximum that changed with the wounds would never settle.
    at_rest = replace(character, effects=lasting, hp=character.max_hp)
    return shifted(character.sheet.base("endurance"), LIBRARY.number("endurance", 0, at_rest))


def with_hit_rolls(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """Basics, "A note on rolling HP": each level that has no roll gets one, and keeps it."""
    sheet = character.sheet
    if rules.hit_points == "maximum" or sheet.fixed_hp is not None:
        return character
    levels = range(len(sheet.hit_rolls) + 1, sheet.level + 1)
    rolls = [
        dice.read(Pool(1, sheet.hit_die), character, Purpose(f"hit_die:{n}", f"hit die for level {n}")) for n in levels
    ]
    return replace(character, sheet=replace(sheet, hit_rolls=(*sheet.hit_rolls, *rolls)))


def worked_max_hp(character: Character, rules: HouseRules) -> tuple[int, str]:
    """The maximum and its arithmetic."""
    sheet = character.sheet
    changes = LIBRARY.total("max_hp", 0, Circumstances(character))
    if sheet.fixed_hp is not None:
        maximum = max(1, sheet.fixed_hp + changes.value)
        return maximum, f"fixed at {sheet.fixed_hp}" + (f"{changes.working()} = {maximum}" if changes.terms else "")
    endurance = lasting_endurance(character)
    if rules.hit_points == "rolled":
        hit_dice = sum(sheet.hit_rolls[: sheet.level])
        terms = f"{hit_dice} rolled + {modifier(endurance)} Endurance x {sheet.level}"
    else:
        hit_dice = sheet.hit_die * sheet.level
        terms = f"({sheet.hit_die} hit die + {modifier(endurance)} Endurance) x {sheet.level}"
    maximum = max(1, max_hp(hit_dice, endurance, sheet.level) + changes.value)
    return maximum, f"{BASE_HP} + {terms}{changes.working()} = {maximum}"


def _lowered_by_effects(character: Character, rules: HouseRules) -> int:
    """How much higher the maximum would be without the effects that lower it."""

    def maximum_with(*effects: Effect) -> int:
        return worked_max_hp(replace(character, effects=effects), rules)[0]

    others = (effect for effect in character.effects if maximum_with(effect) >= maximum_with())
    return max(0, maximum_with(*others) - maximum_with(*character.effects))


def recompute(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """Ruling: HP moves by as much as the maximum, but neither down to 0 nor up from it.

    Ruling: an effect that lowers the maximum gives back, as it ends, only the HP that it took.
    """
    character = with_hit_rolls(character, rules, dice)
    maximum, working = worked_max_hp(character, rules)
    if maximum == character.max_hp and not character.spared_hp:
        return character
    change = maximum - character.max_hp
    repaid = min(character.spared_hp, max(0, change))
    moved = character.hp + change - repaid
    hp = max(1, moved) if character.hp else 0
    spared = character.spared_hp - repaid + max(0, hp - moved)
    character = replace(character, spared_hp=spared and min(spared, _lowered_by_effects(character, rules)))
    if not change:
        return character
    about = (character,) if working == worked_max_hp(without_secrets(character), rules)[1] else (character, GM_DETAIL)
    dice.say(f"{character.name}'s maximum HP: {working} (now {hp}/{maximum}).", *about)
    return replace(character, hp=hp, max_hp=maximum)
