"""Basics, "Opposed Checks"."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, cast

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.dice.protocol import Dice, Purpose, Who
from rollkeeper.dice.readings import OneDie
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Check, Level, Mark
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skill_checks import Situation, is_veiled, skill_check, skill_rolled


class Side(Struct, frozen=True):
    """`skill` settles ties, so it leaves out whatever changes the target for this one roll.

    One that is `sure` holds against any level as the defender.
    """

    who: Who
    skill: int
    check: Check
    why: Purpose
    raised: bool = False
    sure: bool = False

    def rank(self, level: Level) -> int:
        """Basics, "Increasing Success Level". Ruling: only a success can be raised."""
        return level + (self.raised and level >= Level.NORMAL)


def side_of(
    who: Character, skill: str, rules: HouseRules, situation: Situation, key: str = "check", words: str = "{} check"
) -> Side:
    """Its roll is not veiled. A rule that shows the roll goes through `roll_d100`, or else asks `is_veiled`."""
    purpose, check = Purpose(key, words.replace("{}", skill.capitalize())), skill_check(who, skill, rules, situation)
    if not LIBRARY.may_modify(who, situation.other, situation.extras):
        return Side(who, who.skill(skill), check, purpose)
    now, rating = situation.of(who, skill), who.skill(skill_rolled(who, skill, situation))
    return Side(who, rating, check, purpose, bool(LIBRARY.why("raised", now)), bool(LIBRARY.why("succeeds", now)))


def as_shown(side: Side, skill: str, rules: HouseRules, situation: Situation, dice: Dice) -> Side:
    """With its roll veiled, if that is logged and a secret is among its numbers."""
    if dice.logs and is_veiled(cast(Character, side.who), skill, rules, situation):
        return replace(side, why=side.why._replace(veiled=True))
    return side


class Contest(Struct, frozen=True):
    """The defender has no level if they did not need to roll."""

    attacker_wins: bool
    attacker: Level
    defender: Level | None = None

    @property
    def is_held(self) -> bool:
        return not self.attacker_wins


class Lot(OneDie[str], frozen=True):
    """One of several names, by a die with a face for each: for two, a coin."""

    names: tuple[str, ...]

    def sides(self) -> int:
        return len(self.names)

    def grade(self, face: int) -> str:
        return self.names[face - 1]

    def explain(self, faces: Sequence[int]) -> str:
        return f"{faces[0]}, for {self.grade(faces[0])}"

    def hint(self) -> str:
        return ", ".join(f"{face} is {name}" for face, name in enumerate(self.names, 1))


Roll: TypeAlias = Callable[[Mark | None], Level]


def _mark(attacker: Side, level: Level, defender: Side) -> Mark:
    if attacker.who.hidden and attacker.who.foe and not defender.who.foe:
        return Mark(None)
    rank, successes = attacker.rank(level), [each for each in Level if each >= Level.NORMAL]
    winning = tuple(each for each in successes if defender.sure or defender.rank(each) > rank)
    return Mark(
        level, winning, tuple(each for each in successes if each not in winning and defender.rank(each) == rank)
    )


def defend(attacker: Side, level: Level, defender: Side, dice: Dice, roll: Roll | None = None) -> Contest:
    """The defender rolls only against a success that they could match: with `roll`, or else their side's check."""
    if not attacker.check.passes(level):
        return Contest(False, level)
    if attacker.rank(level) > defender.rank(Level.CRITICAL) and not defender.sure:
        dice.announce(f"{attacker.who.name}'s raised critical wins outright.", attacker.who, defender.who)
        return Contest(True, level)
    mark = _mark(attacker, level, defender) if dice.logs else None
    check = replace(defender.check, mark=mark) if mark else defender.check
    answer = roll(mark) if roll else dice.read(check, defender.who, defender.why)
    if defender.sure and answer >= Level.NORMAL:
        return Contest(False, level, answer)
    return Contest(beats(attacker, level, defender, answer, dice), level, answer)


def beats(attacker: Side, level: Level, defender: Side, answer: Level, dice: Dice) -> bool:
    """Levels are compared, not rolls."""
    for side, rolled in ((attacker, level), (defender, answer)):
        if side.rank(rolled) > rolled:
            dice.say(f"{side.who.name}'s {rolled.words} counts one level higher.", side.who)
    if attacker.rank(level) != defender.rank(answer):
        return attacker.rank(level) > defender.rank(answer)
    return wins_tie(attacker, defender, dice)


def wins_tie(attacker: Side, defender: Side, dice: Dice) -> bool:
    """Basics, "Resolving Ties": the higher skill, then a player over a foe, then a coin."""
    both = attacker.who, defender.who
    if attacker.skill != defender.skill:
        dice.say(f"A tie goes to the higher skill: {attacker.skill} against {defender.skill}.", *both)
        return attacker.skill > defender.skill
    if attacker.who.foe != defender.who.foe:
        dice.say(f"A tie with both skills at {attacker.skill} goes to the player.", *both)
        return defender.who.foe
    coin = Lot((attacker.who.name, defender.who.name))
    return dice.read(coin, attacker.who, Purpose("coin", "coin for the tie"), against=defender.who) == attacker.who.name
