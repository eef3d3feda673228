"""Dice notation as people type it: its rolls, its arithmetic and its exact odds."""

from importlib import import_module
from typing import TYPE_CHECKING

from rollkeeper.dice.notation.parser import parse
from rollkeeper.dice.notation.ranges import bounds
from rollkeeper.dice.notation.readings import Parts, Total
from rollkeeper.dice.notation.tree import Expression

if TYPE_CHECKING:
    from rollkeeper.dice.notation.quick import Rolled, roll
    from rollkeeper.dice.notation.summaries import Summary, summary

__all__ = ["Expression", "Parts", "Rolled", "Summary", "Total", "bounds", "parse", "roll", "summary"]

# Loaded on first use, so that a command starts with only what it needs.
_HOMES = {"Rolled": "quick", "roll": "quick", "Summary": "summaries", "summary": "summaries"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
