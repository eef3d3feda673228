"""The order in which a creature tries its candidates, with so many points left in its turn."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.assessment import added
from rollkeeper.core.creature import C
from rollkeeper.core.state import R
from rollkeeper.forecast.policy.adapter import ATTACK
from rollkeeper.forecast.policy.candidates import Candidate
from rollkeeper.forecast.policy.playbook import Playbook
from rollkeeper.forecast.policy.scoring import FightSize, ScoredCandidate, Scorer, price_beyond

LIKELY = 0.5
"""A rescue that is at least so likely comes first, whatever else the points could buy."""
LONG_SHOT = 0.25
"""An action that works less often than this seldom works."""
MOST_RIDERS = 3
"""How many riders are put on one action."""


class Urgency(IntEnum):
    """The classes in which candidates are tried. Within one, the greater gain comes first."""

    RESCUE = auto()
    PREPARATION = auto()
    """An action that does no harm itself, and gains more than the attack whose place it may take."""
    USUAL = auto()
    LAST_RESORT = auto()
    """Ruling: a turn is given up to defence only if nothing else can be done, since such a side never wins."""
    POINTLESS = auto()


class Priorities(Generic[C, R]):
    """Scores some candidates for one size of fight, adds their combinations of riders, and orders them."""

    def __init__(
        self, playbook: Playbook[C, R], candidates: Sequence[Candidate], size: FightSize, boost: float = 0
    ) -> None:
        scorer = Scorer(playbook, candidates, size, boost)
        self._edition, self._turn_pool = playbook.edition, playbook.rehearsal.adapter.turn_pool
        self._slight = scorer.slight
        singles = [scored for candidate in candidates for scored in scorer.scored_candidates(candidate)]
        self._attack_points = next((max(1, each.points) for each in singles if each.candidate.action == ATTACK), 1)
        self.scored_candidates = [*singles, *self._combined(singles)]

    def in_order(
        self, scored_candidates: Iterable[ScoredCandidate], spendable: int
    ) -> list[tuple[Urgency, ScoredCandidate]]:
        """Order candidates by urgency, then by gain: the score, less what the same points would buy otherwise."""
        usable = [each for each in scored_candidates if dict(each.candidate.price).get(self._turn_pool, 0) <= spendable]
        fillers, best = list(filter(self._can_repeat, usable)), [0.0]
        for points in range(1, spendable + 1):
            best.append(max([best[-1], *(o.score + best[points - o.points] for o in fillers if o.points <= points)]))

        def rank(scored: ScoredCandidate) -> tuple[Urgency, float, float]:
            left = max(0, spendable - scored.points)
            score = scored.score + sum(scored.this_turn[: left // self._attack_points])
            gain = score + best[left] - best[spendable]
            return self._urgency(scored.candidate, score, gain), -round(gain, 6), -score

        ranks = list(map(rank, usable))
        return [(ranks[place][0], usable[place]) for place in sorted(range(len(usable)), key=ranks.__getitem__)]

    def _urgency(self, candidate: Candidate, score: float, gain: float) -> Urgency:
        if candidate.revive_chance and (candidate.revive_chance >= LIKELY or gain > self._slight):
            return Urgency.RESCUE
        if score <= self._slight or self._is_a_long_shot(candidate):
            return Urgency.POINTLESS
        if candidate.ends_turn and candidate.harm <= 0:
            return Urgency.LAST_RESORT
        return Urgency.PREPARATION if candidate.harm <= 0 and gain > self._slight else Urgency.USUAL

    def _is_a_long_shot(self, candidate: Candidate) -> bool:
        """Ruling: nobody tries a common action against an enemy that does no harm and seldom works."""
        is_common = not self._edition[candidate.action].entry and not candidate.riders
        is_harmless = candidate.aim == "enemy" and candidate.harm <= 0 and candidate.action != ATTACK
        return is_common and is_harmless and sum(each.chance for each in candidate.aftereffects) < LONG_SHOT

    def _can_repeat(self, scored: ScoredCandidate) -> bool:
        candidate = scored.candidate
        is_rare = (
            candidate.objection
            or (candidate.price[1:] and candidate.riders)
            or any(self._edition[k].limit for k in candidate.keys)
        )
        return candidate.harm > 0 and scored.points > 0 and not (scored.counts_effects or is_rare)

    def _combined(self, singles: Sequence[ScoredCandidate]) -> Iterator[ScoredCandidate]:
        """Each action with its two best riders, and with its three best. The riders' gains are taken to add up."""
        for base in (each for each in singles if not each.counts_effects and not each.candidate.riders):
            its_own = (
                each
                for each in singles
                if each.candidate.base is base.candidate and not (each.counts_effects or each.candidate.objection)
            )
            so_far = base
            for scored in sorted(its_own, key=lambda each: -each.score):
                is_new = (
                    scored.candidate.riders[0] not in so_far.candidate.riders
                    and len(so_far.candidate.riders) < MOST_RIDERS
                )
                if is_new and scored.score > base.score + self._slight:
                    so_far = _joined(so_far, scored, base)
                    if so_far.candidate.riders[1:]:
                        yield so_far


def _joined(scored: ScoredCandidate, more: ScoredCandidate, base: ScoredCandidate) -> ScoredCandidate:
    candidate = replace(
        more.candidate,
        riders=scored.candidate.riders + more.candidate.riders,
        chosen=scored.candidate.chosen + more.candidate.chosen,
        price=added(scored.candidate.price, price_beyond(more.candidate.price, base.candidate.price)),
        held_by=scored.candidate.held_by | more.candidate.held_by,
    )
    return ScoredCandidate(candidate, scored.score + more.score - base.score, scored.points + more.points - base.points)
