"""A hit landing: armor, resistance, temporary HP, then HP."""

from msgspec.structs import replace

from rollkeeper.core.amounts import Damage, described
from rollkeeper.core.effects import bonus
from rollkeeper.core.words import key_of, pick
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes import dying
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules

PHYSICAL = ("slashing", "piercing", "bludgeoning")
TYPES = (*PHYSICAL, "fire", "ice", "shock", "acid", "poison", "bleed")
_SYNONYMS = {
    "cold": "ice",
    "lightning": "shock",
    "electricity": "shock",
    "bleeding": "bleed",
    "untyped": "",
    "damage": "",
}


def type_named(word: str) -> str:
    key = key_of(word).removesuffix("_damage")
    return _SYNONYMS[key] if key in _SYNONYMS else pick(word if key == key_of(word) else key, TYPES, "damage type")


def armor_of(character: Character) -> int:
    """What armor and shield take off each hit."""
    total = 0
    for piece in (character.sheet.armor, character.sheet.shield):
        if piece:
            total += piece.reduction + piece.grows * (character.tier - 1)
    return total


def resistance(character: Character, kind: str) -> int:
    return max(0, dict(character.sheet.resists).get(kind, 0) + bonus(character.effects, f"resist_{kind}"))


def reductions(character: Character, parts: Damage, *, attack: bool) -> tuple[int, int]:
    """What armor and what resistance take off.

    Ruling: armor meets all of an attack and the physical parts of other damage, and comes off a hit once.
    """
    armor, stopped, resisted = armor_of(character), 0, 0
    for kind, amount in parts:
        off = min(amount, resistance(character, kind)) if kind else 0
        resisted += off
        if attack or kind in PHYSICAL:
            stopped = min(armor, stopped + amount - off)
    return stopped, resisted


def take_hit(
    character: Character, parts: Damage, rules: HouseRules, dice: Dice, *, attack: bool = False, own_turn: bool = False
) -> Character:
    if character.status == "dead":
        dice.announce(f"{character.name} is dead already.", character)
        return character
    stopped, resisted = reductions(character, parts, attack=attack)
    through = sum([amount for _, amount in parts]) - stopped - resisted
    soaked = min(through, character.temp_hp)
    amount = through - soaked
    hp = max(0, character.hp - amount)
    if dice.logs:
        taken_off = (("armor", stopped), ("resisted", resisted), ("temporary HP", soaked))
        less = "".join(f" - {n} {what}" for what, n in taken_off if n)
        working = f"{described(parts)}{less} = {amount}" if less or parts[1:] else described(parts)
        line = f"{character.name} takes {working} (now {hp}/{character.max_hp} HP)."
        dice.say(line, character, public=f"{character.name} is hit.")
    character = replace(character, hp=hp, temp_hp=character.temp_hp - soaked)
    if hp or not amount:
        return character
    character = _hurt_at_zero(character, rules, dice)
    return dying.death_save(character, dice) if own_turn else character


def _hurt_at_zero(character: Character, rules: HouseRules, dice: Dice) -> Character:
    if character.status == "stable":
        return dying.start_dying(character, dice)
    if character.status != "dying":
        return dying.drop(character, rules, dice)
    saves = dying.hurt_while_dying(character.saves)
    if saves != character.saves:
        dice.say(f"{character.name} trades a success for one more roll: {dying.tally_of(saves)}.", character)
    return replace(character, saves=saves)
