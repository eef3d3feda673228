"""The few facts of a fight that a creature's priorities depend on. Equal summaries share their priorities."""

from collections.abc import Hashable, Iterator
from typing import Generic, NamedTuple

from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect, Timer
from rollkeeper.core.state import R
from rollkeeper.forecast.policy.playbook import Playbook
from rollkeeper.forecast.policy.projection import HORIZON
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, ENEMY
from rollkeeper.forecast.policy.scoring import FightSize

_SHORT_LIVED = 2
"""An effect with fewer rounds left than this is rehearsed as one that is about to end."""


class Combatants(Generic[C]):
    """The creatures of a fight, as the actor sees them. `friends` and `enemies` stand, and `fallen` are allies."""

    def __init__(self, actor: C) -> None:
        self.actor = actor
        self.friends: list[C] = []
        self.enemies: list[C] = []
        self.fallen: list[C] = []


class FightSummary(NamedTuple):
    """The size of a fight, the effects that matter in it, and whether an ally has fallen.

    `enabling` are the actor's effects that may open candidates to it. `afflictions` are the harmful effects and the
    ongoing damage on its side, each with the stand-in for its bearer.
    """

    size: FightSize
    enabling: tuple[Effect, ...]
    afflictions: tuple[tuple[str, Hashable], ...]
    has_fallen: bool


class _EffectKind(NamedTuple):
    is_enabling: bool
    is_harmful: bool


class FightSummarizer(Generic[C, R]):
    """Reduces a fight to a `FightSummary`, for the creatures that have one playbook."""

    def __init__(self, playbook: Playbook[C, R]) -> None:
        self.playbook, self.adapter = playbook, playbook.rehearsal.adapter
        self._kinds: dict[str, _EffectKind] = {}

    def read(self, combatants: Combatants[C]) -> FightSummary:
        actor, friends, damage = combatants.actor, combatants.friends, self.playbook.damage
        dealt = damage[ACTOR] + damage[ALLY] * (len(friends) - 1)
        to_win = sum([each.hp for each in combatants.enemies]) / dealt
        to_lose = sum([each.hp for each in friends]) / (damage[ENEMY] * len(combatants.enemies))
        rounds = max(0, round(min(HORIZON, to_win, to_lose + 1)))
        enabling = tuple(
            [_as_rehearsed(each, ACTOR) for each in actor.effects if self._kind_of(actor, each).is_enabling]
        )
        afflictions = dict.fromkeys((ACTOR, each) for each in self.afflictions(actor))
        for friend in friends:
            if friend is not actor:
                afflictions |= dict.fromkeys((ALLY, each) for each in self.afflictions(friend))
        return FightSummary(
            FightSize(len(friends), len(combatants.enemies), rounds),
            enabling,
            tuple(afflictions),
            bool(combatants.fallen),
        )

    def afflictions(self, creature: C) -> Iterator[Hashable]:
        """A creature's harmful effects and ongoing damage, in the form in which they are rehearsed."""
        for effect in creature.effects:
            if self._kind_of(creature, effect).is_harmful:
                yield _as_rehearsed(
                    effect, ENEMY, timed=effect.timer is not None and effect.timer.rounds < _SHORT_LIVED
                )
        yield from self.adapter.ongoing_damage(creature).values()

    def _kind_of(self, bearer: C, effect: Effect) -> _EffectKind:
        """Whether an effect of this label may open candidates to its bearer, and whether it is harmful."""
        if (kind := self._kinds.get(effect.label)) is None:
            ability, tags = self.playbook.edition.borne(effect.label), self.adapter.library.tags_of(bearer, effect)
            is_enabling = ability is not None and bool(ability.grants) and "anchors" not in tags
            is_enabling = is_enabling or effect.label in self.playbook.boosts
            is_common_condition = ability is not None and ability.kind == "condition" and not ability.entry
            is_harmful = ("harmful" in tags or is_common_condition) and "quiet" not in tags
            kind = self._kinds[effect.label] = _EffectKind(is_enabling, is_harmful)
        return kind


def _as_rehearsed(effect: Effect, source: str, *, timed: bool = False) -> Effect:
    """The effect without the details that differ each time it is given, so that it can be a cache key."""
    timer = Timer(1, ENEMY) if timed else None
    return Effect(
        effect.label,
        timer=timer,
        source=effect.source and source,
        tier=effect.tier,
        amount=effect.amount,
        pick=effect.pick,
    )
