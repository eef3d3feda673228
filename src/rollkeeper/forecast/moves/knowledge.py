"""The table as one creature's side knows it."""

from rollkeeper.core.references import forget
from rollkeeper.core.sides import are_allied
from rollkeeper.core.state import AnyState
from rollkeeper.core.unseen import is_unseen
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.sampling import Average


def known_to(inquiry: Inquiry, name: str) -> AnyState:
    """Without those of other sides who are hidden, or in the fog."""
    scene = inquiry.scene(Average())
    others = (each for each in scene.creatures.values() if not are_allied(scene[name], each))
    if unknown := [each.name for each in others if each.hidden or is_unseen(scene, each.name)]:
        for each in unknown:
            scene.fight = scene.fight and scene.fight.without(each)
        forget(scene, unknown)
    return scene.state()
