"""A small fight, summed over every way that it can go.

The chance of each state is carried forward turn by turn. States that differ only in wounds share a `Cohort` and
form one array, with an axis for each creature's health, so that an attack is a product with one small matrix.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from math import prod
from typing import Generic, NamedTuple

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.effects import Boundary
from rollkeeper.core.state import R
from rollkeeper.dice.branching import OverBudget
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.plan import SETTLED
from rollkeeper.forecast.tables.cache import (
    AT_ALLY,
    AT_SELF,
    DEAD,
    END,
    ENTER,
    NEEDY,
    NEWLY_TIMED,
    ROUND,
    STANDING,
    START,
    Tables,
)
from rollkeeper.forecast.tables.cohorts import (
    MOST_CELLS,
    MOST_IN_PASSING,
    Cohort,
    Distribution,
    add_to,
    distance,
    merged,
    put,
    with_readiness,
)
from rollkeeper.forecast.tables.foresight import HealthAxis, growth_ahead
from rollkeeper.forecast.tables.initiative import Initiative
from rollkeeper.forecast.tables.lookup import Floats
from rollkeeper.forecast.tables.matrices import NEW_CELL, STEP, TOO_MANY, Matrices, Work, product
from rollkeeper.forecast.tables.order import Turn, TurnOrder, order_of
from rollkeeper.forecast.tactics import FOCUS
from rollkeeper.forecast.tally import Endings, Tally

_MOST_AXES = 63
_FIRST_LOOK, _DOUBT = 100_000, 1.5
"""The work after which the rest is foreseen, and how far past its limit that must be for the sum to be given up."""


class OutcomeGroup(NamedTuple):
    """The outcomes of an action that leave the same points on both sides.

    It has the readiness of the target, and of the actor without and with a kill, and then what befalls their health.
    """

    target: int
    actor: int
    killer: int
    to_actor: int
    mixture: int


def solve(tables: Tables[C, R], lineup: Lineup[C, R], budget: int, progress: Callable[[float], None]) -> Tally:
    """Raises `OverBudget` once the work has passed the budget."""
    if lineup.size > _MOST_AXES:
        raise OverBudget(TOO_MANY)
    work = Work(budget, progress)
    solver = _Solver(tables, lineup, work)
    sides = {creature.foe for creature in lineup.creatures if tables.model.tactics.is_standing(creature)}
    if lineup.state.fight or len(sides) < 2:
        solver.run(order_of(lineup), 1.0)
    else:
        orders = Initiative(tables.model, lineup).every()
        for number, (places, chance) in enumerate(orders, 1):
            turns, before = [Turn(place) for place in places], work.done
            solver.run(TurnOrder(turns, turns, []), chance, len(orders) - number)
            # The first order pays for most of the tables. From the second on, the rest can be foreseen.
            if number > 1 and work.done + (work.done - before) * (len(orders) - number) * 0.8 > budget:
                raise OverBudget(TOO_MANY)
    return solver.count_up()


class _Solver(Generic[C, R]):
    def __init__(self, tables: Tables[C, R], lineup: Lineup[C, R], work: Work) -> None:
        self._tables, self._lineup, self._work = tables, lineup, work
        self._round, self._next_look = 0, float(_FIRST_LOOK)
        self._tally = Tally(lineup)
        self._ended: Distribution = {}
        self._matrices = Matrices(tables, work)
        self._axes, self._mixtures = self._matrices.axes, self._matrices.mixtures
        self._groups: dict[tuple[int, int, int, bool], list[OutcomeGroup]] = {}
        self._names, self._interrupters = list(lineup.places), tables.interrupters(lineup)

    def run(self, order: TurnOrder, chance: float, orders_to_come: int = 0) -> None:
        tables, lineup, work = self._tables, self._lineup, self._work
        healths, readinesses = tables.enter(lineup)
        summaries = tuple(tables.summary[health] for health in healths)
        start = np.zeros(
            [self._axes[axis](health) + 1 for axis, health in zip(enumerate(summaries), healths, strict=True)]
        )
        start.flat[-1] = chance
        self._round = 0
        down = tuple(tables.role[readiness] != STANDING for readiness in readinesses)
        chances = self._going({Cohort(tuple(readinesses), summaries, down): start})
        while chances:
            self._round += 1
            before, on_cells, on_products = chances, work.on_cells, work.on_products
            for turn in order.present_round if self._round == 1 else order.later_rounds:
                chances = self._turn(chances, *turn)
            for place in range(lineup.size):
                chances = self._phase(chances, place, ROUND)
            for place in order.surprised if self._round == 1 else ():
                chances = self._phase(chances, place, ENTER)
            chances = {p: cells for p, cells in self._going(chances).items() if cells.sum() > SETTLED / 1000}
            if self._round > 1 and distance(before, chances) < SETTLED:
                break
            if chances and work.done > self._next_look:
                self._next_look = 2 * work.done
                self._foresee(chances, work.on_cells - on_cells, work.on_products - on_products, 1 + orders_to_come)
        # What is left goes round and round for ever, unless it is only the tail of what was ending.
        if sum(cells.sum() for cells in chances.values()) > SETTLED * 1000:
            self._ended = merged([*self._ended.items(), *chances.items()])

    def _foresee(self, chances: Distribution, on_cells: float, on_products: float, orders: int) -> None:
        """Give up if the arrays will grow too large, or the work on them too long, going by the last round's."""
        wounds, healths = self._tables.model.game.wounds, self._tables.healths
        cohort, cells = max(chances.items(), key=lambda each: each[1].size)
        axes = []
        for place, start in enumerate(self._lineup.creatures):
            states = (healths[health] for health in self._axes[place, cohort.summaries[place]].values)
            left = [state.max_hp - wounds(state) for state in islice(states, cells.shape[place])]
            if self._tables.model.tactics.is_standing(start):
                weights = cells.sum(axis=tuple(other for other in range(cells.ndim) if other != place))
                axes.append(HealthAxis(start.max_hp - wounds(start), left, weights))
        ahead = growth_ahead(axes, self._round)
        work = orders * sum(size * (on_cells + on_products * length) for size, length in ahead)
        if work > _DOUBT * self._work.left or any(size * cells.size > _DOUBT * MOST_CELLS for size, _ in ahead):
            raise OverBudget(TOO_MANY)

    def count_up(self) -> Tally:
        tables, death = self._tables, self._tables.death
        for cohort, cells in self._ended.items():
            found = cells.nonzero()
            axes = [self._axes[axis].values for axis in enumerate(cohort.summaries)]
            healths = np.column_stack([np.take(axis, at) for axis, at in zip(axes, found, strict=True)])
            deaths = [np.take(list(map(death, axis)), at) for axis, at in zip(axes, found, strict=True)]
            standing = np.broadcast_to(
                [tables.role[readiness] == STANDING for readiness in cohort.readinesses], healths.shape
            )
            dropped = np.broadcast_to(cohort.dropped, healths.shape)
            self._tally.add(Endings(standing, dropped, np.column_stack(deaths), tables.hp(healths)), cells[found])
        return self._tally

    def _with_role(self, cohort: Cohort, foe: bool, role: int) -> list[int]:
        return [place for place in self._lineup.side(foe) if self._tables.role[cohort.readinesses[place]] == role]

    def _going(self, chances: Distribution) -> Distribution:
        """Put aside the cohorts in which a side has lost."""
        going = {}
        for cohort, cells in chances.items():
            if self._with_role(cohort, False, STANDING) and self._with_role(cohort, True, STANDING):
                going[cohort] = cells
            else:
                self._tally.ended(self._round, float(cells.sum()))
                add_to(self._ended, cohort, cells)
        if sum(cells.size for cells in going.values()) > MOST_CELLS:
            raise OverBudget(TOO_MANY)
        return going

    def _turn(self, chances: Distribution, place: int, begun: bool) -> Distribution:
        """The turn of one who is dead as it starts is passed over, so nobody interrupts it."""
        tables, passed_over = self._tables, Distribution()
        if not begun:
            chances = self._count_down(chances, place, "start")
            if self._interrupters:
                passed_over = {p: cells for p, cells in chances.items() if tables.role[p.readinesses[place]] == DEAD}
                chances = {p: cells for p, cells in chances.items() if p not in passed_over}
            chances = self._going(self._phase(chances, place, START))
        done: Distribution = {}
        while chances:
            chances = self._going(self._one_action(chances, place, place, done))
        for other in self._interrupters:
            if other != place:
                idle: Distribution = {}
                acted = self._going(self._one_action(done, other, place, idle))
                done = merged([*idle.items(), *acted.items()])
        for cohort, cells in self._going(passed_over).items():
            add_to(done, cohort, cells)
        return self._going(self._count_down(self._phase(done, place, END), place, "end"))

    def _one_action(self, chances: Distribution, place: int, turn: int, idle: Distribution) -> Distribution:
        """What follows where the creature has an action to take. The other cohorts are added to `idle`."""
        acted: Distribution = {}
        size = 0
        for cohort, cells in chances.items():
            action, targets = self._next_action(cohort, place, interrupts=place != turn)
            if not targets:
                add_to(idle, cohort, cells)
            for target in targets:
                groups = self._grouped(action, cohort.readinesses[place], cohort.readinesses[target], target == turn)
                for after, weights in self._act(cohort, cells, place, groups, target, len(targets)):
                    if (size := size + add_to(acted, after, weights)) > MOST_IN_PASSING:
                        raise OverBudget(TOO_MANY)
        return acted

    def _next_action(self, cohort: Cohort, place: int, *, interrupts: bool) -> tuple[int, list[int]]:
        """The next action, and its equally likely targets."""
        tables, foe = self._tables, place >= self._lineup.players
        patients = self._with_role(cohort, foe, NEEDY)
        choice = tables.interruption if interrupts else tables.action_with_ally_down if patients else tables.action
        action = choice[cohort.readinesses[place]]
        if not action or tables.aim[action] in (AT_ALLY, AT_SELF):
            return action, [] if not action else patients[:1] if tables.aim[action] == AT_ALLY else [place]
        targets = self._with_role(cohort, not foe, STANDING)
        return action, targets[:1] if FOCUS in tables.model.tactics.chosen.of(foe) else targets

    def _act(
        self, cohort: Cohort, cells: Floats, place: int, groups: list[OutcomeGroup], target: int, targets: int
    ) -> Iterator[tuple[Cohort, Floats]]:
        tables = self._tables
        cells = cells / targets if targets > 1 else cells
        for group in groups:
            reacted = with_readiness(cohort, target, group.target)
            for after, weights in self._apply(reacted, cells, target, group.mixture):
                readiness = after.readinesses[target]
                paid = group.killer if tables.role[readiness] == DEAD else group.actor
                paid = tables.with_summary.cell(paid, after.summaries[place])
                chances = {with_readiness(after, place, paid): weights}
                if tables.timers[readiness] == NEWLY_TIMED:
                    chances = self._change(chances, target, tables.tying_timers_to(self._names[place]))
                yield from (self._change(chances, place, group.to_actor) if group.to_actor else chances).items()

    def _grouped(self, action: int, actor: int, target: int, on_owner: bool) -> list[OutcomeGroup]:
        tables, key = self._tables, (action, actor, target, on_owner)
        if key not in self._groups:
            groups: dict[tuple[int, int, int, int], dict[int, float]] = defaultdict(lambda: defaultdict(float))
            outcomes = tables.outcome.chances(action, tables.target_key[target])
            self._work.spend(len(outcomes) * NEW_CELL)
            changes = tables.to_owner if on_owner else tables.to_target
            for outcome, chance in outcomes:
                points = tables.points[outcome]
                reacted = tables.target_after.cell(target, points)
                paid, killer = (table.cell(actor, points) for table in (tables.actor_after, tables.killer_after))
                groups[reacted, paid, killer, tables.to_actor[outcome]][changes[outcome]] += chance
            self._groups[key] = [
                OutcomeGroup(*paid, self._mixtures(tuple(mixture.items()))) for paid, mixture in groups.items()
            ]
        return self._groups[key]

    def _phase(self, chances: Distribution, place: int, phase: int) -> Distribution:
        after = self._tables.after_phase[phase]
        paid = merged((with_readiness(p, place, after[p.readinesses[place]]), cells) for p, cells in chances.items())
        return self._change(paid, place, phase)

    def _count_down(self, chances: Distribution, place: int, boundary: Boundary) -> Distribution:
        for other in range(self._lineup.size) if self._tables.has_timers else ():
            if any(self._tables.timers[cohort.readinesses[other]] for cohort in chances):
                chances = self._change(chances, other, self._tables.countdown(self._names[place], boundary))
        return chances

    def _change(self, chances: Distribution, place: int, change: int) -> Distribution:
        mixture = self._mixtures(((change, 1.0),))
        return merged(each for p, cells in chances.items() for each in self._apply(p, cells, place, mixture))

    def _apply(self, cohort: Cohort, cells: Floats, place: int, mixture: int) -> Iterator[tuple[Cohort, Floats]]:
        tables, length = self._tables, cells.shape[place]
        matrices = self._matrices.of(place, cohort.summaries[place], mixture, length)
        if matrices is None:
            self._work.spend(STEP / 2)
            yield cohort, cells
            return
        head, tail = cells.shape[:place], cells.shape[place + 1 :]
        for summary, matrix in matrices.items():
            width = matrix.shape[1]
            size = cells.size // length * width
            self._work.spend_on_product(size, length)
            if size > MOST_CELLS:
                raise OverBudget(TOO_MANY)
            if prod(tail) == 1:
                weights = product(cells.reshape(-1, length), matrix[:length])
            elif prod(head) == 1:
                weights = product(matrix[:length].T, cells.reshape(length, -1))
            else:
                weights = matrix[:length].T @ cells.reshape(prod(head), length, -1)
            if not weights.any():
                continue
            after = cohort
            if summary != cohort.summaries[place]:
                readiness = tables.with_summary.cell(cohort.readinesses[place], summary)
                dropped = cohort.dropped[place] or tables.role[readiness] != STANDING
                after = Cohort(
                    put(cohort.readinesses, place, readiness),
                    put(cohort.summaries, place, summary),
                    put(cohort.dropped, place, dropped),
                )
            yield after, weights.reshape(*head, width, *tail)
