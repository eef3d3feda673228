"""Combat Damage, "Determining Hit Points" and "Temporary Health"."""

from collections.abc import Iterable

from msgspec.structs import replace

from rollkeeper.core.effects import bonus
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.readings import Pool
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


def max_hp_at(character: Character, endurance: int, rules: HouseRules) -> int:
    sheet = character.sheet
    if sheet.fixed_hp is not None:
        return sheet.fixed_hp
    return sum(sheet.hit_rolls[: sheet.level]) + endurance_hp(endurance, sheet.level, rules)


def worked_max_hp(character: Character, rules: HouseRules) -> str:
    sheet, endurance = character.sheet, character.endurance
    if sheet.fixed_hp is not None:
        return f"fixed at {sheet.fixed_hp}"
    rolls = " + ".join(map(str, sheet.hit_rolls[: sheet.level]))
    share = f"{endurance_hp(endurance, 1, rules)} for Endurance {endurance}"
    return f"{rolls} rolled + {share} x level {sheet.level} = {max_hp_at(character, endurance, rules)}"


def normal_max_hp(character: Character, rules: HouseRules) -> int:
    """The maximum without temporary boosts to Endurance: the most sublethal damage that fits."""
    boosts = sum(max(0, bonus([e], "endurance")) for e in character.effects if e.changes and not e.lasting)
    return max_hp_at(character, max(0, character.endurance - boosts), rules) if boosts else character.max_hp


def with_hit_rolls(character: Character, dice: Dice) -> Character:
    """Rulings: one die is rolled for each level, the first too, and kept for good."""
    sheet = character.sheet
    if sheet.fixed_hp is not None or len(sheet.hit_rolls) >= sheet.level:
        return character
    levels = range(len(sheet.hit_rolls) + 1, sheet.level + 1)
    rolls = [dice.read(Pool(1, hit_die(sheet.primary)), character, f"hit die for level {level}") for level in levels]
    return replace(character, sheet=replace(sheet, hit_rolls=(*sheet.hit_rolls, *rolls)))


def recompute(before: Character, after: Character, rules: HouseRules, dice: Dice) -> Character:
    """Endurance counts retroactively and the damage taken sticks, so HP moves as far as the maximum does."""
    after = with_hit_rolls(after, dice)
    maximum = max_hp_at(after, after.endurance, rules)
    if maximum == after.max_hp and after.endurance == before.endurance:
        return after
    hp = after.hp + maximum - after.max_hp
    if maximum != after.max_hp:
        dice.say(f"{after.name}'s maximum HP: {worked_max_hp(after, rules)} (now {hp}/{maximum}).", after)
    return after_change(before, at_hp(replace(after, max_hp=maximum), hp, dice), rules, dice, damage=False)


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
