"""The words for skills and checks."""

from functools import partial

from rollkeeper.core.abilities.vocabulary import Circumstances, Knows, Quantity, Routine, Stat, Vocabulary
from rollkeeper.core.creature import OwnCreature
from rollkeeper.core.effects import Effect
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.skills import ALIASES, SKILLS, modifier

_ADVANTAGE = Stat("On these skills, or on all checks, attacks or reactions.", Knows.ROLL, "rolls", rolled=True)


def _skill_modifier(skill: str, now: Circumstances[OwnCreature], _effect: Effect) -> int:
    return modifier(now.me.skill(skill))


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
    },
    # A skill may not depend on a skill, so these are not for the stats of the sheet.
    quantities={f"{skill} modifier": Quantity(partial(_skill_modifier, skill), Knows.ROLL) for skill in SKILLS},
    tags=(
        *("opposed", "sense:sight", "sense:hearing"),
        *(f"skill:{skill}" for skill in SKILLS),
        *(f"against:{skill}" for skill in SKILLS),
        # After a check, `level:hard` is there if it was that level or better.
        *(f"level:{level.key}" for level in Level if level >= Level.NORMAL),
    ),
    rolls={"checks": "check", "attacks": "attack", "reactions": "reaction"} | {s: f"skill:{s}" for s in SKILLS},
    routines={
        "check": Routine(("rolls",), ("need",)),
        "oppose": Routine(("rolls", "against"), aimed=True),
        "escape": Routine(),
    },
    aptitudes=SKILLS,
)
