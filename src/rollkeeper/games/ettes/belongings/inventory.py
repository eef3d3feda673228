"""What a sheet holds, and how goods join it and leave it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import matching
from rollkeeper.core.command import Result
from rollkeeper.core.deferred import defer
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.fields import LONGEST_LIST
from rollkeeper.core.report import Report, pairs
from rollkeeper.core.words import LARGEST_NUMBER, did_you_mean, listed, quoted
from rollkeeper.games.ettes.belongings.coins import spelled_coins, within_bounds
from rollkeeper.games.ettes.character import Character, Item, Sheet

if TYPE_CHECKING:
    from rollkeeper.games.ettes.belongings import goods, runes
else:
    defer(globals(), "rollkeeper.games.ettes.belongings", "goods runes")


class Held(NamedTuple):
    """A thing on a sheet: in the pack, or in use as one of its weapons, its armor or its shield."""

    item: Item
    place: Literal["pack", "weapon", "armor", "shield"]

    @property
    def is_in_use(self) -> bool:
        return self.place != "pack" or self.item.in_hand


def held(sheet: Sheet) -> Iterator[Held]:
    yield from (Held(item, "pack") for item in sheet.pack)
    yield from (Held(goods.stowed(weapon, "weapon"), "weapon") for weapon in sheet.weapons)
    if sheet.armor:
        yield Held(goods.stowed(sheet.armor, "armor"), "armor")
    if sheet.shield:
        yield Held(goods.stowed(sheet.shield, "shield"), "shield")


def find(character: Character, word: str, *, in_use: bool | None = None) -> list[Held]:
    """Each place where it has the one thing that a word names, the pack first.

    Of several things that fit, those are meant that are `in_use`, or that are not.
    """
    everything = list(held(character.sheet))
    names = {goods.full_name(each.item): goods.full_name(each.item) for each in everything}
    found = next(filter(None, (matching(each, names) for each in [word, *goods.singulars(word)])), [])
    likely = {goods.full_name(each.item) for each in everything if each.is_in_use == in_use}
    found = [word] if word in found else [name for name in found if name in likely] or found
    if len({name.casefold() for name in found}) > 1:
        raise Refusal(f"{quoted(word)} could be {listed(found, 'or')}. Type more.")
    if not found:
        has = f"They have {listed(names, most=20)}." if names else "They carry nothing."
        raise Refusal(f"{character.name} has no {quoted(word)}. {did_you_mean(word, names) or has}")
    return [each for each in everything if goods.full_name(each.item) in found]


def _stacks_with(one: Item, another: Item) -> bool:
    is_named_alike = bool(set(goods.singulars(one.name)[:2]) & set(goods.singulars(another.name)[:2]))
    return is_named_alike and replace(one, name="", count=1) == replace(another, name="", count=1)


def with_goods(sheet: Sheet, new: goods.Goods) -> Sheet:
    pack = list(sheet.pack)
    for item in new.items:
        place = next((place for place, each in enumerate(pack) if _stacks_with(each, item)), None)
        if place is None:
            pack.append(item)
        else:
            pack[place] = replace(pack[place], count=pack[place].count + item.count)
    if len(pack) > LONGEST_LIST or any(item.count > LARGEST_NUMBER for item in pack):
        raise Refusal(f"A pack holds {LONGEST_LIST} kinds of thing, and {LARGEST_NUMBER:,} of each. Give fewer.")
    return replace(sheet, pack=tuple(pack), coins=within_bounds(sheet.coins + new.coins))


def without(sheet: Sheet, thing: Held, count: int = 1) -> Sheet:
    item, place = thing
    if place == "pack":
        fewer = (replace(each, count=each.count - count) if each is item else each for each in sheet.pack)
        return replace(sheet, pack=tuple(each for each in fewer if each.count > 0))
    if item.weapon:
        first = sheet.weapons.index(item.weapon)
        return replace(sheet, weapons=sheet.weapons[:first] + sheet.weapons[first + 1 :])
    return replace(sheet, **{place: None})


def paid(character: Character, coins: int, what: str = "That is") -> Sheet:
    """Nobody has less than nothing, even by the GM's word."""
    sheet = character.sheet
    if coins > sheet.coins:
        has, short = spelled_coins(sheet.coins) if sheet.coins else "no coins", spelled_coins(coins - sheet.coins)
        reason = f"{what} {spelled_coins(coins)}, and {character.name} has {has}. Find {short} more."
        raise Refusal(reason, code=Code.CANNOT_PAY)
    return replace(sheet, coins=sheet.coins - coins)


def taken(
    edition: Edition[Character], character: Character, wanted: Iterable[goods.Wanted], coins: int
) -> tuple[Sheet, goods.Goods]:
    """The sheet without these, and the goods themselves. With no count it is one, or what is left of a bundle."""
    sheet, found = paid(character, coins), []
    for name, count, _ in wanted:
        places = find(replace(character, sheet=sheet), name)
        item, there = places[0].item, sum(each.item.count for each in places)
        due = count or min(there, goods.item_facts(edition, item.entry).bundle)
        if due > there:
            raise Refusal(f"{character.name} has only {there} of {goods.full_name(item)}. Name fewer.")
        for each in places:
            if part := min(due, each.item.count):
                sheet, due = without(sheet, each, part), due - part
                found.append(replace(each.item, count=part, in_hand=False))
    return sheet, goods.Goods(with_goods(Sheet(), goods.Goods(tuple(found))).pack, coins)


def emptied(sheet: Sheet) -> tuple[Sheet, goods.Goods]:
    """Its pack and its purse. What it wears and wields is taken only by name, since that may be its hide and claws."""
    loose = tuple(replace(item, in_hand=False) for item in sheet.pack)
    return replace(sheet, pack=(), coins=0), goods.Goods(loose, sheet.coins)


def used_up(edition: Edition[Character], character: Character, key: str) -> Character:
    """What has been drawn from a consumed item's pool leaves the pack, beginning with one that is in hand."""
    stacks = [item for item in character.sheet.pack if item.entry == key]
    if not stacks or not goods.item_facts(edition, key).consumed:
        return character
    sheet, due = character.sheet, dict(character.drawn).get(key, 0)
    for item in sorted(stacks, key=lambda item: not item.in_hand):
        if part := min(due, item.count):
            sheet, due = without(sheet, Held(item, "pack"), part), due - part
    return replace(character, sheet=sheet, drawn=tuple(each for each in character.drawn if each[0] != key))


def details(sheet: Sheet) -> Result:
    """For the sheet's JSON."""
    counts: dict[str, int] = {}
    for item in sheet.pack:
        name = goods.full_name(item).lower()
        counts[name] = counts.get(name, 0) + item.count
    in_use = (*((each.name, each) for each in sheet.weapons), ("armor", sheet.armor), ("shield", sheet.shield))
    return {
        "coins": sheet.coins,
        "items": counts,
        "in_hand": [item.name.lower() for item in sheet.pack if item.in_hand],
        "material": (sheet.armor and sheet.armor.material.replace("_", " ")) or None,
        "runes": {name: list(map(runes.spelled_rune, piece.runes)) for name, piece in in_use if piece and piece.runes},
    }


def card(sheet: Sheet) -> list[Report]:
    """Nothing for a sheet that has only plain gear, which the rest of the card names."""
    in_use = [each for each in held(sheet) if each.place != "pack"]
    is_fitted = any(piece and piece.runes for piece in (*sheet.weapons, sheet.armor, sheet.shield))
    if not (
        sheet.pack or sheet.coins or is_fitted or any(each and each.material for each in (sheet.armor, sheet.shield))
    ):
        return []
    facts = {
        "Coins": spelled_coins(sheet.coins) if sheet.coins else "none",
        "In use": ", ".join(goods.title_of(each.item) for each in in_use),
        "In hand": ", ".join(goods.title_of(item) for item in sheet.pack if item.in_hand),
        "Pack": ", ".join(goods.title_of(item) for item in sheet.pack if not item.in_hand),
    }
    return [pairs("Carried", facts)]
