"""The one list of what a creature may do now."""

from collections.abc import Iterator
from typing import NamedTuple

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code
from rollkeeper.core.legality import Assessment, Objection
from rollkeeper.core.paying import table_facts
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R


class Option(NamedTuple):
    attempt: Attempt
    assessment: Assessment

    @property
    def objection(self) -> Objection | None:
        """Why it cannot be done now, if it cannot."""
        return next(iter(self.assessment.objections), None)


def options(scene: Scene[C, R], name: str) -> list[Option]:
    """Every action worth offering, at each of its targets, with each pick, and with each rider by itself.

    Those that the rules forbid just now are there with their objection. The impossible are left out.
    """
    library, table, actor = scene.game.library, table_facts(scene, name), scene[name]
    riders, found = library.open_to(actor, "rider"), []

    def consider(attempt: Attempt, offered_by: Ability[C]) -> Option | None:
        target = scene[attempt.target] if attempt.target else None
        option = Option(attempt, scene.game.actions.assess(actor, target, attempt, table))
        now = Circumstances(actor, target, option.assessment.tags)
        if (
            offered_by.offered
            and not offered_by.moment
            and not offered_by.offered.holds(now, scene.game.actions.carrier(actor, offered_by))
        ):
            return None
        if option.objection and option.objection.code is Code.IMPOSSIBLE:
            return None
        found.append(option)
        return option

    for ability in library.open_to(actor, "action"):
        for attempt in _attempts(scene, actor, ability) if "unlisted" not in ability.tags else ():
            if (plain := consider(attempt, ability)) and not plain.objection:
                for rider in riders:
                    if rider.rides in plain.assessment.tags:
                        consider(Attempt(name, ability.key, attempt.target, (rider.key,), attempt.pick), rider)
    return found


def _attempts(scene: Scene[C, R], actor: C, ability: Ability[C]) -> Iterator[Attempt]:
    """A hostile action is offered against the other side. In a fight, only those in it are offered as targets."""
    targets: list[C | None] = [None]
    if ability.target != "none" and ability.area != "burst":
        present = scene.fighters() if scene.in_fight(actor.name) else scene.creatures
        around = (scene[name] for name in present if name in scene.creatures)
        targets = [each for each in around if "hostile" not in ability.tags or each.foe != actor.foe]
        if "covert" in ability.tags:
            targets.insert(0, None)
    if ability.takes_amount:
        yield from (Attempt(actor.name, ability.key, each.name if each else None, pick="1") for each in targets)
        return
    for target in targets:
        for pick in (None, *scene.game.actions.picks(actor, target, ability)[1:]):
            yield Attempt(actor.name, ability.key, target.name if target else None, pick=pick)


def typed(scene: Scene[C, R], attempt: Attempt) -> str:
    """The line that makes this attempt. A part of `typed` in square brackets stands only with a pick that is given."""
    library = scene.game.library.of(scene[attempt.actor])
    ability, target = library[attempt.action], scene[attempt.target] if attempt.target else None
    usual = f"use {{name}} {_word(ability.label)}{' {other}' if target else ''}[ --pick {{pick}}]"
    always, _, with_pick = (ability.typed or usual).rstrip("]").partition("[")
    pick = attempt.pick or next(iter(scene.game.actions.picks(scene[attempt.actor], target, ability)), "")
    line = (always + with_pick if attempt.pick else always).format(
        name=_word(attempt.actor), other=_word(attempt.target or ""), pick=_word(pick), label=_word(ability.label)
    )
    flags = [library[key].typed for key in attempt.riders if library[key].typed and ability.typed]
    others = [library[key].label for key in attempt.riders if not (library[key].typed and ability.typed)]
    return " ".join([line, *flags, *(["--use", _word(",".join(others))] if others else [])])


def _word(text: str) -> str:
    return text if text.replace("-", "").replace("_", "").isalnum() else f'"{text}"'
