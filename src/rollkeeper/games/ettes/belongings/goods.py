"""Goods as people type them: a list of coins, the book's items, weapons and armor, and anything else by its name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import plainly
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import items, spelled_list
from rollkeeper.core.words import LARGEST_NUMBER, did_you_mean, fold, key_of, listed, plain_text, quoted, whole_number
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes.belongings import pieces
from rollkeeper.games.ettes.belongings.coins import coins_in, spelled_coins, without_thousands
from rollkeeper.games.ettes.character import Armor, Character, Item, Weapon
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.weapon_categories import category_named
from rollkeeper.games.ettes.words.items import ITEM_KINDS, ItemFacts, Slot

_COUNTED = (
    r"(?P<count>\d+) ?x? (?!(?:feet|foot|ft)\b)(?:days? of )?(?P<name>.+)",
    r"(?P<name>.+?) ?\((?P<count>\d+)\)",
    r"(?P<name>.+) x ?(?P<count>\d+)",
)
_AND = r"(?i) (?:and|&) |(?<=\d[dpgsc]) (?=\d+ )"
_IN_HAND = " (in hand)"
_DEEPEST_KIT = 8


class Goods(NamedTuple):
    items: tuple[Item, ...] = ()
    coins: int = 0


class Wanted(NamedTuple):
    """One thing of a list, before it is looked up. With no `number`, none was given."""

    name: str
    number: int | None = None
    in_hand: bool = False


def wanted_in(scene: Play, text: str) -> tuple[list[Wanted], int]:
    """The things of a list, and its coins."""
    things, coins = [], 0
    for part in (part for each in items(without_thousands(text), "The list") for part in _parts(scene, each)):
        if (copper := coins_in(part)) is not None:
            coins += copper
        elif re.fullmatch(r"[-+\d.\s]+|[-+\d.\s]*[-+.][\d\s]*[dpgsc]p?", fold(part)):
            raise Refusal(f"{quoted(part)} is no sum of money. Give whole coins, each with its letter, such as 5g 20s.")
        else:
            things.append(_wanted(part.removesuffix(_IN_HAND))._replace(in_hand=part.endswith(_IN_HAND)))
    return things, coins


def _parts(scene: Play, text: str) -> list[str]:
    """An `and` joins goods where it stands by coins, a count or an item of the book. A `mortar and pestle` is one."""
    text = re.sub("(?i)^and ", "", text)
    parts, edition = re.split(_AND, text), pieces.book_of(scene)
    if not parts[1:] or ":" in text or coins_in(text) is not None or _entry_named(edition, _uncounted(text)):
        return [text]
    is_a_list = any(re.match(r"(?i)\d|an? ", part) for part in parts[1:]) or any(
        coins_in(part) is not None or _entry_named(edition, _uncounted(part)) for part in parts
    )
    return parts if is_a_list else [text]


def _counted(text: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(pattern, text) for pattern in _COUNTED)), None)


def _uncounted(text: str) -> str:
    return found["name"] if (found := _counted(text)) else text


def _wanted(text: str) -> Wanted:
    """
    >>> _wanted("torch (3)")
    Wanted(name='torch', number=3, in_hand=False)
    """
    if re.match(r"-\d|\d+\.\d", text):
        raise Refusal(f"{quoted(text)} has no count that can be carried. Give a whole number from 1.")
    if re.match(r"\d*d\d+(?: ?[-+*x] ?\d+)?(?:[dpgsc]p?$| (?![-+])\S)", fold(text)) and not _is_a_weapon(text):
        raise Refusal(f"{quoted(text)} has dice in place of a number. Roll them, and give what they come to.")
    if coins_in(_uncounted(text)) is not None:
        raise Refusal(f"{quoted(text)} is no sum of money. Give it as one sum, such as 1500g.")
    if found := _counted(text):
        return Wanted(found["name"], whole_number(found["count"], "A count", 1, LARGEST_NUMBER))
    return Wanted(text)


def _is_a_weapon(text: str) -> bool:
    """A weapon that is only dice has those for its name."""
    return ":" in text or re.match(rf"\S+ (?:{'|'.join(TYPES)}|ranged|with)\b", fold(text)) is not None


def singulars(name: str) -> list[str]:
    """A name, and what it may be the plural of, without any article.

    >>> singulars("the Torches")
    ['torches', 'torche', 'torch']
    """
    name = re.sub("^(an?|the) ", "", fold(name))
    return list(dict.fromkeys([name, *filter(None, (name.removesuffix("s"), name.removesuffix("es")))]))


def item_facts(edition: Edition[Character], key: str) -> ItemFacts:
    return facts_of(edition, key, ItemFacts) or ItemFacts()


def _entry_named(edition: Edition[Character], name: str) -> str | None:
    """Only a whole name will do, since a part of one may well be something that the book lacks."""
    typed, keys = {plainly(each).replace(" ", "") for each in singulars(name)}, edition.book.keys_of(*ITEM_KINDS)

    def is_meant(*names: str) -> bool:
        return any(plainly(each).replace(" ", "") in typed for name in names for each in singulars(name)[:2])

    by_name = (key for key in keys if is_meant(key, edition.book.headings[key].name))
    return next(by_name, None) or next((key for key in keys if is_meant(*item_facts(edition, key).synonyms)), None)


def _piece_named(scene: Play, text: str) -> Item | None:
    """None unless the catalog has it or it is spelled out, so that a `silver shield pin` is a thing like any other."""
    for slot, listing in pieces.LISTINGS.items():
        bare, named = pieces.apart(scene, text, slot)
        if slot == "weapon" and (damage := re.search(r":\s*\d*(d)?\d+\b", bare)):
            # A bare number may be a weapon's flat damage, or the start of a note.
            with suppress(*() if damage[1] else (Refusal,)):
                return stowed(pieces.read_weapon(scene, text), slot)
        known = set(map(key_of, listing.entries(scene)))
        for name in singulars(bare):
            rest = pieces.material_in(scene, name)[1].split()
            words = [word for word in rest if word not in (slot, "armour" if slot == "armor" else slot)]
            is_vague = slot != "weapon" and words != rest and "".join(words).strip("0123456789") == ""
            if is_vague or known & {key_of(name), key_of(" ".join(words))}:
                whole = " + ".join([name, *named])
                piece = pieces.read_weapon(scene, whole) if slot == "weapon" else pieces.read_armor(scene, slot, whole)
                return stowed(piece, slot) if piece else None
    return None


def stowed(piece: Weapon | Armor, slot: Slot) -> Item:
    return replace(Item(pieces.name_of(piece, slot)), **{slot: piece})


def item_named(scene: Play, wanted: Wanted) -> Item:
    edition = pieces.book_of(scene)
    if key := _entry_named(edition, wanted.name):
        count = wanted.number or item_facts(edition, key).bundle
        return Item(edition.book.headings[key].name, count, key, in_hand=wanted.in_hand)
    if piece := _piece_named(scene, wanted.name):
        return replace(piece, count=wanted.number or 1)
    return Item(plain_text(wanted.name, "A thing's name", 80), wanted.number or 1, in_hand=wanted.in_hand)


def is_only_a_name(item: Item) -> bool:
    return not (item.entry or item.weapon or item.armor or item.shield)


def likely_meant(scene: Play, item: Item) -> str:
    """For a thing that is only a name, a word on what it resembles, or nothing."""
    if not is_only_a_name(item):
        return ""
    if category_named(fold(item.name)) not in ("", "improvised"):
        return pieces.HOW_TO_NAME_A_WEAPON
    book = pieces.book_of(scene).book
    names = (book.headings[key].name for key in book.keys_of(*ITEM_KINDS))
    return did_you_mean(item.name, [*names, *pieces.LISTINGS["weapon"].entries(scene)])


def read_goods(scene: Play, text: str) -> Goods:
    """A service is bought and never carried."""
    wanted, coins = wanted_in(scene, text)
    found = [item_named(scene, each) for each in wanted]
    for item in found:
        if is_service(scene, item):
            raise Refusal(f"{item.name} is a service, which nobody carries. Buy it.")
        if guess := likely_meant(scene, item):
            scene.dice.say(f"The book has no {quoted(item.name)}, so it is only a name. {guess}", GM_ONLY)
    return unpacked(pieces.book_of(scene), Goods(tuple(found), coins))


def is_service(scene: Play, item: Item) -> bool:
    return bool(item.entry) and pieces.book_of(scene).book.headings[item.entry].kind == "service"


def unpacked(edition: Edition[Character], goods: Goods) -> Goods:
    """With each kit turned into what it contains."""
    parts = [part for item in goods.items for part in _contents(edition, item, 0)]
    coins = goods.coins + sum(part for part in parts if isinstance(part, int))
    return Goods(tuple(part for part in parts if isinstance(part, Item)), coins)


def _contents(edition: Edition[Character], item: Item, depth: int) -> Iterator[Item | int]:
    facts = item_facts(edition, item.entry)
    if not (facts.contains or facts.coins):
        yield item
    yield item.count * (coins_in(facts.coins) or 0)
    for key, count in facts.contains.items():
        if depth > _DEEPEST_KIT or not facts_of(edition, key, ItemFacts):
            raise Refusal(f"{item.name} contains {quoted(key)}, which is no item or contains it in turn. Correct it.")
        yield from _contents(edition, Item(edition.book.headings[key].name, count * item.count, key), depth + 1)


def full_name(item: Item) -> str:
    """With its runes."""
    piece = item.weapon or item.armor or item.shield
    return pieces.with_runes(item.name, piece) if piece else item.name


def title_of(item: Item) -> str:
    """
    >>> title_of(Item("Torch", 3)), title_of(Item("Rope"))
    ('Torch (3)', 'Rope')
    """
    return f"{full_name(item)} ({item.count})" if item.count > 1 else full_name(item)


def worded(goods: Goods) -> str:
    return listed([*map(title_of, goods.items), *([spelled_coins(goods.coins)] if goods.coins else [])], most=30)


def spelled_pack(scene: Play, pack: tuple[Item, ...]) -> str:
    """As `read_goods` reads it."""
    return spelled_list([text for item in pack if (text := _spelled(scene, item))])


def _spelled(scene: Play, item: Item) -> str:
    text = full_name(item)
    if item.weapon:
        text = pieces.spelled(scene, item.weapon, "weapon")
        text = text if ":" in text or item.name in pieces.LISTINGS["weapon"].entries(scene) else f"{item.name}: {text}"
    elif (piece := item.armor or item.shield) and not pieces.spelled(scene, piece, "armor" if item.armor else "shield"):
        return ""
    is_counted = item.count > 1 or item_facts(pieces.book_of(scene), item.entry).bundle > 1 or _counted(text)
    return (f"{item.count} {text}" if is_counted else text) + (_IN_HAND if item.in_hand else "")
