"""Combat Damage, "Sublethal Damage": the save when it passes HP, and stun."""

from msgspec.structs import replace

from rollkeeper.core.creature import with_effect
from rollkeeper.core.effects import Effect, Timer
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.d20 import save
from rollkeeper.games.cphera.dying import knock_prone
from rollkeeper.games.cphera.house_rules import HouseRules

KNOCKOUT_DC = 20


def action_penalty(character: Character) -> int:
    """The gap by which sublethal damage exceeds HP. Ruling: it hinders attacks and skill checks, not saves."""
    return max(0, character.sublethal - character.hp) if character.sublethal else 0


def knock_out(character: Character, dice: Dice) -> Character:
    dice.announce(f"{character.name} falls unconscious.", character)
    return knock_prone(replace(character, knocked_out=True))


def save_or_fall(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """While sublethal damage is higher than HP: a save at DC 20 plus the gap, or unconsciousness."""
    gap = character.sublethal - character.hp
    if gap <= 0 or not character.conscious:
        return character
    dc = KNOCKOUT_DC + gap
    dice.say(f"{character.name}'s sublethal is {gap} over their HP: DC {KNOCKOUT_DC} + {gap} = {dc}.", character)
    return (
        character
        if save(character, dc, "Fortitude save to stay conscious", rules, dice)
        else knock_out(character, dice)
    )


def after_change(before: Character, after: Character, rules: HouseRules, dice: Dice, *, damage: bool) -> Character:
    """Ruling: the save comes when sublethal damage has just become higher than HP, from either side."""
    if after.sublethal <= after.hp:
        return after
    hurt = damage and (after.hp < before.hp or after.sublethal > before.sublethal)
    if before.sublethal <= before.hp or (hurt and rules.knockout_save == "every_hit"):
        return save_or_fall(after, rules, dice)
    return after


def stun_threshold(character: Character) -> int:
    return 2 * character.endurance


def stun(character: Character, dealt: int, turn: str | None, dice: Dice) -> Character:
    """Combat Damage, "Stun". Ruling: it lasts until the same point of the next round, and a new stun renews it."""
    if not dealt or dealt <= stun_threshold(character):
        return character
    line = f"{character.name} is stunned"
    dice.say(f"{line}: {dealt} is more than {stun_threshold(character)}.", character, public=f"{line}.")
    return with_effect(character, Effect("stunned", timer=Timer(1, turn)))
