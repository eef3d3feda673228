"""The sum of many fights' endings, whether they were weighed, drawn or played."""

from collections.abc import Collection, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.followers import owner_of
from rollkeeper.core.state import R
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.tables.lookup import Bools, Floats, Ints
from rollkeeper.forecast.tactics import Tactics

_Z = 1.959964


class Ending(NamedTuple):
    """How one fight ended, with a value for each place of the lineup."""

    standing: list[bool]
    dropped: list[bool]
    hp: list[int]

    @classmethod
    def of(
        cls, tactics: Tactics[C, R], lineup: Lineup[C, R], creatures: Mapping[str, C], dropped: Collection[str]
    ) -> "Ending":
        """A creature that the rules have taken off the table has dropped, unless it was a follower whose time ran out.

        Followers hold no ground.
        """
        living = [c if (c := creatures.get(name)) and c.status != "dead" else None for name in lineup.places]
        return cls(
            [creature is not None and tactics.is_standing(creature) and not owner_of(creature) for creature in living],
            [c.name in dropped or not (c.name in creatures or owner_of(c)) for c in lineup.creatures],
            [max(0, creature.hp) if creature else 0 for creature in living],
        )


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
        standing, dropped, hp = map(np.array, zip(*endings, strict=True))
        death = np.array([[name in dead for name in self._names] for dead in deaths], float)
        self.add(Endings(standing, dropped, death, hp), np.array(weights))

    def ended(self, round: int, weight: float) -> None:
        self.rounds[round] = self.rounds.get(round, 0.0) + weight

    @property
    def margin(self) -> float:
        """For a sample: the 95% Wilson interval of the chance to win lies within this of the share that won."""
        fights, won = self.total, self.shares["win"] / self.total
        spread = _Z * sqrt(won * (1 - won) / fights + (_Z / fights / 2) ** 2)
        return (spread + abs(0.5 - won) * _Z**2 / fights) / (1 + _Z**2 / fights)
