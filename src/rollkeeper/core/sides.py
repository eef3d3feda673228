"""Whose side a creature is on: the party, its allies, its foes, or nobody's.

`foe` says which of the two camps a creature is in, and that players see none of its numbers. So an ally is never a
foe, while a bystander, who is in neither camp, may be one for the sake of its secrets.
"""

from typing import Literal, TypeAlias, get_args

from rollkeeper.core import fields
from rollkeeper.core.creature import C, Creature, changed
from rollkeeper.core.fields import Values
from rollkeeper.core.followers import owner_of
from rollkeeper.dice.protocol import GM_ONLY, Dice

Side: TypeAlias = Literal["party", "ally", "bystander", "foe"]
SheetSide: TypeAlias = Literal["", "ally", "bystander"]
"""What a sheet keeps. With none, the creature is a foe or else one of the party."""

SIDE = fields.choice(
    "side", "An ally fights for the party but is not of it. A bystander fights for nobody.", get_args(Side)
)


def _written_side(creature: Creature) -> SheetSide:
    side: object = getattr(getattr(creature, "sheet", None), "side", "")
    # A game from another package may have a sheet with a side of another meaning.
    return "ally" if side == "ally" else "bystander" if side == "bystander" else ""


def side_of(creature: Creature) -> Side:
    """A follower is an ally, unless it follows a foe."""
    return _written_side(creature) or ("foe" if creature.foe else "ally" if owner_of(creature) else "party")


def is_member(creature: Creature) -> bool:
    """Whether it is one of the party: a player character."""
    return side_of(creature) == "party"


def is_bystander(creature: Creature) -> bool:
    return getattr(getattr(creature, "sheet", None), "side", "") == "bystander"


def is_enemy(creature: Creature) -> bool:
    """Whether it fights against the party."""
    return creature.foe and not is_bystander(creature)


def is_friend(creature: Creature) -> bool:
    """Whether it is one of the party, or an ally of it."""
    return not creature.foe and not is_bystander(creature)


def are_opposed(one: Creature, other: Creature) -> bool:
    return one.foe != other.foe and not is_bystander(one) and not is_bystander(other)


def are_allied(one: Creature, other: Creature) -> bool:
    return one.foe == other.foe and is_bystander(one) == is_bystander(other)


def with_side(creature: C, values: Values, dice: Dice) -> C:
    """The creature on the side that these fields give it, if they give one."""
    if (side := values.get("side")) is None:
        return creature
    if creature.foe and side in ("party", "ally"):
        dice.say(f"{creature.name} is no foe, so players can see its HP and its rolls.", GM_ONLY)
    return on_side(creature, side)


def on_side(creature: C, side: Side) -> C:
    foe = creature.foe if side == "bystander" else side == "foe"
    sheet = changed(getattr(creature, "sheet"), side=side if side in get_args(SheetSide) else "")  # noqa: B009
    return changed(creature, foe=foe, sheet=sheet)
