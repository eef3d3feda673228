"""The actions that are worth ranking: one for each that a forecast can tell from the others."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import take
from rollkeeper.core.alike import alike_in
from rollkeeper.core.binding import bind, spell
from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.board.spacing import is_spaced
from rollkeeper.core.catching import area_of, with_targets
from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Refusal
from rollkeeper.core.options import Option, options, typed
from rollkeeper.core.report import joined
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.words import spoken
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast.action_tactics import ActionTactics
from rollkeeper.forecast.aims import aimed_well
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.sampling import Average

END_THE_TURN = "End the turn"
_TRIES = 24


class Contender(NamedTuple):
    """`attempt` is what a forecast takes for the `line`, or None to end the turn. `alike` are targets just like its."""

    title: str
    line: str
    attempt: Attempt | None = None
    alike: tuple[str, ...] = ()


class Field:
    """`idle` are the titles of the actions that were not seen to change anything but what their actor has to spend."""

    def __init__(self, inquiry: Inquiry, tactics: ActionTactics[Creature, Struct], name: str) -> None:
        self._inquiry, self._tactics, self._name = inquiry, tactics, name
        self._scene = inquiry.scene(Average())
        self._mapless = replace(inquiry.state, atlas=NO_MAPS)
        self._alike = alike_in(inquiry.state, name)
        self.contenders, self.idle = [Contender(END_THE_TURN, "next")], list[str]()
        seen, before = set[object](), self._gist(self._mapless.creatures.values())
        # Of those that come to the same, the cheapest stands for all.
        for option in sorted(self._sensible(), key=lambda each: sum(n for _, n in (*each.assessment.price, *each.later))):
            inquiry.progress(0)
            try:
                contender = self._contender(option)
                outcomes = tuple(self._outcomes(contender.attempt)) if contender and contender.attempt else ()
            except Refusal:
                continue
            if outcomes and set(outcomes) == {before}:
                self.idle.append(self._scene.edition[option.attempt.action].name)
            elif contender and outcomes not in seen:
                seen.add(outcomes)
                self.contenders.append(contender)
        ranked = {self._scene.edition[each.attempt.action].name for each in self.contenders if each.attempt}
        self.idle = [title for title in dict.fromkeys(self.idle) if title not in ranked]

    def _sensible(self) -> Iterator[Option]:
        """Of alike targets it has the one who acts next. Nothing kindly is done to an opponent."""
        scene, actor, fight = self._scene, self._scene[self._name], self._scene.fight
        order = scene.fighters()
        now = order.index(fight.turn) if fight and fight.turn in order else 0
        waits = {name: (place - now) % len(order) for place, name in enumerate(order)}
        for option in options(scene, self._name):
            if option.objection or (target := option.attempt.target) is None:
                yield from () if option.objection else [option]
            elif target == min(self._alike[target], key=lambda each: waits.get(each, len(order))):
                tags = option.assessment.tags
                if are_allied(actor, scene[target]) or (are_opposed(actor, scene[target]) and self._is_for_foes(option, tags)):
                    yield option

    def _is_for_foes(self, option: Option, tags: frozenset[str]) -> bool:
        """One that is not tagged hostile is so only if its user could not take it on a friend."""
        if "hostile" in tags:
            return self._tactics.is_standing(self._scene[option.attempt.target or self._name])
        ability = self._scene.edition[option.attempt.action]
        return ability.target == "other" and "spell" not in tags

    def _contender(self, option: Option) -> Contender | None:
        scene, inquiry = self._scene, self._inquiry
        if (aimed := aimed_well(scene, self._widened(option))) is None:
            return None
        call, attempt = bind(aimed.call, inquiry.commands, scene.creatures), aimed.attempt
        inquiry.play(call, Average())
        line = typed(scene, attempt) if attempt == option.attempt and "at" not in call.args and "toward" not in call.args else spell(call, inquiry.commands)
        title = joined(option.assessment.title, attempt.pick and spoken(attempt.pick), by=": ")
        alike = self._alike[attempt.target] if attempt.target and not attempt.others else ()
        completed = self._tactics.style.completed(scene, attempt, scene.edition[attempt.action])
        return Contender(title, line, completed, tuple(each for each in alike if each != attempt.target))

    def _widened(self, option: Option) -> Attempt:
        """With as many further targets as it takes or, for an area, as it is likely to catch with no map."""
        scene, attempt = self._scene, option.attempt
        ability, actor = scene.edition[attempt.action], scene[self._name]
        if attempt.target is None or ability.target != "several" or is_spaced(scene):
            return attempt
        target, assessment = scene[attempt.target], option.assessment
        most = scene.game.actions.most_targets(ability, Circumstances(actor, target, assessment.tags, assessment.extras))
        if not ability.most:
            area = area_of(scene, attempt)
            most = min(most, round(self._tactics.style.caught(area.shape, area.size).weights().mean()))
        others = (scene[name] for name in scene.fighters() if name != target.name)
        beside = [each for each in others if are_allied(target, each) and self._tactics.is_standing(each)]
        return with_targets(attempt, [target.name, *(each.name for each in sorted(beside, key=lambda c: c.hp))][:most])

    def _outcomes(self, attempt: Attempt) -> Iterator[object]:
        for number in range(_TRIES):
            scene = Scene(self._inquiry.game, self._mapless, Streams(f"try {number}"))
            take(scene, attempt)
            yield self._gist(scene.creatures.values())

    def _gist(self, creatures: Iterable[Creature]) -> Sequence[object]:
        """Everyone as they are, but for what the actor has paid."""
        actions = self._inquiry.game.actions
        before = self._mapless.creatures[self._name]

        def unpaid(actor: Creature) -> object:
            pools = [*actions.points, *sorted({*actions.drawn(before), *actions.drawn(actor)})]
            gained = [(pool, more) for pool in pools if (more := actions.left(actor, pool) - actions.left(before, pool)) > 0]
            return self._tactics.style.health(actor), actor.effects, getattr(actor, "sheet", None), *gained

        return tuple([unpaid(each) if each.name == self._name else each for each in creatures])
