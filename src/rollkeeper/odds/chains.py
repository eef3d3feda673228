"""Processes that go round by round until they end, such as dying. Equal states merge after every phase."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from rollkeeper.dice.branching import Explorer, OverBudget
from rollkeeper.dice.protocol import Dice
from rollkeeper.odds.display import Number
from rollkeeper.odds.elimination import STEPS, Node, Row, endings_from

S = TypeVar("S")

FEWEST_ROUNDS, MOST_ROUNDS = 40, 1_000
_SETTLED_ONE_IN = 10**6
_MOVES_IN_A_RUN = 25

Moves: TypeAlias = tuple[list[tuple[Node, int]], int]
"""Where a state leads, each with its weight, and their total."""


class Course(NamedTuple):
    """`rounds` gives, for each round, the chance of each ending that comes in it. The `later` share ends after those.

    `endings` counts all rounds, however late. `mean` is the expected number of rounds. Those two are floats where
    their fractions would be too long to work out, and all are if it was simulated, in so many `trials`.
    """

    rounds: Sequence[dict[str, Number]]
    later: Number
    endings: dict[str, Number]
    mean: Number
    trials: int | None = None


class Growth(NamedTuple, Generic[S]):
    """How large the work is after some `rounds`: the `moves` of the last, the `bits` of a weight, the `live` states.

    `explored` is about the runs that it takes to explore the states so far, with the live ones. After the round
    that `is_last`, every state that can still be reached must be explored.
    """

    rounds: int
    moves: int
    bits: int
    explored: int
    live: Iterable[S]
    has_ended: bool
    is_last: bool


def cost_of_sums(moves: int, bits: int) -> int:
    """In runs of a rule."""
    return moves * (1 + bits // 1_000) // _MOVES_IN_A_RUN


class Chain(Generic[S]):
    """Each round, `phases` act on a state in turn, until `ending` names an end for it.

    A state that a whole round is sure to leave as it is ends in that round, under the name that `at_rest` gives it.
    """

    def __init__(
        self,
        explorer: Explorer,
        phases: Sequence[Callable[[S, Dice], S]],
        ending: Callable[[S], str | None],
        at_rest: Callable[[S], str],
    ) -> None:
        self.explorer, self.phases, self.ending, self.at_rest = explorer, phases, ending, at_rest
        self._nodes: list[dict[S, Node]] = [{} for _ in phases]
        self._states: list[tuple[S, int]] = []
        self._moves: dict[int, Moves] = {}
        self._moves_made = self._explored = 0

    def course(self, start: S, watch: Callable[[Growth[S]], None] = lambda _: None) -> Course:
        """`watch` is told of each round that leaves some states live, and may raise to stop the work."""
        if (ended := self.ending(start)) is not None:
            return Course([], Fraction(), {ended: Fraction(1)}, Fraction())
        first = self._first(start)
        rounds, later = self._forward(first, watch)
        endings: dict[str, Number] = {}
        mean: Number = Fraction()
        if later:
            row = endings_from(first, self._row, self._name_at_rest, self.explorer)
            endings = {str(name): chance for name, chance in row.items()}
            mean = endings.pop(STEPS, mean)
        else:
            for count, each in enumerate(rounds, 1):
                for name, chance in each.items():
                    endings[name], mean = endings.get(name, 0) + chance, mean + count * chance
        return Course(rounds, later, endings, mean)

    def _forward(self, first: int, watch: Callable[[Growth[S]], None]) -> tuple[list[dict[str, Number]], Fraction]:
        """Round by round until all has ended or, in a long process, nearly all."""
        live: dict[int, int] = {first: 1}
        total, rounds, before = 1, list[dict[str, Number]](), 1
        while live:
            ended: dict[str, Number] = {}
            for node in [node for node in self._may_rest(live) if self._rests(node)]:
                name = self._name_at_rest(node)
                ended[name] = ended.get(name, 0) + Fraction(live.pop(node), total)
            self._moves_made = 0
            for _ in self.phases:
                if live:
                    live, over, scale = self._spread(live, total.bit_length())
                    total *= scale
                    for name, weight in over.items():
                        ended[name] = ended.get(name, 0) + Fraction(weight, total)
            rounds.append(ended)
            if live:
                is_steady = len(rounds) >= FEWEST_ROUNDS and len(live) >= before
                is_last = len(rounds) == MOST_ROUNDS or (is_steady and sum(live.values()) * _SETTLED_ONE_IN < total)
                states = (self._state_of(node)[0] for node in live)
                explored = max(self._explored, self._moves_made * len(live) // before // 2)
                watch(Growth(len(rounds), self._moves_made, total.bit_length(), explored, states, any(rounds), is_last))
                if is_last:
                    break
                before = len(live)
        return rounds, Fraction(sum(live.values()), total)

    def _rests(self, node: int) -> bool:
        at: Node = node
        for _ in self.phases:
            if isinstance(at, str) or len(moves := self._moves_from(at)[0]) > 1:
                return False
            at = moves[0][0]
        return at == node

    def _name_at_rest(self, node: int) -> str:
        return self.at_rest(self._state_of(node)[0])

    def _row(self, node: int) -> Row:
        moves, total = self._moves_from(node)
        row: Row = {STEPS: Fraction(1)} if self._state_of(node)[1] == 0 else {}
        for target, weight in moves:
            row[target] = row[target] + Fraction(weight, total) if target in row else Fraction(weight, total)
        return row

    def _count_moves(self, moves: int, bits: int) -> None:
        self._moves_made += moves
        self.explorer.spend(cost_of_sums(moves, bits))

    # A subclass that holds its states in another way replaces the methods below.

    def _first(self, start: S) -> int:
        return int(self._node(start, 0))

    def _state_of(self, node: int) -> tuple[S, int]:
        """With the phase that comes next."""
        return self._states[node]

    def _node(self, state: S, phase: int) -> Node:
        node: Node | None = self.ending(state)
        if node is None:
            node = len(self._states)
            self._states.append((state, phase))
        self._nodes[phase][state] = node
        return node

    def _moves_from(self, node: int) -> Moves:
        if (known := self._moves.get(node)) is None:
            state, phase = self._states[node]
            runs_left = self.explorer.runs_left
            after = self.explorer.explore(self.phases[phase], state)
            self._explored += runs_left - self.explorer.runs_left
            following = (phase + 1) % len(self.phases)
            nodes = self._nodes[following]
            moves = [
                (self._node(each, following) if (found := nodes.get(each)) is None else found, weight)
                for each, weight in after.outcomes.items()
            ]
            known = self._moves[node] = moves, after.total
        return known

    def _explore(self, nodes: Collection[int]) -> None:
        """Gives up at once if each of the new ones costing half as much as those so far would pass the budget."""
        new, runs_left = [node for node in nodes if node not in self._moves], self.explorer.runs_left
        for done, node in enumerate(new, 1):
            self._moves_from(node)
            if (runs_left - self.explorer.runs_left) * (len(new) - done) > 2 * done * self.explorer.runs_left:
                raise OverBudget

    def _may_rest(self, live: Collection[int]) -> Iterable[int]:
        self._explore(live)
        return live

    def _spread(self, live: dict[int, int], bits: int) -> tuple[dict[int, int], dict[str, int], int]:
        """The weights of the states and of the endings after one phase, and what their total is multiplied by."""
        self._explore(live)
        rows = [self._moves[node] for node in live]
        self._count_moves(sum(len(moves) for moves, _ in rows), bits)
        scale = lcm(*{total for _, total in rows})
        reached: dict[Node, int] = {}
        get = reached.get
        for weight, (moves, total) in zip(live.values(), rows, strict=True):
            weight *= scale // total
            for target, factor in moves:
                reached[target] = get(target, 0) + weight * factor
        going = {node: weight for node, weight in reached.items() if isinstance(node, int)}
        return going, {name: weight for name, weight in reached.items() if isinstance(name, str)}, scale
