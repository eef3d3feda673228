"""What a character carries, as rows on the screens, each with the buttons that handle it."""

from collections.abc import Iterator

from rollkeeper.core.panel import Action
from rollkeeper.core.repertoire import Thing
from rollkeeper.games.ettes import attacks
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.belongings import goods, inventory
from rollkeeper.games.ettes.belongings.coins import coins_in, spelled_coins
from rollkeeper.games.ettes.belongings.inventory import Held
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.weapon_categories import hands_of
from rollkeeper.games.ettes.words.items import ITEM_KINDS


def things_of(character: Character) -> list[Thing]:
    """The purse, then what is in use, then the pack. Without the book, a sheet with neither coins nor pack has none."""
    sheet, name = character.sheet, character.name
    if not (attacks.by_the_book(character) or sheet.coins or sheet.pack):
        return []
    purse = [
        Action("Buy…", "buy", {"name": name}),
        Action("Give…", "give", {"from": name}),
        Action("Pay or drop…", "take", {"name": name}),
        Action(f"Give to {name}…", "give", {"name": name}),
        Action("Split among the party…", "split", {"from": [name]}),
    ]
    stacks: dict[str, list[Held]] = {}
    for each in sorted(inventory.held(sheet), key=lambda each: not each.is_in_use):
        stacks.setdefault(goods.full_name(each.item), []).append(each)
    coins = Thing("Coins", (spelled_coins(sheet.coins) if sheet.coins else "none",), (), purse)
    return [coins, *(_thing(character, title, places) for title, places in stacks.items())]


def _thing(character: Character, title: str, places: list[Held]) -> Thing:
    item, count = places[0].item, sum(each.item.count for each in places)
    piece = item.weapon or item.armor or item.shield
    runes = piece.runes if piece else ()
    entries = (item.entry, item.armor.material if item.armor else "", *(rune.key for rune in runes))
    notes = (f"{count} of them" if count > 1 else "", _state_of(character, places[0]))
    actions = [
        *_handling(character, title, places),
        Action("Give…", "give", {"from": character.name, "goods": title}),
        Action("Drop…", "take", {"name": character.name, "goods": title}),
    ]
    shown = title[0].upper() + title[1:]
    return Thing(shown, tuple(filter(None, notes)), tuple(dict.fromkeys(filter(None, entries))), actions)


def _state_of(character: Character, held: Held) -> str:
    if held.place == "weapon":
        return "wielded" if held.item.weapon == character.sheet.weapons[0] else "at hand"
    return "worn" if held.place == "armor" else "in hand" if held.is_in_use else "in the pack"


def _handling(character: Character, title: str, places: list[Held]) -> Iterator[Action]:
    item, weapons, own = places[0].item, character.sheet.weapons, {"name": character.name, "thing": title}
    is_in_use, is_packed = places[0].is_in_use, not places[-1].is_in_use
    if item.weapon:
        if weapons[:1] != (item.weapon,) or "disarmed" in LIBRARY.in_force(character).labels:
            yield Action("Wield", "wield", own, instant=True)
        if weapons and is_packed and hands_of(item.weapon) < 2:
            yield Action("Wield in the off hand", "wield", {**own, "off_hand": True}, instant=True)
    elif not is_in_use:
        yield Action("Wear" if item.armor else "Take in hand", "wear" if item.armor else "wield", own, instant=True)
    if is_in_use:
        yield Action("Take off" if item.armor else "Stow", "stow", own, instant=True)


def suggestions_for(character: Character, command: str) -> dict[str, str]:
    """What the book sells, with its prices and the free things last; or else what the character has."""
    if command != "buy":
        return {name: name for each in inventory.held(character.sheet) for name in [goods.full_name(each.item)]}
    edition = LIBRARY.of(character)
    prices = {
        edition.book.headings[key].name: goods.item_facts(edition, key).price
        for key in edition.book.keys_of(*ITEM_KINDS)
    }
    on_sale = sorted((not coins_in(price), name, price) for name, price in prices.items() if price)
    return {name: name if is_free else f"{name}, {price}" for is_free, name, price in on_sale}
