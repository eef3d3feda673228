"""A weapon, armor or a shield with its material and its runes, such as `light mithril armor + mobility 2`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import plainly
from rollkeeper.core.catalog import Listing
from rollkeeper.core.entry_fields import with_book
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import fold, listed, quoted, spoken
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import gear
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.belongings import runes
from rollkeeper.games.ettes.character import Armor, Character, Weapon
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.weapon_categories import category_named
from rollkeeper.games.ettes.words.items import MaterialFacts, Slot

Piece = TypeVar("Piece", Weapon, Armor)
LISTINGS: dict[Slot, Listing] = {"weapon": gear.WEAPONS, "armor": gear.ARMORS, "shield": gear.SHIELDS}
_BEFORE_A_RUNE = re.compile(r"\s*\+\s*(?=[^\W\d])|\s+with\s+", re.IGNORECASE)
HOW_TO_NAME_A_WEAPON = "A weapon of another name needs its dice, and runes follow it: Fang: d6 slashing + vampiric 2."
_STANDARD = ("cloth", "leather", "metal")
"""Armor, "Armor Materials": the basic ones, which give nothing."""


def book_of(scene: Play) -> Edition[Character]:
    return with_book(LIBRARY, scene.edition)


def apart(scene: Play, text: str, slot: Slot) -> tuple[str, list[str]]:
    """The piece itself, and each of its runes. A name before a colon, or in the catalog, may hold anything."""
    if fold(text) in map(fold, LISTINGS[slot].entries(scene)):
        return text, []
    name, colon, rest = text.rpartition(":")
    bare, *named = _BEFORE_A_RUNE.split(rest)
    return name + colon + bare, named


def material_in(scene: Play, text: str) -> tuple[str, str]:
    """The key of the material that a name holds, and the rest of that name."""
    edition, words = book_of(scene), f" {fold(text)} "
    spellings = dict.fromkeys(_STANDARD, "")
    for key in edition.book.keys_of("material"):
        names = (
            key,
            edition.book.headings[key].name,
            *(facts_of(edition, key, MaterialFacts) or MaterialFacts()).synonyms,
        )
        spellings |= {plainly(name).removesuffix(" armor"): key for name in names}
    for spelling in sorted(spellings, key=len, reverse=True):
        if f" {spelling} " in words:
            return spellings[spelling], words.replace(f" {spelling} ", " ", 1).strip()
    return "", text


def read_weapon(scene: Play, text: str) -> Weapon:
    """Ruling: the book's materials are for armor, so that of a weapon is only a part of its name."""
    bare, named = apart(scene, text, "weapon")
    try:
        weapon = gear.read_weapon(scene, bare)
    except Refusal as refusal:
        material, rest = material_in(scene, bare)
        if ":" in bare or rest in ("", bare):
            if ":" not in bare and " " in bare.strip() and category_named(fold(bare)):
                refusal.typed = HOW_TO_NAME_A_WEAPON
            raise
        weapon = replace(gear.read_weapon(scene, rest), name=fold(bare))
        _tell_ornament(scene, material, "a weapon")
    return _inscribed(scene, weapon, named, "weapon")


def read_armor(scene: Play, slot: Slot, text: str) -> Armor | None:
    bare, named = apart(scene, text, slot)
    listing, piece = LISTINGS[slot], None
    try:
        piece = gear.read_armor(scene, listing, bare)
    except Refusal:
        material, rest = material_in(scene, re.sub("[()]", " ", bare))
        words = [word for word in fold(rest).split() if word not in (slot, "armour")]
        if " ".join(words) == fold(bare):
            raise
        if not words:
            kinds = listed(listing.entries(scene), "or")
            raise Refusal(f"{quoted(bare)} does not say which {slot} it is. Add {kinds}.") from None
        piece = gear.read_armor(scene, listing, " ".join(words))
        piece = piece and replace(piece, material=material)
        _tell_ornament(scene, material if slot == "shield" else "", "a shield")
    if piece is None and named:
        raise Refusal(f"A rune needs {slot} to go on. Name that first.")
    return piece and _inscribed(scene, piece, named, slot)


def tell_if_idle(scene: Play, what: str) -> None:
    if not scene.edition.with_book:
        scene.dice.say(f"{what} are only names until the house rule Abilities is book.", GM_ONLY)


def _tell_ornament(scene: Play, material: str, what: str) -> None:
    if material:
        name = book_of(scene).book.headings[material].name
        scene.dice.say(f"{name} gives {what} nothing but its name: the book's materials are for armor.", GM_ONLY)


def _inscribed(scene: Play, piece: Piece, named: list[str], slot: Slot) -> Piece:
    for text in named:
        rune = runes.read_rune(book_of(scene), text, slot)
        if any(runes.is_alike(rune, each) for each in piece.runes):
            raise Refusal(f"The rune {quoted(text)} is given twice, and a piece bears it once. Keep one.")
        piece = replace(piece, runes=(*piece.runes, rune))
    if named:
        scene.forbid(runes.why_not_inscribed(book_of(scene), piece, slot))
    if named or (slot == "armor" and isinstance(piece, Armor) and piece.material):
        tell_if_idle(scene, "Materials and runes")
    return piece


def told_apart(weapons: Iterable[Weapon]) -> tuple[Weapon, ...]:
    """An attack finds its weapon by name, so one that differs in its runes from an earlier of that name is numbered."""
    found: list[Weapon] = []
    for weapon in weapons:
        name, number = weapon.name, 1
        while any(each.name == name and each.runes != weapon.runes for each in found):
            number += 1
            name = f"{weapon.name} {number}"
        found.append(weapon if number == 1 else replace(weapon, name=name))
    return tuple(found)


def name_of(piece: Weapon | Armor, slot: Slot) -> str:
    """
    >>> name_of(Armor("light", 2, material="hide_armor"), "armor"), name_of(Armor("3", 3), "shield")
    ('light hide armor', 'shield 3')
    """
    if isinstance(piece, Weapon):
        return piece.name
    material, name = spoken(piece.material.removesuffix("_armor")), piece.name.removesuffix(f" {slot}")
    return " ".join(filter(None, (material, slot, name) if name.isdecimal() else (name, material, slot)))


def with_runes(name: str, piece: Weapon | Armor) -> str:
    return " + ".join([name, *map(runes.spelled_rune, piece.runes)])


def spelled(scene: Play, piece: Weapon | Armor, slot: Slot) -> str:
    """As its field reads it. Armor has no spelling but its name, so none if its definition has changed since."""
    bare = replace(piece, runes=())
    if isinstance(bare, Weapon):
        if bare.name in gear.WEAPONS.entries(scene):
            with suppress(Refusal):
                if gear.read_weapon(scene, bare.name) == bare:
                    return with_runes(bare.name, piece)
        gear.read_weapon(scene, text := gear.spelled_weapon(bare))
        return with_runes(text, piece)
    with suppress(Refusal):
        if gear.read_armor(scene, LISTINGS[slot], bare.name) == replace(bare, material=""):
            return with_runes(name_of(bare, slot) if bare.material else bare.name, piece)
    return ""
