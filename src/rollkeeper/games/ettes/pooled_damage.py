"""Odds merge the rolls of damage that differ only in a way that their victim cannot tell."""

from collections.abc import Callable

from rollkeeper.core.amounts import Damage
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage_types import TYPES

_BY_ANY_TYPE = ("resist", "immune", "damage_taken")


def _resisted_types(victim: Character, dealer: Character) -> frozenset[str] | None:
    """Those that the victim takes differently from the rest, or None if that may be any."""
    sides = LIBRARY.in_force(victim).modifiers["own"], LIBRARY.in_force(dealer).modifiers["against"]
    for side in sides:
        if not side.keys().isdisjoint(_BY_ANY_TYPE) or any(modifier.when for modifier, _ in side.get("dr", ())):
            return None
    on_sheet = dict(victim.sheet.resists)
    return frozenset(kind for kind in TYPES if kind in on_sheet or f"resist_{kind}" in sides[0])


def pooled(parts: Damage) -> Damage:
    """The same total and the same types, with all that can be in the first part.

    >>> pooled((("slashing", 9), ("fire", 4)))
    (('slashing', 12), ('fire', 1))
    """
    if any(amount < 1 for _, amount in parts):
        return parts
    (first, _), *others = parts
    return (first, sum([amount for _, amount in parts]) - len(others)), *((kind, 1) for kind, _ in others)


def _roll_pooled(resisted: frozenset[str], roll: Callable[..., Damage], args: tuple[object, ...], dice: Dice) -> Damage:
    parts = roll(*args, dice)
    return pooled(parts) if resisted.isdisjoint(dict(parts)) else parts


def roll_for(victim: Character, dealer: Character, dice: Dice, roll: Callable[..., Damage], *args: object) -> Damage:
    """Settle the roll of an attack, all of whose parts armor meets."""
    if dice.logs or dealer.kit is None or (resisted := _resisted_types(victim, dealer)) is None:
        return dice.settle(roll, *args)
    return dice.settle(_roll_pooled, resisted, roll, args)
