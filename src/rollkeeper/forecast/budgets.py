"""How much work an exact forecast may take, and whether it is worth a try at all."""

from math import prod

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.lineup import Lineup, NoForecast
from rollkeeper.forecast.plan import Method
from rollkeeper.forecast.tactics import Tactics

# The budgets of the tables' exact solver, in its units of work.
DUEL, SKIRMISH, ON_REQUEST = 5_000_000, 800_000, 60_000_000
# The budgets of the engine's, in runs of a command. The first costs about as much as a sample would. The second is for
# a game with no tables, whose duels have no other way to be exact.
ENGINE_BUDGET, ENGINE_ALONE, ENGINE_ON_REQUEST = 70_000, 300_000, 600_000
ENGINE_WITH_KITS = 6_000
"""Their commands take several times as long, and their pools and effects multiply the states."""
MOST_IN_A_SKIRMISH = 6
LARGEST_SKIRMISH = 20_000
"""The product of everyone's HP, past which three or more creatures are not worth a try."""
LARGEST_WITH_KITS = 150
"""Likewise for any number of creatures, if one of them has a kit."""
LARGEST_ON_REQUEST_WITH_KITS = 20_000
_FALLEN_STATES = 4

NOT_EXACTLY, REMEDY = "This fight cannot be worked out exactly.", "Leave the method open."


def budget_for(tactics: Tactics[C, R], lineup: Lineup[C, R], method: Method, *, by_tables: bool) -> int:
    """0 if there is to be no try."""
    living, wounds = sum(creature.status != "dead" for creature in lineup.creatures), wounds_of(tactics, lineup)
    if method == "exact" and not by_tables and has_kits(lineup) and wounds > LARGEST_ON_REQUEST_WITH_KITS:
        raise NoForecast(f"{NOT_EXACTLY} Characters with abilities make too many states. {REMEDY}")
    if method == "exact":
        return ON_REQUEST if by_tables else ENGINE_ON_REQUEST
    if method != "auto":
        return 0
    if has_kits(lineup) and not by_tables:
        return ENGINE_WITH_KITS if wounds <= LARGEST_WITH_KITS else 0
    is_duel = living == 2 or not wounds
    if not is_duel and (living > MOST_IN_A_SKIRMISH or wounds > LARGEST_SKIRMISH):
        return 0
    if by_tables:
        return DUEL if is_duel else SKIRMISH
    return ENGINE_BUDGET if tactics.tables_at else ENGINE_ALONE


def wounds_of(tactics: Tactics[C, R], lineup: Lineup[C, R]) -> int:
    """Roughly how many combinations of wounds the fight can come to, or 0 if it is decided already."""
    living = [creature for creature in lineup.creatures if creature.status != "dead"]
    if len({creature.foe for creature in living if tactics.is_standing(creature)}) < 2:
        return 0
    return prod(creature.hp + 1 if tactics.is_standing(creature) else _FALLEN_STATES for creature in living)


def has_kits(lineup: Lineup[C, R]) -> bool:
    return any(getattr(creature, "kit", None) for creature in lineup.creatures)
