"""Scoring candidates in HP, for the numbers that stand on each side and the rounds that are left."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.assessment import added
from rollkeeper.core.claims import Price
from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.adapter import ATTACK
from rollkeeper.forecast.policy.candidates import Aftereffect, Candidate
from rollkeeper.forecast.policy.playbook import Playbook
from rollkeeper.forecast.policy.projection import RoundGains
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, ENEMY, SECOND_ENEMY

DISCOUNT = 0.85
"""What HP count for if they come a round later, when the bearer or the target may be down."""
SLIGHT = 0.02
"""A gain of less than this share of a turn's damage is none. It is also the least that a use of any pool costs."""
SCARCITY_COST = 0.5
"""A pool that may run out before the fight ends costs this share of the best that it can buy."""
REACTION = 0.15
"""What a point for reactions is worth, as a share of an enemy's damage in a turn."""
RESCUE = 1.5
"""What it is worth to get a fallen ally up, in turns of that ally's damage."""
MOST_FOR_SAFETY = 1.25
"""The most that one HP spared or healed can count for, in HP dealt."""
_ACTIONS_A_TURN = 2
"""How often in a turn a pool is taken to be drawn on, to tell whether it will run out."""


class FightSize(NamedTuple):
    """How many stand on each side, with the actor, and how many more rounds the fight is likely to last."""

    friends: int
    enemies: int
    rounds: int


class ScoredCandidate(NamedTuple):
    """A candidate with its `score`: the HP that it gains, less the cost of all but the turn's `points`.

    If the score `counts_effects`, it holds only where those are not already in place. `this_turn` is what they add to
    each attack in the rest of the turn.
    """

    candidate: Candidate
    score: float
    points: int
    counts_effects: bool = False
    this_turn: tuple[float, ...] = ()


@lru_cache(maxsize=256)
def mean_up_to(count: Pool, most: int) -> float:
    """The mean of a roll, where anything over the `most` counts as the most.

    >>> mean_up_to(Pool(1, 4), 3)
    2.25
    """
    if not count.count:
        return min(count.bonus, most)
    return float(count.weights().map(lambda number: min(number, most)).mean())


def price_beyond(price: Price, base: Price) -> Price:
    return added(price, tuple((pool, -amount) for pool, amount in base))


class Scorer(Generic[C, R]):
    """Scores candidates. Those given set the cost of each pool. An attack does `boost` more harm than rehearsed."""

    def __init__(
        self, playbook: Playbook[C, R], candidates: Sequence[Candidate], size: FightSize, boost: float = 0
    ) -> None:
        self._size, self._boost, self._damage = size, boost, playbook.damage
        self._adapter, self._stand_ins = playbook.rehearsal.adapter, playbook.rehearsal.start.creatures
        self._turn_pool = self._adapter.turn_pool
        self.slight = SLIGHT * self._damage[ACTOR]
        self._least_useful = 2 * self.slight
        """A score just high enough that an action is not dropped as pointless."""
        self._score_of_a_point = self._damage[ACTOR] / max(
            1, self._adapter.spendable(self._stand_ins[ACTOR], frozenset())
        )
        ours = self._damage[ACTOR] + self._damage[ALLY] * (size.friends - 1)
        self._safety = min(MOST_FOR_SAFETY, ours / (self._damage[ENEMY] * size.enemies))
        """What an HP spared counts for. To halve the enemy's damage is worth half of one's own side's."""
        self._rates = self._rates_of([each for each in candidates if each.harm > 0 and not each.objection])

    def scored_candidates(self, candidate: Candidate) -> Iterator[ScoredCandidate]:
        """Score a candidate. One that harms and leaves effects is scored twice: with their gain, and without.

        One whose harm is all ongoing does nothing where that is in place, and so is scored once.
        """
        points, score = self._points(candidate), self._at_once(candidate) - self._cost(candidate)
        if candidate.ends_turn and candidate.harm <= 0:
            yield ScoredCandidate(candidate, self._least_useful, points)
            return
        if cured := candidate.cured:
            this_turn = tuple(-cured.chance * each for each in cured.projection.this_turn)
            score += max(self._least_useful, -self._later(candidate, cured))
            yield ScoredCandidate(candidate, score, points, this_turn=this_turn)
            return
        later = sum(self._later(candidate, each) for each in candidate.aftereffects)
        this_turn = _gains_this_turn(candidate.aftereffects)
        ongoing = candidate.ongoing_share * self._harm(candidate)
        effects_matter = later + sum(this_turn) > self.slight or candidate.harm <= 0 or candidate.repeat_cost
        if ongoing > self.slight or (candidate.aftereffects and effects_matter):
            to_come = ongoing * min(1, (self._size.rounds + 1) / candidate.ongoing_rounds)
            score -= ongoing
            yield ScoredCandidate(candidate, score + to_come + later, points, counts_effects=True, this_turn=this_turn)
            if candidate.ongoing_share == 1 and candidate.action != ATTACK:
                return
        else:
            score += later
        if candidate.repeat_cost:
            candidate = replace(candidate, price=added(candidate.price, ((self._turn_pool, candidate.repeat_cost),)))
        if candidate.keys == (ATTACK,):
            yield ScoredCandidate(candidate, max(score, self._least_useful), points + candidate.repeat_cost)
        elif candidate.harm > 0 or not candidate.aftereffects:
            yield ScoredCandidate(candidate, score, points + candidate.repeat_cost)

    def gross(self, candidate: Candidate) -> float:
        """All that a candidate gains, whatever it costs."""
        gained = sum(-amount * self._rates.get(pool, 0) for pool, amount in candidate.spent if amount < 0)
        later = sum(self._later(candidate, aftereffect) for aftereffect in candidate.aftereffects)
        return self._at_once(candidate) + sum(_gains_this_turn(candidate.aftereffects)[:1]) + gained + later

    def _points(self, candidate: Candidate) -> int:
        """How many of the turn's points a candidate takes: its price, or its mean spending if that is more."""
        spent = ceil(round(dict(candidate.spent).get(self._turn_pool, 0), 3))
        return max(dict(candidate.price).get(self._turn_pool, 0), spent)

    def _cost(self, candidate: Candidate) -> float:
        """The cost in HP of what a candidate spends, but for the turn's points. Any of those won back count at half."""
        points = self._adapter.actions.points
        usual = {pool: 0 if pool in points else self.slight for pool, _ in candidate.spent}
        cost = sum(n * self._rates.get(pool, usual[pool]) for pool, n in candidate.spent if pool != self._turn_pool)
        return (
            cost
            - (self._points(candidate) - dict(candidate.spent).get(self._turn_pool, 0)) * self._score_of_a_point / 2
        )

    def _rates_of(self, harmful: Sequence[Candidate]) -> dict[str, float]:
        """What one of each pool costs, in HP."""
        actions, rounds = self._adapter.actions, self._size.rounds
        renewed = {
            key: REACTION * self._damage[ENEMY] * self._safety for key, pool in actions.points.items() if pool.renew
        }
        free = (candidate for candidate in harmful if [pool for pool, _ in candidate.price] == [self._turn_pool])
        point = max((self._at_once(each) / (self._points(each) + each.repeat_cost) for each in free), default=0)
        rates: dict[str, float] = {}
        for candidate in harmful:
            usual = self._at_once(candidate.base) if candidate.base else point * self._points(candidate)
            for pool, amount in price_beyond(candidate.price, candidate.base.price if candidate.base else ()):
                held = 0 if pool in actions.points else actions.left(self._stand_ins[ACTOR], pool)
                scarcity = min(1, rounds / 2, rounds * _ACTIONS_A_TURN * amount / held if held else 1)
                rate = SCARCITY_COST * scarcity * (self._at_once(candidate) - usual) / amount
                rates[pool] = max(rates.get(pool, self.slight), rate)
        return rates | renewed

    def _other_enemies(self, candidate: Candidate) -> float:
        """How many enemies a candidate reaches beyond the first."""
        enemies = self._size.enemies
        if candidate.aim == "enemy" and candidate.most > 1:
            return mean_up_to(candidate.count, min(candidate.most, enemies)) - 1
        return min(1, enemies - 1) if candidate.riders else enemies - 1

    def _allies(self, candidate: Candidate) -> float:
        """How many real allies gain what the ally's stand-in gained from a candidate."""
        if candidate.aim in ("ally", "fallen"):
            return 1
        is_limited = candidate.aim == "self" and candidate.most > 1
        return (min(self._size.friends, candidate.most) if is_limited else self._size.friends) - 1

    def _harm(self, candidate: Candidate) -> float:
        boost = self._boost if candidate.action == ATTACK else 0
        return candidate.harm + boost + candidate.second_harm * self._other_enemies(candidate)

    def _at_once(self, candidate: Candidate) -> float:
        rescue = candidate.revive_chance * (RESCUE * self._damage[ALLY] + self._safety * self._damage[ENEMY] / 2)
        healed = candidate.own_gain + candidate.ally_gain * self._allies(candidate)
        return self._harm(candidate) + healed * (self._safety if healed > 0 else 1) + rescue

    def _later(self, candidate: Candidate, aftereffect: Aftereffect) -> float:
        """What a candidate's effects gain in later rounds. Attacks fall evenly, unless an effect attracts them."""
        friends, enemies, rounds = self._size
        bearers, projection = {key.bearer for key in aftereffect.effect_keys}, aftereffect.projection
        if ENEMY in bearers:
            affected = 1 + self._other_enemies(candidate) if SECOND_ENEMY in bearers else 1
            shares = RoundGains(1, (friends - 1) * affected / enemies, affected * self._safety, affected, self._safety)
            is_targeted = any(each.own_gain > 0 for each in projection.rounds)
            damage_taken = (self._damage[ACTOR] if is_targeted else 0) + self._damage[ALLY] * friends / enemies
            rounds = min(rounds, ceil(self._stand_ins[ENEMY].max_hp / damage_taken))
        else:
            affected = self._allies(candidate) if ALLY in bearers else 1
            shares = RoundGains(1, affected, affected * self._safety * enemies / friends, 1, affected * self._safety)
        gains = [sum(share * gain for share, gain in zip(shares, each, strict=True)) for each in projection.rounds]
        return aftereffect.chance * sum(gain * DISCOUNT ** (number + 1) for number, gain in enumerate(gains[:rounds]))


def _gains_this_turn(aftereffects: Sequence[Aftereffect]) -> tuple[float, ...]:
    longest = max((len(aftereffect.projection.this_turn) for aftereffect in aftereffects), default=0)
    return tuple(
        sum(each.chance * sum(each.projection.this_turn[n : n + 1]) for each in aftereffects) for n in range(longest)
    )
