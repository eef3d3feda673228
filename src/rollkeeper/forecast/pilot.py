"""A few played steps of a fight, to tell at once whether the engine has any hope of summing it exactly."""

from collections import defaultdict
from collections.abc import Sequence
from math import gcd, prod

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.battle import Battle
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.tactics import FOCUS, Tactics
from rollkeeper.odds.sampling import seeded

ALWAYS_WORTH_A_TRY = 500
"""The product of everyone's HP, up to which no pilot is played."""
_STEPS, _STEPS_WITH_KITS = 300, 100
_DOUBT = 3
"""The estimate is divided by this, since a fight that could be summed must not be refused."""


def wounds_in_reach(tactics: Tactics[C, R], lineup: Lineup[C, R]) -> int:
    """At least about how many combinations of wounds the fight comes to. Large flat blows make few, at any HP."""
    game, dice = tactics.game, seeded()
    has_kits = any(getattr(creature, "kit", None) for creature in lineup.creatures)
    losses, ended = defaultdict[str, list[int]](list), 0
    battle = Battle(tactics, lineup, lineup.state, dice)
    for _ in range(_STEPS_WITH_KITS if has_kits else _STEPS):
        before = dict(battle.creatures)
        battle.step()
        for name, now in battle.creatures.items():
            if name in lineup.places and name in before and (lost := game.wounds(now) - game.wounds(before[name])) > 0:
                losses[name].append(lost)
        if battle.is_over:
            battle, ended = Battle(tactics, lineup, lineup.state, dice), ended + 1
    if not losses:
        return 0
    until_one_falls = min(lineup.state.creatures[name].hp / sum(own) for name, own in losses.items())
    share = 1 / (ended + 1) if ended else max(1, until_one_falls)
    combinations = 1
    for foe in (False, True):
        counts = [_totals(own, share) for name, own in losses.items() if lineup.state.creatures[name].foe == foe]
        is_one_at_a_time = has_kits or FOCUS in tactics.chosen.of(not foe)
        combinations *= max(counts, default=1) if is_one_at_a_time else prod(counts)
    return combinations // _DOUBT


def _totals(losses: Sequence[int], share: float) -> int:
    """How many totals a creature can have lost on the way, in a fight that is this `share` of the pilot.

    >>> _totals([50, 50, 50, 50], share=1), _totals([3, 4, 5, 8], share=1)
    (5, 21)
    """
    hits = len(losses) * share
    return 1 + int(min(sum(losses) * share / gcd(*losses), hits + (len(set(losses)) - 1) * hits**2 / 2))
