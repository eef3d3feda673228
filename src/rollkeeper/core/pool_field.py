"""The field by which the GM sets what is left in a creature's pools."""

import re

from rollkeeper.core.abilities.finding import find_key
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Field, items
from rollkeeper.core.paying import after_drawing
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import quoted, whole_number


def _read(text: str) -> tuple[tuple[str, int], ...]:
    """
    >>> _read("rage 2, Second Wind: 0; 3 favor")
    (('rage', 2), ('Second Wind', 0), ('favor', 3))
    """
    found = []
    for item in items(text, "uses"):
        if not (parts := re.fullmatch(r"(\d+) (\D+)|(\D.*?)[ :=]+(\d+)", item)):
            raise Refusal(f"{quoted(item)} is no pool with its number. Give what is left of each, as in rage 2.")
        name = parts[2] or parts[3]
        found.append((name, whole_number(parts[1] or parts[4], f"What is left of {quoted(name)}", 0)))
    return tuple(found)


USES_LEFT = Field(
    "uses_left", "What is left in its abilities' pools now, such as rage 2.", _read, override=True, alias="uses"
)


def with_uses(scene: Scene[C, R], creature: C, uses: tuple[tuple[str, int], ...]) -> C:
    actions = scene.game.actions
    for word, left in uses:
        pools = actions.pools_of(creature)
        key = find_key(word, pools, f"pool of {creature.name}'s")
        if left > (size := actions.library.of(creature).bounds_of(creature, key)[1]):
            raise Refusal(f"{creature.name}'s {pools[key]} holds at most {size}. Give that or less.")
        creature = after_drawing(scene, creature, key, actions.left(creature, key) - left)
    return creature
