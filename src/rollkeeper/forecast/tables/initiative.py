"""Orders of turns for a fight that has not begun: drawn at random, or all of them with their chances."""

from itertools import permutations
from math import factorial, prod

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.dice.branching import OverBudget
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.tables.lookup import Ints
from rollkeeper.forecast.tables.model import TableModel

MOST_COMBINATIONS = 250_000


class Initiative:
    def __init__(self, model: TableModel[C, R], lineup: Lineup[C, R]) -> None:
        rolls = [model.initiative(creature) for creature in lineup.creatures]
        numbers = {rank: number for number, rank in enumerate(sorted({rank for roll in rolls for rank in roll}))}
        self._faces = [np.repeat([numbers[rank] * lineup.size for rank in roll], list(roll.values())) for roll in rolls]
        self._lots = model.draws_lots
        self._seniority = np.argsort([lineup.places[name] for name in lineup.state.creatures])

    def drawn(self, fights: int, rng: np.random.Generator) -> Ints:
        """A row of places for each fight."""
        rolls = [rng.integers(len(faces), size=fights).astype(np.int32) for faces in self._faces]
        ranks = rng.random((fights, len(rolls))) if self._lots else np.tile(self._seniority, (fights, 1))
        for column, faces, rolled in zip(ranks.T, self._faces, rolls, strict=True):
            column += faces.take(rolled)
        return np.argsort(ranks, axis=1)

    def every(self) -> list[tuple[list[int], float]]:
        size = len(self._faces)
        if prod(map(len, self._faces)) * factorial(size) ** self._lots > MOST_COMBINATIONS:
            raise OverBudget("Its initiative has too many orders.")
        ties = np.array(list(permutations(range(size))) if self._lots else [self._seniority])
        ranks = np.stack(np.meshgrid(*self._faces), axis=-1).reshape(-1, 1, size)
        orders = np.argsort((ranks + ties).reshape(-1, size), axis=1)
        _, firsts, counts = np.unique(orders @ size ** np.arange(size), return_index=True, return_counts=True)
        return list(zip(orders[firsts].tolist(), (counts / len(orders)).tolist(), strict=True))
