"""Effects beginning and ending on a creature."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import fire, listens
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import C, end_effects, with_effect
from rollkeeper.core.effects import Effect
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.dice.protocol import GM_ONLY


def begin(scene: Scene[C, R], creature: C, effect: Effect) -> C:
    """Give a creature an effect, with its usual duration if it has none, and with all that follows as it begins."""
    library = scene.game.library
    ability = library.of(creature).borne(effect.label)
    if ability and ability.lasts and not (effect.timer or effect.until or effect.lasting):
        effect = ability.lasts.on(effect, creature.name, scene.turn)
        if not effect.tier:
            scene.dice.say(f"With no duration given, it is {effect}.", GM_ONLY)
    after = with_effect(creature, effect, condition=ability is not None and ability.is_condition)
    if after is creature:
        longer = f"{creature.name} is {effect.label} for longer already, and stays so. To shorten it, end it first."
        scene.dice.say(longer, GM_ONLY)
        return creature
    after = scene.game.recompute(scene, creature, after)
    if effect.until == "roll" and scene.dice.logs and not library.awaits_use(creature, effect):
        scene.dice.say(f"No roll, hit or action uses it, so it ends with {creature.name}'s next roll.", GM_ONLY)
    if ability and (ability.triggers or ability.like) and after.effects:
        scene.put(after)
        fire(scene, "begins", after.name, only=replace(effect, id=_id_of(after, effect)))
        after = scene[after.name]
    if ability and not library.of(after).is_plain and listens(scene, after, "is_given"):
        scene.put(after)
        fire(scene, "is_given", after.name, effect.source, library.tags_of(after, effect))
        after = scene[after.name]
    return after


def _id_of(creature: C, effect: Effect) -> int:
    return next((each.id for each in creature.effects if replace(each, id=effect.id) == effect), -1)


def end_where(scene: Scene[C, R], creature: C, is_over: Callable[[Effect], bool]) -> C:
    """End some of a creature's effects, and bring its derived values up to date."""
    if not creature.effects:
        return creature
    after = end_effects(creature, is_over, scene.game.known_conditions, scene.dice)
    return creature if after is creature else scene.game.recompute(scene, creature, after)


def after_use(scene: Scene[C, R], creature: C, used: Collection[Effect]) -> C:
    """With one use fewer of each of these effects, and its derived values up to date."""
    after = scene.game.library.after_use(creature, used, scene.dice)
    return creature if after is creature else scene.game.recompute(scene, creature, after)


def use_up(scene: Scene[C, R], now: Circumstances[C], stats: Collection[str], *, rolls: bool = True) -> None:
    """End the effects that lasted until a use of these stats: the roller's, and those of whom it was rolled against.

    Where the creature itself `rolls` nothing, as with a defense that is only a number, just those of these stats end.
    """
    for creature, against in ((now.me, False), (now.other, True)):
        if creature is None or not scene.game.library.in_force(creature).brief:
            continue
        if used := scene.game.library.used_up(now, stats, against=against, rolls=rolls):
            scene.put(after_use(scene, scene[creature.name], used))
