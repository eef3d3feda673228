"""What the effects that an action leaves are worth: the rounds that follow with them, beside the same without."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.creature import C, changed, is_quiet
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.followers import followers_of
from rollkeeper.core.state import R, State
from rollkeeper.core.turns import pass_time
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.forks import Ways
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER, Mark, Rehearsal, marks_on
from rollkeeper.forecast.policy.style import ATTACK

ROUNDS = 3
"""How many are rehearsed. What still stands after them is taken to go on as in the last."""
_FAINTEST = 0.1
"""An effect that is less likely than this to have lasted is followed no further."""
_MOST_ATTACKS = 4


class Round(NamedTuple):
    """HP gained: by the actor's attacks and its followers', by the ally's, on the foil's, and as turns pass."""

    own: float = 0
    allied: float = 0
    spared: float = 0
    harm: float = 0
    mending: float = 0


class Outlook(NamedTuple):
    """`soon` has the gain on each attack that the actor can still make in the same turn."""

    soon: tuple[float, ...]
    rounds: tuple[Round, ...]
    goes_on: bool


class Staple(NamedTuple):
    """What a creature does again and again. Its damage counts for a `share`, as when it costs more than time."""

    attempt: Attempt
    share: float = 1


class _Blow(NamedTuple, Generic[C]):
    """An attack's price in the turn's points, its mean damage, and how everyone may stand after it."""

    points: int
    damage: float
    ways: Ways[tuple[bool, dict[str, C]]]


class _Beat(NamedTuple):
    """One turn: the damage of each attack in it, what changed as it ended, and the chance that it had the marks."""

    attacks: list[float]
    harm: float
    mending: float
    chance: float


class Outlooks(Generic[C, R]):
    """Everyone makes the best of their `staples` in each turn. The actor's are given, and the others attack."""

    def __init__(self, rehearsal: Rehearsal[C, R], staples: Sequence[Staple], *, recovers: bool) -> None:
        self._recovers = recovers
        self._rehearsal, self._style, self._staples = rehearsal, rehearsal.style, staples
        self._blows: dict[tuple[Attempt, tuple[C, ...]], _Blow[C] | None] = {}
        self._lines: dict[Hashable, dict[tuple[int, str], _Beat]] = {}

    def of(self, before: State[C, R], after: State[C, R], marks: frozenset[Mark]) -> Outlook:
        """The foil attacks the ally if that is who has been marked."""
        victim = ALLY if any(mark.bearer == ALLY for mark in marks) else ACTOR
        usual, beats = self._line(before, frozenset(), victim), self._line(after, marks, victim)
        totals, soon = [[0.0] * len(Round._fields) for _ in range(ROUNDS)], list[float]()
        for (number, name), beat in beats.items():
            plain = usual.get((number, name), _Beat([], 0, 0, 1))
            if number == 0 and name == ACTOR:
                mean = sum(plain.attacks) / max(1, len(plain.attacks))
                soon = [damage - mean for damage in beat.attacks]
            elif name != FURTHER:
                gain = beat.chance * (sum(beat.attacks) - sum(plain.attacks))
                place = (ACTOR, ALLY, FOIL).index(name)
                totals[number - (name == ACTOR)][place] += -gain if name == FOIL else gain
            row = totals[max(0, number - (name == ACTOR))]
            row[3] += beat.chance * (beat.harm - plain.harm)
            row[4] += beat.chance * (beat.mending - plain.mending)
        return Outlook(tuple(soon), tuple(Round(*row) for row in totals), (ROUNDS, ACTOR) in beats)

    def damage_a_turn(self, name: str) -> float:
        start = self._rehearsal.start
        return sum(self._attacks(start, name, ACTOR, frozenset())[0])

    def _line(self, state: State[C, R], marks: frozenset[Mark], victim: str) -> dict[tuple[int, str], _Beat]:
        """Only the effects count, since what a play did at once has been counted."""
        start = self._rehearsal.start
        everyone = [changed(start.creatures.get(name, c), effects=c.effects) for name, c in state.creatures.items()]
        if (key := (*everyone, marks, victim)) not in self._lines:
            self._lines[key] = dict(self._beats(self._rehearsal.with_changed(start, *everyone), marks, victim))
        return self._lines[key]

    def _recovered(self, state: State[C, R], marks: frozenset[Mark]) -> tuple[float, State[C, R]]:
        """The foil tries to end a mark of its own. Gives the chance of how that likeliest goes, and the state."""
        foil, rehearsal = state.creatures[FOIL], self._rehearsal
        borne = [Effect(mark.label) for mark in marks if mark.bearer == FOIL]
        for ability in self._style.library.open_to(foil, "action") if borne else ():
            attempt, is_cheap = Attempt(FOIL, ability.key), set(ability.cost) <= {self._style.turn_pool}
            may_end = ability.target == "none" and is_cheap and any(self._style.may_end(foil, ability, e) for e in borne)
            if may_end and not rehearsal.assess(state, attempt).objections:
                ways = rehearsal.taking(state, attempt)
                failing = [way for way in ways if _bears(way[1].creatures, marks)]
                if len(failing) < len(ways):
                    return sum(share for share, _ in failing or ways), max(failing or ways, key=lambda way: way[0])[1]
        return 1, state

    def _beats(
        self, state: State[C, R], marks: frozenset[Mark], victim: str
    ) -> Iterator[tuple[tuple[int, str], _Beat]]:
        """By round and turn, along the likeliest line in which a mark lasts."""
        rehearsal, chance = self._rehearsal, 1.0
        first = state.fight.round if state.fight else 0
        while state.fight and (name := state.fight.turn) in rehearsal.start.creatures and name:
            number, attacks, lasted = state.fight.round - first, list[float](), 1.0
            try:
                if name == FOIL and self._recovers:
                    share, state = self._recovered(state, marks)
                    chance *= share
                if name != FURTHER:
                    attacks, lasted, state = self._attacks(state, name, victim, marks)
                ways = rehearsal.ways(state, pass_time)
            except (Refusal, DiceError):
                return
            harm, mending = -rehearsal.mean_gain(state, ways, FOIL), rehearsal.mean_gain(state, ways, victim)
            yield (number, name), _Beat(attacks, harm, mending, chance)
            lasting = [(share, after) for share, after in ways if _bears(after.creatures, marks)]
            chance *= lasted * sum(share for share, _ in lasting)
            if chance < _FAINTEST or number + (name != ACTOR) > ROUNDS or (number, name) == (ROUNDS, ACTOR):
                return
            state = max(lasting, key=lambda way: way[0])[1]

    def _attacks(
        self, state: State[C, R], name: str, victim: str, marks: frozenset[Mark]
    ) -> tuple[list[float], float, State[C, R]]:
        """The mean damage of each attack of a turn, the chance that a mark outlasts them, and the state if one does."""
        target, lasted, line, attacks = victim if name == FOIL else FOIL, 1.0, state, list[float]()
        for each in (name, *followers_of(state.creatures.values(), name)):
            spare = self._style.spare(state.creatures[each], frozenset())
            for _ in range(_MOST_ATTACKS):
                if (best := self._best(line, each, target, spare)) is None:
                    break
                spare -= best.points
                lasting = [way for way in best.ways if _bears(way[1][1], marks)]
                is_usual = lasted < 1 and each in self._rehearsal.start.creatures
                usual = is_usual and self._best(self._rehearsal.start, each, target, spare + best.points)
                attacks.append(lasted * best.damage + (1 - lasted) * (usual.damage if usual else 0))
                lasted *= sum(share for share, _ in lasting)
                _, (_, after) = max(lasting or best.ways, key=lambda way: (way[1][0], way[0]))
                line = self._rehearsal.with_changed(line, *(_carried(c, after) for c in line.creatures.values()))
        return attacks, lasted, line

    def _best(self, state: State[C, R], name: str, target: str, spare: int) -> _Blow[C] | None:
        staples = [Staple(Attempt(name, ATTACK, target))]
        if name == ACTOR:
            staples = [*self._staples, *self._lent(state.creatures[name])]
        found = ((self._blow(state, each.attempt), each.share) for each in staples)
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

    def _blow(self, state: State[C, R], attempt: Attempt) -> _Blow[C] | None:
        """It depends on everyone's effects alone, so most are known already. None if the rules forbid it."""
        start = self._rehearsal.start.creatures
        key = attempt, tuple([_untimed(start.get(name, each), each) for name, each in state.creatures.items()])
        if key not in self._blows:
            turn = attempt.actor if attempt.actor in start else ACTOR
            state = replace(self._rehearsal.in_turn_of(state, turn), creatures={each.name: each for each in key[1]})
            try:
                self._blows[key] = self._rehearsed(state, attempt)
            except (Refusal, DiceError):
                self._blows[key] = None
        return self._blows[key]

    def _rehearsed(self, state: State[C, R], attempt: Attempt) -> _Blow[C] | None:
        rehearsal, target = self._rehearsal, attempt.target or FOIL
        assessment = rehearsal.assess(state, attempt)
        if assessment.objections or not (points := dict(assessment.price).get(self._style.turn_pool)):
            return None
        ways = rehearsal.taking(state, attempt)
        ends = [(chance, (rehearsal.gain(state, after, target) < 0, dict(after.creatures))) for chance, after in ways]
        damage = rehearsal.mean_gain(state, ways, attempt.actor) - rehearsal.mean_gain(state, ways, target)
        return _Blow(points, damage, ends)


def _bears(creatures: Mapping[str, C], marks: frozenset[Mark]) -> bool:
    return not marks or not marks.isdisjoint(marks_on(creatures))


def _untimed(usual: C, creature: C) -> C:
    effects = tuple([replace(each, timer=None) if each.timer else each for each in creature.effects])
    return usual if effects == usual.effects else changed(usual, effects=effects)


def _carried(creature: C, after: dict[str, C]) -> C:
    """With the effects that an attack has left it of those that it had, and any new marker. Its wounds stay away."""
    if creature.name not in after or not (creature.effects or after[creature.name].effects):
        return creature
    timers = {(each.label, each.source): each.timer for each in creature.effects}
    kept = (each for each in after[creature.name].effects if (each.label, each.source) in timers or is_quiet(creature, each))
    return changed(creature, effects=tuple(replace(e, timer=timers.get((e.label, e.source), e.timer)) for e in kept))
