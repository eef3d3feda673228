"""A hit landing: armor, resistance, temporary HP, then HP."""

from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.amounts import Damage, described
from rollkeeper.core.creature import without_secrets
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Dice
from rollkeeper.dice.readings import signed
from rollkeeper.games.ettes import dying, health
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage_types import PHYSICAL
from rollkeeper.games.ettes.house_rules import HouseRules


def _worn(character: Character) -> int:
    total = 0
    for piece in (character.sheet.armor, character.sheet.shield):
        if piece:
            total += piece.reduction + (character.tier - 1 if piece.grows else 0)
    return total


def armor_of(character: Character) -> int:
    """What armor, a shield and Damage Reduction take off each hit."""
    return (
        max(0, LIBRARY.number("dr", _worn(character), character))
        if character.effects or character.kit
        else _worn(character)
    )


def resistance(character: Character, kind: str) -> int:
    """Below 0 it is a weakness."""
    return LIBRARY.number(f"resist_{kind}", dict(character.sheet.resists).get(kind, 0), character)


def reductions(character: Character, parts: Damage, armored: Collection[str] | None) -> tuple[int, int]:
    """What armor and what resistance take off. Armor meets the `armored` types or, with None, every part.

    Rulings: armor comes off a hit once, and a weakness adds only to a part that deals something.
    """
    armor, stopped, resisted = armor_of(character), 0, 0
    for kind, amount in parts:
        off = min(amount, resistance(character, kind)) if kind and amount else 0
        resisted += off
        if armored is None or kind in armored:
            stopped = min(armor, stopped + amount - off)
    return stopped, resisted


def take_hit(
    character: Character, parts: Damage, rules: HouseRules, dice: Dice, *, attack: bool = False, own_turn: bool = False
) -> Character:
    """Ruling: armor meets all of an attack, and the physical parts of other damage."""
    return land(character, parts, None if attack else PHYSICAL, own_turn, rules, dice)


def land(
    character: Character, parts: Damage, armored: Collection[str] | None, own_turn: bool, rules: HouseRules, dice: Dice
) -> Character:
    if character.status == "dead":
        dice.announce(f"{character.name} is dead already.", character, kind=Happening.NOTE)
        return character
    stopped, resisted = reductions(character, parts, armored)
    spent = character.effects and LIBRARY.needed_for(character, partial(reductions, parts=parts, armored=armored))
    through = sum([amount for _, amount in parts]) - stopped - resisted
    soaked = min(through, character.temp_hp)
    amount = through - soaked
    hp = max(0, character.hp - amount)
    if dice.logs:
        known = without_secrets(character)
        veiled = known is not character and reductions(known, parts, armored) != (stopped, resisted)
        less = _armor_working(character if veiled else known, stopped)
        if resisted:
            less += f"{signed(-resisted)} {'resisted' if resisted > 0 else 'weakness'}"
        if soaked:
            less += f" - {soaked} temporary HP"
        working = f"{described(parts)}{less} = {amount}" if less or parts[1:] else described(parts)
        dice.tell(
            Happening.HARM,
            f"{character.name} takes {working} (now {hp}/{character.max_hp} HP).",
            *(character, GM_DETAIL) if veiled else (character,),
            public=f"{character.name} is hit.",
            amount=amount,
        )
    character = replace(character, hp=hp, temp_hp=character.temp_hp - soaked)
    if spent:
        character = LIBRARY.after_use(character, spent, dice)
        character = health.recompute(character, rules, dice)
    if hp or not amount:
        return character
    character = _hurt_at_zero(character, rules, dice)
    return dying.death_save(character, dice) if own_turn else character


def _armor_working(character: Character, stopped: int) -> str:
    if not stopped:
        return ""
    terms = LIBRARY.total("dr", _worn(character), Circumstances(character)).terms
    adding = ["armor"] if _worn(character) else []
    adding += [term.label for term in terms if term.amount > 0]
    lessening = listed(term.label for term in terms if term.amount < 0)
    return f" - {stopped} {listed(adding)}" + (f" less {lessening}" if lessening else "")


def _hurt_at_zero(character: Character, rules: HouseRules, dice: Dice) -> Character:
    if character.status == "stable":
        return dying.start_dying(character, dice)
    if character.status != "dying":
        return dying.drop(character, rules, dice)
    saves = dying.hurt_while_dying(character.saves)
    if saves != character.saves:
        dice.say(f"{character.name} trades a success for one more roll: {dying.tally_of(saves)}.", character)
    return replace(character, saves=saves)
