"""Alternate rules, "Mythic Perks": their two effects on a sheet, and suppressing them."""

from collections.abc import Collection

from msgspec.structs import replace

from rollkeeper.games.ettes.character import Sheet
from rollkeeper.games.ettes.words.mythic import SUPPRESSION


def suppressed(sheet: Sheet) -> list[str]:
    return [key for key in dict(sheet.choices).get(SUPPRESSION, "").split(",") if key]


def awarded(sheet: Sheet, keys: Collection[str]) -> Sheet:
    return replace(sheet, abilities=tuple(dict.fromkeys((*sheet.abilities, *keys))))


def without(sheet: Sheet, key: str) -> Sheet:
    return suppressing(replace(sheet, abilities=tuple(each for each in sheet.abilities if each != key)), [key], [])


def suppressing(sheet: Sheet, keys: Collection[str], off: Collection[str]) -> Sheet:
    """Of these effects, those that are `off` are suppressed and the others at work."""
    picks = ",".join([*(key for key in suppressed(sheet) if key not in keys), *off])
    choices = dict(sheet.choices) | {SUPPRESSION: picks}
    return replace(sheet, choices=tuple(each for each in choices.items() if each[1]))
