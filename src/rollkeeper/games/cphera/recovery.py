"""Healing, the three kinds of rest, and Heal checks."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.words import listed
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.readings import summed
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.d20 import Meets, edge_of
from rollkeeper.games.cphera.dying import at_hp, stabilize
from rollkeeper.games.cphera.hit_points import damage_ability
from rollkeeper.games.cphera.house_rules import HouseRules
from rollkeeper.games.cphera.sublethal import action_penalty

Ailment: TypeAlias = Literal["bleeding", "dying"]

FULL_NIGHT, SLEEP = 8, 6
NIGHTS_FOR_AN_ABILITY = 7
STABILIZE_DC, BLEEDING_DC = 20, 25
ON_ONESELF, WITHOUT_TOOLS = -4, -2


def heal(character: Character, amount: int, dice: Dice, working: str = "") -> Character:
    """Ruling: healing that leaves HP below 0 does not stabilize."""
    hp = min(character.max_hp, character.hp + amount)
    capped = f", of which {hp - character.hp} fit" if hp - character.hp < amount else ""
    line = f"{character.name} regains {working}{amount}{capped} (now {hp}/{character.max_hp} HP)."
    dice.say(line, character, public=f"{character.name} is healed.")
    return at_hp(character, hp, dice) if hp > character.hp else character


def ease(character: Character, amount: int, dice: Dice, working: str = "") -> Character:
    left = max(0, character.sublethal - amount)
    dice.say(f"{character.name} sheds {working}{amount} sublethal (now {left}).", character)
    return replace(character, sublethal=left)


def wake(character: Character, dice: Dice) -> Character:
    dice.announce(f"{character.name} comes round.", character)
    return replace(character, knocked_out=False)


def why_not_rest(character: Character) -> str | None:
    """Ruling: the dying and the bleeding cannot rest; the stable can."""
    if character.dead:
        return f"{character.name} is dead, and cannot rest."
    ailments = ["dying"] * (character.status == "dying") + ["bleeding"] * bool(character.bleeding)
    return f"{character.name} is {listed(ailments)}, and cannot rest. Use treat first." if ailments else None


def rest(
    character: Character, hours: int, rules: HouseRules, dice: Dice, *, interrupted: bool = False, bed: bool = False
) -> Character:
    """A full night heals the level in HP, and a day and night in bed adds Endurance. Six hours ease sublethal."""
    level, endurance = character.sheet.level, character.endurance
    both = f"level {level} + Endurance {endurance} = "
    full_night = (bed or hours >= FULL_NIGHT) and not interrupted
    if full_night:
        character = heal(character, level + endurance * bed, dice, both if bed else "their level, ")
    else:
        dice.announce(f"{character.name} regains no HP: that takes {FULL_NIGHT} unbroken hours.", character)
    if bed or hours >= SLEEP:
        character = ease(character, level + endurance, dice, both) if character.sublethal else character
        if character.knocked_out and character.sublethal <= character.hp:
            character = wake(character, dice)
    elif character.sublethal:
        dice.say(f"{character.name} sheds no sublethal damage: that takes {SLEEP} hours of sleep.", character)
    return _mend_abilities(character, rules, dice) if full_night and character.ability_damage else character


def _mend_abilities(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """Ability damage heals 1 a week. Ruling: that is seven full nights' rests, for each damaged ability at once."""
    character = replace(character, nights=(character.nights + 1) % NIGHTS_FOR_AN_ABILITY)
    if character.nights:
        dice.say(
            f"{character.name} has had {character.nights} of {NIGHTS_FOR_AN_ABILITY} nights to heal ability damage.",
            character,
        )
        return character
    for ability, _ in character.ability_damage:
        character = damage_ability(character, ability, -1, rules, dice)
    return character


def treat(
    patient: Character, healer: Character, ailment: Ailment, dice: Dice, *, tools: bool = True
) -> tuple[Character, bool]:
    """A Heal check. Ruling: one success stops all of the bleeding."""
    terms = {
        "Intuition": healer.ability("intuition"),
        "bonus": healer.bonus("heal_bonus"),
        "on oneself": ON_ONESELF * (healer.name == patient.name),
        "without tools": WITHOUT_TOOLS * (not tools),
        "sublethal": -action_penalty(healer),
    }
    dice.say(f"{healer.name}'s Heal bonus: {summed(terms)}.", healer)
    dc = BLEEDING_DC + patient.bleeding if ailment == "bleeding" else STABILIZE_DC
    if not dice.read(Meets(sum(terms.values()), edge_of(healer, "checks"), dc), healer, "Heal check", against=patient):
        return patient, False
    if ailment == "dying":
        return stabilize(patient, dice), True
    dice.announce(f"{patient.name} stops bleeding.", patient)
    return replace(patient, bleeding=0), True
