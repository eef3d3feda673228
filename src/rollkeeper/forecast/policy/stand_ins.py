"""Who stands for the enemy, and who for the allies, in one creature's rehearsals."""

from collections.abc import Sequence
from functools import lru_cache

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.rehearsal import ACTOR, FOIL, Cast, Rehearsal
from rollkeeper.forecast.policy.style import ATTACK

MOST_KINDS = 6
"""Of the enemies, that are compared."""


def middle(creatures: Sequence[C]) -> C:
    """The one that holds the middle HP of them all."""
    ordered = sorted(creatures, key=lambda each: each.max_hp)
    left = sum(each.max_hp for each in ordered) / 2
    return next(each for each in ordered if (left := left - each.max_hp) <= 0)


def typical(casts: Sequence[Cast[C, R]]) -> Cast[C, R]:
    """Given a cast for each enemy: among those of the middle size, the one who takes an attack most as they all do."""
    size, weights = middle([each.foil for each in casts]).max_hp, dict[Cast[C, R], int]()
    for cast in casts:
        if size <= 2 * cast.foil.max_hp <= 4 * size:
            weights[cast] = weights.get(cast, 0) + cast.foil.max_hp
    kinds = sorted(weights, key=lambda each: (each.style.may_resist(each.foil), -weights[each]))[:MOST_KINDS]
    if not kinds[1:]:
        return kinds[0]
    harms = {each: harm_of(each, Attempt(ACTOR, ATTACK, FOIL)) for each in kinds}
    mean = sum(harms[each] * weights[each] for each in kinds) / sum(weights[each] for each in kinds)
    return min(kinds, key=lambda each: abs(harms[each] - mean))


@lru_cache(maxsize=1024)
def harm_of(cast: Cast[C, R], attempt: Attempt) -> float:
    """The mean that it does to the foil at once."""
    rehearsal = Rehearsal(cast)
    try:
        return -rehearsal.mean_gain(rehearsal.start, rehearsal.taking(rehearsal.start, attempt), FOIL)
    except (Refusal, DiceError):
        return 0
