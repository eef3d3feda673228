"""Tactics for a game whose actions are data. The action engine says what is legal, and carries it out."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.vocabulary import Extras
from rollkeeper.core.actions import assess, take
from rollkeeper.core.command import Result
from rollkeeper.core.creature import C, changed
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Code
from rollkeeper.core.followers import owner_of
from rollkeeper.core.legality import Assessment, TableFacts
from rollkeeper.core.preferences import names_preferred, preferences_of
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.words import listed
from rollkeeper.forecast.definitions import definition_of
from rollkeeper.forecast.policy.adapter import PolicyTactics
from rollkeeper.forecast.tactics import PLAIN, Intent, Uses, Verdict, attempt_of, has_abilities, has_choices

if TYPE_CHECKING:
    from rollkeeper.forecast.policy.chooser import Policy

WAITING, ACTING = TableFacts(frozenset(["fighting"])), TableFacts(frozenset(["fighting", "own_turn"]))
"""What the table adds for a creature in a plain fight: out of its turn, and in it."""

_BY_DEFAULT = (
    "A creature with abilities does what gains the most HP, dealt, healed or spared, for its points."
    " It helps the dying first, heals only the bloodied, and keeps nothing back for a later fight."
)
_WHOM = "It attacks a random standing enemy, unless its own mark or the like points to one."


class ActionTactics(PolicyTactics[C, R]):
    """An intent's action is the key of an ability, and its switches are the keys of riders."""

    areas_catch: ClassVar[str] = "two enemies"
    """How many an area catches where there is no map, in words for the forecast's assumptions."""
    _policy: "Policy[C, R] | None" = None

    def policy(self, start: State[C, R]) -> "Policy[C, R]":
        if self._policy is None or self._policy.start is not start:
            # Only a fight needs it, and every list of commands imports this file.
            from rollkeeper.forecast.policy.chooser import Policy

            self._policy = Policy(self, start)
        return self._policy

    def is_plain_by_default(self, creature: C) -> bool:
        return not has_choices(creature)

    def habits(self, scene: Scene[C, R]) -> list[str]:
        everyone = scene.creatures.values()
        by_kit = [each for each in everyone if self.goes_by_policy(each) and has_abilities(each)]
        lines = [_BY_DEFAULT, _WHOM] if by_kit else []
        if len(by_kit) < len(everyone):
            lines.append(f"The others fight plainly. {self.habit()}" if by_kit else self.habit())
        ordered = (each for each in everyone if self.goes_by_policy(each) and names_preferred(each))
        return [*lines, *(f"{each.name} first tries {listed(names_preferred(each))}." for each in ordered)]

    def caveats(self, scene: Scene[C, R]) -> list[str]:
        everyone, library = scene.creatures.values(), self.game.library
        plain = [each for each in everyone if PLAIN in self.chosen.of(each.foe)]
        by_policy = [each for each in everyone if self.goes_by_policy(each)]
        found = {
            "The tactic plain leaves out all that {} could use by name.": [
                each for each in plain if any(a.entry for a in library.open_to(each, "action"))
            ],
            "The tactic plain ignores the order of preference of {}.": list(filter(names_preferred, plain)),
            "The area attacks of {} are taken to hit {count}, and never a friend.": self._users_of_areas(
                scene, by_policy
            ),
        }
        lines = [
            text.format(listed([c.name for c in its], most=6), count=self.areas_catch)
            for text, its in found.items()
            if its
        ]
        for each in by_policy:
            if lost := [name for name, meant in preferences_of(self.game.actions, each).items() if meant is None]:
                lines.append(f"{each.name} no longer has {listed(lost)} to prefer.")
        return lines

    def _users_of_areas(self, scene: Scene[C, R], creatures: Iterable[C]) -> list[C]:
        """Only those who have a hostile area are rehearsed, to learn whether they would use it."""
        open_to = self.game.library.open_to
        holders = [each for each in creatures if any(a.area and "hostile" in a.tags for a in open_to(each, "action"))]
        if not holders:
            return []
        policy = self.policy(scene.state())
        return [each for each in holders if (agent := policy.agent(each)) and agent.would_use_an_area()]

    def account(self, state: State[C, R], uses: Uses, fights: int) -> Result:
        everyone = state.creatures.values()
        is_decided = len({each.foe for each in everyone if self.is_standing(each) and not owner_of(each)}) < 2
        if is_decided or not any(map(has_choices, everyone)):
            return super().account(state, uses, fights)
        from rollkeeper.forecast.policy.account import account

        return account(self.policy(state), uses, fights)

    def accepts(self, actor: C, assessment: Assessment) -> bool:
        """Whether the creature will take an action that the engine has assessed. It may also turn down the price."""
        return not assessment.objections

    def verdict(self, scene: Scene[C, R], intent: Intent, actor: C, target: C) -> Verdict:
        assessment = assess(scene, attempt_of(intent, actor, target))
        if self.accepts(actor, assessment):
            return Verdict.LEGAL
        is_too_dear = not assessment.objections or any(each.code is Code.CANNOT_PAY for each in assessment.objections)
        if actor.status != "up" or (is_too_dear and self._has_one_price(scene, assessment)):
            return Verdict.NOT_NOW
        return Verdict.NOT_THIS_TARGET

    def _has_one_price(self, scene: Scene[C, R], assessment: Assessment) -> bool:
        """Only a modifier of the cost can make an action cheaper against one target than another."""
        library, extras = self.game.library, assessment.extras
        if extras != Extras(extras.riders):
            return False
        riders = (modifier.stat for key in extras.riders for modifier in scene.edition[key].modifiers)
        sides = (side for bearer in scene.bearers() for side in library.in_force(bearer).modifiers.values())
        return not any(stat.startswith("cost") for stats in (riders, *sides) for stat in stats)

    def carry_out(self, scene: Scene[C, R], intent: Intent, actor: C, target: C) -> None:
        take(scene, attempt_of(intent, actor, target))

    def is_standing(self, creature: C) -> bool:
        if creature.status != "up":
            return False
        why_helpless = self.game.actions.why_helpless
        if "helpless" not in self.game.library.in_force(creature).modifiers["own"] or not why_helpless(creature):
            return True
        return not why_helpless(changed(creature, effects=tuple(filter(self._has_no_end, creature.effects))))

    def _has_no_end(self, effect: Effect) -> bool:
        """Whether neither time nor one of its own triggers can end it."""
        ability = self.game.library.content.borne.get(effect.label)
        steps = (step for trigger in (ability.triggers if ability else ()) for step in trigger.steps)
        ends = (step for step in steps if step.do == "end" and step.effect in ("", effect.label))
        return effect.timer is None and not any(ends)

    def is_mentioned(self, word: str, scene: Scene[C, R], keys: Iterable[str]) -> bool:
        """Whether a word is in the abilities of these keys, in anyone's effects, or in an effect that those apply."""
        library = self.game.library
        effects = [effect for creature in scene.creatures.values() for effect in creature.effects]
        unread, found = [*keys, *(effect.label for effect in effects)], set[Ability[C]]()
        while unread:
            if (ability := library.content.abilities.get(unread.pop())) and ability not in found:
                found.add(ability)
                unread += [step.effect for step in ability.all_steps() if step.do == "apply"]
        texts = [*(definition_of(library, ability) for ability in found), *(str(each.changes) for each in effects)]
        return any(word in text for text in texts)
