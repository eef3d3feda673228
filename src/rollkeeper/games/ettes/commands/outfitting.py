"""Wielding, wearing and stowing what a character has, and inscribing runes on it."""

from typing import Annotated, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import take, uphold
from rollkeeper.core.command import Arg, Cost, Name, command
from rollkeeper.core.creature import has
from rollkeeper.core.errors import Refusal
from rollkeeper.core.paying import table_facts
from rollkeeper.games.ettes import attacks, proficiencies
from rollkeeper.games.ettes.belongings import inventory, pieces, runes
from rollkeeper.games.ettes.belongings.goods import Goods, full_name, stowed
from rollkeeper.games.ettes.belongings.inventory import Held
from rollkeeper.games.ettes.character import Item, Sheet, Weapon
from rollkeeper.games.ettes.commands.goods import TOPIC, change, check_able, check_no_fight_for_armor, pay_as_for
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.weapon_categories import hands_of
from rollkeeper.games.ettes.words.items import Slot

Thing: TypeAlias = Annotated[str, Arg("Something that it has.", rest=True)]


def _packed(sheet: Sheet, *items: Item) -> Sheet:
    return inventory.with_goods(sheet, Goods(items))


def _handle(scene: Play, name: str, actions: list[str], cost: int | None, *, rearms: bool = False) -> None:
    """Combat: drawing and sheathing take 1 AP each. The GM's own cost is for both together."""
    if not (scene.in_fight(name) or has(scene[name], "disarmed")):
        return
    if actions[1:] and cost is None and scene.in_fight(name) and not scene.forced:
        uphold(scene, name, ACTIONS.shortfall(scene[name], (("ap", 2),), table_facts(scene, name), "switching"))
    handle = pay_as_for if has(scene[name], "disarmed") and not rearms else take
    for action in actions:
        handle(scene, Attempt(name, action, cost=cost if cost is None or action == actions[-1] else 0))


def _tell(scene: Play, name: str, line: str, public: str) -> None:
    """Players see that a foe changes its gear, and not what that is."""
    scene.dice.say(f"{name} {line}.", scene[name], public=f"{name} {public}.")


@command("wield", "wield Kara longbow", TOPIC, forcible=True, players=("name", "thing", "off_hand"))
def wield(
    scene: Play,
    name: Name,
    thing: Thing,
    *,
    off_hand: Annotated[bool, Arg("A second weapon, beside the first.")] = False,
    cost: Cost = None,
) -> None:
    """Take a weapon, a shield or anything else in hand: in a fight, 1 AP to draw it and 1 to sheathe the last."""
    check_able(scene, name)
    places = inventory.find(scene[name], thing, in_use=False)
    if off_hand and not places[0].item.weapon:
        raise Refusal(f"Only a weapon is wielded in the off hand, and {places[0].item.name} is none. Leave that out.")
    if places[0].item.weapon:
        _wield_weapon(scene, name, places, int(off_hand), cost)
    else:
        _put_on(scene, name, places, cost)


@command("wear", "wear Kara light armor", TOPIC, forcible=True, players=("name", "thing"))
def wear(scene: Play, name: Name, thing: Thing, *, cost: Cost = None) -> None:
    """Put on armor or take up a shield from the pack, which gets the last. Armor is not changed in a fight."""
    check_able(scene, name)
    places = inventory.find(scene[name], thing, in_use=False)
    if not (places[0].item.armor or places[0].item.shield):
        use = "Wield it." if places[0].item.weapon else "Whatever it does, it does while it is carried."
        raise Refusal(f"{places[0].item.name} is neither armor nor a shield. {use}")
    _put_on(scene, name, places, cost)


def _wield_weapon(scene: Play, name: str, places: list[Held], hand: int, cost: int | None) -> None:
    """One from the pack changes places with the one in hand. Those on the sheet only change their order."""
    character, sheet = scene[name], scene[name].sheet
    scene.forbid(f"{name} has only natural weapons now." if attacks.natural_weapon(character) else None)
    if hand and not sheet.weapons:
        raise Refusal(f"{name} has no first weapon. Wield this one as that.")
    new = next((each for each in places if each.place == "weapon" and not hand), places[0])
    weapon, old = new.item.weapon, next(iter(sheet.weapons[hand:]), None)
    is_disarmed = has(character, "disarmed") and not hand
    if weapon is None or (weapon == old and not is_disarmed):
        raise Refusal(f"{name} wields that already. Name another.")
    if hand and new.place == "weapon" and weapon not in sheet.weapons[1:]:
        raise Refusal(f"That is {name}'s first weapon. Wield another in its place first.")
    scene.forbid(f"{name}'s {weapon.name} takes both hands." if hand and hands_of(weapon) > 1 else None)
    is_sheathed = not (hand or is_disarmed) and _is_a_thing(old)
    _handle(scene, name, ["stow", "draw"] if is_sheathed else ["draw"], cost, rearms=is_disarmed)
    sheet = inventory.without(scene[name].sheet, new)
    if old and is_sheathed and new.place == "pack":
        sheet = _packed(inventory.without(sheet, Held(stowed(old, "weapon"), "weapon")), stowed(old, "weapon"))
    *others, weapon = pieces.told_apart([*sheet.weapons, weapon])
    change(scene, name, replace(sheet, weapons=(*others[:hand], weapon, *others[hand:])))
    instead = " in the off hand" if hand else ""
    if old and is_sheathed:
        instead = f" in place of {pieces.with_runes(old.name, old)}"
    _tell(scene, name, f"wields {pieces.with_runes(weapon.name, weapon)}{instead}", "takes a weapon in hand")
    if not proficiencies.can_wield(scene[name], weapon):
        scene.dice.say(f"{name} is not proficient with it: {attacks.UNPROFICIENT} to attack.", scene[name])
    _tell_full_hands(scene, name)


def _is_a_thing(weapon: Weapon | None) -> bool:
    return weapon is not None and weapon.name != attacks.UNARMED.name and weapon.kind != "spell"


def _tell_full_hands(scene: Play, name: str) -> None:
    sheet = scene[name].sheet
    if sheet.shield and sheet.weapons and hands_of(sheet.weapons[0]) == 2:
        scene.dice.say(f"{name}'s {sheet.weapons[0].name} takes two hands, and the shield is in one.", scene[name])


def _put_on(scene: Play, name: str, places: list[Held], cost: int | None) -> None:
    """Armor, a shield, or one of anything else."""
    if any(each.is_in_use for each in places):
        raise Refusal(f"{name} has that in use already. Name another.")
    item, sheet = places[0].item, scene[name].sheet
    slot: Slot = "armor" if item.armor else "shield"
    old = (item.armor and sheet.armor) or (item.shield and sheet.shield)
    if item.armor:
        check_no_fight_for_armor(scene, name)
    else:
        _handle(scene, name, ["stow", "draw"] if old else ["draw"], cost)
    sheet = inventory.without(scene[name].sheet, places[0])
    if not (piece := item.armor or item.shield):
        change(scene, name, _packed(sheet, replace(item, count=1, in_hand=True)))
        _tell(scene, name, f"takes {item.name} in hand", "takes something in hand")
        return
    change(scene, name, replace(_packed(sheet, stowed(old, slot)) if old else sheet, **{slot: piece}))
    verb, instead = "wears" if item.armor else "takes up", f" in place of {pieces.name_of(old, slot)}" if old else ""
    _tell(scene, name, f"{verb} {full_name(item)}{instead}", "puts on armor" if item.armor else "takes up a shield")
    if unworn := proficiencies.why_not_worn(scene[name]):
        scene.dice.say(unworn, scene[name])
    if item.shield:
        _tell_full_hands(scene, name)


@command("stow", "stow Kara shield", TOPIC, forcible=True, players=("name", "thing"))
def stow(scene: Play, name: Name, thing: Thing, *, cost: Cost = None) -> None:
    """Put a weapon, a shield or anything else in hand into the pack, for 1 AP in a fight; or take off armor."""
    check_able(scene, name)
    places = inventory.find(scene[name], thing, in_use=True)
    if (found := next((each for each in places if each.is_in_use), None)) is None:
        raise Refusal(f"{places[0].item.name} is in {name}'s pack already. Name something that is in use.")
    if found.item.armor:
        check_no_fight_for_armor(scene, name)
    else:
        _handle(scene, name, ["stow"], cost)
    sheet = inventory.without(scene[name].sheet, found, found.item.count)
    change(scene, name, _packed(sheet, replace(found.item, in_hand=False)))
    _tell(scene, name, f"puts {found.item.name} in the pack", "puts something away")


@command("inscribe", 'inscribe Kara longsword "elemental damage 2 fire"', TOPIC, forcible=True)
def inscribe(
    scene: Play,
    name: Name,
    piece: Annotated[str, Arg("A weapon, armor or a shield that it has, in double quotes if it has spaces.")],
    rune: Annotated[str, Arg("The rune, with its tier and any type of damage.", rest=True)],
    *,
    erase: Annotated[bool, Arg("Take that rune off.")] = False,
) -> None:
    """Inscribe a rune, which takes one of a piece's four slots for each tier. The book names no price for it."""
    scene.forbid("Inscribing waits until the fight is over." if scene.in_fight(name) else None)
    found, edition = inventory.find(scene[name], piece, in_use=True)[-1], pieces.book_of(scene)
    slot: Slot = "weapon" if found.item.weapon else "armor" if found.item.armor else "shield"
    if (before := found.item.weapon or found.item.armor or found.item.shield) is None:
        raise Refusal(f"{found.item.name} takes no rune. Name a weapon, armor or a shield.")
    new = runes.read_rune(edition, rune, slot)
    kept = tuple(each for each in before.runes if not runes.is_alike(each, new))
    if (erase and kept == before.runes) or (not erase and new in before.runes):
        raise Refusal(f"{name}'s {found.item.name} {'lacks that rune' if erase else 'has that rune'}. Name another.")
    after = replace(before, runes=kept if erase else (*kept, new))
    scene.forbid(None if erase else runes.why_not_inscribed(edition, after, slot))
    sheet = scene[name].sheet
    if found.place == "pack":
        sheet = _packed(inventory.without(sheet, found), stowed(after, slot))
    elif isinstance(after, Weapon):
        first = sheet.weapons.index(before)
        sheet = replace(sheet, weapons=pieces.told_apart([*sheet.weapons[:first], after, *sheet.weapons[first + 1 :]]))
    else:
        sheet = replace(sheet, **{slot: after})
    change(scene, name, sheet)
    slots = f"{runes.slots_used(after)} of {runes.RUNE_SLOTS} slots"
    scene.dice.say(f"{name} now has {pieces.with_runes(found.item.name, after)} ({slots}).", scene[name])
    pieces.tell_if_idle(scene, "Runes")
