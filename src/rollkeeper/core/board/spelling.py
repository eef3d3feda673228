"""Hexes and lists of them, as people type them and as the file keeps them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rollkeeper.core.board.hexes import Hex, column_and_row, distance, hex_at, name_of, ray
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import fold, listed, quoted

_HEX = r"([a-z]{1,3})(\d{1,4})"
_SPAN = r"\b(?:from )?([a-z]{1,3}\d{1,4}) to ([a-z]{1,3}\d{1,4})\b"
_MOST_NAMED = 1_000_000
"""How many hexes one list may name, counting those that it names again."""


def is_hex(word: str) -> bool:
    return re.fullmatch(_HEX, fold(word)) is not None


def is_hex_of(word: str, columns: int, rows: int) -> bool:
    try:
        read_hex(word, columns, rows)
    except Refusal:
        return False
    return True


def read_hex(word: str, columns: int, rows: int) -> Hex:
    """One hex of a map of this size.

    >>> name_of(read_hex("c04", 20, 20))
    'C4'
    """
    if not (match := re.fullmatch(_HEX, fold(word))):
        raise Refusal(f"{quoted(word)} is no hex. Give its column and its row, as in C4.")
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("a") + 1
    if not (column <= columns and 1 <= int(match[2]) <= rows):
        last = name_of(hex_at(columns - 1, rows - 1))
        raise Refusal(f"The hex {match[0].upper()} is off the map. Name a hex from A1 to {last}.")
    return hex_at(column - 1, int(match[2]) - 1)


def words_of(text: str) -> list[str]:
    """
    >>> words_of("A1, b2 C3 – C5")
    ['a1', 'b2', 'c3-c5']
    """
    return re.findall(r"[^\s,;]+", re.sub(r" ?([-:]) ?", r"\1", re.sub(r"[–—−]|\.\.", "-", fold(text))))


def read_hexes(text: str, columns: int, rows: int) -> frozenset[Hex]:
    """A list of single hexes, straight lines such as A1-F4, blocks such as A1:F4, or `all`.

    >>> spelled(read_hexes("A1-A3, C1:D2", 20, 20))
    'A1:A3,C1:C2,D1:D2'
    """
    found: set[Hex] = set()
    named = 0
    for word in words_of(re.sub(_SPAN, lambda span: _span(span[1], span[2], columns, rows), fold(text))):
        part = _read_part(word, columns, rows)
        if (named := named + len(part)) > _MOST_NAMED:
            raise Refusal(f"That list names more than {_MOST_NAMED:,} hexes. Name each one once.")
        found.update(part)
    return frozenset(found)


def _span(first: str, last: str, columns: int, rows: int) -> str:
    """The word "to" joins two hexes where the line between them and their block are the same."""
    line, area = f"{first}-{last}", f"{first}:{last}"
    if set(_read_part(line, columns, rows)) != set(_read_part(area, columns, rows)):
        reason = f"{first.upper()} to {last.upper()} could be a line or a block."
        raise Refusal(f"{reason} Give {line.upper()} for the line, or {area.upper()} for the block.")
    return line


def _read_part(word: str, columns: int, rows: int) -> list[Hex]:
    if word == "all":
        return list(block(hex_at(0, 0), hex_at(columns - 1, rows - 1)))
    first, sign, last = word.partition(":" if ":" in word else "-")
    start = read_hex(first, columns, rows)
    end = read_hex(last, columns, rows) if sign else start
    if sign == ":" or start == end:
        return list(block(start, end))
    line = ray(start, end, lambda hex: is_within(hex, columns, rows))
    return [start, *islice(line, distance(start, end))]


def is_within(hex: Hex, columns: int, rows: int) -> bool:
    column, row = column_and_row(hex)
    return 0 <= column < columns and 0 <= row < rows


def block(corner: Hex, opposite: Hex) -> Iterator[Hex]:
    """All in the columns and the rows from one hex to another."""
    (left, right), (top, bottom) = map(sorted, zip(column_and_row(corner), column_and_row(opposite), strict=True))
    for column in range(left, right + 1):
        yield from range(hex_at(column, top), hex_at(column, bottom) + 1)


def runs_of(hexes: frozenset[Hex]) -> Iterator[tuple[Hex, Hex]]:
    """The top and the bottom hex of each unbroken stretch of a column."""
    tops = hexes.difference([hex + 1 for hex in hexes])
    bottoms = hexes.difference([hex - 1 for hex in hexes])
    return zip(sorted(tops), sorted(bottoms), strict=True)


def spelled(hexes: Iterable[Hex]) -> str:
    """The list that `read_hexes` reads as these."""
    runs = runs_of(frozenset(hexes))
    return ",".join(name_of(top) if top == bottom else f"{name_of(top)}:{name_of(bottom)}" for top, bottom in runs)


def in_words(hexes: Iterable[Hex]) -> str:
    """For a sentence, which names only the first few."""
    return listed(map(name_of, sorted(hexes)), most=6)
