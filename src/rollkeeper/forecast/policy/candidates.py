"""What is worth a rehearsal, by an ability's data alone."""

from collections.abc import Iterator
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability, Step
from rollkeeper.core.abilities.predicates import Predicate
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.catching import area_of
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code
from rollkeeper.core.state import R, State
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.plays import Aim, Failures, Play, Reason
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER, Rehearsal
from rollkeeper.forecast.policy.style import Style

JUDGED = "judged"
"""The tag of an ability whose occasion only the GM can judge, as that the target is unaware."""
MOST_PICKS = 8
_TALK = frozenset(["say", "remind", "do", "roll", "check", "cast", "affect"])
_TARGETS: dict[Aim, tuple[str, ...]] = {
    "nobody": (),
    "enemy": (FOIL, FURTHER),
    "self": (ACTOR, ALLY),
    "ally": (ALLY,),
    "fallen": (ALLY,),
}


def attempt_of(play: Play) -> Attempt:
    """As it is rehearsed."""
    target, *others = _TARGETS[play.aim][: min(2, play.most)] or [None]
    return Attempt(
        ACTOR, play.action, target, play.riders, play.pick, others=tuple(filter(None, others)), chosen=play.chosen
    )


def rules_out(when: Predicate[C] | None, tags: frozenset[str]) -> bool:
    """Whether one of its clauses fails by the tags alone, and so in any fight."""
    clauses = when.clauses if when else ()
    return any(all(test.fact is None and (test.word in tags) != test.wanted for test in each) for each in clauses)


def why_idle(style: Style[C, R], ability: Ability[C]) -> Reason | None:
    """Why it could do nothing in any forecast, if its data shows that."""
    refusals = (each.when for each in ability.refused)
    if _says(ability.offered, "fighting", wanted=False) or any(
        when.clauses[1:] == () and _says(when, "fighting", wanted=True) for when in refusals
    ):
        return Reason.OUTSIDE_A_FIGHT
    if JUDGED in ability.tags:
        return Reason.JUDGED
    steps = {step.do for step in ability.all_steps()}
    if ability.kind != "action":
        return None
    if steps <= _TALK:
        return Reason.STORY
    return Reason.NEEDS_A_MAP if steps <= _TALK | style.moves else None


def _names_an_enemy(step: Step[C]) -> bool:
    return step.do == "name" and step.among in ("enemies", "others")


def _says(when: Predicate[C] | None, tag: str, *, wanted: bool) -> bool:
    """Whether one of its clauses is just this."""
    clauses = when.clauses if when else ()
    return any(len(each) == 1 and each[0][:3] == (wanted, tag, None) for each in clauses)


class Candidates(Generic[C, R]):
    """The plays that are open to the actor in one state of a rehearsal, before their worth is known.

    `failures` gets the objection to each ability that no moment of a fight could allow, by its key.
    """

    def __init__(self, rehearsal: Rehearsal[C, R], state: State[C, R], failures: Failures) -> None:
        self._failures = failures
        self._rehearsal, self._state, self._style = rehearsal, state, rehearsal.style
        self._actor = state.creatures[ACTOR]
        self._edition = self._style.library.of(self._actor)

    def of(self, ability: Ability[C], aims: tuple[Aim, ...] = ()) -> Iterator[Play]:
        """With each pick, at each sort of creature that it is meant for, or else at these."""
        for aim in aims or self._aims(ability):
            target = self._state.creatures.get(next(iter(_TARGETS[aim]), ""))
            for pick in self._picks(ability, target):
                if play := self.assessed(Play(ability.key, aim, pick)):
                    yield play

    def with_rider(self, base: Play, rider: Ability[C]) -> Iterator[Play]:
        tags = self._rehearsal.assess(self._state, attempt_of(base)).tags
        if rider.rides in tags or (rider.rides == "check" and not rider.moment and "attack" in tags):
            for pick in self._picks(rider, None):
                chosen = ((rider.key, pick),) if pick else ()
                play = Play(base.action, base.aim, base.pick, (rider.key,), chosen, base=base)
                if (rider.moment or not rules_out(rider.offered, tags)) and (found := self.assessed(play)):
                    yield found

    def assessed(self, play: Play) -> Play | None:
        """With its price and its number of targets. None if it is impossible."""
        rehearsal, actions, ability = self._rehearsal, self._style.actions, self._edition[play.action]
        attempt = attempt_of(play)
        assessment = rehearsal.assess(self._state, attempt)
        if any(each.code is Code.IMPOSSIBLE for each in assessment.objections):
            return None
        if rules_out(ability.offered, assessment.tags):
            return None
        now = Circumstances(
            self._actor, self._state.creatures.get(attempt.target or ""), assessment.tags, assessment.extras
        )
        objection = next((each.reason for each in assessment.objections if each.code is Code.FORBIDDEN), "")
        if objection and self._is_barred(self._edition[play.keys[-1]], now):
            self._failures.setdefault(play.keys[-1], (Reason.NO_OCCASION, objection))
            return None
        price = dict(assessment.price)
        for rider in (self._edition[key] for key in play.riders):
            for pool, amount in actions.rider_price(rider, now) if rider.moment or rider.paid == "if_used" else ():
                price[pool] = price.get(pool, 0) + amount
        most = actions.most_targets(ability, now) if play.aim in ("enemy", "self") else 1
        count = Pool(0, 1, most)
        if ability.area and play.aim == "enemy":
            area = area_of(rehearsal.scene(self._state), rehearsal.completed(self._state, attempt))
            count = self._style.caught(area.shape, area.size)
        elif not (ability.most or ability.area or ability.target != "several") and play.aim == "enemy":
            count = self._style.caught("", 0)
        needed = tuple((pool, amount) for pool, amount in price.items() if amount)
        return replace(play, price=needed, most=most, count=count, objection=objection)

    def _is_barred(self, ability: Ability[C], now: Circumstances[C]) -> bool:
        """Whether the game's own code objects to it, or its data does so by the tags alone."""
        actions = self._style.actions
        carrier = dict(now.extras.carriers).get(ability.key) or actions.carrier(self._actor, ability)
        upheld = [each.when for each in ability.refused if each.when.holds(now, carrier)]
        is_by_tags = any(all(test.fact is None for test in when.tests) for when in upheld)
        return is_by_tags or len(list(actions.objections_to(ability, now, carrier))) > len(upheld)

    def _aims(self, ability: Ability[C]) -> tuple[Aim, ...]:
        """One that is not tagged hostile is for friends, unless it is offered or allowed against enemies alone."""
        if ability.target == "none":
            return ("nobody",)
        if "hostile" in ability.tags and "allies_only" not in ability.tags:
            return ("enemy",)
        friends: tuple[Aim, ...] = ("self", "ally")
        if suited := tuple(aim for aim in friends if self._suits(ability, aim)):
            takes_both = "self" in suited and ability.target == "several" and self._most(ability) > 1
            return ("self",) if takes_both else suited
        return ("enemy",) if self._suits(ability, "enemy") else ("ally", "enemy")

    def _most(self, ability: Ability[C]) -> int:
        play = self.assessed(Play(ability.key, "self"))
        return play.most if play else 1

    def _suits(self, ability: Ability[C], aim: Aim) -> bool:
        attempt = attempt_of(Play(ability.key, aim))
        assessment = self._rehearsal.assess(self._state, attempt)
        now = Circumstances(self._actor, self._state.creatures[attempt.target or ACTOR], assessment.tags)
        is_offered = not ability.offered or ability.offered.holds(
            now, self._style.actions.carrier(self._actor, ability)
        )
        return is_offered and all(each.code in (Code.CANNOT_PAY, Code.USED_UP) for each in assessment.objections)

    def _picks(self, ability: Ability[C], target: C | None) -> list[str | None]:
        if ability.kind == "rider" and not ability.picks and any(map(_names_an_enemy, ability.all_steps())):
            return [FURTHER]
        if ability.takes_amount:
            return ["1"]
        picks = self._style.actions.picks(self._actor, target, ability)
        types = [pick for pick in picks if pick in self._style.game.vocabulary.get("type", ())]
        # Types of damage differ only to one who resists some.
        alike = types[3 if self._style.may_resist(self._state.creatures[FOIL]) else 1 :]
        return [None, *(pick for pick in picks[1:] if pick not in alike)][:MOST_PICKS]
