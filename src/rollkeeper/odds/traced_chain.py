"""A chain of blows on one creature, whose states are too many to run the rules for each.

A state is held as one number, its *key*: which *shape* it has, and then its wounds side by side. A shape is a phase of
the round, and all of the creature but those wounds. The rules are traced, so that a key leads to keys by sums.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from math import lcm
from typing import Generic, NamedTuple

import numpy as np

from rollkeeper.core.amounts import Damage
from rollkeeper.core.creature import C, changed
from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import Weights
from rollkeeper.odds.arrays import Growing, Ints, Numbers, firsts_of_equals, grouped, stretches
from rollkeeper.odds.blows import Blow
from rollkeeper.odds.chains import Chain, Moves
from rollkeeper.odds.regions import LARGEST, Regions, Sum
from rollkeeper.odds.tracing import Trace, TracingExplorer, Untraceable, check_unwritten

_WOUND_BITS, _MOST_SHAPES = 50, 4_096
_UNEXPLORED, _LARGEST_TOTAL = -1, 2**62


class _DamageRolls:
    """The outcomes of a blow's dice that have these `kinds` of damage: a column of `amounts` and a weight for each."""

    def __init__(self, kinds: tuple[str, ...], rolls: Weights[Damage]) -> None:
        own = {parts: weight for parts, weight in rolls.outcomes.items() if _kinds(parts) == kinds}
        if any(abs(amount) >= LARGEST for parts in own for _, amount in parts):
            raise Untraceable
        self.kinds, self.total, self.weights = kinds, rolls.total, np.array(list(own.values()), object)
        self.amounts: Ints = np.array([[amount for _, amount in parts] for parts in own], np.int64).T


class _FoundMoves(NamedTuple):
    """For each move, its source, the key that it leads to, and its weight out of the `total`."""

    sources: Ints
    keys: Ints
    weights: Numbers
    total: int


def _scrambled(keys: Ints) -> Numbers:
    """The keys with their bits mixed, still distinct. A dictionary goes by the lowest bits, where most are alike."""
    bits = keys.view(np.uint64)
    mixed: Numbers = bits ^ bits >> np.uint64(19) ^ bits >> np.uint64(41)
    return mixed


def _kinds(parts: Damage) -> tuple[str, ...]:
    return tuple([kind for kind, _ in parts])


class TracedChain(Chain[C], Generic[C]):
    """Its course raises one of tracing's `FAILURES` if the rules cannot be followed. It takes two `wounds` at most.

    The moves of all states lie in two long arrays, of targets and of weights. An ending has a key below 0.
    """

    def __init__(
        self,
        explorer: TracingExplorer,
        blows: Sequence[Blow[C]],
        ending: Callable[[C], str | None],
        at_rest: Callable[[C], str],
        wounds: Sequence[str],
    ) -> None:
        super().__init__(explorer, [blow.rule for blow in blows], ending, at_rest)
        self._tracer, self._blows, self._wounds = explorer, blows, wounds
        self._bits = _WOUND_BITS // len(wounds)
        self._places = [self._bits * number for number in range(len(wounds))]
        self._unwounded = dict.fromkeys(wounds, 0)
        rolls = [explorer.explore(blow.roll) for blow in blows]
        self._rolls = [[_DamageRolls(kinds, each) for kinds in sorted({*map(_kinds, each.outcomes)})] for each in rolls]
        self._shapes: list[tuple[C, int]] = []
        self._shape_numbers: dict[tuple[C, int], int] = {}
        self._regions: dict[tuple[int, tuple[str, ...]], Regions] = {}
        self._endings: list[str] = []
        self._numbers: dict[int, int] = {}
        self._ending_nodes: dict[int, str] = {}
        self._looked_at = 0
        self._is_scaled = Growing(bool)
        """Whether a move's weight is above 1. Most are not, and need no multiplying."""
        self._keys, self._firsts, self._counts, self._targets = (Growing(np.int64) for _ in range(4))
        self._totals, self._weights = Growing(object), Growing(object)

    def _first(self, start: C) -> int:
        trace = Trace()
        return int(self._numbered(np.array([self._key_of(start, 0, trace)[1]]))[0])

    def _key_of(self, creature: C, phase: int, trace: Trace) -> Sum:
        """The key as a sum of the trace's inputs. Each wound is kept above 0 by an offset."""
        if (ended := self.ending(creature)) is not None:
            if ended not in self._endings:
                self._endings.append(ended)
            return trace.sum_of(-1 - self._endings.index(ended))
        shape = changed(creature, **self._unwounded), phase
        if (number := self._shape_numbers.get(shape)) is None:
            check_unwritten(shape[0])
            number = self._shape_numbers[shape] = len(self._shapes)
            self._shapes.append(shape)
        multiples, constant = trace.sum_of(number << _WOUND_BITS)
        offset = 1 << self._bits - 1
        for wound, place in zip(self._wounds, self._places, strict=True):
            own, rest = trace.sum_of(getattr(creature, wound))
            if sum(map(abs, own)) * LARGEST + abs(rest) >= offset or number >= _MOST_SHAPES:
                raise Untraceable
            multiples = tuple([so_far + (each << place) for so_far, each in zip(multiples, own, strict=True)])
            constant += rest + offset << place
        return multiples, constant

    def _wounds_of(self, keys: Ints) -> Ints:
        """A row for each wound."""
        wounds: Ints = (keys >> np.array(self._places)[:, None] & (1 << self._bits) - 1) - (1 << self._bits - 1)
        return wounds

    def _state_of(self, node: int) -> tuple[C, int]:
        key = int(self._keys.all[node])
        creature, phase = self._shapes[key >> _WOUND_BITS]
        wounds = [(key >> place & (1 << self._bits) - 1) - (1 << self._bits - 1) for place in self._places]
        return changed(creature, **dict(zip(self._wounds, wounds, strict=True))), phase

    def _numbered(self, keys: Ints) -> Ints:
        ordered = np.sort(keys)
        distinct = ordered.take(firsts_of_equals(ordered))
        numbers, known = self._numbers, len(self._numbers)
        nodes = np.array([numbers.setdefault(key, len(numbers)) for key in _scrambled(distinct).tolist()], np.int64)
        new = distinct[nodes >= known]
        self._keys.extend(new)
        for key, node in zip(distinct[distinct < 0].tolist(), nodes, strict=False):
            self._ending_nodes[int(node)] = self._endings[-1 - key]
        for column in (self._firsts, self._counts, self._totals):
            column.extend_by(len(new), _UNEXPLORED)
        return nodes.take(distinct.searchsorted(keys))

    def _traced(self, shape: int, kinds: tuple[str, ...], trace: Trace, case: Sequence[int], dice: Dice) -> Sum:
        """A case is the wounds, and then the amounts of the blow."""
        creature, phase = self._shapes[shape]
        creature = changed(creature, **dict(zip(self._wounds, case, strict=False)))
        after = self._blows[phase].land(creature, tuple(zip(kinds, case[len(self._wounds) :], strict=True)), dice)
        return self._key_of(after, (phase + 1) % len(self._blows), trace)

    def _explore_all(self, nodes: Ints) -> None:
        new = nodes[self._firsts.all.take(nodes) == _UNEXPLORED]
        if not len(new):
            return
        shapes = self._keys.all.take(new) >> _WOUND_BITS
        for shape in sorted(set(shapes.tolist())):
            self._explore_shape(shape, new[shapes == shape])

    def _explore_shape(self, shape: int, nodes: Ints) -> None:
        phase, wounds = self._shapes[shape][1], self._wounds_of(self._keys.all.take(nodes))
        if len(nodes) * sum(len(rolls.weights) for rolls in self._rolls[phase]) > self.explorer.runs_left:
            raise OverBudget
        parts = [self._moves_by(shape, rolls, wounds) for rolls in self._rolls[phase]]
        sources, keys, weights, total = parts[0] if len(parts) == 1 else _joined(parts)
        self.explorer.spend(len(keys))
        self._explored += len(keys)
        targets = self._numbered(keys)
        pairs, order, firsts = grouped(sources * self._keys.size + targets)
        sources, targets = np.divmod(pairs, self._keys.size)
        counts = np.bincount(sources)
        starts = counts.cumsum() - counts
        self._firsts.all[nodes], self._counts.all[nodes] = self._targets.size + starts, counts
        weights = np.add.reduceat(weights.take(order), firsts)
        common = np.gcd.reduceat(weights, starts)
        # Exploding dice leave a share out, so the total need not be the sum of the weights.
        common = np.gcd(common, np.array(total, weights.dtype))
        self._totals.all[nodes] = total // common
        self._targets.extend(targets)
        self._weights.extend(weights := weights // common.repeat(counts))
        self._is_scaled.extend(weights > 1)

    def _moves_by(self, shape: int, rolls: _DamageRolls, wounds: Ints) -> _FoundMoves:
        if (regions := self._regions.get((shape, rolls.kinds))) is None:
            regions = Regions(self._tracer, partial(self._traced, shape, rolls.kinds))
            self._regions[shape, rolls.kinds] = regions
        count = len(rolls.weights)
        grid = np.empty((len(wounds) + len(rolls.amounts), wounds.shape[1], count), np.int64)
        grid[: len(wounds)], grid[len(wounds) :] = wounds[:, :, None], rolls.amounts[:, None, :]
        cases = grid.reshape(len(grid), -1)
        found = regions.of(cases)
        counts = regions.counts.take(found)
        outcomes, of_case = stretches(regions.firsts.take(found), counts), np.arange(len(found)).repeat(counts)
        keys = (regions.multiples.take(outcomes, axis=1) * cases.take(of_case, axis=1)).sum(axis=0)
        sources, rolled = np.divmod(of_case, count)
        kind = np.int64 if (total := regions.total * rolls.total) < _LARGEST_TOTAL else object
        weights = regions.weights.astype(kind).take(outcomes) * rolls.weights.astype(kind).take(rolled)
        return _FoundMoves(sources, keys + regions.constants.take(outcomes), weights, total)

    def _moves_from(self, node: int) -> Moves:
        """An unexplored state is explored along with all that have come up since the last time, which is quicker."""
        if self._firsts.all[node] == _UNEXPLORED:
            since, self._looked_at = self._looked_at, self._keys.size
            self._explore_all(since + (self._keys.all[since:] >= 0).nonzero()[0])
        first = self._firsts.all[node]
        stretch = slice(first, first + self._counts.all[node])
        targets = [self._ending_nodes.get(target, target) for target in self._targets.all[stretch].tolist()]
        return list(zip(targets, self._weights.all[stretch], strict=True)), self._totals.all[node]

    def _explored_nodes(self, live: Collection[int]) -> Ints:
        nodes = np.fromiter(live, np.int64, len(live))
        self._explore_all(nodes)
        return nodes

    def _may_rest(self, live: Collection[int]) -> Iterable[int]:
        nodes = self._explored_nodes(live)
        nodes = nodes[self._counts.all.take(nodes) == 1]
        goes_on = self._keys.all.take(self._targets.all.take(self._firsts.all.take(nodes))) >= 0
        return map(int, nodes[goes_on])

    def _spread(self, live: dict[int, int], bits: int) -> tuple[dict[int, int], dict[str, int], int]:
        nodes = self._explored_nodes(live)
        counts = self._counts.all.take(nodes)
        moves = stretches(self._firsts.all.take(nodes), counts)
        self._count_moves(len(moves), bits)
        totals, weights = self._totals.all.take(nodes), np.array(list(live.values()), object)
        scale = lcm(*(distinct := set(totals.tolist())))
        if len(distinct) > 1:
            weights *= scale // totals
        targets, order, firsts = grouped(self._targets.all.take(moves))
        products = weights.take(np.arange(len(nodes)).repeat(counts).take(order))
        moves = moves.take(order)
        scaled = self._is_scaled.all.take(moves).nonzero()[0]
        products[scaled] = products.take(scaled) * self._weights.all.take(moves.take(scaled))
        reached = dict(zip(targets.tolist(), np.add.reduceat(products, firsts).tolist(), strict=True))
        over = {name: reached.pop(node) for node, name in self._ending_nodes.items() if node in reached}
        return reached, over, scale


def _joined(parts: Sequence[_FoundMoves]) -> _FoundMoves:
    total = lcm(*(part.total for part in parts))
    return _FoundMoves(
        np.concatenate([part.sources for part in parts]),
        np.concatenate([part.keys for part in parts]),
        np.concatenate([part.weights.astype(object) * (total // part.total) for part in parts]),
        total,
    )
