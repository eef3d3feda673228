"""The words for skills and checks."""

from functools import partial

from rollkeeper.core.abilities.vocabulary import (
    Circumstances,
    Fact,
    Knows,
    Occasion,
    Quantity,
    Routine,
    Stat,
    Vocabulary,
)
from rollkeeper.core.creature import OwnCreature
from rollkeeper.core.effects import Effect
from rollkeeper.games.ettes.checks import Level, level_in
from rollkeeper.games.ettes.skills import ALIASES, GROUP_OF, SKILLS, modifier

_ADVANTAGE = Stat("On these skills, or on all checks, attacks or reactions.", Knows.ROLL, "rolls", rolled=True)
_NUMBER = Stat("", Knows.ROLL, rolled=True)
_SWITCH = Stat("", Knows.ROLL, "switch", rolled=True)
_OF_A_ROLL = ("modifier", "tags", "effect")

THREATS = ("fear", "charm", "poison", "disease", "mental", "compulsion", "illusion", "sleep", "curse")
"""The tags of an action that a save against it has too."""


def _skill_modifier(skill: str, now: Circumstances[OwnCreature], _effect: Effect) -> int:
    return modifier(now.me.skill(skill))


def _rating(skill: str, now: Circumstances[OwnCreature], _effect: Effect) -> int:
    rating: int = now.me.skill(skill)
    return rating


def _rating_rolled(now: Circumstances[OwnCreature], effect: Effect) -> int:
    return max((_rating(skill, now, effect) for skill in SKILLS if f"skill:{skill}" in now.tags), default=0)


def _rolls_pick(_who: OwnCreature, _word: str, now: Circumstances[OwnCreature], effect: Effect) -> bool:
    return any(f"{kind}:{pick}" in now.tags for kind in ("skill", "group", "action") for pick in effect.picks)


def _is_declared(who: OwnCreature, _word: str, now: Circumstances[OwnCreature], effect: Effect) -> bool:
    return any(who.kit.edition[key].label == effect.label for key in now.extras.waiting)


WORDS: Vocabulary[OwnCreature] = Vocabulary(
    stats={
        **{
            skill: Stat(
                "A change to the skill, which stays within 10 to 90.", rolled=True, alias=ALIASES.get(skill, "")
            )
            for skill in SKILLS
        },
        "advantage": _ADVANTAGE,
        "disadvantage": _ADVANTAGE,
        "target": Stat("A change to the target of its checks, which has no bounds.", Knows.ROLL, rolled=True),
        "critical_range": Stat("How many rolls above 5 are criticals too.", Knows.ROLL, rolled=True, low=-5, high=89),
        "raised": Stat("Whether its successes count a level higher when opposed.", Knows.ROLL, "switch", rolled=True),
        "success_level": Stat(
            "A change to the level of its successful attacks.", Knows.ROLL, rolled=True, low=-3, high=3
        ),
        # The level of success, from 2 for normal to 5 for critical, that a check has with no roll.
        "unrolled_level": _NUMBER,
        # A check fails with no roll; it meets its need with none, and holds against any attacker's level.
        **dict.fromkeys(("fails", "succeeds"), _SWITCH),
        # A check is rolled again, and the second roll stands or the better does.
        **dict.fromkeys(("reroll", "reroll_better"), _SWITCH),
        # The level of a check once it is rolled, from 0 for a critical failure to 5 for a critical success.
        "result": _NUMBER,
        # By how much a check may fail and have the tag `near_miss`.
        "near_miss": Stat("", Knows.ROLL),
        # The lowest roll that is a critical failure.
        "fumbles_from": _NUMBER,
        # The skill's number, for this one roll.
        "rating": _NUMBER,
        # The level of success that a check needs, or that a save must beat.
        "need": _NUMBER,
        # That skill is rolled in place of the one that was called for.
        **{f"instead:{skill}": _SWITCH for skill in SKILLS},
    },
    facts={
        # The skill that is rolled, its group or the action is what this effect or entry picked.
        "rolls_pick": Fact(_rolls_pick, knows=Knows.ROLL),
        # This rider was declared with the roll, which says that its story condition holds.
        "declared": Fact(_is_declared, knows=Knows.ROLL),
    },
    # A skill may not depend on a skill, so these are not for the stats of the sheet.
    quantities={
        **{f"{skill} modifier": Quantity(partial(_skill_modifier, skill), Knows.ROLL) for skill in SKILLS},
        **{f"{skill} rating": Quantity(partial(_rating, skill), Knows.ROLL) for skill in SKILLS},
        # The rating of the skill that is being rolled.
        "rating": Quantity(_rating_rolled, Knows.ROLL),
        # Of the last check: 0 for a failure, and 1 to 4 for a normal to a critical success.
        "successes": Quantity(lambda now, _effect: level_in(now.tags) - Level.FAILURE, Knows.ROLL),
    },
    tags=(
        *(f"sense:{sense}" for sense in ("sight", "hearing", "smell", "taste", "touch")),
        # What a roll is for. A `plain_check` is no attack, reaction, casting or death save.
        *("opposed", "save", "aiding", "extended", "plain_check", "death_save", "rerolling", *THREATS),
        # On a step, they give its roll that edge.
        *("advantage", "disadvantage"),
        *(f"group:{group}" for group in dict.fromkeys(GROUP_OF.values())),
        *(f"skill:{skill}" for skill in SKILLS),
        *(f"against:{skill}" for skill in SKILLS),
        # After a check, `level:hard` is there if it was that level or better.
        *(f"level:{level.key}" for level in Level if level >= Level.NORMAL),
        *("failed", "fumbled", "near_miss"),
        # While a check may still change: a normal success would not meet its need.
        "demanding",
        # Of a toxin that is breathed in.
        "airborne",
        # As a step's `need`: the level that the actor has rolled, and the one that the effect has noted.
        *("level:opposed", "level:noted"),
        # After a save, or the defender's side of a contest.
        *("resisted", "resist:fumbled", *(f"resist:{level.key}" for level in Level if level >= Level.NORMAL)),
    ),
    rolls={"checks": "check", "attacks": "attack", "reactions": "reaction"} | {s: f"skill:{s}" for s in SKILLS},
    routines={
        "check": Routine(("rolls",), ("to", "need", "against", *_OF_A_ROLL)),
        "resist": Routine(("rolls",), ("to", "need", "against", *_OF_A_ROLL)),
        "oppose": Routine(("rolls", "against"), _OF_A_ROLL, aimed=True),
        "escape": Routine(),
    },
    aptitudes=SKILLS,
    occasions={
        # Before and after any d100 roll of a creature.
        **dict.fromkeys(("will_check", "checked"), Occasion(has_other=True)),
        "will_roll_initiative": Occasion(),
    },
    # The last is offered after another creature's roll, and the roller is then the other.
    moments=("before_roll", "fumbled", "failed", "succeeded", "rolled", "watched"),
)
