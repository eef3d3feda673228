"""Flat-topped hexes, and the straight lines between them.

A hex is one whole number that packs its two axial coordinates, so that a step in one direction is the same addition
everywhere, and the difference of two hexes is the way from one to the other. Only this file unpacks one.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import count
from math import sqrt
from typing import TypeAlias

from msgspec import Struct

Hex: TypeAlias = int

_COLUMN = 4_099
"""One step along the first axis. It is far longer than any map is high, and prime so that hexes spread in a set."""
DIRECTIONS = (-1, _COLUMN - 1, _COLUMN, 1, 1 - _COLUMN, -_COLUMN)
"""The six steps, clockwise from north."""
_HEIGHT = sqrt(3)


def hex_at(column: int, row: int) -> Hex:
    """Both count from 0 at the top left. The columns B, D, F... sit half a hex lower."""
    return column * _COLUMN + row - column // 2


def _axial(hex: Hex) -> tuple[int, int]:
    across = (hex + _COLUMN // 2) // _COLUMN
    return across, hex - across * _COLUMN


def column_and_row(hex: Hex) -> tuple[int, int]:
    across, down = _axial(hex)
    return across, down + across // 2


def column_name(column: int) -> str:
    """
    >>> column_name(0), column_name(25), column_name(26)
    ('A', 'Z', 'AA')
    """
    before, last = divmod(column, 26)
    return (column_name(before - 1) if before > 0 else "") + chr(ord("A") + last)


@lru_cache(maxsize=65_536)
def name_of(hex: Hex) -> str:
    """
    >>> name_of(hex_at(2, 3))
    'C4'
    """
    column, row = column_and_row(hex)
    return f"{column_name(column)}{row + 1}"


def centre_of(hex: Hex) -> tuple[float, float]:
    """Right and down from the map's top left corner, in map units. A unit is the length of a hex's side."""
    column, row = column_and_row(hex)
    return 1 + 1.5 * column, _HEIGHT * (row + 0.5 + column % 2 / 2)


def extent_of(columns: int, rows: int) -> tuple[float, float]:
    """The width and the height of a map, in map units."""
    return 0.5 + 1.5 * columns, _HEIGHT * (rows + (0.5 if columns > 1 else 0))


def distance(start: Hex, end: Hex) -> int:
    """
    >>> distance(hex_at(0, 0), hex_at(3, 3))
    5
    """
    across, down = _axial(end - start)
    return max(abs(across), abs(down), abs(across + down))


def span(starts: Iterable[Hex], ends: Collection[Hex]) -> int:
    """The distance between the nearest hexes of two sets."""
    return min(distance(start, end) for start in starts for end in ends)


def corners_of(hexes: Iterable[Hex]) -> tuple[Hex, Hex]:
    """The top left and the bottom right of the smallest block that holds these."""
    columns, rows = zip(*map(column_and_row, hexes), strict=True)
    return hex_at(min(columns), min(rows)), hex_at(max(columns), max(rows))


def beside(hexes: Iterable[Hex]) -> set[Hex]:
    """Every hex that touches one of these."""
    return {hex + step for hex in hexes for step in DIRECTIONS}


@lru_cache(maxsize=64)
def steps_within(radius: int) -> tuple[Hex, ...]:
    """What to add to a hex to get each one within this distance of it, itself first and the nearest next."""
    rings = (
        ring * DIRECTIONS[side] + along * DIRECTIONS[(side + 2) % 6]
        for ring in range(1, radius + 1)
        for side in range(6)
        for along in range(ring)
    )
    return (0, *rings)


class Wedge(Struct, frozen=True):
    """The sixth of the plane between two directions, and a way in it: so many steps of each of the two."""

    first: Hex
    second: Hex
    firsts: int
    seconds: int

    def hex_in_row(self, start: Hex, row: int, place: int) -> Hex:
        """The row at a distance has one more hex than that distance, counted clockwise from 0."""
        return start + (row - place) * self.first + place * self.second


def wedge_of(start: Hex, end: Hex) -> Wedge:
    """The one that holds the way between two different hexes. On the edge of two, it is the clockwise one."""
    across, down = _axial(end - start)
    for side in range(6):
        firsts, seconds = -down - across, across
        if firsts > 0 and seconds >= 0:
            return Wedge(DIRECTIONS[side], DIRECTIONS[(side + 1) % 6], firsts, seconds)
        # Turn the way a sixth anticlockwise, to compare it with the first wedge again.
        across, down = across + down, -across
    raise ValueError("A hex has no direction from itself.")


def ray(start: Hex, toward: Hex, is_open: Callable[[Hex], bool] = lambda _hex: True) -> Iterator[Hex]:
    """The hex nearest to the straight line at each distance, on past `toward`, and up to the first that is not open.

    Ruling: where the line runs between two hexes it takes the clockwise one, or the other if only that is open.
    """
    wedge = wedge_of(start, toward)
    length = wedge.firsts + wedge.seconds
    for row in count(1):
        place, over = divmod(wedge.seconds * row, length)
        places = (place + 1, place) if 2 * over == length else (place + 1,) if 2 * over > length else (place,)
        hex = next(filter(is_open, (wedge.hex_in_row(start, row, each) for each in places)), None)
        if hex is None:
            return
        yield hex


def has_sight(start: Hex, end: Hex, walls: frozenset[Hex], is_on_map: Callable[[Hex], bool]) -> bool:
    """Whether the line from centre to centre passes through no wall between the two.

    Along an edge it is blocked only if both sides are. Ruling: there, what lies beyond the map counts as a wall.
    """
    if start == end or not walls:
        return True
    wedge = wedge_of(start, end)
    length = wedge.firsts + wedge.seconds
    # A hex's corners stand this far to each side of the line, in thirds of the measure that `over` has.
    corner = length + max(wedge.firsts, wedge.seconds)
    for row in range(1, length):
        place, over = divmod(wedge.seconds * row, length)
        left = wedge.hex_in_row(start, row, place)
        right = left - wedge.first + wedge.second
        if over and wedge.firsts == wedge.seconds:
            if all(side in walls or not is_on_map(side) for side in (left, right)):
                return False
        elif (left in walls and 3 * over < corner) or (right in walls and 3 * (length - over) < corner):
            return False
    return True
