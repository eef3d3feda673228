"""Items, "Weapon Categories": which a weapon belongs to, and how many hands it takes."""

import re
from functools import lru_cache
from typing import Protocol

# Ruling: the book leaves a weapon's category to common sense, so these names are ours.
_NAMES = {
    "axe": "axe greataxe battleaxe handaxe hatchet cleaver",
    "brawl": "brawl unarmed fist fists knuckles gauntlet cestus",
    "finesse": "finesse dagger shortsword rapier knife sickle whip",
    "improvised": "improvised bottle chair bench",
    "mace": "mace club maul hammer warhammer morningstar flail sap",
    "polearm": "polearm spear staff quarterstaff glaive halberd pike trident lance",
    "sword": "sword longsword greatsword broadsword scimitar sabre saber katana",
    "bow": "bow shortbow longbow",
    "crossbow": "crossbow",
}
CATEGORIES = tuple(_NAMES)
NO_CATEGORY = "none"
"""That of a weapon which has none, whatever its name."""
RANGED_CATEGORIES = ("bow", "crossbow")
ARMOR_KINDS = ("light", "medium", "heavy")
PROFICIENCIES = (*CATEGORIES, "unarmed", *ARMOR_KINDS, "shields")
HANDS = {1: "one_handed", 2: "two_handed"}
DIE_SIZES = (4, 6, 8, 10, 12)
_CATEGORY_OF = {name: category for category, names in _NAMES.items() for name in names.split()}
TWO_HANDED_DIE = 10


class AnyWeapon(Protocol):
    """What is asked of a `Weapon` here, whose own module needs these words."""

    @property
    def name(self) -> str: ...
    @property
    def sides(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def category(self) -> str: ...
    @property
    def hands(self) -> int: ...


@lru_cache(maxsize=256)
def category_named(name: str) -> str:
    """The last word that names a kind of weapon decides.

    >>> [category_named(name) for name in ("sword of the north", "short sword", "heavy crossbow", "d10")]
    ['sword', 'finesse', 'crossbow', '']
    """
    words = re.findall("[a-z]+", name.replace("short sword", "shortsword"))
    return next((_CATEGORY_OF[word] for word in reversed(words) if word in _CATEGORY_OF), "")


def category_of(weapon: AnyWeapon) -> str:
    return (
        ""
        if weapon.kind == "spell" or weapon.category == NO_CATEGORY
        else weapon.category or category_named(weapon.name)
    )


def hands_of(weapon: AnyWeapon) -> int:
    """A bare die has none. Ruling: every bow and crossbow takes two, but for the hand crossbow."""
    category = category_of(weapon)
    if weapon.kind == "spell" or weapon.hands:
        return 0 if weapon.kind == "spell" else weapon.hands
    if category in RANGED_CATEGORIES:
        return 1 if "hand" in weapon.name.split() else 2
    if category or weapon.name in ("one-handed", "two-handed"):
        return 2 if weapon.sides >= TWO_HANDED_DIE else 1
    return 0


def stepped(sides: int, steps: int) -> int:
    """A die so many sizes larger or smaller, from a d4 to a d12.

    >>> stepped(10, -1), stepped(12, 1), stepped(6, 0), stepped(20, 0)
    (8, 12, 6, 20)
    """
    if not steps:
        return sides
    place = sum(size < sides for size in DIE_SIZES) + steps
    return DIE_SIZES[max(0, min(len(DIE_SIZES) - 1, place))]
