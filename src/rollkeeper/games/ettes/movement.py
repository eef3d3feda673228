"""Basics, "Movement"."""

from fractions import Fraction
from typing import Literal

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.bearing import use_up
from rollkeeper.core.creature import without_secrets
from rollkeeper.core.words import counted
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.play import Play

FEET_PER_HEX, METRES_PER_HEX = 5, 2
WALKING = {"miles": Fraction(4), "km": Fraction(13, 2)}


def move_speed(character: Character) -> int:
    """Hexes in one move."""
    return max(0, LIBRARY.number("speed", character.sheet.speed, character))


def travel_hours(distance: Fraction, unit: Literal["miles", "km"], *, running: bool = False) -> Fraction:
    """
    >>> travel_hours(Fraction(12), "miles"), travel_hours(Fraction(13), "km", running=True)
    (Fraction(3, 1), Fraction(1, 1))
    """
    return distance / (WALKING[unit] * (2 if running else 1))


def move(scene: Play, work: Resolution, step: Step[Character]) -> None:
    mover = scene[work.me]
    speed = move_speed(mover)
    about = (mover,) if speed == move_speed(without_secrets(mover)) else (mover, GM_DETAIL)
    line = f"{mover.name} moves up to {counted(speed, 'hex', 'hexes')}."
    scene.dice.tell(Happening.ACTION, line, *about, public=f"{mover.name} moves.", amount=speed)
    use_up(scene, Circumstances(mover), ("speed",), rolls=False)


STEPS = {"move": move}
