"""Combat Damage, "Determining Hit Points" and "Temporary Health"."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import without_secrets
from rollkeeper.dice.protocol import GM_DETAIL, Dice, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.dice.weights import percent
from rollkeeper.games.cphera.abilities import LIBRARY
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.dying import at_hp
from rollkeeper.games.cphera.facts import FACTS
from rollkeeper.games.cphera.house_rules import HouseRules
from rollkeeper.games.cphera.sublethal import after_change

NO_PRIMARY_DIE = 6


def hit_die(primary: Iterable[str]) -> int:
    """The best die among the Primary Abilities. Ruling: with none given, a d6.

    >>> hit_die(["intellect", "strength"])
    10
    """
    return max((FACTS.hit_dice[ability] for ability in primary), default=NO_PRIMARY_DIE)


def endurance_hp(endurance: int, level: int, rules: HouseRules) -> int:
    """
    >>> endurance_hp(4, level=3, rules=HouseRules())
    6
    """
    return (endurance // 2 if rules.endurance_hp == "half" else endurance) * level


def _own_max_hp(character: Character, endurance: int, rules: HouseRules) -> int:
    sheet = character.sheet
    return sheet.fixed_hp or sum(sheet.hit_rolls[: sheet.level]) + endurance_hp(endurance, sheet.level, rules)


def max_hp_at(character: Character, endurance: int, rules: HouseRules) -> int:
    maximum = _own_max_hp(character, endurance, rules)
    return max(1, LIBRARY.number("max_hp", maximum, character)) if character.effects or character.kit else maximum


def worked_max_hp(character: Character, rules: HouseRules) -> str:
    sheet, endurance = character.sheet, character.endurance
    changes, maximum = (
        LIBRARY.total("max_hp", 0, Circumstances(character)).working(),
        max_hp_at(character, endurance, rules),
    )
    if sheet.fixed_hp is not None:
        return f"fixed at {sheet.fixed_hp}" + (f"{changes} = {maximum}" if changes else "")
    rolls = " + ".join(map(str, sheet.hit_rolls[: sheet.level]))
    share = f"{endurance_hp(endurance, 1, rules)} for Endurance {endurance}"
    return f"{rolls} rolled + {share} x level {sheet.level}{changes} = {maximum}"


def boosts(character: Character, stat: Literal["endurance", "max_hp"], rules: HouseRules) -> dict[str, int]:
    """What each temporary effect adds to Endurance or to the maximum itself, by its label."""
    if not LIBRARY.modifies(stat, character):
        return {}
    base = character.sheet.base(stat) if stat == "endurance" else _own_max_hp(character, character.endurance, rules)
    passing = {effect.label for effect in character.effects if not effect.lasting}
    terms = LIBRARY.total(stat, base, Circumstances(character)).terms
    return {term.label: term.amount for term in terms if term.amount > 0 and term.label in passing}


def normal_max_hp(character: Character, rules: HouseRules) -> int:
    """The maximum without temporary boosts: the most sublethal damage that fits."""
    if not (character.effects or character.kit):
        return character.max_hp
    modified = LIBRARY.in_force(character).modifiers["own"]
    if "endurance" not in modified and "max_hp" not in modified:
        return character.max_hp
    endurance = max(0, character.endurance - sum(boosts(character, "endurance", rules).values()))
    return max(1, max_hp_at(character, endurance, rules) - sum(boosts(character, "max_hp", rules).values()))


def with_hit_rolls(character: Character, dice: Dice) -> Character:
    """Rulings: one die is rolled for each level, the first too, and kept for good."""
    sheet = character.sheet
    if sheet.fixed_hp is not None or len(sheet.hit_rolls) >= sheet.level:
        return character
    levels = range(len(sheet.hit_rolls) + 1, sheet.level + 1)
    rolls = [
        dice.read(Pool(1, hit_die(sheet.primary)), character, Purpose(f"hit_die:{level}", f"hit die for level {level}"))
        for level in levels
    ]
    return replace(character, sheet=replace(sheet, hit_rolls=(*sheet.hit_rolls, *rolls)))


def recompute(before: Character, after: Character, rules: HouseRules, dice: Dice) -> Character:
    """Endurance counts retroactively and the damage taken sticks, so HP moves as far as the maximum does."""
    after = with_hit_rolls(after, dice)
    maximum = max_hp_at(after, after.endurance, rules)
    if maximum == after.max_hp and after.endurance == before.endurance:
        return after
    hp = after.hp + maximum - after.max_hp
    if maximum != after.max_hp:
        working = worked_max_hp(after, rules)
        about = (after,) if working == worked_max_hp(without_secrets(after), rules) else (after, GM_DETAIL)
        dice.say(f"{after.name}'s maximum HP: {working} (now {hp}/{maximum}).", *about)
    return after_change(before, at_hp(replace(after, max_hp=maximum), hp, dice), rules, dice, damage=False)


def peril(before: Character, after: Character, rules: HouseRules) -> str:
    """What `recompute` would do to the character, if that is to drop or to kill."""
    from rollkeeper.dice.branching import Explorer

    if before.dead or (after is before and max_hp_at(after, after.endurance, rules) == after.max_hp):
        return ""
    odds = Explorer().explore(recompute, before, after, rules)
    after = next(iter(odds.outcomes))
    if after.dead or after.hp <= 0 < before.hp or after.hp < 0 <= before.hp or (before.stable and not after.stable):
        return f"{'dead' if after.dead else 'dying' if after.hp < 0 else 'prone'} at {after.hp} HP"
    chance = odds.chance(lambda each: before.conscious and not each.conscious)
    return f"{percent(chance)} to fall unconscious" if chance else ""


def damage_ability(character: Character, ability: str, amount: int, rules: HouseRules, dice: Dice) -> Character:
    """Ability damage or, with a negative amount, its healing. An ability goes no lower than 0."""
    damage = dict(character.ability_damage)
    damage[ability] = max(0, damage.get(ability, 0) + min(amount, character.ability(ability)))
    left = tuple(sorted((name, points) for name, points in damage.items() if points))
    after = replace(character, ability_damage=left, nights=character.nights if left else 0)
    dice.say(
        f"{character.name}'s {ability.capitalize()}: {character.ability(ability)}, now {after.ability(ability)}.",
        character,
    )
    return recompute(character, after, rules, dice)
