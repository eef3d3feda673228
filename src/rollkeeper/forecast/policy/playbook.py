"""All the plays of one creature against one sort of enemy. They are worked out once, and kept."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain, islice
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability, AbilityKind
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Code
from rollkeeper.core.state import R, State
from rollkeeper.forecast.policy.candidates import Candidates, attempt_of, why_idle
from rollkeeper.forecast.policy.offers import Offer, best_reaction, offers_of
from rollkeeper.forecast.policy.outlook import Outlooks, Staple
from rollkeeper.forecast.policy.plays import Aim, Failures, Play, Reason, Trace
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, Cast, Rehearsal, marks_on
from rollkeeper.forecast.policy.style import ATTACK
from rollkeeper.forecast.policy.trials import Trials

MOST_RIDDEN = 2
"""Riders are tried on attacks, and on so many of the other actions that do the most harm."""
PAID_SHARE = 0.8
"""What an action that draws on a pool counts for as a staple, since the pool may run out."""
FEWEST_OF_A_STAPLE = 3
WEAK = 0.4
"""No rider is tried on an attack that does less than this share of the harm of the best staple."""


class Form(NamedTuple):
    """What one of its own effects changes for a creature: the plays that it opens and bars, and its attacks' harm."""

    opened: list[Play]
    barred: frozenset[str]
    boost: float


@lru_cache(maxsize=64)
def playbook_of(cast: Cast[C, R], preferred: frozenset[str]) -> "Playbook[C, R]":
    return Playbook(cast, preferred)


class Playbook(Generic[C, R]):
    """`plays` are those from its sheet. What is `preferred`, by key or as a weapon, gets them even if it seems idle."""

    def __init__(self, cast: Cast[C, R], preferred: frozenset[str]) -> None:
        self.rehearsal, self._style, self._preferred = Rehearsal(cast), cast.style, preferred
        self.edition, self._start = cast.style.library.of(cast.actor), self.rehearsal.start
        self.in_form, self.remedies = cache(self._in_form), cache(self._remedies)
        self.failures: Failures = {}
        """Why abilities from its sheet could not be tried, by key."""
        self._usual_pick = next(iter(cast.style.actions.picks(cast.actor, None, self.edition[ATTACK])), "")
        trials, candidates = (
            Trials(self.rehearsal, self._start, self.failures),
            Candidates(self.rehearsal, self._start, self.failures),
        )
        tried = list(trials.of(play for each in self._open(self._start, "action") for play in candidates.of(each)))
        attacks = [each for each in tried if each.play.action == ATTACK]
        attacks.sort(key=lambda each: (self.attack_pick(each.play) not in preferred, -self._rate(each.play)))
        self._usual = frozenset().union(*(marks_on(its.creatures) for each in attacks for _, its in each.ways))
        staples = list(self._staples([each.play for each in attacks], [each.play for each in tried]))
        self._outlooks = Outlooks(self.rehearsal, staples, recovers=cast.foil_recovers)
        plain = {each.play: trials.traced(each, self._outlooks, self._usual) for each in tried}
        self._attacks = [plain[each.play] for each in attacks]
        self._harmful = self._most_harmful(plain.values())
        best = max((each.share * each.rate for each in staples), default=0)
        self.relies_on_attacks = any(
            self.attack_pick(each) in preferred or self._rate(each) > best * WEAK for each in self._attacks
        )
        ridden = self._ridden(candidates, self._open(self._start, "rider"))
        self.plays = [*plain.values(), *self._plays(self._start, ridden, self._outlooks, self.failures)]
        self.damage = {name: max(0.1, self._outlooks.damage_a_turn(name)) for name in (ACTOR, ALLY, FOIL)}
        """What each of the cast deals in a turn."""
        own = (mark for play in self.plays for each in play.traces for mark in each.marks if mark.bearer == ACTOR)
        self.boosts = frozenset(mark.label for mark in own if staples[1:])
        """The labels of effects that may make its attack the best that it has, though it is not without them."""

    def attack_pick(self, play: Play) -> str:
        return (play.pick or self._usual_pick) if play.action == ATTACK else ""

    @cached_property
    def attack_tags(self) -> frozenset[str]:
        return frozenset().union(*(self.rehearsal.assess(self._start, attempt_of(each)).tags for each in self._attacks))

    @cached_property
    def rescues(self) -> list[Play]:
        """Those that may get a fallen ally up."""
        return self._rescues(self._start, self._open(self._start, "action"))

    @cached_property
    def offers(self) -> list[Offer]:
        return offers_of(self.rehearsal, frozenset(key for play in self.plays for key in play.riders))

    @cached_property
    def reaction(self) -> str | None:
        """The key of the one that it does better by than by its usual ones, if any."""
        return best_reaction(self.rehearsal, self._preferred)

    def _in_form(self, effect: Effect) -> Form:
        state = self.rehearsal.with_effect(ACTOR, effect)
        had = {each.key for kind in ("action", "rider") for each in self._open(self._start, kind)}
        objected = {play.keys[-1] for play in self.plays if play.objection}
        actions = [each for each in self._open(state, "action") if each.key not in had]
        riders = [each for each in self._open(state, "rider") if each.key not in had or each.key in objected]
        candidates = Candidates(self.rehearsal, state, {})
        plays = [*(play for each in actions for play in candidates.of(each)), *self._ridden(candidates, riders)]
        opened = [*self._plays(state, plays, self._outlooks.apart(), {}), *self._rescues(state, actions)]
        legal = {play.keys[-1] for play in self.plays if not self._is_forbidden(state, play)}
        barred = frozenset(play.keys[-1] for play in self.plays if not play.objection) - legal
        now = (each.play.harm for each in Trials(self.rehearsal, state, {}).of(self._attacks[:1]))
        return Form(opened, barred, sum(harm - self._attacks[0].harm for harm in now))

    def _is_forbidden(self, state: State[C, R], play: Play) -> bool:
        return any(each.code is Code.FORBIDDEN for each in self.rehearsal.assess(state, attempt_of(play)).objections)

    def _remedies(self, bearer: str, trouble: Hashable) -> list[Play]:
        """The plays that rid the actor or the ally of a harmful effect, or of one of the game's ailments."""
        rehearsal, start = self.rehearsal, self._start
        if isinstance(trouble, Effect):
            state = rehearsal.with_effect(bearer, trouble)
        else:
            state = rehearsal.with_changed(start, self._style.with_ailment(start.creatures[bearer], trouble))
        candidates, marks, found = (
            Candidates(self.rehearsal, state, {}),
            marks_on(state.creatures) - marks_on(start.creatures),
            [],
        )
        for ability in self._open(state, "action"):
            aim: Aim = "nobody" if ability.target == "none" else "self" if bearer == ACTOR else "ally"
            if self._style.may_end(state.creatures[bearer], ability, trouble):
                plays = (replace(each, most=1) for each in candidates.of(ability, (aim,)) if not each.objection)
                for play, ways in Trials(rehearsal, state, {}).of(plays):
                    if chance := sum(share for share, its in ways if self._is_rid(its.creatures[bearer], trouble)):
                        relief = Trace(chance, marks, self._outlooks.apart().of(start, state, marks)) if marks else None
                        found.append(replace(play, cures=trouble, relief=relief))
        return found

    def _is_rid(self, creature: C, trouble: Hashable) -> bool:
        if isinstance(trouble, Effect):
            return all(each.label != trouble.label for each in creature.effects)
        return trouble not in self._style.ailments(creature).values()

    def _open(self, state: State[C, R], kind: AbilityKind) -> list[Ability[C]]:
        every = self._style.library.open_to(state.creatures[ACTOR], kind)
        return [each for each in every if "unlisted" not in each.tags and self._is_in_play(each)]

    def _is_in_play(self, ability: Ability[C]) -> bool:
        reason = why_idle(self._style, ability)
        if ability.key in self._preferred:
            return reason is not Reason.OUTSIDE_A_FIGHT
        return reason is None and not self._is_a_stunt(ability)

    def _is_a_stunt(self, ability: Ability[C]) -> bool:
        """Ruling: what anyone may do to an enemy for an attack's price, and to no harm, is done only if preferred."""
        pool, attack = self._style.turn_pool, self.edition[ATTACK]
        is_harmless = "hostile" in ability.tags and ("attack" not in ability.tags or "harmless" in ability.tags)
        is_common = not (ability.entry or self.edition.is_homebrew(ability))
        return is_harmless and is_common and ability.cost.get(pool, 0) >= attack.cost.get(pool, 0)

    def _plays(
        self, state: State[C, R], plays: Iterable[Play], outlooks: Outlooks[C, R], failures: Failures
    ) -> list[Play]:
        trials = Trials(self.rehearsal, state, failures)
        return [trials.traced(each, outlooks, self._usual) for each in trials.of(plays)]

    def _rescues(self, state: State[C, R], actions: Iterable[Ability[C]]) -> list[Play]:
        state = self.rehearsal.with_changed(state, self._style.fallen(state.creatures[ALLY]))
        candidates = Candidates(self.rehearsal, state, {})
        kind = (each for each in actions if "hostile" not in each.tags and each.target != "none")
        plays = (play for each in kind for play in candidates.of(each, ("fallen",)) if not play.objection)
        found = (
            replace(play, raises=sum(chance for chance, after in ways if after.creatures[ALLY].status == "up"))
            for play, ways in Trials(self.rehearsal, state, {}).of(plays)
        )
        return [each for each in found if each.raises]

    def _most_harmful(self, plays: Iterable[Play]) -> list[Play]:
        """Those that riders are tried on, beside attacks."""
        harmful = [each for each in plays if each.harm > 0 and each.action != ATTACK and not each.objection]
        harmful.sort(key=lambda each: -each.harm - each.further)
        return [each for place, each in enumerate(harmful) if place < MOST_RIDDEN or each.action in self._preferred]

    def _ridden(self, candidates: Candidates[C, R], riders: list[Ability[C]]) -> list[Play]:
        """Each goes with the best weapon that it fits, and with the other actions: with one, if it has many picks."""
        found: list[Play] = []
        for rider in riders:
            attacks = self._attacks if self.relies_on_attacks or rider.key in self._preferred else []
            with_each = (list(candidates.with_rider(attack, rider)) for attack in attacks)
            found += next(filter(None, with_each), [])
            fitting = (
                [play for play in candidates.with_rider(each, rider) if not play.objection] for each in self._harmful
            )
            found += chain.from_iterable(islice(filter(None, fitting), 1 if rider.picks[2:] else None))
        return found

    def _staples(self, attacks: list[Play], plays: list[Play]) -> Iterator[Staple]:
        """Its best attack, and the best that it can do again and again, if that is something else."""

        def share(play: Play) -> float:
            return (1 + play.further / play.harm) * (PAID_SHARE if play.price[1:] else 1)

        repeatable = (play for play in plays if play.harm > 0 and self._can_repeat(play))
        best = max(repeatable, key=lambda play: share(play) * self._rate(play), default=None)
        yield from (Staple(attempt_of(each), 1, self._rate(each)) for each in attacks[:1])
        if best and best.action != ATTACK:
            yield Staple(attempt_of(replace(best, most=1)), share(best), self._rate(best))

    def _can_repeat(self, play: Play) -> bool:
        actions, actor = self._style.actions, self._start.creatures[ACTOR]
        if play.objection or self.edition[play.action].limit or self._style.turn_pool not in dict(play.price[:1]):
            return False
        lasts = (
            pool not in actions.points and actions.left(actor, pool) >= FEWEST_OF_A_STAPLE * n
            for pool, n in play.price[1:]
        )
        return all(lasts)

    def _rate(self, play: Play) -> float:
        """Its harm for each of the turn's points."""
        return play.harm / max(1, dict(play.price).get(self._style.turn_pool, 0))
