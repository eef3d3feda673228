"""The steps of abilities that give persistent damage, and that end it or a harmful effect."""

from typing import Literal

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import picked, subject, title_of
from rollkeeper.core.abilities.triggers import circumstances
from rollkeeper.core.bearing import end_where
from rollkeeper.core.offers import asked
from rollkeeper.dice.protocol import Purpose
from rollkeeper.games.ettes import persistent
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.ailments import harmful_effects
from rollkeeper.games.ettes.character import Character, Persistent
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import roll_check
from rollkeeper.games.ettes.harm import deed_of
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skill_checks import Situation

_NEEDS: dict[str, Literal["hard", "major", "critical"]] = {"hard": "hard", "major": "major", "critical": "critical"}
_PERSISTENT = "persistent "


def afflict(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Its dice are rolled anew in each turn."""
    if (victim := subject(scene, work, step)) is None or step.amount is None:
        return
    now, kind = circumstances(scene, work), picked(work, step.type)
    new = Persistent(
        kind,
        str(step.amount.at(now, work.effect)),
        step.count.number(now, work.effect) if step.count else 0,
        "never" if "unshakable" in step.tags else _NEEDS.get(step.need, "normal"),
        step.tied,
        "linked" in step.tags,
    )
    if not kind or new.amount == "0" or (step.tied and all(each.label != step.tied for each in victim.effects)):
        return
    if step.double and step.double.holds(now, work.effect):
        new = persistent.doubled(new)
    if step.halve and step.halve.holds(now, work.effect):
        new = persistent.halved(new)
    deed = deed_of(scene, work, step, victim)
    more = LIBRARY.total("persistent_dealt", 0, replace(deed, tags=deed.tags | {f"type:{kind}"}))
    if more.value:
        scene.dice.say(f"{deed.me.name}'s persistent {kind}: {new.amount}{more.working()}.", deed.me)
        new = persistent.plus(new, str(more.value))
    if "stacks" in step.tags and (old := persistent.of_type(victim, kind)):
        new, victim = persistent.plus(new, old.amount), persistent.relieved(victim, kind)
    scene.put(persistent.afflict(victim, new, scene.dice, deed.tags & {"magical"}))


def shake_off(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """End the persistent damage that was picked, or else the first that AP can end."""
    if (victim := subject(scene, work, step)) is None or not victim.persistent:
        return
    kinds = persistent.treatable(victim)
    kind = (work.attempt and work.attempt.pick) or next(iter(kinds), victim.persistent[0].type)
    if kind not in kinds and persistent.of_type(victim, kind):
        scene.forbid(f"{victim.name}'s persistent {kind} cannot be shaken off.")
    scene.put(persistent.ended(scene, victim, kind))


def end_persistent(scene: Play, work: Resolution, step: Step[Character]) -> None:
    if (victim := subject(scene, work, step)) is None:
        return
    left = [each.type for each in victim.persistent if picked(work, step.type) in ("", each.type)]
    count = step.count.number(circumstances(scene, work), work.effect) if step.count else len(left)
    for kind in _some_of(scene, work, left, count):
        scene.put(persistent.ended(scene, scene[victim.name], kind))


def _some_of(scene: Play, work: Resolution, options: list[str], count: int) -> list[str]:
    """Those that were picked already come first. The actor is asked for the rest, or else they are the oldest."""
    if len(options) <= count:
        return options
    picks = work.pick.replace("_", " ").split(",")
    chosen = [each for each in options if each in picks or each.removeprefix(_PERSISTENT) in picks][:count]
    purpose = Purpose(f"choose:{work.effect.label}", f"{title_of(scene, work)}: which")
    while len(chosen) < count:
        left = [each for each in options if each not in chosen]
        chosen.append(asked(scene[work.me], purpose, dict.fromkeys(left, ""), left[0], scene.dice))
    return chosen


def cleanse(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Tagged `check`, it only gives a check against each."""
    if (patient := subject(scene, work, step)) is None:
        return
    options = [label for label in harmful_effects(patient) if label != step.effect]
    options += [_PERSISTENT + kind for kind in persistent.treatable(patient)]
    work.tags -= {"passed"}
    name, count = patient.name, step.count.number(circumstances(scene, work), work.effect) if step.count else 1
    for label in _some_of(scene, work, options, count):
        if "check" in step.tags and not _passes_against(scene, name, label):
            continue
        if label.startswith(_PERSISTENT):
            scene.put(persistent.ended(scene, scene[name], label.removeprefix(_PERSISTENT)))
        else:
            scene.put(end_where(scene, scene[name], lambda effect, over=label: effect.label == over))  # type: ignore[misc]
        work.picked(label)
        work.tags |= {"passed"}


def _passes_against(scene: Play, name: str, label: str) -> bool:
    """Ruling: where an effect has no check of its own, Willpower ends a mental one and Endurance any other."""
    creature = scene[name]
    if each := persistent.of_type(creature, label.removeprefix(_PERSISTENT)):
        return persistent.passes_against(scene, name, each)
    effect = next(each for each in creature.effects if each.label == label)
    tags, rules = LIBRARY.tags_of(creature, effect), LIBRARY.of(creature).borne(label)
    skill = max((rules and rules.rolls) or ["willpower" if "mental" in tags else "endurance"], key=creature.skill)
    situation = Situation(tags=tags - {"opposed"} | {"save", "ending"})
    return roll_check(scene, name, skill, situation, f"recover:{label}", f"{{}} check against {label}") >= Level.NORMAL


def pick_ailment(scene: Play, work: Resolution, step: Step[Character]) -> None:
    patient = subject(scene, work, step)
    work.picked(next(iter(_some_of(scene, work, harmful_effects(patient), 1)), "") if patient else "")


STEPS = {
    "persistent": afflict,
    "shake_off": shake_off,
    "end_persistent": end_persistent,
    "cleanse": cleanse,
    "pick_ailment": pick_ailment,
}
