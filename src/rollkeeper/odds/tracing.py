"""Running a rule on numbers that note what it asks of them, so that one run serves every case that would go alike.

A `Traced` number is a sum of multiples of the rule's inputs, and a constant. Each comparison notes how far that sum may
move before the answer changes. Any use that is neither a sum nor a comparison notes that it may not move at all.
Nothing is assumed of the rule: within those bounds it takes the same steps, and so gives the same sums.

A `Spread` of `dice.spreads` also stands for many cases, but holds a list of them, each with its weight, and splits the
run where they disagree. That suits the few totals of a roll. A traced number lists nothing and never splits a run.

>>> trace = Trace()
>>> hp, damage = trace.inputs([30, 12])
>>> left = max(0, hp - damage)
>>> trace.sum_of(left)
((1, -1), 0)
>>> trace.bounds() == {(-1, 1): (-UNBOUNDED, -1)}
True
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import NoReturn, TypeAlias, TypeVar, cast

from msgspec.structs import astuple

from rollkeeper.dice.branching import Explorer
from rollkeeper.dice.protocol import Reading
from rollkeeper.dice.weights import Weights

T = TypeVar("T")

Multiples: TypeAlias = tuple[int, ...]
"""How many times a sum holds each input."""

UNBOUNDED = 1 << 62
_BITS, _LARGEST_FACTOR = 64, 100
_UNWRITTEN = "<traced>"


class Untraceable(Exception):
    """The rule does something with a traced number that cannot be followed, so it must be run on plain ones."""


FAILURES = (Untraceable, TypeError, AttributeError)
"""What a rule may raise because its numbers are traced. If the fault is its own, the plain run raises it again."""


class Trace:
    """The notes of one case. Inside it, the multiples of a sum lie side by side in one integer, its *form*."""

    def __init__(self) -> None:
        self._inputs: Sequence[int] = ()
        self.falls: dict[int, int] = {}
        self.rises: dict[int, int] = {}
        """How far the sum of each form may fall, and rise."""

    def inputs(self, values: Sequence[int]) -> list[int]:
        self._inputs = values
        return [cast(int, Traced(value, 1 << _BITS * place, self)) for place, value in enumerate(values)]

    def sum_of(self, number: int) -> tuple[Multiples, int]:
        """A result as multiples of the inputs, and a constant."""
        value, form = _parts(number)
        multiples = _multiples(form, len(self._inputs))
        return multiples, value - sum(map(operator.mul, multiples, self._inputs))

    def bounds(self) -> dict[Multiples, tuple[int, int]]:
        """The lowest and highest that each sum may be in a case that goes as this one did."""
        found = {}
        for form in self.falls | self.rises:
            multiples = _multiples(form, len(self._inputs))
            value = sum(map(operator.mul, multiples, self._inputs))
            found[multiples] = (
                value - self.falls[form] if form in self.falls else -UNBOUNDED,
                value + self.rises[form] if form in self.rises else UNBOUNDED,
            )
        return found

    def is_negative(self, value: int, form: int) -> bool:
        if form:
            room = -1 - value if value < 0 else value
            limits, form = self.rises if (value < 0) == (form > 0) else self.falls, abs(form)
            if room < limits.get(form, UNBOUNDED):
                limits[form] = room
        return value < 0

    def is_zero(self, value: int, form: int) -> bool:
        return not self.is_negative(value, form) and not self.is_negative(-value, -form)


@cache
def _multiples(form: int, count: int) -> Multiples:
    half, found = 1 << _BITS - 1, []
    for _ in range(count):
        form, multiple = divmod(form + half, 1 << _BITS)
        found.append(multiple - half)
    return tuple(found)


def _parts(number: object) -> tuple[int, int]:
    if type(number) is Traced:
        return number.value, number.form
    if not isinstance(number, int):
        raise Untraceable
    return number, 0


def _on_its_value(operation: Callable[..., object]) -> Callable[..., object]:
    return lambda self, *others: operation(int(self), *map(_plain, others))


def _reflected(operation: Callable[..., object]) -> Callable[..., object]:
    return lambda self, other: operation(other, int(self))


class Traced:
    """It cannot be hashed, so no cache can keep it, and no result can hide it."""

    __slots__ = ("form", "trace", "value")

    def __init__(self, value: int, form: int, trace: Trace) -> None:
        self.value, self.form, self.trace = value, form, trace

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """To `isinstance` it is an int."""
        return int

    def _made(self, value: int, form: int) -> "Traced | int":
        return Traced(value, form, self.trace) if form else value

    def __add__(self, other: object) -> "Traced | int":
        value, form = _parts(other)
        return self._made(self.value + value, self.form + form)

    def __sub__(self, other: object) -> "Traced | int":
        value, form = _parts(other)
        return self._made(self.value - value, self.form - form)

    def __rsub__(self, other: object) -> "Traced | int":
        return self._made(_parts(other)[0] - self.value, -self.form)

    def __neg__(self) -> "Traced | int":
        return self._made(-self.value, -self.form)

    def __abs__(self) -> "Traced | int":
        return -self if self < 0 else self

    def __mul__(self, other: object) -> object:
        if type(other) is int and abs(other) <= _LARGEST_FACTOR:
            return self._made(self.value * other, self.form * other)
        return operator.mul(int(self), _plain(other))

    def __lt__(self, other: object) -> bool:
        value, form = (other, 0) if type(other) is int else _parts(other)
        return self.trace.is_negative(self.value - value, self.form - form)

    def __le__(self, other: object) -> bool:
        value, form = (other, 0) if type(other) is int else _parts(other)
        return self.trace.is_negative(self.value - value - 1, self.form - form)

    def __gt__(self, other: object) -> bool:
        return not self.__le__(other)

    def __ge__(self, other: object) -> bool:
        return not self.__lt__(other)

    def __eq__(self, other: object) -> bool:
        value, form = _parts(other)
        return self.trace.is_zero(self.value - value, self.form - form)

    def __bool__(self) -> bool:
        return not self.trace.is_zero(self.value, self.form)

    def __index__(self) -> int:
        self.trace.is_zero(0, self.form)
        return self.value

    def __hash__(self) -> NoReturn:
        raise Untraceable

    def __repr__(self) -> str:
        """Rules write numbers into the log, which no rule reads. `check_unwritten` catches any other text."""
        return _UNWRITTEN

    def __format__(self, spec: str) -> str:
        return _UNWRITTEN

    __radd__, __rmul__ = __add__, __mul__
    __floordiv__, __truediv__, __mod__ = map(_on_its_value, (operator.floordiv, operator.truediv, int.__mod__))
    __rfloordiv__, __rtruediv__, __rmod__ = map(_reflected, (operator.floordiv, operator.truediv, int.__mod__))


def _plain(value: object) -> object:
    return operator.index(value) if type(value) is Traced else value


def check_unwritten(result: object) -> None:
    if _UNWRITTEN in repr(result):
        raise Untraceable


class TracingExplorer(Explorer):
    """A reading that holds a traced number, such as a save's DC, is traced too, and its odds are not kept."""

    def reading(self, reading: Reading[T]) -> Weights[T]:
        return reading.weights() if Traced in map(type, astuple(reading)) else super().reading(reading)
