"""The sum of many fights' endings, whether they were weighed, drawn or played."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.plan import wilson_margin
from rollkeeper.forecast.played import Ending, Outcome
from rollkeeper.forecast.tables.lookup import Bools, Floats, Ints


class Endings(NamedTuple):
    """A row for each fight and a column for each creature. `death` is a chance, since its rolls follow the fight."""

    standing: Bools
    dropped: Bools
    death: Floats
    hp: Ints


class Tally:
    """Every figure is a sum of weights, and so a chance once it is divided by `total`."""

    def __init__(self, lineup: Lineup[C, R]) -> None:
        self._players, self._names = lineup.players, list(lineup.places)
        self._party = lineup.party if len(lineup.party) < lineup.players else slice(lineup.players)
        self.total = 0.0
        self.shares = dict.fromkeys(("win", "lose", "endless", "any_drop", "any_death", "all_dead"), 0.0)
        self.dropped, self.death, self.hp = np.zeros((3, lineup.size))
        self.rounds: dict[int, float] = {}
        self.spent = defaultdict[tuple[int, str], float](float)
        """By a place and the key of a pool."""
        self.uses = defaultdict[tuple[str, str], float](float)
        """By a creature's name and the key of an ability."""

    def add(self, endings: Endings, weights: Floats) -> None:
        party = self._party
        holds, foes_hold = endings.standing[:, party].any(axis=1), endings.standing[:, self._players :].any(axis=1)
        shares = {
            "win": holds & ~foes_hold,
            "lose": ~holds,
            "endless": holds & foes_hold,
            "any_drop": endings.dropped[:, party].any(axis=1),
            "any_death": 1 - (1 - endings.death[:, party]).prod(axis=1),
            "all_dead": endings.death[:, party].prod(axis=1),
        }
        for key, share in shares.items():
            self.shares[key] += float((weights * share).sum())
        self.total += float(weights.sum())
        for sums, values in ((self.dropped, endings.dropped), (self.death, endings.death), (self.hp, endings.hp)):
            sums += np.einsum("i,ij->j", weights, values)

    def add_each(self, fights: Sequence[tuple[Ending, Collection[str], float]]) -> None:
        """Each fight is its ending, the names of those who die in it or of it, and its weight."""
        endings, deaths, weights = zip(*fights, strict=True)
        standing, dropped, hp = map(np.array, list(zip(*endings, strict=True))[:3])
        death = np.array([[name in dead for name in self._names] for dead in deaths], float)
        self.add(Endings(standing, dropped, death, hp), np.array(weights))
        for ending, _, weight in fights:
            for place, pool, amount in ending.spent:
                self.spent[place, pool] += amount * weight

    def used(self, uses: Iterable[tuple[tuple[str, str], float]], weight: float) -> None:
        for use, times in uses:
            self.uses[use] += times * weight

    def add_outcomes(self, outcomes: Sequence[Outcome[C, R]]) -> None:
        self.add_each([(outcome.ending, outcome.dead, 1.0) for outcome in outcomes])
        for outcome in outcomes:
            self.used(outcome.uses.items(), 1)
            if outcome.rounds is not None:
                self.ended(outcome.rounds, 1)

    def ended(self, round: int, weight: float) -> None:
        self.rounds[round] = self.rounds.get(round, 0.0) + weight

    @property
    def margin(self) -> float:
        """For a sample: the 95% Wilson interval of the chance to win lies within this of the share that won."""
        return wilson_margin(self.shares["win"] / self.total, self.total)
