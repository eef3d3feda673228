"""The order in which a creature tries its plays, at one moment of a fight."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.assessment import added
from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.outlook import Round
from rollkeeper.forecast.policy.playbook import Playbook
from rollkeeper.forecast.policy.plays import Play, Trace
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER
from rollkeeper.forecast.policy.style import ATTACK

PATIENCE = 0.85
"""What HP count for if they come a round later, when the bearer or the target may be down."""
SLIGHT = 0.02
"""A gain of less than this share of a turn's damage is none. It is also the least that a use of any pool costs."""
THRIFT = 0.5
"""A pool that several plays share costs this share of the best that it can buy."""
REACTION = 0.15
"""What a point for reactions is worth, as a share of an enemy's damage in a turn."""
RESCUE = 1.5
"""What a fallen ally who gets up is worth, in their turns."""


class Field(NamedTuple):
    """How many stand on each side, with the actor, and how many more rounds the fight is likely to last."""

    friends: int
    enemies: int
    rounds: int


class Option(NamedTuple):
    """A play with its `worth` in HP, less what it takes from any pool but the turn's `points`.

    One that is a `setup` counts its effects, and so is only for where they are not running. `soon` is what they add to
    the rest of the turn, by the number of attacks that are left.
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
    return (
        float(count.weights().map(lambda number: min(number, most)).mean()) if count.count else min(count.bonus, most)
    )


class Ranking(Generic[C, R]):
    """Some plays on one field. Each attack does `boost` more harm than it did in rehearsal."""

    def __init__(self, playbook: Playbook[C, R], plays: Sequence[Play], field: Field, boost: float = 0) -> None:
        self._boost = boost
        self._playbook, self._field, self._style = playbook, field, playbook.rehearsal.style
        self._damage, self._turn_pool = playbook.damage, self._style.turn_pool
        self.slight = SLIGHT * max(self._damage[ACTOR], self._damage[FOIL] / 2)
        attack = next((play for play in plays if play.action == ATTACK), None)
        self._attack_points = max(1, self._points(attack)) if attack else 1
        self._point_worth = self._damage[ACTOR] / max(
            1, self._style.spare(playbook.rehearsal.start.creatures[ACTOR], frozenset())
        )
        self._rates = self._rates_of(plays)
        singles = [option for play in plays for option in self._options(play)]
        self.options = [*singles, *self._combined(singles)]

    def in_order(self, options: Iterable[Option], spare: int) -> list[tuple[float, Option]]:
        """Each with what it gains over filling the turn with the best of them. Setups that gain come first."""
        usable = [each for each in options if dict(each.play.price).get(self._turn_pool, 0) <= spare]
        fillers = [each for each in usable if self._fills(each)]
        best = [0.0]
        for points in range(1, spare + 1):
            best.append(max([best[-1], *(o.worth + best[points - o.points] for o in fillers if o.points <= points)]))
        found = []
        for option in usable:
            left = max(0, spare - option.points)
            worth = option.worth + sum(option.soon[: left // self._attack_points])
            gain = worth + best[left] - best[spare]
            is_first = gain > self.slight and not self._fills(option)
            found.append(
                (
                    not option.play.raises or not is_first,
                    not is_first,
                    worth <= self.slight,
                    -round(gain, 6),
                    -worth,
                    len(found),
                    option,
                )
            )
        return [(0 if is_idle else -worth, option) for _, _, is_idle, _, worth, _, option in sorted(found)]

    def gross(self, play: Play) -> float:
        """All that it gains, whatever it costs."""
        soon = sum(trace.chance * sum(trace.outlook.soon[:1]) for trace in play.traces)
        gained = sum(-amount * self._rates.get(pool, 0) for pool, amount in play.spent if amount < 0)
        return self._at_once(play) + soon + gained + sum(self._later(play, trace) for trace in play.traces)

    def _fills(self, option: Option) -> bool:
        play = option.play
        is_limited = any(self._playbook.edition[key].limit for key in play.keys)
        return (
            play.harm > 0
            and option.points > 0
            and not (option.setup or play.objection or is_limited or (play.price[1:] and play.riders))
        )

    def _points(self, play: Play) -> int:
        price = dict(play.price).get(self._turn_pool, 0)
        return max(price, ceil(dict(play.spent).get(self._turn_pool, 0) - 1e-6))

    def _rates_of(self, plays: Sequence[Play]) -> dict[str, float]:
        """What one of each pool costs, in HP."""
        points = self._style.actions.points
        rates = {key: REACTION * self._damage[FOIL] for key, pool in points.items() if pool.renew}
        free = [play for play in plays if all(pool == self._turn_pool for pool, _ in play.price) and not play.objection]
        per_point = max(
            [0, *(self._at_once(play) / self._points(play) for play in free if play.harm > 0 and play.price)]
        )
        for play in (each for each in plays if each.harm > 0 and not each.objection):
            gain = self._at_once(play) - (self._at_once(play.base) if play.base else per_point * self._points(play))
            own = added(play.price, tuple((pool, -n) for pool, n in play.base.price)) if play.base else play.price
            for pool, amount in own:
                if amount > 0 and not (pool in points and points[pool].renew):
                    rates[pool] = max(
                        rates.get(pool, self.slight), THRIFT * gain / amount * min(1, self._field.rounds / 2)
                    )
        return rates

    def _options(self, play: Play) -> Iterable[Option]:
        points, worth = self._points(play), self._at_once(play)
        if play.ends_turn and play.harm <= 0:
            # Ruling: it is for one who can do nothing else, since a side that only defends can never win.
            yield Option(play, 1.5 * self.slight, points)
            return
        for pool, amount in play.spent:
            if pool == self._turn_pool:
                worth += (points - amount) * self._point_worth / 2
            else:
                worth -= amount * self._rates.get(pool, 0 if pool in self._style.actions.points else self.slight)
        if play.raises:
            worth += play.raises * (RESCUE * self._damage[ALLY] + self._damage[FOIL] / 2)
        if relief := play.relief:
            soon = tuple(-relief.chance * each for each in relief.outlook.soon)
            yield Option(play, worth + max(2 * self.slight, -self._later(play, relief)), points, soon=soon)
            return
        if play.traces:
            longest = max(len(trace.outlook.soon) for trace in play.traces)
            soon = tuple(sum(t.chance * sum(t.outlook.soon[n : n + 1]) for t in play.traces) for n in range(longest))
            later = sum(self._later(play, trace) for trace in play.traces)
            if later + sum(soon) > self.slight or play.harm <= 0:
                yield Option(play, worth + later, points, True, soon)
            else:
                worth += later
        if play.harm > 0 or not play.traces:
            yield Option(play, worth, points)

    def _further(self, play: Play) -> float:
        """How many enemies it reaches beyond the first."""
        if any(pick == FURTHER for _, pick in play.chosen) or (play.base and play.most == 1):
            return min(1, self._field.enemies - 1)
        is_aimed = play.aim == "enemy" and play.most > 1
        return mean_up_to(play.count, min(play.most, self._field.enemies)) - 1 if is_aimed else self._field.enemies - 1

    def _allies(self, play: Play) -> float:
        """How many allies the one of the rehearsal stands for."""
        if play.aim in ("ally", "fallen"):
            return 1
        return min(self._field.friends, play.most if play.most > 1 else self._field.friends) - 1

    def _at_once(self, play: Play) -> float:
        harm = play.harm + (self._boost if play.action == ATTACK else 0)
        return harm + play.further * self._further(play) + play.own + play.allied * self._allies(play)

    def _later(self, play: Play, trace: Trace) -> float:
        """What its effects gain in the rounds to come."""
        friends, enemies, rounds = self._field
        bearers, outlook = {mark.bearer for mark in trace.marks}, trace.outlook
        if FOIL in bearers:
            marked = 1 + self._further(play) * (FURTHER in bearers)
            shares = Round(1, (friends - 1) * marked / enemies, marked, marked, 1)
            is_drawn = any(each.own > 0 for each in outlook.rounds)
            beaten = self._damage[ACTOR] * is_drawn + self._damage[ALLY] * friends / enemies
            rounds = min(rounds, ceil(self._playbook.rehearsal.start.creatures[FOIL].max_hp / beaten))
        else:
            marked = self._allies(play) if ALLY in bearers else 1
            shares = Round(1, marked, marked * enemies / friends, 1, marked)
        gains = [sum(share * gain for share, gain in zip(shares, each, strict=True)) for each in outlook.rounds]
        return trace.chance * sum(gain * PATIENCE ** (number + 1) for number, gain in enumerate(gains[:rounds]))

    def _combined(self, singles: Sequence[Option]) -> Iterable[Option]:
        """An action with its two best riders, and with its three best. What they add is taken to add up."""
        for base in (each for each in singles if not each.setup and not each.play.riders):
            gainers = (
                o for o in singles if o.play.base is base.play and not o.setup and o.worth > base.worth + self.slight
            )
            so_far = base
            for option in sorted(gainers, key=lambda each: -each.worth):
                if option.play.objection or option.play.riders[0] in so_far.play.riders or so_far.play.riders[2:]:
                    continue
                play, more = so_far.play, option.play
                price = added(play.price, more.price, tuple((pool, -amount) for pool, amount in base.play.price))
                riders, chosen = play.riders + more.riders, play.chosen + more.chosen
                play = replace(more, riders=riders, chosen=chosen, price=price, held_by=play.held_by | more.held_by)
                so_far = Option(
                    play, so_far.worth + option.worth - base.worth, so_far.points + option.points - base.points
                )
                if riders[1:]:
                    yield so_far
