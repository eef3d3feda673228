"""What changes do to one creature's health, as the matrices that the tables' exact solver multiplies by."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import prod
from typing import Generic, TypeAlias

import numpy as np

from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.dice.branching import OverBudget
from rollkeeper.forecast.tables.cache import Tables
from rollkeeper.forecast.tables.lookup import Floats, Numbering

TOO_MANY = "It has too many states."

# What each piece of work costs, in the units of `Work`.
STEP, NEW_CELL, OLD_CELL, PRODUCTS_A_UNIT, CELLS_A_UNIT = 8, 12, 0.4, 20_000, 400
_BETWEEN_REPORTS = 2_000
_UNTHREADED, _FEWEST_ROWS = 262_144, 4

Mixture: TypeAlias = tuple[tuple[int, float], ...]
"""Changes to one creature's health, each with its chance."""


class Work:
    """Counts in units of about a microsecond, and never by the clock, so that a question always gets one answer."""

    def __init__(self, budget: int, progress: Callable[[float], None]) -> None:
        self._budget, self._progress = budget, progress
        self.done = self._reported = 0.0
        self.on_cells = self.on_products = 0.0
        """The parts of it that grow with the size of the arrays, and with that times the length of an axis."""

    @property
    def left(self) -> float:
        return self._budget - self.done

    def spend_on_product(self, size: int, length: int) -> None:
        self.on_cells += size / CELLS_A_UNIT
        self.on_products += size * length / PRODUCTS_A_UNIT
        self.spend(STEP + size * length / PRODUCTS_A_UNIT + size / CELLS_A_UNIT)

    def spend(self, units: float) -> None:
        self.done += units
        if self.done > self._budget:
            raise OverBudget(TOO_MANY)
        if self.done > self._reported + _BETWEEN_REPORTS:
            self._reported = self.done
            self._progress(self.done / self._budget)


class Matrices(Generic[C, R]):
    """`axes` numbers the states of health of each place and summary. They grow as new states come up."""

    def __init__(self, tables: Tables[C, R], work: Work) -> None:
        self._tables, self._work = tables, work
        self.axes: dict[tuple[int, int], Numbering[int]] = defaultdict(Numbering)
        self.mixtures = Numbering[Mixture]()
        self._known: dict[tuple[int, int, int], tuple[int, dict[int, Floats] | None]] = {}

    def of(self, place: int, summary: int, mixture: int, length: int) -> dict[int, Floats] | None:
        """For each summary that may result, a matrix from health before to health after. None if nothing changes.

        The matrices have rows for at least the first `length` states of the axis.
        """
        known, matrices = self._known.get((place, summary, mixture), (0, None))
        if known >= length:
            return matrices
        healths = self.axes[place, summary].values[known:]
        rows = [self._row(health, self.mixtures[mixture]) for health in healths]
        if matrices is not None or any(row != {health: 1.0} for row, health in zip(rows, healths, strict=True)):
            earlier = {summary: np.eye(known)} if matrices is None and known else matrices or {}
            matrices = self._extended(place, earlier, known, rows)
        self._known[place, summary, mixture] = known + len(rows), matrices
        return matrices

    def _row(self, health: int, mixture: Mixture) -> dict[int, float]:
        table, row = self._tables.change, defaultdict[int, float](float)
        cells = len(table)
        for change, share in mixture:
            if (certain := table.cell(health, change)) >= 0:
                row[certain] += share
            else:
                for after, chance in table.chances(health, change):
                    row[after] += share * chance
        self._work.spend((len(table) - cells) * NEW_CELL + len(mixture) * OLD_CELL)
        return row

    def _extended(
        self, place: int, earlier: dict[int, Floats], known: int, rows: Sequence[dict[int, float]]
    ) -> dict[int, Floats]:
        """The `earlier` matrices, which have so many `known` rows, with these rows below."""
        summaries = {after: self._tables.summary[after] for after in dict.fromkeys(a for row in rows for a in row)}
        columns = {after: self.axes[place, summary](after) for after, summary in summaries.items()}
        matrices = {}
        for summary in dict.fromkeys([*earlier, *summaries.values()]):
            shape = known + len(rows), len(self.axes[place, summary])
            self._work.spend(STEP + prod(shape) / CELLS_A_UNIT * 10)
            matrices[summary] = padded(earlier[summary], shape) if summary in earlier else np.zeros(shape)
        for index, row in enumerate(rows, known):
            for after, chance in row.items():
                matrices[summaries[after]][index, columns[after]] = chance
        return matrices


def product(left: Floats, right: Floats) -> Floats:
    """OpenBLAS starts threads for all but the smallest, which cost more than they save. So it is given a few parts."""
    rows = _UNTHREADED // right.size
    if not _FEWEST_ROWS <= rows < len(left):
        return left @ right
    result = np.empty((len(left), right.shape[1]))
    for first in range(0, len(left), rows):
        np.matmul(left[first : first + rows], right, out=result[first : first + rows])
    return result


def padded(cells: Floats, shape: Sequence[int]) -> Floats:
    """The array with zeros added at the end of each axis."""
    larger = np.zeros(shape)
    larger[tuple(map(slice, cells.shape))] = cells
    return larger
