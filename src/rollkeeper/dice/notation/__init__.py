"""Dice notation as people type it: its rolls, its arithmetic and its exact odds."""

from typing import TYPE_CHECKING

from rollkeeper.dice.notation.parser import parse
from rollkeeper.dice.notation.quick import Rolled, roll
from rollkeeper.dice.notation.ranges import bounds
from rollkeeper.dice.notation.readings import Parts, Total
from rollkeeper.dice.notation.tree import Expression

if TYPE_CHECKING:
    from rollkeeper.dice.notation.summaries import Summary, summary

__all__ = ["Expression", "Parts", "Rolled", "Summary", "Total", "bounds", "parse", "roll", "summary"]


def __getattr__(name: str) -> object:
    """The odds are loaded on first use, so that a roll starts without them."""
    if name not in ("Summary", "summary"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rollkeeper.dice.notation import summaries

    return getattr(summaries, name)
