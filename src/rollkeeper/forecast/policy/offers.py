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
from rollkeeper.forecast.policy.adapter import ATTACK
from rollkeeper.forecast.policy.candidates import Reason
from rollkeeper.forecast.policy.finder import JUDGED
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, ENEMY, Rehearsal

_EXCHANGE = ((ACTOR, ENEMY), (ALLY, ENEMY), (ENEMY, ACTOR), (ENEMY, ALLY))
"""The attacker and the target of each attack by which an offer is judged."""
_NOISE = 0.05
"""A difference of fewer HP than this between two rehearsals counts as none."""
_BETTER = 1.1
"""A standing order for one reaction lapses wherever that cannot be made, so it must gain this many times more."""


class Offer(NamedTuple):
    """Something that the rules may offer the actor in the middle of an action, and the policy's answer.

    `keys` are those of its ability and its entry. `held_by` are the tactics that hold it back. It has a `reason` if it
    is better declined.
    """

    label: str
    title: str
    keys: frozenset[str]
    held_by: frozenset[str]
    reason: Reason | None


class _Terms(NamedTuple, Generic[C]):
    """What an offer costs and does, as the data of its rider or its trigger gives that."""

    label: str
    part: Ability[C]
    entry: str
    pools: tuple[str, ...]
    steps: tuple[Step[C], ...]
    has_picks: bool
    is_for_others: bool = False
    """Whether it changes another's roll, who may be a friend or an enemy."""


def offers_of(rehearsal: Rehearsal[C, R], declared: frozenset[str]) -> list[Offer]:
    """Every offer that the actor may get, but for the `declared` riders, which are part of its candidates."""
    actor, adapter = rehearsal.start.creatures[ACTOR], rehearsal.adapter
    edition, found = adapter.library.of(actor), dict[str, Offer]()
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
                adapter.holding_back(edition, terms.entry, pools),
                _why_declined(rehearsal, terms, steps, usual),
            )
    return list(found.values())


def _terms(rehearsal: Rehearsal[C, R], edition: Edition[C]) -> Iterator[_Terms[C]]:
    actor, library = rehearsal.start.creatures[ACTOR], rehearsal.adapter.library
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
    """These steps, the steps inside them, and the steps of the actions that they take."""
    for step in steps:
        yield step
        yield from _within(edition, step.steps, depth)
        if step.do == "take" and depth:
            yield from _within(edition, edition[step.action].steps, depth - 1)


def _why_declined(
    rehearsal: Rehearsal[C, R], terms: _Terms[C], steps: list[Step[C]], usual: Callable[[], float]
) -> Reason | None:
    """Why the actor should decline an offer, or None.

    Ruling: an offer is taken, but one that hurts its owner or asks a choice must show a gain in rehearsal.
    """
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
    least_gain = _NOISE if hurts or terms.has_picks else -_NOISE
    return Reason.WORTH_LESS if gain < least_gain else None


def _exchange(rehearsal: Rehearsal[C, R], state: State[C, R]) -> float:
    """The HP that the actor's side gains if the actor and the ally each attack once, and are attacked once."""
    gain = 0.0
    for attacker, target in _EXCHANGE:
        branches = rehearsal.taking(rehearsal.in_turn_of(state, attacker), Attempt(attacker, ATTACK, target))
        gain += rehearsal.mean_gain(state, branches, ACTOR, ALLY) - rehearsal.mean_gain(state, branches, ENEMY)
    return gain


def best_reaction(rehearsal: Rehearsal[C, R], preferred: frozenset[str]) -> str | None:
    """The key of the reaction for the actor's standing order, or None if the basic reactions do as well.

    It is one that the actor prefers, or else the one that gains the most HP for each point.
    """
    actor, adapter = rehearsal.start.creatures[ACTOR], rehearsal.adapter
    every = [each for each in adapter.library.open_to(actor, "reaction") if "unlisted" not in each.tags]
    if wanted := next((each.key for each in every if each.key in preferred), None):
        return wanted

    def gain(key: str) -> float:
        state = rehearsal.with_changed(
            rehearsal.in_turn_of(rehearsal.start, ENEMY), adapter.with_reaction(actor, key) or actor
        )
        branches = rehearsal.taking(state, Attempt(ENEMY, ATTACK, ACTOR))
        return rehearsal.mean_gain(state, branches, ACTOR) - rehearsal.mean_gain(state, branches, ENEMY)

    others = [each for each in every if "basic" not in each.tags and set(each.cost) <= set(adapter.actions.points)]
    if not (others and adapter.with_reaction(actor, others[0].key)):
        return None
    try:
        unanswered, usual = gain("none"), gain("best")
        rates = {each.key: (gain(each.key) - unanswered) / max(1, sum(each.cost.values())) for each in others}
    except Refusal:
        return None
    best = max(rates, key=rates.__getitem__)
    return best if rates[best] > (usual - unanswered) * _BETTER else None
