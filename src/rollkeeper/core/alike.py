"""Creatures that no rule can tell apart but by their names."""

from collections import defaultdict

from rollkeeper.core.creature import C, changed
from rollkeeper.core.state import R, State


def alike_in(state: State[C, R], actor: str) -> dict[str, list[str]]:
    """For each creature, all that are like it as targets of the `actor`, itself among them, in the roster's order.

    One who has a hex is like no other, and nor is one whose name is in anyone's effects or sheet.
    """
    fight, bands, placed = state.fight, state.atlas.bands, state.atlas.layout.places
    mentions = repr([(each.effects, getattr(each, "sheet", None)) for each in state.creatures.values()])
    lists = (fight.order, fight.done, fight.delayed, fight.surprised, fight.interrupters, [fight.turn]) if fight else ()
    groups, found = defaultdict[object, list[str]](list), {}
    for name, creature in state.creatures.items():
        if name == actor or name in placed or repr(name)[1:-1] in mentions:
            found[name] = [name]
            continue
        engaged = group if (group := bands.group_of(name))[1:] else None
        found[name] = groups[
            changed(creature, name=""), bands.ranks.get(name), engaged, *(name in each for each in lists)
        ]
        found[name].append(name)
    return found
