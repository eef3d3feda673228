"""What plays are worth in HP, with so many standing on each side and so long to go."""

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
from rollkeeper.forecast.policy.outlook import Round
from rollkeeper.forecast.policy.playbook import Playbook
from rollkeeper.forecast.policy.plays import Play, Trace
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER
from rollkeeper.forecast.policy.style import ATTACK, ROUNDS_OF_AN_AILMENT

PATIENCE = 0.85
"""What HP count for if they come a round later, when the bearer or the target may be down."""
SLIGHT = 0.02
"""A gain of less than this share of a turn's damage is none. It is also the least that a use of any pool costs."""
THRIFT = 0.5
"""A pool that may run out before the fight ends costs this share of the best that it can buy."""
REACTION = 0.15
"""What a point for reactions is worth, as a share of an enemy's damage in a turn."""
RESCUE = 1.5
"""What a fallen ally who gets up is worth, in their turns."""
MOST_FOR_SAFETY = 1.25
_ACTIONS_A_TURN = 2


class Field(NamedTuple):
    """How many stand on each side, with the actor, and how many more rounds the fight is likely to last."""

    friends: int
    enemies: int
    rounds: int


class Option(NamedTuple):
    """A play with its `worth` in HP, less what it takes from any pool but the turn's `points`.

    One that is a `setup` counts its effects, and so is only for where they are not running. `soon` is what they add to
    each attack in the rest of the turn.
    """

    play: Play
    worth: float
    points: int
    setup: bool = False
    soon: tuple[float, ...] = ()


@lru_cache(maxsize=256)
def mean_up_to(count: Pool, most: int) -> float:
    """
    >>> mean_up_to(Pool(1, 4), 3)
    2.25
    """
    if not count.count:
        return min(count.bonus, most)
    return float(count.weights().map(lambda number: min(number, most)).mean())


def beyond(price: Price, base: Price) -> Price:
    return added(price, tuple((pool, -amount) for pool, amount in base))


class Worths(Generic[C, R]):
    """The `plays` that are open set the price of each pool. An attack does `boost` more harm than in rehearsal."""

    def __init__(self, playbook: Playbook[C, R], plays: Sequence[Play], field: Field, boost: float = 0) -> None:
        self._field, self._boost, self._damage = field, boost, playbook.damage
        self._style, self._cast = playbook.rehearsal.style, playbook.rehearsal.start.creatures
        self._turn_pool = self._style.turn_pool
        self.slight = SLIGHT * self._damage[ACTOR]
        self._point = self._damage[ACTOR] / max(1, self._style.spare(self._cast[ACTOR], frozenset()))
        ours = self._damage[ACTOR] + self._damage[ALLY] * (field.friends - 1)
        self._safety = min(MOST_FOR_SAFETY, ours / (self._damage[FOIL] * field.enemies))
        """What an HP spared counts for. To halve the enemy's damage is worth half of one's own side's."""
        self._rates = self._rates_of([each for each in plays if each.harm > 0 and not each.objection])

    def options(self, play: Play) -> Iterator[Option]:
        """One that does harm and leaves effects has two: for where they are not running, and for where they are."""
        points, worth = self._points(play), self._at_once(play) - self._cost(play)
        if play.ends_turn and play.harm <= 0:
            yield Option(play, 2 * self.slight, points)
            return
        if relief := play.relief:
            soon = tuple(-relief.chance * each for each in relief.outlook.soon)
            yield Option(play, worth + max(2 * self.slight, -self._later(play, relief)), points, soon=soon)
            return
        later, soon = sum(self._later(play, trace) for trace in play.traces), _soon(play.traces)
        lingering = play.lingering * self._harm(play)
        if lingering > self.slight or (
            play.traces and (later + sum(soon) > self.slight or play.harm <= 0 or play.dearer)
        ):
            to_come = lingering * min(1, (self._field.rounds + 1) / ROUNDS_OF_AN_AILMENT)
            worth -= lingering
            yield Option(play, worth + to_come + later, points, True, soon)
        else:
            worth += later
        if play.dearer:
            play = replace(play, price=added(play.price, ((self._turn_pool, play.dearer),)))
        if play.harm > 0 or not play.traces or play.keys == (ATTACK,):
            yield Option(play, max(worth, 2 * self.slight) if play.keys == (ATTACK,) else worth, points + play.dearer)

    def gross(self, play: Play) -> float:
        """All that it gains, whatever it costs."""
        gained = sum(-amount * self._rates.get(pool, 0) for pool, amount in play.spent if amount < 0)
        later = sum(self._later(play, trace) for trace in play.traces)
        return self._at_once(play) + sum(_soon(play.traces)[:1]) + gained + later

    def _points(self, play: Play) -> int:
        return max(dict(play.price).get(self._turn_pool, 0), ceil(round(dict(play.spent).get(self._turn_pool, 0), 3)))

    def _cost(self, play: Play) -> float:
        """What it spends, but for the turn's points. Any of those that it wins back count at half."""
        points = self._style.actions.points
        usual = {pool: 0 if pool in points else self.slight for pool, _ in play.spent}
        cost = sum(n * self._rates.get(pool, usual[pool]) for pool, n in play.spent if pool != self._turn_pool)
        return cost - (self._points(play) - dict(play.spent).get(self._turn_pool, 0)) * self._point / 2

    def _rates_of(self, harmful: Sequence[Play]) -> dict[str, float]:
        """What one of each pool costs, in HP."""
        actions, rounds = self._style.actions, self._field.rounds
        renewed = {
            key: REACTION * self._damage[FOIL] * self._safety for key, pool in actions.points.items() if pool.renew
        }
        free = (play for play in harmful if [pool for pool, _ in play.price] == [self._turn_pool])
        point = max((self._at_once(play) / (self._points(play) + play.dearer) for play in free), default=0)
        rates: dict[str, float] = {}
        for play in harmful:
            usual = self._at_once(play.base) if play.base else point * self._points(play)
            for pool, amount in beyond(play.price, play.base.price if play.base else ()):
                held = 0 if pool in actions.points else actions.left(self._cast[ACTOR], pool)
                scarcity = min(1, rounds / 2, rounds * _ACTIONS_A_TURN * amount / held if held else 1)
                rate = THRIFT * scarcity * (self._at_once(play) - usual) / amount
                rates[pool] = max(rates.get(pool, self.slight), rate)
        return rates | renewed

    def _further(self, play: Play) -> float:
        """How many enemies it reaches beyond the first."""
        enemies = self._field.enemies
        if play.aim == "enemy" and play.most > 1:
            return mean_up_to(play.count, min(play.most, enemies)) - 1
        return min(1, enemies - 1) if play.riders else enemies - 1

    def _allies(self, play: Play) -> float:
        """How many allies the one of the rehearsal stands for."""
        if play.aim in ("ally", "fallen"):
            return 1
        return min(self._field.friends, play.most if play.aim == "self" and play.most > 1 else self._field.friends) - 1

    def _harm(self, play: Play) -> float:
        return play.harm + (self._boost if play.action == ATTACK else 0) + play.further * self._further(play)

    def _at_once(self, play: Play) -> float:
        rescue = play.raises * (RESCUE * self._damage[ALLY] + self._safety * self._damage[FOIL] / 2)
        mended = play.own + play.allied * self._allies(play)
        return self._harm(play) + mended * (self._safety if mended > 0 else 1) + rescue

    def _later(self, play: Play, trace: Trace) -> float:
        """What its effects gain in the rounds to come. Attacks fall evenly on a side, unless a mark draws them."""
        friends, enemies, rounds = self._field
        bearers, outlook = {mark.bearer for mark in trace.marks}, trace.outlook
        if FOIL in bearers:
            marked = 1 + self._further(play) * (FURTHER in bearers)
            shares = Round(1, (friends - 1) * marked / enemies, marked * self._safety, marked, self._safety)
            is_drawn = any(each.own > 0 for each in outlook.rounds)
            beaten = self._damage[ACTOR] * is_drawn + self._damage[ALLY] * friends / enemies
            rounds = min(rounds, ceil(self._cast[FOIL].max_hp / beaten))
        else:
            marked = self._allies(play) if ALLY in bearers else 1
            shares = Round(1, marked, marked * self._safety * enemies / friends, 1, marked * self._safety)
        gains = [sum(share * gain for share, gain in zip(shares, each, strict=True)) for each in outlook.rounds]
        return trace.chance * sum(gain * PATIENCE ** (number + 1) for number, gain in enumerate(gains[:rounds]))


def _soon(traces: Sequence[Trace]) -> tuple[float, ...]:
    longest = max((len(trace.outlook.soon) for trace in traces), default=0)
    return tuple(sum(each.chance * sum(each.outlook.soon[n : n + 1]) for each in traces) for n in range(longest))
