"""Basics, "Aid Another" and "Group Checks"."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Check, Level
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skill_checks import Situation, ask_skill, skill_check, tell_target

SUPPORT = {Level.FAILURE: -5, Level.NORMAL: 5, Level.HARD: 10, Level.MAJOR: 15}


def aid(helper: Character, level: Level, need: Level, dice: Dice) -> Literal["passes", "advantage", "nothing"]:
    """A helper who meets the need passes the check; a lesser success gives Advantage."""
    if level >= need:
        dice.announce(f"With {helper.name}'s aid the check passes, whatever is rolled now.", helper)
        return "passes"
    if level >= Level.NORMAL:
        dice.announce(f"{helper.name}'s aid gives Advantage.", helper)
        return "advantage"
    dice.announce(f"{helper.name}'s aid changes nothing.", helper)
    return "nothing"


class Support(NamedTuple):
    """What the supporters have done for the leader so far."""

    bonus: int = 0
    advantage: bool = False
    disadvantage: bool = False


def supported(support: Support, level: Level) -> Support:
    """Ruling, after the book's example: a critical changes the edge and not the target."""
    return Support(
        support.bonus + SUPPORT.get(level, 0),
        support.advantage or level is Level.CRITICAL,
        support.disadvantage or level is Level.CRITICAL_FAILURE,
    )


def gather_support(supporters: Sequence[tuple[Character, str]], rules: HouseRules, dice: Dice) -> Support:
    """The supporters roll, each with their own skill."""
    return dice.fold([ask_skill(who, theirs, rules) for who, theirs in supporters], supported, Support())


def with_support(situation: Situation, support: Support) -> Situation:
    return situation.plus(("support", support.bonus), advantage=support.advantage, disadvantage=support.disadvantage)


def group_check(
    leader: Character,
    skill: str,
    supporters: Sequence[tuple[Character, str]],
    situation: Situation,
    rules: HouseRules,
    dice: Dice,
) -> tuple[Check, Level]:
    """The leader rolls for everyone, after the supporters."""
    situation = with_support(situation, dice.settle(gather_support, tuple(supporters), rules))
    tell_target(leader, skill, rules, situation, dice)
    check = skill_check(leader, skill, rules, situation)
    return check, dice.read(*ask_skill(leader, skill, rules, situation, "lead", "{} check as leader"))
