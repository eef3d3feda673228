"""Basics, "Dying", "Death Saves" and "Damage While Dying"."""

from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import end_effects, without_secrets
from rollkeeper.core.words import counted
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import Dice, Purpose
from rollkeeper.games.ettes import health
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, DeathSaves
from rollkeeper.games.ettes.checks import Check, Level
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skill_checks import Situation

SUCCESSES_NEEDED = 3
DEATH_SAVE = Situation(tags=frozenset(["death_save"]))


def after_save(saves: DeathSaves, level: Level) -> DeathSaves:
    """A critical counts twice and any other success once. A critical failure is only a failure."""
    gained = 2 if level is Level.CRITICAL else int(level >= Level.NORMAL)
    return DeathSaves(saves.successes + gained, saves.rolls_left - 1)


def hurt_while_dying(saves: DeathSaves) -> DeathSaves:
    """A hit trades one success for one more roll.

    >>> hurt_while_dying(DeathSaves(successes=2, rolls_left=1))
    DeathSaves(successes=1, rolls_left=2)
    """
    if saves.successes == 0:
        return saves
    return DeathSaves(saves.successes - 1, saves.rolls_left + 1)


def at_zero(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """At 0 HP every effect ends. Ruling: lasting ones stay."""
    fallen = replace(character, hp=0, temp_hp=0, persistent=())
    for each in character.persistent:
        dice.announce(f"{character.name}'s persistent {each.type} ends at 0 HP.", character, kind=Happening.EFFECT_ENDS)
    after = end_effects(
        fallen, lambda each: not (each.lasting or "enduring" in LIBRARY.tags_of(fallen, each)), (), dice
    )
    return after if after is fallen else health.recompute(after, rules, dice)


def drop(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """Ruling: by default, a foe dies where a player character starts dying."""
    character = at_zero(character, rules, dice)
    if character.foe and rules.foe_death_saves == "off":
        return die(character, dice)
    return start_dying(character, dice)


def kept_up_by(character: Character) -> Term | None:
    """What keeps it conscious at 0 HP."""
    return LIBRARY.why("stays_conscious", Circumstances(character)) if character.kit else None


def unless_kept_up(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """One who stayed up at 0 HP drops once nothing keeps them up."""
    drops = character.kit and not character.hp and character.status == "up" and not kept_up_by(character)
    return drop(character, rules, dice) if drops else character


def start_dying(character: Character, dice: Dice) -> Character:
    dice.announce(f"{character.name} is dying.", character, kind=Happening.STATUS, outcome="dying")
    return replace(character, status="dying", saves=DeathSaves())


def die(character: Character, dice: Dice) -> Character:
    dice.announce(f"{character.name} is dead.", character, kind=Happening.STATUS, outcome="dead")
    return replace(character, status="dead")


def stabilize(character: Character, dice: Dice) -> Character:
    dice.announce(
        f"{character.name} is stable, and unconscious at 0 HP.", character, kind=Happening.STATUS, outcome="stable"
    )
    return replace(character, status="stable", saves=DeathSaves())


def must_save(character: Character) -> bool:
    """Ruling: one save a turn at most."""
    return character.status == "dying" and not character.saved and character.saves.rolls_left > 0


def death_save(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """The save of a dying character's turn. Ruling: with the book it is a check like others."""
    from rollkeeper.games.ettes.rolling import roll_alone

    if not must_save(character):
        return character
    if LIBRARY.of(character).with_book:
        character, level = roll_alone(character, "endurance", rules, DEATH_SAVE, dice, "death_save", "death save")
    else:
        target = character.skill("endurance")
        purpose = Purpose("death_save", "death save", target != without_secrets(character).skill("endurance"))
        level = dice.read(Check(target), character, purpose)
    return with_save(character, level, dice)


def with_save(character: Character, level: Level, dice: Dice) -> Character:
    saves = after_save(character.saves, level)
    character = replace(character, saves=saves, saved=True)
    if saves.successes >= SUCCESSES_NEEDED:
        return stabilize(character, dice)
    dice.say(f"{character.name} has {tally_of(saves)}.", character)
    return character


def end_dying_turn(character: Character, dice: Dice) -> Character:
    """Death waits for the end of the turn that used the last roll, so that allies have until then."""
    if character.status == "dying" and not character.saves.rolls_left:
        character = die(character, dice)
    return replace(character, saved=False) if character.saved else character


def tally_of(saves: DeathSaves) -> str:
    return f"{saves.successes} of {SUCCESSES_NEEDED} successes, {counted(saves.rolls_left, 'roll')} left"
