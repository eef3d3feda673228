"""A small fight, summed over every outcome of every die that the game's commands roll in it.

Each state of the fight is numbered as it first comes up, and its next step is explored once. The chance of each state
is then carried forward round by round, so that equal states merge.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.core.turns import the_fight
from rollkeeper.dice.branching import Explorer, OverBudget
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import Weights
from rollkeeper.forecast.aftermath import Aftermath, after_a_round, as_it_ends
from rollkeeper.forecast.battle import LONGEST_AFTERMATH, Battle
from rollkeeper.forecast.budgets import has_kits
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.plan import NEGLIGIBLE, SETTLED
from rollkeeper.forecast.played import Ending
from rollkeeper.forecast.tactics import Tactics
from rollkeeper.forecast.tally import Tally
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.snapshots import Snapshot, Snapshots, with_snapshots

T = TypeVar("T", bound=Hashable)

Chances: TypeAlias = dict[T, float]
_Uses: TypeAlias = tuple[tuple[tuple[str, str], int], ...]

_SUMS_IN_A_RUN = 500
"""So many additions of a chance cost about as much as running one command."""
_FIRST_STEPS = 20
_PATIENCE = 1.5
"""It gives up once the positions that are in sight would take so many times the work that is left."""
_POSITIONS_FOR_EACH_WOUNDS = 6
"""Turns and points make at least about so many positions of each combination of wounds."""


class _Position(Struct, Generic[C], frozen=True, cache_hash=True):
    """All of a `Battle` between two steps."""

    scene: Snapshot[C]
    dropped: frozenset[str]
    taken: int
    is_over: bool


def enumerate_fight(
    tactics: Tactics[C, R], lineup: Lineup[C, R], budget: int, progress: Callable[[float], None], wounds: int = 0
) -> Tally:
    """Raises `OverBudget` once it has run more commands than the `budget`.

    Given the number of combinations of `wounds` to expect, it gives up early if its first steps foretell that.
    """
    explorer = Explorer(budget, progress=progress)
    most_for_a_step = budget / (wounds * _POSITIONS_FOR_EACH_WOUNDS) if wounds else budget
    if most_for_a_step < 1:
        raise OverBudget("It has too many states.")
    return with_snapshots(
        lineup.state, lambda snapshots: _Enumeration(tactics, lineup, explorer, snapshots, most_for_a_step).tally()
    )


class _Enumeration(Generic[C, R]):
    def __init__(
        self,
        tactics: Tactics[C, R],
        lineup: Lineup[C, R],
        explorer: Explorer,
        snapshots: Snapshots[C, R],
        most_for_a_step: float,
    ) -> None:
        self._most_for_a_step, self._first_costs = most_for_a_step, list[int]()
        self._tactics, self._lineup, self._explorer, self._snapshots = tactics, lineup, explorer, snapshots
        self._start = Battle(tactics, lineup, lineup.state, Average())
        # A kit may read anything, and its pools are part of the answer.
        self._simplified = None if has_kits(lineup) else tactics.simplifier(self._start)
        self._positions: list[_Position[C]] = []
        self._numbers: dict[_Position[C], int] = {}
        self._steps: dict[int, list[tuple[int, bool, float]]] = {}
        self._uses: dict[int, list[tuple[_Uses, float]]] = {}
        self._visits = defaultdict[int, float](float)
        self._open = self._spent = 0
        """The positions that have yet to be explored, and the runs that exploring has taken."""
        self._aftermath_rounds: dict[Aftermath[C], Chances[Aftermath[C]]] = {}
        self._deaths: dict[Aftermath[C], Chances[frozenset[str]]] = {}

    def tally(self) -> Tally:
        tally, ended = Tally(self._lineup), defaultdict[int, float](float)
        self._start.judge()
        start = self._position(self._start)
        going, rounds = {self._number(start): 1.0}, 0
        while going:
            before, (going, over) = going, self._play_round(going)
            rounds += not start.is_over
            for number, chance in over.items():
                ended[number] += chance
                tally.ended(rounds, chance)
            if sum(abs(before.get(n, 0) - going.get(n, 0)) for n in before | going) < SETTLED:
                break
        # What is left goes round and round for ever, unless it is only the tail of what was ending.
        if sum(going.values()) > SETTLED * 1000:
            ended.update(going)
        tally.add_each([row for number, chance in ended.items() for row in self._endings(number, chance)])
        for number, visits in self._visits.items():
            for uses, share in self._uses[number]:
                tally.used(uses, visits * share)
        return tally

    def _play_round(self, going: Chances[int]) -> tuple[Chances[int], Chances[int]]:
        """The chances of the positions that reach the next round, and of those in which the fight is over."""
        next_round, over = defaultdict[int, float](float), defaultdict[int, float](float)
        while going:
            stepped, sums = defaultdict[int, float](float), 0
            for number, chance in going.items():
                if self._positions[number].is_over:
                    over[number] += chance
                elif chance > SETTLED / 1000:
                    steps = self._steps.get(number) or self._explore_step(number)
                    sums += len(steps)
                    self._visits[number] += chance
                    for after, ends_round, share in steps:
                        (next_round if ends_round else stepped)[after] += chance * share
            self._explorer.spend(1 + sums // _SUMS_IN_A_RUN)
            going = stepped
        return next_round, over

    def _explore_step(self, number: int) -> list[tuple[int, bool, float]]:
        position, runs_left = self._positions[number], self._explorer.runs_left
        outcomes = _chances(self._explorer.explore(self._step, position))
        if position.scene.fight and len(self._first_costs) < _FIRST_STEPS:
            self._first_costs.append(runs_left - self._explorer.runs_left)
            if sum(self._first_costs) > self._most_for_a_step * _FIRST_STEPS:
                raise OverBudget("It has too many states.")
        steps = [(self._number(after), ends_round, share) for (after, ends_round, _), share in outcomes.items()]
        self._steps[number] = steps
        self._uses[number] = [(uses, share) for (_, _, uses), share in outcomes.items() if uses]
        self._open -= 1
        self._spent += runs_left - self._explorer.runs_left
        if self._open * self._spent / max(len(self._steps), _FIRST_STEPS) > self._explorer.runs_left * _PATIENCE:
            raise OverBudget("It has too many states.")
        return steps

    def _number(self, position: _Position[C]) -> int:
        number = self._numbers.setdefault(position, len(self._positions))
        if number == len(self._positions):
            self._positions.append(position)
            self._open += not position.is_over
        return number

    def _step(self, position: _Position[C], dice: Dice) -> tuple[_Position[C], bool, _Uses]:
        """The position after one step, whether a new round began in it, and what was used in it."""
        state = self._snapshots.state(position.scene)
        battle = Battle(self._tactics, self._lineup, state, dice)
        battle.dropped, battle.taken = position.dropped, position.taken
        battle.step()
        ends_round = state.fight is not None and the_fight(battle).round is not state.fight.round
        return self._position(battle), ends_round, tuple(battle.uses.items())

    def _position(self, battle: Battle[C, R]) -> _Position[C]:
        return _Position(self._snapshots.take(battle, self._simplified), battle.dropped, battle.taken, battle.is_over)

    def _endings(self, number: int, chance: float) -> list[tuple[Ending, frozenset[str], float]]:
        """A position in which the fight is over, with each set of the dead that may follow from it."""
        position = self._positions[number]
        state = self._snapshots.state(position.scene)
        ending = Ending.of(self._tactics, self._lineup, state.creatures, position.dropped)
        aftermaths = _chances(self._explorer.explore(as_it_ends, self._tactics.game, state))
        return [
            (ending, dead, chance * share * part)
            for aftermath, share in aftermaths.items()
            for dead, part in self._the_dead(aftermath).items()
        ]

    def _the_dead(self, start: Aftermath[C]) -> Mapping[frozenset[str], float]:
        if start not in self._deaths:
            now = {start: 1.0}
            for _ in range(LONGEST_AFTERMATH):
                before, now = now, defaultdict(float)
                for aftermath, chance in before.items():
                    for after, share in self._aftermath_round(aftermath).items():
                        now[after] += chance * share
                self._explorer.spend(len(now) * 10 // _SUMS_IN_A_RUN)
                if sum(abs(before.get(each, 0) - chance) for each, chance in now.items()) < SETTLED:
                    break
            deaths = self._deaths[start] = defaultdict(float)
            for aftermath, chance in now.items():
                deaths[aftermath.dead] += chance
        return self._deaths[start]

    def _aftermath_round(self, aftermath: Aftermath[C]) -> Chances[Aftermath[C]]:
        if aftermath not in self._aftermath_rounds:
            weights = self._explorer.explore(after_a_round, self._tactics.game, self._lineup.state, aftermath)
            self._aftermath_rounds[aftermath] = _chances(weights)
        return self._aftermath_rounds[aftermath]


def _chances(weights: Weights[T]) -> Chances[T]:
    """The longest runs of exploding dice may be left out, if they are too rare to show in any figure."""
    listed = sum(weights.outcomes.values())
    if listed != weights.total and weights.beyond > NEGLIGIBLE:
        raise OverBudget("Some of its dice have no highest roll.")
    return {outcome: weight / listed for outcome, weight in weights.outcomes.items()}
