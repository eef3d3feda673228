"""Reactions, and offers that come at a moment. The policy settles each before the fight, by a standing order."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Generic, NamedTuple

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability, Step
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.choices import with_order
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.state import R, State
from rollkeeper.forecast.policy.candidates import JUDGED
from rollkeeper.forecast.policy.plays import Reason
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, Rehearsal
from rollkeeper.forecast.policy.style import ATTACK

_EXCHANGE = ((ACTOR, FOIL), (ALLY, FOIL), (FOIL, ACTOR), (FOIL, ALLY))
_NOISE = 0.05
_BETTER = 1.1
"""A standing order for one reaction lapses wherever that cannot be made, so it must be so much the better."""


class Offer(NamedTuple):
    """`keys` are its own and its entry's. It has a `reason` if it is better declined."""

    label: str
    title: str
    keys: frozenset[str]
    held_by: frozenset[str]
    reason: Reason | None


class _Terms(NamedTuple, Generic[C]):
    label: str
    part: Ability[C]
    entry: str
    pools: tuple[str, ...]
    steps: tuple[Step[C], ...]
    has_picks: bool
    is_for_others: bool = False
    """Whether it changes another's roll, who may be a friend or an enemy."""


def offers_of(rehearsal: Rehearsal[C, R], declared: frozenset[str]) -> list[Offer]:
    """All that the actor may be offered, but for the riders of these keys, which go with its plays."""
    actor, style = rehearsal.start.creatures[ACTOR], rehearsal.style
    edition, found = style.library.of(actor), dict[str, Offer]()
    usual = cache(partial(_exchange, rehearsal, rehearsal.start))
    for terms in _terms(rehearsal, edition):
        if terms.part.key not in declared and terms.label not in found:
            steps = list(_within(edition, terms.steps))
            pools = [*terms.pools, *(step.pool for step in steps if step.do == "lose" and step.to == "me")]
            pools += [
                pool
                for step in steps
                if step.do == "take" and "paid" in step.tags
                for pool in edition[step.action].cost
            ]
            found[terms.label] = Offer(
                terms.label,
                edition.name_of(terms.label),
                frozenset([terms.part.key, terms.entry]),
                style.holding_back(edition, terms.entry, pools),
                _why_declined(rehearsal, terms, steps, usual),
            )
    return list(found.values())


def _terms(rehearsal: Rehearsal[C, R], edition: Edition[C]) -> Iterator[_Terms[C]]:
    actor, library = rehearsal.start.creatures[ACTOR], rehearsal.style.library
    in_force = library.in_force(actor)
    parts = [(each.label, each, "") for each in edition.of_kind("rider")]
    for key, carrier in in_force.entries.items():
        entry = edition.book[key]
        parts += [(part.label, part, key) for part in entry.parts]
        parts += [(carrier.label, entry.standing, key)] if entry.standing else []
    for label, part, key in parts:
        if part.kind == "rider" and part.moment:
            yield _Terms(label, part, key, tuple(part.cost), part.steps, False, part.moment == "watched")
        for trigger in (each for each in part.triggers if each.offer):
            yield _Terms(label, part, key, tuple(trigger.cost), trigger.steps, bool(trigger.picks))


def _within(edition: Edition[C], steps: tuple[Step[C], ...], depth: int = 2) -> Iterator[Step[C]]:
    """With the steps inside them, and those of the actions that they take."""
    for step in steps:
        yield step
        yield from _within(edition, step.steps, depth)
        if step.do == "take" and depth:
            yield from _within(edition, edition[step.action].steps, depth - 1)


def _why_declined(
    rehearsal: Rehearsal[C, R], terms: _Terms[C], steps: list[Step[C]], usual: Callable[[], float]
) -> Reason | None:
    """Ruling: an offer is taken. One that hurts its owner or asks a choice must show a gain in some attacks."""
    if JUDGED in terms.part.tags or any(step.do == "name" for step in steps):
        return Reason.JUDGED
    hurts = any(step.do in ("damage", "lose_hp") and step.to == "me" for step in terms.steps)
    if not (hurts or terms.has_picks or terms.is_for_others):
        return None
    taking = rehearsal.with_changed(
        rehearsal.start, with_order(rehearsal.start.creatures[ACTOR], terms.label, "always")
    )
    try:
        gain = _exchange(rehearsal, taking) - usual()
    except Refusal:
        return Reason.REFUSED
    return Reason.WORTH_LESS if gain < -_NOISE or (gain < _NOISE and (hurts or terms.has_picks)) else None


def _exchange(rehearsal: Rehearsal[C, R], state: State[C, R]) -> float:
    """What the actor's side gains if each attacks, and is attacked, once."""
    gain = 0.0
    for attacker, target in _EXCHANGE:
        ways = rehearsal.taking(rehearsal.in_turn_of(state, attacker), Attempt(attacker, ATTACK, target))
        gain += rehearsal.mean_gain(state, ways, ACTOR, ALLY) - rehearsal.mean_gain(state, ways, FOIL)
    return gain


def best_reaction(rehearsal: Rehearsal[C, R], preferred: frozenset[str]) -> str | None:
    """One that is preferred, or else the one that gains the most for its points, if that is none of the `basic`."""
    actor, style = rehearsal.start.creatures[ACTOR], rehearsal.style
    every = [each for each in style.library.open_to(actor, "reaction") if "unlisted" not in each.tags]
    if wanted := next((each.key for each in every if each.key in preferred), None):
        return wanted

    def gain(key: str) -> float:
        state = rehearsal.with_changed(
            rehearsal.in_turn_of(rehearsal.start, FOIL), style.with_reaction(actor, key) or actor
        )
        ways = rehearsal.taking(state, Attempt(FOIL, ATTACK, ACTOR))
        return rehearsal.mean_gain(state, ways, ACTOR) - rehearsal.mean_gain(state, ways, FOIL)

    others = [each for each in every if "basic" not in each.tags and set(each.cost) <= set(style.actions.points)]
    if not (others and style.with_reaction(actor, others[0].key)):
        return None
    try:
        unanswered, usual = gain("none"), gain("best")
        rates = {each.key: (gain(each.key) - unanswered) / max(1, sum(each.cost.values())) for each in others}
    except Refusal:
        return None
    best = max(rates, key=rates.__getitem__)
    return best if rates[best] > (usual - unanswered) * _BETTER else None
