"""Dice that simply roll, for what is too large to work out and for setting up a what-if."""

from collections.abc import Callable, Collection, Sequence
from itertools import cycle
from math import sqrt
from random import Random
from typing import TypeVar

from rollkeeper.dice.branching import Silent
from rollkeeper.dice.protocol import Ask, Draw, Reading, W, Who
from rollkeeper.dice.weights import Weights, tally

T = TypeVar("T")
A = TypeVar("A")

_DICE_IN_A_RUN = 50


class Sampler(Silent):
    """Takes its faces from `draw`, and counts them in `rolled`."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self.rolled = 0

    def _counted(self, count: int, sides: int) -> Sequence[int]:
        self.rolled += count
        return self._draw(count, sides)

    def read(self, reading: Reading[T], who: Who | None, why: str, *, against: Who | None = None) -> T:
        return reading.roll(self._counted)

    def fold(self, asks: Sequence[Ask[T]], step: Callable[[A, T], A], start: A) -> A:
        for ask in asks:
            start = step(start, self.read(*ask))
        return start

    def each(self, creatures: Sequence[W], rule: Callable[[W], T], *, needed: Collection[str] = ()) -> dict[str, T]:
        return {creature.name: rule(creature) for creature in creatures}

    def settle(self, rule: Callable[..., T], *args: object) -> T:
        return rule(*args, self)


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


def sample(rule: Callable[[Sampler], T], budget: int, progress: Callable[[float], None]) -> Weights[T]:
    """How often each result came up, in as many trials as the budget of runs pays for."""
    dice, results = seeded(), list[T]()
    while (spent := len(results) + dice.rolled // _DICE_IN_A_RUN) < budget:
        progress(spent / budget)
        results.append(rule(dice))
    return tally(((result, 1) for result in results), len(results))


def margin(trials: int) -> float:
    """Half the width of a sampled chance's 95% interval, where that is widest.

    >>> margin(10_000)
    0.0098
    """
    return round(0.98 / sqrt(trials), 4)
