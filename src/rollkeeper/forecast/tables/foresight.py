"""Telling from the first rounds of an exact sum that the rest will not fit in its budget."""

from collections.abc import Sequence
from math import log, prod
from typing import NamedTuple

import numpy as np

from rollkeeper.forecast.tables.lookup import Floats

_FURTHEST = 1_000
"""In rounds."""
_IDLE_SHARE = 1e-11
"""A little above the share of fights at which the sum stops."""


class HealthAxis(NamedTuple):
    """One creature in the largest array: how far it was from falling, and is in each state, and their weights."""

    whole: int
    left: Sequence[int]
    weights: Floats

    def spread(self) -> float:
        """How many times as long the axis will be once its quickest state has fallen."""
        nearest = min(self.left)
        return self.whole / (self.whole - nearest) if 0 < nearest < self.whole else 1

    def lifetime(self) -> float:
        """How many times the rounds so far the creature stands, on average."""
        lost = self.whole - float(np.dot(self.left, self.weights) / self.weights.sum())
        return self.whole / lost if lost > 0 else np.inf

    def unhurt(self) -> float:
        return float(self.weights[np.array(self.left) >= self.whole].sum() / self.weights.sum())


def growth_ahead(axes: Sequence[HealthAxis], rounds: int) -> list[tuple[float, float]]:
    """For each round that the sum is sure to take: the growth of the array, and of its shortest axis.

    Those are the rounds until the first creature is likely to fall, and as many more as may all pass with nobody hurt.

    >>> growth_ahead([HealthAxis(8, [7, 6, 5, 4], np.ones(4))] * 2, rounds=1)
    [(4.0, 2.0), (4.0, 2.0)]
    """
    unhurt = prod(axis.unhurt() for axis in axes)
    idle = log(_IDLE_SHARE) / log(unhurt) if 0 < unhurt < 1 else 0
    last = min(_FURTHEST, rounds * (min(axis.lifetime() for axis in axes) + idle))
    spreads = [axis.spread() for axis in axes]
    growths = [[min(later / rounds, spread) for spread in spreads] for later in range(rounds + 1, int(last) + 1)]
    return [(prod(each), min(each)) for each in growths]
