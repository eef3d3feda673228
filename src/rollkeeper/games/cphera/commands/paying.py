"""Paying for an action, or refusing it with the rule and the points left."""

from collections.abc import Iterator
from contextlib import contextmanager

from rollkeeper.games.cphera.action_points import ap_left, cost_to, most_ap, spend, why_helpless
from rollkeeper.games.cphera.gear import Play


@contextmanager
def action(scene: Play, name: str, ap: int, what: str, cost: int | None = None) -> Iterator[None]:
    """Check that it can be paid for, and pay as it ends: its own strain does not hinder it.

    Outside a fight nothing costs points. The GM's `cost` is never doubled.
    """
    character = scene[name]
    scene.forbid(why_helpless(character))
    price = cost_to(character, ap) if cost is None else cost
    doubled = ", doubled at 0 HP" if cost is None and price > ap else ""
    if scene.in_fight(name) and price:
        left = f"{name} has {ap_left(character)} of {most_ap(character)} AP left."
        if scene.turn != name:
            scene.forbid(f"It is not {name}'s turn, and AP are spent on one's own. {left}")
        elif price > ap_left(character):
            scene.forbid(f"{what[0].upper()}{what[1:]} costs {price} AP{doubled}. {left}")
    yield
    if scene.in_fight(name) and price:
        scene.put(spend(scene[name], price, what + doubled, scene.rules, scene.dice))
