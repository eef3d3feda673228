"""A rule's outcomes for many cases at once. A case is some whole numbers. One traced run serves a region of them."""

from collections.abc import Callable, Sequence
from math import lcm
from typing import TypeAlias

import numpy as np

from rollkeeper.dice.protocol import Dice
from rollkeeper.odds.arrays import Ints
from rollkeeper.odds.tracing import Multiples, Trace, TracingExplorer, Untraceable

Sum: TypeAlias = tuple[Multiples, int]
"""Multiples of a case's numbers, and a constant."""

LARGEST = 1 << 21
"""The numbers of a case are smaller than this."""
_MOST_REGIONS = 600
_CASES_AT_ONCE = 4_096
_NO_BOUND = 2**31 - 1


class Regions:
    """Its `rule` is given traced numbers, and gives its result as a sum of them.

    The outcomes of all regions lie in one list. `firsts` and `counts` say which are a region's, and each has its
    `multiples`, `constants` and `weights`. The last are out of `total`.
    """

    def __init__(self, explorer: TracingExplorer, rule: Callable[[Trace, Sequence[int], Dice], Sum]) -> None:
        self._explorer, self._rule = explorer, rule
        self._regions: list[dict[Multiples, tuple[int, int]]] = []
        self._outcomes: list[tuple[Sum, int, int]] = []
        self._counts: list[int] = []

    def of(self, cases: Ints) -> Ints:
        """The region of each column. The rule is run for those that lie in none so far."""
        if cases.size and max(cases.max(), -cases.min()) >= LARGEST:
            raise Untraceable
        known = len(self._regions)
        if known:
            parts = range(0, cases.shape[1], _CASES_AT_ONCE)
            regions = np.concatenate([self._known(cases[:, at : at + _CASES_AT_ONCE]) for at in parts])
        else:
            regions = np.full(cases.shape[1], -1)
        outside = (regions < 0).nonzero()[0]
        while len(outside):
            some = cases.take(outside, axis=1)
            sums, lowest, highest = _as_arrays(self._region_around(some[:, 0].tolist()), len(cases))
            values = sums @ some
            inside = ((values >= lowest) & (values <= highest)).all(axis=0)
            regions[outside[inside]] = len(self._regions) - 1
            outside = outside[~inside]
        if len(self._regions) > known:
            self._tabulate(len(cases))
        return regions

    def _known(self, cases: Ints) -> Ints:
        """-1 for a case that lies in no region. The first row of bounds stands for that, and holds everything."""
        values = (self._sums @ cases).astype(np.int32)[:, None, :]
        inside = ((values >= self._lowest) & (values <= self._highest)).all(axis=0)
        numbers = np.arange(len(self._regions) + 1, dtype=np.int16)[:, None]
        regions: Ints = (inside * numbers).max(axis=0).astype(np.int64) - 1
        return regions

    def _region_around(self, case: list[int]) -> dict[Multiples, tuple[int, int]]:
        if len(self._regions) == _MOST_REGIONS:
            raise Untraceable
        trace = Trace()
        outcomes = self._explorer.explore(self._rule, trace, trace.inputs(case))
        self._outcomes += [(outcome, weight, outcomes.total) for outcome, weight in outcomes.outcomes.items()]
        self._counts.append(len(outcomes.outcomes))
        self._regions.append(trace.bounds())
        return self._regions[-1]

    def _tabulate(self, size: int) -> None:
        sums = list({multiples: None for region in self._regions for multiples in region})
        if any(sum(map(abs, multiples)) * LARGEST >= _NO_BOUND for multiples in sums):
            raise Untraceable
        everything = -_NO_BOUND, _NO_BOUND
        bounds = [[region.get(multiples, everything) for region in ({}, *self._regions)] for multiples in sums]
        limits = np.array(bounds, np.int64).reshape(len(sums), len(self._regions) + 1, 2, 1).clip(*everything)
        self._sums = np.array(sums, np.int64).reshape(len(sums), size)
        self._lowest, self._highest = limits[:, :, 0].astype(np.int32), limits[:, :, 1].astype(np.int32)
        self.counts: Ints = np.array(self._counts, np.int64)
        self.firsts: Ints = self.counts.cumsum() - self.counts
        self.total = lcm(*{total for _, _, total in self._outcomes})
        self.multiples: Ints = np.array([multiples for (multiples, _), _, _ in self._outcomes], np.int64).T.copy()
        self.constants: Ints = np.array([constant for (_, constant), _, _ in self._outcomes], np.int64)
        self.weights = np.array([weight * self.total // total for _, weight, total in self._outcomes], object)


def _as_arrays(region: dict[Multiples, tuple[int, int]], size: int) -> tuple[Ints, Ints, Ints]:
    table = np.array([(*multiples, *bounds) for multiples, bounds in region.items()], np.int64).reshape(-1, size + 2)
    return table[:, :size], table[:, size : size + 1], table[:, size + 1 :]
