"""Dice that simply roll, for what is too large to work out and for setting up a what-if."""

from collections.abc import Callable
from itertools import cycle
from math import sqrt
from random import Random
from typing import TypeVar

from rollkeeper.dice.sampler import Sampler
from rollkeeper.dice.weights import Weights, tally

T = TypeVar("T")

_DICE_IN_A_RUN = 50


def seeded() -> Sampler:
    """Always the same dice, so that asking twice gives one answer."""
    choices = Random(0).choices
    return Sampler(lambda count, sides: choices(range(1, sides + 1), k=count))


class Average(Sampler):
    """Each die shows its mean, rounded up and down by turns: 5, 4, 5, 4 on a d8."""

    def __init__(self) -> None:
        super().__init__(lambda count, sides: [(sides + next(self._nudges)) // 2 for _ in range(count)])
        self.restart()

    def restart(self) -> None:
        self._nudges = cycle((2, 1))


def runs_for(dice: Sampler) -> int:
    """What the faces that have been rolled cost, in runs of a rule."""
    return dice.rolled // _DICE_IN_A_RUN


def sample(rule: Callable[[Sampler], T], budget: int, progress: Callable[[float], None]) -> Weights[T]:
    """How often each result came up, in as many trials as the budget of runs pays for."""
    dice, results = seeded(), list[T]()
    while (spent := len(results) + runs_for(dice)) < budget:
        progress(spent / budget)
        results.append(rule(dice))
    return tally(((result, 1) for result in results), len(results))


def margin(trials: int) -> float:
    """Half the width of a sampled chance's 95% interval, where that is widest.

    >>> margin(10_000)
    0.0098
    """
    return round(0.98 / sqrt(trials), 4)
