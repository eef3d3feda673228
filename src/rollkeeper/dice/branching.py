"""Exact odds of any rule: run it again for every outcome of every reading, and merge equal results."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import lcm
from typing import Any, TypeVar

from rollkeeper.dice.protocol import Ask, Dice, DiceError, Reading, W, Who
from rollkeeper.dice.weights import Weights, tally

T = TypeVar("T")
A = TypeVar("A")

DEFAULT_BUDGET = 200_000


class OverBudget(DiceError):
    """The question has too many branches to answer exactly."""


class Explorer:
    """Works out rules exactly. It remembers readings and sub-rules between questions, and counts the runs it makes.

    With `focus`, `Dice.each` resolves only the creatures of those names.
    """

    def __init__(self, budget: int = DEFAULT_BUDGET, focus: Collection[str] | None = None) -> None:
        self.runs_left = budget
        self.focus = focus
        self._known: dict[object, Weights[Any]] = {}

    def explore(self, rule: Callable[..., T], *args: object) -> Weights[T]:
        """The distribution of `rule(*args, dice)`. Results must be hashable; beware that True and 1 merge."""
        dice = _Branch(self)
        by_total: dict[int, dict[T, int]] = {}
        while True:
            self.spend(1)
            result = rule(*args, dice)
            merged = by_total.setdefault(dice.total, {})
            merged[result] = merged.get(result, 0) + dice.weight
            if not dice.advance():
                break
        total = lcm(*by_total)
        return tally(((r, w * (total // t)) for t, merged in by_total.items() for r, w in merged.items()), total)

    def spend(self, runs: int) -> None:
        self.runs_left -= runs
        if self.runs_left < 0:
            raise OverBudget("That has too many outcomes to work out exactly. Ask about fewer dice or creatures.")

    def reading(self, reading: Reading[T]) -> Weights[T]:
        if (known := self._known.get(reading)) is None:
            known = self._known[reading] = reading.weights()
        return known

    def settled(self, rule: Callable[..., T], args: tuple[object, ...]) -> Weights[T]:
        if (known := self._known.get((rule, args))) is None:
            known = self._known[rule, args] = self.explore(rule, *args)
        return known

    def folded(self, readings: Sequence[Reading[T]], step: Callable[[A, T], A], start: A) -> Weights[A]:
        so_far = Weights({start: 1}, 1)
        for reading in readings:
            die = self.reading(reading)
            self.spend(len(so_far.outcomes) * len(die.outcomes) // 10)
            pairs = ((step(a, t), v * w) for a, v in so_far.outcomes.items() for t, w in die.outcomes.items())
            so_far = tally(pairs, so_far.total * die.total)
        return so_far


class _Fork:
    """A point where the rule asked for a roll, and the outcome now being followed."""

    __slots__ = ("index", "outcomes", "total")

    def __init__(self, weights: Weights[Any]) -> None:
        self.outcomes = list(weights.outcomes.items())
        self.total = weights.total
        self.index = 0


class _Branch(Dice):
    """Follows one path through a rule's rolls. `advance` turns to the next, like an odometer."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self._forks: list[_Fork] = []
        self._depth = 0
        self.weight = self.total = 1

    def advance(self) -> bool:
        self._depth = 0
        self.weight = self.total = 1
        while self._forks:
            last = self._forks[-1]
            last.index += 1
            if last.index < len(last.outcomes):
                return True
            self._forks.pop()
        return False

    def _follow(self, weights: Callable[[], Weights[T]]) -> T:
        if self._depth == len(self._forks):
            self._forks.append(_Fork(weights()))
        fork = self._forks[self._depth]
        self._depth += 1
        outcome: T
        outcome, weight = fork.outcomes[fork.index]
        self.weight *= weight
        self.total *= fork.total
        return outcome

    def read(self, reading: Reading[T], who: Who | None, why: str, *, against: Who | None = None) -> T:
        return self._follow(lambda: self._explorer.reading(reading))

    def fold(self, asks: Sequence[Ask[T]], step: Callable[[A, T], A], start: A) -> A:
        return self._follow(lambda: self._explorer.folded([ask.reading for ask in asks], step, start))

    def settle(self, rule: Callable[..., T], *args: object) -> T:
        return self._follow(lambda: self._explorer.settled(rule, args))

    def each(self, creatures: Sequence[W], rule: Callable[[W], T], *, needed: Collection[str] = ()) -> dict[str, T]:
        focus = self._explorer.focus
        return {c.name: rule(c) for c in creatures if focus is None or c.name in focus or c.name in needed}

    def choose(self, who: Who, why: str, options: Mapping[str, str], default: str) -> str:
        return default

    def say(self, text: str, *about: Who, public: str | None = None) -> None:
        pass
