"""The mean results of single attacks in a rehearsal, cached by the few effects that can bear on them."""

from collections.abc import Hashable, Iterator
from copy import copy
from typing import Generic, NamedTuple, Self

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability, Modifier, Step, Trigger
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import PICKED
from rollkeeper.core.creature import C, changed, is_quiet
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.likely_branches import Branches
from rollkeeper.forecast.policy.rehearsal import ACTOR, ENEMY, Rehearsal

_BETWEEN_ATTACKS = frozenset(
    ["begins", "ends", "turn_starts", "turn_ends", "fight_starts", "fight_ends", "rests", "drops", "dies", "is_given"]
)
_TARGETS_OCCASIONS = ("is_", "would_", "takes_", "targeted", "reacts")
"""The prefixes of the occasions that come to the target of an attack."""
_ATTACKING = frozenset(["attack", "hostile", "spell", "cast"])
_AS_ATTACKER, _AS_TARGET = 0, 1
"""The places of the two answers of `_roles_of`."""


class EffectChanges(NamedTuple):
    """What one branch of an attack does to effects, each given by its bearer and its label.

    Some have `ended`, and some have had a use `used` up. Only the quiet ones that keep count are among the `new`.
    """

    is_hit: bool
    ended: frozenset[tuple[str, str]]
    used: frozenset[tuple[str, str]]
    new: tuple[tuple[str, Effect], ...]

    def on(self, creature: C) -> C:
        name = creature.name
        kept = [
            replace(each, uses=each.uses - 1) if (name, each.label) in self.used else each
            for each in creature.effects
            if self.ended.isdisjoint([(name, each.label), (each.source or name, each.tied.partition(":")[0])])
        ]
        labels = [(each.label, each.pick) for each in kept]
        effects = (
            *kept,
            *(effect for bearer, effect in self.new if bearer == name and (effect.label, effect.pick) not in labels),
        )
        return creature if effects == creature.effects else changed(creature, effects=effects)


class AttackEstimate(NamedTuple):
    """An attack's price in the turn's points, and its mean damage."""

    points: int
    damage: float
    branches: Branches[EffectChanges]


class AttackEstimator(Generic[C, R]):
    """Rehearses attacks between the stand-ins, and remembers the results."""

    def __init__(self, rehearsal: Rehearsal[C, R]) -> None:
        self._rehearsal, self._adapter = rehearsal, rehearsal.adapter
        self._edition = self._adapter.library.of(rehearsal.start.creatures[ACTOR])
        self._known: dict[Hashable, AttackEstimate | None] = {}
        self._roles: dict[str, tuple[bool, bool]] = {}
        in_force = self._adapter.library.in_force(rehearsal.start.creatures[ACTOR])
        whens = [each.when for its in in_force.modifiers["own"].values() for each, _ in its]
        whens += [each.when for its in in_force.triggers.values() for each, _ in its]
        self._asked_about = {test.word for when in whens if when for test in when.tests}

    def copy(self) -> Self:
        """A copy that starts with what is known here, and adds to its own cache only."""
        twin = copy(self)
        twin._known = dict(self._known)
        return twin

    def of(self, state: State[C, R], attempt: Attempt) -> AttackEstimate | None:
        """Estimate an attack under the effects of this state. None if the rules forbid it."""
        attacker, target = state.creatures[attempt.actor], state.creatures[attempt.target or ENEMY]
        key = (
            attempt,
            getattr(attacker, "kit", None),
            *self._relevant_effects(attacker, _AS_ATTACKER),
            None,
            *self._relevant_effects(target, _AS_TARGET),
        )
        if key not in self._known:
            try:
                self._known[key] = self._tried(state, attempt)
            except (Refusal, DiceError):
                self._known[key] = None
        return self._known[key]

    def matters(self, label: str) -> bool:
        """Whether an effect of this label may change an attack, or what happens between attacks."""
        timely = (_comes_with_time(trigger) for part in self._parts(label) for trigger in part.triggers)
        modified = (
            each.stat not in self._adapter.noncombat_stats | self._adapter.map_words
            for part in self._parts(label)
            for each in part.modifiers
        )
        return any(self._roles_of(label)) or any(timely) or any(modified) or any(p.grants for p in self._parts(label))

    def _relevant_effects(self, creature: C, role: int) -> Iterator[Hashable]:
        """The creature's effects that may change an attack in which it has this role, as parts of a cache key."""
        for each in creature.effects:
            is_bookkeeping = creature.name == ENEMY and is_quiet(creature, each) and each.label not in self._asked_about
            if each.changes or (self._roles_of(each.label)[role] and not is_bookkeeping):
                is_anchor = "anchors" in self._adapter.library.tags_of(creature, each)
                yield each.label if is_anchor else (each.label, each.pick, each.amount, each.tier, min(each.uses, 2))

    def _parts(self, label: str) -> list[Ability[C]]:
        ability = self._edition.borne(label)
        model = self._edition.borne(ability.like) if ability and ability.like else None
        return [each for each in (ability, model) if each]

    def _roles_of(self, label: str) -> tuple[bool, bool]:
        """Whether an effect may bear on its bearer's attacks, and whether on attacks against its bearer."""
        if label not in self._roles:
            parts = self._parts(label)
            sides = [self._sides_of(each) for part in parts for each in part.modifiers]
            sides += [(each.side != "against", each.side != "own") for part in parts for each in part.forbids]
            occasions = {trigger.on for part in parts for trigger in part.triggers} - _BETWEEN_ATTACKS
            gives_entries = any(key == PICKED or key in self._edition.book for part in parts for key in part.grants)
            sides += [(not on.startswith(_TARGETS_OCCASIONS), True) for on in occasions - self._adapter.map_words]
            is_open = label in self._asked_about or gives_entries
            self._roles[label] = is_open or any(own for own, _ in sides), is_open or any(other for _, other in sides)
        return self._roles[label]

    def _sides_of(self, modifier: Modifier[C]) -> tuple[bool, bool]:
        """Whether a modifier may bear on its bearer's attacks, and whether on attacks against its bearer."""
        stat, adapter = modifier.stat, self._adapter
        if stat in adapter.noncombat_stats or stat in adapter.map_words:
            return False, False
        if modifier.side != "own" or stat.startswith(adapter.defence_prefixes):
            return False, True
        clauses = modifier.when.clauses if modifier.when else ()
        for_attacks = any(all(test.wanted and test.word in _ATTACKING for test in each) for each in clauses)
        return True, not (for_attacks or stat.startswith(("damage", "critical", "spell", "cost")))

    def _tried(self, state: State[C, R], attempt: Attempt) -> AttackEstimate | None:
        rehearsal, start, target = self._rehearsal, self._rehearsal.start, attempt.target or ENEMY
        everyone = (
            changed(start.creatures.get(name, each), effects=each.effects) for name, each in state.creatures.items()
        )
        turn = attempt.actor if attempt.actor in start.creatures else ACTOR
        state = rehearsal.in_turn_of(rehearsal.with_changed(start, *everyone), turn)
        assessment = rehearsal.assess(state, attempt)
        if assessment.objections or not (points := dict(assessment.price).get(self._adapter.turn_pool)):
            return None
        branches = rehearsal.taking(state, attempt)
        damage = rehearsal.mean_gain(state, branches, attempt.actor) - rehearsal.mean_gain(state, branches, target)
        return AttackEstimate(
            points, damage, [(chance, self._change(state, after, attempt.actor, target)) for chance, after in branches]
        )

    def _change(self, before: State[C, R], after: State[C, R], attacker: str, target: str) -> EffectChanges:
        pairs = [
            (before.creatures[name], after.creatures[name]) for name in (attacker, target) if name in after.creatures
        ]
        had = {(was.name, each.label): each for was, _ in pairs for each in was.effects}
        has = {(now.name, each.label): each for _, now in pairs for each in now.effects}
        return EffectChanges(
            self._rehearsal.gain(before, after, target) < 0,
            frozenset(had.keys() - has.keys()),
            frozenset(key for key in had.keys() & has.keys() if has[key].uses < had[key].uses),
            tuple((now.name, each) for was, now in pairs for each in now.effects if _is_new_marker(was, each)),
        )


def _comes_with_time(trigger: Trigger[C]) -> bool:
    """Whether a trigger fires as turns pass, or changes HP as its effect runs out."""
    return trigger.on.startswith("turn_") or (trigger.on == "ends" and any(map(_changes_hp, trigger.steps)))


def _changes_hp(step: Step[C]) -> bool:
    return step.do in ("damage", "lose_hp", "heal") or any(map(_changes_hp, step.steps))


def _is_new_marker(creature: C, effect: Effect) -> bool:
    return is_quiet(creature, effect) and all(
        (e.label, e.pick) != (effect.label, effect.pick) for e in creature.effects
    )
