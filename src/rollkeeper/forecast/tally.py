"""The sum of many fights' endings, whether they were weighed, drawn or played."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.lookup import Bools, Floats, Ints

_Z = 1.959964


class Endings(NamedTuple):
    """A row for each fight and a column for each creature. `death` is a chance, since its rolls follow the fight."""

    standing: Bools
    dropped: Bools
    death: Floats
    hp: Ints


class Tally:
    """Every figure is a sum of weights, and so a chance once it is divided by `total`."""

    def __init__(self, lineup: Lineup) -> None:
        self._players = lineup.players
        self.total = 0.0
        self.shares = dict.fromkeys(("win", "lose", "endless", "any_drop", "any_death", "all_dead"), 0.0)
        self.dropped, self.death, self.hp = np.zeros((3, lineup.size))
        self.rounds: dict[int, float] = {}

    def add(self, endings: Endings, weights: Floats) -> None:
        party = slice(self._players)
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

    def ended(self, round: int, weight: float) -> None:
        self.rounds[round] = self.rounds.get(round, 0.0) + weight

    @property
    def margin(self) -> float:
        """For a sample: the 95% Wilson interval of the chance to win lies within this of the share that won."""
        fights, won = self.total, self.shares["win"] / self.total
        spread = _Z * sqrt(won * (1 - won) / fights + (_Z / fights / 2) ** 2)
        return (spread + abs(0.5 - won) * _Z**2 / fights) / (1 + _Z**2 / fights)
