"""Dice notation as people type it: its rolls, its arithmetic and its exact odds."""

from rollkeeper.dice.notation.parser import parse
from rollkeeper.dice.notation.quick import Rolled, roll
from rollkeeper.dice.notation.ranges import bounds
from rollkeeper.dice.notation.readings import Parts, Total
from rollkeeper.dice.notation.summaries import Summary, summary
from rollkeeper.dice.notation.tree import Expression

__all__ = ["Expression", "Parts", "Rolled", "Summary", "Total", "bounds", "parse", "roll", "summary"]
