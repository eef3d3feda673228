"""Weapons, armor, shields, runes, materials and items, as things that a character is tried with and without."""

from contextlib import suppress

from msgspec.structs import replace

from rollkeeper.core.abilities.finding import by_name_only, plainly
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed, spoken
from rollkeeper.forecast.workshop import Thing
from rollkeeper.games.ettes import proficiencies
from rollkeeper.games.ettes.belongings import goods, inventory, pieces, runes
from rollkeeper.games.ettes.character import Armor, Character, Item, Rune, Sheet, Weapon
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.items import RuneFacts, Slot


def gear_named(scene: Play, text: str) -> Thing[Character, HouseRules] | None:
    """A piece, a number of some item, or a rune with its tier or its type. Any other is looked up as an entry."""
    edition = pieces.book_of(scene)
    if plainly(text.partition(":")[0]) in (plainly(each.name) for each in edition.book.headings.values()):
        return None
    for held in (each for creature in scene.creatures.values() for each in inventory.held(creature.sheet)):
        if held.place != "pack" and plainly(text) == plainly(held.item.name):
            return Piece(held.item)
    wanted, _ = goods.wanted_in(scene, text) if text[:1].isdecimal() else ([goods.Wanted(text)], 0)
    if len(wanted) == 1 and not goods.is_only_a_name(item := goods.item_named(scene, wanted[0])):
        if not item.entry:
            return Piece(item)
        if wanted[0].number:
            return _in_play(scene, MoreOf(item))
    with suppress(Refusal):
        rune = runes.read_rune(edition, text, "weapon")
        if set(plainly(edition.book.headings[rune.key].name).split()) - {"rune", "of"} <= set(plainly(text).split()):
            is_bare = plainly(text) in plainly(edition.book.headings[rune.key].name)
            return None if is_bare else _in_play(scene, Inscribed(edition.book.headings[rune.key].name, rune))
    return None


def _in_play(scene: Play, thing: Thing[Character, HouseRules]) -> Thing[Character, HouseRules]:
    if thing.keys[0] not in scene.edition.book:
        raise by_name_only(thing.name)
    return thing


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

    def is_had_by(self, scene: Play, creature: Character) -> bool:
        return False

    def give(self, scene: Play, name: str) -> str:
        had = sum(item.count for item in scene[name].sheet.pack if item.entry == self._item.entry)
        more = goods.unpacked(scene.edition, goods.Goods((self._item,)))
        put_sheet(scene, name, inventory.with_goods(scene[name].sheet, more))
        return f"That is on top of the {had} that {name} has." if had else ""

    def take(self, scene: Play, name: str) -> str:
        return ""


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
