"""The chances of a small fight's states. Those that differ only in wounds share a cohort, and form one array."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from rollkeeper.dice.branching import OverBudget
from rollkeeper.forecast.tables.lookup import Floats, T
from rollkeeper.forecast.tables.matrices import TOO_MANY, padded

MOST_CELLS = 4_000_000
MOST_IN_PASSING = 2 * MOST_CELLS
"""Within an action, before the fights that it has ended are put aside."""


class Cohort(NamedTuple):
    """For each place: its readiness, the summary of its health, and whether it has ever been down."""

    readinesses: tuple[int, ...]
    summaries: tuple[int, ...]
    dropped: tuple[bool, ...]


Distribution: TypeAlias = dict[Cohort, Floats]
"""For each cohort, the chance of each combination of the creatures' health."""


def put(values: tuple[T, ...], place: int, value: T) -> tuple[T, ...]:
    return (*values[:place], value, *values[place + 1 :])


def with_readiness(cohort: Cohort, place: int, readiness: int) -> Cohort:
    return Cohort(put(cohort.readinesses, place, readiness), cohort.summaries, cohort.dropped)


def add_to(chances: Distribution, cohort: Cohort, cells: Floats) -> int:
    """Gives the cells that this adds. An axis only grows at its end, so the shorter array is padded with zeros."""
    there = chances.get(cohort)
    before = 0 if there is None else there.size
    if there is not None and there.shape != cells.shape:
        shape = tuple(map(max, there.shape, cells.shape))
        if prod(shape) > MOST_IN_PASSING:
            raise OverBudget(TOO_MANY)
        there, cells = padded(there, shape), padded(cells, shape)
    chances[cohort] = cells if there is None else there + cells
    return cells.size - before


def merged(parts: Iterable[tuple[Cohort, Floats]]) -> Distribution:
    chances: Distribution = {}
    for cohort, cells in parts:
        add_to(chances, cohort, cells)
    return chances


def distance(before: Distribution, after: Distribution) -> float:
    differences = merged([*before.items(), *((cohort, -cells) for cohort, cells in after.items())])
    return float(sum(np.abs(cells).sum() for cells in differences.values()))
