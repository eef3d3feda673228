"""Adding up independent readings, each of which is worth a number and may raise some flags."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import gcd, prod
from operator import mul
from typing import NamedTuple, TypeAlias

Worth: TypeAlias = tuple[int, int, int]
"""An outcome's number, its flags as bits, and its weight."""


class Sum(NamedTuple):
    """For each set of flags, `ways` has the weight of each of the `totals`, out of `of`."""

    totals: range
    ways: list[list[int]]
    of: int


def sums_of_the_others(parts: Sequence[Sequence[Worth]], flags: int) -> Iterator[Sum]:
    """For each part in turn, the sum of all the rest. A flag is raised if any of them raises it.

    A part's weights lie side by side in one integer, so that adding parts is multiplying. The outcomes that raise no
    flag outside a set multiply on their own, and subtracting the smaller sets leaves those that raise just that set.

    >>> coin = [(0, 0, 1), (5, 1, 1)]
    >>> next(sums_of_the_others([coin, coin, coin], flags=1))
    Sum(totals=range(0, 11, 5), ways=[[1, 0, 0], [0, 2, 1]], of=4)
    """
    numbers = {number for part in parts for number, _, _ in part}
    lowest, count, sets = min(numbers), len(parts) - 1, 1 << flags
    step = gcd(*[number - lowest for number in numbers]) or 1
    totals = range(lowest * count, max(numbers) * count + 1, step)
    sizes = [sum([weight for _, _, weight in part]) for part in parts]
    whole = prod(sizes)
    width = whole.bit_length()
    cell, places = (1 << width) - 1, range(0, len(totals) * width, width)
    pairs = [(each, each ^ 1 << flag) for flag in range(flags) for each in range(sets) if each >> flag & 1]

    within = []
    for part in parts:
        packed = [0] * sets
        for number, raised, weight in part:
            packed[raised] += weight << (number - lowest) // step * width
        for larger, smaller in pairs:
            packed[larger] += packed[smaller]
        within.append(packed)
    for size, *others in zip(sizes, *map(_products_of_the_others, zip(*within, strict=True)), strict=True):
        for larger, smaller in pairs:
            others[larger] -= others[smaller]
        yield Sum(totals, [[each >> place & cell for place in places] for each in others], whole // size)


def _products_of_the_others(factors: Sequence[int]) -> Iterator[int]:
    after = [*accumulate(factors[:0:-1], mul, initial=1)]
    return map(mul, accumulate(factors[:-1], mul, initial=1), reversed(after))
