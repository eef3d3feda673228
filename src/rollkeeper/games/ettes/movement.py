"""Basics, "Movement", and what provokes."""

from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term, apply_stages
from rollkeeper.core.abilities.vocabulary import NO_EXTRAS, Circumstances, Extras
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.points import per_turn

FEET_PER_HEX, METRES_PER_HEX = 5, 2
WALKING = {"miles": Fraction(4), "km": Fraction(13, 2)}


def move_speed(character: Character, extras: Extras = NO_EXTRAS) -> int:
    """Hexes in one move, with what its action's `extras` make of that."""
    speed = per_turn("speed", character.sheet.speed, character).value
    if extras is not NO_EXTRAS and (found := LIBRARY.of(character).of_extras(extras).modifiers["own"].get("speed")):
        now = Circumstances(character, extras=extras)
        holding = [(each, effect) for each, effect in found if not each.when or each.when.holds(now, effect)]
        speed = apply_stages(speed, holding, now, rounds_up=True).value
    return max(0, speed)


def travel_hours(distance: Fraction, unit: Literal["miles", "km"], *, running: bool = False) -> Fraction:
    """
    >>> travel_hours(Fraction(12), "miles"), travel_hours(Fraction(13), "km", running=True)
    (Fraction(3, 1), Fraction(1, 1))
    """
    return distance / (WALKING[unit] * (2 if running else 1))


def provocation(now: Circumstances[Character]) -> Term | None:
    """The ability that decides whether an action provokes. Its amount is above 0 if it does."""
    if cause := LIBRARY.why("provokes", now):
        return cause
    cause = LIBRARY.why("unprovoking", now)
    return cause and replace(cause, amount=0)
