"""Creatures that belong to another: companions, familiars and whatever is summoned.

The bond is a lasting effect whose source is the owner. A follower has no place in the order: it is in its owner's
fight, and its turn starts and ends with theirs.
"""

from collections.abc import Iterable

from rollkeeper.core.creature import Creature
from rollkeeper.core.effects import Effect
from rollkeeper.core.fight import Fight

FOLLOWER = "follower"
COMMANDED = "commanded"
"""The note on the bond of one whose actions cost its owner as many points as they cost it."""


def bond_of(creature: Creature | None) -> Effect | None:
    for effect in creature.effects if creature else ():
        if effect.label == FOLLOWER and effect.pick and effect.source:
            return effect
    return None


def owner_of(creature: Creature | None) -> str | None:
    return bond.source if (bond := bond_of(creature)) else None


def commander_of(creature: Creature | None) -> str | None:
    """Its owner, if they pay for what it does."""
    return bond.source if (bond := bond_of(creature)) and COMMANDED in bond.notes else None


def followers_of(creatures: Iterable[Creature], name: str) -> list[str]:
    return [each.name for each in creatures if each.effects and owner_of(each) == name]


def fighters(fight: Fight, creatures: Iterable[Creature]) -> tuple[str, ...]:
    """The order, with each one's followers after them."""
    bound = [(owner, each.name) for each in creatures if each.effects and (owner := owner_of(each))]
    if not bound:
        return fight.order
    return tuple(each for name in fight.order for each in (name, *(its for owner, its in bound if owner == name)))
