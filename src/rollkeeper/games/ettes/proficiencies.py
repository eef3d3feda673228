"""Items, "Weapon Proficiency": what a character knows how to wield and wear."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rollkeeper.core.deferred import defer
from rollkeeper.core.fields import items
from rollkeeper.core.words import key_of, pick
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.weapon_categories import ARMOR_KINDS, PROFICIENCIES, category_named, category_of
from rollkeeper.games.ettes.words.advancement import ClassFacts

if TYPE_CHECKING:
    from rollkeeper.games.ettes import attacks
else:
    defer(globals(), "rollkeeper.games.ettes", "attacks")


def read_proficiencies(text: str) -> tuple[str, ...] | None:
    """`all` gives None. A weapon's name stands for its category.

    >>> read_proficiencies("Swords, Light Armor, shield, dagger"), read_proficiencies("all")
    (('sword', 'light', 'shields', 'finesse'), None)
    """
    if key_of(text) == "all":
        return None
    return tuple(dict.fromkeys(_named(word) for word in items(text, "proficiencies")))


def _named(word: str) -> str:
    key = key_of(word).removesuffix("_armor")
    for known in (key, key.removesuffix("s"), category_named(key)):
        if known in PROFICIENCIES:
            return known
    return pick(key, PROFICIENCIES, "proficiency")


def of(character: Character) -> frozenset[str] | None:
    """Those on its sheet, with what its class and its other entries add. None if the sheet has no list, and so all."""
    if character.sheet.proficiencies is None:
        return None
    known = frozenset(character.sheet.proficiencies).union(_added(character))
    return known & {"unarmed", *ARMOR_KINDS} if LIBRARY.modifies("unarmed_only", character) else known


def _added(character: Character) -> Iterator[str]:
    in_force, book = LIBRARY.in_force(character), LIBRARY.of(character).book
    facts = book[key].facts if (key := key_of(character.sheet.class_name)) in in_force.entries else None
    if isinstance(facts, ClassFacts):
        yield from (*facts.weapons, *facts.armor)
    switches = in_force.modifiers["own"]
    yield from (word for word in PROFICIENCIES if f"proficient_{word}" in switches)
    yield from (word for _, effect in switches.get("proficient_pick", ()) for word in effect.picks)


def has(character: Character, word: str) -> bool:
    """Monk, "Restrictions": for what asks for a proficiency, unarmed strikes count as Brawl."""
    known = of(character)
    return known is None or word in known or (word == "brawl" and "unarmed" in known)


def can_wield(character: Character, weapon: Weapon) -> bool:
    """A weapon of no category needs none."""
    if not attacks.by_the_book(character) or (known := of(character)) is None:
        return True
    category = category_of(weapon)
    return not category or category in known or (weapon.name == attacks.UNARMED.name and "unarmed" in known)


def why_not_worn(character: Character) -> str | None:
    """Ruling: the book gives no penalty for armor without proficiency, and says only who can wear it."""
    if not attacks.by_the_book(character):
        return None
    armor, shield = character.sheet.armor, character.sheet.shield
    kind = next((word for word in armor.name.split() if word in ARMOR_KINDS), None) if armor else None
    if kind and not has(character, kind):
        return f"{character.name} is not proficient with {kind} armor."
    return f"{character.name} is not proficient with shields." if shield and not has(character, "shields") else None
