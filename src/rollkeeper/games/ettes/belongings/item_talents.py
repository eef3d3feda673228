"""The entries that a sheet's goods give: its items, its armor's material, and the runes of what it has in use."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.effects import Effect
from rollkeeper.core.kits import talent
from rollkeeper.games.ettes.character import Character, Rune, Sheet
from rollkeeper.games.ettes.words.items import IN_HAND

_PACK, _STOWED_SHIELD, _BASH = "packed_gear", "stowed_shield", "with:shield_bash"


def item_talents(edition: Edition[Character], sheet: Sheet) -> Iterator[tuple[str, Effect]]:
    choices, in_hand = dict(sheet.choices), {item.entry for item in sheet.pack if item.in_hand}
    keys = [
        *(item.entry for item in sheet.pack),
        _PACK if sheet.pack else "",
        sheet.armor.material if sheet.armor else "",
    ]
    for key in dict.fromkeys(key for key in keys if key in edition.book):
        _, carrier = talent(edition, key, choices)
        yield key, replace(carrier, notes=(IN_HAND,) if key in in_hand else ())
    penalty = sum(item.shield.penalty * item.count for item in sheet.pack if item.shield)
    if penalty and _STOWED_SHIELD in edition.book:
        yield talent(edition, _STOWED_SHIELD, choices, penalty)
    yield from dict.fromkeys(_rune_talents(edition, sheet))


def _rune_talents(edition: Edition[Character], sheet: Sheet) -> Iterator[tuple[str, Effect]]:
    """Each notes the tag of an attack that is made with its own piece."""
    for weapon in sheet.weapons:
        yield from _of_one_piece(edition, weapon.runes, None)
    for piece in (sheet.armor, sheet.shield):
        yield from _of_one_piece(edition, piece.runes if piece else (), _BASH)


def _of_one_piece(
    edition: Edition[Character], runes: tuple[Rune, ...], tag: str | None
) -> Iterator[tuple[str, Effect]]:
    """Two of one name differ in their type, and so in their labels, or else only the stronger would count."""
    for rune in (each for each in runes if each.key in edition.book):
        key, carrier = talent(edition, rune.key, {rune.key: rune.pick}, tier=rune.tier)
        has_twin = sum(each.key == rune.key for each in runes) > 1
        label = f"{carrier.label} of {rune.pick}" if has_twin else carrier.label
        yield key, replace(carrier, label=label, notes=(tag or rune.tag,))
