"""Which number of foes to try next, and on how many fights, so that fights are spent only where they decide.

It takes the risk to rise with the number. Small samples find the two numbers between which the wanted risk lies, and
only those two get more.
"""

from collections.abc import Mapping
from math import ceil, hypot, sqrt
from typing import NamedTuple

from rollkeeper.forecast.plan import DEFAULT_FIGHTS, Z_95, wilson_margin

HOPELESS = 0.99
GROWTH = 4
FEWEST_TO_DECIDE = 100
"""A smaller sample rules a number out only by twice its margin, since it is asked so often."""
PLAYED_MARGIN = 0.02
"""That of the chosen number's risk, where the engine plays the fights."""
FEWEST_PLAYED, MOST_PLAYED = 200, 2_500


class CountForecast(NamedTuple):
    """What is known of one number. `fights` is None if it is exact."""

    risk: float
    lose: float
    fights: int | None
    is_played: bool

    @property
    def margin(self) -> float:
        return 0 if self.fights is None else wilson_margin(self.risk, self.fights)

    @property
    def enough(self) -> int:
        """The size of a full sample: a forecast's own by the tables, and else what the margin needs."""
        if not self.is_played:
            return DEFAULT_FIGHTS
        needed = ceil(self.risk * (1 - self.risk) * (Z_95 / PLAYED_MARGIN) ** 2)
        return max(FEWEST_PLAYED, min(MOST_PLAYED, needed))

    @property
    def is_full(self) -> bool:
        """A sample that has come out a little short is not played again."""
        return self.fights is None or self.fights >= self.enough * (0.8 if self.is_played else 1)


class CountSearch:
    def __init__(self, trials: Mapping[int, CountForecast], wanted: float, last: int) -> None:
        self._trials, self._wanted, self._last = trials, wanted, last
        self.above = min((count for count, trial in trials.items() if self._is_past(trial)), default=None)
        """The first number that is too many, if one is known."""
        self.below = max((count for count in trials if self.above is None or count < self.above), default=None)

    def _is_past(self, trial: CountForecast) -> bool:
        """More foes add nothing to a certainty, or once the party has no hope."""
        return trial.risk > self._wanted or trial.risk == 1 or trial.lose > HOPELESS

    def _distance(self, count: int) -> float:
        return abs(self._trials[count].risk - self._wanted)

    @property
    def best(self) -> int:
        """Of two that are as close, the safer. Among equal risks that fall short, that is the largest number."""
        return min(
            (count for count in (self.below, self.above) if count), key=lambda count: round(self._distance(count), 9)
        )

    def is_as_close(self, count: int, leeway: float = 1) -> bool:
        """Whether the margins leave it open that this number is as close as the best."""
        margins = hypot(self._trials[count].margin, self._trials[self.best].margin)
        return self._distance(count) - self._distance(self.best) <= margins * leeway

    def rivals(self) -> list[int]:
        """The others that may be as close. One that was only passed by is none, nor one that ties at 0 or 1."""
        best = self._trials[self.best]

        def is_rival(count: int, trial: CountForecast) -> bool:
            is_known = count in (self.below, self.above) or trial.margin <= 2 * best.margin
            is_a_tie = trial.risk in (0, 1) and abs(trial.risk - best.risk) <= best.margin
            return count != self.best and is_known and not is_a_tie and self.is_as_close(count)

        return [count for count, trial in self._trials.items() if is_rival(count, trial)]

    def next_count(self) -> int | None:
        """One that has not been tried. It doubles the last or halves the gap, until a risk shows how near it is."""
        below, above = self.below or 0, self.above
        if (above or self._last + 1) - below <= 1:
            return None
        risk = self._trials[below].risk if below else 0
        if above is None:
            nearness = sqrt(risk / self._wanted) if risk else 0
            return min(self._last, below + max(1, round(below * (1 - nearness))))
        rise = self._trials[above].risk - risk
        share = (self._wanted - risk) / rise if risk and rise > 0 else 0.5
        return min(above - 1, below + max(1, round(share * (above - below))))

    def next_sample(self) -> tuple[int, int] | None:
        """A number and a larger size for it, until the best is sure and full, or it is plain that none is any risk."""
        if self.above is None and not (best := self._trials[self.best]).risk and best.margin < self._wanted:
            return None
        pair = [count for count in (self.below, self.above) if count]
        unfinished = {count: trial for count in pair if not (trial := self._trials[count]).is_full}
        leeway = 2 if any((trial.fights or 0) < FEWEST_TO_DECIDE for trial in unfinished.values()) else 1
        if unfinished and pair[1:] and all(self.is_as_close(count, leeway) for count in pair):
            count, trial = min(unfinished.items(), key=lambda each: each[1].fights or 0)
            larger = (trial.fights or 0) * GROWTH
            return count, trial.enough if larger * 2 > trial.enough else larger
        return (self.best, unfinished[self.best].enough) if self.best in unfinished else None
