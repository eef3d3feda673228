"""Variants of a fight, played with the same dice, so that the difference between them has a narrow margin."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import fsum, inf, sqrt
from statistics import fmean, stdev
from typing import Generic, NamedTuple, Protocol, TypeVar

from rollkeeper.forecast.plan import Z_95, wilson_margin

T = TypeVar("T")


class Estimate(NamedTuple):
    """The truth lies within `margin` of `value`, 95 times in 100."""

    value: float
    margin: float


class Measured(Protocol):
    @property
    def figures(self) -> Mapping[str, float]: ...


class Together(NamedTuple, Generic[T]):
    """Called with a number, it plays that fight of each variant."""

    variants: Sequence[Callable[[int], T]]

    def __call__(self, number: int) -> list[T]:
        return [variant(number) for variant in self.variants]


class Paired:
    """The figures of several variants, fight by fight. A figure lies between 0 and 1."""

    def __init__(self) -> None:
        self._rows: list[list[Mapping[str, float]]] = []

    def add(self, fights: Iterable[Sequence[Measured]]) -> None:
        """Each fight has the outcome of every variant, as `Together` gives them."""
        self._rows += ([outcome.figures for outcome in fight] for fight in fights)

    @property
    def fights(self) -> int:
        return len(self._rows)

    def mean(self, variant: int, figure: str = "win") -> Estimate:
        share = fsum(row[variant][figure] for row in self._rows) / self.fights
        return Estimate(share, wilson_margin(share, self.fights))

    def difference(self, variant: int, base: int, figure: str = "win") -> Estimate:
        """How much higher the figure is in one variant than in the `base`."""
        return mean_difference([row[variant][figure] - row[base][figure] for row in self._rows])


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
    """The mean of several numbers, by Student's t. The series is within 1% of it from four numbers on.

    >>> [round(each, 2) for each in student_mean([1, 2, 3, 4, 5, 6, 7, 8])]
    [4.5, 2.05]
    """
    freedom = len(numbers) - 1
    student = Z_95 + 2.372 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3
    return Estimate(fmean(numbers), student * stdev(numbers) / sqrt(len(numbers)))


def rough_mean(numbers: Sequence[float]) -> Estimate:
    """For a margin that steers a search and is not shown: up to 7% wider than Student's from four numbers on.

    It is asked for often, so it does without the exact sums of `stdev`, and it takes even one number.
    """
    mean, freedom = fsum(numbers) / len(numbers), len(numbers) - 1
    if not freedom:
        return Estimate(mean, inf)
    error = sqrt(fsum((each - mean) ** 2 for each in numbers) / freedom / len(numbers))
    return Estimate(mean, Z_95 * (1 + 2 / freedom) * error)
