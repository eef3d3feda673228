"""The two ways in which a creature in a forecast picks a target: at random, or by focus fire."""

from collections.abc import Iterable, Mapping

from rollkeeper.core.creature import C
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.readings import Pool


def draw_target(targets: list[C], dice: Dice) -> C:
    """Take one target out of the list at random. The last one needs no roll."""
    return targets.pop(dice.read(Pool(1, len(targets), -1), None, "target") if len(targets) > 1 else 0)


def in_focus_order(targets: Iterable[C], places: Mapping[str, int]) -> list[C]:
    """Sort targets by their places at the start of the fight. Those who joined it later come last."""
    return sorted(targets, key=lambda each: places.get(each.name, len(places)))
