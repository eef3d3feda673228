"""What an action's effects gain later: the next rounds are rehearsed with them and without, and compared."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from typing import Generic, NamedTuple, Self, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.creature import C, changed, is_quiet
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.followers import FOLLOWER, followers_of
from rollkeeper.core.state import R, State
from rollkeeper.core.turns import pass_time
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.adapter import ATTACK
from rollkeeper.forecast.policy.attack_estimates import AttackEstimate, AttackEstimator
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, ENEMY, SECOND_ENEMY, EffectKey, Rehearsal

ROUNDS = 2
"""How many rounds are rehearsed. An effect that outlasts them is taken to go on as it did in the last."""
HORIZON = 5
"""The most rounds that the policy looks ahead."""
_LEAST_CHANCE = 0.1
"""An effect that is less likely than this to have lasted is followed no further."""
_MOST_ATTACKS = 4
_CLOSE = 0.7
"""A routine that does less than this share of the best one's harm is tried only once the actor has an effect."""


class RoundGains(NamedTuple):
    """The HP that some effects gain for the actor's side in one round.

    `own_gain` is added to the attacks of the actor and its followers, and `ally_gain` to the ally's. `spared` is taken
    off the enemy's attacks. `harm` to the enemy and `healing` of its target come as turns pass.
    """

    own_gain: float = 0
    ally_gain: float = 0
    spared: float = 0
    harm: float = 0
    healing: float = 0


class Projection(NamedTuple):
    """What some effects gain: on each attack that is left in `this_turn`, and in each of the `rounds` after it."""

    this_turn: tuple[float, ...] = ()
    rounds: tuple[RoundGains, ...] = ()


class RoutineAction(NamedTuple):
    """A routine: an attack or other action that a creature can repeat turn after turn.

    Its damage is multiplied by `share`, which is less if it draws on a pool, and more if it catches a second enemy.
    """

    attempt: Attempt
    share: float = 1
    rate: float = 0
    """Its harm for each of the turn's points, while nobody has an effect."""


class _TurnResult(NamedTuple):
    """One rehearsed turn: the damage of each of its `attacks`, and the `harm` and `healing` as it ended.

    `chance` is how likely the effects were to last until this turn, and `left` is how many rounds they have after it.
    """

    attacks: tuple[float, ...] = ()
    harm: float = 0
    healing: float = 0
    chance: float = 1
    left: int = 0


_Timeline: TypeAlias = dict[tuple[int, str], _TurnResult]
"""The result of each turn, by its round and by the name of whoever takes it."""


class Projector(Generic[C, R]):
    """Rehearses the rounds after an action. The actor uses the best of its `routines`, and the others attack."""

    def __init__(self, rehearsal: Rehearsal[C, R], routines: Sequence[RoutineAction], *, recovers: bool) -> None:
        self._rehearsal, self._adapter, self._routines, self._recovers = (
            rehearsal,
            rehearsal.adapter,
            routines,
            recovers,
        )
        self._estimator, self._timelines = AttackEstimator(rehearsal), dict[Hashable, _Timeline]()

    def copy(self) -> Self:
        """A copy with its own caches. Like states share a result, so the order of questions could change answers."""
        twin = copy(self)
        twin._estimator, twin._timelines = self._estimator.copy(), dict(self._timelines)
        return twin

    def of(self, before: State[C, R], after: State[C, R], effect_keys: frozenset[EffectKey]) -> Projection:
        """Project the effects that an action left. The enemy attacks the ally if the ally has one, else the actor."""
        if not any(
            effect_key.label == FOLLOWER or self._estimator.matters(effect_key.label) for effect_key in effect_keys
        ):
            return Projection()
        victim = ALLY if any(effect_key.bearer == ALLY for effect_key in effect_keys) else ACTOR
        usual, timeline = self._timeline(before, frozenset(), victim), self._timeline(after, effect_keys, victim)
        rounds, this_turn = [RoundGains()] * ROUNDS, list[float]()
        for (number, name), turn in timeline.items():
            plain = usual.get((number, name), _TurnResult())
            gain = sum(turn.attacks) - sum(plain.attacks)
            if (number, name) == (0, ACTOR):
                mean = sum(plain.attacks) / max(1, len(plain.attacks))
                this_turn, gain = [damage - mean for damage in turn.attacks], 0
            attacks = [gain if name == each else 0 for each in (ACTOR, ALLY)] + [-gain if name == ENEMY else 0]
            gains = (*attacks, turn.harm - plain.harm, turn.healing - plain.healing)
            at = max(0, number - (name == ACTOR))
            rounds[at] = RoundGains(
                *(total + turn.chance * more for total, more in zip(rounds[at], gains, strict=True))
            )
        if last := timeline.get((ROUNDS, ACTOR)):
            fading = last.chance / timeline[ROUNDS - 1, ACTOR].chance
            rounds += [RoundGains(*(gain * fading**n for gain in rounds[-1])) for n in range(1, 1 + last.left)]
        return Projection(tuple(this_turn), tuple(rounds))

    def damage_a_turn(self, name: str) -> float:
        return sum(self._attacks(self._rehearsal.start, name, ACTOR, frozenset())[0])

    def _timeline(self, state: State[C, R], effect_keys: frozenset[EffectKey], victim: str) -> _Timeline:
        """Rehearse the next rounds with this state's effects, but the starting HP. The second enemy takes no turn."""
        start = self._rehearsal.start
        everyone = [changed(start.creatures.get(name, c), effects=c.effects) for name, c in state.creatures.items()]
        bearers = (each for each in everyone if each.name != SECOND_ENEMY)
        effects = tuple((c.name, replace(e, notes=(), id=0)) for c in bearers for e in c.effects)
        if (
            key := (effects, frozenset(each for each in effect_keys if each.bearer != SECOND_ENEMY), victim)
        ) not in self._timelines:
            fight = start.fight and replace(start.fight, order=(ACTOR, ENEMY, ALLY))
            state = replace(self._rehearsal.with_changed(start, *everyone), fight=fight)
            self._timelines[key] = dict(self._turns(state, key[1], victim))
        return self._timelines[key]

    def _turns(
        self, state: State[C, R], effect_keys: frozenset[EffectKey], victim: str
    ) -> Iterator[tuple[tuple[int, str], _TurnResult]]:
        """Rehearse turn after turn, along the likeliest branch in which one of the effects lasts."""
        rehearsal, chance = self._rehearsal, 1.0
        first = state.fight.round if state.fight else 0
        while chance >= _LEAST_CHANCE and state.fight and (name := state.fight.turn):
            if (number := state.fight.round - first) > ROUNDS:
                return
            try:
                if name == ENEMY and self._recovers:
                    share, state = self._recovered(state, effect_keys)
                    chance *= share
                attacks, lasted, state = self._attacks(state, name, victim, effect_keys)
                if number == ROUNDS:
                    left = _rounds_left(state.creatures.values(), effect_keys)
                    yield (number, name), _TurnResult(attacks, chance=chance, left=left)
                    return
                branches = rehearsal.branches(state, pass_time)
            except (Refusal, DiceError):
                return
            harm, healing = -rehearsal.mean_gain(state, branches, ENEMY), rehearsal.mean_gain(state, branches, victim)
            yield (number, name), _TurnResult(attacks, harm, healing, chance)
            lasting = [branch for branch in branches if _any_remains(branch[1].creatures.values(), effect_keys)]
            chance *= lasted * sum(share for share, _ in lasting)
            state = max(lasting or branches, key=lambda branch: branch[0])[1]

    def _recovered(self, state: State[C, R], effect_keys: frozenset[EffectKey]) -> tuple[float, State[C, R]]:
        """The enemy tries to end one of the effects. Give the chance that it fails, and the state if it does."""
        enemy, rehearsal = state.creatures[ENEMY], self._rehearsal
        borne = [Effect(effect_key.label) for effect_key in effect_keys if effect_key.bearer == ENEMY]
        for ability in self._adapter.library.open_to(enemy, "action") if borne else ():
            attempt, is_cheap = Attempt(ENEMY, ability.key), set(ability.cost) <= {self._adapter.turn_pool}
            may_end = is_cheap and any(self._adapter.may_end(enemy, ability, each) for each in borne)
            if may_end and ability.target == "none" and not rehearsal.assess(state, attempt).objections:
                branches = rehearsal.taking(state, attempt)
                failing = [branch for branch in branches if _any_remains(branch[1].creatures.values(), effect_keys)]
                if len(failing) < len(branches):
                    return sum(share for share, _ in failing or branches), max(
                        failing or branches, key=lambda branch: branch[0]
                    )[1]
        return 1, state

    def _attacks(
        self, state: State[C, R], name: str, victim: str, effect_keys: frozenset[EffectKey]
    ) -> tuple[tuple[float, ...], float, State[C, R]]:
        """The mean damage of each attack of a turn, the chance that an effect outlasts them, and the state then."""
        start, target = self._rehearsal.start, victim if name == ENEMY else ENEMY
        lasted, attacks = 1.0, list[float]()
        for each in (name, *followers_of(state.creatures.values(), name)):
            spendable = self._adapter.spendable(state.creatures[each], frozenset())
            for _ in range(_MOST_ATTACKS):
                if (best := self._best(state, each, target, spendable)) is None:
                    break
                usual = lasted < 1 and each in start.creatures and self._best(start, each, target, spendable)
                attacks.append(lasted * best.damage + (1 - lasted) * (usual.damage if usual else 0))
                spendable -= best.points
                branches = [
                    (share, change.is_hit, list(map(change.on, state.creatures.values())))
                    for share, change in best.branches
                ]
                lasting = [branch for branch in branches if _any_remains(branch[2], effect_keys)]
                lasted *= sum(share for share, _, _ in lasting)
                # A hit is followed before a miss, and then the likelier.
                _, _, creatures = max(lasting or branches, key=lambda branch: (branch[1], branch[0]))
                state = self._rehearsal.with_changed(state, *creatures)
        return tuple(attacks), lasted, state

    def _best(self, state: State[C, R], name: str, target: str, spendable: int) -> AttackEstimate | None:
        """The routine that deals the most with the points that are left, if any can be paid for."""
        routines = [RoutineAction(Attempt(name, ATTACK, target))]
        if name == ACTOR:
            best = max((each.share * each.rate for each in self._routines), default=0)
            is_changed = any(not is_quiet(state.creatures[name], each) for each in state.creatures[name].effects)
            routines = [each for each in self._routines if is_changed or each.share * each.rate >= best * _CLOSE]
            routines += self._granted_routines(state.creatures[name])
        found = ((self._estimator.of(state, each.attempt), each.share) for each in routines if spendable)
        estimates = [
            estimate._replace(damage=estimate.damage * share)
            for estimate, share in found
            if estimate and estimate.points <= spendable
        ]
        return max(estimates, key=lambda estimate: estimate.damage * (spendable // estimate.points), default=None)

    def _granted_routines(self, actor: C) -> Iterator[RoutineAction]:
        """The hostile actions that the actor's effects grant it, and that cost only the turn's points."""
        in_force = self._adapter.library.in_force
        had = in_force(self._rehearsal.start.creatures[ACTOR]).actions
        for key, (ability, _) in in_force(actor).actions.items():
            is_open = key not in had and ability.kind == "action" and "hostile" in ability.tags
            if is_open and list(ability.cost) == [self._adapter.turn_pool] and not ability.limit:
                yield RoutineAction(Attempt(ACTOR, key, None if ability.target == "none" else ENEMY))


def _matching_effects(creatures: Iterable[C], effect_keys: frozenset[EffectKey]) -> Iterator[Effect]:
    return (e for c in creatures for e in c.effects if (c.name, e.label, e.source, e.pick) in effect_keys)


def _any_remains(creatures: Iterable[C], effect_keys: frozenset[EffectKey]) -> bool:
    return not effect_keys or any(_matching_effects(creatures, effect_keys))


def _rounds_left(creatures: Iterable[C], effect_keys: frozenset[EffectKey]) -> int:
    rounds = (each.timer.rounds if each.timer else HORIZON for each in _matching_effects(creatures, effect_keys))
    return min(HORIZON - ROUNDS, max(rounds, default=0))
