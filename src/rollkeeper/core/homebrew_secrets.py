"""Which of a campaign's own entries its players may not know of."""

from collections.abc import Mapping

from rollkeeper.core.abilities.own_files import abilities_in, is_open
from rollkeeper.core.creature import C
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_member
from rollkeeper.core.state import R


def secret_keys(scene: Scene[C, R], files: Mapping[str, str]) -> set[str]:
    """Those of a file that is not open, which nobody of the party has. To suffer a spell is not to have it."""
    ours = (
        each
        for each in scene.creatures.values()
        if is_member(scene.creatures.get(scene.owner_of(each.name) or "", each))
    )
    party = [scene.game.library.in_force(each) for each in ours if not each.foe]
    had, borne = {key for each in party for key in each.entries}, {label for each in party for label in each.labels}
    return {
        key
        for text in files.values()
        if not is_open(text)
        for key, table in abilities_in(text).items()
        if key not in (borne if table.get("kind") in ("condition", "effect") else had)
    }
