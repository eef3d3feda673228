"""Tables that fill themselves as they are read, one value at a time or an array at once."""

from collections.abc import Callable, Sequence
from typing import Final, Generic, Protocol, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
U = TypeVar("U")

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Chances: TypeAlias = Sequence[tuple[int, float]]

MOST_CELLS = 1 << 22
_UNKNOWN = np.iinfo(np.intp).min
UNCHECKED: Final = "wrap"
"""numpy takes a fifth less time when it is not to check indexes, for arrays that have just been grown to fit them."""


class Numbering(Generic[T]):
    """Numbers equal values alike, from 0 up."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._ids: dict[T, int] = {}
        self.find = self._ids.get

    def __call__(self, value: T) -> int:
        id = self._ids.setdefault(value, len(self.values))
        if id == len(self.values):
            self.values.append(value)
        return id

    def __getitem__(self, id: int) -> T:
        return self.values[id]

    def __len__(self) -> int:
        return len(self.values)


class Ids(Numbering[T]):
    """A numbering that keeps 0 for nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.values.append(cast(T, None))


class Column(Generic[T]):
    """One whole number for each of some ids, and 0 for the id 0."""

    def __init__(self, ids: Ids[T], rule: Callable[[T], int]) -> None:
        self._ids = ids
        self._rule = rule
        self._list = [0]
        self._array = np.zeros(0, np.intp)
        self._narrowed: NDArray[np.generic] = self._array

    def __getitem__(self, id: int) -> int:
        if id >= len(self._list):
            self._fill()
        return self._list[id]

    def __call__(self, ids: Ints) -> Ints:
        return (self._array if len(self._array) == len(self._ids.values) else self.whole).take(ids, mode=UNCHECKED)

    def narrow(self, kind: type[np.generic]) -> NDArray[np.generic]:
        """The whole column in a smaller type, for reading many ids at once."""
        if len(narrowed := self._narrowed) < len(self._ids.values):
            narrowed = self._narrowed = self.whole.astype(kind)
        return narrowed

    @property
    def whole(self) -> Ints:
        if len(self._array) < len(self._ids.values):
            self._fill()
            self._array = np.concatenate([self._array, np.array(self._list[len(self._array) :], np.intp)])
        return self._array

    def _fill(self) -> None:
        self._list += [self._rule(value) for value in self._ids.values[len(self._list) :]]


class Shortcut(Protocol):
    """A quicker way to the outcomes of a `Lookup` that are certain."""

    def certain(self, row: int, column: int) -> int | None: ...

    def alike(self, row: int, column: int) -> tuple[Ints, Ints | int] | None:
        """Other rows whose outcomes in this column are known from that of this one, and those outcomes."""


class Lookup:
    """The chances of an id, for each pair of ids.

    A cell holds the outcome if it is certain, and else the complement of its lottery's number.
    """

    def __init__(
        self, rows: Ids[T], columns: Ids[U], rule: Callable[[int, int], Chances], shortcut: Shortcut | None = None
    ) -> None:
        self._rows, self._columns, self._rule, self._shortcut = rows.values, columns.values, rule, shortcut
        self._known: dict[tuple[int, int], int] = {}
        self._cells = np.zeros((0, 0), np.intp)
        self._lotteries = _Lotteries()

    def __len__(self) -> int:
        return len(self._known)

    def chances(self, row: int, column: int) -> Chances:
        cell = self.cell(row, column)
        return ((cell, 1.0),) if cell >= 0 else self._lotteries.chances[~cell]

    def cell(self, row: int, column: int) -> int:
        cell = self._known.get((row, column))
        if cell is None:
            if not self._shortcut or (cell := self._shortcut.certain(row, column)) is None:
                chances = self._rule(row, column)
                cell = chances[0][0] if len(chances) == 1 else ~self._lotteries.add(chances)
            self._known[row, column] = cell
        return cell

    def __call__(self, rows: Ints, columns: Ints | int, rng: np.random.Generator) -> Ints:
        """One outcome for each pair, drawn by its chances."""
        if not len(rows):
            return rows
        height, width = self._cells.shape
        if len(self._rows) > height or len(self._columns) > width:
            self._grow()
            width = self._cells.shape[1] or len(self._columns)
        keys = rows * width
        keys += columns
        cells = self._cells.take(keys, mode=UNCHECKED) if self._cells.size else self._found(keys, width)
        # `argmin` takes half the time of `min`.
        if (lowest := cells[cells.argmin()]) >= 0:
            return cells
        if lowest == _UNKNOWN:
            new = (cells == _UNKNOWN).nonzero()[0]
            cells[new] = self._filled(keys.take(new))
        if cells[cells.argmax()] < 0:
            return self._lotteries.draw(~cells, rng)
        if len(uncertain := (cells < 0).nonzero()[0]):
            cells[uncertain] = self._lotteries.draw(~cells.take(uncertain), rng)
        return cells

    def _filled(self, keys: Ints) -> Ints:
        """Each unknown cell first holds the place of one of its keys, which picks out the distinct ones."""
        flat, places = self._cells.ravel(), np.arange(len(keys))
        flat[keys] = places
        distinct = np.sort(keys[flat.take(keys) == places])
        flat[distinct] = _UNKNOWN
        for key in distinct.tolist():
            if flat.item(key) == _UNKNOWN:
                row, column = divmod(key, self._cells.shape[1])
                flat[key] = self.cell(row, column)
                if self._shortcut and (alike := self._shortcut.alike(row, column)):
                    self._cells[alike[0], column] = alike[1]
        return flat.take(keys)

    def _found(self, keys: Ints, width: int) -> Ints:
        distinct, places = np.unique(keys, return_inverse=True)
        return np.array([self.cell(*divmod(key, width)) for key in distinct.tolist()], np.intp)[places]

    def _grow(self) -> None:
        """Past `MOST_CELLS` there is no array, and every pair is sought in the dictionary."""
        height, width = self._cells.shape
        shape = [1 << (len(ids) - 1).bit_length() for ids in (self._rows, self._columns)]
        if shape[0] * shape[1] > MOST_CELLS:
            self._cells = np.zeros((0, 0), np.intp)
            return
        cells = np.full(shape, _UNKNOWN, np.intp)
        cells[:height, :width] = self._cells
        self._cells = cells


class _Lotteries:
    """Walker's alias method: a draw picks one of a lottery's equal slots, then one of the slot's two outcomes."""

    def __init__(self) -> None:
        self.chances: list[Chances] = []
        self._sizes = np.zeros(0)
        self._starts = np.zeros(0)
        self._cuts = np.zeros(0)
        self._outcomes = np.zeros(0, np.intp)

    def add(self, chances: Chances) -> int:
        self.chances.append(chances)
        return len(self.chances) - 1

    def draw(self, lotteries: Ints, rng: np.random.Generator) -> Ints:
        if len(self._sizes) < len(self.chances):
            self._prepare(self.chances[len(self._sizes) :])
        points = rng.random(len(lotteries))
        points *= self._sizes.take(lotteries, mode=UNCHECKED)
        points += self._starts.take(lotteries, mode=UNCHECKED)
        slots = points.astype(np.intp)
        second = points >= self._cuts.take(slots, mode=UNCHECKED)
        slots += slots
        slots += second
        return self._outcomes.take(slots, mode=UNCHECKED)

    def _prepare(self, lotteries: Sequence[Chances]) -> None:
        starts: list[int] = []
        cuts: list[float] = []
        outcomes: list[int] = []
        for chances in lotteries:
            starts.append(len(self._cuts) + len(cuts))
            for cut, first, second in _slots(chances):
                cuts.append(len(self._cuts) + len(cuts) + cut)
                outcomes += (first, second)
            # A spare slot, for a point that rounds up to the lottery's end.
            cuts.append(0.0)
            outcomes += outcomes[-2:]
        self._sizes = np.append(self._sizes, [len(chances) for chances in lotteries])
        self._starts = np.append(self._starts, starts)
        self._cuts = np.append(self._cuts, cuts)
        self._outcomes = np.append(self._outcomes, outcomes)


def _slots(chances: Chances) -> list[tuple[float, int, int]]:
    """Each slot is the share of its first outcome, that outcome, and the one that fills the rest.

    >>> _slots([(7, 0.25), (9, 0.75)])
    [(0.5, 7, 9), (1.0, 9, 9)]
    """
    shares = [(outcome, chance * len(chances)) for outcome, chance in chances]
    small, large = [each for each in shares if each[1] < 1], [each for each in shares if each[1] >= 1]
    slots = []
    while small and large:
        (first, share), (second, plenty) = small.pop(), large.pop()
        slots.append((share, first, second))
        (small if plenty + share < 2 else large).append((second, plenty + share - 1))
    return slots + [(1.0, outcome, outcome) for outcome, _ in small + large]
