"""A process that may be too long to work out. That is foreseen early, and it is then simulated, or else refused."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf
from typing import Generic, NamedTuple

from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.sampler import Sampler
from rollkeeper.odds import sampling
from rollkeeper.odds.chains import MOST_ROUNDS, Chain, Course, Growth, S, cost_of_sums
from rollkeeper.odds.display import Number

FEWEST_TRIALS, MOST_TRIALS = 100, 10_000
_RUNS_FOR_A_STEP = 12
"""A sample may take one step, which is a phase of a trial, for so many runs in the budget of the exact sum."""
_FIRST_LOOK = 100
"""The rest of the work is foreseen once one part in so many of the budget has gone, and at each doubling of that."""
_SHORT = 16
"""A process that begins to end within so many rounds is left until then."""
_LONGEST_TRIAL = 20
"""In usual lengths."""


class _Trial(NamedTuple, Generic[S]):
    ending: str | None
    rounds: int
    last: S


class LongProcess(Generic[S]):
    """The course of a chain from one state. `distance` is how far a state is from its end, such as the HP it has."""

    def __init__(self, chain: Chain[S], start: S, distance: Callable[[S], int]) -> None:
        self._chain, self._start, self._distance = chain, start, distance
        self._budget = chain.explorer.runs_left
        self._next_look, self._explored = self._budget // _FIRST_LOOK, 0
        self._steps = self._budget // _RUNS_FOR_A_STEP

    def course(self, remedy: str, progress: Callable[[float], None]) -> Course:
        """The `progress` is that of a simulation, and the `remedy` is for a process that is too long even for one."""
        try:
            return self._chain.course(self._start, self._foresee)
        except OverBudget:
            if self._usual_rounds * len(self._chain.phases) * FEWEST_TRIALS > self._steps:
                raise OverBudget(f"That goes on too long to work out, or even to simulate. {remedy}") from None
        return self._simulated(progress)

    def _foresee(self, growth: Growth[S]) -> None:
        """Raise `OverBudget` if the rest will not fit.

        It supposes that the states grow evenly in number until the quickest can end, and that their weights lengthen
        all the while.
        """
        spent = max(growth.explored, self._budget - self._chain.explorer.runs_left)
        is_growing, self._explored = growth.explored > self._explored, growth.explored
        if not growth.is_last and (spent < self._next_look or (growth.has_ended and growth.rounds < _SHORT)):
            return
        self._next_look = 2 * spent
        whole, nearest = self._distance(self._start), min(map(self._distance, growth.live))
        spread = whole / (whole - nearest) if 0 < nearest < whole else 1
        if growth.is_last:
            work = growth.explored * (spread - 1) if is_growing else 0
        else:
            work = growth.explored * (min(spread, max(1, self._usual_rounds / growth.rounds)) - 1)
            for later in range(growth.rounds, int(min(self._usual_rounds, MOST_ROUNDS))):
                times = later / growth.rounds
                work += cost_of_sums(int(growth.moves * min(times, spread)), int(growth.bits * times))
        if work > self._chain.explorer.runs_left:
            raise OverBudget

    @cached_property
    def _usual_rounds(self) -> float:
        """The mean length of a few trials, within a small budget. If none ends, it is judged by how far one has got."""
        dice, left = sampling.seeded(), self._steps // FEWEST_TRIALS // len(self._chain.phases)
        lengths: list[int] = []
        while left and len(lengths) < FEWEST_TRIALS // 10:
            ending, rounds, last = self._trial(left, dice)
            if ending is None and not lengths:
                whole = self._distance(self._start)
                covered = whole - self._distance(last)
                return max(rounds + 1, rounds * whole / covered) if covered > 0 else inf
            if ending is not None:
                lengths.append(rounds)
            left -= rounds
        return sum(lengths) / len(lengths)

    def _trial(self, most: int, dice: Sampler) -> _Trial[S]:
        chain, state = self._chain, self._start
        for rounds in range(1, most + 1):
            before, rolled = state, dice.rolled
            for phase in chain.phases:
                if (ending := chain.ending(state := phase(state, dice))) is not None:
                    return _Trial(ending, rounds, state)
            if dice.rolled == rolled and state == before:
                return _Trial(chain.at_rest(state), rounds, state)
        return _Trial(None, most, state)

    def _simulated(self, progress: Callable[[float], None]) -> Course:
        dice, trials, steps = sampling.seeded(), list[_Trial[S]](), 0
        while (share := max(len(trials) / MOST_TRIALS, (steps + sampling.runs_for(dice)) / self._steps)) < 1:
            progress(share)
            trials.append(self._trial(int(self._usual_rounds * _LONGEST_TRIAL), dice))
            steps += trials[-1].rounds * len(self._chain.phases)
        return _as_course(trials)


def _as_course(trials: Sequence[_Trial[S]]) -> Course:
    count = len(trials)
    ends = Counter((each.rounds, each.ending) for each in trials if each.ending is not None)
    rounds: list[dict[str, Number]] = [{} for _ in range(max((number for number, _ in ends), default=1))]
    for (number, ending), times in ends.items():
        rounds[number - 1][ending] = times / count
    endings = Counter(ending for _, ending in ends.elements())
    chances: dict[str, Number] = {ending: times / count for ending, times in endings.items()}
    return Course(rounds, 1 - endings.total() / count, chances, sum(each.rounds for each in trials) / count, count)
