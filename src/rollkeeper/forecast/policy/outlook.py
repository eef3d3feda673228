"""What the effects that an action leaves are worth: the rounds that follow with them, beside the same without."""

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
from rollkeeper.forecast.policy.blows import Blow, Blows
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER, Mark, Rehearsal
from rollkeeper.forecast.policy.style import ATTACK

ROUNDS = 2
"""How many are rehearsed. What still stands after them is taken to go on as in the last."""
LONGEST_VIEW = 5
"""In rounds."""
_FAINTEST = 0.1
"""An effect that is less likely than this to have lasted is followed no further."""
_MOST_ATTACKS = 4
_CLOSE = 0.7
"""A staple that does less than this share of the best one's harm is tried only once the actor has an effect."""


class Round(NamedTuple):
    """HP gained: by the actor's attacks and its followers', by the ally's, on the foil's, and as turns pass."""

    own: float = 0
    allied: float = 0
    spared: float = 0
    harm: float = 0
    mending: float = 0


class Outlook(NamedTuple):
    """`soon` has the gain on each attack that the actor can still make in the same turn."""

    soon: tuple[float, ...] = ()
    rounds: tuple[Round, ...] = ()


class Staple(NamedTuple):
    """What a creature does again and again. Its damage counts for a `share`, as when it costs more than time."""

    attempt: Attempt
    share: float = 1
    rate: float = 0
    """Its harm for each of the turn's points, with no effect on anyone."""


class _Turn(NamedTuple):
    """The damage of each of its attacks, and what changed as it ended. The marks were there with some `chance`, and
    had so many rounds `left` after it.
    """

    attacks: tuple[float, ...] = ()
    harm: float = 0
    mending: float = 0
    chance: float = 1
    left: int = 0


_Line: TypeAlias = dict[tuple[int, str], _Turn]
"""Turns, by the round and by whose they are."""


class Outlooks(Generic[C, R]):
    """In each turn the actor makes the best of its `staples`, and the others attack."""

    def __init__(self, rehearsal: Rehearsal[C, R], staples: Sequence[Staple], *, recovers: bool) -> None:
        self._rehearsal, self._style, self._staples, self._recovers = rehearsal, rehearsal.style, staples, recovers
        self._blows, self._lines = Blows(rehearsal), dict[Hashable, _Line]()

    def apart(self) -> Self:
        """Things that are alike share a rehearsal, so what is asked later must not depend on what was asked between."""
        twin = copy(self)
        twin._blows, twin._lines = self._blows.apart(), dict(self._lines)
        return twin

    def of(self, before: State[C, R], after: State[C, R], marks: frozenset[Mark]) -> Outlook:
        """The foil attacks the ally if that is who has been marked."""
        if not any(mark.label == FOLLOWER or self._blows.matters(mark.label) for mark in marks):
            return Outlook()
        victim = ALLY if any(mark.bearer == ALLY for mark in marks) else ACTOR
        usual, line = self._line(before, frozenset(), victim), self._line(after, marks, victim)
        rounds, soon = [Round()] * ROUNDS, list[float]()
        for (number, name), turn in line.items():
            plain = usual.get((number, name), _Turn())
            gain = sum(turn.attacks) - sum(plain.attacks)
            if (number, name) == (0, ACTOR):
                mean = sum(plain.attacks) / max(1, len(plain.attacks))
                soon, gain = [damage - mean for damage in turn.attacks], 0
            attacks = [gain if name == each else 0 for each in (ACTOR, ALLY)] + [-gain if name == FOIL else 0]
            gains = (*attacks, turn.harm - plain.harm, turn.mending - plain.mending)
            at = max(0, number - (name == ACTOR))
            rounds[at] = Round(*(total + turn.chance * more for total, more in zip(rounds[at], gains, strict=True)))
        if last := line.get((ROUNDS, ACTOR)):
            fading = last.chance / line[ROUNDS - 1, ACTOR].chance
            rounds += [Round(*(gain * fading**n for gain in rounds[-1])) for n in range(1, 1 + last.left)]
        return Outlook(tuple(soon), tuple(rounds))

    def damage_a_turn(self, name: str) -> float:
        return sum(self._attacks(self._rehearsal.start, name, ACTOR, frozenset())[0])

    def _line(self, state: State[C, R], marks: frozenset[Mark], victim: str) -> _Line:
        """Only the effects count, since what a play did at once has been counted. The second enemy sits it out."""
        start = self._rehearsal.start
        everyone = [changed(start.creatures.get(name, c), effects=c.effects) for name, c in state.creatures.items()]
        bearers = (each for each in everyone if each.name != FURTHER)
        effects = tuple((c.name, replace(e, notes=(), id=0)) for c in bearers for e in c.effects)
        if (key := (effects, frozenset(each for each in marks if each.bearer != FURTHER), victim)) not in self._lines:
            fight = start.fight and replace(start.fight, order=(ACTOR, FOIL, ALLY))
            state = replace(self._rehearsal.with_changed(start, *everyone), fight=fight)
            self._lines[key] = dict(self._turns(state, key[1], victim))
        return self._lines[key]

    def _turns(
        self, state: State[C, R], marks: frozenset[Mark], victim: str
    ) -> Iterator[tuple[tuple[int, str], _Turn]]:
        """Along the likeliest line in which a mark lasts."""
        rehearsal, chance = self._rehearsal, 1.0
        first = state.fight.round if state.fight else 0
        while (
            chance >= _FAINTEST and state.fight and (name := state.fight.turn) and state.fight.round - first <= ROUNDS
        ):
            number = state.fight.round - first
            try:
                if name == FOIL and self._recovers:
                    share, state = self._recovered(state, marks)
                    chance *= share
                attacks, lasted, state = self._attacks(state, name, victim, marks)
                if number == ROUNDS:
                    yield (
                        (number, name),
                        _Turn(attacks, chance=chance, left=_rounds_left(state.creatures.values(), marks)),
                    )
                    return
                ways = rehearsal.ways(state, pass_time)
            except (Refusal, DiceError):
                return
            harm, mending = -rehearsal.mean_gain(state, ways, FOIL), rehearsal.mean_gain(state, ways, victim)
            yield (number, name), _Turn(attacks, harm, mending, chance)
            lasting = [way for way in ways if _bear(way[1].creatures.values(), marks)]
            chance *= lasted * sum(share for share, _ in lasting)
            state = max(lasting or ways, key=lambda way: way[0])[1]

    def _recovered(self, state: State[C, R], marks: frozenset[Mark]) -> tuple[float, State[C, R]]:
        """The foil tries to end a mark of its own. Gives the state after that, and the chance of such a one."""
        foil, rehearsal = state.creatures[FOIL], self._rehearsal
        borne = [Effect(mark.label) for mark in marks if mark.bearer == FOIL]
        for ability in self._style.library.open_to(foil, "action") if borne else ():
            attempt, is_cheap = Attempt(FOIL, ability.key), set(ability.cost) <= {self._style.turn_pool}
            may_end = is_cheap and any(self._style.may_end(foil, ability, each) for each in borne)
            if may_end and ability.target == "none" and not rehearsal.assess(state, attempt).objections:
                ways = rehearsal.taking(state, attempt)
                failing = [way for way in ways if _bear(way[1].creatures.values(), marks)]
                if len(failing) < len(ways):
                    return sum(share for share, _ in failing or ways), max(failing or ways, key=lambda way: way[0])[1]
        return 1, state

    def _attacks(
        self, state: State[C, R], name: str, victim: str, marks: frozenset[Mark]
    ) -> tuple[tuple[float, ...], float, State[C, R]]:
        """The mean damage of each attack of a turn, the chance that a mark outlasts them, and the state if one does."""
        start, target = self._rehearsal.start, victim if name == FOIL else FOIL
        lasted, attacks = 1.0, list[float]()
        for each in (name, *followers_of(state.creatures.values(), name)):
            spare = self._style.spare(state.creatures[each], frozenset())
            for _ in range(_MOST_ATTACKS):
                if (best := self._best(state, each, target, spare)) is None:
                    break
                usual = lasted < 1 and each in start.creatures and self._best(start, each, target, spare)
                attacks.append(lasted * best.damage + (1 - lasted) * (usual.damage if usual else 0))
                spare -= best.points
                ways = [
                    (share, change.is_hit, list(map(change.on, state.creatures.values())))
                    for share, change in best.ways
                ]
                lasting = [way for way in ways if _bear(way[2], marks)]
                lasted *= sum(share for share, _, _ in lasting)
                state = self._rehearsal.with_changed(state, *max(lasting or ways, key=lambda way: way[1::-1])[2])
        return tuple(attacks), lasted, state

    def _best(self, state: State[C, R], name: str, target: str, spare: int) -> Blow | None:
        staples = [Staple(Attempt(name, ATTACK, target))]
        if name == ACTOR:
            best = max((each.share * each.rate for each in self._staples), default=0)
            is_changed = any(not is_quiet(state.creatures[name], each) for each in state.creatures[name].effects)
            staples = [each for each in self._staples if is_changed or each.share * each.rate >= best * _CLOSE]
            staples += self._lent(state.creatures[name])
        found = ((self._blows.of(state, each.attempt), each.share) for each in staples if spare)
        blows = [blow._replace(damage=blow.damage * share) for blow, share in found if blow and blow.points <= spare]
        return max(blows, key=lambda blow: blow.damage * (spare // blow.points), default=None)

    def _lent(self, actor: C) -> Iterator[Staple]:
        """The hostile actions that its effects have opened to it, and that cost only time."""
        in_force = self._style.library.in_force
        had = in_force(self._rehearsal.start.creatures[ACTOR]).actions
        for key, (ability, _) in in_force(actor).actions.items():
            is_open = key not in had and ability.kind == "action" and "hostile" in ability.tags
            if is_open and list(ability.cost) == [self._style.turn_pool] and not ability.limit:
                yield Staple(Attempt(ACTOR, key, None if ability.target == "none" else FOIL))


def _marked(creatures: Iterable[C], marks: frozenset[Mark]) -> Iterator[Effect]:
    return (e for c in creatures for e in c.effects if (c.name, e.label, e.source, e.pick) in marks)


def _bear(creatures: Iterable[C], marks: frozenset[Mark]) -> bool:
    return not marks or any(_marked(creatures, marks))


def _rounds_left(creatures: Iterable[C], marks: frozenset[Mark]) -> int:
    rounds = (each.timer.rounds if each.timer else LONGEST_VIEW for each in _marked(creatures, marks))
    return min(LONGEST_VIEW - ROUNDS, max(rounds, default=0))
