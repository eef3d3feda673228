"""Many fights at once, drawn from the tables.

Each creature of each fight has a *spot* in a few flat arrays, and every step works on an array of spots.
"""

from collections.abc import Callable, Iterator

import numpy as np

from rollkeeper.core.effects import Edge
from rollkeeper.forecast.initiative import Initiative
from rollkeeper.forecast.lineup import Lineup, Turn
from rollkeeper.forecast.lookup import Floats, Ints
from rollkeeper.forecast.plan import MOST_ROUNDS
from rollkeeper.forecast.tables import AT_ALLY, AT_FOE, DEAD, END, ENTER, NEEDY, ROUND, STANDING, START, Tables
from rollkeeper.forecast.tally import Endings, Tally

BATCH = 10_000
MOST_SPOTS = 1_000_000
MOST_CHANGES = 500_000
"""A table of changes that has grown past this is begun afresh, to bound the memory."""


def simulate(tables: Tables, lineup: Lineup, fights: int, seed: int, progress: Callable[[float], None]) -> Tally:
    tally, rng = Tally(lineup), np.random.Generator(np.random.SFC64(seed))
    size = min(BATCH, MOST_SPOTS // lineup.size)
    for done in range(0, fights, size):
        tables = Tables(tables.model) if len(tables.change) > MOST_CHANGES else tables
        batch = _Batch(tables, lineup, min(size, fights - done), rng, tally)
        for over in batch.play():
            progress((done + over) / fights)
    return tally


class _Batch:
    """A fight that ends is copied to `_last` and then filled with nobodies, on whom no step has any effect."""

    def __init__(self, tables: Tables, lineup: Lineup, fights: int, rng: np.random.Generator, tally: Tally) -> None:
        self._tables, self._lineup, self._rng, self._tally = tables, lineup, rng, tally
        self._size = size = lineup.size
        bodies, stances = tables.enter(lineup)
        self._body, self._stance = np.tile(bodies, fights), np.tile(stances, fights)
        self._last = np.zeros((2, fights, size), np.intp)
        self._dropped = tables.role(self._stance) != STANDING
        self._going = np.ones(fights, bool)
        self._round = 0
        self._firsts = np.arange(fights) * size

        # A side is known by its first spot. From there `_ranks` lists its standing, of whom there are `_count`.
        foe = np.arange(size) >= lineup.players
        self._allies = np.add.outer(self._firsts, foe * lineup.players).ravel()
        self._enemies = np.add.outer(self._firsts, ~foe * lineup.players).ravel()
        self._ranks = np.zeros(fights * size, np.intp)
        self._count = np.zeros(fights * size, np.intp)
        self._patient = np.zeros(fights * size, np.intp)
        self._beaten: list[Ints] = []

        tactics = [tables.model.tactics.of(creature.foe) for creature in lineup.creatures]
        self._aids = any("aid" in each for each in tactics)
        self._spreads = np.array(["focus" not in each for each in tactics])
        self._choosy = any(map(tables.model.restricts_targets, lineup.creatures))
        names = list(lineup.places)
        self._stamps = np.array([tables.stamp(name) for name in names])
        edges: tuple[Edge, ...] = ("start", "end")
        self._ticks = {edge: np.array([tables.tick(name, edge) for name in names]) for edge in edges}
        marks = {effect.timer.who for creature in lineup.creatures for effect in creature.effects if effect.timer}
        self._marked = np.tile([name in marks for name in names], fights)
        """Whether a timer may be waiting for this spot's turn."""

    def play(self) -> Iterator[int]:
        """Gives the number of fights that are over, after each turn."""
        lineup, fights = self._lineup, len(self._going)
        for foe in (False, True):
            self._regroup(self._firsts + lineup.side(foe).start, foe)
        self._retire()
        orders = None if lineup.order else Initiative(self._tables.model, lineup).drawn(fights, self._rng).T.copy()
        while self._round < MOST_ROUNDS and self._going.any():
            self._round += 1
            going = self._going.nonzero()[0]
            firsts = going * self._size
            turns = lineup.first_round if self._round == 1 else lineup.order
            for place, begun in turns if orders is None else map(Turn, range(self._size)):
                self._turn(firsts + (place if orders is None else orders[place].take(going)), begun)
                yield fights - len(going)
            self._phase(self._living(np.add.outer(firsts, np.arange(self._size)).ravel()), ROUND)
            if self._round == 1 and lineup.surprised:
                self._phase(np.add.outer(firsts, lineup.surprised).ravel(), ENTER)
            self._retire()
        self._keep(self._going.nonzero()[0])
        self._count_up()

    def _living(self, spots: Ints) -> Ints:
        return spots.compress(self._tables.role(self._stance.take(spots)) != DEAD)

    def _turn(self, spots: Ints, begun: bool) -> None:
        if not begun:
            self._tick(spots, "start")
        living = actors = self._living(spots)
        if not begun:
            self._phase(living, START)
            self._retire()
        while len(actors := self._act(actors)):
            self._retire()
        self._phase(living, END)
        self._tick(spots, "end")
        self._retire()

    def _act(self, actors: Ints) -> Ints:
        """One deed by each who has one to do. Gives those who did."""
        tables, rng = self._tables, self._rng
        stances = self._stance.take(actors)
        moves = tables.move(stances)
        if self._aids:
            moves = np.where(self._patient.take(self._allies.take(actors)) >= 0, tables.rescue(stances), moves)
        if not moves.all():
            able = moves.nonzero()[0]
            actors, moves = actors.take(able), moves.take(able)
        if not len(actors):
            return actors
        targets = self._targets(actors, moves)
        if self._choosy:
            actors, moves, targets = (each.compress(targets >= 0) for each in (actors, moves, targets))

        guarded = self._stance.take(targets)
        meetings = tables.meet(moves, tables.guard(guarded), rng)
        contests = tables.contest(meetings)
        self._stance[targets] = tables.after_meeting(guarded, contests, rng)
        changes = tables.to_target(meetings)
        landed = changes.nonzero()[0]
        moved = landed.take(self._change(targets.take(landed), changes.take(landed)))
        stances = self._stance.take(actors)
        self._stance[actors] = tables.after_deed(stances, contests, rng)
        if len(moved):
            after = self._stance.take(targets.take(moved))
            kills = moved.compress(tables.role(after) == DEAD)
            self._stance[actors.take(kills)] = tables.after_kill(stances.take(kills), contests.take(kills), rng)
            if len(timed := moved.compress(tables.timers(after) > 1)):
                self._marked[actors[timed]] = True
                self._change(targets[timed], self._stamps[actors[timed] % self._size])
        if tables.recoils:
            self._change(actors, tables.to_actor(meetings))
        return actors

    def _targets(self, actors: Ints, moves: Ints) -> Ints:
        """A spot for each deed to be aimed at, or -1 if no foe may be attacked."""
        enemies = self._enemies.take(actors)
        points = self._rng.random(len(actors))
        if not self._spreads.all():
            points *= self._spreads.take(actors % self._size)
        if self._choosy:
            targets = self._allowed_targets(enemies, moves, points)
        else:
            points *= self._count.take(enemies)
            targets = self._ranks.take(enemies + points.astype(np.intp))
        if self._tables.model.tactics.party or self._tables.model.tactics.foes:
            aims = self._tables.aim(moves)
            if len(other := (aims != AT_FOE).nonzero()[0]):
                patients = self._patient[self._allies[actors[other]]]
                targets[other] = np.where(aims[other] == AT_ALLY, patients, actors[other])
        return targets

    def _allowed_targets(self, enemies: Ints, moves: Ints, points: Floats) -> Ints:
        counts = self._count[enemies]
        rows, columns = (np.arange(counts.max()) < counts[:, None]).nonzero()
        guards = self._tables.guard(self._stance[self._ranks[enemies[rows] + columns]])
        allowed = np.zeros((len(moves), counts.max()), np.intp)
        allowed[rows, columns] = self._tables.allowed(moves[rows], guards, self._rng)
        so_far = allowed.cumsum(axis=1)
        chosen = (so_far > (points * so_far[:, -1])[:, None]).argmax(axis=1)
        return np.where(so_far[:, -1] > 0, self._ranks[enemies + chosen], -1)

    def _phase(self, spots: Ints, phase: int) -> None:
        self._stance[spots] = self._tables.after_phase(self._stance.take(spots), phase, self._rng)
        bodies = self._body.take(spots)
        after = self._tables.change(bodies, phase, self._rng)
        if len(changed := (after != bodies).nonzero()[0]):
            self._become(spots.take(changed), bodies.take(changed), after.take(changed))

    def _tick(self, spots: Ints, edge: Edge) -> None:
        if not self._tables.timed or not len(spots := spots.compress(self._marked.take(spots))):
            return
        places = spots % self._size
        everyone = np.add.outer(spots - places, np.arange(self._size))
        timed = self._tables.timers(self._stance[everyone]) > 0
        self._marked[spots] = timed.any(axis=1)
        self._change(everyone[timed], self._ticks[edge][places[timed.nonzero()[0]]])

    def _change(self, spots: Ints, changes: Ints) -> Ints:
        bodies = self._body.take(spots)
        return self._become(spots, bodies, self._tables.change(bodies, changes, self._rng))

    def _become(self, spots: Ints, before: Ints, after: Ints) -> Ints:
        """Give spots new bodies, and bring all else into line. Gives the indexes of those whose look has changed."""
        tables = self._tables
        self._body[spots] = after
        looks = tables.look(after)
        moved = (looks != tables.look(before)).nonzero()[0]
        if len(moved):
            spots = spots.take(moved)
            was = self._stance.take(spots)
            now = self._stance[spots] = tables.restance(was, looks.take(moved), self._rng)
            roles = tables.role(now)
            self._dropped[spots] |= roles != STANDING
            sides = self._allies.take(spots.compress(roles != tables.role(was)))
            foes = sides % self._size > 0
            self._regroup(sides.compress(foes), True)
            self._regroup(sides.compress(~foes), False)
        return moved

    def _regroup(self, sides: Ints, foe: bool) -> None:
        if not len(sides):
            return
        spots = np.add.outer(sides, np.arange(len(self._lineup.side(foe))))
        roles = self._tables.role(self._stance.take(spots))
        standing = roles == STANDING
        self._ranks[spots] = np.argsort(~standing, axis=1, kind="stable") + sides[:, None]
        counts = self._count[sides] = standing.sum(axis=1)
        if self._aids:
            needy = roles == NEEDY
            self._patient[sides] = np.where(needy.any(axis=1), sides + needy.argmax(axis=1), -1)
        if not counts.all():
            self._beaten.append(sides.compress(counts == 0))

    def _retire(self) -> None:
        if self._beaten:
            sides, self._beaten = np.concatenate(self._beaten), []
            fights = np.unique(sides.compress(self._count[sides] == 0) // self._size)
            self._tally.ended(self._round, len(fights))
            self._keep(fights)

    def _keep(self, fights: Ints) -> None:
        self._going[fights] = False
        for last, live in zip(self._last, (self._body, self._stance), strict=True):
            rows = live.reshape(-1, self._size)
            last[fights], rows[fights] = rows[fights], 0

    def _count_up(self) -> None:
        tables, (bodies, stances) = self._tables, self._last
        deaths = np.zeros(len(tables.bodies))
        for body in np.bincount(bodies.ravel()).nonzero()[0].tolist():
            deaths[body] = tables.death(body)
        dropped = self._dropped.reshape(bodies.shape)
        endings = Endings(tables.role(stances) == STANDING, dropped, deaths.take(bodies), tables.hp(bodies))
        self._tally.add(endings, np.ones(len(bodies)))
