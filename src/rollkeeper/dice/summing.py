"""The same exact odds as `branching` gives, with a run for each way in which a total can matter, not for each total."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import count, repeat
from math import lcm
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rollkeeper.dice.branching import Branch, Explorer, Fork, OverBudget
from rollkeeper.dice.spreads import Cases, Spread
from rollkeeper.dice.weights import Weights

T = TypeVar("T")
_Outcome: TypeAlias = Any
"""That of some reading or rule."""

_MOST_CASES, _RUNS_BETWEEN_CHECKS = 2_000, 64
_CASES_IN_A_RUN = 200
"""So many take about as long as a run does by itself."""


class _Mark(Enum):
    """Among the forks of a run, those that are no rolls: the halves of a split, and a sub-rule run in its place."""

    HOLDS = auto()
    FAILS = auto()
    IN_PLACE = auto()


_SPLIT, _IN_PLACE = Weights({_Mark.HOLDS: 1, _Mark.FAILS: 1}, 1), Weights({_Mark.IN_PLACE: 1}, 1)


class _HoldsASpread(Exception):
    """A rule's result has one where it cannot be taken apart."""


class _Alike:
    """Outcomes of one roll that differ only in their numbers."""

    def __init__(self) -> None:
        self.outcomes: list[_Outcome] = []
        self.weights: list[int] = []


def _shape(outcome: object) -> Hashable:
    """
    >>> _shape((("fire", 7),)) == _shape((("fire", 9),)) != _shape((("ice", 9),)), _shape(True) == _shape(False)
    (True, False)
    """
    if type(outcome) is tuple:
        return tuple(map(_shape, outcome))
    return int if type(outcome) is int else outcome


def _grouped(weights: Weights[_Outcome]) -> Weights[_Outcome]:
    """A group has its weights within it."""
    if not any(type(outcome) in (int, tuple) for outcome in weights.outcomes):
        return weights
    groups = defaultdict[Hashable, _Alike](_Alike)
    for outcome, weight in weights.outcomes.items():
        group = groups[_shape(outcome)]
        group.outcomes.append(outcome)
        group.weights.append(weight)
    alone = {group.outcomes[0]: group.weights[0] for group in groups.values() if len(group.outcomes) == 1}
    return Weights(alone | {group: 1 for group in groups.values() if len(group.outcomes) > 1}, weights.total)


def _as_one(outcomes: Sequence[_Outcome], cases: Cases) -> _Outcome:
    """One outcome that stands for these, which are alike. There is one for each case."""
    first = outcomes[0]
    if type(first) is tuple:
        return tuple([_as_one(parts, cases) for parts in zip(*outcomes, strict=True)])
    return cases.number([*outcomes]) if type(first) is int else first


def _in_each_case(outcome: _Outcome, cases: int) -> Iterable[_Outcome]:
    if type(outcome) is tuple and outcome:
        return zip(*[_in_each_case(part, cases) for part in outcome], strict=True)
    return outcome.values() if isinstance(outcome, Spread) else repeat(outcome, cases)


class _Run(NamedTuple):
    """What one run came to in each of its cases, with their weights. The run itself has `weight` out of `total`."""

    results: Counter[_Outcome]
    weight: int
    total: int


class SummingExplorer(Explorer):
    """An `Explorer` that hands a rule all the totals of a roll at once, as a `Spread`.

    Where a rule cannot take one, the run is played again from that roll for each of its totals.
    """

    def __init__(self, budget: int) -> None:
        super().__init__(budget)
        self._groups: dict[int, tuple[Weights[_Outcome], Weights[_Outcome]]] = {}

    def allow(self, runs: int) -> None:
        """A new budget for the next question, which may use all that is known from the earlier ones."""
        self.runs_left = self._budget = runs
        self._report_at = 0

    def explore(self, rule: Callable[..., T], *args: object) -> Weights[T]:
        return self._merged(list(self._runs(rule, args, ())))

    def settled(self, rule: Callable[..., T], args: tuple[object, ...]) -> Weights[_Outcome]:
        """One that gives a record with a spread in it has no outcomes to merge, and is run in its place."""
        if (known := self._known.get((rule, args))) is None:
            try:
                known = self._merged(list(self._runs(rule, args, (), is_part=True)))
            except _HoldsASpread:
                known = _IN_PLACE
            self._known[rule, args] = known
        return known

    def _merged(self, runs: Sequence[_Run]) -> Weights[_Outcome]:
        total, outcomes = lcm(*{run.total for run in runs}), dict[_Outcome, int]()
        for run in runs:
            scale = run.weight * (total // run.total)
            for result, weight in run.results.items():
                outcomes[result] = outcomes.get(result, 0) + weight * scale
        return Weights(outcomes, total)

    def _runs(
        self, rule: Callable[..., T], args: tuple[object, ...], given: Sequence[_Outcome], *, is_part: bool = False
    ) -> Iterator[_Run]:
        """All those whose first rolls come out as `given`."""
        dice = _Summing(self, given)
        for runs in count(1):
            try:
                results = dice.counted(rule(*args, dice))
            except _HoldsASpread:
                if is_part:
                    raise
                results = None
            except OverBudget:
                raise
            except Exception:
                if not dice.cases.changes:
                    raise
                results = None
            self.spend(1 + len(dice.cases.weights) // _CASES_IN_A_RUN)
            if results is not None:
                yield _Run(results, dice.weight, dice.total)
            else:
                for rolls, weight in zip(dice.rolls_so_far(), dice.cases.weights, strict=True):
                    for run in self._runs(rule, args, rolls):
                        yield _Run(run.results, run.weight * weight * dice.weight, run.total * dice.total)
            if runs % _RUNS_BETWEEN_CHECKS == 0 and self._is_hopeless(runs, dice.share_done()):
                self.spend(self.runs_left + 1)
            if not dice.advance():
                return

    def grouped(self, weights: Weights[_Outcome]) -> Weights[_Outcome]:
        if (known := self._groups.get(id(weights))) is None:
            known = self._groups[id(weights)] = weights, _grouped(weights)
        return known[1]


class _Summing(Branch):
    """Follows one path through a rule's rolls, for several totals of each."""

    _explorer: SummingExplorer

    def __init__(self, explorer: SummingExplorer, given: Sequence[_Outcome]) -> None:
        super().__init__(explorer)
        self._forks = [Fork(Weights({outcome: 1}, 1)) for outcome in given]
        self.cases = Cases(self._split)
        self._spread: dict[int, _Outcome] = {}
        """What the rule was handed at each fork that stands for several outcomes."""

    def advance(self) -> bool:
        if self._spread:
            self.cases, self._spread = Cases(self._split), {}
        return super().advance()

    def counted(self, result: _Outcome) -> Counter[_Outcome]:
        weights, results = self.cases.weights, Counter[_Outcome]()
        for each, weight in zip(_in_each_case(result, len(weights)), weights, strict=True):
            try:
                results[each] += weight
            except TypeError:
                if self._spread:
                    raise _HoldsASpread from None
                raise
        return results

    def rolls_so_far(self) -> Iterator[tuple[_Outcome, ...]]:
        """How they came out, in each case."""
        path = (self._spread.get(at, fork.outcomes[fork.index][0]) for at, fork in enumerate(self._forks))
        rolls = tuple([each for each in path if each is not _Mark.HOLDS and each is not _Mark.FAILS])
        return iter(_in_each_case(rolls, len(self.cases.weights)))

    def _split(self) -> bool:
        if self._depth == len(self._forks):
            self._forks.append(Fork(_SPLIT))
        return super()._follow() is _Mark.HOLDS

    def _fork(self, weights: Weights[_Outcome]) -> None:
        has_room = len(self.cases.weights) * len(weights.outcomes) <= _MOST_CASES
        super()._fork(self._explorer.grouped(weights) if has_room else weights)

    def _follow(self) -> _Outcome:
        outcome = super()._follow()
        if type(outcome) is not _Alike:
            return outcome
        earlier = len(self.cases.weights)
        self.cases.multiply(outcome.weights)
        outcomes = [each for each in outcome.outcomes for _ in range(earlier)] if earlier > 1 else outcome.outcomes
        spread = self._spread[self._depth - 1] = _as_one(outcomes, self.cases)
        return spread

    def settle(self, rule: Callable[..., T], *args: object) -> T:
        """What has a spread among its arguments cannot be remembered, and so is run in its place."""
        if self._depth == len(self._forks):
            self._fork(_IN_PLACE if self._spread and not _is_hashable(args) else self._explorer.settled(rule, args))
        outcome: T = self._follow()
        return rule(*args, self) if outcome is _Mark.IN_PLACE else outcome

    def recall(self, stretch: Callable[[], T]) -> T:
        """A spread belongs to one run, so no stretch is kept that could hold one."""
        if self._spread:
            return stretch()
        number = self._stretches_begun
        outcome = super().recall(stretch)
        if self._spread:
            del self._stretches[number]
        return outcome


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
