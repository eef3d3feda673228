"""Finding the best of several openings with few fights, by giving the fights to those that may yet be best.

Every opening plays the same numbered fights, with the same dice, so each is judged by its difference from the
favourite: the best of those that have played the most. A heat is the fights that are played before judging again.
"""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

from rollkeeper.forecast.paired import Estimate, mean_difference, student_mean
from rollkeeper.forecast.plan import wilson_margin

_FIRST_FIGHTS = 4
_FEWEST_TO_JUDGE, _FEWEST_TO_STOP = 8, 128
_SURE = 1.3
"""So many margins make 99%. An opening is judged again and again, so 95% would drop too many by bad luck."""
_HEATS = 8
"""The budget is spent in about so many parts."""
_FIRST_RIVALS, _FAIR_SHARE, _OVERRUN = 3, 0.25, 1.25
"""So many behind the favourite are brought up to this share of its fights, while the budget is not so far overrun."""
_A_ROUND = 0.002
"""What a round's haste is worth beside a win. It decides only where no HP do."""


class Fought(NamedTuple):
    """One fight as a side has come out of it, with the shares of its own HP and of its opponents' that are left."""

    won: bool
    hp: float
    their_hp: float
    rounds: int

    @property
    def lead(self) -> float:
        """A fight that is won is better short, and one that is lost is better long."""
        return self.hp - self.their_hp + _A_ROUND * (-self.rounds if self.won else self.rounds)


class Placing(NamedTuple):
    """An opening's figures are the favourite's, and its own difference from those in the fights that it has played."""

    opening: int
    fights: int
    win: Estimate
    behind: Estimate
    hp: float
    lead: float
    is_worse: bool
    """Whether it is clearly behind: in wins or, where both have won or lost every fight, in HP."""

    @property
    def is_tied(self) -> bool:
        """One that is behind by more than its margin is not, though it takes more to drop it from the race."""
        return not self.is_worse and self.behind.value <= self.behind.margin


def _share(number: float) -> float:
    return round(min(1, max(0, number)), 10)


class Race:
    """`budget` is about how many fights it may have in all. The `usual` opening, if there is one, wins a tie."""

    def __init__(self, openings: int, budget: int, usual: int | None = None) -> None:
        self.budget, self._usual = budget, usual
        self.fought: list[list[Fought]] = [[] for _ in range(openings)]

    @property
    def spent(self) -> int:
        return sum(map(len, self.fought))

    def next_heat(self) -> list[tuple[int, int]]:
        """The openings to play next, each with the number of a fight. There are none once the race is over."""
        fewest = min(map(len, self.fought))
        if fewest < max(1, min(_FIRST_FIGHTS, self.budget // len(self.fought))):
            return [
                (opening, number) for opening in range(len(self.fought)) for number in range(fewest, 2 * fewest or 1)
            ]
        favourite = self._favourite()
        most, placings = len(self.fought[favourite]), self._against(favourite)
        chosen = (
            self._promising(favourite, placings) if self.spent < self.budget else self._unproven(favourite, placings)
        )
        counts = {each: len(self.fought[each]) for each in chosen}
        goals = {each: self._goal(count, most, len(chosen)) for each, count in counts.items()}
        return [(each, number) for each, count in counts.items() for number in range(count, goals[each])]

    def _unproven(self, favourite: int, placings: Sequence[Placing]) -> list[int]:
        """Those who must play on once the budget is spent, since they would come first or nearly so on few fights."""
        best, rivals = placings[favourite], [each for each in placings if each.opening != favourite]
        lagging = [each for each in rivals if each.fights < best.fights]
        chosen = [each for each in lagging if _best_first(each) < _best_first(best)]
        chosen += [each for each in lagging if each.opening == self._usual and each.is_tied]
        if self.spent < self.budget * _OVERRUN:
            first = sorted(rivals, key=_best_first)[:_FIRST_RIVALS]
            chosen += [each for each in first if not each.is_worse and each.fights < best.fights * _FAIR_SHARE]
        return list(dict.fromkeys(each.opening for each in chosen))

    def _goal(self, count: int, most: int, rivals: int) -> int:
        """Those who lag catch up by doubling. Those in front go on together, by what is left of the budget."""
        if count < most:
            return min(most, 2 * count)
        return count + max(1, min(count, (self.budget - self.spent) // rivals))

    def _promising(self, favourite: int, placings: Sequence[Placing]) -> list[int]:
        rivals = [each.opening for each in placings if each.opening != favourite and not each.is_worse]
        most = len(self.fought[favourite])
        if not rivals:
            fewest = min(_FEWEST_TO_STOP, self.budget // len(self.fought))
            return [
                each.opening
                for each in placings
                if each.fights < (_FEWEST_TO_STOP if each.opening == favourite else fewest)
            ]
        chosen, cost = list[int](), 0
        for opening in sorted(rivals, key=lambda each: -self._hope(each, favourite)):
            if chosen and cost >= self.budget // _HEATS:
                break
            chosen.append(opening)
            cost += len(self.fought[opening])
        is_caught_up = any(len(self.fought[each]) == most for each in chosen)
        return [favourite, *chosen] if is_caught_up else chosen

    def _hope(self, opening: int, favourite: int) -> float:
        """How far ahead of the favourite it may be. HP count too, since they tell sooner than wins do."""
        pairs = zip(self.fought[opening], self.fought[favourite], strict=False)
        mean, margin = student_mean([own.won + own.lead - its.won - its.lead for own, its in pairs])
        return mean + min(1, margin) / 2

    def _favourite(self) -> int:
        most = max(map(len, self.fought))
        furthest = (opening for opening, fights in enumerate(self.fought) if len(fights) == most)
        return max(
            furthest, key=lambda each: (sum(f.won for f in self.fought[each]), fsum(f.lead for f in self.fought[each]))
        )

    def standings(self) -> list[Placing]:
        """The favourite is first, or the usual opening if as many fights cannot tell the two apart.

        Next come those that have kept level with it over a fair share of the fights, and then the rest.
        """
        first = self._favourite()
        placings = self._against(first)
        most = placings[first].fights
        if self._usual is not None and (usual := placings[self._usual]).is_tied and usual.fights == most:
            first, placings = usual.opening, self._against(usual.opening)

        def order(each: Placing) -> tuple[object, ...]:
            is_proven = each.is_tied and each.fights >= most * _FAIR_SHARE
            return each.opening != first, not is_proven, _best_first(each)

        return sorted(placings, key=order)

    def _against(self, favourite: int) -> list[Placing]:
        best = self.fought[favourite]
        win, hp = (fsum(values) / len(best) for values in zip(*((each.won, each.hp) for each in best), strict=True))
        margin, found = wilson_margin(win, len(best)), []
        for opening, fights in enumerate(self.fought):
            pairs = list(zip(fights, best, strict=False))
            behind = mean_difference([its.won - own.won for own, its in pairs])
            lead, kept = (
                student_mean([own.lead - its.lead for own, its in pairs]),
                student_mean([own.hp - its.hp for own, its in pairs]),
            )
            is_even = all(own.won == its.won for own, its in pairs) and win in (0, 1)
            is_worse = behind.value > _SURE * behind.margin or (
                is_even and len(pairs) >= _FEWEST_TO_JUDGE and -lead.value > _SURE * lead.margin
            )
            share = _share(win - behind.value)
            own_margin = (
                wilson_margin(share, len(fights)) if len(fights) == len(best) else sqrt(margin**2 + behind.margin**2)
            )
            behind = Estimate(0, 0) if opening == favourite else behind
            found.append(
                Placing(
                    opening,
                    len(fights),
                    Estimate(share, min(max(share, 1 - share), own_margin)),
                    Estimate(behind.value, min(1, behind.margin)),
                    _share(hp + kept.value),
                    lead.value,
                    is_worse,
                )
            )
        return found


def _best_first(placing: Placing) -> tuple[float, float]:
    return -placing.win.value, -placing.lead
