"""What was used in a sample of fights, and why all the rest was not."""

from collections.abc import Collection, Iterator
from typing import Generic, NamedTuple

from rollkeeper.core.abilities.entries import Ability, Entry
from rollkeeper.core.command import Result
from rollkeeper.core.creature import C
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.state import R
from rollkeeper.core.words import listed
from rollkeeper.forecast.policy.candidates import why_idle
from rollkeeper.forecast.policy.chooser import Policy
from rollkeeper.forecast.policy.outlook import LONGEST_VIEW
from rollkeeper.forecast.policy.plays import Play, Reason
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, FURTHER
from rollkeeper.forecast.policy.style import ATTACK
from rollkeeper.forecast.policy.worth import Field, Worths
from rollkeeper.forecast.tactics import PLAIN, REFUSED, WITH_PICK, Uses

_WHY = {
    Reason.PLAIN: "left out by the tactic plain",
    Reason.HELD_BACK: "held back",
    Reason.REFUSED: "refused by the rules",
    Reason.CANNOT_PAY: "cannot be paid for",
    Reason.NO_OCCASION: "no occasion came",
    Reason.WORTH_LESS: "worth less than the other choices",
    Reason.NEEDS_A_MAP: "needs a map",
    Reason.BY_ITSELF: "counted where it applies by itself, and never declared",
    Reason.JUDGED: "is declared only at the GM's word",
    Reason.OUTSIDE_A_FIGHT: "is used outside a fight",
    Reason.NO_EFFECT: "gains nothing against these enemies",
    Reason.STORY: "only tells a story",
}
_ORDER = list(Reason)


class _Why(NamedTuple):
    reason: Reason
    detail: str = ""


def account(policy: Policy[C, R], uses: Uses, fights: int) -> Result:
    used, unused = list[Result](), list[Result]()
    for name, creature in policy.start.creatures.items():
        if getattr(creature, "kit", None) or policy.player(creature):
            ledger = _Ledger(policy, creature, {key: times for (who, key), times in uses.items() if who == name})
            counts = ledger.used().items()
            used += [
                {"name": name, "ability": title, "times": round(times / max(1, fights), 4)} for title, times in counts
            ]
            unused += [
                {"name": name, "ability": title, "reason": why.reason.value, "why": _WHY[why.reason] + why.detail}
                for title, why in ledger.unused()
            ]
    return {"used": used, "unused": unused}


class _Ledger(Generic[C, R]):
    """One creature's abilities, beside how often it has used each."""

    def __init__(self, policy: Policy[C, R], creature: C, uses: dict[str, float]) -> None:
        self._policy, self._creature, self._uses = policy, creature, uses
        self._style, self._player = policy.tactics.style, policy.player(creature)
        self._edition = self._style.library.of(creature)
        self._picks = self._style.actions.picks(creature, None, self._edition[ATTACK])

    def used(self) -> dict[str, float]:
        """By title, the commonest first."""
        totals: dict[str, float] = {}
        for key, times in self._uses.items():
            if not key.startswith((REFUSED, WITH_PICK)):
                totals[self._edition.name_of(key)] = totals.get(self._edition.name_of(key), 0) + times
        return dict(sorted(totals.items(), key=lambda each: (-each[1], each[0])))

    def unused(self) -> Iterator[tuple[str, _Why]]:
        """All that its sheet or the homebrew gives it, but for what works by itself."""
        edition, used, found = self._edition, self.used(), dict[str, list[_Why]]()
        common = (each for kind in ("action", "rider", "reaction") for each in edition.of_kind(kind))
        for ability in filter(edition.is_homebrew, common):
            if ability.name not in used and "unlisted" not in ability.tags:
                found[ability.name] = [self._why(ability)]
        for entry in map(edition.book.__getitem__, self._style.library.in_force(self._creature).entries):
            for title, why in self._unused_of(entry, used):
                found.setdefault(title, []).append(why)
        yield from ((title, min(whys, key=lambda why: _ORDER.index(why.reason))) for title, whys in found.items())
        yield from self._unused_preferences(used, found)
        drawn = {
            key.removeprefix(WITH_PICK) or self._picks[0]
            for key in self._uses
            if key.startswith(WITH_PICK) and self._picks
        }
        if self._picks[1:]:
            reason = _Why(Reason.WORTH_LESS if self._player else Reason.PLAIN)
            yield from ((each, reason) for each in self._picks[0 if self._player else 1 :] if each not in drawn)

    def _unused_preferences(self, used: dict[str, float], told: Collection[str]) -> Iterator[tuple[str, _Why]]:
        """What is open to all is told of only if it was asked for."""
        for key in sorted(key for each in self._player.preferences for key in each.keys) if self._player else ():
            ability = self._edition.content.abilities.get(key)
            if ability and ability.name not in (*used, *told):
                yield ability.name, self._why(ability)

    def _unused_of(self, entry: Entry[C], used: dict[str, float]) -> Iterator[tuple[str, _Why]]:
        """What only its effect grants is told of if the entry was used, and that has a price."""
        parts = [part for part in entry.parts if not part.is_borne and "unlisted" not in part.tags]
        holders = [part for part in (entry.standing, *entry.parts) if part and any(t.offer for t in part.triggers)]
        is_used = entry.name in used or any(each.name in used for each in entry.parts)
        for part in parts:
            if part.name not in used and (not part.granted or (is_used and part.cost)):
                why = self._why(part)
                has_more = why.reason is Reason.JUDGED and entry.standing and entry.standing.modifiers
                yield part.name, _Why(Reason.BY_ITSELF) if has_more else why
        if holders and not is_used:
            yield (
                entry.name,
                self._why_declined(entry.key) or _Why(Reason.NO_OCCASION if self._player else Reason.PLAIN),
            )
        if not (parts or holders) and (reason := self._why_inert(entry)):
            yield entry.name, _Why(reason)

    def _why_inert(self, entry: Entry[C]) -> Reason | None:
        """For one that leaves nothing to choose."""
        standing = entry.standing
        words = (
            {each.stat for each in standing.modifiers} | {each.on for each in standing.triggers} if standing else set()
        )
        if not words:
            return Reason.STORY if entry.support != "automatic" and not (standing and standing.grants) else None
        return Reason.NEEDS_A_MAP if words <= self._style.moves else None

    def _why(self, ability: Ability[C]) -> _Why:
        player, key = self._player, ability.key
        idle = why_idle(self._style, ability)
        if player is None:
            return _Why(
                idle
                or (Reason.PLAIN if PLAIN in self._policy.tactics.chosen.of(self._creature.foe) else Reason.NO_OCCASION)
            )
        playbook = player.playbook
        if plays := [play for play in (*playbook.plays, *playbook.rescues) if play.keys[-1] == key]:
            return self._why_not_played(ability, plays)
        if declined := self._why_declined(key):
            return declined
        if failure := playbook.failures.get(key):
            return _Why(failure[0], self._quoted(failure[1]))
        held_by = player.chosen & self._style.holding_back(self._edition, ability.entry, ability.cost)
        if ability.granted and not held_by:
            return _Why(idle) if idle else _Why(Reason.NO_OCCASION, " (on which it beat the other choices)")
        if ability.kind == "reaction":
            return _Why(Reason.NO_OCCASION if key == playbook.reaction else Reason.WORTH_LESS)
        if not (idle or held_by) and ability.kind == "rider" and not playbook.relies_on_attacks:
            return _Why(Reason.WORTH_LESS if ability.rides in playbook.attack_tags else Reason.NO_OCCASION)
        return _Why(idle) if idle else self._held(held_by) if held_by else _Why(Reason.NO_OCCASION)

    def _why_declined(self, key: str) -> _Why | None:
        player = self._player
        for offer in (each for each in player.playbook.offers if key in each.keys) if player else ():
            held_by = offer.held_by & (player.chosen if player else frozenset())
            if held_by or self._style.actions.standing_order(self._creature, offer.label) == "never":
                return self._held(held_by)
            return _Why(offer.reason or Reason.NO_OCCASION)
        return None

    def _held(self, tactics: frozenset[str]) -> _Why:
        return _Why(Reason.HELD_BACK, f" (by {listed(sorted(tactics)) or 'its standing order'})")

    def _why_not_played(self, ability: Ability[C], plays: list[Play]) -> _Why:
        if (player := self._player) is None:
            return _Why(Reason.PLAIN)
        actions = self._style.actions
        if not (allowed := [each for each in plays if not player.holds_back(each)]):
            return self._held(plays[0].held_by & player.chosen)
        if REFUSED + ability.key in self._uses:
            return _Why(Reason.REFUSED)
        own = [[(pool, n) for pool, n in play.price if pool not in actions.points] for play in allowed]
        if all(any(amount > actions.left(self._creature, pool) for pool, amount in price) for price in own):
            return _Why(Reason.CANNOT_PAY)
        if all(each.objection for each in allowed):
            return _Why(Reason.NO_OCCASION, self._quoted(allowed[0].objection))
        if any(each.heals or each.raises for each in allowed):
            return _Why(Reason.NO_OCCASION, " (nobody was hurt enough for it to beat an attack)")
        if any(step.do in self._style.remedies - {"end"} for step in ability.all_steps()):
            return _Why(Reason.NO_OCCASION)
        if self._does_something(allowed):
            return _Why(Reason.WORTH_LESS)
        return _Why(self._why_vain(ability, allowed))

    def _why_vain(self, ability: Ability[C], plays: list[Play]) -> Reason:
        """For one that gained nothing in rehearsal."""
        labels = {mark.label for play in plays for trace in play.traces for mark in trace.marks}
        effects = [each for label in labels if (each := self._edition.borne(label))]
        steps = {step.do for step in ability.all_steps()}
        stats = {modifier.stat for each in (ability, *effects) for modifier in each.modifiers}
        if not self._style.moves.isdisjoint(steps | stats):
            return Reason.NEEDS_A_MAP
        has_rules = stats or any(each.triggers or each.grants or each.like for each in effects)
        return Reason.STORY if "remind" in steps and not has_rules else Reason.NO_EFFECT

    def _does_something(self, plays: list[Play]) -> bool:
        if (player := self._player) is None:
            return False
        everyone = self._policy.start.creatures.values()
        friends, enemies = (sum(test(self._creature, each) for each in everyone) for test in (are_allied, are_opposed))
        worths = Worths(player.playbook, player.playbook.plays, Field(friends, enemies, LONGEST_VIEW))
        return any(worths.gross(play) - (worths.gross(play.base) if play.base else 0) > worths.slight for play in plays)

    def _quoted(self, objection: str) -> str:
        """What the rules said in rehearsal, with the names that it stands for."""
        for part, name in {
            ACTOR: self._creature.name,
            FOIL: "the target",
            FURTHER: "the target",
            ALLY: "the ally",
        }.items():
            objection = objection.replace(part, name)
        return f" ({objection.partition('. ')[0].removesuffix('.')})" if objection else ""
