"""Weapons, armor, shields, runes, materials and items, as things that a character is tried with and without."""

import re

from msgspec.structs import replace

from rollkeeper.core.abilities.finding import by_name_only, names_of, plainly
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed, spoken
from rollkeeper.forecast.design.things import OwnEntry
from rollkeeper.forecast.design.workshop import Thing, Workshop
from rollkeeper.games.ettes import proficiencies
from rollkeeper.games.ettes.belongings import goods, inventory, pieces, runes
from rollkeeper.games.ettes.character import Armor, Character, Item, Rune, Sheet, Weapon
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.items import RuneFacts, Slot

_BESIDE_A_RUNE = re.compile(rf"t?\d+|i{{1,3}}|iv|tier|{'|'.join(TYPES)}")


def gear_named(
    workshop: Workshop[Character, HouseRules], scene: Play, text: str
) -> Thing[Character, HouseRules] | None:
    """A piece, an item with or without a count, or a rune with its tier or type. An entry's own name is none."""
    edition = pieces.book_of(scene)
    if plainly(text.partition(":")[0]) in (plainly(each.name) for each in edition.book.headings.values()):
        return None
    wanted = goods.wanted_in(scene, text)[0] if re.match(r"\d+ ?x? [^\W\d]", text) else [goods.Wanted(text)]
    if len(wanted) == 1 and not goods.is_only_a_name(item := goods.item_named(scene, wanted[0])):
        if not item.entry:
            return Piece(item)
        _check_in_play(scene, item.entry, item.name)
        return MoreOf(item) if wanted[0].number else OwnEntry(workshop, scene.edition.book[item.entry])
    for weapon in (weapon for creature in scene.creatures.values() for weapon in creature.sheet.weapons):
        if plainly(text) == plainly(weapon.name):
            return Piece(goods.stowed(replace(weapon, runes=()), "weapon"))
    words = set(plainly(text).split()) - {"rune", "of"}
    for key, title in names_of(edition, edition.book.keys_of("rune")).items():
        own = set(plainly(title).split()) - {"rune", "of"}
        if own < words and all(map(_BESIDE_A_RUNE.fullmatch, words - own)):
            _check_in_play(scene, key, title)
            rune = runes.read_rune(edition, text, (facts_of(edition, key, RuneFacts) or RuneFacts()).on[0])
            return Inscribed(edition.book.headings[rune.key].name, rune)
    return None


def _check_in_play(scene: Play, key: str, title: str) -> None:
    if key not in scene.edition.book:
        raise by_name_only(title)


def put_sheet(scene: Play, name: str, sheet: Sheet) -> None:
    scene.put(scene.game.recompute(scene, scene[name], replace(scene[name], sheet=sheet)))


def _in_use(sheet: Sheet, slot: Slot) -> Weapon | Armor | None:
    return next(iter(sheet.weapons), None) if slot == "weapon" else sheet.armor if slot == "armor" else sheet.shield


def _with_piece(sheet: Sheet, slot: Slot, piece: Weapon | Armor) -> Sheet:
    """In place of the one in use."""
    if isinstance(piece, Weapon):
        return replace(sheet, weapons=(piece, *sheet.weapons[1:]))
    return replace(sheet, **{slot: piece})


class Piece(Thing[Character, HouseRules]):
    """A weapon, armor or a shield. One that is named without runes stands for any of its name that is in use."""

    def __init__(self, item: Item) -> None:
        self.name, self._item = goods.full_name(item).capitalize(), item
        self._slot: Slot = "weapon" if item.weapon else "armor" if item.armor else "shield"

    def is_had_by(self, scene: Play, creature: Character) -> bool:
        return self._held_by(creature) is not None

    def give(self, scene: Play, name: str) -> str:
        sheet, piece = scene[name].sheet, self._item.weapon or self._item.armor or self._item.shield
        assert piece is not None
        before = _in_use(sheet, self._slot)
        put_sheet(scene, name, _with_piece(sheet, self._slot, piece))
        told = [f"It takes the place of {name}'s {pieces.name_of(before, self._slot)}."] if before else []
        if isinstance(piece, Weapon) and not proficiencies.can_wield(scene[name], piece):
            told.append(f"{name} is not proficient with it.")
        return " ".join([*told, *filter(None, [proficiencies.why_not_worn(scene[name])])])

    def take(self, scene: Play, name: str) -> str:
        while held := self._held_by(scene[name]):
            put_sheet(scene, name, inventory.without(scene[name].sheet, held))
        left = _in_use(scene[name].sheet, self._slot)
        return f"Without it, {name} has {pieces.name_of(left, self._slot) if left else f'no {self._slot}'}."

    def _held_by(self, character: Character) -> inventory.Held | None:
        in_use = (each for each in inventory.held(character.sheet) if each.place == self._slot)
        wanted = goods.full_name(self._item)
        return next((each for each in in_use if wanted in (each.item.name, goods.full_name(each.item))), None)


class MoreOf(Thing[Character, HouseRules]):
    """So many of an item, on top of any that the character has."""

    def __init__(self, item: Item) -> None:
        self.name, self.keys, self._item = goods.title_of(item), (item.entry,), item

    def give(self, scene: Play, name: str) -> str:
        had = sum(item.count for item in scene[name].sheet.pack if item.entry == self._item.entry)
        more = goods.unpacked(scene.edition, goods.Goods((self._item,)))
        put_sheet(scene, name, inventory.with_goods(scene[name].sheet, more))
        return f"That is on top of the {had} that {name} has." if had else ""


class Inscribed(Thing[Character, HouseRules]):
    """A rune of some tier. It goes on the first piece in use that takes it, in place of the same rune of another."""

    def __init__(self, title: str, rune: Rune) -> None:
        self.name, self.keys, self._rune = f"{title} {rune.tier} {rune.pick}".strip(), (rune.key,), rune

    def is_had_by(self, scene: Play, creature: Character) -> bool:
        return any(self._rune in piece.runes for _, piece in self._places(scene, creature.sheet))

    def give(self, scene: Play, name: str) -> str:
        sheet, reasons = scene[name].sheet, []
        for slot, piece in self._places(scene, sheet):
            kept = tuple(each for each in piece.runes if not runes.is_alike(each, self._rune))
            inscribed = replace(piece, runes=(*kept, self._rune))
            if reason := runes.why_not_inscribed(scene.edition, inscribed, slot):
                reasons.append(reason)
                continue
            put_sheet(scene, name, _with_piece(sheet, slot, inscribed))
            replaced = [runes.spelled_rune(each) for each in piece.runes if each not in kept]
            instead = f", in place of {listed(replaced)}" if replaced else ""
            return f"It goes on {name}'s {pieces.name_of(piece, slot)}{instead}."
        lacks = f"It needs {listed(self._slots(scene), 'or')} to go on."
        raise Refusal(f"{name} cannot be given {self.name}. {reasons[0] if reasons else lacks} Try someone else.")

    def take(self, scene: Play, name: str) -> str:
        for slot, piece in self._places(scene, scene[name].sheet):
            bare = replace(piece, runes=tuple(each for each in piece.runes if each != self._rune))
            put_sheet(scene, name, _with_piece(scene[name].sheet, slot, bare))
        return ""

    def _slots(self, scene: Play) -> tuple[Slot, ...]:
        return (facts_of(scene.edition, self._rune.key, RuneFacts) or RuneFacts()).on

    def _places(self, scene: Play, sheet: Sheet) -> list[tuple[Slot, Weapon | Armor]]:
        return [(slot, piece) for slot in self._slots(scene) if (piece := _in_use(sheet, slot))]


def give_material(scene: Play, name: str, key: str) -> str:
    sheet = scene[name].sheet
    if sheet.armor is None:
        raise Refusal(f"{name} wears no armor to be made of it. Name the armor too, as in light {spoken(key)}.")
    put_sheet(scene, name, replace(sheet, armor=replace(sheet.armor, material=key)))
    return f"{name}'s {pieces.name_of(sheet.armor, 'armor')} is made of it."
