"""The Eidolons' steps that data cannot say."""

from collections.abc import Sequence

from rollkeeper.core.abilities.control import roll
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import title_of
from rollkeeper.core.abilities.triggers import circumstances
from rollkeeper.core.bearing import end_where
from rollkeeper.core.effects import Effect
from rollkeeper.core.offers import asked
from rollkeeper.dice.protocol import GM_ONLY, Purpose
from rollkeeper.games.ettes import persistent
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.play import Play


def _chosen(scene: Play, work: Resolution, chooser: Character, options: Sequence[str]) -> str:
    """With nobody to ask, it is the first."""
    hints = dict.fromkeys(options, "")
    purpose = Purpose(f"choose:{work.effect.label}", f"{title_of(scene, work)}: which")
    return asked(chooser, purpose, hints, options[0], scene.dice) if len(hints) > 1 else options[0]


def roll_and_choose(scene: Play, work: Resolution, step: Step[Character]) -> None:
    results = []
    for _ in range(max(1, step.count.number(circumstances(scene, work), work.effect)) if step.count else 1):
        roll(scene, work, step)
        results.append(work.pick)
    work.picked(_chosen(scene, work, scene[work.me], results))


def unravel(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: players do not know a foe's effects, so whoever runs the target says which one goes."""
    if work.other is None:
        return
    target = scene[work.other]
    if labels := [effect.label for effect in target.effects if _is_a_boon(scene, target, effect)]:
        label = _chosen(scene, work, target, labels)
        scene.put(end_where(scene, target, lambda effect: effect.label == label))
    else:
        scene.dice.say(f"{target.name} has nothing for {title_of(scene, work)} to end.", GM_ONLY)


def _is_a_boon(scene: Play, bearer: Character, effect: Effect) -> bool:
    """Worn items and perks stay, and so does whatever is harmful or comes from the other side.

    A player is never asked about a secret effect.
    """
    source = scene.creatures.get(effect.source or bearer.name, bearer)
    kept = effect.lasting or LIBRARY.tags_of(bearer, effect) & {"harmful", "enduring", "quiet"}
    return not kept and source.foe == bearer.foe and (bearer.foe or not effect.secret)


def shed_magic(scene: Play, work: Resolution, step: Step[Character]) -> None:
    bearer = scene[work.me]
    scene.put(end_where(scene, bearer, lambda each: "magical" in LIBRARY.tags_of(bearer, each).union(each.notes)))
    for each in scene[work.me].persistent:
        if each.magical:
            scene.put(persistent.ended(scene, scene[work.me], each.type))


STEPS = {"roll_and_choose": roll_and_choose, "unravel": unravel, "shed_magic": shed_magic}
