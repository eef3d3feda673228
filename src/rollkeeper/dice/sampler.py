"""Dice that simply roll, and keep no log."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from rollkeeper.dice.branching import Silent
from rollkeeper.dice.protocol import Ask, Draw, Reading, W, Who, Why

T = TypeVar("T")
A = TypeVar("A")


class OneByOne(Silent):
    """Dice that take each roll and each creature in turn, and leave nobody out."""

    def fold(self, asks: Sequence[Ask[T]], step: Callable[[A, T], A], start: A) -> A:
        for ask in asks:
            start = step(start, self.read(*ask))
        return start

    def each(self, creatures: Sequence[W], rule: Callable[[W], T], *, needed: Collection[str] = ()) -> dict[str, T]:
        return {creature.name: rule(creature) for creature in creatures}


class Sampler(OneByOne):
    """Takes its faces from `draw`, and counts them in `rolled`."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self.rolled = 0

    def _counted(self, count: int, sides: int) -> Sequence[int]:
        self.rolled += count
        return self._draw(count, sides)

    def read(self, reading: Reading[T], who: Who | None, why: Why, *, against: Who | None = None) -> T:
        return reading.roll(self._counted)

    def settle(self, rule: Callable[..., T], *args: object) -> T:
        return rule(*args, self)
