"""Rehearsing a play, to learn what it does at once and what it leaves behind."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.creature import C, changed, is_quiet
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.candidates import attempt_of
from rollkeeper.forecast.policy.forks import Ways
from rollkeeper.forecast.policy.outlook import Outlooks
from rollkeeper.forecast.policy.plays import Failures, Play, Reason, Trace
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER, Mark, Rehearsal, marks_on

MOST_TRACES = 2
_ROUNDING = 1e-6


class Trial(NamedTuple, Generic[C, R]):
    """A play with what it does at once, and the ways in which it went."""

    play: Play
    ways: Ways[State[C, R]]


class Trials(Generic[C, R]):
    """Those from one state. `failures` gets the reason for each ability that could not be tried, by its key."""

    def __init__(self, rehearsal: Rehearsal[C, R], state: State[C, R], failures: Failures) -> None:
        self._rehearsal, self._state, self._failures = rehearsal, state, failures
        self._style, self._actions = rehearsal.style, rehearsal.style.actions

    def of(self, plays: Iterable[Play]) -> Iterator[Trial[C, R]]:
        for play in plays:
            if (funded := self._funded(play)) is None:
                self._failures.setdefault(play.keys[-1], (Reason.CANNOT_PAY, ""))
                continue
            try:
                ways = self._rehearsal.taking(funded, attempt_of(play))
            except (Refusal, DiceError) as refusal:
                self._failures.setdefault(play.keys[-1], (Reason.REFUSED, str(refusal)))
            else:
                yield Trial(self._measured(play, funded, ways), ways)

    def _funded(self, play: Play) -> State[C, R] | None:
        """With the points that the play needs. None if the actor can never hold so many."""
        actor, actions, dice = self._state.creatures[ACTOR], self._actions, self._rehearsal.scene(self._state).dice
        for pool, amount in play.price:
            if pool in actions.points and (short := amount - actions.left(actor, pool)) > 0:
                actor = actor if actions.points[pool].renew else actions.shift(actor, pool, short, "", dice)
                if amount > actions.left(actor, pool):
                    return None
        return self._rehearsal.with_changed(self._state, actor)

    def _measured(self, play: Play, before: State[C, R], ways: Ways[State[C, R]]) -> Play:
        gain, edition = self._rehearsal.mean_gain, self._style.library.of(before.creatures[ACTOR])
        spent = self._spent(play, before.creatures[ACTOR], [(chance, its.creatures[ACTOR]) for chance, its in ways])
        pools = [pool for pool, amount in (*play.price, *spent) if amount > 0]
        held_by = (self._style.holding_back(edition, edition[key].entry, pools) for key in play.keys)
        foil, wounds, harm = before.creatures[FOIL], self._style.game.wounds, -gain(before, ways, FOIL)
        afflicts = frozenset(kind for _, its in ways for kind in self._style.ailments(its.creatures[FOIL]))
        at_once = sum(chance * (wounds(its.creatures[FOIL]) - wounds(foil)) for chance, its in ways)
        return replace(
            play,
            spent=spent,
            harm=harm,
            afflicts=afflicts,
            lingering=max(0, 1 - at_once / harm) if afflicts and harm > 0 else 0,
            further=-gain(before, ways, FURTHER),
            own=gain(before, ways, ACTOR),
            allied=gain(before, ways, ALLY),
            heals=any(its.creatures[name].hp > before.creatures[name].hp for _, its in ways for name in (ACTOR, ALLY)),
            ends_turn=all(its.fight and its.fight.turn != ACTOR for _, its in ways),
            held_by=frozenset[str]().union(*held_by),
        )

    def _spent(self, play: Play, before: C, after: Ways[C]) -> tuple[tuple[str, float], ...]:
        left, drawn = self._actions.left, self._actions.drawn
        moved = (pool for _, each in after for pool, _ in drawn(each).items() - drawn(before).items())
        spent = {
            pool: left(before, pool) - sum(chance * left(each, pool) for chance, each in after)
            for pool in dict.fromkeys((*self._actions.points, *sorted(moved)))
        }
        lacking = {pool: amount for pool, amount in play.price if amount > left(before, pool)}
        return tuple((pool, amount) for pool, amount in (spent | lacking).items() if abs(amount) > _ROUNDING)

    def traced(self, trial: Trial[C, R], outlooks: Outlooks[C, R], usual: frozenset[Mark]) -> Play:
        """With the likeliest sets of effects that it leaves, beside the `usual`. They stand for the rarer too."""
        known, groups = marks_on(self._state.creatures) | usual, dict[frozenset[Mark], Ways[State[C, R]]]()
        for chance, after in () if trial.play.ends_turn else trial.ways:
            new = marks_on(after.creatures) - known
            if marks := self._shown(after, [each for each in new if after.creatures[each.bearer].status == "up"]):
                groups.setdefault(marks, []).append((chance, after))
        chances = {marks: sum(chance for chance, _ in its) for marks, its in groups.items()}
        likeliest = sorted(chances, key=lambda marks: -chances[marks])[:MOST_TRACES]
        traces = []
        for marks in likeliest:
            chance = chances[marks] * sum(chances.values()) / sum(chances[each] for each in likeliest)
            after = max(groups[marks], key=lambda way: way[0])[1]
            traces.append(Trace(chance, marks, outlooks.of(self._state, after, marks)))
        return replace(
            trial.play, traces=tuple(traces), dearer=self._dearer(trial, groups[likeliest[0]][0][1]) if traces else 0
        )

    def _dearer(self, trial: Trial[C, R], after: State[C, R]) -> int:
        actor, attempt = self._state.creatures[ACTOR], attempt_of(trial.play)
        again = self._rehearsal.with_changed(self._state, changed(actor, effects=after.creatures[ACTOR].effects))
        first, later = (dict(self._rehearsal.assess(each, attempt).price) for each in (self._state, again))
        return max(0, later.get(self._style.turn_pool, 0) - first.get(self._style.turn_pool, 0))

    def _shown(self, state: State[C, R], marks: list[Mark]) -> frozenset[Mark]:
        """Without the markers and the anchors that only keep the others' books, if there are others."""

        def is_own(mark: Mark) -> bool:
            bearer, effect = state.creatures[mark.bearer], Effect(mark.label)
            return not is_quiet(bearer, effect) and "anchors" not in self._style.library.tags_of(bearer, effect)

        return frozenset(filter(is_own, marks)) or frozenset(marks)
