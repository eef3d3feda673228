"""The margins of means. Variants of a fight are played with the same dice, so that of their difference is narrow."""

from collections.abc import Sequence
from math import fsum, inf, sqrt
from typing import NamedTuple

from rollkeeper.forecast.plan import Z_95


class Estimate(NamedTuple):
    """The truth lies within `margin` of `value`, 95 times in 100."""

    value: float
    margin: float


def mean_difference(differences: Sequence[float]) -> Estimate:
    """The margin is that of Agresti and Min, so it is not 0 when a few pairs happen to agree.

    >>> [round(each, 3) for each in mean_difference([1] * 30 + [-1] * 10 + [0] * 360)]
    [0.05, 0.031]
    """
    total, padded = fsum(differences), len(differences) + 2
    spread = sqrt(fsum(each * each for each in differences) + 1 - total**2 / padded) / padded
    mean = total / len(differences)
    return Estimate(mean, Z_95 * spread + abs(mean - total / padded))


def student_mean(numbers: Sequence[float]) -> Estimate:
    """A mean, with its margin by Student's t. The series is within 1% of it from four numbers on.

    >>> [round(each, 2) for each in student_mean([1, 2, 3, 4, 5, 6, 7, 8])]
    [4.5, 2.05]
    """
    mean, freedom = fsum(numbers) / len(numbers), len(numbers) - 1
    if not freedom:
        return Estimate(mean, inf)
    student = Z_95 + 2.372 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3
    return Estimate(mean, student * sqrt(fsum((each - mean) ** 2 for each in numbers) / freedom / len(numbers)))
