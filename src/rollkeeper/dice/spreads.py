"""A number that stands for every total of a roll at once, so that one run of a rule serves them all.

It does sums for all of its totals together. Where a rule compares it and they disagree, the run splits in two. It is no
`int` and has no hash, so a use that it does not provide for raises, and no cache can keep it.

The numbers of `odds.tracing` serve a like end by other means. One of those has a single value, and finds out how far it
could move, so it suits inputs too many to list, such as HP. A spread lists its values, so it can also be divided, or
multiplied by another, and still stand for them all.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, repeat
from typing import TypeAlias

Number: TypeAlias = "int | Spread"


class Cases:
    """The totals that one run still stands for, each with its weight. `split` says which half a run follows."""

    def __init__(self, split: Callable[[], bool]) -> None:
        self.weights: Sequence[int] = (1,)
        self.changes: list[Sequence[int]] = []
        """After each roll and each split, where every case stood before it."""
        self._split = split

    def multiply(self, weights: Sequence[int]) -> None:
        """Each case goes on with each outcome of a further roll."""
        self.changes.append([*range(len(self.weights))] * len(weights))
        self.weights = [weight * earlier for weight in weights for earlier in self.weights]

    def settle(self, truths: list[bool]) -> bool:
        """Keep the cases that agree on a question, and give their answer."""
        if (count := truths.count(True)) in (0, len(truths)):
            return count > 0
        answer = self._split()
        kept = [*compress(range(len(truths)), truths if answer else map(operator.not_, truths))]
        self.changes.append(kept)
        self.weights = [self.weights[case] for case in kept]
        return answer

    def number(self, values: list[int]) -> Number:
        return values[0] if values.count(values[0]) == len(values) else Spread(self, values)

    def of(self, number: object) -> Iterable[int]:
        """A number in each case."""
        if isinstance(number, Spread):
            return number.values()
        if isinstance(number, int):
            return repeat(number, len(self.weights))
        raise TypeError("Only whole numbers go with a spread.")


def _sum(combine: Callable[[int, int], int]) -> Callable[["Spread", Number], Number]:
    return lambda left, right: left.cases.number([*map(combine, left.values(), left.cases.of(right))])


def _reflected(combine: Callable[[int, int], int]) -> Callable[["Spread", Number], Number]:
    return lambda right, left: right.cases.number([*map(combine, right.cases.of(left), right.values())])


def _question(holds: Callable[[int, int], bool]) -> Callable[["Spread", object], bool]:
    return lambda left, right: left.cases.settle([*map(holds, left.values(), left.cases.of(right))])


class Spread:
    """As text it is a question mark, which serves a log that nobody reads and cannot be read back as a number."""

    __slots__ = ("_seen", "_values", "cases")

    def __init__(self, cases: Cases, values: list[int]) -> None:
        self.cases, self._values, self._seen = cases, values, len(cases.changes)

    def values(self) -> list[int]:
        changes = self.cases.changes
        while self._seen < len(changes):
            self._values = [*map(self._values.__getitem__, changes[self._seen])]
            self._seen += 1
        return self._values

    __add__ = __radd__ = _sum(operator.add)
    __mul__ = __rmul__ = _sum(operator.mul)
    __sub__, __rsub__ = _sum(operator.sub), _reflected(operator.sub)
    __floordiv__, __rfloordiv__ = _sum(operator.floordiv), _reflected(operator.floordiv)
    __lt__, __le__, __gt__, __ge__ = map(_question, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_question, (operator.eq, operator.ne))

    def __neg__(self) -> Number:
        return self.cases.number([-value for value in self.values()])

    def __abs__(self) -> Number:
        return self.cases.number([*map(abs, self.values())])

    def __index__(self) -> int:
        """Where a rule needs the number itself, the run splits until it has one."""
        while self != (first := self.values()[0]):
            pass
        return first

    def __bool__(self) -> bool:
        return self.cases.settle([*map(bool, self.values())])

    def __repr__(self) -> str:
        return "?"

    def __format__(self, _spec: str) -> str:
        return "?"
