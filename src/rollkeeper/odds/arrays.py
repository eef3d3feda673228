"""Grouping and growing arrays of whole numbers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Numbers: TypeAlias = NDArray[Any]
"""Whole numbers: numpy's own where they fit, and else Python's."""


def grouped(numbers: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct numbers, an order that brings equals together, and where each begins in that order.

    Sorting them with their places in the low bits takes a third of the time of `argsort`.

    >>> [each.tolist() for each in grouped(np.array([7, 2, 7]))]
    [[2, 7], [1, 0, 2], [0, 1]]
    """
    bits = len(numbers).bit_length()
    both = np.sort(numbers << bits | np.arange(len(numbers)))
    firsts = firsts_of_equals(numbers := both >> bits)
    return numbers.take(firsts), both & (1 << bits) - 1, firsts


def firsts_of_equals(ordered: Ints) -> Ints:
    is_first = np.empty(len(ordered), bool)
    is_first[0] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


def stretches(firsts: Ints, counts: Ints) -> Ints:
    """The places of several stretches of an array, one after another.

    >>> stretches(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    ends = counts.cumsum()
    places: Ints = (firsts + counts - ends).repeat(counts) + np.arange(ends[-1])
    return places


class Growing:
    """An array that is added to at its end."""

    def __init__(self, kind: type) -> None:
        self._room: Numbers = np.zeros(0, kind)
        self.all, self.size = self._room, 0

    def extend(self, values: Numbers) -> None:
        self.extend_by(len(values), values)

    def extend_by(self, count: int, values: Numbers | int) -> None:
        size = self.size + count
        if size > len(self._room):
            self._room = np.concatenate([self.all, np.empty(size + count, self._room.dtype)])
        self._room[self.size : size] = values
        self.all, self.size = self._room[:size], size
