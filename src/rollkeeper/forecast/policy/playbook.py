"""All the plays of one creature against one sort of enemy. They are worked out once, and as they are first needed."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.creature import C, is_quiet
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.policy.candidates import Candidates, attempt_of, why_idle
from rollkeeper.forecast.policy.forks import Ways
from rollkeeper.forecast.policy.offers import Offer, offers_of
from rollkeeper.forecast.policy.outlook import Outlook, Outlooks, Staple
from rollkeeper.forecast.policy.plays import Aim, Play, Reason, Trace
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER, Cast, Mark, Rehearsal, marks_on
from rollkeeper.forecast.policy.style import ATTACK

MOST_RIDDEN = 2
"""Riders are tried on the best attack, and on so many of the other actions that do the most harm."""
MOST_TRACES = 2
PAID_SHARE = 0.8
"""What an action that draws on a pool counts for as a staple, since the pool may run out."""


@lru_cache(maxsize=256)
def playbook_of(cast: Cast[C, R], preferred: frozenset[str] = frozenset()) -> "Playbook[C, R]":
    return Playbook(cast, preferred)


class Playbook(Generic[C, R]):
    """What is `preferred`, by key or by a weapon's name, gets its plays even where it seems idle."""

    def __init__(self, cast: Cast[C, R], preferred: frozenset[str]) -> None:
        self.rehearsal, self._style, self._preferred = Rehearsal(cast), cast.style, preferred
        self.edition, self._start = cast.style.library.of(cast.actor), self.rehearsal.start
        self.refusals: dict[str, str] = {}
        """What the rules said to the abilities whose rehearsal they refused."""
        self.in_form, self.remedies = cache(self._in_form), cache(self._remedies)
        self._outlooks_by_effects: dict[Hashable, Outlook] = {}
        self._usual_marks = frozenset[Mark]()
        actions = self._open(self._start, "action")
        self._ways = dict(self._tried(self._start, self._candidates(self._start, actions)))
        attacks = [play for play in self._ways if play.action == ATTACK]
        self._attack = max(attacks, key=lambda play: (self._is_preferred(play), _rate(play, cast)), default=None)
        if self._attack:
            self._usual_marks = frozenset().union(*(marks_on(after.creatures) for _, after in self._ways[self._attack]))
        self.outlooks = Outlooks(self.rehearsal, list(self._staples(cast)))

    @cached_property
    def plays(self) -> list[Play]:
        """Those that it has from its sheet."""
        ways, self._ways = self._ways, {}
        plain = {play: self._traced(self._start, play, its) for play, its in ways.items()}
        harmful = sorted((each for each in plain.values() if each.harm > 0), key=lambda each: -each.harm - each.further)
        bases = [plain[self._attack]] if self._attack else []
        bases += [each for each in harmful if each.action != ATTACK][:MOST_RIDDEN]
        bases += [each for each in harmful if each.action in self._preferred and each not in bases]
        self._bases = bases
        return [*plain.values(), *self._ridden(self._start, bases, self._open(self._start, "rider"))]

    @cached_property
    def rescues(self) -> list[Play]:
        """Those that may get a fallen ally up."""
        state = self.rehearsal.with_changed(self._start, self._style.fallen(self._start.creatures[ALLY]))
        return list(self._rescues(state, self._open(state, "action")))

    @cached_property
    def offers(self) -> list[Offer]:
        return offers_of(self.rehearsal, frozenset(key for play in self.plays for key in play.riders))

    @cached_property
    def damage(self) -> dict[str, float]:
        """What each of the cast deals in a turn."""
        return {name: max(0.1, self.outlooks.damage_a_turn(name)) for name in (ACTOR, ALLY, FOIL)}

    def _in_form(self, effect: Effect) -> list[Play]:
        """The plays that an effect opens to it, and its attacks as they are with that effect."""
        state, known = self.rehearsal.with_effect(ACTOR, effect), self.plays
        had = {each.key for kind in ("action", "rider") for each in self._open(self._start, kind)}
        objected = {play.keys[-1] for play in known if play.objection}
        actions = [each for each in self._open(state, "action") if each.key not in had]
        found = self._plays(state, self._candidates(state, actions))
        riders = [each for each in self._open(state, "rider") if each.key not in had or each.key in objected]
        found += self._ridden(state, self._bases, riders)
        fallen = self.rehearsal.with_changed(state, self._style.fallen(state.creatures[ALLY]))
        return [*found, *self._rescues(fallen, actions)]

    def _remedies(self, bearer: str, trouble: Hashable) -> list[Play]:
        """The plays that rid the actor or the ally of a harmful effect, or of one of the game's ailments."""
        if isinstance(trouble, Effect):
            state = self.rehearsal.with_effect(bearer, trouble)
        else:
            state = self.rehearsal.with_changed(
                self._start, self._style.with_ailment(self._start.creatures[bearer], trouble)
            )
        candidates, found = Candidates(self.rehearsal, state), []
        marks = marks_on(state.creatures) - marks_on(self._start.creatures)
        for ability in self._open(state, "action"):
            if "hostile" in ability.tags or not self._may_end(ability, trouble):
                continue
            aim: Aim = "nobody" if ability.target == "none" else "self" if bearer == ACTOR else "ally"
            plays = (each for each in candidates.of(ability, (aim,)) if not each.objection)
            for play, ways in self._tried(state, (replace(each, most=1) for each in plays)):
                chance = sum(share for share, after in ways if self._is_rid(after.creatures[bearer], trouble))
                if chance:
                    relief = Trace(chance, marks, self._outlook(state, marks)) if marks else None
                    found.append(replace(play, cures=trouble, relief=relief))
        return found

    def _may_end(self, ability: Ability[C], trouble: Hashable) -> bool:
        steps = (step for step in ability.all_steps() if step.do in self._style.remedies)
        labels = (
            ("", *self._style.game.labels_of(self._start.creatures[ACTOR], trouble))
            if isinstance(trouble, Effect)
            else ()
        )
        return any(step.do != "end" or step.effect in labels for step in steps)

    def _is_rid(self, creature: C, trouble: Hashable) -> bool:
        if isinstance(trouble, Effect):
            return all(each.label != trouble.label for each in creature.effects)
        return trouble not in self._style.ailments(creature)

    def _open(self, state: State[C, R], kind: str) -> list[Ability[C]]:
        every = self._style.library.open_to(state.creatures[ACTOR], "action" if kind == "action" else "rider")
        listed = (each for each in every if "unlisted" not in each.tags)
        return [each for each in listed if self._is_in_play(each)]

    def _is_in_play(self, ability: Ability[C]) -> bool:
        reason = why_idle(self._style, ability)
        return reason is None or (ability.key in self._preferred and reason is not Reason.OUTSIDE_A_FIGHT)

    def _is_preferred(self, attack: Play) -> bool:
        actor = self._start.creatures[ACTOR]
        usual = next(iter(self._style.actions.picks(actor, None, self.edition[ATTACK])), "")
        return (attack.pick or usual) in self._preferred

    def _candidates(self, state: State[C, R], actions: Iterable[Ability[C]]) -> Iterator[Play]:
        candidates = Candidates(self.rehearsal, state)
        return (play for ability in actions for play in candidates.of(ability))

    def _rescues(self, state: State[C, R], actions: Iterable[Ability[C]]) -> Iterator[Play]:
        candidates = Candidates(self.rehearsal, state)
        kind = (each for each in actions if "hostile" not in each.tags and each.target != "none")
        plays = (play for each in kind for play in candidates.of(each, ("fallen",)) if not play.objection)
        for play, ways in self._tried(state, plays):
            if raises := sum(chance for chance, after in ways if after.creatures[ALLY].status == "up"):
                yield replace(play, raises=raises)

    def _ridden(self, state: State[C, R], bases: Iterable[Play], riders: list[Ability[C]]) -> list[Play]:
        candidates = Candidates(self.rehearsal, state)
        plays = (play for base in bases for rider in riders for play in candidates.with_rider(base, rider))
        return self._plays(state, (each for each in plays if not each.objection or each.action == ATTACK))

    def _plays(self, state: State[C, R], candidates: Iterable[Play]) -> list[Play]:
        return [self._traced(state, play, ways) for play, ways in self._tried(state, candidates)]

    def _tried(self, state: State[C, R], candidates: Iterable[Play]) -> Iterator[tuple[Play, Ways[State[C, R]]]]:
        """Each with what it does at once."""
        for play in candidates:
            funded = self._funded(state, play)
            try:
                ways = self.rehearsal.taking(funded, attempt_of(play))
            except (Refusal, DiceError) as refusal:
                self.refusals.setdefault(play.keys[-1], str(refusal))
                continue
            harm, further, own, allied = (
                self.rehearsal.mean_gain(funded, ways, n) for n in (FOIL, FURTHER, ACTOR, ALLY)
            )
            spent = self._spent(funded, ways, play)
            pools = [pool for pool, amount in (*play.price, *spent) if amount > 0]
            held_by = frozenset[str]().union(
                *(self._style.holding_back(self.edition, self.edition[k].entry, pools) for k in play.keys)
            )
            heals = any(its.creatures[n].hp > funded.creatures[n].hp for _, its in ways for n in (ACTOR, ALLY))
            play = replace(play, heals=heals)
            yield (
                replace(play, harm=-harm, further=-further, own=own, allied=allied, spent=spent, held_by=held_by),
                ways,
            )

    def _funded(self, state: State[C, R], play: Play) -> State[C, R]:
        """With the points that the play needs, as far as the actor can hold them."""
        actor, actions = state.creatures[ACTOR], self._style.actions
        for pool, amount in play.price:
            if pool in actions.points and pool != self._style.turn_pool and amount > actions.left(actor, pool):
                actor = actions.shift(
                    actor, pool, amount - actions.left(actor, pool), "", self.rehearsal.scene(state).dice
                )
        return self.rehearsal.with_changed(state, actor)

    def _spent(self, state: State[C, R], ways: Ways[State[C, R]], play: Play) -> tuple[tuple[str, float], ...]:
        actions, before = self._style.actions, state.creatures[ACTOR]
        after = [(chance, its.creatures[ACTOR]) for chance, its in ways]
        drawn = (pool for _, each in after for pool, _ in actions.drawn(each).items() - actions.drawn(before).items())
        spent = {
            pool: actions.left(before, pool) - sum(chance * actions.left(each, pool) for chance, each in after)
            for pool in dict.fromkeys((*actions.points, *sorted(drawn)))
        }
        lacking = {pool: amount for pool, amount in play.price if amount > actions.left(before, pool)}
        return tuple((pool, amount) for pool, amount in (spent | lacking).items() if abs(amount) > 1e-6)

    def _traced(self, state: State[C, R], play: Play, ways: Ways[State[C, R]]) -> Play:
        """With the likeliest sets of effects that it leaves. They stand for the rarer ones too."""
        known, groups = marks_on(state.creatures) | self._usual_marks, dict[frozenset[Mark], Ways[State[C, R]]]()
        for chance, after in ways:
            new = marks_on(after.creatures) - known
            if marks := frozenset(each for each in new if after.creatures[each.bearer].status == "up"):
                groups.setdefault(marks, []).append((chance, after))
        chances = {marks: sum(chance for chance, _ in its) for marks, its in groups.items()}
        likeliest = sorted(chances, key=lambda marks: -chances[marks])[:MOST_TRACES]
        scale = sum(chances.values()) / sum(chances[marks] for marks in likeliest) if likeliest else 0
        traces = []
        for marks in likeliest:
            after = max(groups[marks], key=lambda way: way[0])[1]
            shown = self._shown(after, marks)
            traces.append(Trace(chances[marks] * scale, shown, self._outlook(after, shown)))
        return replace(play, traces=tuple(traces))

    def _shown(self, state: State[C, R], marks: frozenset[Mark]) -> frozenset[Mark]:
        """Without the markers and the anchors that only keep the others' books, if there are others."""
        library = self._style.library

        def is_own(mark: Mark) -> bool:
            bearer, effect = state.creatures[mark.bearer], Effect(mark.label)
            return not is_quiet(bearer, effect) and "anchors" not in library.tags_of(bearer, effect)

        return frozenset(filter(is_own, marks)) or marks

    def _outlook(self, state: State[C, R], marks: frozenset[Mark]) -> Outlook:
        """Only the effects count, and the turn: what the play did at once has been counted."""
        start = self._start.creatures
        creatures = {name: self._with_effects_of(start.get(name), each) for name, each in state.creatures.items()}
        key = tuple(creatures.values()), marks, state.fight and state.fight.turn
        if key not in self._outlooks_by_effects:
            self._outlooks_by_effects[key] = self.outlooks.of(replace(state, creatures=creatures), marks)
        return self._outlooks_by_effects[key]

    def _with_effects_of(self, usual: C | None, creature: C) -> C:
        return creature if usual is None else replace(usual, effects=creature.effects)  # type: ignore[type-var]

    def _staples(self, cast: Cast[C, R]) -> Iterator[Staple]:
        """Its attack, and the best that it can do again and again, if that is something else."""

        def share(play: Play) -> float:
            return (1 + play.further / play.harm) * (PAID_SHARE if play.price[1:] else 1)

        left = self._style.actions.left
        repeatable = [
            play
            for play in self._ways
            if play.harm > 0 and not play.objection and not self.edition[play.action].limit
            if play.price and play.price[0][0] == self._style.turn_pool
            if all(
                pool not in self._style.actions.points and left(cast.actor, pool) >= 3 * n for pool, n in play.price[1:]
            )
        ]
        best = max(repeatable, key=lambda play: share(play) * _rate(play, cast), default=None)
        if self._attack:
            yield Staple(attempt_of(self._attack))
        if best and best.action != ATTACK:
            yield Staple(attempt_of(replace(best, most=1)), share(best))


def _rate(play: Play, cast: Cast[C, R]) -> float:
    """Its harm for each of the turn's points."""
    return play.harm / max(1, dict(play.price).get(cast.style.turn_pool, 0))
