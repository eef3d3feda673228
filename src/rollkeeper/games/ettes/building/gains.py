"""What came with each level.

A sheet's `gains` have what was chosen through the rules. What the GM typed in has no level of its own: it counts
against the earliest level that could have given it, and stays when a level goes.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from rollkeeper.games.ettes.character import Gain, Sheet

Kind: TypeAlias = Literal[
    "start", "points", "perk", "spell", "choice", "path", "secondary_class", "secondary_level", "secondary_path"
]
"""`start` has the level at which a character was built, and a `choice` is ENTRY:PICK. The others have a key."""


class Slot(NamedTuple):
    """Room for one perk or spell, of a tier from `low` to `high`, and the key of what fills it."""

    level: int
    low: int
    high: int
    key: str = ""


def with_gain(sheet: Sheet, level: int, kind: Kind, key: str) -> Sheet:
    return replace(sheet, gains=(*sheet.gains, Gain(level, kind, key)))


def gains_of(sheet: Sheet, kind: Kind) -> list[Gain]:
    return [gain for gain in sheet.gains if gain.kind == kind]


def filled(slots: Sequence[Slot], held: Iterable[tuple[str, int]], gains: Iterable[Gain]) -> list[Slot]:
    """Put what a character has, each with its tier, into the slots. What fits none takes the last that is free.

    >>> slots = [Slot(4, 1, 1), Slot(5, 1, 2), Slot(6, 1, 2)]
    >>> [slot.key for slot in filled(slots, [("fleet", 1), ("hardy", 2)], [Gain(6, "perk", "fleet")])]
    ['', 'hardy', 'fleet']
    """
    result, left = list(slots), list(held)

    def free(tier: int | None = None) -> list[int]:
        return [
            at for at, slot in enumerate(result) if not slot.key and (tier is None or slot.low <= tier <= slot.high)
        ]

    for gain in gains:
        if found := next((each for each in left if each[0] == gain.key), None):
            own = [at for at in (*free(found[1]), *free()) if result[at].level == gain.level]
            if own:
                result[own[0]] = result[own[0]]._replace(key=gain.key)
                left.remove(found)
    misfits = []
    for key, tier in sorted(left, key=lambda each: -each[1]):
        if places := free(tier):
            result[places[0]] = result[places[0]]._replace(key=key)
        else:
            misfits.append(key)
    for at, key in zip(reversed(free()), misfits, strict=False):
        result[at] = result[at]._replace(key=key)
    return result
