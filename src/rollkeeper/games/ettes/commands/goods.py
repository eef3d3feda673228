"""Giving, taking, buying and splitting coins and things."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.finding import find_key, matching, names_of
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess, uphold
from rollkeeper.core.command import Arg, Cost, Name, command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.paying import commit, pay, table_facts
from rollkeeper.core.sides import are_opposed, is_enemy
from rollkeeper.core.words import counted, fold, listed, quoted
from rollkeeper.games.ettes.belongings import goods, inventory
from rollkeeper.games.ettes.belongings.coins import coins_in, read_coins, shares, spelled_coins
from rollkeeper.games.ettes.belongings.goods import Goods, Wanted, worded
from rollkeeper.games.ettes.belongings.pieces import book_of, tell_if_idle
from rollkeeper.games.ettes.character import Item, Sheet
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.words.items import ITEM_KINDS

TOPIC = "Goods"
EVERYTHING = "everything"
_A_LIST = "Coins and things joined by commas, such as 5g 20s, 2 healing potions, a silver key."
Things: TypeAlias = Annotated[str, Arg(_A_LIST, flag="goods", rest=True)]


def change(scene: Play, name: str, sheet: Sheet) -> None:
    scene.put(scene.game.recompute(scene, scene[name], replace(scene[name], sheet=sheet)))


def pay_as_for(scene: Play, attempt: Attempt) -> None:
    """The price of an action without its steps, since drawing would also pick up a weapon that has been dropped."""
    name, assessment = attempt.actor, assess(scene, attempt)
    uphold(scene, name, *assessment.objections)
    if price := commit(scene, name, attempt.action, assessment.price)[0]:
        pay(scene, name, price, assessment.title)


def check_able(scene: Play, name: str) -> None:
    """A player's character handles goods only while it can act. The GM may always rob or dress the fallen."""
    if scene.by_player:
        uphold(scene, name, ACTIONS.why_helpless(scene[name]))


def check_no_fight_for_armor(scene: Play, name: str) -> None:
    """Ruling: the book gives no time for armor, and a round is six seconds."""
    scene.forbid("Armor takes too long to put on or take off in a fight." if scene.in_fight(name) else None)


@command("give", 'give Kara "5g, 2 healing potions"', TOPIC, forcible=True, players=("from", "name", "goods"))
def give(
    scene: Play,
    name: Annotated[str, Arg("Who gets them.", "name", for_a_group="Name one, or use split to share things out.")],
    text: Things,
    *,
    giver: Annotated[str | None, Arg("Whose they are. With nobody, the GM's.", "name", flag="from")] = None,
    cost: Cost = None,
) -> None:
    """Give coins or things, from the GM or from another creature, whose pack and purse are called everything."""
    if giver == name:
        raise Refusal(f"{name} has those already. Name another to give them to.")
    is_willing = giver is not None and (scene.by_player or not are_opposed(scene[giver], scene[name]))
    if giver and is_willing and scene.in_fight(giver) and not ACTIONS.why_helpless(scene[giver]):
        pay_as_for(scene, Attempt(giver, "draw", cost=cost, title="handing something over"))
    elif cost is not None:
        raise Refusal("Only handing something to an ally in a fight costs points. Give no cost.")
    if giver is None:
        given = _some(goods.read_goods(scene, text))
        scene.dice.say(f"{name} gets {worded(given)}.", scene[name])
    else:
        given, spent = _parted_with(scene, giver, text)
        tell = scene.dice.say if scene[name].foe and scene[giver].foe else scene.dice.announce
        tell(f"{name} gets {worded(given)} from {giver}.", scene[name], scene[giver])
        _tell_purse(scene, giver, -given.coins)
        _pass_on(scene, name, spent)
    _receive(scene, name, given)


@command("take", "take Kara 20s, rope", TOPIC, players=("name", "goods"))
def take_away(scene: Play, name: Name, text: Things) -> None:
    """Take coins or things off a sheet, as they are paid, dropped, lost or used up."""
    lost, _ = _parted_with(scene, name, text)
    scene.dice.say(f"{name} parts with {worded(lost)}.", scene[name])
    _tell_purse(scene, name, -lost.coins)


def _some(found: Goods) -> Goods:
    if not (found.items or found.coins):
        raise Refusal("That is nothing at all. Name some coins or a thing.")
    return found


def _parted_with(scene: Play, name: str, text: str) -> tuple[Goods, dict[str, int]]:
    """The goods, and the uses that are gone from them."""
    check_able(scene, name)
    if fold(text) == EVERYTHING:
        sheet, found = inventory.emptied(scene[name].sheet)
        if not (found.items or found.coins):
            raise Refusal(f"{name} has no coins and nothing in the pack. Name what they wear or wield.")
    else:
        sheet, found = inventory.taken(book_of(scene), scene[name], *goods.wanted_in(scene, text))
    if scene.by_player and sheet.armor != scene[name].sheet.armor:
        check_no_fight_for_armor(scene, name)
    drawn = dict(scene[name].drawn)
    gone = _keys_of(_some(found).items) - _keys_of([each.item for each in inventory.held(sheet)])
    spent = {key: drawn[key] for key in gone & drawn.keys()} | _spent_on_spares(scene, name, sheet)
    kept = ((key, amount - spent.get(key, 0)) for key, amount in drawn.items())
    scene.put(replace(scene[name], drawn=tuple(each for each in kept if each[1] or each[0] not in spent)))
    change(scene, name, sheet)
    for pool, amount in table_facts(scene, name).held:
        if pool in _keys_of(found.items) and ACTIONS.left(scene[name], pool) < amount:
            raise Refusal(f"A command of {name}'s that waits for a roll is using that. Finish or cancel it first.")
    return found, spent


def _spent_on_spares(scene: Play, name: str, after: Sheet) -> dict[str, int]:
    """Ruling: of like things the freshest leave, with what has been spent beyond the uses of those that stay."""
    spent = {}
    for key, drawn in scene[name].drawn:
        had, has = (sum(item.count for item in sheet.pack if item.entry == key) for sheet in (scene[name].sheet, after))
        if 0 < has < had and (beyond := drawn - (drawn + ACTIONS.left(scene[name], key)) * has // had) > 0:
            spent[key] = beyond
    return spent


def _keys_of(items: Sequence[Item]) -> set[str]:
    return {key for item in items for key in (item.entry, item.armor and item.armor.material) if key}


def _pass_on(scene: Play, name: str, spent: dict[str, int]) -> None:
    """Ruling: a thing's uses are its own, so it is no fresher in other hands."""
    drawn = dict(scene[name].drawn)
    drawn |= {key: drawn.get(key, 0) + amount for key, amount in spent.items()}
    scene.put(replace(scene[name], drawn=tuple(sorted(drawn.items()))))


def _receive(scene: Play, name: str, given: Goods) -> None:
    change(scene, name, inventory.with_goods(scene[name].sheet, given))
    _tell_purse(scene, name, given.coins)
    if packed := [goods.title_of(item) for item in given.items if item.weapon or item.armor or item.shield]:
        scene.dice.say(f"In {name}'s pack until wielded or worn: {listed(packed)}.", scene[name])
    if any(item.entry for item in given.items):
        tell_if_idle(scene, "Items")


def _tell_purse(scene: Play, name: str, gained: int) -> None:
    """The purse has changed already."""
    if gained:
        now = scene[name].sheet.coins
        working = f"{spelled_coins(now - gained)} {'+' if gained > 0 else '-'} {spelled_coins(abs(gained))}"
        scene.dice.say(f"{name}'s coins: {working} = {spelled_coins(now)}.", scene[name])


@command("buy", "buy Kara 2 healing potions", TOPIC, forcible=True, players=("name", "goods"))
def buy(
    scene: Play,
    name: Name,
    text: Annotated[str, Arg("Things or days of a service, joined by commas.", flag="goods", rest=True)],
    *,
    price: Annotated[str | None, Arg("What all of it costs, such as 12g, in place of the book's price.")] = None,
) -> None:
    """Buy things or services at the book's prices. Basic items cost nothing, and for the rest the GM names a price."""
    check_able(scene, name)
    scene.forbid("Shopping waits until the fight is over." if scene.in_fight(name) else None)
    wanted, coins = goods.wanted_in(scene, text)
    if coins or not wanted:
        raise Refusal("Name the things to buy, and no coins.", typed="A price of the GM's own is --price 12g.")
    bought = [_for_sale(scene, each) if price is None else goods.item_named(scene, each) for each in wanted]
    bills = [(goods.title_of(item), 0) if price is not None else _bill(scene, item) for item in bought]
    total = sum(due for _, due in bills) if price is None else read_coins(price)
    change(scene, name, inventory.paid(scene[name], total, "That costs"))
    costs = f"for {spelled_coins(total)}" if total else "for nothing" if price else "for too little to count"
    scene.dice.say(f"{name} buys {listed((words for words, _ in bills), most=30)}, {costs}.", scene[name])
    _tell_purse(scene, name, -total)
    kept = Goods(tuple(item for item in bought if not goods.is_service(scene, item)))
    if (contents := goods.unpacked(book_of(scene), kept)) != kept:
        scene.dice.say(f"{name} gets {worded(contents)}.", scene[name])
    _receive(scene, name, contents)


def _for_sale(scene: Play, wanted: Wanted) -> Item:
    """In a shop, a part of a name will do."""
    item, edition = goods.item_named(scene, wanted), book_of(scene)
    if not goods.is_only_a_name(item):
        return item
    priced = names_of(
        edition, (key for key in edition.book.keys_of(*ITEM_KINDS) if goods.item_facts(edition, key).price)
    )
    if word := next((each for each in goods.singulars(item.name) if matching(each, priced)), None):
        return goods.item_named(scene, wanted._replace(name=find_key(word, priced, "thing for sale")))
    if guess := goods.likely_meant(scene, item):
        raise Refusal(f"The book sells no {quoted(item.name)}. {guess} If not, the GM names its price, which may be 0.")
    return item


def _bill(scene: Play, item: Item) -> tuple[str, int]:
    """Gear & Services, "Basic Items": what the book does not list is paid for without counting."""
    facts = goods.item_facts(book_of(scene), item.entry)
    each = 0 if goods.is_only_a_name(item) else coins_in(facts.price)
    if each is None:
        raise Refusal(f"The book has no price for {item.name}. The GM names one.", typed="Give it as --price 12g.")
    what = f"{counted(item.count, 'day')} of {item.name}" if goods.is_service(scene, item) else goods.title_of(item)
    bundles = -(-item.count // facts.bundle)
    return f"{what} at {spelled_coins(each)}" if each else what, each * bundles


@command("split", 'split "100g, 4 antidotes"', TOPIC)
def split(
    scene: Play,
    text: Annotated[str, Arg(f"{_A_LIST} With none, what the dead foes have.", flag="goods", rest=True)] = "",
    *,
    among: Annotated[tuple[str, ...], Arg("Who share it, if not the whole party.", "names", ordered=True)] = (),
    owners: Annotated[tuple[str, ...], Arg("Whose packs and purses are shared out.", "names", flag="from")] = (),
) -> None:
    """Split loot: coins evenly, with any odd copper to the first, and things dealt round in turn."""
    if not (names := among or [each.name for each in scene.party()]):
        raise Refusal("There is nobody to share it. Add a character first.")
    if text and owners[1:]:
        raise Refusal("Named goods come from one creature. Name one, or no goods.")
    loot, spent = (goods.read_goods(scene, text), {}) if text and not owners else _looted(scene, owners, text)
    scene.dice.announce(f"The loot is {worded(_some(loot))}, among {listed(names)}.", *(scene[name] for name in names))
    dealt = 0
    hands: list[list[Item]] = [[] for _ in names]
    for item in loot.items:
        for place, count in enumerate(shares(item.count, len(names))):
            hands[(dealt + place) % len(names)] += [replace(item, count=count)] if count else []
        dealt += item.count
    for name, hand, coins in zip(names, hands, shares(loot.coins, len(names)), strict=True):
        if hand or coins:
            scene.dice.say(f"{name} gets {worded(Goods(tuple(hand), coins))}.", scene[name])
            _pass_on(scene, name, {key: spent.pop(key) for key in _keys_of(hand) & spent.keys()})
            _receive(scene, name, Goods(tuple(hand), coins))


def _looted(scene: Play, owners: Sequence[str], text: str) -> tuple[Goods, dict[str, int]]:
    fallen = (each for each in scene.creatures.values() if is_enemy(each) and each.status == "dead" and not each.hidden)
    sheets = {name: scene[name].sheet for name in owners or [each.name for each in fallen]}
    if not (rich := [name for name, sheet in sheets.items() if text or sheet.pack or sheet.coins]):
        whose = f"{listed(owners)} had" if owners else "The dead foes have"
        raise Refusal(f"{whose} no coins and nothing in a pack. Name the loot.")
    pile, spent = Sheet(), dict[str, int]()
    for name in rich:
        found, uses = _parted_with(scene, name, text or EVERYTHING)
        pile = inventory.with_goods(pile, found)
        spent |= {key: spent.get(key, 0) + amount for key, amount in uses.items()}
    return Goods(pile.pack, pile.coins), spent
