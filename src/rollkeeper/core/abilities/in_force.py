"""The parts of the abilities that one creature has now, sorted so that a rule finds its own at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeAlias, get_args

from msgspec import Struct

from rollkeeper.core.abilities.vocabulary import Circumstances, Side
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.words import spoken
from rollkeeper.dice.readings import signed

if TYPE_CHECKING:
    from rollkeeper.core.abilities.entries import Ability, Entry, Modifier, Restriction, Step, Trigger, Watched

Modifiers: TypeAlias = "tuple[tuple[Modifier[C], Effect], ...]"
_SIDES = get_args(Side)


class InForce(Generic[C]):
    """Each part stands with the effect that brings it, in the order in which the effects began.

    `entries` are those of the book that the creature has, and `actions` their actions, reactions and riders.
    `labels` are those of its effects, and of the conditions that they count as.
    """

    def __init__(self, base: InForce[C] | None = None) -> None:
        """It starts with all that a `base` has."""
        self._base = base
        self.modifiers: dict[Side, dict[str, Modifiers[C]]] = {
            side: dict(base.modifiers[side] if base else {}) for side in _SIDES
        }
        self.forbids: dict[Side, tuple[tuple[Restriction[C], Effect], ...]]
        self.forbids = dict(base.forbids) if base else dict.fromkeys(_SIDES, ())
        self.triggers: dict[tuple[Watched, str], tuple[tuple[Trigger[C], Effect], ...]]
        self.triggers = dict(base.triggers if base else {})
        self.entries: dict[str, Effect] = dict(base.entries if base else {})
        self.givers: tuple[tuple[Entry[C] | Ability[C], Effect], ...] = base.givers if base else ()
        """The entries, and the actions that are granted alone."""
        self.labels: set[str] = set()
        self.withheld: frozenset[str] = base.withheld if base else frozenset()
        self.heeded: frozenset[str] = base.heeded if base else frozenset()
        """The occasions of other creatures on which it has a trigger."""
        self.awaited: frozenset[str] = base.awaited if base else frozenset()
        """The occasions of its own on which it has one."""
        self.brief: tuple[Effect, ...] = ()
        """Its effects that last until they are used."""

    @cached_property
    def actions(self) -> Mapping[str, tuple[Ability[C], Effect]]:
        if self._base and self.givers is self._base.givers:
            return self._base.actions
        from rollkeeper.core.abilities.entries import Entry

        found: dict[str, tuple[Ability[C], Effect]] = {}
        for given, carrier in self.givers:
            if isinstance(given, Entry):
                found |= {part.key: (part, carrier) for part in given.parts if not (part.is_borne or part.granted)}
            else:
                found.setdefault(given.key, (given, carrier))
        return found

    @cached_property
    def moments(self) -> Mapping[str, list[Ability[C]]]:
        """Its riders of the book that come into play after a roll, by their moment."""
        if self._base and self.givers is self._base.givers:
            return self._base.moments
        found: dict[str, list[Ability[C]]] = {}
        for ability, _ in self.actions.values():
            if ability.moment:
                found.setdefault(ability.moment, []).append(ability)
        return found

    def add(self, ability: Ability[C], effect: Effect) -> None:
        for modifier in ability.modifiers:
            self.modify(modifier.side, modifier.stat, ((modifier, effect),))
        for restriction in ability.forbids:
            self.forbids[restriction.side] += ((restriction, effect),)
        for trigger in ability.triggers:
            key = trigger.side, trigger.on
            self.triggers[key] = (*self.triggers.get(key, ()), (trigger, effect))
            if trigger.side == "own":
                self.awaited |= {trigger.on}
            else:
                self.heeded |= {trigger.on}

    def modify(self, side: Side, stat: str, found: Modifiers[C]) -> None:
        self.modifiers[side][stat] = self.modifiers[side].get(stat, ()) + found

    def reaches_others(self, occasions: tuple[str, ...]) -> bool:
        """Whether a trigger on these occasions may read or change anyone but its bearer, or set off another."""
        return any(
            side != "own" or not _is_private(trigger)
            for (side, occasion), triggers in self.triggers.items()
            if occasion in occasions
            for trigger, _ in triggers
        )


_KEEP_TO_THEMSELVES = ("say", "end", "heal", "gain", "lose", "check")


def _is_private(part: Trigger[C] | Step[C]) -> bool:
    if part.when and any(test.subject != "me" or " source " in f" {test.word}" for test in part.when.tests):
        return False
    from rollkeeper.core.abilities.entries import Trigger

    if isinstance(part, Trigger):
        return all(map(_is_private, part.steps))
    names = part.amount.names if part.amount else ()
    speaks_of_source = part.need == "noted" or "{source}" in part.text or any("source " in name for name in names)
    return part.do in _KEEP_TO_THEMSELVES and part.to in ("me", "bearer") and not speaks_of_source


class Term(Struct, frozen=True):
    """What one effect or rider did to a stat."""

    label: str
    amount: int
    secret: bool = False


class Total(Struct, frozen=True):
    """A stat after its modifiers. The terms add up to the difference from its base."""

    value: int
    terms: tuple[Term, ...] = ()

    def working(self) -> str:
        """
        >>> Total(12, (Term("rage", 4), Term("weary", -2))).working()
        ' + 4 rage - 2 weary'
        """
        return "".join(f"{signed(term.amount)} {spoken(term.label)}" for term in self.terms)


def both(first: Mapping[str, Modifiers[C]], second: Mapping[str, Modifiers[C]]) -> Mapping[str, Modifiers[C]]:
    found = {**first}
    for stat, modifiers in second.items():
        found[stat] = found.get(stat, ()) + modifiers
    return found


def holding(found: Modifiers[C], now: Circumstances[C]) -> list[tuple[Modifier[C], Effect]]:
    """Those whose condition holds."""
    return [each for each in found if (when := each[0].when) is None or when.holds(now, each[1])]


def _divided_up(number: int, by: int) -> int:
    return -(-number // max(1, by))


def _divided_down(number: int, by: int) -> int:
    return number // max(1, by)


def apply_stages(
    base: int, found: Sequence[tuple[Modifier[C], Effect]], now: Circumstances[C], *, rounds_up: bool = False
) -> Total:
    """Ruling: different abilities add up, and one that comes from two sources counts once, the stronger."""
    if len(found) == 1 and not (only := found[0][0]).has_stages:
        effect = found[0][1]
        amount = only.add.number(now, effect) if only.add else 1
        return Total(base + amount, (Term(effect.label, amount, effect.secret),) if amount else ())
    added: dict[Effect, int] = {}
    staged = []
    for modifier, effect in found:
        if modifier.has_stages:
            staged.append((modifier, effect))
        elif modifier.add is None:
            added[effect] = 1
        if modifier.add is not None:
            added[effect] = added.get(effect, 0) + modifier.add.number(now, effect)
    strongest: dict[str, Term] = {}
    for effect, amount in added.items():
        if abs(amount) > abs(strongest[effect.label].amount if effect.label in strongest else 0):
            strongest[effect.label] = Term(effect.label, amount, effect.secret)
    terms = list(strongest.values())
    value = base + sum([term.amount for term in terms])
    if not staged:
        return Total(value, tuple(terms))
    divided = _divided_up if rounds_up else _divided_down
    for stage, combine in (("multiply", int.__mul__), ("divide", divided), ("at_least", max), ("at_most", min)):
        counted = set()
        for modifier, effect in staged:
            if (operand := getattr(modifier, stage)) is not None and (effect.label, operand) not in counted:
                counted.add((effect.label, operand))
                if (after := combine(value, operand.number(now, effect))) != value:
                    terms.append(Term(effect.label, after - value, effect.secret))
                    value = after
    return Total(value, tuple(terms))
