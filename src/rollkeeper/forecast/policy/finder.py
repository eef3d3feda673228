"""Finding the candidates that deserve a rehearsal, from the abilities' data and the rules' objections."""

from collections.abc import Iterator
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability, Step
from rollkeeper.core.abilities.predicates import Predicate
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.catching import area_of
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code
from rollkeeper.core.state import R, State
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.adapter import GameAdapter
from rollkeeper.forecast.policy.candidates import Aim, Candidate, Failures, Reason
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, ENEMY, SECOND_ENEMY, Rehearsal

JUDGED = "judged"
"""The tag of an ability whose occasion only the GM can judge, as that the target is unaware."""
MOST_PICKS = 8
"""How many of one ability's picks are rehearsed."""
_TYPES_AGAINST_RESISTANCE = 3
"""How many types of damage are rehearsed against an enemy who may resist some."""
_NARRATIVE_STEPS = frozenset(["say", "remind", "do", "roll", "check", "cast", "affect"])
_TARGETS: dict[Aim, tuple[str, ...]] = {
    "nobody": (),
    "enemy": (ENEMY, SECOND_ENEMY),
    "self": (ACTOR, ALLY),
    "ally": (ALLY,),
    "fallen": (ALLY,),
}


def rehearsed_attempt(candidate: Candidate) -> Attempt:
    """The candidate as an attempt by the actor's stand-in, aimed at the other stand-ins."""
    target, *others = _TARGETS[candidate.aim][: min(2, candidate.most)] or [None]
    return Attempt(
        ACTOR,
        candidate.action,
        target,
        candidate.riders,
        candidate.pick,
        others=tuple(filter(None, others)),
        chosen=candidate.chosen,
    )


def rules_out(when: Predicate[C] | None, tags: frozenset[str]) -> bool:
    """Whether a condition has a clause that fails by an attempt's tags alone, and so fails in any fight."""
    clauses = when.clauses if when else ()
    return any(all(test.fact is None and (test.word in tags) != test.wanted for test in each) for each in clauses)


def why_idle(adapter: GameAdapter[C, R], edition: Edition[C], ability: Ability[C]) -> Reason | None:
    """Why an ability could do nothing in any forecast, if its data shows that."""
    refusals = (each.when for each in ability.refused if len(each.when.clauses) == 1)
    is_refused_in_a_fight = any(_requires(when, "fighting", wanted=True) for when in refusals)
    if is_refused_in_a_fight or _requires(ability.offered, "fighting", wanted=False):
        return Reason.OUTSIDE_A_FIGHT
    if JUDGED in ability.tags:
        return Reason.JUDGED
    steps = {step.do for step in ability.all_steps()}
    if ability.kind != "action":
        return None
    if steps <= _NARRATIVE_STEPS or (steps <= _NARRATIVE_STEPS | {"apply"} and _only_reminds(edition, ability)):
        return Reason.STORY
    return Reason.NEEDS_A_MAP if steps <= _NARRATIVE_STEPS | adapter.map_words else None


def _only_reminds(edition: Edition[C], ability: Ability[C]) -> bool:
    """Whether an action leaves its result to the GM, and applies only effects that no rule of its entry reads."""
    steps = list(ability.all_steps())
    if "hostile" in ability.tags or not ability.entry or all(step.do != "remind" for step in steps):
        return False
    entry = edition.book[ability.entry]
    effects = [edition.borne(step.effect) for step in steps if step.do == "apply"]
    is_alone = not entry.standing and all(part.key == ability.key or part.is_borne for part in entry.parts)
    return is_alone and all(each and each.entry == ability.entry and not _has_rules(each) for each in effects)


def _has_rules(effect: Ability[C]) -> bool:
    return bool(effect.modifiers or effect.triggers or effect.grants or effect.forbids or effect.like)


def _names_an_enemy(step: Step[C]) -> bool:
    return step.do == "name" and step.among in ("enemies", "others")


def _requires(when: Predicate[C] | None, tag: str, *, wanted: bool) -> bool:
    """Whether a condition has a clause that only asks for this tag, or only for its absence."""
    clauses = when.clauses if when else ()
    return any(len(each) == 1 and each[0][:3] == (wanted, tag, None) for each in clauses)


class CandidateFinder(Generic[C, R]):
    """Lists the candidates that are open to the actor in one state of a rehearsal, not yet measured.

    `failures` is given the objection to each ability that no fight could allow, by its key.
    """

    def __init__(self, rehearsal: Rehearsal[C, R], state: State[C, R], failures: Failures) -> None:
        self._failures = failures
        self._rehearsal, self._state, self._adapter = rehearsal, state, rehearsal.adapter
        self._actor = state.creatures[ACTOR]
        self._edition = self._adapter.library.of(self._actor)

    def of(self, ability: Ability[C], aims: tuple[Aim, ...] = ()) -> Iterator[Candidate]:
        """A candidate for each pick and each aim of an action. Given `aims` replace those that suit it."""
        for aim in aims or self._aims(ability):
            target = self._state.creatures.get(next(iter(_TARGETS[aim]), ""))
            for pick in self._picks(ability, target):
                if candidate := self.assessed(Candidate(ability.key, aim, pick)):
                    yield candidate

    def with_rider(self, base: Candidate, rider: Ability[C]) -> Iterator[Candidate]:
        """A candidate for each pick of a rider, if the rider can go with the `base` action."""
        tags = self._rehearsal.assess(self._state, rehearsed_attempt(base)).tags
        if rider.rides in tags or (rider.rides == "check" and not rider.moment and "attack" in tags):
            for pick in self._picks(rider, None):
                chosen = ((rider.key, pick),) if pick else ()
                candidate = Candidate(base.action, base.aim, base.pick, (rider.key,), chosen, base=base)
                if (rider.moment or not rules_out(rider.offered, tags)) and (found := self.assessed(candidate)):
                    yield found

    def assessed(self, candidate: Candidate) -> Candidate | None:
        """Fill in a candidate's price and its number of targets. None if it is impossible."""
        rehearsal, actions, ability = self._rehearsal, self._adapter.actions, self._edition[candidate.action]
        attempt = rehearsed_attempt(candidate)
        assessment = rehearsal.assess(self._state, attempt)
        if any(each.code is Code.IMPOSSIBLE for each in assessment.objections):
            return None
        if rules_out(ability.offered, assessment.tags):
            return None
        now = Circumstances(
            self._actor, self._state.creatures.get(attempt.target or ""), assessment.tags, assessment.extras
        )
        objection = next((each.reason for each in assessment.objections if each.code is Code.FORBIDDEN), "")
        if objection and self._is_barred(self._edition[candidate.keys[-1]], now):
            self._failures.setdefault(candidate.keys[-1], (Reason.NO_OCCASION, objection))
            return None
        price = dict(assessment.price)
        for rider in (self._edition[key] for key in candidate.riders):
            for pool, amount in actions.rider_price(rider, now) if rider.moment or rider.paid == "if_used" else ():
                price[pool] = price.get(pool, 0) + amount
        most = actions.most_targets(ability, now) if candidate.aim in ("enemy", "self") else 1
        count = Pool(0, 1, most)
        if ability.area and candidate.aim == "enemy":
            area = area_of(rehearsal.scene(self._state), rehearsal.completed(self._state, attempt))
            count = self._adapter.caught(area.shape, area.size)
        elif candidate.aim == "enemy" and ability.target == "several" and not ability.most:
            count = self._adapter.caught("", 0)
        needed = tuple((pool, amount) for pool, amount in price.items() if amount)
        return replace(candidate, price=needed, most=most, count=count, objection=objection)

    def _is_barred(self, ability: Ability[C], now: Circumstances[C]) -> bool:
        """Whether an objection to the ability holds in any fight: it is from the game's code, or from tags alone."""
        actions = self._adapter.actions
        carrier = dict(now.extras.carriers).get(ability.key) or actions.carrier(self._actor, ability)
        upheld = [each.when for each in ability.refused if each.when.holds(now, carrier)]
        is_by_tags = any(all(test.fact is None for test in when.tests) for when in upheld)
        return is_by_tags or len(list(actions.objections_to(ability, now, carrier))) > len(upheld)

    def _aims(self, ability: Ability[C]) -> tuple[Aim, ...]:
        """Whom an ability is meant for. Unless it is tagged hostile, friends are tried before enemies."""
        if ability.target == "none":
            return ("nobody",)
        if "hostile" in ability.tags and "allies_only" not in ability.tags:
            return ("enemy",)
        if "allies_only" not in ability.tags and self._is_untagged_attack(ability):
            return ("enemy", "self", "ally")
        friends: tuple[Aim, ...] = ("self", "ally")
        if suited := tuple(aim for aim in friends if self._suits(ability, aim)):
            takes_both = "self" in suited and ability.target == "several" and self._most(ability) > 1
            return ("self",) if takes_both else suited
        return ("enemy",) if self._suits(ability, "enemy") else ("ally", "enemy")

    def _is_untagged_attack(self, ability: Ability[C]) -> bool:
        """Whether it is homebrew that damages its target, though its author has not tagged it hostile."""
        damages = any(step.do in ("damage", "lose_hp") and step.to == "other" for step in ability.all_steps())
        return damages and self._edition.is_homebrew(ability)

    def _most(self, ability: Ability[C]) -> int:
        candidate = self.assessed(Candidate(ability.key, "self"))
        return candidate.most if candidate else 1

    def _suits(self, ability: Ability[C], aim: Aim) -> bool:
        attempt = rehearsed_attempt(Candidate(ability.key, aim))
        assessment = self._rehearsal.assess(self._state, attempt)
        now = Circumstances(self._actor, self._state.creatures[attempt.target or ACTOR], assessment.tags)
        is_offered = not ability.offered or ability.offered.holds(
            now, self._adapter.actions.carrier(self._actor, ability)
        )
        return is_offered and all(each.code in (Code.CANNOT_PAY, Code.USED_UP) for each in assessment.objections)

    def _picks(self, ability: Ability[C], target: C | None) -> list[str | None]:
        if ability.kind == "rider" and not ability.picks and any(map(_names_an_enemy, ability.all_steps())):
            return [SECOND_ENEMY]
        if ability.takes_amount:
            return ["1"]
        picks = self._adapter.actions.picks(self._actor, target, ability)
        types = [pick for pick in picks if pick in self._adapter.game.vocabulary.get("type", ())]
        # Types of damage differ only to one who resists some.
        alike = types[_TYPES_AGAINST_RESISTANCE if self._adapter.may_resist(self._state.creatures[ENEMY]) else 1 :]
        return [None, *(pick for pick in picks[1:] if pick not in alike)][:MOST_PICKS]
