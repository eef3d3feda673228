"""Who stands for the enemy, and who for the allies, in one creature's rehearsals."""

from collections.abc import Sequence
from functools import lru_cache

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.adapter import ATTACK
from rollkeeper.forecast.policy.rehearsal import ACTOR, ENEMY, Rehearsal, RehearsalSetup

MOST_KINDS = 6
"""How many kinds of enemy are compared to find the typical one."""


def median_by_hp(creatures: Sequence[C]) -> C:
    """The median creature by maximum HP, where each counts for as much as its HP."""
    ordered = sorted(creatures, key=lambda each: each.max_hp)
    left = sum(each.max_hp for each in ordered) / 2
    return next(each for each in ordered if (left := left - each.max_hp) <= 0)


def typical(setups: Sequence[RehearsalSetup[C, R]]) -> RehearsalSetup[C, R]:
    """The setup with the most typical enemy: of about the median HP, and harmed by an attack about as the mean is."""
    size, weights = median_by_hp([each.enemy for each in setups]).max_hp, dict[RehearsalSetup[C, R], int]()
    for setup in setups:
        if size / 2 <= setup.enemy.max_hp <= size * 2:
            weights[setup] = weights.get(setup, 0) + setup.enemy.max_hp
    kinds = sorted(weights, key=lambda each: (each.adapter.may_resist(each.enemy), -weights[each]))[:MOST_KINDS]
    if not kinds[1:]:
        return kinds[0]
    harms = {each: harm_of(each, Attempt(ACTOR, ATTACK, ENEMY)) for each in kinds}
    mean = sum(harms[each] * weights[each] for each in kinds) / sum(weights[each] for each in kinds)
    return min(kinds, key=lambda each: abs(harms[each] - mean))


@lru_cache(maxsize=1024)
def harm_of(setup: RehearsalSetup[C, R], attempt: Attempt) -> float:
    """The mean harm that an attempt does to a setup's enemy at once."""
    rehearsal = Rehearsal(setup)
    try:
        return -rehearsal.mean_gain(rehearsal.start, rehearsal.taking(rehearsal.start, attempt), ENEMY)
    except (Refusal, DiceError):
        return 0
