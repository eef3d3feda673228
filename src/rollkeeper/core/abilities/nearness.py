"""Whom a step goes through, and who stands near enough for a step or a trigger.

Each answer is None where the map does not know, and then the creature counts as near, or its owner is asked.
"""

from rollkeeper.core.abilities.entries import Step, Trigger
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.board.gaps import Gap, gap_between, is_behind
from rollkeeper.core.board.spacing import Banding, is_banded, spacing_of
from rollkeeper.core.creature import C
from rollkeeper.core.legality import TableFacts
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.state import R


def circumstances(scene: Scene[C, R], work: Resolution) -> Circumstances[C]:
    """The resolution's creatures as they stand at this step."""
    other, source, third = (
        scene.creatures.get(name) if name else None for name in (work.other, work.effect.source, work.third)
    )
    return Circumstances(scene[work.me], other, work.tags, work.extras, work.amount, source, third)


def everyone_among(scene: Scene[C, R], work: Resolution, step: Step[C]) -> list[str]:
    """Wherever they stand: in a fight only those in it, and no hidden creature of the other side."""
    if step.among == "targets":
        return list(work.attempt.targets if work.attempt else filter(None, [work.other]))
    me = scene[work.me]
    present = scene.fighters() if scene.in_fight(me.name) else list(scene.creatures)

    def belongs(each: C) -> bool:
        if step.among == "bound":
            return any((effect.label, effect.source) == (step.effect, me.name) for effect in each.effects)
        if are_allied(each, me):
            return step.among == "allies" or (step.among != "enemies" and each.name != me.name)
        return not each.hidden and (step.among == "others" or (step.among == "enemies" and are_opposed(each, me)))

    return [name for name in present if scene[name].status != "dead" and belongs(scene[name])]


def known_gap(scene: Scene[C, R], owner: str, name: str, other: str, *, by_eye: bool = False) -> Gap | None:
    """That of two creatures, for an ability of this owner's.

    Ruling: the party's abilities go by the map as the players know it, whoever gave the command that set them off.
    """
    return gap_between(scene, name, other, as_known=not scene[owner].foe, by_eye=by_eye)


def is_within(scene: Scene[C, R], owner: str, centre: str, name: str, hexes: int | None) -> bool | None:
    """Ruling: a wall between the two keeps them apart. With no `hexes`, sight is enough."""
    if name == centre:
        return True
    gap = known_gap(scene, owner, centre, name, by_eye=hexes is None)
    return None if gap is None else gap.sight and (hexes is None or gap.hexes <= hexes)


def centre_of(scene: Scene[C, R], work: Resolution, step: Step[C]) -> str | None:
    """With an `entry`, it is the actor's follower that has that entry."""
    if not step.entry:
        return work.who(step.around or "me")
    in_force = scene.game.library.in_force
    return next((name for name in scene.followers(work.me) if step.entry in in_force(scene[name]).entries), None)


def is_near(scene: Scene[C, R], work: Resolution, step: Step[C], name: str) -> bool | None:
    """Whether a creature stands where a step's `within`, `around` and `where` say."""
    if scene.atlas is NO_MAPS or (centre := centre_of(scene, work, step)) is None:
        return None
    me, hexes = work.me, step.within.number(circumstances(scene, work), work.effect) if step.within else None
    if step.where == "behind" and is_banded(scene, name):
        return stands_behind(scene, me, centre, name)
    found = [is_within(scene, me, centre, name, hexes)] if step.within or not step.where else []
    if step.where == "between":
        found.append(is_within(scene, me, me, name, hexes))
    elif step.where == "behind":
        found.append(stands_behind(scene, me, centre, name))
    elif step.where == "in reach":
        found.append(_reaches(scene, me, me, name))
    elif step.where == "reaching":
        found.append(_reaches(scene, me, name, centre))
    elif step.where == "in range":
        found.append(_is_in_range(scene, work, name))
    return False if False in found else None if None in found else True


def stands_behind(scene: Scene[C, R], name: str, target: str, other: str) -> bool | None:
    if (board := spacing_of(scene)) is None or not all(each in board for each in (name, target, other)):
        return None
    return board.is_behind(name, target, other) if isinstance(board, Banding) else is_behind(board, name, target, other)


def _reaches(scene: Scene[C, R], owner: str, name: str, other: str) -> bool | None:
    if name == other or (gap := known_gap(scene, owner, name, other)) is None:
        return True if name == other else None
    return gap.sight and gap.is_within_reach(scene.game.actions.reach(scene[name], scene[other]))


def _is_in_range(scene: Scene[C, R], work: Resolution, name: str) -> bool | None:
    """Whether the action that is under way could have been aimed at it."""
    me, rules = scene[work.me], scene.game.actions
    # A trigger has only the tags of the action that set it off.
    tagged = (tag.removeprefix("action:") for tag in sorted(work.tags) if tag.startswith("action:"))
    if name == me.name:
        return True
    key, gap = work.extras.action or next(tagged, ""), known_gap(scene, me.name, me.name, name, by_eye=True)
    if not key or gap is None:
        return None
    ability, extras = scene.game.library.of(me)[key], work.extras
    if not extras.action:
        riders = tuple(each.key for each in scene.game.library.open_to(me, "rider") if f"with:{each.key}" in work.tags)
        attempt = Attempt(me.name, key, name, riders, tier=rules.usual_tier(me, ability, scene.rules))
        extras = rules.assess(me, scene[name], attempt, TableFacts()).extras
    now = Circumstances(me, scene[name], work.tags, extras)
    return rules.limit_of(ability, Attempt(me.name, key, name, extras.riders), now).allows(gap)


def is_too_far(scene: Scene[C, R], work: Resolution, trigger: Trigger[C]) -> bool:
    """Whether places rule a trigger out. An offer is made only of an enemy in sight, and with someone to name."""
    subject = work.who(trigger.around or "other")
    if subject in scene.creatures and (trigger.within or trigger.where or (trigger.offer and trigger.side == "enemy")):
        place = Step("", within=trigger.within, where=trigger.where)
        if is_near(scene, work, place, subject) is False:
            return True
    first = next(iter(trigger.steps), None)
    if not (trigger.offer and first and first.among and first.has_place and not first.source):
        return False
    others = [name for name in everyone_among(scene, work, first) if name != (work.other if first.around else None)]
    return bool(others) and all(is_near(scene, work, first, name) is False for name in others)
