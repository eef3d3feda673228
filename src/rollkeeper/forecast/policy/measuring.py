"""Rehearsing a candidate, to learn what it does at once and what effects it leaves."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.creature import C, changed, is_quiet
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.candidates import Aftereffect, Candidate, Failures, Reason
from rollkeeper.forecast.policy.finder import rehearsed_attempt
from rollkeeper.forecast.policy.likely_branches import Branches
from rollkeeper.forecast.policy.projection import Projector
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, ENEMY, SECOND_ENEMY, EffectKey, Rehearsal, effect_keys_on

MOST_AFTEREFFECTS = 2
"""How many of the sets of effects that an action may leave are followed into later rounds."""
_LANDS_DESPITE_REMEDIES = 0.5
"""The share of ongoing damage that is counted on against an enemy who spends points to end it."""
_ROUNDING = 1e-6


class Measurement(NamedTuple, Generic[C, R]):
    """A candidate with its immediate results filled in, and the branches of its rehearsal."""

    candidate: Candidate
    branches: Branches[State[C, R]]


class Measurer(Generic[C, R]):
    """Rehearses candidates from one state. `failures` is given the reason for each that could not be, by key."""

    def __init__(self, rehearsal: Rehearsal[C, R], state: State[C, R], failures: Failures) -> None:
        self._rehearsal, self._state, self._failures = rehearsal, state, failures
        self._adapter, self._actions = rehearsal.adapter, rehearsal.adapter.actions

    def of(self, candidates: Iterable[Candidate]) -> Iterator[Measurement[C, R]]:
        for candidate in candidates:
            if (funded := self._funded(candidate)) is None:
                self._failures.setdefault(candidate.keys[-1], (Reason.CANNOT_PAY, ""))
                continue
            try:
                branches = self._rehearsal.taking(funded, rehearsed_attempt(candidate))
                if any(its.creatures[ACTOR].status != "up" for _, its in branches):
                    # A loss shows in full only on one who has the HP to lose.
                    actor = funded.creatures[ACTOR]
                    funded = self._rehearsal.with_changed(funded, changed(actor, hp=actor.max_hp))
                    branches = self._rehearsal.taking(funded, rehearsed_attempt(candidate))
            except (Refusal, DiceError) as refusal:
                self._failures.setdefault(candidate.keys[-1], (Reason.REFUSED, str(refusal)))
            else:
                yield Measurement(self._measured(candidate, funded, branches), branches)

    def _funded(self, candidate: Candidate) -> State[C, R] | None:
        """The state, with the points that the candidate needs given to the actor. None if they cannot be given."""
        actor, actions, dice = self._state.creatures[ACTOR], self._actions, self._rehearsal.scene(self._state).dice
        for pool, amount in candidate.price:
            if pool in actions.points and (short := amount - actions.left(actor, pool)) > 0:
                actor = actor if actions.points[pool].renew else actions.shift(actor, pool, short, "", dice)
                if amount > actions.left(actor, pool):
                    return None
        return self._rehearsal.with_changed(self._state, actor)

    def _measured(self, candidate: Candidate, before: State[C, R], branches: Branches[State[C, R]]) -> Candidate:
        gain, edition = self._rehearsal.mean_gain, self._adapter.library.of(before.creatures[ACTOR])
        spent = self._spent(
            candidate, before.creatures[ACTOR], [(chance, its.creatures[ACTOR]) for chance, its in branches]
        )
        pools = [pool for pool, amount in (*candidate.price, *spent) if amount > 0]
        held_by = (self._adapter.holding_back(edition, edition[key].entry, pools) for key in candidate.keys)
        enemy, wounds, harm = before.creatures[ENEMY], self._adapter.game.wounds, -gain(before, branches, ENEMY)
        ongoing_kinds = frozenset(
            kind for _, its in branches for kind in self._adapter.ongoing_damage(its.creatures[ENEMY])
        )
        at_once = sum(chance * (wounds(its.creatures[ENEMY]) - wounds(enemy)) for chance, its in branches)
        if ongoing_kinds and self._rehearsal.enemy_recovers:
            harm = at_once + (harm - at_once) * _LANDS_DESPITE_REMEDIES
        return replace(
            candidate,
            spent=spent,
            harm=harm,
            ongoing_kinds=ongoing_kinds,
            ongoing_rounds=max(self._adapter.rounds_of_ongoing_damage(its.creatures[ENEMY]) for _, its in branches),
            ongoing_share=max(0, 1 - at_once / harm) if ongoing_kinds and harm > 0 else 0,
            second_harm=-gain(before, branches, SECOND_ENEMY),
            own_gain=gain(before, branches, ACTOR),
            ally_gain=gain(before, branches, ALLY),
            heals=any(
                its.creatures[name].hp > before.creatures[name].hp for _, its in branches for name in (ACTOR, ALLY)
            ),
            ends_turn=all(its.fight and its.fight.turn != ACTOR for _, its in branches),
            held_by=frozenset[str]().union(*held_by),
        )

    def _spent(self, candidate: Candidate, before: C, after: Branches[C]) -> tuple[tuple[str, float], ...]:
        left, drawn = self._actions.left, self._actions.drawn
        moved = (pool for _, each in after for pool, _ in drawn(each).items() - drawn(before).items())
        spent = {
            pool: left(before, pool) - sum(chance * left(each, pool) for chance, each in after)
            for pool in dict.fromkeys((*self._actions.points, *sorted(moved)))
        }
        lacking = {pool: amount for pool, amount in candidate.price if amount > left(before, pool)}
        return tuple((pool, amount) for pool, amount in (spent | lacking).items() if abs(amount) > _ROUNDING)

    def with_aftereffects(
        self, measurement: Measurement[C, R], projector: Projector[C, R], usual: frozenset[EffectKey]
    ) -> Candidate:
        """The candidate with the likeliest sets of effects that it leaves, which take on the chances of the rest.

        The `usual` effects, which a plain attack leaves too, do not count.
        """
        known, groups = (
            effect_keys_on(self._state.creatures) | usual,
            dict[frozenset[EffectKey], Branches[State[C, R]]](),
        )
        for chance, after in () if measurement.candidate.ends_turn else measurement.branches:
            new = effect_keys_on(after.creatures) - known
            if effect_keys := self._without_bookkeeping(
                after, [each for each in new if after.creatures[each.bearer].status == "up"]
            ):
                groups.setdefault(effect_keys, []).append((chance, after))
        chances = {effect_keys: sum(chance for chance, _ in its) for effect_keys, its in groups.items()}
        likeliest = sorted(chances, key=lambda effect_keys: -chances[effect_keys])[:MOST_AFTEREFFECTS]
        aftereffects = []
        for effect_keys in likeliest:
            chance = chances[effect_keys] * sum(chances.values()) / sum(chances[each] for each in likeliest)
            after = max(groups[effect_keys], key=lambda branch: branch[0])[1]
            aftereffects.append(Aftereffect(chance, effect_keys, projector.of(self._state, after, effect_keys)))
        return replace(
            measurement.candidate,
            aftereffects=tuple(aftereffects),
            repeat_cost=self._repeat_cost(measurement, groups[likeliest[0]][0][1]) if aftereffects else 0,
        )

    def _repeat_cost(self, measurement: Measurement[C, R], after: State[C, R]) -> int:
        """How many more of the turn's points the action costs under the effects that it has left on the actor."""
        actor, attempt = self._state.creatures[ACTOR], rehearsed_attempt(measurement.candidate)
        again = self._rehearsal.with_changed(self._state, changed(actor, effects=after.creatures[ACTOR].effects))
        first, later = (dict(self._rehearsal.assess(each, attempt).price) for each in (self._state, again))
        return max(0, later.get(self._adapter.turn_pool, 0) - first.get(self._adapter.turn_pool, 0))

    def _without_bookkeeping(self, state: State[C, R], effect_keys: list[EffectKey]) -> frozenset[EffectKey]:
        """Leave out the quiet effects and the anchors, which only keep count for others, unless there are no others."""

        def is_own(effect_key: EffectKey) -> bool:
            bearer, effect = state.creatures[effect_key.bearer], Effect(effect_key.label)
            return not is_quiet(bearer, effect) and "anchors" not in self._adapter.library.tags_of(bearer, effect)

        return frozenset(filter(is_own, effect_keys)) or frozenset(effect_keys)
