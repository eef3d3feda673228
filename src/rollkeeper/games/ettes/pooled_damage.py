"""Odds merge the rolls of damage that differ only in a way that their victim cannot tell."""

from collections.abc import Callable

from rollkeeper.core.amounts import Damage
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage_types import TYPES

_BY_TYPE = ("resist", "immune", "damage_taken", *(f"resist_{kind}" for kind in TYPES))


def _tells_types_apart(victim: Character, dealer: Character) -> bool:
    sides = LIBRARY.in_force(victim).modifiers["own"], LIBRARY.in_force(dealer).modifiers["against"]
    return bool(victim.sheet.resists) or any(
        not side.keys().isdisjoint(_BY_TYPE) or any(modifier.when for modifier, _ in side.get("dr", ()))
        for side in sides
    )


def pooled(parts: Damage) -> Damage:
    """The same total and the same types, with all that can be in the first part.

    >>> pooled((("slashing", 9), ("fire", 4)))
    (('slashing', 12), ('fire', 1))
    """
    if any(amount < 1 for _, amount in parts):
        return parts
    (first, _), *others = parts
    return (first, sum([amount for _, amount in parts]) - len(others)), *((kind, 1) for kind, _ in others)


def _roll_pooled(roll: Callable[..., Damage], args: tuple[object, ...], dice: Dice) -> Damage:
    return pooled(roll(*args, dice))


def roll_for(victim: Character, dealer: Character, dice: Dice, roll: Callable[..., Damage], *args: object) -> Damage:
    """Settle the roll of an attack, all of whose parts armor meets."""
    if dice.logs or dealer.kit is None or _tells_types_apart(victim, dealer):
        return dice.settle(roll, *args)
    return dice.settle(_roll_pooled, roll, args)
