"""Who takes part in a rest, whatever the game."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeAlias

from rollkeeper.core.command import Arg
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.turns import count_down
from rollkeeper.core.words import LARGEST_NUMBER

Resters: TypeAlias = Annotated[tuple[str, ...], Arg("Who rests; by default, every living player character.", "names")]
Hours: TypeAlias = Annotated[int, Arg("How long the rest lasts. Only full hours count.", low=1, high=24, floors=True)]
Interrupted: TypeAlias = Annotated[bool, Arg("Something broke the rest.")]


def rest_all(
    scene: Scene[C, R], names: Sequence[str], why_not: Callable[[C], str | None], rest: Callable[[C], C]
) -> None:
    """Someone named who cannot rest stops the command; with no names, they are left out with a word."""
    resters = [scene[name] for name in names] or scene.party()
    if not resters:
        raise Refusal("There is no living player character to rest. Name whoever rests.")
    reasons = [reason for creature in resters if (reason := why_not(creature))]
    if reasons and (names or len(reasons) == len(resters)):
        raise Refusal(" ".join(reasons[:5]))
    if fighter := next((creature for creature in resters if scene.in_fight(creature.name)), None):
        scene.forbid(f"{fighter.name} is in a fight, and cannot rest until fight end.")

    def sleep(creature: C) -> C:
        if not why_not(creature):
            # Ruling: an hour outlasts anything that is counted in rounds.
            creature = count_down(scene, creature, lambda _: True, LARGEST_NUMBER)
        if reason := why_not(creature):
            scene.dice.say(reason, creature)
            return creature
        return rest(creature)

    scene.update_each([creature.name for creature in resters], sleep)
