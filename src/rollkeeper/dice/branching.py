"""Exact odds of any rule: run it again for every outcome of every reading, and merge equal results."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import lcm
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import Ask, Dice, DiceError, Reading, W, Who, Why
from rollkeeper.dice.weights import Weights

T = TypeVar("T")
A = TypeVar("A")
_Outcome: TypeAlias = Any
"""The outcome of some reading or rule. One cache holds those of many, and each has the type that its key gives."""

DEFAULT_BUDGET = 200_000
_RUNS_BETWEEN_REPORTS = 256
_STEPS_IN_A_RUN = 10


class OverBudget(DiceError):
    """The question has too many branches to answer exactly."""


def _over_budget() -> OverBudget:
    return OverBudget("That has too many outcomes to work out exactly. Ask about fewer dice or creatures.")


class Explorer:
    """Works out rules exactly. It remembers readings and sub-rules between questions, and counts the runs it makes.

    With `focus`, `Dice.each` resolves only the creatures of those names, and notes the others in `left_out`.
    `progress` is told now and then what share of the budget has gone.
    """

    def __init__(
        self,
        budget: int = DEFAULT_BUDGET,
        focus: Collection[str] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        self.runs_left = self._budget = budget
        self.focus = focus
        self.left_out: dict[str, None] = {}
        self._progress = progress
        self._report_at = max(0, budget - _RUNS_BETWEEN_REPORTS)
        self._known: dict[object, Weights[_Outcome]] = {}
        self._moves: dict[object, dict[object, dict[_Outcome, _Outcome]]] = {}

    def explore(self, rule: Callable[..., T], *args: object) -> Weights[T]:
        """The distribution of `rule(*args, dice)`. Results must be hashable; beware that True and 1 merge."""
        dice = Branch(self)
        outcomes: dict[T, int] = {}
        total, runs = 1, 0
        while True:
            result = rule(*args, dice)
            weight = dice.weight
            if dice.total != total:
                if total % dice.total:
                    scale = lcm(total, dice.total) // total
                    outcomes, total = {r: w * scale for r, w in outcomes.items()}, total * scale
                weight *= total // dice.total
            outcomes[result] = outcomes.get(result, 0) + weight
            runs += 1
            if runs % _RUNS_BETWEEN_REPORTS == 0:
                self.spend(_RUNS_BETWEEN_REPORTS)
                if self._is_hopeless(runs, dice.share_done()):
                    raise _over_budget()
            if not dice.advance():
                self.spend(runs % _RUNS_BETWEEN_REPORTS)
                return Weights(outcomes, total)

    def _is_hopeless(self, runs: int, share: float) -> bool:
        """Whether to give up early. The first paths may be unlike the rest, so an early estimate must be far over."""
        return runs > share * self._budget * max(3, self._budget / (5 * runs))

    def spend(self, runs: int) -> None:
        self.runs_left -= runs
        if self.runs_left < self._report_at:
            if self.runs_left < 0:
                raise _over_budget()
            self._report_at = max(0, self.runs_left - _RUNS_BETWEEN_REPORTS)
            if self._progress:
                self._progress(1 - self.runs_left / self._budget)

    def reading(self, reading: Reading[T]) -> Weights[T]:
        if (known := self._known.get(reading)) is None:
            known = self._known[reading] = reading.weights()
        return known

    def settled(self, rule: Callable[..., T], args: tuple[object, ...]) -> Weights[T]:
        if (known := self._known.get((rule, args))) is None:
            known = self._known[rule, args] = self.explore(rule, *args)
        return known

    def folded(self, readings: Sequence[Reading[T]], step: Callable[[A, T], A], start: A) -> Weights[A]:
        """Merges after each reading. Folds that begin alike share their work, and each step is taken once."""
        so_far = Weights({start: 1}, 1)
        moves = self._moves.setdefault(step, {})
        for count, reading in enumerate(readings, 1):
            key = step, start, *readings[:count]
            if (known := self._known.get(key)) is None:
                die = self.reading(reading)
                self.spend(len(so_far.outcomes) * len(die.outcomes) // _STEPS_IN_A_RUN)
                merged: dict[A, int] = {}
                for outcome, factor in die.outcomes.items():
                    after = moves.setdefault(outcome, {})
                    for value, weight in so_far.outcomes.items():
                        if (moved := after.get(value)) is None:
                            moved = after[value] = step(value, outcome)
                        merged[moved] = merged.get(moved, 0) + weight * factor
                known = self._known[key] = Weights(merged, so_far.total * die.total)
            so_far = known
        return so_far


class Silent(Dice):
    """Dice for questions: nobody reads their log, and a choice takes its default."""

    logs = False

    def choose(self, who: Who, why: Why, options: Mapping[str, str], default: str) -> str:
        return default

    def say(self, text: str, *about: Who, public: str | None = None) -> None:
        pass

    def tell(
        self,
        kind: Happening,
        text: str,
        *about: Who,
        public: str | None = None,
        amount: int | None = None,
        outcome: str = "",
    ) -> None:
        pass

    def announce(self, text: str, *about: Who, kind: Happening = Happening.VERDICT, outcome: str = "") -> None:
        pass


class Fork:
    """A point where the rule asked for a roll, and the outcome now being followed."""

    __slots__ = ("index", "outcomes", "total")

    def __init__(self, weights: Weights[_Outcome]) -> None:
        self.outcomes = list(weights.outcomes.items())
        self.total = weights.total
        self.index = 0


class _Stretch(NamedTuple):
    """What a part of a run came to, and where the run then stood."""

    outcome: _Outcome
    depth: int
    stretches_begun: int
    weight: int
    total: int


class Branch(Silent):
    """Follows one path through a rule's rolls. `advance` turns to the next, like an odometer."""

    replays = True

    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self._forks: list[Fork] = []
        self._depth = self._stretches_begun = 0
        self.weight = self.total = 1
        self._stretches: dict[int, _Stretch] = {}
        """Those that still lie on the path, by the order in which they began."""

    def recall(self, stretch: Callable[[], T]) -> T:
        number = self._stretches_begun
        if (known := self._stretches.get(number)) is None:
            self._stretches_begun += 1
            known = _Stretch(stretch(), self._depth, self._stretches_begun, self.weight, self.total)
            self._stretches[number] = known
        _, self._depth, self._stretches_begun, self.weight, self.total = known
        outcome: T = known.outcome
        return outcome

    def advance(self) -> bool:
        self._depth = self._stretches_begun = 0
        self.weight = self.total = 1
        forks = self._forks
        while forks:
            last = forks[-1]
            last.index += 1
            if last.index < len(last.outcomes):
                if self._stretches:
                    self._stretches = {at: each for at, each in self._stretches.items() if each.depth < len(forks)}
                return True
            forks.pop()
        return False

    def share_done(self) -> float:
        """How far the odometer has turned, as if every path were like this one."""
        share = 1.0
        for fork in reversed(self._forks):
            share = (fork.index + share) / len(fork.outcomes)
        return share

    def _follow(self) -> _Outcome:
        fork = self._forks[self._depth]
        self._depth += 1
        outcome, weight = fork.outcomes[fork.index]
        self.weight *= weight
        self.total *= fork.total
        return outcome

    def _fork(self, weights: Weights[_Outcome]) -> None:
        if len(weights.outcomes) > self._explorer.runs_left:
            raise _over_budget()
        self._forks.append(Fork(weights))

    def read(self, reading: Reading[T], who: Who | None, why: Why, *, against: Who | None = None) -> T:
        if self._depth == len(self._forks):
            self._fork(self._explorer.reading(reading))
        outcome: T = self._follow()
        return outcome

    def fold(self, asks: Sequence[Ask[T]], step: Callable[[A, T], A], start: A) -> A:
        if self._depth == len(self._forks):
            self._fork(self._explorer.folded([ask.reading for ask in asks], step, start))
        outcome: A = self._follow()
        return outcome

    def settle(self, rule: Callable[..., T], *args: object) -> T:
        if self._depth == len(self._forks):
            self._fork(self._explorer.settled(rule, args))
        outcome: T = self._follow()
        return outcome

    def each(self, creatures: Sequence[W], rule: Callable[[W], T], *, needed: Collection[str] = ()) -> dict[str, T]:
        focus, results = self._explorer.focus, {}
        for creature in creatures:
            if focus is None or creature.name in focus or creature.name in needed:
                results[creature.name] = rule(creature)
            else:
                self._explorer.left_out[creature.name] = None
        return results
