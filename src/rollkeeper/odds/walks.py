"""A running total of independent steps, up and down, and when it first reaches a goal."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, repeat
from math import gcd
from operator import add, mul
from typing import NamedTuple

from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.weights import Weights

PRECISION = 1e-9
_MOST_WORK = 25 * 10**9
"""In bits moved."""
_WIDEST_PACKED = 1_000
"""In bits of one weight."""


def _work(steps: Weights[int], count: int) -> int:
    span = max(steps.outcomes) - min(steps.outcomes) + 1
    bits = steps.total.bit_length()
    return count**3 * span * bits * (1 + bits // 30) // 2


def is_affordable(steps: Weights[int], count: int) -> bool:
    return _work(steps, count) <= _MOST_WORK


def first_passage(steps: Weights[int], goal: int, count: int, progress: Callable[[float], None]) -> Weights[int]:
    """The step at which the total first reaches a `goal` above 0. Walks that take more than `count` are unlisted.

    Totals that can no longer reach the goal are dropped.
    """
    if not is_affordable(steps, count):
        raise OverBudget(f"{count:,} attempts are too many to work out exactly. Ask about fewer, or about no limit.")
    common = gcd(steps.total, *steps.outcomes.values())
    steps = Weights({step: weight // common for step, weight in steps.outcomes.items()}, steps.total // common)
    is_short = count * steps.total.bit_length() <= _WIDEST_PACKED
    passed = {}
    for taken, weight in enumerate((_packed if is_short else _listed)(steps, goal, count), 1):
        progress(taken / count)
        if weight:
            passed[taken] = weight * steps.total ** (count - taken)
    return Weights(passed, steps.total**count)


def _packed(steps: Weights[int], goal: int, count: int) -> Iterator[int]:
    """The weight that passes at each step. All totals lie in one integer, so a step is a few shifts and products."""
    lowest, highest = min(steps.outcomes), max(steps.outcomes)
    width = (steps.total**count).bit_length() + 1
    cell = (1 << width) - 1
    shifts = [((step - lowest) * width, weight) for step, weight in steps.outcomes.items()]
    packed, floor = 1, 0
    for left in range(count, 0, -1):
        if (hopeless := goal - left * highest - floor) > 0:
            packed, floor = packed >> hopeless * width, floor + hopeless
        packed, floor = sum([packed * weight << shift for shift, weight in shifts]), floor + lowest
        short = max(0, goal - floor) * width
        if over := packed >> short:
            packed &= (1 << short) - 1
        # As casting out nines sums the digits, this sums the cells.
        yield over % cell


def _listed(steps: Weights[int], goal: int, count: int) -> Iterator[int]:
    """The same with a list of totals. Long weights are quicker so, since each is only as long as it has to be."""
    lowest, highest = min(steps.outcomes), max(steps.outcomes)
    cells, floor = [1], 0
    for left in range(count, 0, -1):
        if (hopeless := goal - left * highest - floor) > 0:
            cells, floor = cells[hopeless:], floor + hopeless
        sums: Iterable[int] | None = None
        for step, weight in steps.outcomes.items():
            moved = chain(repeat(0, step - lowest), map(mul, cells, repeat(weight)), repeat(0, highest - step))
            sums = moved if sums is None else map(add, sums, moved)
        cells, floor = list(sums or ()), floor + lowest
        short = max(0, goal - floor)
        yield sum(cells[short:])
        del cells[short:]


class Endless(NamedTuple):
    """`mean` is the expected number of steps, if that is finite. Floats are within `PRECISION`."""

    chance: Fraction | float
    mean: float | None


def ever(steps: Weights[int], goal: int) -> Endless:
    """The chance of reaching a `goal` above 0 with no limit. It is certain unless the steps lose ground on average.

    >>> round(ever(Weights({1: 1, -1: 2}, 3), goal=3).chance, 9), ever(Weights({1: 3, -1: 1}, 4), goal=3)
    (0.125, Endless(chance=Fraction(1, 1), mean=6.0))
    """
    if max(steps.outcomes) <= 0:
        return Endless(Fraction(), None)
    unit = gcd(*steps.outcomes)
    steps, goal = steps.map(lambda step: step // unit), -(-goal // unit)
    drift = steps.mean()
    if drift == 0:
        return Endless(Fraction(1), None)
    heights = _ladder(steps, rising=drift > 0)
    # Each is for a goal so far ahead: the chance of reaching it or, where that is certain, the total that does.
    values = [0.0 if drift > 0 else 1.0] * len(heights)
    for _ in range(goal):
        values.append(sum(p * (values[-k] + (k if drift > 0 else 0)) for k, p in enumerate(heights, 1)))
    # Wald's identity: the expected total is the drift times the expected number of steps.
    return Endless(Fraction(1), values[-1] / float(drift)) if drift > 0 else Endless(max(0.0, values[-1]), None)


def _ladder(steps: Weights[int], *, rising: bool) -> list[float]:
    """The chances that the total first rises above its start by 1, by 2 and so on.

    They are the Wiener-Hopf factor of 1 - E[z^step] that has the roots on or outside the unit circle. Such roots are
    seldom fractions. The root at 1 is divided out exactly, since another lies close to it when the drift is small.
    """
    from numpy.polynomial import polynomial

    lowest, highest = min(0, *steps.outcomes), max(steps.outcomes)
    quotient, running = [], 0
    for step in range(lowest, highest):
        running += steps.total * (step == 0) - steps.outcomes.get(step, 0)
        quotient.append(running / steps.total)
    roots = sorted(polynomial.polyroots(quotient), key=abs, reverse=True)
    factor = polynomial.polyfromroots([*roots[: highest - 1], 1.0] if rising else roots[:highest]).real
    return [float(-each / factor[0]) for each in factor[1:]]
