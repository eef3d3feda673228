"""The order in which a creature tries its plays, with so many points left in its turn."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.assessment import added
from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.policy.playbook import Playbook
from rollkeeper.forecast.policy.plays import Play
from rollkeeper.forecast.policy.style import ATTACK
from rollkeeper.forecast.policy.worth import Field, Option, Worths, beyond

LIKELY = 0.5
"""A rescue that is at least so likely comes first, whatever else the points could buy."""
MOST_RIDERS = 3


class Urgency(IntEnum):
    """The classes in which options are tried. Within one, the greater gain comes first."""

    RESCUE = auto()
    PREPARATION = auto()
    """It does no harm itself, and gains more than the attack whose place it may take."""
    USUAL = auto()
    LAST_RESORT = auto()
    """Ruling: a turn is given up to defence only if nothing else can be done, since such a side never wins."""
    POINTLESS = auto()


class Ranking(Generic[C, R]):
    """Some plays on one field, as `options`."""

    def __init__(self, playbook: Playbook[C, R], plays: Sequence[Play], field: Field, boost: float = 0) -> None:
        worths = Worths(playbook, plays, field, boost)
        self._edition, self._turn_pool, self._slight = (
            playbook.edition,
            playbook.rehearsal.style.turn_pool,
            worths.slight,
        )
        singles = [option for play in plays for option in worths.options(play)]
        self._attack_points = next((max(1, each.points) for each in singles if each.play.action == ATTACK), 1)
        self.options = [*singles, *self._combined(singles)]

    def in_order(self, options: Iterable[Option], spare: int) -> list[tuple[Urgency, Option]]:
        """An option gains what it is worth, less what the turn's points would buy without it."""
        usable = [each for each in options if dict(each.play.price).get(self._turn_pool, 0) <= spare]
        fillers, best = list(filter(self._can_repeat, usable)), [0.0]
        for points in range(1, spare + 1):
            best.append(max([best[-1], *(o.worth + best[points - o.points] for o in fillers if o.points <= points)]))

        def rank(option: Option) -> tuple[Urgency, float, float]:
            left = max(0, spare - option.points)
            worth = option.worth + sum(option.soon[: left // self._attack_points])
            gain = worth + best[left] - best[spare]
            return self._urgency(option.play, worth, gain), -round(gain, 6), -worth

        ranks = list(map(rank, usable))
        return [(ranks[place][0], usable[place]) for place in sorted(range(len(usable)), key=ranks.__getitem__)]

    def _urgency(self, play: Play, worth: float, gain: float) -> Urgency:
        if play.raises and (play.raises >= LIKELY or gain > self._slight):
            return Urgency.RESCUE
        if worth <= self._slight:
            return Urgency.POINTLESS
        if play.ends_turn and play.harm <= 0:
            return Urgency.LAST_RESORT
        return Urgency.PREPARATION if play.harm <= 0 and gain > self._slight else Urgency.USUAL

    def _can_repeat(self, option: Option) -> bool:
        play = option.play
        is_rare = play.objection or (play.price[1:] and play.riders) or any(self._edition[k].limit for k in play.keys)
        return play.harm > 0 and option.points > 0 and not (option.setup or is_rare)

    def _combined(self, singles: Sequence[Option]) -> Iterator[Option]:
        """An action with its two best riders, and with its three best. What they add is taken to add up."""
        for base in (each for each in singles if not each.setup and not each.play.riders):
            its_own = (
                each for each in singles if each.play.base is base.play and not (each.setup or each.play.objection)
            )
            so_far = base
            for option in sorted(its_own, key=lambda each: -each.worth):
                is_new = option.play.riders[0] not in so_far.play.riders and len(so_far.play.riders) < MOST_RIDERS
                if is_new and option.worth > base.worth + self._slight:
                    so_far = _joined(so_far, option, base)
                    if so_far.play.riders[1:]:
                        yield so_far


def _joined(option: Option, more: Option, base: Option) -> Option:
    play = replace(
        more.play,
        riders=option.play.riders + more.play.riders,
        chosen=option.play.chosen + more.play.chosen,
        price=added(option.play.price, beyond(more.play.price, base.play.price)),
        held_by=option.play.held_by | more.play.held_by,
    )
    return Option(play, option.worth + more.worth - base.worth, option.points + more.points - base.points)
